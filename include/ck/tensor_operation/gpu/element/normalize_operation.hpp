// Functors that normalise a value by statistics that are already known.
#pragma once

#include "ck/tensor_operation/gpu/element/unary_element_wise_operation.hpp"

namespace ck::tensor_operation::element_wise {

/// (x - mean) / sqrt(variance + epsilon) * gamma + beta
struct NormalizeInInfer : Composed<NormalizeInInfer> {
    static constexpr const char* name = "NormalizeInInfer";
    CK_INLINE constexpr NormalizeInInfer(double epsilon = 1e-4) : epsilon_(epsilon) {}
    CK_INLINE constexpr auto GetSteps() const {
        return Steps<>{}.standardize(epsilon_).multiply().add();
    }
    double epsilon_;
};

/// NormalizeInInfer, with mean_square - mean^2 for the variance
struct Normalize : Composed<Normalize> {
    static constexpr const char* name = "Normalize";
    CK_INLINE constexpr Normalize(double epsilon = 1e-4) : epsilon_(epsilon) {}
    CK_INLINE constexpr auto GetSteps() const {
        return Steps<>{}.standardize_by_moments(epsilon_).multiply().add();
    }
    double epsilon_;
};

/// Clamp(NormalizeInInfer(c + bias))
struct BiasNormalizeInInferClamp : Composed<BiasNormalizeInInferClamp> {
    static constexpr const char* name = "BiasNormalizeInInferClamp";
    CK_INLINE constexpr BiasNormalizeInInferClamp(float floor = 0, float ceil = FLT_MAX,
                                                  float epsilon = 1e-4F)
        : clamp_(floor, ceil), epsilon_(epsilon) {}
    CK_INLINE constexpr auto GetSteps() const {
        return Steps<>{}.add().then(NormalizeInInfer(epsilon_).GetSteps()).then(clamp_.GetSteps());
    }
    Clamp clamp_;
    float epsilon_;
};

}  // namespace ck::tensor_operation::element_wise

// Functors that normalise a value by statistics that are already known.
#pragma once

#include "ck/tensor_operation/gpu/element/unary_element_wise_operation.hpp"

namespace ck::tensor_operation::element_wise {

/// (x - mean) / sqrt(variance + epsilon) * gamma + beta
struct NormalizeInInfer : Computed<NormalizeInInfer, 5> {
    static constexpr const char* name = "NormalizeInInfer";
    CK_INLINE constexpr NormalizeInInfer(double epsilon = 1e-4) : epsilon_(epsilon) {}
    template <class Real>
    CK_INLINE Real Compute(Real x, Real mean, Real variance, Real gamma, Real beta) const {
        return (x - mean) / ::sqrt(variance + static_cast<Real>(epsilon_)) * gamma + beta;
    }
    double epsilon_;
};

/// NormalizeInInfer, with mean_square - mean^2 for the variance
struct Normalize : Computed<Normalize, 5> {
    static constexpr const char* name = "Normalize";
    CK_INLINE constexpr Normalize(double epsilon = 1e-4) : epsilon_(epsilon) {}
    template <class Real>
    CK_INLINE Real Compute(Real x, Real mean, Real mean_square, Real gamma, Real beta) const {
        return NormalizeInInfer(epsilon_).Compute(x, mean, mean_square - mean * mean, gamma, beta);
    }
    double epsilon_;
};

/// Clamp(NormalizeInInfer(c + bias))
struct BiasNormalizeInInferClamp : Computed<BiasNormalizeInInferClamp, 6> {
    static constexpr const char* name = "BiasNormalizeInInferClamp";
    CK_INLINE constexpr BiasNormalizeInInferClamp(float floor = 0, float ceil = FLT_MAX,
                                                  float epsilon = 1e-4F)
        : clamp_(floor, ceil), epsilon_(epsilon) {}
    template <class Real>
    CK_INLINE Real Compute(Real c, Real bias, Real mean, Real variance, Real gamma,
                           Real beta) const {
        Real y{};
        clamp_(y, NormalizeInInfer(epsilon_).Compute(c + bias, mean, variance, gamma, beta));
        return y;
    }
    Clamp clamp_;
    float epsilon_;
};

}  // namespace ck::tensor_operation::element_wise

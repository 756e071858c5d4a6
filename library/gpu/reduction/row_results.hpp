// The tensors that have one element for each row, or for each column.
#pragma once

#include "gpu/reduction/row_layout.hpp"
#include "gpu/reduction/tensors.hpp"

namespace ck::gpu {

/// A tensor of f16, bf16 or f32 with two axes. It may be null.
struct HotTensor {
    RowTensor tensor;
    core::ElementType type;

    static HotTensor of_rows(const core::Reduction& problem, int tensor) {
        return {row_tensor(problem, tensor), problem.types.tensors[tensor]};
    }

    CK_DEVICE float load(RowIndex index) const {
        float value = 0;
        with_type_among<core::kHotTypes>(
            type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                value =
                    type_convert<float>(bit_cast<T>(load_global<BitsOf<T>>(tensor.at<T>(index))));
            });
        return value;
    }

    CK_DEVICE void ask_for(RowIndex index) const {
        with_hot_bits(type,
                      [&]<class Bits>(Bits) CK_INLINE_LAMBDA { prefetch(tensor.at<Bits>(index)); });
    }

    CK_DEVICE void store(RowIndex index, float value) const {
        if (tensor.data == nullptr) return;
        with_type_among<core::kHotTypes>(
            type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                store_global(tensor.at<T>(index), rounded_bits<T>(value));
            });
    }
};

/// What the kind `Reduce` writes.
struct RowTotals {
    HotTensor y;
    float beta;

    explicit RowTotals(const core::Reduction& problem)
        : y(HotTensor::of_rows(problem, core::Reduction::kY)),
          beta(static_cast<float>(problem.formula.beta)) {}

    CK_DEVICE void store(RowIndex index, float result) const {
        y.store(index, beta == 0 ? result : result + beta * y.load(index));
    }
};

/// What a normalisation saves.
struct SavedMoments {
    HotTensor mean;
    HotTensor inverse_deviation;
    bool are_wanted;

    explicit SavedMoments(const core::Reduction& problem)
        : mean(HotTensor::of_rows(problem, core::Reduction::kMean)),
          inverse_deviation(HotTensor::of_rows(problem, core::Reduction::kInverseDeviation)),
          are_wanted(mean.tensor.data != nullptr || inverse_deviation.tensor.data != nullptr) {}

    CK_DEVICE void store(RowIndex index, const core::Standardizer& standardizer) const {
        if (!are_wanted) return;
        mean.store(index, standardizer.mean());
        inverse_deviation.store(index, standardizer.inverse_deviation());
    }
};

template <class Reducer>
using RowResults = std::conditional_t<Reducer::kMapsRows, SavedMoments, RowTotals>;

/// Whether x is f16, bf16 or f32, and the problem a softmax or a normalisation to that type, or a
/// fold in f32 with no indices.
inline bool has_hot_types(const core::Reduction::Types& types) {
    using enum core::Reduction::Tensor;
    if (!is_hot(types.tensors[kX])) return false;
    if (core::maps_rows(types.kind)) return types.tensors[kY] == types.tensors[kX];
    return types.kind == core::Reduction::Kind::Reduce && is_hot(types.tensors[kY]) &&
           is_hot(types.sums) && !core::has_tensor(types, kIndices);
}

/// Calls `use(reducer)` for a problem that `has_hot_types`.
template <class Use>
auto with_hot_reducer(const core::Reduction& problem, const Use& use) {
    switch (problem.types.kind) {
        case core::Reduction::Kind::Softmax:
            return use(core::Exponentiator<ReductionMath>(problem.formula));
        case core::Reduction::Kind::Normalize:
            return use(core::Normalizer<ReductionMath>(problem.formula));
        default: return use(core::Folder<float>(problem.formula));
    }
}

}  // namespace ck::gpu

// What the adapters of reduce, softmax and normalisation share.
#pragma once

#include <utility>

#include "ck/core/reduction.hpp"
#include "ck/library/tensor_operation_instance/adapter.hpp"
#include "ck/library/tensor_operation_instance/device_operation_instance_factory.hpp"

namespace ck::tensor_operation::device::instance {

struct TensorType {
    int tensor;
    core::ElementType type;
};

constexpr core::Reduction::Types reduction_types(core::Reduction::Kind kind, core::ElementType sums,
                                                 std::initializer_list<TensorType> tensors) {
    core::Reduction::Types types{kind, sums, {}};
    for (const TensorType& one : tensors) types.tensors[one.tensor] = one.type;
    return types;
}

/// Whether a `core::Reduction` can have these ranks and types.
template <index_t Rank, index_t NumReduceDim, class... Datas>
inline constexpr bool kIsReduction =
    Rank <= core::Reduction::kMaxRank && NumReduceDim >= 0 && NumReduceDim <= Rank &&
    (... && (core::kElementType<Datas> != core::ElementType::Other));

/// Fills in a problem from a client's lists. One of the wrong size becomes the problem's fault.
class ReductionBuilder {
  public:
    using List = std::vector<index_t>;

    ReductionBuilder(const core::Reduction::Types& types, int rank, int reduced_rank,
                     const List& lengths, const List& reduce_dims)
        : kept_rank_(rank - reduced_rank) {
        problem.types = types;
        problem.rank = rank;
        expect_count(problem.fault, "lengths", lengths, "the rank", rank);
        expect_count(problem.fault, "reduced dimensions", reduce_dims, "NumReduceDim",
                     reduced_rank);
        for (int i = 0; i < rank && is_sound(); ++i) problem.axes[i].length = lengths[i];
        for (const index_t dim : reduce_dims) reduce(dim);
    }

    /// A tensor with a stride for every dimension.
    void set(int tensor, const void* data, const List& strides) {
        expect_count(problem.fault, strides_of(tensor), strides, "the rank", problem.rank);
        problem.data[tensor] = const_cast<void*>(data);
        for (int i = 0; i < problem.rank && is_sound(); ++i) {
            problem.axes[i].strides[tensor] = strides[i];
        }
    }

    /// A tensor with a stride for every kept dimension. If none is kept, any list will do.
    void set_kept(int tensor, void* data, const List& strides) {
        problem.data[tensor] = data;
        for_each_kept(
            strides_of(tensor), strides,
            [&](core::Reduction::Axis& axis, index_t stride) { axis.strides[tensor] = stride; });
    }

    void expect_kept_lengths(const List& lengths) {
        for_each_kept("output lengths", lengths, [&](core::Reduction::Axis& axis, index_t length) {
            expect_equal(problem.fault, "an output length", length, "the input's", axis.length);
        });
    }

    core::Reduction problem;

  private:
    bool is_sound() const { return problem.fault.empty(); }

    static std::string strides_of(int tensor) {
        return std::string("strides of ") + core::Reduction::name_of(tensor);
    }

    void reduce(index_t dim) {
        if (!is_sound()) return;
        if (dim < 0 || dim >= problem.rank) {
            problem.fault = "a reduced dimension is " + std::to_string(dim) + ", but the rank is " +
                            std::to_string(problem.rank);
        } else if (std::exchange(problem.axes[dim].is_reduced, true)) {
            problem.fault = "dimension " + std::to_string(dim) + " is reduced twice";
        }
    }

    template <class Use>
    void for_each_kept(const std::string& what, const List& list, Use use) {
        if (kept_rank_ > 0)
            expect_count(problem.fault, what, list, "the number of kept dimensions", kept_rank_);
        auto next = list.begin();
        for (int i = 0; i < problem.rank && is_sound(); ++i) {
            if (!problem.axes[i].is_reduced) use(problem.axes[i], *next++);
        }
    }

    int kept_rank_;
};

}  // namespace ck::tensor_operation::device::instance

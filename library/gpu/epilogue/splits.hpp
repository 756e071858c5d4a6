// A split of k. Any kernel may leave the sums of its parts in the workspace, for a second kernel
// that adds them and applies the epilogue. Of `problem`, all of this reads only the types, the
// batch, m, n, E, the Ds and the epilogue.
#pragma once

#include "core/matmul/problem.hpp"

namespace ck::gpu {

/// A `layers` x m x `pitch` array of the type of the sums. Split s of place p in the batch is layer
/// p `splits` + s. Every layer must be written, but for its columns from n on.
struct PartialSums {
    void* data;  ///< Null unless k is split.
    index_t m;
    std::uint32_t pitch;

    template <class Element>
    CK_INLINE Element* at(long_index_t layer, long_index_t row, long_index_t column) const {
        return static_cast<Element*>(data) + (layer * m + row) * pitch + column;
    }
};

/// `workspace` is aligned to 16 bytes.
PartialSums partial_sums(const core::Matmul& problem, std::byte* workspace);
std::size_t partial_sums_bytes(const core::Matmul& problem, int splits);

/// What a split adds to a plan's time: the second launch, and the sums' way to memory and back.
double sum_of_splits_us(const core::Matmul& problem, int splits, const runtime::Device& device);

/// Adds the partial sums in a fixed order, and finishes them. E has fewer than 2^31 elements.
void launch_sum_of_splits(const core::Matmul& problem, const PartialSums& partials, int splits,
                          const core::Launch& launch);

}  // namespace ck::gpu

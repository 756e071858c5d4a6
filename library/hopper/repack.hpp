// Copies of A and B that TMA can address, for when it cannot address the originals.
#pragma once

#include <span>

#include "core/arithmetic.hpp"
#include "hopper/tensor_map.hpp"
#include "hopper/tile.hpp"

namespace ck::hopper {

/// Rows of a copy start on cache lines, unless they are so short that this would waste much.
constexpr long_index_t repacked_pitch(const View& view) {
    const long_index_t bytes = view.columns * view.element_bytes();
    return round_up(bytes, bytes > 4 * kStepBytes ? kStepBytes : 16) / view.element_bytes();
}

/// Whether the copy has another contiguous axis than `view`.
constexpr bool is_turned(const View& view) {
    return !view.has_contiguous_rows() && view.matrix.row_stride == 1;
}

/// A broadcast factor can be far larger than its memory, or than an integer can count.
inline double repacked_bytes(const View& view) {
    const double bytes =
        static_cast<double>(count_of(view.batch)) *
        static_cast<double>(view.rows * repacked_pitch(view) * view.element_bytes());
    return std::ceil(bytes / kStepBytes) * kStepBytes;
}

/// Beyond this, a kernel that needs no copy is the better choice.
inline constexpr long_index_t kMaxRepackedBytes = long_index_t{8} << 30;

/// Copies those of `views` that TMA cannot address to `to`, one after the other, and aims them at
/// their copies.
void repack(std::span<View> views, std::byte* to, const core::Launch& launch);

}  // namespace ck::hopper

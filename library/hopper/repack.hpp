// Copies of A and B that TMA can address, for when it cannot address the originals.
#pragma once

#include <span>

#include "core/arithmetic.hpp"
#include "hopper/tensor_map.hpp"
#include "hopper/tile.hpp"

namespace ck::hopper {

/// Rows of a copy start on cache lines, unless they are so short that this would waste much.
constexpr long_index_t repacked_pitch(const View& view) {
    return round_up(view.columns, view.columns > 4 * kStepK ? kStepK : kVectorElements);
}

constexpr std::size_t repacked_bytes(const View& view) {
    return round_up(static_cast<std::size_t>(view.rows * repacked_pitch(view) * kElementBytes),
                    kStepBytes);
}

/// Vectors are counted in an int, and a broadcast factor can be far larger than its memory.
inline constexpr std::size_t kMaxRepackedBytes = std::size_t{8} << 30;

/// Copies those of `views` that TMA cannot address into `workspace`, one after the other and in
/// one launch, and aims them at their copies.
void repack(std::span<View, 2> views, std::byte* workspace, hipStream_t stream);

}  // namespace ck::hopper

// What the host tells the convolution kernels besides what it tells the matmul's.
//
// TMA's im2col mode walks through a box of positions, axis by axis and then from image to image,
// and gives one row for each: the pixel at a fixed offset from it, or zeros. Here axes count from
// the innermost, and leave out those along which nothing moves. With groups, the images are one
// more axis, and the groups take their place.
#pragma once

#include "gpu/epilogue/splits.hpp"
#include "hopper/params.hpp"

namespace ck::hopper {

inline constexpr int kWalkAxes = 3;
inline constexpr int kMaxPhases = 16;

/// Where one factor's positions lie.
struct Spacing {
    int firsts[kWalkAxes];
    int steps[kWalkAxes];
};

/// The positions, in the order of the rows that they give.
struct Walk {
    int rank;
    Divisor lengths[kWalkAxes];  ///< 1 beyond the rank.
    Spacing spacings[2];         ///< Of A, and of B if it is x.
    int tap_offsets[kWalkAxes];  ///< From one tap to the next.
    /// How many taps along the innermost axis read one load, each some rows after the last. The
    /// walk then has a few positions at the end of each line that belong to no pixel of y.
    int shared_taps;
};

/// See `core::Phase`. One without taps reads a block beyond the last channel, and so sums zeros.
struct WalkPhase {
    int k_steps;
    int first_channel;
    int first_tap;
    int taps[kWalkAxes];
    int offsets[kWalkAxes];
    int e_firsts[kWalkAxes];
};

/// See `ChannelSteps`. It is groups x `kPlanes` x `pitch`.
struct ChannelTable {
    static constexpr int kPlanes = 3;

    const float* values;  ///< Null if there are no such steps.
    int pitch;
};

/// K counts through the innermost taps, the blocks of channels, and then the other taps. A has a
/// ring of its own, before B's, with a slot for each `shared_taps` steps.
struct SlidingParams : Params {
    Walk walk;
    Divisor channel_steps;
    int depth_bytes;  ///< See `Implicit`.
    int a_slots;
    int tap_steps[kWalkAxes];  ///< In B's own count of taps.
    int e_steps[kWalkAxes];
    int e_lengths[kWalkAxes + 1];
    Divisor phase_count;
    Divisor wave;  ///< `clusters`.
    ChannelTable channel_table;
    WalkPhase phases[kMaxPhases];
};

/// A weight gradient's N counts through boxes of channels, in the order of a sliding tile's K.
struct TapBoxes {
    Divisor in_line;  ///< The innermost taps, padded to whole tiles if they share a load.
    Divisor channel_steps;
    Divisor middle_taps;
    int line_taps;
    int count;
};

/// K counts through the walk, and the outer index of the batch tells which part of it a block
/// sums. To the epilogue, that index is the tap instead, and E has the columns of one tap.
struct CorrelatingParams : Params {
    Walk walk;
    TapBoxes boxes;
    int parts;
    gpu::PartialSums partials;  ///< If there are several parts.
};

template <Tile tile>
using ParamsFor =
    std::conditional_t<tile.slides(), SlidingParams,
                       std::conditional_t<tile.correlates(), CorrelatingParams, Params>>;

}  // namespace ck::hopper

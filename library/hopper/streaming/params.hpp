// What the host tells a streaming kernel. `kernel.cuh` says what that does.
#pragma once

#include <cuda.h>

#include "gpu/epilogue/output.hpp"
#include "hopper/tile.hpp"

namespace ck::hopper::streaming {

inline constexpr int kMostWarpgroups = 4;
/// Each warpgroup has a warp that loads for it.
inline constexpr int kThreadsForWarpgroup = 128 + 32;
/// Of the wide factor, for each warpgroup.
inline constexpr int kWarpgroupRows = 64;
/// How many rows of the thin factor each kernel takes.
inline constexpr std::array kThinRows{16, 64, 128};
/// The sums of the largest leave registers for fewer threads.
CK_INLINE constexpr int most_warpgroups(int thin_rows) {
    return thin_rows > 64 ? 3 : kMostWarpgroups;
}
inline constexpr int kMostStages = 8;
/// The start of shared memory holds the barriers.
inline constexpr int kFirstTeamOffset = kSwizzleBytes;

/// How a factor's lines lie in a stage: along K or across it, and how well aligned.
enum class Reading : std::uint8_t {
    BoxAlong,  ///< As TMA swizzles them.
    PairsAlong,
    ElementsAlong,
    BoxAcross,
    ElementsAcross,
};

CK_INLINE constexpr bool is_along_k(Reading reading) { return reading < Reading::BoxAcross; }
CK_INLINE constexpr bool is_box(Reading reading) {
    return reading == Reading::BoxAlong || reading == Reading::BoxAcross;
}

/// From one line of the wide factor to the next, in a stage. An odd number of vectors spreads the
/// lines over the banks, and leaves room for their shifts.
CK_INLINE constexpr int wide_pitch(Reading reading, int element_bytes) {
    const int bytes = is_along_k(reading) ? kStepBytes : kWarpgroupRows * element_bytes;
    return is_box(reading) ? bytes : bytes + kVectorBytes;
}

/// Whether a kernel that multiplies `type` takes a wide factor of these bytes.
CK_INLINE constexpr bool can_widen(core::ElementType stored, core::ElementType type) {
    using enum core::ElementType;
    return stored == I8 || (stored == F8Ocp && type == F16);
}

/// The type and the reading of the wide factor, as one number.
CK_INLINE constexpr int form_of(core::ElementType type, Reading reading) {
    using enum core::ElementType;
    return (type == I8 ? 5 : type == F8Ocp ? 10 : 0) + static_cast<int>(reading);
}

/// A, or the transpose of B: `rows` x K elements, in lines that are contiguous. A panel is what one
/// warpgroup multiplies of it in one step.
struct Factor {
    Reading reading;
    int rows;
    int panel_rows;
    Divisor tiles;
    int offset;  ///< Of the first panel in a stage.
    int panel_bytes;

    // For TMA.
    int box_bytes;
    int batch_masks[2];  ///< 0 for a dimension of the batch along which it repeats.

    // For threads.
    int pitch;
    const std::byte* data;
    const std::byte* end;  ///< Of its last matrix.
    core::BatchIndex batch_bytes;
    std::uint32_t row_bytes;
    std::uint32_t k_bytes;
    std::uint32_t line_bytes;  ///< One of those two.
    int element_bytes;
    Divisor line_vectors;
    int lines_at_once;
    /// A step that starts in this range of k lies inside K, and its vectors inside the tensor.
    int inside_first;
    int inside_end;
};

/// A block's sums in shared memory. They lie as in E, and each block of a cluster finishes a share
/// of their runs.
struct SumsLayout {
    int pitch;
    int team_bytes;
    int inbox_offset;
    Divisor row_runs;
    Divisor share;
};

struct Params {
    CUtensorMap wide_map;
    CUtensorMap thin_map;

    int wide_rows;  ///< Of a tile.
    int wide_form;
    Divisor inner_batch;
    int k;
    int step_k;
    int round_k;  ///< The teams of a cluster take the steps in turn.
    Divisor team_warpgroups;
    int teams;
    int cluster_blocks;
    int stages;
    int stage_bytes;
    int team_bytes;
    int swizzled_offset;  ///< In a team's memory, for a thin factor that its threads rearrange.
    Factor wide;
    Factor thin;

    bool is_a_wide;
    SumsLayout sums;
    int d_count;
    int d_bytes[core::kMaxOperands];
    gpu::Recipe recipe;
    gpu::Output output;
};

using EntryPoints = std::array<const void*, kThinRows.size()>;

template <core::ElementType kType>
EntryPoints entry_points();

}  // namespace ck::hopper::streaming

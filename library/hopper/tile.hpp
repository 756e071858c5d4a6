// The shape of a Hopper matmul kernel, and everything that follows from it.
#pragma once

#include "ck/core/element_type.hpp"
#include "core/arithmetic.hpp"

namespace ck::hopper {

/// K is walked in steps of one swizzled row.
inline constexpr int kStepBytes = 128;
/// Of the 16-bit floats, which alone pass through the epilogue's slots or lie across K.
inline constexpr int kElementBytes = 2;
inline constexpr int kVectorBytes = 16;
inline constexpr int kVectorElements = kVectorBytes / kElementBytes;
inline constexpr int kByteVectorElements = kVectorBytes;
inline constexpr int kStepElements = kStepBytes / kElementBytes;
/// A warp finishes its sums in chunks of this many rows.
inline constexpr int kChunkRows = 16;
/// All that a block may have. Every kernel asks for it, so that no two share a multiprocessor.
inline constexpr int kSharedBytes = 227 * 1024;
inline constexpr int kMaxClusterSize = 8;
inline constexpr int kMaxStages = 16;
/// The slots that follow must start on a line: 16 bytes off, a shallow GEMM with a residual takes a
/// tenth longer on an H100.
inline constexpr int kBarrierBytes = round_up(2 * (kMaxStages + 1) * 8, kStepBytes);
/// The swizzle pattern repeats after this many bytes, and a stage must start with it.
inline constexpr int kSwizzleBytes = 1024;

/// A chunk's rows are one vector longer than their data. That spreads them over the banks, and
/// holds the overhang of a row that is not aligned.
constexpr int chunk_pitch(int columns, int element_bytes = kElementBytes) {
    return columns * element_bytes + 16;
}

/// Sums that are finished in runs pass through shared memory in chunks of this width.
inline constexpr int kRunChunkColumns = 32;
inline constexpr int kRunChunkPitch = chunk_pitch(kRunChunkColumns, sizeof(float));

/// Who computes a tile. A consumer is a warpgroup.
enum class Crew : std::uint8_t {
    Single,       ///< One consumer.
    Cooperative,  ///< Two consumers share out the rows, or three if there are 192.
    PingPong,     ///< Two consumers take tiles in turn, so one's epilogue hides behind the other.
};

enum class Factors : std::uint8_t { Float16, Integer8, Float8 };

constexpr Factors factors_of(core::ElementType type) {
    if (type == core::ElementType::I8) return Factors::Integer8;
    return facts_of(type).bytes == 1 ? Factors::Float8 : Factors::Float16;
}

/// Which problem a kernel takes.
enum class Duty : std::uint8_t {
    Batched,
    Grouped,
    Normalizing,
    Reducing,     ///< A tile also adds up its part of each row: see `RowSumsParams`.
    Complex,      ///< A tile of one part of E sums two products, one after the other.
    Folded,       ///< A contraction with up to two indices in each of M, N and K: see `Folds`.
    Sliding,      ///< A forward or backward-data convolution: see `SlidingParams`.
    Correlating,  ///< A backward-weight convolution: see `CorrelatingParams`.
};

struct Tile {
    int m;
    int n;
    Crew crew;
    /// A chunk's width, 32 or 64.
    int chunk_columns;
    /// Chunks of D that each warp may have in flight.
    int slots;
    Factors factors = Factors::Float16;
    Duty duty = Duty::Batched;
    /// Whether its only epilogue is that for rows which need not be aligned: see `has_route`.
    bool is_unaligned = false;

    constexpr int consumers() const {
        if (crew == Crew::Single) return 1;
        return crew == Crew::Cooperative && m == 192 ? 3 : 2;
    }
    constexpr int consumer_warps() const { return 4 * consumers(); }
    constexpr int warps_per_tile() const {
        return crew == Crew::Cooperative ? consumer_warps() : 4;
    }
    constexpr int consumer_rows() const { return crew == Crew::Cooperative ? m / consumers() : m; }
    /// How many wgmmas are stacked to cover a consumer's rows.
    constexpr int slabs() const { return consumer_rows() / 64; }
    constexpr int sums_per_thread() const { return slabs() * n / 2; }

    constexpr bool has_bytes() const { return factors != Factors::Float16; }
    constexpr int step_k() const { return has_bytes() ? kStepBytes : kStepElements; }
    constexpr bool normalizes() const { return duty == Duty::Normalizing; }
    constexpr bool reduces() const { return duty == Duty::Reducing; }
    /// These have only one epilogue, in straight-line code.
    constexpr bool follows_rows() const { return normalizes() || reduces(); }
    constexpr bool folds() const { return duty == Duty::Folded; }
    constexpr bool slides() const { return duty == Duty::Sliding; }
    constexpr bool correlates() const { return duty == Duty::Correlating; }
    /// Whether each chunk has a place of its own in E: see `Target::from`.
    constexpr bool scatters_chunks() const { return folds() || correlates(); }
    /// Whether it follows a `TileSpacing` and a `Skew`.
    constexpr bool is_movable() const { return duty == Duty::Batched; }
    /// The width of a second main loop, for tiles that are spaced no further apart.
    constexpr int narrow_n() const { return is_movable() && !has_bytes() && n >= 128 ? n - 32 : n; }
    constexpr bool may_split_k() const {
        if (consumers() == 3 && moves_registers()) return false;  // That would spill registers.
        return (duty == Duty::Batched || slides()) && crew != Crew::PingPong;
    }

    /// wgmma adds 8-bit floats with only some 14 bits, so each step is summed apart, in pieces of
    /// this width, and then added in f32.
    constexpr int piece_columns() const { return n > 192 ? n / 2 : n; }
    constexpr int sum_registers() const {
        return sums_per_thread() + (factors == Factors::Float8 ? piece_columns() / 2 : 0);
    }

    /// Only a whole warpgroup can give up registers, so then two idle warps join the producers.
    constexpr bool moves_registers() const {
        return sum_registers() > (consumers() == 3 ? 64 : 96);
    }
    /// In a tile that normalises, those two prepare for it.
    constexpr int warps() const {
        return consumer_warps() + (moves_registers() || normalizes() ? 4 : 2);
    }
    constexpr int threads() const { return 32 * warps(); }

    /// Elements in a swizzled row of a row-major B.
    constexpr int b_span() const { return n % 64 == 0 ? 64 : 32; }

    // A consumer warp's shared memory: its bias, its scales and its slots. Finishing in runs, or
    // quantising, uses the same bytes instead.
    constexpr int scales_offset() const { return n * kElementBytes; }
    constexpr int slots_offset() const {
        const int scales = has_bytes() ? (n + slabs() * kChunkRows) * 4 : 0;
        return round_up(scales_offset() + scales, kStepBytes);
    }
    constexpr int slot_bytes() const { return kChunkRows * chunk_pitch(chunk_columns); }
    /// With no D, one slot is enough. But in the largest batched tile that would spill registers,
    /// and on an H100 the further stage makes groups that are bound by memory 6% slower.
    constexpr int slots_for(int matrices) const {
        const bool keeps_all = duty == Duty::Grouped || (is_movable() && sums_per_thread() > 128);
        return matrices > 0 || keeps_all ? slots : 1;
    }
    /// The most that it needs, unless its rows are packed.
    constexpr int warp_bytes() const {
        return std::max(slots_offset() + slots * slot_bytes(), kChunkRows * kRunChunkPitch);
    }

    // A block's: the barriers, gamma and beta, the warps' buffers, then the ring of stages.
    constexpr int warps_offset() const { return kBarrierBytes + (normalizes() ? n * 8 : 0); }
    constexpr int ring_offset(int bytes_for_warp) const {
        return round_up(warps_offset() + consumer_warps() * bytes_for_warp, kSwizzleBytes);
    }

    /// See `Mailboxes`.
    constexpr int letter_bytes() const { return consumer_warps() * 2 * slabs() * kChunkRows * 8; }
    constexpr int mailbox_bytes() const { return 128 + letter_bytes(); }
};

}  // namespace ck::hopper

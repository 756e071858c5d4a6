// The shape of a Hopper matmul kernel, and everything that follows from it.
#pragma once

#include "core/arithmetic.hpp"

namespace ck::hopper {

inline constexpr int kElementBytes = 2;
inline constexpr int kVectorElements = 16 / kElementBytes;
/// K is walked in steps of one 128-byte swizzled row.
inline constexpr int kStepK = 64;
inline constexpr int kStepBytes = kStepK * kElementBytes;
/// A warp finishes its sums in chunks of this many rows.
inline constexpr int kChunkRows = 16;
/// All that a block may have. Every kernel asks for it, so that no two share a multiprocessor.
inline constexpr int kSharedBytes = 227 * 1024;
inline constexpr int kMaxStages = 16;
inline constexpr int kBarrierBytes = 2 * kMaxStages * 8;
/// The swizzle pattern repeats after this many bytes, and a stage must start with it.
inline constexpr int kSwizzleBytes = 1024;

/// A chunk's rows are one vector longer than their data. That spreads them over the banks, and
/// holds the overhang of a row that is not aligned.
constexpr int chunk_pitch(int columns) { return columns * kElementBytes + 16; }

/// Who computes a tile. A consumer is a warpgroup.
enum class Crew : std::uint8_t {
    Single,       ///< One consumer.
    Cooperative,  ///< Two consumers, each with half of the rows.
    PingPong,     ///< Two consumers take tiles in turn, so one's epilogue hides behind the other.
};

struct Tile {
    int m;
    int n;
    Crew crew;
    /// A chunk's width, 32 or 64.
    int chunk_columns;
    /// Chunks of D that each warp may have in flight.
    int slots;

    constexpr int consumers() const { return crew == Crew::Single ? 1 : 2; }
    constexpr int consumer_warps() const { return 4 * consumers(); }
    constexpr int warps_per_tile() const { return crew == Crew::Cooperative ? 8 : 4; }
    constexpr int consumer_rows() const { return crew == Crew::Cooperative ? m / 2 : m; }
    /// How many wgmmas are stacked to cover a consumer's rows.
    constexpr int slabs() const { return consumer_rows() / 64; }
    constexpr int sums_per_thread() const { return slabs() * n / 2; }

    /// Only a whole warpgroup can give up registers, so then two idle warps join the producers.
    constexpr bool moves_registers() const { return sums_per_thread() > 96; }
    constexpr int warps() const { return consumer_warps() + (moves_registers() ? 4 : 2); }
    constexpr int threads() const { return 32 * warps(); }

    /// Elements in a swizzled row of a row-major B.
    constexpr int b_span() const { return n % 64 == 0 ? 64 : 32; }

    // Shared memory: the barriers, each consumer warp's bias and slots, then the ring of stages.
    constexpr int slot_bytes() const { return kChunkRows * chunk_pitch(chunk_columns); }
    constexpr int warp_bytes() const { return n * kElementBytes + slots * slot_bytes(); }
    constexpr int ring_offset() const {
        return round_up(kBarrierBytes + consumer_warps() * warp_bytes(), kSwizzleBytes);
    }

    /// A step of A may be shorter than the tile: see `Job::a_rows`. wgmma still reads a whole tile,
    /// so the last stage needs that much room.
    constexpr int stages(int stage_bytes) const {
        const int overhang = std::max(m * kStepBytes - stage_bytes, 0);
        return std::min((kSharedBytes - ring_offset() - overhang) / stage_bytes, kMaxStages);
    }
};

}  // namespace ck::hopper

// Feeds the main loop from a source that works out where each chunk lies.
//
// A source is a template of the tile and of how many runs a thread moves in a step. It has:
//
//   Source(block, origin, rows_apart)   the first run starts at that row and k of the panel
//   kTransposed    if so, runs lie across the rows at consecutive k, and else along k `rows_apart`
//   at(run)        a `Stretch`, which is empty beyond the block's last step
//   advance()      to the first or next step, where it works out what its runs share
#pragma once

#include "gpu/product/panel.hpp"

namespace ck::gpu {

/// Of a chip or its multiplier.
template <class Wave>
inline constexpr bool kIsAmd = requires { Wave::kSimds; };

/// A chunk that is the first `count` elements at `data`, and then zeros. With a count of 0, `data`
/// may be anything.
template <class Bits>
struct Stretch {
    const Bits* data;
    int count;

    CK_DEVICE Chunk load(Access access) const {
        return bit_cast<Chunk>(Run<Bits, kChunkLength<Bits>>::load(data, 1, count, access));
    }
};

/// Through registers. With `kWhole`, the factor is wide and its chunks are all whole or empty.
template <class Multiplier, Tile kTile, int kRows, template <Tile, int> class Source, bool kWhole>
class GatheringLoader {
    using Bits = Unsigned<kTile.element_bytes>;
    using Share = PanelShare<Bits, kRows, kTile.k, kTile.threads>;
    static_assert(Share::kParts == 1, "a transposed source keeps to its rows");

  public:
    using Layout = typename Share::Layout;
    static constexpr int kParts = 1;
    static constexpr bool kDirect = false;
    static constexpr bool kTransposedInLds = false;

    template <class Block>
    CK_DEVICE explicit GatheringLoader(const Block& block)
        : source_(block, share_.origin(), Share::kRowsAtOnce) {}

    /// Writes the panel that is in registers to LDS, and starts to load the next.
    CK_DEVICE void relay(int part, Lds lds, int panel_offset) {
        share_.store(lds, panel_offset, part, runs_);
        source_.advance();
        CK_UNROLL
        for (int run = 0; run < Share::kRuns; ++run) runs_[run] = load(source_.at(run));
    }

  private:
    static CK_DEVICE Chunk load(Stretch<Bits> stretch) {
        if constexpr (kWhole) {
            // Loading the padding too keeps the loop free of branches.
            alignas(kChunkBytes) static constexpr Bits kZeros[kChunkLength<Bits>]{};
            return load_global<Chunk>(stretch.count > 0 ? stretch.data : kZeros);
        } else {
            // AMD needs no alignment.
            return stretch.load(kIsAmd<Multiplier> ? Access::Wide : Access::Elements);
        }
    }

    Share share_{Source<kTile, Share::kRuns>::kTransposed};
    Source<kTile, Share::kRuns> source_;
    typename Share::Part runs_{};
};

/// By direct copies, so a panel lies in LDS as it does in global memory. Unless the factor is
/// `kWide`, its elements go one by one, and those that are too small to be copied
/// pass through registers.
template <class Multiplier, Tile kTile, int kRows, template <Tile, int> class Source, bool kWide>
class CopyingLoader {
    using Bits = Unsigned<kTile.element_bytes>;
    static constexpr int kLength = kChunkLength<Bits>;

  public:
    static constexpr int kParts = kRows * kTile.k / (kLength * kTile.threads);
    static constexpr bool kDirect = true;
    static constexpr bool kTransposedInLds = Source<kTile, kParts>::kTransposed;
    static constexpr int kLineLength = kTransposedInLds ? kRows : kTile.k;
    using Layout = PanelLayout<kTile.element_bytes, kLineLength, false>;

    template <class Block>
    CK_DEVICE explicit CopyingLoader(const Block& block)
        : source_(block, kTransposedInLds ? Place{in_line(), line()} : Place{line(), in_line()},
                  kLinesApart) {}

    CK_DEVICE void relay(int part, Lds lds, int panel_offset) {
        const int offset = Layout::beyond(panel_offset + offset_, part * kLinesApart, 0);
        if (part == 0) source_.advance();
        const Stretch<Bits> stretch = source_.at(part);
        const auto [data, count] = stretch;
        if constexpr (kWide) {
            Multiplier::start_partial_copy(lds, offset, data, count * kTile.element_bytes);
        } else if constexpr (kTile.element_bytes < 4) {
            lds.store(offset, stretch.load(Access::Elements));
        } else {
            CK_UNROLL
            for (int i = 0; i < kLength; ++i) {
                Multiplier::start_element_copy(lds, offset + i * kTile.element_bytes, data + i,
                                               i < count);
            }
        }
    }

  private:
    static constexpr int kChunksInLine = kLineLength / kLength;
    static constexpr int kLinesApart = kTransposedInLds ? 1 : kTile.threads / kChunksInLine;

    static CK_DEVICE int line() {
        return thread_index() / kChunksInLine * (kTransposedInLds ? kParts : 1);
    }
    static CK_DEVICE int in_line() { return thread_index() % kChunksInLine * kLength; }

    Source<kTile, kParts> source_;
    int offset_ = Layout::offset(line(), in_line());
};

}  // namespace ck::gpu

// Feeds the main loop from a matrix with any two strides, through registers.
#pragma once

#include "gpu/product/panel.hpp"

namespace ck::gpu {

/// What a loader may assume. Any branch in the main loop keeps the compiler from mixing loads
/// with matrix instructions, which costs a fifth of the speed on an H100.
enum class Panels : std::uint8_t {
    Any,              ///< Whatever lies outside the operand reads as zero.
    Whole,            ///< They lie inside an operand that is wide and not transposed.
    WholeTransposed,  ///< They lie inside an operand that is wide and transposed.
};

CK_DEVICE bool suits(Panels panels, const Strip& strip) {
    return panels == Panels::Any || strip.transposed == (panels == Panels::WholeTransposed);
}

/// Walks through a strip, from one step along k up to another.
template <Tile kTile, int kRows, Panels kPanels>
class StridedLoader {
    static constexpr int kDepth = kTile.k;
    using Bits = Unsigned<kTile.element_bytes>;
    using Share = PanelShare<Bits, kRows, kDepth, kTile.threads>;

  public:
    using Layout = typename Share::Layout;
    static constexpr int kParts = Share::kParts;
    static constexpr bool kDirect = false;
    static constexpr bool kTransposedInLds = false;

    CK_DEVICE StridedLoader(const Strip& strip, Steps steps)
        : row_stride_(kPanels == Panels::WholeTransposed ? 1 : strip.row_stride),
          k_stride_(kPanels == Panels::Whole ? 1 : strip.k_stride),
          access_(strip.access),
          share_(kPanels == Panels::Any ? strip.transposed : kPanels == Panels::WholeTransposed),
          rows_(strip.rows),
          depth_left_(strip.depth_of(steps, kDepth)),
          source_(static_cast<const Bits*>(strip.data) +
                  offset(share_.origin().row,
                         long_index_t{steps.first} * kDepth + share_.origin().column)) {}

    /// Writes the part that is in registers to LDS, and starts to load that part of the next panel.
    CK_DEVICE void relay(int part, Lds lds, int panel_offset) {
        share_.store(lds, panel_offset, part, parts_[part]);
        load(part);
        // Asked for more panels than there are, the loader repeats the last, or gives zeros.
        if (part == kParts - 1) {
            depth_left_ -= kDepth;
            if (depth_left_ > 0) source_ += offset(0, kDepth);
        }
    }

  private:
    CK_DEVICE long_index_t offset(long_index_t row, long_index_t k) const {
        return row * row_stride_ + k * k_stride_;
    }

    CK_DEVICE void load(int part) {
        const bool transposed = share_.transposed();
        const int rows_left = rows_ - part * Share::kPartRows - share_.origin().row;
        const int depth_left = depth_left_ - share_.origin().column;
        const int runs = transposed ? depth_left : ceil_div(rows_left, Share::kRowsAtOnce);
        const int length = transposed ? rows_left : depth_left;

        const Bits* source = source_ + offset(part * Share::kPartRows, 0);
        CK_UNROLL
        for (int run = 0; run < Share::kRuns; ++run) {
            if constexpr (kPanels == Panels::Any) {
                parts_[part][run] = bit_cast<Chunk>(Run<Bits, kChunkLength<Bits>>::load(
                    source, transposed ? row_stride_ : k_stride_, run < runs ? length : 0,
                    access_));
            } else {
                parts_[part][run] = load_global<Chunk>(source);
            }
            source += transposed ? offset(0, 1) : offset(Share::kRowsAtOnce, 0);
        }
    }

    std::uint32_t row_stride_;
    std::uint32_t k_stride_;
    Access access_;
    Share share_;
    int rows_;
    int depth_left_;
    const Bits* source_;
    typename Share::Part parts_[kParts]{};
};

}  // namespace ck::gpu

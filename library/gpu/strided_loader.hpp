// Feeds the main loop from a matrix with any two strides, through registers.
#pragma once

#include "gpu/matmul_plan.hpp"
#include "gpu/panel.hpp"
#include "gpu/tile.hpp"

namespace ck::gpu {

/// What a loader may assume. Any branch in the main loop keeps the compiler from mixing loads
/// with matrix instructions, which costs a fifth of the speed on an H100.
enum class Panels : std::uint8_t {
    Any,              ///< Whatever lies outside the operand reads as zero.
    Whole,            ///< They lie inside an operand that is wide and not transposed.
    WholeTransposed,  ///< They lie inside an operand that is wide and transposed.
};

CK_DEVICE bool suits(Panels panels, const Operand& operand) {
    return panels == Panels::Any || operand.transposed == (panels == Panels::WholeTransposed);
}

/// Walks through one tile's rows of an operand, from one step along k up to another.
template <class Chip, Tile kTile, int kRows, Panels kPanels>
class StridedLoader {
    static constexpr int kDepth = kTile.k;
    using Share = PanelShare<kRows, kDepth, kTile.threads>;

  public:
    static constexpr int kParts = Share::kParts;
    static constexpr bool kDirect = false;
    static constexpr bool kTransposedInLds = false;

    CK_DEVICE StridedLoader(const Operand& operand, int tile, Steps steps)
        : operand_(operand),
          share_(kPanels == Panels::Any ? operand.transposed : kPanels == Panels::WholeTransposed),
          rows_(count_below(operand.rows, long_index_t{tile} * kRows, kRows)),
          steps_(steps),
          source_(static_cast<const std::uint16_t*>(operand.matrix.data) +
                  offset(long_index_t{tile} * kRows + share_.origin().row,
                         first_k() + share_.origin().column)) {}

    /// Writes the part that is in registers to LDS, and starts to load that part of the next panel.
    CK_DEVICE void relay(int part, Lds lds, int panel_offset) {
        share_.store(lds, panel_offset, part, parts_[part]);
        load(part);
        // Asked for more panels than there are, the loader repeats the last.
        if (part == kParts - 1 && steps_.count() > 1) {
            source_ += offset(0, kDepth);
            ++steps_.first;
        }
    }

  private:
    CK_DEVICE long_index_t first_k() const { return long_index_t{steps_.first} * kDepth; }

    CK_DEVICE long_index_t offset(long_index_t row, long_index_t k) const {
        core::InputMatrix matrix = operand_.matrix;
        if constexpr (kPanels == Panels::Whole) matrix.column_stride = 1;
        if constexpr (kPanels == Panels::WholeTransposed) matrix.row_stride = 1;
        return matrix.offset(row, k);
    }

    CK_DEVICE void load(int part) {
        const bool transposed = share_.transposed();
        const int rows_left = rows_ - part * Share::kPartRows - share_.origin().row;
        const int depth_left = count_below(operand_.k, first_k(), kDepth) - share_.origin().column;
        const int runs = transposed ? depth_left : ceil_div(rows_left, Share::kRowsAtOnce);
        const int length = transposed ? rows_left : depth_left;

        const std::uint16_t* source = source_ + offset(part * Share::kPartRows, 0);
        CK_UNROLL
        for (int run = 0; run < Share::kRuns; ++run) {
            if constexpr (kPanels == Panels::Any) {
                parts_[part][run] = bit_cast<Chunk>(Run<std::uint16_t>::load(
                    source, transposed ? offset(1, 0) : offset(0, 1), run < runs ? length : 0,
                    operand_.wide ? Access::Wide : Access::Elements));
            } else {
                parts_[part][run] = load_global<Chunk>(source);
            }
            source += transposed ? offset(0, 1) : offset(Share::kRowsAtOnce, 0);
        }
    }

    const Operand& operand_;
    Share share_;
    int rows_;
    Steps steps_;
    const std::uint16_t* source_;
    typename Share::Part parts_[kParts]{};
};

}  // namespace ck::gpu

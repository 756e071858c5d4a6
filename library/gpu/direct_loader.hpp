// Feeds the main loop on a chip that can copy from global memory to LDS without registers.
#pragma once

#include "gpu/matmul_plan.hpp"
#include "gpu/panel.hpp"

namespace ck::gpu {

/// Walks through whole panels of a wide operand. A copy cannot transpose, so a panel lies in LDS as
/// it does in global memory: as lines along k, or, if `kTransposed`, across the rows.
template <class Chip, Tile kTile, int kRows, bool kTransposed>
class DirectLoader {
    static constexpr int kLines = kTransposed ? kTile.k : kRows;
    static constexpr int kLineLength = kTransposed ? kRows : kTile.k;
    static constexpr int kRunsInLine = kLineLength / kRunLength;
    static constexpr int kLinesAtOnce = kTile.threads / kRunsInLine;
    using Layout = PanelLayout<kLineLength>;

  public:
    static constexpr int kParts = kLines / kLinesAtOnce;
    static constexpr bool kDirect = true;
    static constexpr bool kTransposedInLds = kTransposed;

    CK_DEVICE DirectLoader(const Operand& operand, int tile, Steps steps)
        : pitch_(kTransposed ? operand.matrix.column_stride : operand.matrix.row_stride),
          steps_left_(steps.count()) {
        const int line = thread_index() / kRunsInLine;
        const int in_line = thread_index() % kRunsInLine * kRunLength;
        offset_ = Layout::offset(line, in_line);
        source_ =
            static_cast<const std::uint16_t*>(operand.matrix.data) + line * pitch_ + in_line +
            operand.matrix.offset(long_index_t{tile} * kRows, long_index_t{steps.first} * kTile.k);
    }

    /// Starts to copy a part, of one run for each thread.
    CK_DEVICE void relay(int part, Lds lds, int panel_offset) {
        const int lines = part * kLinesAtOnce;
        // On an H100, loops that kept a pointer for each part were some 5% slower.
        Chip::start_copy(lds, Layout::beyond(panel_offset + offset_, lines, 0),
                         source_ + lines * pitch_);
        // Asked for more panels than there are, the loader repeats the last.
        if (part == kParts - 1 && --steps_left_ > 0) {
            source_ += kTile.k * (kTransposed ? pitch_ : 1);
        }
    }

  private:
    long_index_t pitch_;
    int steps_left_;
    int offset_;
    const std::uint16_t* source_;
};

}  // namespace ck::gpu

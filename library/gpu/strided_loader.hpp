// Feeds the main loop from a matrix with any two strides.
#pragma once

#include "gpu/matmul_plan.hpp"
#include "gpu/panel.hpp"
#include "gpu/tile.hpp"

namespace ck::gpu {

/// Walks along k through `kRows` rows of an operand. Whatever lies outside it reads as zero.
template <class Chip, int kRows, int kDepth, int kThreads>
class StridedLoader {
  public:
    CK_DEVICE StridedLoader(const Operand& operand, long_index_t first_row, long_index_t first_k,
                            long_index_t end_k)
        : operand_(operand),
          share_(operand.transposed),
          rows_(count_below(operand.rows, first_row, kRows)),
          k_left_(end_k - first_k),
          source_(static_cast<const std::uint16_t*>(operand.matrix.data) +
                  operand.matrix.offset(first_row + share_.place(0).row,
                                        first_k + share_.place(0).column)) {}

    /// Starts to load the next panel into registers.
    CK_DEVICE void fetch() {
        const Place spacing = share_.spacing();
        const long_index_t run_stride = operand_.matrix.offset(spacing.row, spacing.column);
        if (operand_.wide && rows_ == kRows && k_left_ >= kDepth) [[likely]] {
            CK_UNROLL
            for (int run = 0; run < Share::kRuns; ++run) {
                runs_[run] = Chip::load_wide(source_ + run * run_stride);
            }
        } else if (k_left_ > 0) {
            fetch_with_bounds(run_stride);
        }
        source_ += operand_.matrix.offset(0, kDepth);
        k_left_ -= kDepth;
    }

    /// Waits for that panel and writes it to LDS.
    CK_DEVICE void store(Lds lds, int panel_offset) const {
        share_.store(lds, panel_offset, runs_);
    }

  private:
    using Share = PanelShare<kRows, kDepth, kThreads>;

    CK_DEVICE void fetch_with_bounds(long_index_t run_stride) {
        const bool transposed = share_.transposed();
        const long_index_t stride =
            transposed ? operand_.matrix.row_stride : operand_.matrix.column_stride;
        const int depth = count_below(k_left_, 0, kDepth);
        CK_UNROLL
        for (int run = 0; run < Share::kRuns; ++run) {
            const Place place = share_.place(run);
            const int rows_left = rows_ - place.row;
            const int depth_left = depth - place.column;
            const int length = transposed ? rows_left : depth_left;
            const int count = rows_left > 0 && depth_left > 0 ? length : 0;
            runs_[run] = load_run<Chip>(source_ + run * run_stride, stride, count, operand_.wide);
        }
    }

    const Operand& operand_;
    Share share_;
    int rows_;
    long_index_t k_left_;
    const std::uint16_t* source_;
    Chunk runs_[Share::kRuns]{};
};

}  // namespace ck::gpu

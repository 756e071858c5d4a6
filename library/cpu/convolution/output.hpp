// The rows of E and of the Ds that belong to one phase.
#pragma once

#include "cpu/cache.hpp"
#include "cpu/convolution/window.hpp"
#include "cpu/matmul/job.hpp"

namespace ck::cpu {

class PhaseOutput {
  public:
    /// `matmul` is one matrix, with a row for every pixel of E.
    PhaseOutput(const Window& window, const core::Matmul& matmul)
        : window_(window), all_(matmul), spaced_(matmul), step_(window.width().e_step) {
        // Each pixel is a place in a batch, whose matrix is the phase's pixels from there on.
        all_.batch = {1, matmul.m};
        const auto space = [&](auto& all, auto& spaced) {
            all.batch_stride = {0, all.row_stride};
            spaced.row_stride *= step_;
        };
        space(all_.e, spaced_.e);
        for (int d = 0; d < matmul.types.d_count; ++d) space(all_.ds[d], spaced_.ds[d]);
        all_.a.batch_stride = all_.b.batch_stride = {0, 0};
    }

    /// The other functions count rows from the start of `strip`, which has at most
    /// `kMostStripRows`.
    void move_to(const Window::Strip& strip) {
        strip.for_each_line([&](const Line& line) {
            const int first = window_.e_pixel(line);
            for (int row = 0; row < line.rows; ++row) pixels_[line.row + row] = first + row * step_;
        });
    }

    const int* pixels() const { return pixels_; }

    /// Cuts `block` where its pixels are not evenly spaced.
    template <class Sum>
    void finish(const Routines<Sum>& routines, const Block& block, Lines<Sum> sums) {
        const int* pixels = pixels_ + block.row;
        if (step_ == 1 && pixels[block.rows - 1] - pixels[0] == block.rows - 1) {
            return routines.finish(all_, {pixels[0], block.column, block.rows, block.columns},
                                   sums);
        }
        for (int row = 0, end = 1; row < block.rows; row = end++) {
            while (end < block.rows && pixels[end] - pixels[end - 1] == step_) ++end;
            cpu::move_to(spaced_, all_, pixels[row]);
            routines.finish(spaced_, {0, block.column, end - row, block.columns},
                            sums.from(row, 0));
        }
    }

  private:
    const Window& window_;
    core::Matmul all_;
    core::Matmul spaced_;
    int step_;
    int pixels_[kMostStripRows]{};
};

}  // namespace ck::cpu

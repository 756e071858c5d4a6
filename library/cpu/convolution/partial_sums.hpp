// Backward weight sums many pixels into a small E. So that every thread has work, the pixels are
// cut into parts, each with its own layer of sums in the workspace, and the layers are added in
// order. The parts depend on the problem alone, so any number of threads gives the same bits.
#pragma once

#include "core/recipe/workspace.hpp"
#include "cpu/convolution/job_kernel.hpp"
#include "cpu/matmul/job.hpp"

namespace ck::cpu {

template <class Sum>
class PartialSums {
  public:
    explicit PartialSums(const core::Matmul& matmul)
        : matmul_(matmul),
          stride_(round_up(matmul.n, kLineElements<Sum>)),
          pixels_(matmul.k, kDepthPerLane<Sum>, parts_for(matmul)) {}

    const Cut& pixels() const { return pixels_; }

    std::size_t bytes() const { return pixels_.parts() * layer_size() * sizeof(Sum); }
    double cycles(const Costs& costs) const {
        return 4 * real(pixels_.parts()) * real(layer_size()) / costs.lanes;
    }

    /// One group's sums of one part.
    Lines<Sum> matrix(std::byte* workspace, long_index_t part, long_index_t group) const {
        return {
            reinterpret_cast<Sum*>(workspace) + part * layer_size() + group * matmul_.m * stride_,
            stride_};
    }

    /// One group's matmul, whose E is its layer of `part` if there are several.
    core::Matmul matmul_for(std::byte* workspace, long_index_t part, long_index_t group) const {
        core::Matmul matmul = matmul_;
        move_to(matmul, matmul_, group);
        if (pixels_.parts() > 1) {
            matmul.e = {matrix(workspace, part, group).data, stride_, 1};
            matmul.types.e = core::sum_type(matmul.types.a);
            matmul.types.d_count = 0;
            matmul.epilogue.count = 0;
        }
        return matmul;
    }

    /// Adds the layers, and writes E.
    void finish(const Routines<Sum>& routines, std::byte* workspace, int threads) const {
        constexpr int kMostColumns = 512;
        const core::Matmul all = stacked(matmul_);
        const auto rows = static_cast<int>(8 * std::max<long_index_t>(kMostColumns / stride_, 1));
        const Grid grid(Cut::to_fit(all.m, 1, rows),
                        Cut::to_fit(all.n, routines.tile_columns, kMostColumns), 1, 1);
        const auto work = [&, matmul = all](long_index_t index, std::byte* /*none*/) mutable {
            const long_index_t group = index / grid.blocks();
            const Block block = grid.block(index % grid.blocks());
            const Lines<Sum> sums = matrix(workspace, 0, group).from(block.row, block.column);
            for (long_index_t part = 1; part < pixels_.parts(); ++part) {
                for (int row = 0; row < block.rows; ++row) {
                    Sum* total = sums[row];
                    const Sum* layer = total + part * layer_size();
                    for (int i = 0; i < block.columns; ++i) total[i] += layer[i];
                }
            }
            move_to(matmul, all, group);
            routines.finish(matmul, block, sums);
        };
        share_blocks(grid.blocks() * all.batch.inner, threads, threads, nullptr, 0, work);
    }

  private:
    /// The groups as one matrix, if in E and in each D they lie as evenly as in a layer.
    static core::Matmul stacked(const core::Matmul& matmul) {
        core::Matmul all = matmul;
        const auto stack = [&](auto& matrix) {
            if (matmul.m == 1) matrix.row_stride = matrix.batch_stride.inner;
            return matrix.batch_stride.inner == matmul.m * matrix.row_stride;
        };
        if (!stack(all.e) || !std::all_of(all.ds, all.ds + all.types.d_count, stack)) return matmul;
        all.m *= std::exchange(all.batch.inner, 1);
        return all;
    }

    static long_index_t parts_for(const core::Matmul& matmul) {
        // Beyond these, adding the layers would cost more than a few per cent, or E itself has
        // blocks enough.
        constexpr int kLeastPixels = 768;
        constexpr double kMostElements = 1 << 19;
        constexpr double kMostParts = 256;
        // Threads that shared out depthwise groups instead would each read a part of every pixel.
        const bool has_halves = matmul.m == 1 && matmul.k >= kLeastPixels / 3;
        const double wanted = std::max(real(matmul.k / kLeastPixels), has_halves ? 2.0 : 1.0);
        const double fitting = kMostElements / core::element_count(core::e_shape(matmul));
        return std::bit_floor(
            static_cast<unsigned>(std::clamp(std::min(wanted, fitting), 1.0, kMostParts)));
    }

    long_index_t layer_size() const { return matmul_.batch.inner * matmul_.m * stride_; }

    const core::Matmul& matmul_;
    long_index_t stride_;
    Cut pixels_;
};

}  // namespace ck::cpu

// Backward weight for depthwise and narrow groups. Vectors run across adjacent groups, and each
// sums one channel of one tap along the lines of a part of the pixels.
#pragma once

#include "cpu/convolution/line_stencil.hpp"
#include "cpu/convolution/partial_sums.hpp"

namespace ck::cpu {

template <class Sum>
class DirectWeightJob {
  public:
    static constexpr const char* kName = "cpu_direct";
    static constexpr bool kIsForWeights = true;

    static Result<double> cycles(const Routines<Sum>& routines,
                                 const core::ImplicitMatmul& problem) {
        if (auto fault = Bundling::fault(problem, routines.lanes)) return *std::move(fault);
        const Bundling bundling(problem, routines.lanes);
        const Costs costs{routines.lanes, 1};
        const core::Geometry& geometry = problem.geometry;
        const double per_product =
            (bundling.spreads() ? 0.9 : 1.3) + 4.0 / geometry.axes[kSpatialRank - 1].y_length;
        return per_product * bundling.cycles(routines.lanes) * bundling.vectors() *
                   geometry.y_pixels() +
               PartialSums<Sum>(problem.matmul).cycles(costs) +
               geometry.groups *
                   (real(problem.matmul.m * problem.matmul.n) + costs.finish(problem.matmul));
    }

    DirectWeightJob(const ConvolutionRoutines<Sum>& routines, const core::ImplicitMatmul& problem,
                    int threads)
        : routines_(routines),
          direct_(routines.direct_for(problem.matmul.types.a)),
          problem_(problem),
          window_(problem.geometry, core::PhasedAxes(problem), 0),
          bundling_(problem, routines.lanes),
          layers_(problem.matmul),
          groups_(cut_groups(threads)),
          threads_(static_cast<int>(std::min<long_index_t>(threads, blocks()))),
          stride_(padded<Sum>(bundling_.vectors() * routines.lanes)) {}

    std::size_t workspace_bytes() const { return layers_.bytes() + threads_ * thread_bytes(); }

    void run(std::byte* workspace) const {
        share_blocks(
            blocks(), streaming_tasks(traffic_bytes(problem_), threads_), threads_,
            workspace + layers_.bytes(), thread_bytes(),
            [&](long_index_t index, std::byte* buffers) { run_block(index, workspace, buffers); });
        layers_.finish(routines_, workspace, threads_);
    }

  private:
    /// The threads get as many blocks each.
    Cut cut_groups(int threads) const {
        const Cut cut = bundling_.blocks();
        return cut.into(round_up(cut.parts(), ceil_div(threads, layers_.pixels().parts())));
    }

    long_index_t blocks() const { return groups_.parts() * layers_.pixels().parts(); }
    std::size_t sums_bytes() const {
        return sizeof(Sum) * stride_ * (groups_.capacity() / bundling_.each());
    }
    /// A page apart, or the processor prefetches the sums that another thread is writing.
    std::size_t thread_bytes() const {
        constexpr int kPageBytes = 4096;
        return sums_bytes() + LineStencil<Sum>::room_bytes(problem_.geometry) + kPageBytes;
    }

    void run_block(long_index_t index, std::byte* workspace, std::byte* buffers) const {
        const core::Matmul& matmul = problem_.matmul;
        const long_index_t part = index / groups_.parts();
        const auto first_group = static_cast<int>(groups_.start(index % groups_.parts()));
        const int groups = groups_.size(index % groups_.parts());
        const Bundles bundles = bundling_.bundles(first_group, groups);
        const Lines<Sum> sums{reinterpret_cast<Sum*>(buffers), stride_};
        std::fill(sums[0], sums[bundles.count], Sum{});

        LineStencil<Sum> stencil(
            window_, bundles, routines_.lanes,
            pixels_of(matmul.types.b, matmul.b, first_group * bundling_.channels()), sums,
            buffers + sums_bytes());
        const Input y =
            pixels_of(matmul.types.a, matmul.a.transposed(), first_group * bundling_.sums());
        const long_index_t first = layers_.pixels().start(part);
        window_.strip(first, layers_.pixels().size(part)).for_each_line([&](const Line& line) {
            const Block pixels{first + line.row, 0, 0, 0};
            stencil.expect(y.type, y.matrix, pixels, 1);
            stencil.run(direct_.correlate, line, {}, {},
                        {address_of(y.type, y.matrix, pixels), y.matrix.row_stride});
        });

        // Each lane is a row of E.
        const Lines<Sum> layer = layers_.matrix(workspace, part, first_group);
        const long_index_t lanes = routines_.lanes;
        const int columns = bundling_.vectors();
        for (int bundle = 0; bundle < bundles.count; ++bundle) {
            const int first_row = bundle * bundles.lanes;
            const int rows = std::min(bundles.lanes, groups * bundling_.sums() - first_row);
            for (int row = 0; row < rows; ++row) {
                for (int column = 0; column < columns; ++column) {
                    layer[first_row + row][column] = sums[bundle][column * lanes + row];
                }
            }
        }
    }

    const Routines<Sum>& routines_;
    DirectRoutines<Sum> direct_;
    const core::ImplicitMatmul& problem_;
    Window window_;
    Bundling bundling_;
    PartialSums<Sum> layers_;
    Cut groups_;
    int threads_;
    int stride_;
};

}  // namespace ck::cpu

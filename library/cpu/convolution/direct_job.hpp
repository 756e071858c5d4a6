// Forward and backward data for depthwise and narrow groups, whose matmuls would leave most lanes
// idle. Vectors run across adjacent groups, pixels are read where they lie, and taps that meet the
// padding are mostly left out.
#pragma once

#include <cstring>

#include "cpu/convolution/line_stencil.hpp"
#include "cpu/convolution/output.hpp"

namespace ck::cpu {

template <class Sum>
class DirectJob {
  public:
    static constexpr const char* kName = "cpu_direct";
    static constexpr bool kIsForWeights = false;

    static Result<double> cycles(const Routines<Sum>& routines,
                                 const core::ImplicitMatmul& problem) {
        if (auto fault = Bundling::fault(problem, routines.lanes)) return *std::move(fault);
        const Bundling bundling(problem, routines.lanes);
        const Costs costs{routines.lanes, 1};
        const bool broadcasts =
            bundling.each() == 1 && problem.matmul.types.a == core::ElementType::F32;
        const double per_pixel =
            12 + (broadcasts ? 0.65 : 1) * bundling.cycles(routines.lanes) * bundling.vectors();
        const double packing = 1.0 * routines.lanes * bundling.count() * bundling.vectors();
        return per_pixel * problem.geometry.y_pixels() + packing +
               costs.finish(side_by_side(problem)) +
               kBlockCycles * core::PhasedAxes(problem).phases();
    }

    DirectJob(const ConvolutionRoutines<Sum>& routines, const core::ImplicitMatmul& problem,
              int threads)
        : routines_(routines),
          direct_(routines.direct_for(problem.matmul.types.a)),
          problem_(problem),
          matmul_(side_by_side(problem)),
          phased_(problem),
          bundling_(problem, routines.lanes),
          groups_(cut_groups(threads)),
          rows_(cut_rows(threads)),
          threads_(static_cast<int>(std::min<long_index_t>(threads, blocks()))),
          buffers_{
              .a = {1, bundling_.vectors() * routines.lanes},
              .b = {groups_.capacity() / bundling_.each(), bundling_.vectors() * routines.lanes},
              .sums = {std::min(rows_.capacity(), kMostStripRows),
                       groups_.capacity() * bundling_.sums() + routines.lanes}} {}

    std::size_t workspace_bytes() const { return threads_ * thread_bytes(); }

    void run(std::byte* workspace) const {
        share_blocks(
            blocks(), streaming_tasks(traffic_bytes(problem_), threads_), threads_, workspace,
            thread_bytes(),
            [this, packed = long_index_t{-1}](long_index_t index, std::byte* buffers) mutable {
                run_block(index, buffers, packed);
            });
    }

  private:
    static constexpr int kMostRows = 768;
    /// A strip's sums stay in the L1 cache.
    static constexpr int kStripElements = 4096;

    /// E and the Ds of all groups, each as one matrix.
    static core::Matmul side_by_side(const core::ImplicitMatmul& problem) {
        core::Matmul matmul = problem.matmul;
        for (int d = 0; matmul.n == 1 && d < matmul.types.d_count; ++d) {
            matmul.ds[d].column_stride = matmul.ds[d].batch_stride.inner;
        }
        matmul.n *= std::exchange(matmul.batch.inner, 1);
        return matmul;
    }

    /// Threads share out the rows if they can, since a pixel's groups are neighbours in memory. But
    /// each must then pack all the weights, which takes as long as a few rows for each tap.
    bool shares_rows(int threads) const {
        const int least_rows = std::min(5 * bundling_.vectors(), 128);
        return Window(problem_.geometry, phased_, 0).rows() / threads >= least_rows;
    }

    Cut cut_groups(int threads) const {
        const Cut cut = bundling_.blocks();
        return shares_rows(threads) ? cut : cut.into(round_up(cut.parts(), threads));
    }

    Cut cut_rows(int threads) const {
        const int rows = Window(problem_.geometry, phased_, 0).rows();
        const Cut cut = Cut::to_fit(rows, 1, kMostRows);
        return cut.into(shares_rows(threads)
                            ? round_up(cut.parts(), threads)
                            : ceil_div(threads, groups_.parts() * phased_.phases()));
    }

    long_index_t blocks() const { return groups_.parts() * phased_.phases() * rows_.parts(); }
    std::size_t thread_bytes() const {
        return buffers_.bytes() + LineStencil<Sum>::room_bytes(problem_.geometry);
    }

    /// A tile may repeat some of the last one's sums, so it must not have changed a D.
    bool tiles_can_finish() const {
        const auto is_e = [&](const core::InputMatrix& d) { return d.data == matmul_.e.data; };
        return matmul_.types.a == core::ElementType::F32 && can_finish_in_tiles<Sum>(matmul_) &&
               std::ranges::none_of(std::span(matmul_.ds, matmul_.types.d_count), is_e);
    }

    /// `packed` says which groups' weights the buffers hold.
    void run_block(long_index_t index, std::byte* buffers, long_index_t& packed) const {
        const Window window(problem_.geometry, phased_, static_cast<int>(index % phased_.phases()));
        const long_index_t part = index / phased_.phases() % groups_.parts();
        const long_index_t band = index / phased_.phases() / groups_.parts();
        const auto group = static_cast<int>(groups_.start(part));
        const Bundles bundles = bundling_.bundles(group, groups_.size(part));
        const Work<Sum> work = buffers_.work(
            {0, long_index_t{group} * bundling_.sums(), 0, groups_.size(part) * bundling_.sums()},
            buffers);
        if (std::exchange(packed, part) != part) pack_weights(group, groups_.size(part), work);

        LineStencil<Sum> stencil(
            window, bundles, routines_.lanes,
            pixels_of(matmul_.types.a, matmul_.a, group * bundling_.channels()), work.b,
            buffers + buffers_.bytes());
        stencil.slide_if_possible();
        const bool fills_vectors = bundles.lanes == routines_.lanes;
        const bool sums_in_e = fills_vectors && can_sum_in_e<Sum>(matmul_);
        const bool finishes_in_tiles = fills_vectors && tiles_can_finish();
        const bool writes_e = sums_in_e || finishes_in_tiles;
        PhaseOutput output(window, matmul_);
        const int height =
            writes_e ? kMostRows
                     : std::clamp(kStripElements / work.block.columns / 8 * 8, 8, kMostStripRows);
        const long_index_t end = std::min<long_index_t>(rows_.start(band + 1), window.rows());
        for (long_index_t row = rows_.start(band); row < end;) {
            // Strips end with a line where they can, which keeps the tiles whole.
            const int surplus = static_cast<int>((row + height) % window.width().length);
            const int rows = static_cast<int>(
                std::min<long_index_t>(surplus < height ? height - surplus : height, end - row));
            const Window::Strip strip = window.strip(row, rows);
            strip.for_each_line([&](const Line& line) {
                const Block pixels = work.block.from(window.e_pixel(line), 0);
                const int step = window.width().e_step;
                stencil.expect(matmul_.types.e, matmul_.e, pixels, step);
                for (int d = 0; d < matmul_.types.d_count; ++d) {
                    stencil.expect(matmul_.types.ds[d], matmul_.ds[d], pixels, step);
                }
                Lines<Sum> sums = work.sums.from(writes_e ? 0 : line.row, 0);
                if (sums_in_e) {
                    sums = lines_of<Sum>(matmul_.e, pixels);
                    sums.stride *= step;
                }
                stencil.run(direct_.apply_stencil, line, sums,
                            {finishes_in_tiles ? &matmul_ : nullptr, pixels.row, pixels.column},
                            {});
            });
            if (!writes_e) {
                output.move_to(strip);
                output.finish(routines_, {0, work.block.column, rows, work.block.columns},
                              work.sums);
            }
            row += rows;
        }
    }

    /// Each bundle is laid out in its own type in the buffer for A, and then widened.
    void pack_weights(int first_group, int groups, const Work<Sum>& work) const {
        const core::Matmul& matmul = problem_.matmul;
        if (kDepthPerLane<Sum> == 1 && !bundling_.spreads()) {
            // Depthwise weights are a matrix of taps by groups, and a bundle is a panel of it.
            const core::InputMatrix taps{matmul.b.data, problem_.tap_stride,
                                         matmul.b.batch_stride.inner};
            return routines_.widen(
                {matmul.types.b, taps}, {0, first_group, problem_.geometry.taps(), groups},
                Panels<Sum>{{work.b.data, routines_.lanes}, routines_.lanes, work.b.stride});
        }
        const auto arrange = [&]<class Code>(Code* to, int first, int end) {
            // No store can change these copies.
            const core::InputMatrix b = matmul.b;
            const long_index_t tap_stride = problem_.tap_stride;
            const int taps = problem_.geometry.taps();
            const int lanes = routines_.lanes;
            const int channels = bundling_.channels();
            const int sums = bundling_.sums();
            if ((end - first) * sums < lanes) std::fill_n(to, taps * channels * lanes, Code{});
            for (int group = first; group < end; ++group) {
                for (int sum = 0; sum < sums; ++sum, ++to) {
                    for (int channel = 0; channel < channels; ++channel) {
                        const Code* from = static_cast<const Code*>(b.data) + b.offset({0, group}) +
                                           b.offset(channel, sum);
                        for (long_index_t tap = 0; tap < taps; ++tap) {
                            std::memcpy(to + (tap * channels + channel) * lanes,
                                        from + tap * tap_stride, sizeof(Code));
                        }
                    }
                }
            }
        };
        for (int group = 0; group < groups; group += bundling_.each()) {
            const int first = first_group + group;
            if (kDepthPerLane<Sum> == 1 && bundling_.each() == 1) {
                widen_group(first, {work.b[group], routines_.lanes});
                continue;
            }
            const int end = first_group + std::min(group + bundling_.each(), groups);
            switch (core::facts_of(matmul.types.b).bytes) {
                case 1: arrange(reinterpret_cast<std::uint8_t*>(work.a.data), first, end); break;
                case 2: arrange(reinterpret_cast<std::uint16_t*>(work.a.data), first, end); break;
                default: arrange(reinterpret_cast<std::uint32_t*>(work.a.data), first, end);
            }
            direct_.widen(work.a.data, work.b[group / bundling_.each()], bundling_.vectors());
        }
    }

    /// A bundle of one group needs no arranging.
    void widen_group(int group, Lines<Sum> to) const {
        const core::ElementType type = problem_.matmul.types.b;
        core::InputMatrix weights = problem_.matmul.b;
        weights.data = data_at(weights, type, {0, group});
        for (int tap = 0; tap < problem_.geometry.taps(); ++tap) {
            routines_.widen({type, at_tap(problem_, weights, tap)},
                            {0, 0, bundling_.channels(), bundling_.sums()},
                            Panels<Sum>::one(to.from(tap * bundling_.channels(), 0)));
        }
    }

    const Routines<Sum>& routines_;
    DirectRoutines<Sum> direct_;
    const core::ImplicitMatmul& problem_;
    core::Matmul matmul_;
    core::PhasedAxes phased_;
    Bundling bundling_;
    Cut groups_;
    Cut rows_;
    int threads_;
    Buffers<Sum> buffers_;
};

}  // namespace ck::cpu

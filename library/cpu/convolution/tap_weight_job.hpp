// Backward weight as one matmul for each tap, with no patches. A thread widens a strip of y's
// pixels as they lie, and for each line of taps the pixels of x that the strip meets. The taps of
// that line read the same copy, each a little further on, and leave out the padding.
#pragma once

#include "cpu/convolution/output.hpp"
#include "cpu/convolution/partial_sums.hpp"
#include "runtime/text.hpp"

namespace ck::cpu {

template <class Sum>
class TapWeightJob {
  public:
    static constexpr const char* kName = "cpu_by_taps";
    static constexpr bool kIsForWeights = true;

    static Result<double> cycles(const Routines<Sum>& routines,
                                 const core::ImplicitMatmul& problem) {
        const core::Geometry& geometry = problem.geometry;
        const Window window(geometry, core::PhasedAxes(problem), 0);
        if (geometry.taps() > kMostTaps) {
            return Refusal{concat("the filter has ", geometry.taps(),
                                  " taps, and this kernel takes at most ", kMostTaps)};
        }
        if (const long_index_t reach = reach_of(window); reach > kMostReach) {
            return Refusal{concat(kStripPixels, " pixels of y reach over ", reach,
                                  " of x, and this kernel takes at most ", kMostReach)};
        }
        const Costs costs{routines.lanes, 1};
        const double pixels = geometry.y_pixels();
        const double met = geometry.taps() * window.share_inside();
        const double lines = pixels / window.width().length;
        const double panels = ceil_div(geometry.c, routines.tile_columns);
        const double tiles = panels * ceil_div(geometry.k, routines.tile_rows);
        const double x_copies = pixels * window.width().a_step * geometry.taps() /
                                window.width().taps * ceil_div(geometry.k, kMostRows);
        return geometry.groups *
                   (met * (costs.multiply(geometry.k, geometry.c, geometry.y_pixels()) +
                           lines * (2 * tiles + 10 * panels)) +
                    2 * x_copies * costs.vectors(geometry.c) +
                    6 * pixels * (panels * costs.vectors(geometry.k) + costs.vectors(geometry.c)) +
                    costs.finish(problem.matmul) + kBlockCycles) +
               PartialSums<Sum>(problem.matmul).cycles(costs);
    }

    TapWeightJob(const ConvolutionRoutines<Sum>& routines, const core::ImplicitMatmul& problem,
                 int threads)
        : routines_(routines),
          problem_(problem),
          window_(problem.geometry, core::PhasedAxes(problem), 0),
          layers_(problem.matmul),
          grid_(Cut::to_fit(problem.geometry.k, routines.tile_rows, kMostRows),
                Cut::to_fit(problem.geometry.c, routines.tile_columns, routines.tile_columns),
                matrices(), threads),
          threads_(static_cast<int>(std::min<long_index_t>(threads, matrices() * grid_.blocks()))),
          width_(std::min(routines.tile_columns, round_up(problem.geometry.c, routines.lanes))),
          buffers_{.a = {kStripPixels, grid_.block_rows()},
                   .b = {1, static_cast<int>(reach_of(window_)) * width_},
                   .sums = {grid_.block_rows(), window_.taps() * width_}} {}

    std::size_t workspace_bytes() const { return layer_bytes() + threads_ * buffers_.bytes(); }

    void run(std::byte* workspace) const {
        share_blocks(
            matrices() * grid_.blocks(), tasks_for(threads_), threads_, workspace + layer_bytes(),
            buffers_.bytes(),
            [&](long_index_t index, std::byte* buffers) { run_block(index, workspace, buffers); });
        if (layer_bytes() > 0) layers_.finish(routines_, workspace, threads_);
    }

  private:
    static constexpr int kStripPixels = 128;
    static constexpr int kMostRows = 132;
    static constexpr int kMostTaps = 1024;
    static constexpr int kMostReach = 4096;

    /// A part of a line of y, for which position 0 of x is, or would be, row `origin` of the copy.
    struct CopiedLine {
        Line line;
        int origin;
    };

    /// The most pixels of x that a strip spans at one line of taps.
    static long_index_t reach_of(const Window& window) {
        const Window::Axis& width = window.width();
        const long_index_t lines = std::min(kStripPixels / width.length + 2, kStripPixels);
        return std::min(lines * width.a_length, long_index_t{kStripPixels} * width.a_step +
                                                    lines * (width.taps - 1) * width.a_tap_step);
    }

    long_index_t matrices() const { return problem_.geometry.groups * layers_.pixels().parts(); }
    std::size_t layer_bytes() const { return layers_.pixels().parts() > 1 ? layers_.bytes() : 0; }

    void run_block(long_index_t index, std::byte* workspace, std::byte* buffers) const {
        const long_index_t group = index / grid_.blocks() % problem_.geometry.groups;
        const long_index_t part = index / grid_.blocks() / problem_.geometry.groups;
        const core::Matmul matmul = layers_.matmul_for(workspace, part, group);
        const Block block = grid_.block(index % grid_.blocks());
        const bool sums_in_e = can_sum_in_e(routines_, matmul, block);
        Work<Sum> work = buffers_.work(block, buffers);
        work.b.stride = width_;
        if (sums_in_e) work.sums = lines_of<Sum>(matmul.e, block);
        const long_index_t tap_stride = sums_in_e ? problem_.geometry.c : width_;

        const Cut strips = Cut::to_fit(layers_.pixels().size(part), 1, kStripPixels);
        for (long_index_t strip = 0; strip < strips.parts(); ++strip) {
            work = work.with(strips, strip);
            work.k += layers_.pixels().start(part);
            add_strip(matmul, work, tap_stride);
        }
        for (int tap = 0; !sums_in_e && tap < window_.taps(); ++tap) {
            routines_.finish(matmul,
                             {block.row, block.column + long_index_t{tap} * problem_.geometry.c,
                              block.rows, block.columns},
                             work.sums.from(0, tap * tap_stride));
        }
    }

    void add_strip(const core::Matmul& matmul, const Work<Sum>& work,
                   long_index_t tap_stride) const {
        const Window::Axis& width = window_.width();
        const Window::Strip strip = window_.strip(work.k, work.depth);
        routines_.widen({matmul.types.a, matmul.a.transposed()}, work.of_a().transposed(),
                        Panels<Sum>::one(work.a));
        CopiedLine lines[kStripPixels];
        Meeting meetings[kStripPixels];
        for (int first_tap = 0; first_tap < window_.taps(); first_tap += width.taps) {
            const std::span<const CopiedLine> copied =
                copy_x(matmul, work, strip, window_.tap_at(first_tap), lines);
            for (int x = 0; x < width.taps; ++x) {
                const Range met = width.places_of(x);
                Meeting* next = meetings;
                for (const auto& [line, origin] : copied) {
                    const int first = std::max(met.first, line.place[2]);
                    const int pixels = std::min(met.end, line.place[2] + line.rows) - first;
                    if (pixels <= 0) continue;
                    *next++ = {(line.row + first - line.place[2]) * static_cast<int>(work.a.stride),
                               (origin + width.position(first, x)) * width_, pixels};
                }
                routines_.multiply_tap({.y = work.a,
                                        .x = {work.b.data, long_index_t{width_} * width.a_step},
                                        .meetings = {meetings, next},
                                        .sums = work.sums.from(0, (first_tap + x) * tap_stride),
                                        .rows = work.block.rows,
                                        .columns = work.block.columns,
                                        .accumulate = !work.is_first});
            }
        }
    }

    /// Widens what `strip` meets at the line of taps that begins with `tap`, and lists the lines
    /// that meet anything. Those that follow each other in x go in one piece.
    std::span<const CopiedLine> copy_x(const core::Matmul& matmul, const Work<Sum>& work,
                                       const Window::Strip& strip, const Place& tap,
                                       CopiedLine* lines) const {
        const Window::Axis& width = window_.width();
        Block piece{0, work.block.column, 0, work.block.columns};
        int copied = 0;
        const auto copy_piece = [&] {
            if (piece.rows == 0) return;
            routines_.widen({matmul.types.b, matmul.b}, piece,
                            Panels<Sum>::one(work.b.from(copied, 0)));
            copied += std::exchange(piece.rows, 0);
        };
        CopiedLine* next = lines;
        strip.for_each_line([&](const Line& line) {
            const int start = window_.a_line(line, tap);
            const int first = std::max(width.position(line.place[2], 0), 0);
            const int last = std::min(width.position(line.place[2] + line.rows - 1, width.taps - 1),
                                      width.a_length - 1);
            if (start < 0 || last < first) return;
            if (piece.row + piece.rows != start + first) {
                copy_piece();
                piece.row = start + first;
            }
            *next++ = {line, copied + piece.rows - first};
            piece.rows += last + 1 - first;
        });
        copy_piece();
        return {lines, next};
    }

    const ConvolutionRoutines<Sum>& routines_;
    const core::ImplicitMatmul& problem_;
    Window window_;
    PartialSums<Sum> layers_;
    /// Of K by C.
    Grid grid_;
    int threads_;
    /// Of a panel of x.
    int width_;
    Buffers<Sum> buffers_;
};

}  // namespace ck::cpu

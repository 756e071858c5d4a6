// Backward weight as one matmul for each tap, with no patches. A thread widens a strip of y's
// pixels as they lie, and for each line of taps the pixels of x that the strip meets. The taps of
// that line read the same copy, each a little further on, and leave out the padding. Narrow pixels
// of the type of the sums are read where they lie.
#pragma once

#include "cpu/convolution/partial_sums.hpp"
#include "cpu/convolution/tap_layout.hpp"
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
        const TapLayout layout(routines, problem, window);
        const double pixels = geometry.y_pixels();
        const double met = geometry.taps() * window.share_inside();
        const double lines = pixels / window.width().length;
        const double panels = real(layout.x_channels().parts());
        const double tiles = panels * ceil_div(geometry.k, routines.tile_rows);
        const double x_copies = pixels * window.width().a_step * geometry.taps() /
                                window.width().taps * real(layout.y_channels().parts());
        const double x_vectors = panels * layout.pitch() / routines.lanes;
        return geometry.groups * (met * (layout.cycles(costs, geometry.y_pixels()) +
                                         lines * (2 * tiles + 10 * panels)) +
                                  2 * x_copies * x_vectors +
                                  6 * pixels * (panels * costs.vectors(geometry.k) + x_vectors) +
                                  costs.finish(problem.matmul) + kBlockCycles) +
               PartialSums<Sum>(problem.matmul).cycles(costs);
    }

    TapWeightJob(const ConvolutionRoutines<Sum>& routines, const core::ImplicitMatmul& problem,
                 int threads)
        : routines_(routines),
          problem_(problem),
          window_(problem.geometry, core::PhasedAxes(problem), 0),
          layers_(problem.matmul),
          layout_(routines, problem, window_),
          grid_(layout_.y_channels(), layout_.x_channels(), matrices(), threads),
          threads_(static_cast<int>(std::min<long_index_t>(threads, matrices() * grid_.blocks()))),
          buffers_(buffers_for(grid_.block_rows())) {}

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
    static constexpr int kMostTaps = 1024;
    static constexpr int kMostReach = 4096;
    /// Pixels of y that lie this close together are as good as packed.
    static constexpr int kNarrowPixel = 64;

    /// A part of a line of y, for which position 0 of x is, or would be, row `origin` of the copy,
    /// or of x itself.
    struct CopiedLine {
        Line line;
        long_index_t origin;
    };

    /// What a strip meets at one line of taps, and that line's sums.
    struct TapLine {
        Lines<const Sum> y;
        Lines<const Sum> x;
        std::span<const CopiedLine> lines;
        Lines<Sum> sums;
        long_index_t tap_stride;
        /// As in a `TapProduct`.
        Lines<const std::byte> ahead;
        int ahead_bytes;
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

    Buffers<Sum> buffers_for(int y_channels) const {
        using Buffer = typename Buffers<Sum>::Buffer;
        const int columns = window_.taps() * layout_.pitch();
        // The copy of x ends with a whole vector.
        return {.a = {kStripPixels, y_channels},
                .b = {1, static_cast<int>(reach_of(window_)) * layout_.pitch() + routines_.lanes},
                .sums = layout_.is_turned() ? Buffer{columns, y_channels}
                                            : Buffer{y_channels, columns}};
    }

    void run_block(long_index_t index, std::byte* workspace, std::byte* buffers) const {
        const long_index_t group = index / grid_.blocks() % problem_.geometry.groups;
        const long_index_t part = index / grid_.blocks() / problem_.geometry.groups;
        const core::Matmul matmul = layers_.matmul_for(workspace, part, group);
        const Block block = grid_.block(index % grid_.blocks());
        const bool sums_in_e = block.columns % routines_.lanes == 0 && can_sum_in_e<Sum>(matmul);
        Work<Sum> work = buffers_.work(block, buffers);
        work.b.stride = layout_.pitch();
        if (sums_in_e) work.sums = lines_of<Sum>(matmul.e, block);
        const long_index_t tap_stride =
            sums_in_e ? problem_.geometry.c
                      : layout_.pitch() * (layout_.is_turned() ? work.sums.stride : 1);

        const Cut strips = Cut::to_fit(layers_.pixels().size(part), 1, kStripPixels);
        for (long_index_t strip = 0; strip < strips.parts(); ++strip) {
            work = work.with(strips, strip);
            work.k += layers_.pixels().start(part);
            add_strip(matmul, work, tap_stride);
        }
        if (layout_.is_turned()) {
            const Block all_taps{0, block.row, static_cast<int>(matmul.n), block.rows};
            return routines_.finish(core::transposed(matmul), all_taps, work.sums);
        }
        for (int tap = 0; !sums_in_e && tap < window_.taps(); ++tap) {
            routines_.finish(matmul,
                             {block.row, block.column + long_index_t{tap} * problem_.geometry.c,
                              block.rows, block.columns},
                             work.sums.from(0, tap * tap_stride));
        }
    }

    bool reads_x_in_place() const {
        const core::Matmul& matmul = problem_.matmul;
        return holds_sums<Sum>(matmul.types.b, matmul.b) &&
               matmul.b.row_stride == layout_.pitch() && problem_.geometry.c == layout_.pitch();
    }

    Lines<const Sum> pixels_of_y(const core::Matmul& matmul, const Work<Sum>& work) const {
        const core::InputMatrix y = matmul.a.transposed();
        const Block block = work.of_a().transposed();
        const bool is_ragged = layout_.is_turned() && block.columns % routines_.lanes != 0;
        if (holds_sums<Sum>(matmul.types.a, y) && y.row_stride <= kNarrowPixel && !is_ragged)
            return lines_of<const Sum>(y, block);
        routines_.widen({matmul.types.a, y}, block, Panels<Sum>::one(work.a));
        return work.a;
    }

    /// A row for each pixel of the next strip, and the block that begins there.
    struct NextPixels {
        core::InputMatrix factor;
        Block block;
    };

    static NextPixels next_of_y(const core::Matmul& matmul, const Work<Sum>& work) {
        return {matmul.a.transposed(), work.of_a().transposed().from(work.depth, 0)};
    }

    /// Roughly, since lines of x may be further apart than those of y.
    NextPixels next_of_x(const core::Matmul& matmul, const Work<Sum>& work,
                         const Place& tap) const {
        const Line line =
            window_.strip(std::min(work.k + work.depth, matmul.k - 1), 1).first_line();
        const long_index_t pixel = std::max(window_.a_line(line, tap), 0) +
                                   long_index_t{line.place[2]} * window_.width().a_step;
        core::InputMatrix x = matmul.b;
        x.data = address_of(matmul.types.b, x, {pixel, 0, 0, 0});
        x.row_stride *= window_.width().a_step;
        return {x, {0, work.block.column, 0, work.block.columns}};
    }

    void add_strip(const core::Matmul& matmul, const Work<Sum>& work,
                   long_index_t tap_stride) const {
        const Window::Strip strip = window_.strip(work.k, work.depth);
        const Lines<const Sum> y = pixels_of_y(matmul, work);
        const Lines<const Sum> x = reads_x_in_place() ? lines_of<const Sum>(matmul.b, {}) : work.b;
        CopiedLine lines[kStripPixels];
        for (int first_tap = 0; first_tap < window_.taps(); first_tap += window_.width().taps) {
            const Place tap = window_.tap_at(first_tap);
            // The first line of taps meets little of x that is new, so it asks for y.
            const auto [factor, next] =
                first_tap == 0 ? next_of_y(matmul, work) : next_of_x(matmul, work, tap);
            const int bytes = core::facts_of(matmul.types.a).bytes;
            const TapLine line{
                .y = y,
                .x = x,
                .lines = copy_x(matmul, work, strip, tap, lines),
                .sums = work.sums.from(0, first_tap * tap_stride),
                .tap_stride = tap_stride,
                .ahead = {address_of(matmul.types.a, factor, next), factor.row_stride * bytes},
                .ahead_bytes = next.columns * bytes};
            for (int part = 0; part < layout_.taps().parts(); ++part) {
                const auto first = static_cast<int>(layout_.taps().start(part));
                add_joined(line, work, {first, first + layout_.taps().size(part)});
            }
        }
    }

    /// Takes the places at which all of `taps` meet x, and then those near the padding, in runs
    /// that meet the same few.
    void add_joined(const TapLine& line, const Work<Sum>& work, Range taps) const {
        const Window::Axis& width = window_.width();
        const Range first = width.places_of(taps.first);
        const Range last = width.places_of(taps.end - 1);
        add_places(line, work.block, taps, {first.first, last.end}, !work.is_first);
        for (Range run{last.first, 0}; taps.size() > 1 && run.first < first.end;
             run.first = run.end) {
            const Range inside = width.taps_at(run.first);
            const Range met{std::max(inside.first, taps.first), std::min(inside.end, taps.end)};
            run.end = width.places_of(met.end - 1).end;
            if (met.first > taps.first)
                run.end = std::min(run.end, width.places_of(met.first - 1).first);
            if (met.size() < taps.size()) add_places(line, work.block, met, run, true);
        }
    }

    void add_places(const TapLine& line, const Block& block, Range taps, Range places,
                    bool accumulate) const {
        const Window::Axis& width = window_.width();
        Meeting meetings[kStripPixels];
        Meeting* next = meetings;
        for (const auto& [part, origin] : line.lines) {
            const int first = std::max(places.first, part.place[2]);
            const int pixels = std::min(places.end, part.place[2] + part.rows) - first;
            if (pixels <= 0) continue;
            const long_index_t y = (part.row + first - part.place[2]) * line.y.stride;
            const long_index_t x = (origin + width.position(first, taps.first)) * layout_.pitch();
            *next++ = layout_.is_turned() ? Meeting{x, y, pixels} : Meeting{y, x, pixels};
        }
        if (accumulate && next == meetings) return;
        TapProduct<Sum> product{.a = line.y,
                                .b = {line.x.data, long_index_t{layout_.pitch()} * width.a_step},
                                .meetings = {meetings, next},
                                .sums = line.sums.from(0, taps.first * line.tap_stride),
                                .rows = block.rows,
                                .columns = layout_.span_of(taps.size(), block.columns),
                                .accumulate = accumulate,
                                .ahead = line.ahead,
                                .ahead_bytes = line.ahead_bytes};
        if (layout_.is_turned()) {
            std::swap(product.a, product.b);
            std::swap(product.rows, product.columns);
        }
        routines_.multiply_tap(product);
    }

    void widen_x(const core::Matmul& matmul, const Block& pixels, Lines<Sum> to) const {
        if (!layout_.is_turned())
            return routines_.widen({matmul.types.b, matmul.b}, pixels, Panels<Sum>::one(to));
        // They lie end to end, and stay so.
        const int length = pixels.rows * pixels.columns;
        routines_.widen({matmul.types.b, matmul.b}, {pixels.row, 0, 1, length},
                        Panels<Sum>::one({to.data, length}));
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
            widen_x(matmul, piece, work.b.from(copied, 0));
            copied += std::exchange(piece.rows, 0);
        };
        CopiedLine* next = lines;
        strip.for_each_line([&](const Line& line) {
            const int start = window_.a_line(line, tap);
            const int first = std::max(width.position(line.place[2], 0), 0);
            const int last = std::min(width.position(line.place[2] + line.rows - 1, width.taps - 1),
                                      width.a_length - 1);
            if (start < 0 || last < first) return;
            if (reads_x_in_place()) {
                *next++ = {line, start};
                return;
            }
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
    TapLayout layout_;
    /// Of K by C.
    Grid grid_;
    int threads_;
    Buffers<Sum> buffers_;
};

}  // namespace ck::cpu

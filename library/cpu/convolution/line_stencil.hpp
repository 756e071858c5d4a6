// One line of a window as the direct kernels run it: in runs of pixels that meet the same taps.
// The processor foresees little of this, so each tile also asks for memory that later ones need.
#pragma once

#include "cpu/convolution/bundling.hpp"
#include "cpu/convolution/window.hpp"

namespace ck::cpu {

template <class Sum>
class LineStencil {
  public:
    static std::size_t room_bytes(const core::Geometry& geometry) {
        const int tap_lines = geometry.axes[0].taps * geometry.axes[1].taps;
        return round_up(tap_lines * sizeof(TapOffsets), kLineBytes);
    }

    /// `pixels` is the windowed factor, from the first channel of `bundles` on.
    LineStencil(const Window& window, const Bundles& bundles, int lanes, const Input& pixels,
                Lines<Sum> weights, std::byte* room)
        : window_(window),
          bundles_(bundles),
          pixels_(pixels),
          tap_elements_(bundles.group_channels * lanes),
          tap_lines_(reinterpret_cast<TapOffsets*>(room)),
          lines_ahead_(std::min({window[1].a_step, window[1].taps, kMostAhead})),
          pixels_ahead_(std::min({window[2].a_step, window[2].taps, kMostAhead})) {
        stencil_.a = {pixels.matrix.data, pixels.matrix.row_stride * window.width().a_step};
        stencil_.weights = weights;
        stencil_.tap_step = {pixels.matrix.row_stride * window.width().a_tap_step,
                             long_index_t{window.width().tap_step} * tap_elements_};
        stencil_.e_step = window.width().e_step;
        // A tile that mostly waits on memory is small, to spread its requests evenly. On Zen 5, 3 x
        // 3 taps with a step of 2 are then 1.3 times faster.
        const int products = window.taps() * bundles.group_channels;
        const int streams = 1 + lines_ahead_ * pixels_ahead_;
        const bool can_be_one_row = products < 2 * streams && bundles.count >= kEdgeBundles;
        stencil_.most_tile_rows = products >= 8 * streams ? 8 : can_be_one_row ? 1 : 4;
    }

    /// For `apply_stencil`. Otherwise each pixel near the padding runs alone. At a step of 2, which
    /// waits on memory, sliding is a tenth slower on Zen 5.
    void slide_if_possible() {
        const Window::Axis& width = window_.width();
        stencil_.slides = bundles_.sources == nullptr && width.a_step == 1 &&
                          width.a_tap_step == 1 && width.length >= kSlidingRows;
    }

    /// The next line will use a row of `matrix` for each of its pixels, `step` apart, from the
    /// corner of `block` on.
    template <class Pointer>
    void expect(core::ElementType type, const core::Matrix<Pointer>& matrix, const Block& block,
                int step) {
        const long_index_t lead = std::max(stencil_.most_tile_rows, kLeadBundles / bundles_.count);
        if (matrix.row_stride != 0)
            add(type, matrix, {block.row + lead * step, block.column, 0, 0}, step, bundles_.lanes);
    }

    /// `routine` is one of `DirectRoutines`, which has a use for `sums` and `ending`, or for `y`.
    void run(void (*routine)(const Bundles&, const Stencil<Sum>&), const Line& line,
             Lines<Sum> sums, const Ending& ending, Lines<const void> y) {
        const Window::Axis& width = window_.width();
        const Range zs = window_[0].taps_at(line.place[0]);
        const Range ys = window_[1].taps_at(line.place[1]);
        if (zs.size() > 0 && ys.size() > 0) expect_next_line(line, zs.end - 1, ys.end - 1);
        stencil_.upcoming = {upcoming_, std::exchange(upcoming_count_, 0)};
        stencil_.sums = sums;
        stencil_.ending = ending;
        stencil_.y = y;
        stencil_.tap_lines = list_tap_lines(line, zs, ys);

        if (stencil_.slides) {
            stencil_.line_taps = width.taps;
            stencil_.end = line.rows;
            stencil_.a_first = -width.position(line.place[2], 0);
            stencil_.a_end = stencil_.a_first + width.a_length;
            return routine(bundles_, stencil_);
        }
        const int all_taps_end = width.places_of(std::max(width.taps - 1, 0)).end - line.place[2];
        for (int row = 0; row < line.rows; row = stencil_.end) {
            const Range xs = width.taps_at(line.place[2] + row);
            stencil_.first_tap = xs.first;
            stencil_.line_taps = xs.size();
            stencil_.first = row;
            stencil_.end =
                xs.size() == width.taps ? std::clamp(all_taps_end, row + 1, line.rows) : row + 1;
            routine(bundles_, stencil_);
        }
    }

  private:
    /// Along H and along W.
    static constexpr int kMostAhead = 2;
    /// Memory brings about this many in the time that it takes to answer.
    static constexpr int kLeadBundles = 32;

    std::span<const TapOffsets> list_tap_lines(const Line& line, Range zs, Range ys) {
        const long_index_t position = window_.width().position(line.place[2], 0);
        TapOffsets* next = tap_lines_;
        for (int z = zs.first; z < zs.end; ++z) {
            for (int y = ys.first; y < ys.end; ++y) {
                *next++ = {(window_.a_line(line, {z, y, 0}) + position) * pixels_.matrix.row_stride,
                           long_index_t{window_.tap_of_w({z, y, 0})} * tap_elements_};
            }
        }
        return {tap_lines_, next};
    }

    /// The pixels that the next line adds. With a step of 2, those are two in each of two lines.
    /// Past the end of an image they are the first of the next.
    void expect_next_line(const Line& line, int z, int last_inside) {
        const Window::Axis& height = window_[1];
        const Window::Axis& width = window_.width();
        const long_index_t below =
            long_index_t{height.taps - 1 - last_inside} * height.a_tap_step + height.a_step;
        const long_index_t start =
            window_.a_line(line, {z, last_inside, 0}) + long_index_t{line.place[2]} * width.a_step;
        for (int y = 0; y < lines_ahead_; ++y) {
            if (start + (below - y) * width.a_length >= window_.a_pixels()) continue;
            for (int x = 0; x < pixels_ahead_; ++x) {
                add(pixels_.type, pixels_.matrix,
                    {start + (below - y) * width.a_length + x, 0, 0, 0}, width.a_step,
                    bundles_.channels);
            }
        }
    }

    template <class Pointer>
    void add(core::ElementType type, const core::Matrix<Pointer>& matrix, const Block& block,
             int step, int bundle_elements) {
        const int bytes = core::facts_of(type).bytes;
        upcoming_[upcoming_count_++] = {
            {address_of(type, matrix, block), matrix.row_stride * step * bytes},
            long_index_t{bundle_elements} * bytes};
    }

    const Window& window_;
    const Bundles& bundles_;
    Input pixels_;
    int tap_elements_;
    TapOffsets* tap_lines_;
    int lines_ahead_;
    int pixels_ahead_;
    Stencil<Sum> stencil_{};
    Upcoming upcoming_[kMostAhead * kMostAhead + 1 + core::kMaxOperands]{};
    std::size_t upcoming_count_ = 0;
};

}  // namespace ck::cpu

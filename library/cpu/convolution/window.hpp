// One phase of a convolution: which pixels of the windowed factor each of its rows meets.
//
// The rows are the phase's pixels of y, or for backward data of x. They count through W, H, D and
// then the images. The windowed factor is the other of x and y.
#pragma once

#include "core/convolution/implicit_matmul.hpp"

namespace ck::cpu {

using core::kSpatialRank;

/// From `first` up to `end`.
struct Range {
    int first;
    int end;

    int size() const { return end - first; }
};

/// For a strip whose rows are listed one by one.
inline constexpr int kMostStripRows = 96;

/// A place along D, H and W.
using Place = std::array<int, kSpatialRank>;

/// Rows that are neighbours along W.
struct Line {
    int row;  ///< Counts from the first that was asked for.
    int rows;
    int image;
    Place place;
};

class Window {
  public:
    struct Axis : core::Phase, core::PhasedAxis {
        int taps_of_w;

        /// Of the windowed factor, and perhaps outside it.
        int position(int place, int tap) const {
            return a_first + place * a_step + tap * a_tap_step;
        }
        bool is_inside(int position) const { return position >= 0 && position < a_length; }
        /// Those that fall inside the factor.
        Range taps_at(int place) const { return inside(position(place, 0), a_tap_step, taps); }
        Range places_of(int tap) const { return inside(position(0, tap), a_step, length); }

      private:
        Range inside(int start, int step, int count) const {
            if (start >= 0 && start + (count - 1) * step < a_length) return {0, count};
            const auto before = [&](long_index_t limit) {
                return static_cast<int>(
                    std::clamp<long_index_t>(ceil_div(limit - start, step), 0, count));
            };
            return {before(0), before(a_length)};
        }
    };

    Window(const core::Geometry& geometry, const core::PhasedAxes& phased, int phase);

    const Axis& operator[](int axis) const { return axes_[axis]; }
    const Axis& width() const { return axes_.back(); }

    int rows() const { return images_ * axes_[0].length * axes_[1].length * axes_[2].length; }
    int a_pixels() const {
        return images_ * axes_[0].a_length * axes_[1].a_length * axes_[2].a_length;
    }
    int taps() const { return axes_[0].taps * axes_[1].taps * axes_[2].taps; }
    /// The share of its products that are not with padding.
    double share_inside() const;

    /// The phase's taps count through X, Y and then Z.
    Place tap_at(int index) const { return digits_of(index, &Axis::taps); }
    /// Which of w's taps that is.
    int tap_of_w(const Place& tap) const {
        int index = 0;
        for (int axis = 0; axis < kSpatialRank; ++axis) {
            const Axis& along = axes_[axis];
            index = index * along.taps_of_w + along.first_tap + tap[axis] * along.tap_step;
        }
        return index;
    }

    /// The pixel of E that begins `line`. The next is `width().e_step` further.
    int e_pixel(const Line& line) const {
        int pixel = line.image;
        for (int axis = 0; axis < kSpatialRank; ++axis) {
            const Axis& along = axes_[axis];
            pixel = pixel * along.e_length + along.e_first + line.place[axis] * along.e_step;
        }
        return pixel;
    }

    /// The pixel at position 0 of W that `line` meets at `tap`, or -1 if that is padding.
    int a_line(const Line& line, const Place& tap) const {
        const int z = axes_[0].position(line.place[0], tap[0]);
        const int y = axes_[1].position(line.place[1], tap[1]);
        if (!axes_[0].is_inside(z) || !axes_[1].is_inside(y)) return -1;
        return ((line.image * axes_[0].a_length + z) * axes_[1].a_length + y) * axes_[2].a_length;
    }

    /// The lines that make up some rows. Finding them takes divisions, and visiting them none.
    class Strip {
      public:
        Strip(const Window& window, int first, int rows) : window_(window), rows_(rows) {
            first_.place = window.digits_of(first, &Axis::length);
            first_.image = first;
        }

        /// Its count of rows is not set.
        const Line& first_line() const { return first_; }

        template <class Visit>
        void for_each_line(const Visit& visit) const {
            for (Line line = first_; line.row < rows_; line.row += line.rows) {
                line.rows = std::min(rows_ - line.row, window_.width().length - line.place[2]);
                visit(line);
                line.place[2] = 0;
                if (++line.place[1] < window_[1].length) continue;
                line.place[1] = 0;
                if (++line.place[0] < window_[0].length) continue;
                line.place[0] = 0;
                ++line.image;
            }
        }

      private:
        const Window& window_;
        int rows_;
        Line first_{};
    };

    Strip strip(long_index_t first, int rows) const {
        return {*this, static_cast<int>(first), rows};
    }

  private:
    /// Leaves in `number` what is above the three digits.
    Place digits_of(int& number, int Axis::* radix) const {
        Place digits{};
        for (int axis = kSpatialRank - 1; axis >= 0 && number > 0; --axis) {
            digits[axis] = number % (axes_[axis].*radix);
            number /= axes_[axis].*radix;
        }
        return digits;
    }

    std::array<Axis, kSpatialRank> axes_;
    int images_;
};

}  // namespace ck::cpu

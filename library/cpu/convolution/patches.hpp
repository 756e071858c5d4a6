// The matrix that im2col would write: a row for each of a window's rows, and a column for each
// channel of each tap. It is never stored. Kernels read its pieces where they lie, or copy a few
// rows at a time.
#pragma once

#include <cstring>

#include "cpu/cache.hpp"
#include "cpu/convolution/window.hpp"
#include "cpu/matmul/routines.hpp"

namespace ck::cpu {

/// Columns that are neighbours in memory, or would be but for the padding.
struct Segment {
    int at;  ///< Counts from the first column that was asked for.
    int length;
    Place tap;
    int offset;  ///< From the first channel of `tap`.
};

/// What some rows hold in a segment: `before` zeros, `inside` elements, and then zeros.
struct Piece {
    int row;
    int rows;
    Lines<const std::byte> elements;
    int before;
    int inside;
};

class Patches {
  public:
    /// Of the columns that a kernel asks for at once.
    static constexpr int kMostSegmentBytes = 2560;

    /// `pixels` is the windowed factor of one group.
    Patches(const Window& window, core::ElementType type, const core::InputMatrix& pixels,
            int channels)
        : window_(window),
          type_(type),
          bytes_(core::facts_of(type).bytes),
          pixels_{static_cast<const std::byte*>(pixels.data), pixels.row_stride * bytes_},
          channels_(channels),
          joined_taps_(joined_taps(window, pixels, channels)) {}

    core::ElementType type() const { return type_; }
    int channels() const { return channels_; }

    /// How many taps one segment can span.
    static int joined_taps(const Window& window, const core::InputMatrix& pixels, int channels) {
        const bool joins = window.width().a_tap_step == 1 && pixels.row_stride == channels;
        return joins ? std::max(window.width().taps, 1) : 1;
    }

    template <class Visit>
    void for_each_segment(Range columns, const Visit& visit) const {
        if (columns.size() == 0) return;
        const int whole = joined_taps_ * channels_;
        Segment segment{.at = 0,
                        .length = 0,
                        .tap = window_.tap_at(columns.first / whole * joined_taps_),
                        .offset = columns.first % whole};
        for (; segment.at < columns.size(); segment.at += segment.length) {
            segment.length = std::min(whole - segment.offset, columns.size() - segment.at);
            visit(segment);
            segment.offset = 0;
            segment.tap[2] += joined_taps_;
            for (int axis = 2; axis > 0 && segment.tap[axis] == window_[axis].taps; --axis) {
                segment.tap[axis] = 0;
                ++segment.tap[axis - 1];
            }
        }
    }

    /// Visits the rows in order.
    template <class Visit>
    void for_each_piece(const Window::Strip& strip, const Segment& segment,
                        const Visit& visit) const {
        const Window::Axis& width = window_.width();
        const long_index_t stride = pixels_.stride * width.a_step;
        strip.for_each_line([&](const Line& line) {
            const int start = window_.a_line(line, segment.tap);
            if (start < 0) return visit(Piece{line.row, line.rows, {}, 0, 0});
            const auto piece_at = [&](int row) {
                const long_index_t x = width.position(line.place[2] + row, segment.tap[2]);
                const auto columns_before = [&](long_index_t position) {
                    return static_cast<int>(std::clamp<long_index_t>(
                        (position - x) * channels_ - segment.offset, 0, segment.length));
                };
                const int before = columns_before(0);
                const int inside = columns_before(width.a_length) - before;
                const long_index_t offset =
                    inside == 0 ? 0
                                : (start + x) * pixels_.stride +
                                      long_index_t{segment.offset + before} * bytes_;
                return Piece{line.row + row, 1, {pixels_.data + offset, stride}, before, inside};
            };
            // The rows that meet no padding lie together.
            for (int row = 0; row < line.rows;) {
                Piece piece = piece_at(row);
                if (piece.inside == segment.length) {
                    piece.rows = line.rows - row;
                    while (piece_at(row + piece.rows - 1).inside < segment.length) --piece.rows;
                }
                visit(piece);
                row += piece.rows;
            }
        });
    }

    /// Writes a piece's rows, zeros included.
    void copy(const Piece& piece, const Segment& segment, Lines<std::byte> to) const {
        for (int row = 0; row < piece.rows; ++row) {
            std::byte* start = to[row] + bytes_of(segment.at);
            if (piece.inside < segment.length) std::memset(start, 0, bytes_of(segment.length));
            if (piece.inside == 0) continue;
            std::memcpy(start + bytes_of(piece.before), piece.elements[row],
                        bytes_of(piece.inside));
        }
    }

    void copy(const Window::Strip& strip, Range columns, Lines<std::byte> to) const {
        for_each_segment(columns, [&](const Segment& segment) {
            for_each_piece(strip, segment, [&](const Piece& piece) {
                copy(piece, segment, to.from(piece.row, 0));
            });
        });
    }

    /// A piece's rows where they lie, or if they are partly padding, a copy in `spare`.
    Lines<const std::byte> rows_of(const Piece& piece, const Segment& segment,
                                   Lines<std::byte> spare) const {
        alignas(kLineBytes) static constexpr std::byte kZeros[kMostSegmentBytes]{};
        if (piece.inside == 0) return {kZeros, 0};
        if (piece.inside == segment.length) return piece.elements;
        copy(piece, segment, spare);
        return spare.from(0, bytes_of(segment.at));
    }

    /// Writes whole vectors, in which neighbouring columns of i8 share a lane.
    template <class Sum>
    void widen(const Routines<Sum>& routines, const Piece& piece, const Segment& segment,
               Lines<std::byte> spare, const Panels<Sum>& to) const {
        routines.widen({type_, matrix_of(rows_of(piece, segment, spare)), true},
                       {0, 0, piece.rows, segment.length}, to);
    }

    std::size_t bytes_of(int elements) const { return static_cast<std::size_t>(elements) * bytes_; }

    core::InputMatrix matrix_of(Lines<const std::byte> rows) const {
        return {rows.data, rows.stride >> std::countr_zero(bytes_of(1)), 1};
    }

  private:
    const Window& window_;
    core::ElementType type_;
    int bytes_;
    Lines<const std::byte> pixels_;
    int channels_;
    int joined_taps_;
};

}  // namespace ck::cpu

// Where tiles find one slice of a strip of patches, and the sums that it adds to. Pixels of the
// type of the sums are read where they lie, and padding from one row of zeros. Others are widened.
#pragma once

#include <span>

#include "cpu/convolution/slices.hpp"
#include "cpu/matmul/method.hpp"

namespace ck::cpu {

template <class Sum>
class RowLists {
  public:
    static bool reads_in_place(core::ElementType type) { return type == core::kElementType<Sum>; }

    /// `copies` has room for the slice of the strip, in its own type.
    RowLists(const Routines<Sum>& routines, const Patches& patches, Lines<std::byte> copies)
        : routines_(routines), patches_(patches), copies_(copies) {}

    /// As in a `ListedProduct`. The caller fills in the sums of every row first.
    Sum** sums() { return sums_; }
    Lines<const Sum* const> a() const { return {a_, kMostStripRows}; }
    std::span<const int> depths() const { return {depths_, depths_ + segments_}; }
    int rows() const { return rows_; }

    /// Before the last slice, it may drop the rows that have only padding.
    void find_rows_of_a(const Work<Sum>& work, const Window::Strip& strip) {
        const auto first = static_cast<int>(work.k);
        rows_ = work.block.rows;
        patches_.for_each_segment({first, first + work.depth}, [&](const Segment& segment) {
            const bool drops = segment.length == work.depth && !work.is_last;
            int listed = 0;
            patches_.for_each_piece(strip, segment, [&](const Piece& piece) {
                Sum** sums = sums_ + piece.row;
                if (drops && piece.inside == 0) {
                    if (work.is_first) clear({sums, sums + piece.rows}, work.block.columns);
                    return;
                }
                if (listed < piece.row) std::copy_n(sums, piece.rows, sums_ + listed);
                add(piece, segment, listed, work.a);
                listed += piece.rows;
            });
            rows_ = listed;
            depths_[segments_++] = segment.length;
        });
        if (reads_in_place(patches_.type()) || segments_ == 0) return;

        if (splits_lanes()) {
            routines_.widen({patches_.type(), patches_.matrix_of(copies_), true},
                            {0, 0, rows_, work.depth}, Panels<Sum>::one(work.a));
        }
        segments_ = 1;
        depths_[0] = ceil_div(work.depth, kDepthPerLane<Sum>);
        for (int row = 0; row < rows_; ++row) a_[row] = work.a[row];
    }

  private:
    /// Whether a lane may hold the end of one segment and the start of the next.
    bool splits_lanes() const { return patches_.channels() % kDepthPerLane<Sum> != 0; }

    /// `piece` becomes the listed rows from `row` on.
    void add(const Piece& piece, const Segment& segment, int row, Lines<Sum> widened) {
        const Lines<std::byte> spare = copies_.from(row, 0);
        if (reads_in_place(patches_.type())) {
            const Lines<const std::byte> rows = patches_.rows_of(piece, segment, spare);
            const Sum** list = a_ + segments_ * kMostStripRows + row;
            for (int i = 0; i < piece.rows; ++i) list[i] = reinterpret_cast<const Sum*>(rows[i]);
        } else if (splits_lanes()) {
            patches_.copy(piece, segment, spare);
        } else {
            patches_.widen(routines_, piece, segment, spare,
                           Panels<Sum>::one(widened.from(row, segment.at / kDepthPerLane<Sum>)));
        }
    }

    void clear(std::span<Sum* const> rows, int columns) const {
        for (Sum* row : rows) std::fill_n(row, columns, Sum{});
    }

    const Routines<Sum>& routines_;
    const Patches& patches_;
    Lines<std::byte> copies_;
    int segments_ = 0;
    int rows_ = 0;
    int depths_[Slices<Sum>::kMostSegments];
    const Sum* a_[Slices<Sum>::kMostSegments * kMostStripRows];
    Sum* sums_[kMostStripRows];
};

}  // namespace ck::cpu

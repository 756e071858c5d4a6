// A chunk is the piece of a tile that one warp finishes at a time. It passes through a slot in
// shared memory, between the wgmma layout in registers and rows in global memory.
//
// On the global side a lane moves one aligned vector in each pass, and a pass covers whole rows. A
// row that is not aligned lies in the slot as far past a vector's start as it does in memory.
#pragma once

#include "hopper/epilogue/target.cuh"

namespace ck::hopper {

struct ViewRow {
    bool exists;
    int index;
    int shift;  ///< See `LaneView::shift`.
};

/// A matrix as one lane sees it, from its first vector of a warp's first chunk.
template <class Element>
struct LaneView {
    Element* first;
    unsigned pitch;  ///< In bytes.
    int rows;        ///< From here to the target's end; none if not positive.
    int columns;
    int overrunning_rows;
    int lead;  ///< The columns of the warp's first chunk that come before the matrix.

    CK_DEVICE Element* at(int row, int column) const {
        return add_product(first, pitch, row) + column;
    }

    /// For a chunk whose rows follow each other from `first_row`, which is a multiple of 8.
    CK_DEVICE auto rows_from(int first_row) const {
        return [first_row, *this](int row) {
            return ViewRow{first_row + row < rows, first_row + row, shift(row & 7)};
        };
    }

    /// How many elements of its aligned vector come before the one `row` rows down. Moving by whole
    /// vectors, or by 8 rows, does not change it.
    CK_DEVICE int shift(int row) const {
        const auto address = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(first));
        return static_cast<int>((address + row * pitch) / kElementBytes % kVectorElements);
    }
};

/// Every member is called by the whole warp. `column` is a chunk's first within the view, and
/// `find(row)` gives the view's row for one of the chunk's, which count from this lane's first.
/// If it `kSparesRegisters`, it works out a lane's places afresh at each use.
template <int kColumns, bool kSparesRegisters>
class Slot {
  public:
    static constexpr int kPairs = kChunkRows * kColumns / 64;
    using Pairs = std::uint32_t[kPairs];

    /// Where a lane's first vector lies in a chunk.
    static CK_DEVICE Corner lane_corner() {
        return {lane_index() / kRowVectors, lane_index() % kRowVectors * kVectorElements};
    }

    CK_DEVICE explicit Slot(SharedAddress start)
        : start_(start),
          vector_(
              computed_once(lane_corner().row * kPitch + lane_corner().column * kElementBytes)) {}

    CK_DEVICE Slot after(int bytes) const {
        Slot later = *this;
        later.start_ += bytes;
        return later;
    }

    template <class Find>
    CK_DEVICE void start_load(Access access, const LaneView<const Bits>& from, int column,
                              Find find) const {
        if (access == Access::Shifted) return start_shifted_load(from, column, find);
        for_each_pass([&](int row) {
            const ViewRow found = find(row);
            start_copy_if(found.exists && has_vector(access, from, column), aligned_vector(row),
                          from.at(found.index, column));
        });
        for_each_end(access, from, column, [&](int along, bool inside) {
            Bits values[kPasses];
            for_each_pass([&](int row) {
                const ViewRow found = find(row);
                values[row / kPassRows] =
                    load_element_if(inside && found.exists, from.at(found.index, column + along));
            });
            for_each_pass([&](int row) {
                shared_at<Bits>(aligned_element(row, along)) = values[row / kPassRows];
            });
        });
    }

    /// The copies of `start_load` must have landed.
    template <class Find>
    CK_DEVICE void read(Access access, Find find, Pairs& pairs) const {
        if (access != Access::Shifted) {
            const SharedAddress row = matrix_row();
            CK_UNROLL
            for (int i = 0; i < kPairs; i += 4) {
                load_matrices(&pairs[i], row ^ 8 * i);
            }
            return;
        }
        const SharedAddress firsts[] = {first_pair(find, 0), first_pair(find, 1)};
        CK_UNROLL
        for (int i = 0; i < kPairs; ++i) {
            const SharedAddress word = (firsts[i % 2] & ~3U) + pair_offset(i);
            pairs[i] = __funnelshift_r(shared_at<std::uint32_t>(word),
                                       shared_at<std::uint32_t>(word + 4), 8 * firsts[i % 2]);
        }
    }

    template <class Find>
    CK_DEVICE void store(Access access, const Eviction& eviction, const LaneView<Bits>& to,
                         int column, Find find, const Pairs& pairs) const {
        __syncwarp();  // Every lane has read what the slot held.
        if (access == Access::Shifted) return store_shifted(to, column, find, pairs);
        const SharedAddress first = matrix_row();
        CK_UNROLL
        for (int i = 0; i < kPairs; i += 4) store_matrices(first ^ 8 * i, &pairs[i]);
        __syncwarp();
        uint4 vectors[kPasses];
        for_each_pass(
            [&](int row) { vectors[row / kPassRows] = load_shared_vector(aligned_vector(row)); });
        for_each_pass([&](int row) {
            const ViewRow found = find(row);
            store_vector_if(found.exists && has_vector(access, to, column),
                            to.at(found.index, column), vectors[row / kPassRows],
                            static_cast<std::uint64_t>(eviction));
        });
        for_each_end(access, to, column, [&](int along, bool inside) {
            for_each_pass([&](int row) {
                const ViewRow found = find(row);
                store_element_if(inside && found.exists, to.at(found.index, column + along),
                                 shared_at<Bits>(aligned_element(row, along)));
            });
        });
    }

  private:
    static constexpr int kPitch = chunk_pitch(kColumns);
    static constexpr int kRowVectors = kColumns / kVectorElements;
    static constexpr int kPassRows = 32 / kRowVectors;
    static constexpr int kPasses = kChunkRows / kPassRows;
    static constexpr int kSingles = kVectorElements / kRowVectors;
    static constexpr int kRun = 4;  ///< Single elements in flight: more would spill registers.

    template <class Visit>
    static CK_DEVICE void for_each_pass(Visit visit) {
        CK_UNROLL
        for (int row = 0; row < kChunkRows; row += kPassRows) visit(row);
    }

    CK_DEVICE SharedAddress vector(int row) const { return start_ + vector_ + row * kPitch; }

    static CK_DEVICE unsigned own_lane() {
        return kSparesRegisters ? fresh_lane_index() : lane_index();
    }

    /// Aligned rows have no padding, because cp.async is slower if it parts a line. Their vectors
    /// change places instead. Offsets for separate bits of a row or a column combine by xor.
    static constexpr int swizzled(unsigned row, unsigned column) {
        const unsigned start = row * kColumns * kElementBytes;
        return start + (column * kElementBytes ^ start / kStepBytes % kRowVectors * 16);
    }
    CK_DEVICE SharedAddress aligned_vector(int row) const {
        const unsigned lane = own_lane();
        const int own = swizzled(lane / kRowVectors, lane % kRowVectors * kVectorElements);
        const int whole_lines = swizzled(row, 0) & -kStepBytes;
        return start_ + (own ^ swizzled(row, 0) % kStepBytes) + whole_lines;
    }
    /// The first row that this lane names to ldmatrix and stmatrix.
    CK_DEVICE SharedAddress matrix_row() const {
        const unsigned lane = own_lane();
        return start_ + swizzled(lane % 16, lane / 16 * kVectorElements);
    }
    CK_DEVICE SharedAddress aligned_element(int row, int along) const {
        const int own = lane_corner().column;
        return aligned_vector(row) ^ (own ^ (own + along)) * kElementBytes;
    }

    /// Whether this lane's vector of a chunk lies wholly in the rows.
    template <class Element>
    static CK_DEVICE bool has_vector(Access access, const LaneView<Element>& view, int column) {
        if (access == Access::Aligned) return column < view.columns;
        return column + kVectorElements <= view.columns &&
               column + lane_corner().column >= view.lead;
    }

    /// The lanes of a row share out the elements of its ragged ends. Calls `visit(along, inside)`
    /// for each of this lane's, which lies `along` its own vector, and may be outside the row.
    template <class Element, class Visit>
    static CK_DEVICE void for_each_end(Access access, const LaneView<Element>& view, int column,
                                       Visit visit) {
        if (access != Access::Ragged) return;
        const int own = lane_corner().column;
        const int begin = view.lead - column;
        const int end = view.columns + own - column;
        const bool has_tail = end > 0 && end < kColumns && end % kVectorElements != 0;
        CK_NO_UNROLL
        for (int i = begin > 0 ? 0 : kSingles; i < (has_tail ? 2 : 1) * kSingles; ++i) {
            const int element = single(i % kSingles) + (i < kSingles ? 0 : end & -kVectorElements);
            visit(element - own, element >= begin && element < end);
        }
    }

    /// Where this lane's pairs of the wgmma layout lie among shifted rows: those of the chunk's
    /// upper or lower half.
    template <class Find>
    CK_DEVICE SharedAddress first_pair(Find find, int half) const {
        const int row = lane_index() / 4;
        const int shift = find(row - lane_corner().row + 8 * half).shift;
        return start_ + row * kPitch + (lane_index() % 4 * 2 + shift) * kElementBytes;
    }
    static constexpr int pair_offset(int i) { return i % 2 * 8 * kPitch + i / 2 * 16; }

    /// A whole shifted row is one vector less than an aligned one, and a vector's worth of single
    /// elements from its two ends.
    template <class Find>
    CK_DEVICE void store_shifted(const LaneView<Bits>& to, int column, Find find,
                                 const Pairs& pairs) const {
        const SharedAddress firsts[] = {first_pair(find, 0), first_pair(find, 1)};
        CK_UNROLL
        for (int i = 0; i < kPairs; ++i) {
            const SharedAddress pair = firsts[i % 2] + pair_offset(i);
            shared_at<Bits>(pair) = static_cast<Bits>(pairs[i]);
            shared_at<Bits>(pair + kElementBytes) = static_cast<Bits>(pairs[i] >> 16);
        }
        __syncwarp();
        const int own = lane_corner().column;
        // Without the vote, ptxas fears a divided warp at `find`, and slows the whole kernel down.
        if (const int columns = to.columns + own - column; __any_sync(~0U, columns < kColumns)) {
            return store_ragged(to, column, columns, find);
        }

        /// From this lane's vector.
        const auto single_at = [&](int shift, int i) {
            return single(i) + (single(i) < shift ? kColumns : 0) - own;
        };
        ViewRow found[kPasses];
        uint4 vectors[kPasses];
        Bits singles[kPasses][kSingles];
        for_each_pass([&](int row) {
            const int pass = row / kPassRows;
            found[pass] = find(row);
            vectors[pass] = load_shared_vector(vector(row));
            CK_UNROLL
            for (int i = 0; i < kSingles; ++i) {
                const int offset = single_at(found[pass].shift, i) * kElementBytes;
                singles[pass][i] = load_shared_element(vector(row) + offset);
            }
        });
        CK_UNROLL
        for (int pass = 0; pass < kPasses; ++pass) {
            const auto [exists, index, shift] = found[pass];
            Bits* aligned = to.at(index, column) - shift;
            store_vector_if(exists && own > 0, aligned, vectors[pass]);
            CK_UNROLL
            for (int i = 0; i < kSingles; ++i) {
                store_element_if(exists, aligned + single_at(shift, i), singles[pass][i]);
            }
        }
    }

    /// Which of a vector's elements is this lane's `i`th, when the lanes of a row share it out.
    static CK_DEVICE int single(int i) { return lane_index() % kRowVectors * kSingles + i; }

    /// For a chunk in which the matrix's rows end after `columns`. The first and the last of a
    /// row's vectors go an element at a time.
    template <class Find>
    CK_DEVICE void store_ragged(const LaneView<Bits>& to, int column, int columns,
                                Find find) const {
        if (__any_sync(~0U, columns <= 0)) return;
        const int own = lane_corner().column;
        CK_NO_UNROLL
        for (int row = 0; row < kChunkRows; row += kPassRows) {
            const auto [exists, index, shift] = find(row);
            const int end = shift + columns;
            const int last = end & -kVectorElements;
            Bits* aligned = to.at(index, column) - shift;
            store_vector_if(exists && own > 0 && own < last, aligned,
                            load_shared_vector(vector(row)));
            CK_UNROLL
            for (int i = 0; i < 2 * kSingles; ++i) {
                const int element = single(i / 2) + i % 2 * last;
                store_element_if(exists && element >= shift && element < end,
                                 aligned + element - own,
                                 shared_at<Bits>(vector(row) + (element - own) * kElementBytes));
            }
        }
    }

    /// Copies the vectors that cover each row; what else they hold is dropped.
    template <class Find>
    CK_DEVICE void start_shifted_load(const LaneView<const Bits>& from, int column,
                                      Find find) const {
        const int columns = from.columns - column;
        const bool near_row_end = columns + lane_corner().column < kColumns + kVectorElements;
        // The last vector of each later row would reach beyond the matrix.
        const int safe_rows = from.rows - (near_row_end ? from.overrunning_rows : 0);
        bool leaves_rows = false;
        const auto copy_if = [&](bool wanted, int row, int along) {
            const auto [exists, index, shift] = find(row);
            leaves_rows |= wanted && exists && index >= safe_rows;
            start_copy_if(wanted && exists && index < safe_rows && along - shift < columns,
                          vector(row) + along * kElementBytes,
                          from.at(index, column + along - shift));
        };
        for_each_pass([&](int row) { copy_if(true, row, 0); });
        // The lanes of a row share out the passes' overhanging vectors.
        const int pass = lane_index() % kRowVectors;
        copy_if(pass < kPasses, pass * kPassRows, kColumns - lane_corner().column);
        if (__any_sync(~0U, leaves_rows)) [[unlikely]] {
            load_singly(from, column, safe_rows, find);
        }
    }

    /// Loads the view's rows from `first_row` on, an element at a time.
    template <class Find>
    CK_DEVICE void load_singly(const LaneView<const Bits>& from, int column, int first_row,
                               Find find) const {
        constexpr int kRuns = kVectorElements / kRun;
        CK_NO_UNROLL
        for (int run = 0; run < kPasses * kRuns; ++run) {
            const int row = run / kRuns * kPassRows;
            const int along = run % kRuns * kRun;
            const auto [exists, index, shift] = find(row);
            if (!exists || index < first_row) continue;
            const Bits* first = from.at(index, column + along);
            Bits values[kRun];
            CK_UNROLL
            for (int i = 0; i < kRun; ++i) {
                values[i] = load_element_if(column + along + i < from.columns, first + i);
            }
            const SharedAddress to = vector(row) + (along + shift) * kElementBytes;
            CK_UNROLL
            for (int i = 0; i < kRun; ++i) shared_at<Bits>(to + i * kElementBytes) = values[i];
        }
    }

    SharedAddress start_;
    int vector_;  ///< The offset of this lane's first vector.
};

}  // namespace ck::hopper

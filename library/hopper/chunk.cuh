// A chunk is the piece of a tile that one warp finishes at a time. It passes through a slot in
// shared memory, between the wgmma layout in registers and rows in global memory.
//
// On the global side a lane moves one 16-byte vector in each pass, and a pass covers whole rows.
#pragma once

#include "hopper/schedule.cuh"

namespace ck::hopper {

/// A matrix as one lane sees it, from its first vector of a chunk.
template <class Element>
struct LaneView {
    Element* first;
    unsigned pitch;  ///< In bytes.
    int rows;        ///< From here to the matrix's end; none if not positive.
    int columns;

    CK_DEVICE Element* at(int row) const { return add_product(first, pitch, row); }

    /// Holds only for contiguous rows.
    CK_DEVICE LaneView moved(int down, int right) const {
        return {at(down) + right, pitch, rows - down, columns - right};
    }
};

/// Every member is called by the whole warp. The rare ways to move rows are not inlined, which
/// keeps the common way short.
template <int kColumns>
class Slot {
  public:
    static constexpr int kPairs = kChunkRows * kColumns / 64;
    using Pairs = std::uint32_t[kPairs];

    /// Where a lane's first vector lies in a chunk.
    static CK_DEVICE Corner lane_corner() {
        return {lane_index() / kRowVectors, lane_index() % kRowVectors * kVectorElements};
    }

    CK_DEVICE explicit Slot(SharedAddress start)
        : vector_(
              opaque(start + lane_corner().row * kPitch + lane_corner().column * kElementBytes)),
          matrix_row_(opaque(start + lane_index() % 16 * kPitch + lane_index() / 16 * 16)) {}

    CK_DEVICE Slot after(int bytes) const {
        Slot later = *this;
        later.vector_ += bytes;
        later.matrix_row_ += bytes;
        return later;
    }

    CK_DEVICE void read(Pairs& pairs) const {
        CK_UNROLL
        for (int i = 0; i < kPairs; i += 4) load_matrices(&pairs[i], matrix_row_ + 8 * i);
    }

    CK_DEVICE void write(const Pairs& pairs) const {
        CK_UNROLL
        for (int i = 0; i < kPairs; i += 4) store_matrices(matrix_row_ + 8 * i, &pairs[i]);
    }

    /// Loads the chunk at `place` in `view`. Once the copies have landed, `finish_load` must
    /// follow.
    CK_DEVICE void start_load(Access access, long_index_t column_stride, LaneView<const Bits> view,
                              Corner place) const {
        const auto from = view.moved(place.row, place.column);
        if (access == Access::Aligned) [[likely]] {
            for_each_row([&](int row) {
                start_copy_if(row < from.rows && from.columns > 0, vector_ + row * kPitch,
                              view.at(place.row + row) + place.column);
            });
        } else if (access == Access::Shifted) {
            start_shifted_load(vector_, from);
        } else {
            load_strided(vector_, from, place.column, column_stride);
        }
    }

    CK_DEVICE void finish_load(Access access, LaneView<const Bits> view, Corner place) const {
        if (access == Access::Shifted) [[unlikely]]
            close_up_rows(vector_, view.moved(place.row, place.column));
    }

    CK_DEVICE void store(Access access, LaneView<Bits> view, Corner place) const {
        const auto to = view.moved(place.row, place.column);
        if (access == Access::Aligned) [[likely]] {
            uint4 vectors[kChunkRows / kPassRows];
            for_each_row([&](int row) {
                vectors[row / kPassRows] = load_shared_vector(vector_ + row * kPitch);
            });
            for_each_row([&](int row) {
                store_vector_if(row < to.rows && to.columns > 0,
                                view.at(place.row + row) + place.column, vectors[row / kPassRows]);
            });
        } else {
            store_shifted(vector_, to);
        }
    }

  private:
    static constexpr int kPitch = chunk_pitch(kColumns);
    static constexpr int kRowVectors = kColumns / kVectorElements;
    static constexpr int kPassRows = 32 / kRowVectors;

    template <class Visit>
    static CK_DEVICE void for_each_row(Visit visit) {
        CK_UNROLL
        for (int row = 0; row < kChunkRows; row += kPassRows) visit(row);
    }

    /// How many elements of its aligned vector come before this one.
    static CK_DEVICE int shift_of(const Bits* element) {
        return static_cast<int>(reinterpret_cast<std::uintptr_t>(element) / kElementBytes %
                                kVectorElements);
    }

    /// The eight elements that start `shift` after an aligned address.
    static CK_DEVICE uint4 shifted_vector(SharedAddress aligned, int shift) {
        std::uint32_t words[5];
        CK_UNROLL
        for (int i = 0; i < 5; ++i)
            words[i] = shared_at<std::uint32_t>(aligned + (shift & 6) * kElementBytes + 4 * i);
        return shift_words(words, (shift & 1) != 0);
    }

    /// Copies the aligned vectors that cover each row, so that the row lands late by its shift.
    static __device__ __noinline__ void start_shifted_load(SharedAddress to,
                                                           LaneView<const Bits> from) {
        const bool ends_row = lane_corner().column == kColumns - kVectorElements;
        for_each_row([&](int row) {
            const int shift = shift_of(from.at(row));
            const Bits* aligned = from.at(row) - shift;
            const int bytes = row < from.rows ? min(from.columns + shift, 16) * kElementBytes : 0;
            start_copy_if(bytes > 0, to + row * kPitch, aligned, min(bytes, 16));
            start_copy_if(ends_row && bytes > 16, to + row * kPitch + 16, aligned + kVectorElements,
                          bytes - 16);
        });
    }

    static __device__ __noinline__ void close_up_rows(SharedAddress first,
                                                      LaneView<const Bits> from) {
        for_each_row([&](int row) {
            const uint4 vector = shifted_vector(first + row * kPitch, shift_of(from.at(row)));
            __syncwarp();
            shared_at<uint4>(first + row * kPitch) = vector;
        });
        __syncwarp();
    }

    /// Stores each row's whole aligned vectors, and then the elements before and after them.
    static __device__ __noinline__ void store_shifted(SharedAddress first, LaneView<Bits> to) {
        const int own = lane_corner().column;
        const int row_length = min(to.columns + own, kColumns);
        for_each_row([&](int row) {
            const SharedAddress from = first + row * kPitch;
            const int head = -shift_of(to.at(row)) & (kVectorElements - 1);
            const int length = row < to.rows ? row_length : 0;
            store_vector_if(own + head + kVectorElements <= length, to.at(row) + head,
                            shifted_vector(from, head));

            const int tail = head + (max(length - head, 0) & -kVectorElements);
            const auto store_before = [&](int end, int column) {
                if (column < end)
                    store_element(to.at(row) + (column - own),
                                  shared_at<Bits>(from + (column - own) * kElementBytes));
            };
            CK_UNROLL
            for (int i = 0; i < kVectorElements; i += kRowVectors) {
                store_before(min(head, length), i + own / kVectorElements);
                store_before(length, tail + i + own / kVectorElements);
            }
        });
    }

    /// `from` has been moved right by `moved` as if its rows were contiguous.
    static __device__ __noinline__ void load_strided(SharedAddress to, LaneView<const Bits> from,
                                                     int moved, long_index_t column_stride) {
        from.first += moved * (column_stride - 1);
        constexpr int kRun = kVectorElements / 2;
#pragma unroll 1
        for (int run = 0; run < 2 * kChunkRows / kPassRows; ++run) {
            const int row = run / 2 * kPassRows;
            const int column = run % 2 * kRun;
            const Bits* next = from.at(row) + column * column_stride;
            Bits values[kRun];
            CK_UNROLL
            for (int i = 0; i < kRun; ++i, next += column_stride)
                values[i] = load_element_if(row < from.rows && column + i < from.columns, next);
            CK_UNROLL
            for (int i = 0; i < kRun; ++i)
                shared_at<Bits>(to + row * kPitch + (column + i) * kElementBytes) = values[i];
        }
    }

    SharedAddress vector_;      ///< This lane's first vector.
    SharedAddress matrix_row_;  ///< The first row that this lane names to ldmatrix and stmatrix.
};

}  // namespace ck::hopper

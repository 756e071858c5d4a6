// The order in which a warp's chunks of D and E pass through its slots.
#pragma once

#include "hopper/epilogue/slot.cuh"
#include "hopper/wgmma.cuh"

namespace ck::hopper {

/// Which of a warp's chunks. The two are kept apart because `across` is often known at compile
/// time.
struct Chunk {
    int slab;
    int across;
};

/// A warp's chunks, and the stream of their Ds. Item i of the stream is
/// chunk i / count of matrix i % count, and goes through slot i % slots. A chunk of E leaves
/// through the slot of its last D. See also `Tile::slots_for`.
template <Tile tile, Route route>
class ChunkStream {
  public:
    static constexpr bool kInLine = route != Route::Interpreted;
    static constexpr int kColumns = tile.chunk_columns;
    /// The kernels that ptxas would otherwise spill.
    static constexpr bool kIsShortOfRegisters =
        !kInLine || tile.normalizes() || (tile.slides() && tile.slabs() == 3);
    using OwnSlot = Slot<kColumns, kIsShortOfRegisters>;
    using Pairs = typename OwnSlot::Pairs;
    static constexpr int kChunksPerSlab = tile.n / kColumns;
    static constexpr int kChunks = tile.slabs() * kChunksPerSlab;

    CK_DEVICE ChunkStream(const EpilogueParams& params, const Target& target, SharedAddress slots)
        : params_(params),
          target_(target),
          first_slot_(slots),
          left_(left_in(target)),
          e_(view_of<Bits>(target, target.tensors.e, params.e)),
          first_matrix_(view_of<const Bits>(target, target.tensors.ds[0], params.ds[0])) {}

    static CK_DEVICE Corner place(Chunk chunk) {
        return {chunk.slab * kWgmmaM, chunk.across * kColumns};
    }

    static CK_DEVICE Chunk later(Chunk chunk, unsigned count) {
        const unsigned across = chunk.across + count;
        return {chunk.slab + static_cast<int>(across / kChunksPerSlab),
                static_cast<int>(across % kChunksPerSlab)};
    }

    /// Commits one group of copies for each slot.
    CK_DEVICE void start() const {
        CK_UNROLL
        for (int item = 0; item < tile.slots; ++item) {
            if (params_.matrix_count > 0) request({}, item);
            commit_copies();
        }
    }

    CK_DEVICE void pop(Chunk chunk, int matrix, Pairs& pairs) const {
        const auto refill = [&](int item) {
            __syncwarp();  // Every lane has finished with the item's slot.
            request(chunk, item + tile.slots);
            commit_copies();
        };
        // Normalised rows leave only after all their Ds have come, so a slot is free at once.
        if (!tile.normalizes() && (matrix > 0 || chunk.across > 0 || chunk.slab > 0)) {
            refill(matrix - 1);
        }
        wait_for_copies<tile.slots - 1>();
        const auto d = view_at(chunk, matrix);
        slot(chunk, matrix).read(access_of(params_.ds[matrix]), rows_of(d, chunk), pairs);
        if (tile.normalizes()) refill(matrix);
    }

    CK_DEVICE void store(Chunk chunk, const Pairs& pairs) const {
        const OwnSlot way_out =
            slot(chunk, count() - 1,
                 tile.slots_for(params_.matrix_count) == tile.slots ? tile.slot_bytes() : 0);
        const auto e = tile.scatters_chunks()
                           ? view_of<Bits>(scattered(chunk), target_.tensors.e, params_.e)
                           : e_;
        way_out.store(access_of(params_.e), params_.e_eviction, e, in_view(chunk).column,
                      rows_of(e, chunk), pairs);
    }

  private:
    CK_DEVICE int count() const { return kInLine ? 1 : params_.per_chunk.value(); }

    static CK_DEVICE Access access_of(const Rows& rows) {
        if (route == Route::RaggedLine) return Access::Ragged;
        const bool is_aligned =
            kInLine ? route == Route::AlignedLine : rows.access == Access::Aligned;
        return is_aligned ? Access::Aligned : Access::Shifted;
    }

    CK_DEVICE OwnSlot slot(Chunk chunk, int matrix, int spacing = tile.slot_bytes()) const {
        const unsigned item =
            (chunk.slab * (kChunksPerSlab % tile.slots) + chunk.across) * count() + matrix;
        return first_slot_.after(item % tile.slots * spacing);
    }

    /// The rows and columns from this lane's first vector on.
    static CK_DEVICE Corner left_in(const Target& target) {
        const Corner own = OwnSlot::lane_corner();
        return {computed_once(target.rows_left() - (tile.slides() ? 0 : own.row)),
                computed_once(target.columns_left() - own.column)};
    }

    template <class Element, class Matrix>
    CK_DEVICE LaneView<Element> view_of(const Target& target, const Matrix& matrix,
                                        const Rows& rows) const {
        const Corner own = OwnSlot::lane_corner();
        const Corner left = tile.scatters_chunks() ? left_in(target) : left_;
        Element* const row = target.at<Element>(matrix, tile.slides() ? 0 : own.row);
        return {.first = computed_once(row + target.corner.column + own.column),
                .pitch = static_cast<unsigned>(matrix.row_stride) * kElementBytes,
                .rows = left.row,
                .columns = left.column,
                .overrunning_rows = rows.overrunning_rows - (target.tensors.m - target.end.row),
                .lead = -target.corner.column};
    }

    template <class Element>
    CK_DEVICE auto rows_of(const LaneView<Element>& view, Chunk chunk) const {
        if constexpr (tile.slides()) {
            return [this, view, chunk](int row) {
                const int index = target_.e_row<tile>(chunk.slab, OwnSlot::lane_corner().row + row);
                return ViewRow{index >= 0, index, view.shift(index)};
            };
        } else {
            return view.rows_from(in_view(chunk).row);
        }
    }

    CK_DEVICE Target scattered(Chunk chunk) const { return target_.from<tile>(place(chunk)); }

    /// A chunk that is scattered has a view of its own.
    static CK_DEVICE Corner in_view(Chunk chunk) {
        return tile.scatters_chunks() ? Corner{} : place(chunk);
    }

    CK_DEVICE LaneView<const Bits> view_at(Chunk chunk, int matrix) const {
        const core::InputMatrix& d = target_.tensors.ds[matrix];
        if (tile.scatters_chunks())
            return view_of<const Bits>(scattered(chunk), d, params_.ds[matrix]);
        return kInLine ? first_matrix_ : view_of<const Bits>(target_, d, params_.ds[matrix]);
    }

    /// Starts to load the item that comes `items` after the first of `from`, if there is one.
    CK_DEVICE void request(Chunk from, int items) const {
        const int chunks = kInLine ? items : params_.per_chunk.quotient(items);
        const int matrix = items - chunks * count();
        const Chunk chunk = later(from, chunks);
        if (chunk.slab >= tile.slabs()) return;
        const auto d = view_at(chunk, matrix);
        slot(chunk, matrix)
            .start_load(access_of(params_.ds[matrix]), d, in_view(chunk).column, rows_of(d, chunk));
    }

    const EpilogueParams& params_;
    const Target& target_;
    OwnSlot first_slot_;
    Corner left_;
    LaneView<Bits> e_;
    LaneView<const Bits> first_matrix_;
};

}  // namespace ck::hopper

// Turns one warp's sums for one tile into E, a chunk at a time. A warp has its own buffers and its
// own copies in flight, and never waits for another.
#pragma once

#include "hopper/chunk.cuh"
#include "hopper/wgmma.cuh"

namespace ck::hopper {

/// Which of a warp's chunks. The two are kept apart because `across` is often known at compile
/// time.
struct Chunk {
    int slab;
    int across;
};

/// A warp's chunks of `kColumns` columns, and the stream of their Ds. Item i of the stream is
/// chunk i / count of matrix i % count, and goes through slot i % slots. A chunk of E leaves
/// through the slot of its last D.
template <Tile tile, int kColumns, bool kOneMatrix, bool kAligned = false>
class ChunkStream {
  public:
    using Pairs = typename Slot<kColumns>::Pairs;
    static constexpr int kChunksPerSlab = tile.n / kColumns;
    static constexpr int kChunks = tile.slabs() * kChunksPerSlab;

    CK_DEVICE ChunkStream(const Params& params, SharedAddress slots, Corner origin)
        : params_(params.epilogue),
          first_slot_(slots),
          own_{origin.row + Slot<kColumns>::lane_corner().row,
               origin.column + Slot<kColumns>::lane_corner().column},
          left_{opaque(params.m - own_.row), opaque(params.n - own_.column)},
          e_(view_of(params_.e)),
          first_matrix_(view_of(params_.matrices[0])) {}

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
        if (matrix > 0 || chunk.across > 0 || chunk.slab > 0) {
            __syncwarp();  // Every lane has finished with the last item's slot.
            request(chunk, matrix - 1 + tile.slots);
            commit_copies();
        }
        wait_for_copies<tile.slots - 1>();
        slot(chunk, matrix)
            .finish_load(access_of(params_.matrices[matrix]), matrix_view(matrix), place(chunk));
        slot(chunk, matrix).read(pairs);
    }

    CK_DEVICE void store(Chunk chunk, const Pairs& pairs) const {
        const Slot<kColumns> staged = slot(chunk, count() - 1);
        __syncwarp();
        staged.write(pairs);
        __syncwarp();
        staged.store(access_of(params_.e), e_, place(chunk));
    }

  private:
    CK_DEVICE int count() const { return kOneMatrix ? 1 : params_.per_chunk.value(); }

    template <class Element>
    static CK_DEVICE Access access_of(const Rows<Element>& rows) {
        return kAligned ? Access::Aligned : rows.access;
    }

    CK_DEVICE Slot<kColumns> slot(Chunk chunk, int matrix) const {
        const unsigned item =
            (chunk.slab * (kChunksPerSlab % tile.slots) + chunk.across) * count() + matrix;
        return first_slot_.after(item % tile.slots * tile.slot_bytes());
    }

    template <class Element>
    CK_DEVICE LaneView<Element> view_of(const Rows<Element>& rows) const {
        return {.first = opaque(rows.matrix.data + rows.matrix.offset(own_.row, own_.column)),
                .pitch = static_cast<unsigned>(rows.matrix.row_stride) * kElementBytes,
                .rows = left_.row,
                .columns = left_.column};
    }

    CK_DEVICE LaneView<const Bits> matrix_view(int matrix) const {
        return kAligned ? first_matrix_ : view_of(params_.matrices[matrix]);
    }

    /// Starts to load the item that comes `items` after the first of `from`, if there is one.
    CK_DEVICE void request(Chunk from, int items) const {
        const int chunks = kOneMatrix ? items : params_.per_chunk.quotient(items);
        const int matrix = items - chunks * count();
        const Chunk chunk = later(from, chunks);
        if (chunk.slab >= tile.slabs()) return;
        const Rows<const Bits>& rows = params_.matrices[matrix];
        slot(chunk, matrix)
            .start_load(access_of(rows), rows.matrix.column_stride, matrix_view(matrix),
                        place(chunk));
    }

    const EpilogueParams& params_;
    Slot<kColumns> first_slot_;
    Corner own_;   ///< This lane's first vector.
    Corner left_;  ///< The rows and columns from there on.
    LaneView<Bits> e_;
    LaneView<const Bits> first_matrix_;
};

template <class T, Tile tile>
class Epilogue {
  public:
    using Sums = float[tile.sums_per_thread()];

    /// `origin` is the corner of the warp's first chunk.
    CK_DEVICE Epilogue(const Params& params, SharedAddress buffers, Corner origin)
        : params_(params), bias_(buffers), origin_(origin) {}

    /// Starts to load the Ds, so that they arrive during the main loop.
    CK_DEVICE void start_loads() const {
        __syncwarp();  // Every lane has finished with the last tile's buffers.
        if (params_.epilogue.bias_index >= 0) load_bias();
        commit_copies();
        if (params_.epilogue.hot_line != kAnyLine) [[likely]] {
            stream<HotStream>().start();
        } else if (params_.epilogue.line.fits) {
            stream<LineStream>().start();
        } else {
            stream<InterpretedStream>().start();
        }
    }

    CK_DEVICE void finish(Sums& sums) const {
        wait_for_copies<tile.slots>();  // The bias.
        dispatch(sums);
    }

  private:
    using HotStream = ChunkStream<tile, tile.chunk_columns, true, true>;
    using LineStream = ChunkStream<tile, tile.chunk_columns, true>;
    using InterpretedStream = ChunkStream<tile, tile.interpreted_columns(), false>;

    template <class Stream>
    CK_DEVICE Stream stream() const {
        return {params_, bias_ + tile.n * kElementBytes, origin_};
    }

    template <int kHot = 0>
    CK_DEVICE void dispatch(Sums& sums) const {
        if constexpr (kHot < kHotLines.size()) {
            constexpr std::uint32_t kTaken = kHotLines[kHot];
            if (params_.epilogue.hot_line != kTaken) return dispatch<kHot + 1>(sums);
            finish_in_line(stream<HotStream>(), kTaken, sums);
        } else if (params_.epilogue.line.fits) {
            finish_in_line(stream<LineStream>(), params_.epilogue.line.taken, sums);
        } else {
            interpret(sums);
        }
    }

    /// The loop over slabs stays rolled: unrolled, it overflows the instruction cache, and a third
    /// of the epilogue's time goes to fetching it.
    template <class Stream>
    CK_DEVICE void finish_in_line(const Stream& chunks, std::uint32_t taken, Sums& sums) const {
        constexpr int kValues = tile.chunk_columns / 2;
        constexpr int kSlabSums = tile.n / 2;
#pragma unroll 1
        for (int slab = 0;; ++slab) {
            CK_UNROLL
            for (int across = 0; across < Stream::kChunksPerSlab; ++across) {
                float values[kValues];
                CK_UNROLL
                for (int i = 0; i < kValues; ++i) values[i] = sums[across * kValues + i];
                apply_line(chunks, taken, {slab, across}, values);
                store(chunks, {slab, across}, values);
            }
            if (slab + 1 >= tile.slabs()) return;
            CK_UNROLL
            for (int i = kSlabSums; i < tile.sums_per_thread(); ++i)
                move_register(sums[i - kSlabSums], sums[i]);
        }
    }

    template <int kPosition = 0, class Stream, int kValues>
    CK_DEVICE void apply_line(const Stream& chunks, std::uint32_t taken, Chunk chunk,
                              float (&values)[kValues]) const {
        if constexpr (kPosition < kLine.size()) {
            constexpr LineStep kStep = kLine[kPosition];
            const StraightLine& line = params_.epilogue.line;
            if ((taken & 1U << kPosition) != 0) {
                core::apply_step<kStep.kind, FastMath>(
                    line.steps[kPosition], values,
                    [&](auto& operand) { fetch(chunks, chunk, kStep.of_bias, 0, operand); });
            }
            apply_line<kPosition + 1>(chunks, taken, chunk, values);
        }
    }

    /// The loop over chunks stays rolled, so that the interpreter's code exists once.
    CK_DEVICE void interpret(const Sums& sums) const {
        const auto chunks = stream<InterpretedStream>();
#pragma unroll 1
        for (int index = 0; index < InterpretedStream::kChunks; ++index) {
            const Chunk chunk = InterpretedStream::later({}, index);
            float values[tile.interpreted_columns() / 2];
            take_chunk(index, sums, values);
            int d = 0;
            int matrix = 0;
            core::apply_epilogue<FastMath>(params_.epilogue.steps, values, [&](auto& operand) {
                const bool is_bias = d++ == params_.epilogue.bias_index;
                fetch(chunks, chunk, is_bias, matrix, operand);
                if (!is_bias) ++matrix;
            });
            store(chunks, chunk, values);
        }
    }

    /// Registers have no run-time index, so this branches to the copy for `chunk`.
    template <int kChunk = 0, int kValues>
    static CK_DEVICE void take_chunk(int chunk, const Sums& sums, float (&values)[kValues]) {
        if constexpr (kChunk + 1 < InterpretedStream::kChunks) {
            if (chunk != kChunk) return take_chunk<kChunk + 1>(chunk, sums, values);
        }
        CK_UNROLL
        for (int i = 0; i < kValues; ++i) move_register(values[i], sums[kChunk * kValues + i]);
    }

    template <class Stream, int kValues>
    CK_DEVICE void fetch(const Stream& chunks, Chunk chunk, bool is_bias, int matrix,
                         float (&operand)[kValues]) const {
        typename Stream::Pairs pairs;
        if (is_bias) {
            read_bias(Stream::place(chunk).column, pairs);
        } else {
            chunks.pop(chunk, matrix, pairs);
        }
        CK_UNROLL
        for (int i = 0; i < kValues / 2; ++i) {
            const float2 pair = unpack_pair<T>(pairs[i]);
            operand[2 * i] = pair.x;
            operand[2 * i + 1] = pair.y;
        }
    }

    template <class Stream, int kValues>
    static CK_DEVICE void store(const Stream& chunks, Chunk chunk, const float (&values)[kValues]) {
        typename Stream::Pairs pairs;
        CK_UNROLL
        for (int i = 0; i < kValues / 2; ++i)
            pairs[i] = pack_pair<T>(values[2 * i], values[2 * i + 1]);
        chunks.store(chunk, pairs);
    }

    CK_DEVICE void load_bias() const {
        const Rows<const Bits>& bias = params_.epilogue.bias;
        const int columns = min(params_.n - origin_.column, tile.n);
        if (bias.access == Access::Aligned) [[likely]] {
            const int column = lane_index() * kVectorElements;
            start_copy_if(column < columns, bias_ + column * kElementBytes,
                          bias.matrix.data + origin_.column + column);
            return;
        }
        Bits values[tile.n / 32];
        CK_UNROLL
        for (int i = 0; i < tile.n / 32; ++i) {
            const int column = 32 * i + lane_index();
            values[i] = column < columns
                            ? bias.matrix.data[bias.matrix.offset(0, origin_.column + column)]
                            : 0;
        }
        CK_UNROLL
        for (int i = 0; i < tile.n / 32; ++i)
            shared_at<Bits>(bias_ + (32 * i + lane_index()) * kElementBytes) = values[i];
    }

    /// A lane's two rows have the same bias.
    template <int kPairs>
    CK_DEVICE void read_bias(int first_column, std::uint32_t (&pairs)[kPairs]) const {
        CK_UNROLL
        for (int i = 0; i < kPairs; i += 8) {
            std::uint32_t once[4];
            load_matrices(once,
                          bias_ + (first_column + 4 * i + (lane_index() & 24)) * kElementBytes);
            CK_UNROLL
            for (int j = 0; j < 8; ++j) pairs[i + j] = once[j / 2];
        }
    }

    const Params& params_;
    SharedAddress bias_;
    Corner origin_;
};

}  // namespace ck::hopper

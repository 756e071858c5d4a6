// Turns one warp's sums for one tile into E, a chunk at a time. A warp has its own buffers and its
// own copies in flight, and never waits for another.
#pragma once

#include "hopper/chunk_stream.cuh"

namespace ck::hopper {

template <class T, Tile tile>
class Epilogue {
  public:
    using Sums = float[tile.sums_per_thread()];

    /// `origin` is the corner of the warp's first chunk. It must lie in the matrix, if the epilogue
    /// runs.
    CK_DEVICE Epilogue(const Params& params, SharedAddress buffers, Corner origin)
        : params_(params), bias_(buffers), origin_(origin) {}

    /// Starts to load the Ds, so that they arrive during the main loop.
    CK_DEVICE void start_loads() const {
        __syncwarp();  // Every lane has finished with the last tile's buffers.
        if (params_.epilogue.bias_index >= 0) load_bias();
        commit_copies();
        with_stream([](const auto& chunks) { chunks.start(); });
    }

    CK_DEVICE void finish(Sums& sums) const {
        wait_for_copies<tile.slots>();  // The bias.
        with_stream([&](const auto& chunks) { finish(chunks, sums); });
    }

  private:
    static constexpr int kValues = tile.chunk_columns / 2;
    using Values = float[kValues];
    using InterpretedStream = ChunkStream<tile, Route::Interpreted>;

    template <class Use>
    CK_DEVICE void with_stream(Use use) const {
        const SharedAddress slots = bias_ + tile.n * kElementBytes;
        if (params_.epilogue.route == Route::AlignedLine) [[likely]] {
            use(ChunkStream<tile, Route::AlignedLine>(params_, slots, origin_));
        } else if (params_.epilogue.route == Route::ShiftedLine) {
            use(ChunkStream<tile, Route::ShiftedLine>(params_, slots, origin_));
        } else {
            use(InterpretedStream(params_, slots, origin_));
        }
    }

    /// A constant for `taken` leaves no branch in the line.
    template <int kHot = 0, Route route>
    CK_DEVICE void finish(const ChunkStream<tile, route>& chunks, Sums& sums) const {
        const auto line = [&](std::uint32_t taken) {
            return [&, taken](Chunk chunk, Values& values) {
                apply_line(chunks, taken, chunk, values);
            };
        };
        if constexpr (route == Route::Interpreted) {
            by_chunks(chunks, sums,
                      [&](Chunk chunk, Values& values) { interpret(chunks, chunk, values); });
        } else if constexpr (kHot == kHotLines.size()) {
            by_chunks(chunks, sums, line(params_.epilogue.line.taken));
        } else if (constexpr std::uint32_t kTaken = kHotLines[kHot];
                   params_.epilogue.line.taken != kTaken) {
            finish<kHot + 1>(chunks, sums);
        } else if constexpr (route == Route::AlignedLine) {
            by_slabs(chunks, sums, line(kTaken));
        } else {
            by_chunks(chunks, sums, line(kTaken));
        }
    }

    /// Registers have no run-time index, so each chunk's sums move into those of the first.
    /// Unrolled instead, the loop would overflow the instruction cache.
    template <class Stream, class Apply>
    static CK_DEVICE void by_chunks(const Stream& chunks, const Sums& sums, Apply apply) {
        Values values;
        CK_UNROLL
        for (int i = 0; i < kValues; ++i) values[i] = sums[i];
        CK_NO_UNROLL
        for (int index = 0;;) {
            const Chunk chunk = Stream::later({}, index);
            apply(chunk, values);
            store(chunks, chunk, values);
            if (++index == Stream::kChunks) return;
            if constexpr (Stream::kChunks > 1) take_chunk<1>(index, sums, values);
        }
    }

    /// The shortest code can be unrolled across a slab, which is 2% faster on an H100.
    template <class Stream, class Apply>
    static CK_DEVICE void by_slabs(const Stream& chunks, Sums& sums, Apply apply) {
        constexpr int kSlabSums = tile.n / 2;
        CK_NO_UNROLL
        for (int slab = 0;;) {
            CK_UNROLL
            for (int across = 0; across < Stream::kChunksPerSlab; ++across) {
                Values values;
                CK_UNROLL
                for (int i = 0; i < kValues; ++i) values[i] = sums[across * kValues + i];
                apply({slab, across}, values);
                store(chunks, {slab, across}, values);
            }
            if (++slab == tile.slabs()) return;
            CK_UNROLL
            for (int i = kSlabSums; i < tile.sums_per_thread(); ++i) {
                move_register(sums[i - kSlabSums], sums[i]);
            }
        }
    }

    template <int kPosition = 0, class Stream>
    CK_DEVICE void apply_line(const Stream& chunks, std::uint32_t taken, Chunk chunk,
                              Values& values) const {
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

    CK_DEVICE void interpret(const InterpretedStream& chunks, Chunk chunk, Values& values) const {
        int d = 0;
        int matrix = 0;
        core::apply_epilogue<FastMath>(params_.epilogue.steps, values, [&](Values& operand) {
            const bool is_bias = d++ == params_.epilogue.bias_index;
            fetch(chunks, chunk, is_bias, matrix, operand);
            if (!is_bias) ++matrix;
        });
    }

    template <int kChunk>
    static CK_DEVICE void take_chunk(int chunk, const Sums& sums, Values& values) {
        if constexpr (kChunk + 1 < InterpretedStream::kChunks) {
            if (chunk != kChunk) return take_chunk<kChunk + 1>(chunk, sums, values);
        }
        CK_UNROLL
        for (int i = 0; i < kValues; ++i) move_register(values[i], sums[kChunk * kValues + i]);
    }

    template <class Stream>
    CK_DEVICE void fetch(const Stream& chunks, Chunk chunk, bool is_bias, int matrix,
                         Values& operand) const {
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

    template <class Stream>
    static CK_DEVICE void store(const Stream& chunks, Chunk chunk, const Values& values) {
        typename Stream::Pairs pairs;
        CK_UNROLL
        for (int i = 0; i < kValues / 2; ++i) {
            pairs[i] = pack_pair<T>(values[2 * i], values[2 * i + 1]);
        }
        chunks.store(chunk, pairs);
    }

    CK_DEVICE void load_bias() const {
        const auto& matrix = params_.epilogue.bias.matrix;
        const int columns = min(params_.n - origin_.column, tile.n);
        const bool has_vectors = params_.epilogue.bias.access != Access::Strided &&
                                 is_aligned(matrix.data, sizeof(uint4));
        const int in_vectors = has_vectors ? columns & -kVectorElements : 0;
        const int own = lane_index() * kVectorElements;
        start_copy_if(own < in_vectors, bias_ + own * kElementBytes,
                      matrix.data + origin_.column + own);
        if (in_vectors == columns) [[likely]] {
            return;
        }

        Bits values[tile.n / 32];
        const auto for_each_single = [&](auto visit) {
            CK_UNROLL
            for (int i = 0; i < tile.n / 32; ++i) {
                visit(values[i], in_vectors + 32 * i + lane_index());
            }
        };
        for_each_single([&](Bits& value, int column) {
            value = load_element_if(column < columns,
                                    matrix.data + matrix.offset(0, origin_.column + column));
        });
        for_each_single([&](Bits value, int column) {
            if (column < columns) shared_at<Bits>(bias_ + column * kElementBytes) = value;
        });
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

// Turns one warp's sums for one tile into E, a chunk at a time. A warp has its own buffers and its
// own copies in flight, and never waits for another.
#pragma once

#include "gpu/platform.hpp"
#include "hopper/epilogue/bias.cuh"
#include "hopper/epilogue/chunk_stream.cuh"
#include "hopper/epilogue/packed_rows.cuh"
#include "hopper/epilogue/quantizer.cuh"
#include "hopper/epilogue/row_sums.cuh"
#include "hopper/epilogue/runs.cuh"
#include "hopper/epilogue/scales.cuh"

namespace ck::hopper {

template <core::ElementType kType, Tile tile>
class Epilogue {
  public:
    /// The target's corner must lie in the matrix, if the epilogue runs.
    CK_DEVICE Epilogue(const EpilogueParams& params, const Target& target, SharedAddress buffers)
        : params_(params), target_(target), buffers_(buffers) {}

    /// Starts to load the Ds, so that they arrive during the main loop.
    CK_DEVICE void start_loads() const {
        if (takes_runs()) [[unlikely]] {
            return;
        }
        __syncwarp();  // Every lane has finished with the last tile's buffers.
        if constexpr (has_route(tile, Route::Quantized)) {
            if (params_.route == Route::Quantized) return quantizer().start_loads();
        }
        bias().start_loads();
        if constexpr (tile.has_bytes()) scales().start_loads();
        commit_copies();
        with_stream<GeneralStream>([](const auto& chunks) { chunks.start(); });
    }

    CK_DEVICE void finish(SumOf<kType> (&sums)[tile.sums_per_thread()]) const {
        if (takes_runs()) [[unlikely]] {
            return finish_in_runs<tile>(params_, target_, buffers_, sums);
        }
        if constexpr (has_route(tile, Route::Quantized)) {
            if (params_.route == Route::Quantized) return quantizer().finish(sums);
        }
        wait_for_vectors();
        if constexpr (has_route(tile, Route::PackedLine)) {
            if (params_.route == Route::PackedLine) [[unlikely]] {
                return finish_packed(sums);
            }
        }
        if constexpr (tile.has_bytes()) {
            Sums scaled;
            scales().apply(sums, scaled);
            with_stream([&](const auto& chunks) { finish(chunks, scaled); });
        } else {
            with_stream([&](const auto& chunks) { finish(chunks, sums); });
        }
    }

    /// A slab holds this block's part of some whole rows. It takes the steps, and then waits in
    /// its registers for the moments of those rows, which travel while the next slab has its turn.
    template <class Normalizer>
    CK_DEVICE void finish_normalized(float (&sums)[tile.sums_per_thread()],
                                     Normalizer& normalizer) const {
        wait_for_vectors();
        // For the hot line's registers and code.
        constexpr bool kHasRoom = tile.sums_per_thread() <= 128 && !tile.is_unaligned;
        const auto incoming = stream<MainStream>();
        CK_UNROLL
        for (int slab = 0; slab < tile.slabs(); ++slab) {
            float* const own = sums + slab * tile.n / 2;
            if (kHasRoom && params_.line.taken == kHotNormalizedLine) [[likely]] {
                apply_in_place(incoming, kHotNormalizedLine, slab, own);
            } else {
                apply_step_by_step(incoming, slab, own);
            }
            normalizer.measure(slab, own);
        }
        for_each_slab(sums, [&](int slab) {
            const auto rows = normalizer.statistics(slab);
            const auto chunks = stream<MainStream>();  // Made again, which spares registers.
            across_slab(sums, [&](int across, Values& values) {
                const bool is_midway = across == tile.n / tile.chunk_columns / 2;
                if (is_midway && slab + 1 < tile.slabs()) normalizer.ask(slab + 1);
                normalizer.apply(rows, across * tile.chunk_columns, values);
                store(chunks, {slab, across}, values);
            });
        });
    }

  private:
    using Sums = float[tile.sums_per_thread()];
    static constexpr int kValues = tile.chunk_columns / 2;
    using Values = float[kValues];
    using MainStream =
        ChunkStream<tile, tile.is_unaligned ? Route::ShiftedLine : Route::AlignedLine>;
    /// It also serves the aligned tiles that have no hot line, which spares their code.
    using GeneralStream = std::conditional_t<has_route(tile, Route::RaggedLine),
                                             ChunkStream<tile, Route::RaggedLine>, MainStream>;
    using InterpretedStream = ChunkStream<tile, Route::Interpreted>;
    using Pairs = typename MainStream::Pairs;

    CK_DEVICE bool takes_runs() const {
        return has_route(tile, Route::Runs) && params_.route == Route::Runs;
    }
    CK_DEVICE bool is_f16() const {
        return (tile.has_bytes() ? params_.recipe.e : kType) == core::ElementType::F16;
    }
    CK_DEVICE Quantizer<tile> quantizer() const { return {params_, target_, buffers_}; }
    CK_DEVICE Bias<tile> bias() const { return {params_, target_, buffers_}; }
    CK_DEVICE Scales<tile> scales() const {
        return {params_, target_, buffers_ + tile.scales_offset()};
    }
    /// The bias and the scales.
    static CK_DEVICE void wait_for_vectors() { wait_for_copies<tile.slots>(); }

    template <class Stream>
    CK_DEVICE Stream stream() const {
        return {params_, target_, buffers_ + tile.slots_offset()};
    }

    CK_DEVICE bool is_at_ragged_edge() const {
        return has_route(tile, Route::RaggedLine) &&
               (target_.corner.column < 0 || target_.columns_left() % kVectorElements != 0);
    }

    template <class Usual = MainStream, class Use>
    CK_DEVICE void with_stream(Use use) const {
        if constexpr (!has_route(tile, Route::ShiftedLine) || tile.is_unaligned) {
            use(stream<Usual>());
        } else if (params_.route <= Route::RaggedLine) [[likely]] {
            use(stream<Usual>());
        } else if (!has_route(tile, Route::Interpreted) || params_.route == Route::ShiftedLine) {
            use(stream<ChunkStream<tile, Route::ShiftedLine>>());
        } else if constexpr (has_route(tile, Route::Interpreted)) {
            use(stream<InterpretedStream>());
        }
    }

    /// A constant for `taken` leaves no branch in the line.
    template <std::size_t kHot = 0, Route route>
    CK_DEVICE void finish(const ChunkStream<tile, route>& chunks, Sums& sums) const {
        const auto line = [&](const auto& from, std::uint32_t taken) {
            return
                [&, taken](Chunk chunk, Values& values) { apply_line(from, taken, chunk, values); };
        };
        if constexpr (route == Route::Interpreted) {
            by_chunks(chunks, sums,
                      [&](Chunk chunk, Values& values) { interpret(chunks, chunk, values); });
        } else if constexpr (kHot == hot_lines(tile, route).size() && route == Route::AlignedLine) {
            const auto general = stream<GeneralStream>();
            by_chunks(general, sums, line(general, params_.line.taken));
        } else if constexpr (kHot == hot_lines(tile, route).size()) {
            by_chunks(chunks, sums, line(chunks, params_.line.taken));
        } else if (constexpr std::uint32_t kTaken = hot_lines(tile, route)[kHot];
                   params_.line.taken != kTaken ||
                   (route == Route::AlignedLine && is_at_ragged_edge())) {
            finish<kHot + 1>(chunks, sums);
        } else if constexpr (route == Route::AlignedLine &&
                             !(tile.reduces() &&
                               tile.sums_per_thread() > 128)) {  // That would spill registers.
            by_slabs(chunks, sums, line(chunks, kTaken));
        } else {
            by_chunks(chunks, sums, line(chunks, kTaken));
        }
    }

    CK_DEVICE void finish_packed(Sums& sums) const {
        const PackedRows rows(target_, buffers_ + tile.slots_offset());
        for_each_slab(sums, [&](int slab) {
            apply_step_by_step<kPackedSteps>(stream<MainStream>(), slab, sums);
            across_slab(sums, [&](int across, Values& values) {
                if (across * tile.chunk_columns >= target_.tensors.n) return;
                Pairs pairs;
                pack(values, pairs);
                rows.lay_out(across * tile.chunk_columns, pairs);
            });
            rows.write(slab * kWgmmaM);
        });
    }

    template <class Stream, class Apply>
    CK_DEVICE void by_chunks(const Stream& chunks, const Sums& sums, Apply apply) const {
        for_each_part<kValues>(sums, [&](int index, Values& values) {
            const Chunk chunk = Stream::later({}, index);
            apply(chunk, values);
            store(chunks, chunk, values);
        });
    }

    /// The shortest code can be unrolled across a slab, which is 2% faster on an H100.
    template <class Stream, class Apply>
    CK_DEVICE void by_slabs(const Stream& chunks, Sums& sums, Apply apply) const {
        for_each_slab(sums, [&](int slab) {
            across_slab(sums, [&](int across, Values& values) {
                apply({slab, across}, values);
                store(chunks, {slab, across}, values);
            });
        });
    }

    /// Each slab's sums move into those of the first.
    template <class Visit>
    static CK_DEVICE void for_each_slab(Sums& sums, Visit visit) {
        constexpr int kSlabSums = tile.n / 2;
        CK_NO_UNROLL
        for (int slab = 0;;) {
            visit(slab);
            if (++slab == tile.slabs()) return;
            CK_UNROLL
            for (int i = kSlabSums; i < tile.sums_per_thread(); ++i) {
                move_register(sums[i - kSlabSums], sums[i]);
            }
        }
    }

    template <class Visit>
    static CK_DEVICE void across_slab(const float* sums, Visit visit) {
        CK_UNROLL
        for (int across = 0; across < MainStream::kChunksPerSlab; ++across) {
            Values values;
            CK_UNROLL
            for (int i = 0; i < kValues; ++i) values[i] = sums[across * kValues + i];
            visit(across, values);
        }
    }

    template <int kPosition = 0, class Stream>
    CK_DEVICE void apply_line(const Stream& chunks, std::uint32_t taken, Chunk chunk,
                              Values& values) const {
        if constexpr (kPosition < kLine.size()) {
            constexpr LineStep kStep = kLine[kPosition];
            const StraightLine& line = params_.line;
            if ((taken & 1U << kPosition) != 0) {
                core::apply_step<kStep.kind, FastMath>(
                    line.steps[kPosition], values,
                    [&](auto& operand) { fetch(chunks, chunk, kStep.of_bias, taken, 0, operand); });
            }
            apply_line<kPosition + 1>(chunks, taken, chunk, values);
        }
    }

    CK_DEVICE void apply_in_place(const MainStream& chunks, std::uint32_t taken, int slab,
                                  float* sums) const {
        across_slab(sums, [&](int across, Values& values) {
            apply_line(chunks, taken, {slab, across}, values);
            CK_UNROLL
            for (int i = 0; i < kValues; ++i) sums[across * kValues + i] = values[i];
        });
    }

    /// Each step takes the whole slab, which needs fewer branches and registers.
    template <std::uint32_t kPossible = ~0U, int kPosition = 0>
    CK_DEVICE void apply_step_by_step(const MainStream& chunks, int slab, float* sums) const {
        if constexpr (kPosition < kLine.size()) {
            constexpr std::uint32_t kOnly = kPossible & 1U << kPosition;
            if ((params_.line.taken & kOnly) != 0) apply_in_place(chunks, kOnly, slab, sums);
            apply_step_by_step<kPossible, kPosition + 1>(chunks, slab, sums);
        }
    }

    CK_DEVICE void interpret(const InterpretedStream& chunks, Chunk chunk, Values& values) const {
        int d = 0;
        int matrix = 0;
        core::apply_epilogue<FastMath>(params_.recipe.epilogue, values, [&](Values& operand) {
            const bool is_bias = d++ == params_.bias_index;
            fetch(chunks, chunk, is_bias, params_.line.taken, matrix, operand);
            if (!is_bias) ++matrix;
        });
    }

    template <class Stream>
    CK_DEVICE void fetch(const Stream& chunks, Chunk chunk, bool is_bias, std::uint32_t taken,
                         int matrix, Values& operand) const {
        Pairs pairs;
        if (is_bias) {
            bias().read(taken, chunk.slab, Stream::place(chunk).column, pairs);
        } else {
            chunks.pop(chunk, matrix, pairs);
        }
        unpack(pairs, operand);
    }

    template <class Stream>
    CK_DEVICE void store(const Stream& chunks, Chunk chunk, const Values& values) const {
        Pairs pairs;
        pack(values, pairs);
        chunks.store(chunk, pairs);
        if constexpr (tile.reduces()) {
            Values stored;
            unpack(pairs, stored);
            row_sums_.add(params_.row_sums, target_, Stream::place(chunk), stored);
        }
    }

    CK_DEVICE void unpack(const Pairs& pairs, Values& values) const {
        is_f16() ? unpack_as<half_t>(pairs, values) : unpack_as<bhalf_t>(pairs, values);
    }
    CK_DEVICE void pack(const Values& values, Pairs& pairs) const {
        is_f16() ? pack_as<half_t>(values, pairs) : pack_as<bhalf_t>(values, pairs);
    }

    template <class T>
    static CK_DEVICE void unpack_as(const Pairs& pairs, Values& values) {
        CK_UNROLL
        for (int i = 0; i < kValues / 2; ++i) {
            const float2 pair = unpack_pair<T>(pairs[i]);
            values[2 * i] = pair.x;
            values[2 * i + 1] = pair.y;
        }
    }

    template <class T>
    static CK_DEVICE void pack_as(const Values& values, Pairs& pairs) {
        CK_UNROLL
        for (int i = 0; i < kValues / 2; ++i) {
            pairs[i] = gpu::rounded_word<T>(&values[2 * i]);
        }
    }

    const EpilogueParams& params_;
    const Target& target_;
    SharedAddress buffers_;  ///< The bias comes first.
    mutable RowSums<tile> row_sums_;
};

}  // namespace ck::hopper

// The second kernel of a split of k. This file is compiled for the device.
#include "gpu/epilogue/splits.hpp"

#include "gpu/epilogue/finish.hpp"
#include "gpu/product/tile.hpp"

namespace ck::gpu {

/// A team of threads adds up one run of E. Each member takes every so-manyth split, and the first
/// then adds the others' sums to its own. Neighbouring lanes belong to neighbouring runs.
template <class Sum>
struct SumOfSplits {
    using Terms = Run<BitsOf<Sum>>;
    static constexpr int kThreads = 128;
    static constexpr int kLdsBytes = kThreads * sizeof(Terms);
    static constexpr int kResidentBlocks = sizeof(Sum) == 8 ? 2 : 4;
    static constexpr bool kIsPass = true;
    static constexpr int kLoadsAtOnce = 4;

    PartialSums partials;
    int splits;
    int team;
    int runs;
    Divisor inner_batch;
    Recipe recipe;
    Output output;
    Divisor block_runs{kThreads / team};
    Divisor runs_in_row{static_cast<int>(partials.pitch / kRunLength)};
    Divisor rows{partials.m};

    /// A team grows until one round of loads is enough, or its blocks would about fill the chip
    /// twice.
    static int team_for(int runs, int splits, const runtime::Device& device) {
        constexpr int kLargest = 32;
        const int room = 2 * device.compute_units * (kResidentBlocks + 1) * kThreads / runs;
        int team = 1;
        while (2 * team <= std::min(room, kLargest) && team * kLoadsAtOnce < splits) team *= 2;
        return team;
    }

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        const auto [member, in_block] = divide(thread_index(), block_runs);
        const int index = static_cast<int>(block) * block_runs.value() + in_block;
        const auto [row_in_batch, run_in_row] = divide(index, runs_in_row);
        const auto [place, row] = divide(row_in_batch, rows);
        const int column = run_in_row * kRunLength;

        Sum sums[kRunLength]{};
        if (index < runs) add_splits(sums, place, member, row, column);
        if (team > 1) add_team(sums, member, lds);
        if (index >= runs || member > 0) return;

        const auto [outer, inner] = divide(place, inner_batch);
        const RunPlaces<1> places{.batch = {outer, inner},
                                  .rows = {static_cast<std::uint32_t>(row)},
                                  .columns = {static_cast<std::uint32_t>(column)}};
        finish<MathFor<Sum>>(recipe, output, places, sums);
    }

  private:
    using Piece = Vector<BitsOf<Sum>, kChunkLength<Sum>>;
    static constexpr int kPieces = kRunLength / kChunkLength<Sum>;

    /// Integers wrap, as the matrix instructions do.
    static CK_DEVICE void add(Sum& sum, BitsOf<Sum> term) {
        using Total = std::conditional_t<is_same_v<Sum, int>, unsigned, Sum>;
        sum = static_cast<Sum>(sum + bit_cast<Total>(term));
    }

    CK_DEVICE void add_splits(Sum* sums, long_index_t place, int member, int row,
                              int column) const {
        CK_NO_UNROLL
        for (int first = member; first < splits; first += kLoadsAtOnce * team) {
            // Reading the first again spares a branch, so all loads are in flight at once.
            Terms terms[kLoadsAtOnce];
            CK_UNROLL
            for (int load = 0; load < kLoadsAtOnce; ++load) {
                const int split = first + load * team < splits ? first + load * team : first;
                terms[load] =
                    Terms::load(partials.at<BitsOf<Sum>>(place * splits + split, row, column), 1,
                                kRunLength, Access::Wide);
            }
            CK_UNROLL
            for (int load = 0; load < kLoadsAtOnce; ++load) {
                const bool exists = first + load * team < splits;
                CK_UNROLL
                for (int i = 0; i < kRunLength; ++i) add(sums[i], exists ? terms[load][i] : 0);
            }
        }
    }

    CK_DEVICE void add_team(Sum* sums, int member, Lds lds) const {
        const auto offset = [&](int piece, int members) CK_INLINE_LAMBDA {
            return (piece * kThreads + members * block_runs.value() + thread_index()) * kChunkBytes;
        };
        CK_UNROLL
        for (int piece = 0; piece < kPieces; ++piece) {
            Piece bits{};
            CK_UNROLL
            for (int i = 0; i < kChunkLength<Sum>; ++i) {
                bits[i] = bit_cast<BitsOf<Sum>>(sums[piece * kChunkLength<Sum> + i]);
            }
            lds.store(offset(piece, 0), bits);
        }
        barrier();
        if (member > 0) return;
        for (int other = 1; other < team; ++other) {
            CK_UNROLL
            for (int piece = 0; piece < kPieces; ++piece) {
                const auto bits = lds.load<Piece>(offset(piece, other));
                CK_UNROLL
                for (int i = 0; i < kChunkLength<Sum>; ++i) {
                    add(sums[piece * kChunkLength<Sum> + i], bits[i]);
                }
            }
        }
    }
};

namespace {

template <class Sum>
void launch_for(const core::Matmul& problem, const PartialSums& partials, int splits,
                const core::Launch& launch) {
    const auto runs =
        static_cast<int>(core::count_of(problem.batch) * partials.m * partials.pitch / kRunLength);
    const SumOfSplits<Sum> kernel{.partials = partials,
                                  .splits = splits,
                                  .team = SumOfSplits<Sum>::team_for(runs, splits, launch.device),
                                  .runs = runs,
                                  .inner_batch = Divisor(static_cast<int>(problem.batch.inner)),
                                  .recipe = recipe_of(problem),
                                  .output = output_of(problem, launch.device)};
    launch_kernel(kernel, ceil_div(long_index_t{runs}, kernel.block_runs.value()), launch);
}

}  // namespace

PartialSums partial_sums(const core::Matmul& problem, std::byte* workspace) {
    return {.data = workspace,
            .m = static_cast<index_t>(problem.m),
            .pitch = static_cast<std::uint32_t>(round_up(problem.n, kRunLength))};
}

std::size_t partial_sums_bytes(const core::Matmul& problem, int splits) {
    const PartialSums sums = partial_sums(problem, nullptr);
    return core::count_of(problem.batch) * splits * sums.m * sums.pitch *
           core::facts_of(core::sum_type(problem.types.a)).bytes;
}

double sum_of_splits_us(const core::Matmul& problem, int splits, const runtime::Device& device) {
    const Figures& chip = figures_of(device);
    return chip.launch_us +
           2 * static_cast<double>(partial_sums_bytes(problem, splits)) / chip.memory_bytes_per_us;
}

void launch_sum_of_splits(const core::Matmul& problem, const PartialSums& partials, int splits,
                          const core::Launch& launch) {
    switch (core::sum_type(problem.types.a)) {
        case core::ElementType::F64: return launch_for<double>(problem, partials, splits, launch);
        case core::ElementType::I32: return launch_for<int>(problem, partials, splits, launch);
        default: return launch_for<float>(problem, partials, splits, launch);
    }
}

}  // namespace ck::gpu

// Normalises rows of f32 into E. A row that its team's registers hold is read once, and a longer
// one three times. This file is compiled for the device.
#include "core/passes.hpp"
#include "gpu/finish.hpp"
#include "gpu/passes/team.hpp"
#include "gpu/tile.hpp"

namespace ck::gpu {

struct NormalizeRows {
    static constexpr int kThreads = Teams::kThreads;
    static constexpr int kLdsBytes = Teams::kLdsBytes;
    static constexpr int kResidentBlocks = 3;
    static constexpr bool kIsPass = true;
    /// On an H100, four were 15% faster for 16384 x 768, and 60% slower for 512 x 1024.
    static constexpr int kRuns = 2;
    static constexpr int kValues = kRuns * kRunLength;

    const float* rows;
    long_index_t pitch;
    Teams teams;
    float epsilon;
    /// The Ds are gamma and beta, and the epilogue is what follows them.
    Recipe recipe;
    Output output;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        normalize_row(block, Team(teams, lds));
    }

  private:
    /// `kRuns` of a thread's runs, from the `first` on.
    struct Piece {
        int first = -1;
        int counts[kRuns];
        float values[kValues];
    };

    CK_DEVICE void normalize_row(long_index_t block, Team team) const {
        const long_index_t row = team.row(block);
        // A team without a row still meets the others at their barriers.
        const index_t length = row < output.m ? output.n : 0;
        const float* source = rows + at_most(row, output.m - 1) * pitch;

        Piece piece{};
        const auto for_each_piece = [&](auto use) CK_INLINE_LAMBDA {
            CK_NO_UNROLL
            for (int first = 0; team.column(first) < length; first += kRuns) {
                if (piece.first != first) load(source, team, first, piece);
                use();
            }
        };
        const auto moments_about = [&](float origin) CK_INLINE_LAMBDA {
            core::Moments own;
            for_each_piece([&]() CK_INLINE_LAMBDA { own.add(moments_of(piece, origin)); });
            return team.total(own);
        };
        const core::Standardizer standardize(load_global<float>(source),
                                             static_cast<float>(output.n), epsilon, moments_about);
        for_each_piece([&]() CK_INLINE_LAMBDA { store(piece, standardize, team, row); });
    }

    CK_DEVICE void load(const float* source, const Team& team, int first, Piece& piece) const {
        piece.first = first;
        CK_UNROLL
        for (int run = 0; run < kRuns; ++run) {
            const long_index_t column = team.column(first + run);
            piece.counts[run] = count_below(output.n, column, kRunLength);
            const auto* bits = reinterpret_cast<const std::uint32_t*>(source + column);
            widen<float>(Run<std::uint32_t>::load(bits, 1, piece.counts[run], Access::Wide),
                         &piece.values[std::ptrdiff_t{run} * kRunLength]);
        }
    }

    static CK_DEVICE core::Moments moments_of(const Piece& piece, float origin) {
        core::Moments moments;
        CK_UNROLL
        for (int i = 0; i < kValues; ++i) {
            if (i % kRunLength < piece.counts[i / kRunLength])
                moments.add(piece.values[i] - origin);
        }
        return moments;
    }

    CK_DEVICE void store(const Piece& piece, const core::Standardizer& standardize,
                         const Team& team, long_index_t row) const {
        RunPlaces<kRuns> places{};
        CK_UNROLL
        for (int run = 0; run < kRuns; ++run) {
            places.rows[run] = static_cast<std::uint32_t>(row);
            places.columns[run] = static_cast<std::uint32_t>(team.column(piece.first + run));
        }
        const OutputRuns<kRuns> runs(recipe, output, places);

        float gamma[kValues];
        float values[kValues];
        runs.load_d(0, gamma);
        runs.load_d(1, values);
        CK_UNROLL
        for (int i = 0; i < kValues; ++i) values[i] += standardize(piece.values[i]) * gamma[i];
        core::apply_epilogue<FastMath>(recipe.epilogue, values, [](float* d) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int i = 0; i < kValues; ++i) d[i] = 0;
        });
        runs.store_e(values);
    }
};

}  // namespace ck::gpu

void ck::core::launch_row_normalization(const NormalizingMatmul& problem, const float* rows,
                                        long_index_t pitch, const Launch& launch) {
    Matmul matmul = problem.matmul;
    matmul.types.d_count = 2;
    matmul.types.ds[0] = problem.gamma_type;
    matmul.types.ds[1] = problem.beta_type;
    matmul.ds[0] = {problem.gamma, 0, 1};
    matmul.ds[1] = {problem.beta, 0, 1};
    matmul.epilogue = problem.after;
    const gpu::NormalizeRows kernel{
        .rows = rows,
        .pitch = pitch,
        .teams = gpu::Teams::for_rows(matmul, gpu::NormalizeRows::kRuns),
        .epsilon = static_cast<float>(problem.epsilon),
        .recipe = gpu::recipe_of(matmul),
        .output = gpu::output_of(matmul, launch.device),
    };
    gpu::launch_kernel(kernel, ceil_div(matmul.m, kernel.teams.in_block), launch);
}

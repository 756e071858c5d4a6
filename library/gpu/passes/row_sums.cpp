// The sum and the sum of squares of each row of E. This file is compiled for the device.
#include "core/passes.hpp"
#include "gpu/passes/elements.hpp"
#include "gpu/passes/team.hpp"
#include "gpu/tile.hpp"

namespace ck::gpu {

template <class Bits>
struct SumRows {
    static constexpr int kThreads = Teams::kThreads;
    static constexpr int kLdsBytes = Teams::kLdsBytes;
    static constexpr int kResidentBlocks = 4;
    static constexpr bool kOverlapsNeighbours = true;
    /// At most 64 bytes.
    static constexpr int kRuns = std::min<int>(4, 8 / sizeof(Bits));

    core::OutputMatrix e;
    core::ElementType type;
    Access access;
    Teams teams;
    long_index_t m;
    long_index_t n;
    long_index_t blocks_in_matrix;
    long_index_t inner_batch;
    float* sums;
    float* squares;
    float sum_divisor;
    float square_divisor;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        sum_row(block, Team(teams, lds));
    }

  private:
    CK_DEVICE void sum_row(long_index_t block, Team team) const {
        const long_index_t place = block / blocks_in_matrix;
        const long_index_t row = team.row(block % blocks_in_matrix);
        core::Moments own;
        if (row < m) {
            const long_index_t offset =
                e.offset({place / inner_batch, place % inner_batch}) + e.offset(row, 0);
            CK_NO_UNROLL
            for (int first = 0; team.column(first) < n; first += kRuns) {
                own.add(moments_of(static_cast<const Bits*>(e.data) + offset, team, first));
            }
        }
        const core::Moments all = team.total(own);
        if (row >= m || team.member() != 0) return;
        store_global(sums + place * m + row, all.sum / sum_divisor);
        store_global(squares + place * m + row, all.squares / square_divisor);
    }

    /// Of `kRuns` of the thread's runs. What lies beyond the row is loaded as zeros.
    CK_DEVICE core::Moments moments_of(const Bits* row, const Team& team, int first) const {
        const auto stride = static_cast<std::uint32_t>(e.column_stride);
        Run<Bits> runs[kRuns];
        CK_UNROLL
        for (int run = 0; run < kRuns; ++run) {
            const long_index_t column = team.column(first + run);
            runs[run] = Run<Bits>::load(row + column * stride, stride,
                                        count_below(n, column, kRunLength), access);
        }
        float values[kRuns * kRunLength]{};
        widen_as(type, runs, values);
        core::Moments moments;
        CK_UNROLL
        for (const float value : values) moments.add(value);
        return moments;
    }
};

namespace {

template <class Bits>
void launch_sums(const core::ReducingMatmul& problem, const core::Launch& launch) {
    const core::Matmul& matmul = problem.matmul;
    const Teams teams = Teams::for_rows(matmul, SumRows<Bits>::kRuns);
    const SumRows<Bits> kernel{
        .e = matmul.e,
        .type = matmul.types.e,
        .access = access_to(matmul.e, sizeof(Bits), sizeof(Run<Bits>), figures_of(launch.device)),
        .teams = teams,
        .m = matmul.m,
        .n = matmul.n,
        .blocks_in_matrix = ceil_div(matmul.m, teams.in_block),
        .inner_batch = matmul.batch.inner,
        .sums = static_cast<float*>(problem.sums),
        .squares = static_cast<float*>(problem.squares),
        .sum_divisor = problem.sum_divisor,
        .square_divisor = problem.square_divisor,
    };
    launch_kernel(kernel, kernel.blocks_in_matrix * core::count_of(matmul.batch), launch);
}

}  // namespace
}  // namespace ck::gpu

void ck::core::launch_row_sums(const ReducingMatmul& problem, const Launch& launch) {
    with_type(problem.matmul.types.e, [&]<class T>(std::type_identity<T>) {
        gpu::launch_sums<gpu::BitsOf<T>>(problem, launch);
    });
}

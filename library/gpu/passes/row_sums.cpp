// The sum and the sum of squares of each row of E. This file is compiled for the device.
#include "core/passes.hpp"
#include "gpu/passes/elements.hpp"
#include "gpu/passes/team.hpp"

namespace ck::gpu {

template <class Bits>
struct SumRows {
    static constexpr int kThreads = Teams::kThreads;
    static constexpr int kLdsBytes = Teams::kLdsBytes;
    static constexpr int kResidentBlocks = 4;
    static constexpr bool kIsPass = true;
    /// That a thread has in flight: at most 128 bytes.
    static constexpr int kRuns = std::min<int>(8, 16 / sizeof(Bits));

    core::OutputMatrix e;
    core::ElementType type;
    Access access;
    Teams teams;
    long_index_t m;
    index_t n;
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
        long_index_t place = 0;
        core::BatchIndex batch{0, 0};
        if (block >= blocks_in_matrix) {  // Dividing is a good part of a thread's work.
            place = block / blocks_in_matrix;
            batch = {place / inner_batch, place % inner_batch};
        }
        const long_index_t row = team.row(block - place * blocks_in_matrix);
        core::Moments own;
        if (row < m) {
            own = share_of(static_cast<const Bits*>(e.data) + e.offset(batch) + e.offset(row, 0),
                           team.member());
        }
        const core::Moments all = team.total(own);
        if (row >= m || team.member() != 0) return;
        store_global(sums + place * m + row, all.sum / sum_divisor);
        store_global(squares + place * m + row, all.squares / square_divisor);
    }

    CK_DEVICE core::Moments share_of(const Bits* row, int member) const {
        core::Moments share;
        const int wide_runs = access == Access::Wide ? n / kRunLength : 0;
        CK_NO_UNROLL
        for (int first = member; first < wide_runs; first += kRuns * teams.members) {
            Run<Bits> runs[kRuns];
            CK_UNROLL
            for (int i = 0; i < kRuns; ++i) {
                const int run = first + i * teams.members;
                runs[i] = Run<Bits>::load(row + long_index_t{run} * kRunLength, 1,
                                          run < wide_runs ? kRunLength : 0, Access::Wide);
            }
            share.add(moments_of(runs));
        }

        const auto stride = static_cast<std::uint32_t>(e.column_stride);
        const int step = teams.members * kRunLength;
        CK_NO_UNROLL
        for (auto column = long_index_t{wide_runs + member} * kRunLength; column < n;
             column += step) {
            const int count = static_cast<int>(n - column);
            share.add(
                moments_of<1>({Run<Bits>::load(row + column * stride, stride, count, access)}));
        }
        return share;
    }

    /// What lies beyond the row has been loaded as zeros.
    template <int kCount>
    CK_DEVICE core::Moments moments_of(const Run<Bits> (&runs)[kCount]) const {
        core::Moments moments;
        with_type_of_size<Bits>(type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (const Run<Bits>& run : runs) {
                float values[kRunLength];
                widen<T>(run, values);
                CK_UNROLL
                for (const float value : values) moments.add(value);
            }
        });
        return moments;
    }
};

namespace {

template <class Bits>
void launch_sums(const core::ReducingMatmul& problem, const core::Launch& launch) {
    const core::Matmul& matmul = problem.matmul;
    const Access access =
        access_to(matmul.e, sizeof(Bits), sizeof(Run<Bits>), figures_of(launch.device));
    const Teams teams = Teams::for_rows(matmul, access == Access::Wide ? SumRows<Bits>::kRuns : 1);
    const SumRows<Bits> kernel{
        .e = matmul.e,
        .type = matmul.types.e,
        .access = access,
        .teams = teams,
        .m = matmul.m,
        .n = static_cast<index_t>(matmul.n),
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

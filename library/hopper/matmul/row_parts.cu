#include "hopper/launch.hpp"
#include "hopper/matmul/row_parts.hpp"
#include "hopper/ptx.cuh"

namespace ck::hopper {
namespace {

constexpr int kThreads = 512;
constexpr int kLoadsAtOnce = 8;

/// Blocks take turns at the sums and the squares.
__global__ void __launch_bounds__(kThreads) adding_kernel(const __grid_constant__ RowParts parts) {
    let_next_kernel_start();
    const unsigned output = blockIdx.x % 2;
    const long_index_t row = long_index_t{blockIdx.x / 2} * kThreads + threadIdx.x;
    const float* const first = parts.partial.outputs[output] + row;
    wait_for_previous_kernel();
    if (row >= parts.rows) return;
    float total = 0;
    for (int start = 0; start < parts.count; start += kLoadsAtOnce) {
        float terms[kLoadsAtOnce];
        CK_UNROLL
        for (int i = 0; i < kLoadsAtOnce; ++i) {
            terms[i] = start + i < parts.count ? first[(start + i) * parts.rows] : 0;
        }
        CK_UNROLL
        for (const float term : terms) total += term;
    }
    parts.whole.outputs[output][row] = total / parts.whole.divisors[output];
}

}  // namespace

void add_row_parts(const RowParts& parts, hipStream_t stream) {
    const auto blocks = static_cast<unsigned>(2 * ceil_div(parts.rows, kThreads));
    launch_overlapped(reinterpret_cast<const void*>(&adding_kernel), &parts,
                      {.clusters = blocks, .threads = kThreads}, stream);
}

}  // namespace ck::hopper

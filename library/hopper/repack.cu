// Each thread writes whole 16-byte vectors of a copy. Where a source row is contiguous, it reads
// the two aligned vectors that hold each one, and shifts.
#include "hopper/repack.hpp"

#include "hopper/launch.hpp"
#include "hopper/ptx.cuh"

namespace ck::hopper {
namespace {

constexpr int kThreads = 256;
constexpr int kVectorsPerThread = 2;

struct Copy {
    View from;
    uint4* to;
    long_index_t row_vectors;
    long_index_t blocks;
};

struct Copies {
    Copy first;
    Copy second;
};

CK_DEVICE uint4 load_shifted(const std::uint16_t* first) {
    const auto address = reinterpret_cast<std::uintptr_t>(first);
    const auto* aligned = reinterpret_cast<const uint4*>(address - address % sizeof(uint4));
    const uint4 low = __ldca(aligned);
    const uint4 high = __ldca(aligned + 1);
    std::uint32_t words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    CK_UNROLL
    for (int i = 0; i < 6; ++i) words[i] = (address & 8) != 0 ? words[i + 2] : words[i];
    CK_UNROLL
    for (int i = 0; i < 5; ++i) words[i] = (address & 4) != 0 ? words[i + 1] : words[i];
    const unsigned bits = address % 4 * 8;
    return {__funnelshift_r(words[0], words[1], bits), __funnelshift_r(words[1], words[2], bits),
            __funnelshift_r(words[2], words[3], bits), __funnelshift_r(words[3], words[4], bits)};
}

CK_DEVICE uint4 load_vector(const View& view, long_index_t row, long_index_t column) {
    const std::uint16_t* first =
        static_cast<const std::uint16_t*>(view.matrix.data) + view.matrix.offset(row, column);
    const bool neighbours_exist = column > 0 && column + 2 * kVectorElements <= view.columns;
    if (neighbours_exist && view.matrix.column_stride == 1) return load_shifted(first);

    std::uint32_t words[4]{};
    CK_UNROLL
    for (int i = 0; i < kVectorElements; ++i) {
        if (column + i < view.columns) {
            words[i / 2] |= std::uint32_t{first[i * view.matrix.column_stride]} << i % 2 * 16;
        }
    }
    return {words[0], words[1], words[2], words[3]};
}

__global__ void __launch_bounds__(kThreads) repack_kernel(const __grid_constant__ Copies copies) {
    const bool is_first = blockIdx.x < copies.first.blocks;
    const Copy& copy = is_first ? copies.first : copies.second;
    const long_index_t block = blockIdx.x - (is_first ? 0 : copies.first.blocks);
    const long_index_t start = block * kThreads * kVectorsPerThread + threadIdx.x;
    const long_index_t end = copy.from.rows * copy.row_vectors;

    let_next_kernel_start();
    wait_for_previous_kernel();
    uint4 vectors[kVectorsPerThread];
    CK_UNROLL
    for (int i = 0; i < kVectorsPerThread; ++i) {
        const long_index_t index = min(start + i * kThreads, end - 1);
        vectors[i] = load_vector(copy.from, index / copy.row_vectors,
                                 index % copy.row_vectors * kVectorElements);
    }
    CK_UNROLL
    for (int i = 0; i < kVectorsPerThread; ++i) {
        if (start + i * kThreads < end) copy.to[start + i * kThreads] = vectors[i];
    }
}

}  // namespace

void repack(std::span<View, 2> views, std::byte* workspace, hipStream_t stream) {
    const auto redirect = [&](View& view) -> Copy {
        if (tma_can_address(view)) return {};
        const long_index_t row_vectors = repacked_pitch(view) / kVectorElements;
        const Copy copy{.from = view,
                        .to = reinterpret_cast<uint4*>(workspace),
                        .row_vectors = row_vectors,
                        .blocks = ceil_div(view.rows * row_vectors, kThreads * kVectorsPerThread)};
        view.matrix = {.data = workspace, .row_stride = repacked_pitch(view), .column_stride = 1};
        workspace += repacked_bytes(view);
        return copy;
    };
    const Copies copies{redirect(views[0]), redirect(views[1])};
    const auto blocks = static_cast<unsigned>(copies.first.blocks + copies.second.blocks);
    if (blocks == 0) return;
    launch_overlapped(reinterpret_cast<const void*>(&repack_kernel), &copies,
                      {.clusters = blocks, .threads = kThreads}, stream);
}

}  // namespace ck::hopper

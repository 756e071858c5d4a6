// Each thread writes whole 16-byte vectors of a copy. Where a source row is contiguous, it reads
// the two aligned vectors that hold each one, and shifts. Where a column is, neighbouring threads
// take neighbouring rows.
#include "hopper/repack.hpp"

#include "core/recipe/passes.hpp"
#include "hopper/launch.hpp"
#include "hopper/ptx.cuh"

namespace ck::hopper {
namespace {

constexpr int kThreads = 256;
constexpr int kVectorsPerThread = 2;

struct Copy {
    View from;
    uint4* to;
    Divisor row_vectors;
    Divisor rows;
    Divisor inner_matrices;
    int vectors;
    /// Vectors that start before this offset, and after the first, have neighbours in the matrix.
    long_index_t interior_end;
    int blocks;
    bool is_turned;
};

struct Copies {
    Copy first;
    Copy second;
};

struct Place {
    int matrix;
    int row;
    int vector;
};

CK_DEVICE Place place_of(const Copy& copy, int index) {
    const int first = (copy.is_turned ? copy.rows : copy.row_vectors).take_digit(index);
    const int second = (copy.is_turned ? copy.row_vectors : copy.rows).take_digit(index);
    return copy.is_turned ? Place{index, first, second} : Place{index, second, first};
}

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

/// What lies beyond the row's end does not matter: TMA stops there.
CK_DEVICE uint4 load_vector(const Copy& copy, Place place) {
    const View& view = copy.from;
    const int column = place.vector * kVectorElements;
    const int inner = copy.inner_matrices.take_digit(place.matrix);
    const long_index_t offset =
        view.matrix.offset({place.matrix, inner}) + view.matrix.offset(place.row, column);
    const std::uint16_t* first = static_cast<const std::uint16_t*>(view.matrix.data) + offset;
    if (offset >= kVectorElements && offset < copy.interior_end) return load_shifted(first);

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
    const int block = static_cast<int>(blockIdx.x);
    const bool is_first = block < copies.first.blocks;
    const Copy copy = is_first ? copies.first : copies.second;
    const int start =
        (is_first ? block : block - copies.first.blocks) * kThreads * kVectorsPerThread +
        static_cast<int>(threadIdx.x);

    let_next_kernel_start();
    wait_for_previous_kernel();
    uint4 vectors[kVectorsPerThread];
    int targets[kVectorsPerThread];
    CK_UNROLL
    for (int i = 0; i < kVectorsPerThread; ++i) {
        const Place place = place_of(copy, min(start + i * kThreads, copy.vectors - 1));
        targets[i] = (place.matrix * copy.rows.value() + place.row) * copy.row_vectors.value() +
                     place.vector;
        vectors[i] = load_vector(copy, place);
    }
    CK_UNROLL
    for (int i = 0; i < kVectorsPerThread; ++i) {
        if (start + i * kThreads < copy.vectors) copy.to[targets[i]] = vectors[i];
    }
}

Copy plan_copy(const View& view, std::byte* to) {
    const auto row_vectors = static_cast<int>(repacked_pitch(view) / kVectorElements);
    const int vectors = static_cast<int>(count_of(view.batch) * view.rows) * row_vectors;
    const long_index_t last = view.matrix.offset({view.batch.outer - 1, view.batch.inner - 1}) +
                              view.matrix.offset(view.rows - 1, view.columns - 1);
    return {.from = view,
            .to = reinterpret_cast<uint4*>(to),
            .row_vectors = Divisor(row_vectors),
            .rows = Divisor(static_cast<int>(view.rows)),
            .inner_matrices = Divisor(static_cast<int>(view.batch.inner)),
            .vectors = vectors,
            .interior_end = view.matrix.column_stride == 1 ? last - 2 * kVectorElements : 0,
            .blocks = ceil_div(vectors, kThreads * kVectorsPerThread),
            .is_turned = is_turned(view)};
}

/// Returns what the view was.
View redirect(View& view, std::byte*& to) {
    const View original = view;
    const long_index_t pitch = repacked_pitch(view);
    const long_index_t matrix = view.rows * pitch;
    view.matrix = {to, pitch, 1, {matrix * view.batch.inner, matrix}};
    to += static_cast<std::size_t>(repacked_bytes(view));
    return original;
}

void repack_pair(std::span<View> views, std::byte* to, hipStream_t stream) {
    const auto copy_of = [&](View& view) -> Copy {
        if (tma_can_address(view)) return {};
        std::byte* const start = to;
        return plan_copy(redirect(view, to), start);
    };
    const Copies copies{copy_of(views[0]), views.size() > 1 ? copy_of(views[1]) : Copy{}};
    const auto blocks = static_cast<unsigned>(copies.first.blocks + copies.second.blocks);
    launch_overlapped(reinterpret_cast<const void*>(&repack_kernel), &copies,
                      {.clusters = blocks, .threads = kThreads}, stream);
}

}  // namespace

void repack(std::span<View> views, std::byte* to, const core::Launch& launch) {
    if (std::ranges::all_of(views, tma_can_address)) return;
    // The core's copies are slower on unaligned rows, but take groups and transpose bytes.
    if (views.size() <= 2 && views.front().element_bytes() == kElementBytes) {
        return repack_pair(views, to, launch.stream);
    }
    std::vector<core::Copy> copies;
    for (View& view : views) {
        if (tma_can_address(view)) continue;
        std::byte* const start = to;
        const core::InputMatrix from = redirect(view, to).matrix;
        const core::InputMatrix& packed = view.matrix;
        copies.push_back(
            {.from = from.data,
             .to = start,
             .from_type = view.type,
             .to_type = view.type,
             .rank = 4,
             .axes = {{view.batch.outer, from.batch_stride.outer, packed.batch_stride.outer},
                      {view.batch.inner, from.batch_stride.inner, packed.batch_stride.inner},
                      {view.rows, from.row_stride, packed.row_stride},
                      {view.columns, from.column_stride, 1}}});
    }
    core::launch_copies(copies, launch);
}

}  // namespace ck::hopper

#include "gpu/narrow/tiling.hpp"

#include <numeric>

#include "gpu/narrow/adjacent.hpp"

namespace ck::gpu::narrow {
namespace {

constexpr int kChunksInBanks = 8;
/// A wave adds up all of a bundle's octets, so wider ones are better left to a matmul.
constexpr int kMostBundleOctets = 8;

core::Fault check_alignment(const core::InputMatrix& images, const char* name) {
    const std::uint32_t pixel_stride = pixel_stride_of(images);
    if (!is_aligned(images.data, kChunkBytes)) {
        return Refusal{std::string(name) + " does not start at a multiple of 16 bytes"};
    }
    if (pixel_stride % kOctet == 0) return {};
    return Refusal{std::string(name) + " has pixels " + std::to_string(pixel_stride) +
                   " elements apart, which is not a multiple of 8"};
}

}  // namespace

core::Geometry upright(core::Geometry geometry) {
    core::WindowAxis& height = geometry.axes[kY];
    if (height.x_length == 1 && height.y_length == 1 && height.taps == 1 && height.left_pad == 0) {
        height.step = 1;
        std::swap(height, geometry.axes[kX]);
    }
    return geometry;
}

Result<Bundles> bundles_of(const core::ImplicitMatmul& problem, int waves) {
    const core::Geometry& geometry = problem.geometry;
    const int groups = kOctet / std::gcd(kOctet, std::gcd(geometry.c, geometry.k));
    const bool is_backward = problem.direction == core::Direction::BackwardData;
    const int patch_channels = is_backward ? geometry.k : geometry.c;
    const int tile_channels = is_backward ? geometry.c : geometry.k;
    const auto refusal = [&](const char* fault) {
        return Refusal{std::to_string(geometry.groups) +
                       " groups with C = " + std::to_string(geometry.c) +
                       " and K = " + std::to_string(geometry.k) + fault};
    };
    if (patch_channels > kMostBundleOctets * kOctet / groups ||
        tile_channels > std::min(kMostBundleOctets, waves) * kOctet / groups) {
        return refusal(" are too wide for a kernel of narrow groups");
    }
    if (geometry.groups % groups != 0) return refusal(" do not fill whole vectors of 8 channels");
    if (core::Fault fault = check_direct(problem)) return *fault;
    if (core::Fault fault = check_alignment(problem.matmul.a, "A")) return *fault;
    if (problem.direction == core::Direction::BackwardWeight) {
        if (core::Fault fault = check_alignment(problem.matmul.b, "B")) return *fault;
    }
    return Bundles{.count = geometry.groups / groups,
                   .patch_channels = Divisor(patch_channels),
                   .tile_channels = Divisor(tile_channels),
                   .patch_octets = Divisor(groups * patch_channels / kOctet),
                   .tile_octets = Divisor(groups * tile_channels / kOctet)};
}

Slabs slabs_of(const Bundles& bundles, int most_octets) {
    const int octets = bundles.tile_octets.value();
    const int count = ceil_div(bundles.count, std::max(most_octets / octets, 1));
    int in_slab = ceil_div(bundles.count, count);
    // Slabs that start within a sector of 32 bytes would both move it.
    if (count > 1 && in_slab * octets % 2 != 0 && (in_slab + 1) * octets <= most_octets) ++in_slab;
    return {.count = Divisor(ceil_div(bundles.count, in_slab)),
            .patch_octets = in_slab * bundles.patch_octets.value(),
            .tile_octets = Divisor(in_slab * octets),
            .all_tile_octets = bundles.count * octets};
}

Strips strips_of(int images, const Lengths& lengths, int rows, int columns) {
    const auto share_of_tile = [&](int across) {
        const int in_tile = columns / parts_of(lengths[kX], across);
        return static_cast<double>(across) / in_tile;
    };
    // Thinner strips may fill a tile better, but each has its own margins in the patch.
    constexpr double kWorthwhile = 0.8;
    const int wide = parts_of(lengths[kX], columns);
    const int thin = parts_of(lengths[kX], columns / 2);
    const int across = share_of_tile(thin) < kWorthwhile * share_of_tile(wide) ? thin : wide;
    const int width = parts_of(lengths[kX], across);
    return {images, lengths, rows, width, columns / width};
}

Factor factor_under(const Sliding& sliding, const core::InputMatrix& matrix,
                    const Bundles& bundles) {
    const auto& axes = sliding.axes;
    return {.matrix = matrix,
            .all_octets = bundles.count * bundles.patch_octets.value(),
            .lengths = {axes[kZ].a_length, axes[kY].a_length, axes[kX].a_length},
            .steps = {axes[kZ].a_step, axes[kY].a_step, axes[kX].a_step}};
}

std::optional<Patch> patch_of(const Factor& factor, int octets, const Strips& strips,
                              long_index_t rows, long_index_t window_width) {
    const long_index_t step = factor.steps[kX];
    const long_index_t width = (strips.width.value() - 1) * step + window_width;
    // Eight neighbouring columns then lie in different banks, even in two strips.
    const int pixel_chunks = octets | 1;
    const long_index_t overhang = (width - strips.width.value() * step) * pixel_chunks;
    const long_index_t strip_chunks = width * pixel_chunks + (-overhang & (kChunksInBanks - 1));
    const long_index_t row_bytes =
        ((strips.in_tile - 1) * strip_chunks + width * pixel_chunks) * kChunkBytes;
    if (row_bytes > kMostLdsBytes / rows) return {};

    Patch patch{.data = static_cast<const std::uint16_t*>(factor.matrix.data),
                .pixel_stride = pixel_stride_of(factor.matrix),
                .all_octets = factor.all_octets,
                .lengths = {},
                .steps = {},
                .octets = Divisor(octets),
                .width = Divisor(static_cast<int>(width)),
                .rows = static_cast<int>(rows),
                .chunks_in_row = static_cast<int>(strips.in_tile * width * octets),
                .pixel_bytes = pixel_chunks * kChunkBytes,
                .strip_bytes = static_cast<int>(strip_chunks * kChunkBytes),
                .row_bytes = static_cast<int>(row_bytes)};
    std::ranges::copy(factor.lengths, patch.lengths);
    std::ranges::copy(factor.steps, patch.steps);
    return patch;
}

int resident_blocks(long_index_t lds_bytes, int threads, int most_threads,
                    const runtime::Device& device) {
    if (lds_bytes > lds_limit(device)) return 0;
    if (is_amd(device)) return 1;
    const std::string_view chip = figures_of(device).architecture;
    const int unit_kib = chip == "sm_90" ? 228 : chip == "sm_80" ? 164 : 100;
    // The system keeps 1 KiB for each block.
    return std::min(unit_kib / static_cast<int>(ceil_div(lds_bytes, 1 << 10) + 1),
                    most_threads / threads);
}

Refusal too_large_a_window(const core::Geometry& geometry) {
    const auto along_axes = [&](int core::WindowAxis::* member) {
        return std::to_string(geometry.axes[kZ].*member) + "x" +
               std::to_string(geometry.axes[kY].*member) + "x" +
               std::to_string(geometry.axes[kX].*member);
    };
    return {"a filter of " + along_axes(&core::WindowAxis::taps) + " with strides " +
            along_axes(&core::WindowAxis::step) + " and dilations " +
            along_axes(&core::WindowAxis::dilation) + " does not fit in shared memory"};
}

}  // namespace ck::gpu::narrow

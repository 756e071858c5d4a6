// E = epilogue(A B, Ds) for 16-bit and 8-bit factors, by wgmma and TMA.
//
// Blocks are persistent. In each, two producer warps stream steps of A and B through a ring in
// shared memory, and one to three consumer warpgroups keep a tile's sums in registers until they
// write E. A cluster may share its loads and split K. A convolution has producers of its own.
//
// TMA must be able to address A and B: the host repacks those that it cannot. It reads zeros beyond
// their edges, so any size works. The Ds and E may have any strides.
#pragma once

#include "hopper/convolution/correlating_producer.cuh"
#include "hopper/convolution/sliding_producer.cuh"
#include "hopper/pipeline/consumer.cuh"
#include "hopper/pipeline/producer.cuh"
#include "hopper/tile_table.hpp"

namespace ck::hopper {

// Three warpgroups start with 168 registers a thread, and four with 128. The total may not grow.
template <Tile tile>
inline constexpr int kConsumerRegisters = tile.consumers() == 3        ? 160
                                          : tile.sum_registers() > 128 ? 240
                                          : tile.normalizes()          ? 232
                                                                       : 224;
template <Tile tile>
inline constexpr int kProducerRegisters =
    tile.consumers() == 3 ? 4 * 128 - 3 * kConsumerRegisters<tile>
                          : 3 * 168 - 2 * kConsumerRegisters<tile>;

template <Tile tile>
using ProducerFor = std::conditional_t<
    tile.slides(), SlidingProducer<tile>,
    std::conditional_t<tile.correlates(), CorrelatingProducer<tile>, Producer<tile>>>;

template <int kRow>
struct Argument : ParamsFor<kTiles[kRow]> {};

/// `kRow` names the tile, because nvcc cannot launch a kernel with a struct as a template argument.
template <core::ElementType kType, int kRow>
__global__ void __launch_bounds__(kTiles[kRow].threads(), 1)
    matmul_kernel(const __grid_constant__ Argument<kRow> params) {
    constexpr Tile tile = kTiles[kRow];
    const SharedMemory<tile> shared(params);
    const Schedule<tile> schedule(params);
    const int warp = warp_index();
    const int factor = warp - tile.consumer_warps();
    const bool is_producer = factor == 0 || factor == 1;

    let_next_kernel_start();
    if (tile.duty != Duty::Grouped && is_producer && elect_one()) {
        prefetch_tensor_map(params.product.maps[factor]);
    }
    shared.init_barriers(warp);
    if (params.cluster.size() > 1) {  // No block may signal another's barriers before they exist.
        cluster_arrive_relaxed();
        cluster_wait();
    }
    __syncthreads();

    if (warp >= tile.consumer_warps()) {
        if constexpr (tile.moves_registers()) release_registers<kProducerRegisters<tile>>();
        if (is_producer) ProducerFor<tile>(params, schedule, factor).run(shared);
        if constexpr (tile.normalizes()) {
            if (!is_producer) Normalizer<tile>(params, schedule, shared, warp).prepare(factor == 3);
        }
        if (tile.may_split_k() &&
            params.cluster.k > 1) {  // The consumers' exchange of sums counts every thread.
            cluster_arrive_relaxed();
            cluster_wait();
        }
    } else {
        if constexpr (tile.moves_registers()) claim_registers<kConsumerRegisters<tile>>();
        if constexpr (tile.duty == Duty::Batched || tile.slides()) {
            if (params.prefetches && warp < 2) ProducerFor<tile>(params, schedule, warp).prefetch();
        }
        Consumer<kType, tile>(params, schedule, shared, warp).run();
    }
}

template <core::ElementType kType, Duty kDuty, int kRow = 0>
void fill_rows(EntryPoints& entries) {
    if constexpr (kRow < kTiles.size()) {
        if constexpr (kTiles[kRow].factors == factors_of(kType) && kTiles[kRow].duty == kDuty) {
            entries[kRow] = reinterpret_cast<const void*>(&matmul_kernel<kType, kRow>);
        }
        fill_rows<kType, kDuty, kRow + 1>(entries);
    }
}

template <core::ElementType kType, Duty kDuty>
EntryPoints entry_points() {
    EntryPoints entries{};
    fill_rows<kType, kDuty>(entries);
    return entries;
}

}  // namespace ck::hopper

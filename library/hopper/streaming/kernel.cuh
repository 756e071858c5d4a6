// E = epilogue(A B, Ds) in one pass, for factors that TMA cannot read or wgmma cannot multiply as
// they are. It suits products that are bound by memory or by their launch.
//
// One factor is "wide" and the other "thin". The wide one may hold bytes, and goes to wgmma through
// registers. A block owns a tile of 64 to 256 of its rows by 16 to 128 of the thin one's. K is
// split among the block's teams and the cluster's blocks.
//
// Each factor must be contiguous along one axis, with any stride along the other and any alignment.
// The Ds and E may have any strides.
#pragma once

#include "hopper/streaming/consumer.cuh"
#include "hopper/streaming/finisher.cuh"
#include "hopper/streaming/producer.cuh"

namespace ck::hopper::streaming {

template <core::ElementType kType, int kThin>
__global__ void __launch_bounds__(most_warpgroups(kThin) * kThreadsForWarpgroup, 1)
    streaming_kernel(const __grid_constant__ Params params) {
    extern __shared__ __align__(kSwizzleBytes) std::byte memory[];
    const auto shared = static_cast<SharedAddress>(__cvta_generic_to_shared(memory));
    let_next_kernel_start();
    const int warp = warp_index();
    const int producer = warp - 4 * params.teams * params.team_warpgroups.value();
    if (warp == 0) init_barriers(params, shared);
    if (producer == 0 && elect_one()) {
        if (is_box(params.wide.reading)) prefetch_tensor_map(params.wide_map);
        if (is_box(params.thin.reading)) prefetch_tensor_map(params.thin_map);
    }
    __syncthreads();

    const Place place(params);
    const Finisher finisher(params, place, shared);
    const bool is_split = params.cluster_blocks > 1;
    float sums[kThin / 2];
    if (producer >= 0) {
        Producer(params, place, Post(params, shared, producer)).run();
    } else {
        if (params.d_count > 0) finisher.prefetch_operands();
        Consumer<kType, kThin>(params, place, Post(params, shared, warp / 4), warp % 4, sums)
            .multiply();
    }
    // The sums and the inbox take the place of the rings, once every warp has left them.
    if (is_split) cluster_arrive_relaxed();
    __syncthreads();
    if (producer < 0) finisher.deposit(Post(params, shared, warp / 4), warp % 4, sums);
    __syncthreads();
    // racecheck can miss that barrier in the producers, which have just passed another.
    __syncthreads();
    if (is_split) {
        cluster_wait();
        finisher.exchange();
    }
    wait_for_previous_kernel();  // So far only the producers have.
    finisher.finish();
}

template <core::ElementType kType>
EntryPoints entry_points() {
    return []<std::size_t... kIndices>(std::index_sequence<kIndices...>) {
        return EntryPoints{
            reinterpret_cast<const void*>(&streaming_kernel<kType, kThinRows[kIndices]>)...};
    }(std::make_index_sequence<kThinRows.size()>());
}

}  // namespace ck::hopper::streaming

// The kernel's shared memory: the barriers, each consumer warp's own buffers, and a ring of stages
// that each hold one step of A and B.
#pragma once

#include "hopper/params.hpp"
#include "hopper/ptx.cuh"

namespace ck::hopper {

/// A stage, with the parity of the lap that its barriers are on.
struct RingPosition {
    int index = 0;
    int parity = 0;

    CK_DEVICE void advance(int stages) {
        if (++index == stages) {
            index = 0;
            parity ^= 1;
        }
    }

    CK_DEVICE void skip(int count, int stages) {
        const auto target = static_cast<unsigned>(index + count);
        index = static_cast<int>(target % stages);
        parity ^= static_cast<int>(target / stages % 2);
    }
};

template <Tile tile>
class SharedMemory {
  public:
    CK_DEVICE SharedMemory() {
        extern __shared__ __align__(kSwizzleBytes) std::byte memory[];
        start_ = uniform(static_cast<SharedAddress>(__cvta_generic_to_shared(memory)));
    }

    CK_DEVICE SharedAddress ring() const { return start_ + tile.ring_offset(); }
    /// Both producers have loaded the stage.
    CK_DEVICE Barrier full(int stage) const { return {start_ + stage * Barrier::kBytes}; }
    /// Every block that shares this one's loads has finished with the stage.
    CK_DEVICE Barrier empty(int stage) const { return full(kMaxStages + stage); }
    CK_DEVICE SharedAddress gammas_and_betas() const { return start_ + kBarrierBytes; }
    CK_DEVICE Barrier gammas_and_betas_came() const { return {gammas_and_betas() + tile.n * 8}; }
    CK_DEVICE SharedAddress buffers_of(int warp) const {
        return start_ + tile.warps_offset() + warp * tile.warp_bytes();
    }
    /// The moments of the warp's rows have come from every block. Two barriers take turns.
    CK_DEVICE Barrier moments_came(int warp, int turn) const {
        return {buffers_of(warp) + tile.moments_offset() + turn * Barrier::kBytes};
    }

    /// Called by every warp, because one init takes 40 ns. The cluster must then synchronise.
    CK_DEVICE void init_barriers(const Params& params, int warp) const {
        if (!elect_one()) return;
        CK_NO_UNROLL
        for (int stage = warp; stage < params.stages; stage += tile.warps()) {
            full(stage).init(2);
            empty(stage).init(tile.warps_per_tile() * params.cluster.sharers());
        }
        if (tile.normalizes() && warp < tile.consumer_warps()) {
            moments_came(warp, 0).init(1);
            moments_came(warp, 1).init(1);
        }
        if (tile.normalizes() && warp == tile.consumer_warps())
            gammas_and_betas_came().init(2 * 32);
        publish_barrier_inits();
    }

  private:
    SharedAddress start_;
};

}  // namespace ck::hopper

// A consumer: a warpgroup that multiplies the ring's stages into sums, then finishes them.
#pragma once

#include "hopper/epilogue.cuh"
#include "hopper/shared_memory.cuh"

namespace ck::hopper {

// Named barriers. __syncthreads has 0.
inline constexpr int kRingDrainedBarrier = 1;
inline constexpr int kTurnBarrier = 2;  ///< And the next, for the second consumer.

template <class T, Tile tile>
class Consumer {
  public:
    CK_DEVICE Consumer(const Params& params, const Schedule<tile>& schedule,
                       const SharedMemory<tile>& shared, int warp)
        : params_(params), schedule_(schedule), shared_(shared), warp_(warp) {}

    CK_DEVICE void run() {
        int unit = schedule_.first_unit;
        if (kPingPong && consumer() == 1) skip(unit);
        while (schedule_.has(unit)) {
            Corner corner = schedule_.corner(unit);
            corner.row += first_row() + warp_ % 4 * kChunkRows;
            Epilogue<T, tile> epilogue(params_, shared_.buffers_of(warp_), corner);
            // A cluster's last tile may lie wholly outside the matrix.
            const bool inside = corner.row < params_.m && corner.column < params_.n;
            const bool finishes = inside && owns_rows();
            wait_for_previous_kernel();
            // wgmma could ignore the old sums instead, but ptxas would keep them all alive.
            Sums sums{};
            pin_sums(sums);
            const int lead =
                tile.crew == Crew::Cooperative ? max(schedule_.steps - kStepsAfterLoads, 0) : 0;
            if (lead > 0) multiply_in_layout(sums, lead, false);
            if (finishes) epilogue.start_loads();
            if (kPingPong && unit != schedule_.first_unit) {
                named_barrier_sync(kTurnBarrier + consumer(), 256);
            }
            unit = schedule_.after(unit);

            multiply_in_layout(sums, schedule_.steps - lead, kPingPong && schedule_.has(unit));
            if (!kPingPong && params_.cluster.k > 1) add_other_parts(sums, inside);
            if (finishes) epilogue.finish(sums);
            if (kPingPong) skip(unit);
        }
    }

  private:
    using Sums = typename Epilogue<T, tile>::Sums;
    static constexpr bool kPingPong = tile.crew == Crew::PingPong;
    /// Cooperating consumers load the Ds only this many steps before the end, so that A and B come
    /// first. It saves up to 10% of a one-wave problem on an H100.
    static constexpr int kStepsAfterLoads = 6;

    CK_DEVICE int first_row() const { return kPingPong ? 0 : consumer() * tile.consumer_rows(); }
    CK_DEVICE int consumer() const { return warp_ / 4; }

    /// When K is split, the blocks share out the warps' rows.
    CK_DEVICE bool owns_rows() const {
        return (warp_ & (params_.cluster.k - 1)) == schedule_.rank_k;
    }

    /// Passes over a unit that the other consumer computes.
    CK_DEVICE void skip(int& unit) {
        unit = schedule_.after(unit);
        position_.skip(schedule_.steps, params_.stages);
    }

    /// A layout is a flag in the instruction, so each has its own loop. They share all the rest.
    CK_DEVICE void multiply_in_layout(Sums& sums, int steps, bool pass_turn) {
        const bool b_k_major = params_.factors[1].k_major;
        if (params_.factors[0].k_major) {
            return b_k_major ? multiply<true, true>(sums, steps, pass_turn)
                             : multiply<true, false>(sums, steps, pass_turn);
        }
        return b_k_major ? multiply<false, true>(sums, steps, pass_turn)
                         : multiply<false, false>(sums, steps, pass_turn);
    }

    template <bool kAKMajor, bool kBKMajor>
    CK_DEVICE void multiply(Sums& sums, int steps, bool pass_turn) {
        using A = SharedOperand<kAKMajor, kWgmmaM>;
        using B = SharedOperand<kBKMajor, tile.b_span()>;
        const A first_a(shared_.ring() + first_row() * kStepBytes);
        const B first_b(shared_.ring() + params_.factors[1].stage_offset);
        const SharedAddress signals = signal_target();
        const auto release = [&](int stage) {
            if (signals != 0) Barrier{signals + stage * Barrier::kBytes}.arrive();
        };
        int previous = -1;
        CK_NO_UNROLL
        do {
            const A a = first_a.after(position_.index * params_.stage_bytes);
            const B b = first_b.after(position_.index * params_.stage_bytes);
            shared_.full(position_.index).wait(position_.parity);
            wgmma_begin();
            CK_UNROLL
            for (int k = 0; k < kStepK; k += kWgmmaK) {
                CK_UNROLL
                for (int slab = 0; slab < tile.slabs(); ++slab) {
                    wgmma<T, tile.n>(sums + slab * tile.n / 2,
                                     a.after(slab * kWgmmaM * kStepBytes).at_k(k), b.at_k(k));
                }
            }
            wgmma_commit();
            wgmma_wait<1>();
            if (previous >= 0) release(previous);
            previous = position_.index;
            position_.advance(params_.stages);
        } while (--steps > 0);

        if (pass_turn) named_barrier_arrive(kTurnBarrier + 1 - consumer(), 256);
        wgmma_wait<0>();
        pin_sums(sums);
        release(previous);
    }

    /// Lane i tells the ith block that shares the loads when this warp has finished with a stage.
    /// This is that block's first `empty` barrier, or 0 in the other lanes.
    CK_DEVICE SharedAddress signal_target() const {
        const int rank = schedule_.rank_of(0, 0, schedule_.rank_k) + lane_index();
        return held(lane_index() < params_.cluster.sharers()
                        ? in_block(shared_.empty(0).address, rank)
                        : 0);
    }

    /// Split K: a warp that finishes rows collects their other parts, in f32 and in a fixed order.
    /// The block has no further tile, so the ring is free to carry them.
    CK_DEVICE void add_other_parts(Sums& sums, bool inside) const {
        constexpr int kVectors = tile.sums_per_thread() / 4;
        constexpr int kVectorPitch = 32 * sizeof(float4);
        const SharedAddress part =
            shared_.ring() + warp_ * kVectors * kVectorPitch + lane_index() * sizeof(float4);

        named_barrier_sync(kRingDrainedBarrier, 32 * tile.consumer_warps());
        if (inside && !owns_rows()) {
            CK_UNROLL
            for (int i = 0; i < kVectors; ++i) {
                shared_at<float4>(part + i * kVectorPitch) = {sums[4 * i], sums[4 * i + 1],
                                                              sums[4 * i + 2], sums[4 * i + 3]};
            }
        }
        cluster_arrive();
        cluster_wait();
        if (!inside || !owns_rows()) return;
        CK_NO_UNROLL
        for (int other = 1; other < params_.cluster.k; ++other) {
            const SharedAddress remote = in_block(
                part,
                schedule_.rank_of(schedule_.rank_m, schedule_.rank_n, schedule_.rank_k ^ other));
            CK_UNROLL
            for (int i = 0; i < kVectors; ++i) {
                const float4 v = load_from_cluster(remote + i * kVectorPitch);
                sums[4 * i] += v.x;
                sums[4 * i + 1] += v.y;
                sums[4 * i + 2] += v.z;
                sums[4 * i + 3] += v.w;
            }
        }
    }

    const Params& params_;
    const Schedule<tile>& schedule_;
    const SharedMemory<tile>& shared_;
    int warp_;
    RingPosition position_;
};

}  // namespace ck::hopper

// A consumer: a warpgroup that multiplies the ring's stages into sums, then finishes them.
#pragma once

#include "hopper/convolution/channel_table.cuh"
#include "hopper/convolution/gradient_part.cuh"
#include "hopper/epilogue/epilogue.cuh"
#include "hopper/epilogue/normalizer.cuh"

namespace ck::hopper {

// Named barriers. __syncthreads has 0.
inline constexpr int kTurnBarrier = 1;  ///< And the next, for the second consumer.

template <core::ElementType kType, Tile tile>
class Consumer {
  public:
    CK_DEVICE Consumer(const ParamsFor<tile>& params, const Schedule<tile>& schedule,
                       const SharedMemory<tile>& shared, int warp)
        : params_(params), schedule_(schedule), shared_(shared), warp_(warp) {}

    CK_DEVICE void run() {
        Normalizer<tile> normalizer(params_, schedule_, shared_, warp_);
        Unit unit = schedule_.first();
        if (kPingPong && consumer() == 1) skip(unit);
        while (schedule_.has(unit)) {
            const Target target = target_of(unit);
            const Epilogue<kType, tile> epilogue(params_.epilogue, target,
                                                 shared_.buffers_of(warp_));
            // A cluster's last tile may lie wholly outside the matrix.
            const bool inside =
                tile.scatters_chunks() || (target.rows_left() > 0 && target.columns_left() > 0);
            const bool finishes = inside && owns_rows() && !leaves_parts();
            const int steps = schedule_.steps(unit);
            wait_for_previous_kernel();
            // wgmma could ignore the old sums instead, but ptxas would keep them all alive.
            Sums sums{};
            pin_sums(sums);
            if constexpr (kPingPong) {
                if (finishes) epilogue.start_loads();
                if (!schedule_.is_first(unit)) named_barrier_sync(kTurnBarrier + consumer(), 256);
            }
            const int lead = leading_steps(steps);
            if (lead > 0) multiply_in_width(sums, lead, false);
            if (tile.duty == Duty::Complex && unit.matrix == 0) {  // So far they are Ai Bi.
                CK_UNROLL
                for (Sum& sum : sums) sum = -sum;
            }
            if (!kPingPong && finishes) epilogue.start_loads();
            multiply_in_width(sums, steps - lead, kPingPong && !schedule_.is_last(unit));
            if (tile.may_split_k() && params_.cluster.k > 1) add_other_parts(sums, inside);
            if constexpr (tile.slides() && !tile.has_bytes()) {
                if (finishes && params_.channel_table.values != nullptr) [[unlikely]] {
                    apply_channel_table<tile>(params_.channel_table, target, sums);
                }
            }
            if constexpr (tile.correlates()) {
                if (leaves_parts() && owns_rows()) {
                    store_gradient_part<tile>(params_, target, shared_.buffers_of(warp_), sums);
                }
            }
            if constexpr (tile.normalizes()) {
                if (finishes) epilogue.finish_normalized(sums, normalizer);
            } else {
                if (finishes) epilogue.finish(sums);
            }
            unit = schedule_.after(unit);
            if (kPingPong && schedule_.has(unit)) skip(unit);
        }
    }

  private:
    using Sum = SumOf<kType>;
    using Sums = Sum[tile.sums_per_thread()];
    using Piece = Sum[tile.piece_columns() / 2];
    static constexpr bool kInPieces = tile.factors == Factors::Float8;
    static constexpr bool kPingPong = tile.crew == Crew::PingPong;
    /// Cooperating consumers load the Ds only this many steps before the end, so that A and B come
    /// first. It saves up to 10% of a one-wave problem on an H100. The second loads half as early,
    /// so that one multiplies while the other pauses, which saves 4% more.
    static constexpr int kStepsAfterLoads = 6;

    CK_DEVICE Target target_of(Unit unit) const {
        Corner corner = schedule_.corner(unit);
        const gpu::Output& tensors = schedule_.product(unit).tensors;
        Corner end{tensors.m, tensors.n};
        if constexpr (tile.is_movable()) {
            const int rows = tensors.m - (unit.matrix < params_.skew.full_classes ? 0 : 1);
            end = {min(rows, corner.row + params_.spacing.m),
                   min(tensors.n, corner.column + params_.spacing.n)};
        }
        corner.row += first_row() + warp_ % 4 * kChunkRows;
        Target target{tensors, params_.folds, schedule_.batch_place(unit), corner, end};
        if constexpr (tile.slides()) {
            const int own = lane_index() / kChunkRows * kWgmmaM + lane_index() % kChunkRows;
            CK_UNROLL
            for (int slab = 0; slab < tile.slabs(); slab += 2) {
                target.e_rows[slab / 2] =
                    e_row_at(params_, unit.phase, corner.row + slab * kWgmmaM + own);
            }
            target.corner.row = 0;
        }
        if constexpr (tile.correlates()) target.tap_boxes = &params_.boxes;
        return target;
    }

    CK_DEVICE bool leaves_parts() const {
        if constexpr (tile.correlates()) return params_.parts > 1;
        return false;
    }

    /// The main loop pauses after these.
    CK_DEVICE int leading_steps(int steps) const {
        if (tile.duty == Duty::Complex) return steps / 2;
        if (tile.correlates()) return 0;
        if (tile.crew != Crew::Cooperative) return 0;
        return max(steps - (kStepsAfterLoads >> consumer()), 0);
    }

    CK_DEVICE int first_row() const { return kPingPong ? 0 : consumer() * tile.consumer_rows(); }
    CK_DEVICE int consumer() const { return warp_ / 4; }

    /// When K is split, the blocks share out the warps' rows.
    CK_DEVICE bool owns_rows() const {
        return !tile.may_split_k() || (warp_ & (params_.cluster.k - 1)) == schedule_.rank_z;
    }

    /// Passes over a unit that the other consumer computes.
    CK_DEVICE void skip(Unit& unit) {
        position_.skip(schedule_.steps(unit), params_.stages);
        if constexpr (tile.slides()) {
            a_slot_.skip(schedule_.steps(unit) / params_.walk.shared_taps, params_.a_slots);
        }
        unit = schedule_.after(unit);
    }

    /// Where in the ring the next step's A starts.
    CK_DEVICE int take_a_offset([[maybe_unused]] int row_bytes) {
        if constexpr (tile.slides()) {
            const int offset = a_slot_.index * params_.factors[0].step_bytes +
                               shared_tap_ * params_.walk.tap_offsets[0] * row_bytes;
            if (++shared_tap_ == params_.walk.shared_taps) {
                shared_tap_ = 0;
                a_slot_.advance(params_.a_slots);
            }
            return offset;
        }
        return position_.index * params_.stage_bytes;
    }

    /// Taps that share a load of x are boxes of B that overlap.
    template <class B>
    CK_DEVICE B first_b_step() const {
        const SharedAddress start = shared_.ring() + params_.factors[1].stage_offset;
        if constexpr (tile.correlates()) {
            if (params_.walk.shared_taps > 1) {
                return B(start, params_.walk.tap_offsets[0] * kStepBytes);
            }
        }
        return B(start);
    }

    CK_DEVICE void multiply_in_width(Sums& sums, int steps, bool pass_turn) {
        if (tile.narrow_n() < tile.n && params_.spacing.n <= tile.narrow_n()) {
            multiply_in_layout<tile.narrow_n()>(sums, steps, pass_turn);
        } else {
            multiply_in_layout<tile.n>(sums, steps, pass_turn);
        }
    }

    /// A layout is a flag in the instruction, so each has its own loop. They share all the rest.
    template <int kN>
    CK_DEVICE void multiply_in_layout(Sums& sums, int steps, bool pass_turn) {
        if constexpr (tile.has_bytes()) {
            multiply<kN, true, true>(sums, steps, pass_turn);
        } else if constexpr (tile.correlates()) {
            multiply<kN, false, false>(sums, steps, pass_turn);
        } else if (const bool b_k_major = params_.factors[1].k_major;
                   tile.slides() || params_.factors[0].k_major) {
            b_k_major ? multiply<kN, true, true>(sums, steps, pass_turn)
                      : multiply<kN, true, false>(sums, steps, pass_turn);
        } else {
            b_k_major ? multiply<kN, false, true>(sums, steps, pass_turn)
                      : multiply<kN, false, false>(sums, steps, pass_turn);
        }
    }

    template <int kN, bool kAKMajor, bool kBKMajor, int kSlices = kWgmmasInStep>
    CK_DEVICE void multiply(Sums& sums, int steps, bool pass_turn) {
        if constexpr (tile.slides() && kSlices == kWgmmasInStep) {
            if (params_.depth_bytes < kStepBytes) {
                return params_.depth_bytes == kStepBytes / 2
                           ? multiply<kN, kAKMajor, kBKMajor, 2>(sums, steps, pass_turn)
                           : multiply<kN, kAKMajor, kBKMajor, 1>(sums, steps, pass_turn);
            }
        }
        using A = SharedOperand<kAKMajor, kWgmmaM, kSlices>;
        using B = SharedOperand<kBKMajor, tile.b_span(), kSlices>;
        const A first_a(shared_.ring() + first_row() * A::kDepthBytes);
        const B first_b = first_b_step<B>();
        const SharedAddress signals = signal_target();
        const auto release = [&](int stage) {
            if (signals != 0) Barrier{signals + stage * Barrier::kBytes}.arrive();
        };
        [[maybe_unused]] Piece piece{};
        if constexpr (kInPieces) pin_sums(piece);
        [[maybe_unused]] int previous = -1;
        CK_NO_UNROLL
        do {
            const A a = first_a.after(take_a_offset(A::kDepthBytes));
            const B b = first_b.after(position_.index * params_.stage_bytes);
            shared_.full(position_.index).wait(position_.parity);
            if constexpr (kInPieces) {
                add_step_in_pieces(sums, piece, a, b, [&] { release(position_.index); });
            } else {
                start_step<kN, kSlices>(sums, a, b);
                wgmma_wait<1>();
                if (previous >= 0) release(previous);
                previous = position_.index;
            }
            position_.advance(params_.stages);
        } while (--steps > 0);

        if (pass_turn) named_barrier_arrive(kTurnBarrier + 1 - consumer(), 256);
        if constexpr (!kInPieces) {
            wgmma_wait<0>();
            pin_sums(sums);
            release(previous);
        }
    }

    template <int kN, int kSlices, class A, class B>
    static CK_DEVICE void start_step(Sums& sums, A a, B b) {
        wgmma_begin();
        CK_UNROLL
        for (int slice = 0; slice < kSlices; ++slice) {
            CK_UNROLL
            for (int slab = 0; slab < tile.slabs(); ++slab) {
                wgmma<kType, kN>(sums + slab * tile.n / 2,
                                 a.after(slab * kWgmmaM * A::kDepthBytes).slice(slice),
                                 b.slice(slice));
            }
        }
        wgmma_commit();
    }

    /// See `Tile::piece_columns`.
    template <class A, class B, class Release>
    static CK_DEVICE void add_step_in_pieces(Sums& sums, Piece& piece, A a, B b, Release release) {
        static_assert(tile.slabs() == 1);
        constexpr int kColumns = tile.piece_columns();
        CK_UNROLL
        for (int column = 0; column < tile.n; column += kColumns) {
            const B part = b.after(column * kStepBytes);
            wgmma_begin();
            wgmma<kType, kColumns, false>(piece, a, part);
            CK_UNROLL
            for (int slice = 1; slice < kWgmmasInStep; ++slice) {
                wgmma<kType, kColumns>(piece, a.slice(slice), part.slice(slice));
            }
            wgmma_commit();
            wgmma_wait<0>();
            pin_sums(piece);
            if (column + kColumns == tile.n) release();
            CK_UNROLL
            for (int i = 0; i < kColumns / 2; ++i) sums[column / 2 + i] += piece[i];
            pin_sums(sums);  // The next piece overwrites this one.
        }
    }

    /// Lane i tells the ith block that shares the loads when this warp has finished with a stage.
    /// This is that block's first `empty` barrier, or 0 in the other lanes.
    CK_DEVICE SharedAddress signal_target() const {
        const int rank = schedule_.rank_of(0, 0, schedule_.rank_z) + lane_index();
        return held(lane_index() < params_.cluster.sharers()
                        ? in_block(shared_.empty(0).address, rank)
                        : 0);
    }

    /// Split K: each warp sends its sums to the block that finishes its rows, which adds them
    /// unrounded and in a fixed order. The blocks have no further tile, so their rings are free.
    CK_DEVICE void add_other_parts(Sums& sums, bool inside) const {
        using Quad = std::conditional_t<is_same_v<Sum, int>, int4, float4>;
        constexpr int kVectors = tile.sums_per_thread() / 4;
        constexpr int kVectorPitch = 32 * sizeof(uint4);
        constexpr int kPartBytes = kVectors * kVectorPitch;
        const int others = params_.cluster.k - 1;
        const int owner = warp_ & others;
        const int place = warp_ >> __popc(others);  // Among the owner's warps that finish rows.
        const SharedAddress parts =
            shared_.ring() + place * others * kPartBytes + lane_index() * sizeof(uint4);

        cluster_arrive_relaxed();  // This warp has finished with the ring.
        if (owns_rows() && elect_one()) {
            shared_.parts_came().arrive_expecting(inside ? others * kPartBytes : 0);
        }
        cluster_wait();
        if (!inside) return;
        if (!owns_rows()) {
            const int rank = schedule_.rank_of(schedule_.rank_m, schedule_.rank_n, owner);
            const SharedAddress to =
                in_block(parts + ((schedule_.rank_z ^ owner) - 1) * kPartBytes, rank);
            const Barrier came{in_block(shared_.parts_came().address, rank)};
            CK_UNROLL
            for (int i = 0; i < kVectors; ++i) {
                const Quad v{sums[4 * i], sums[4 * i + 1], sums[4 * i + 2], sums[4 * i + 3]};
                send_to_cluster(to + i * kVectorPitch, bit_cast<uint4>(v), came);
            }
            return;
        }
        shared_.parts_came().wait(0);
        CK_NO_UNROLL
        for (int other = 0; other < others; ++other) {
            CK_UNROLL
            for (int i = 0; i < kVectors; ++i) {
                const Quad v = shared_at<Quad>(parts + other * kPartBytes + i * kVectorPitch);
                sums[4 * i] += v.x;
                sums[4 * i + 1] += v.y;
                sums[4 * i + 2] += v.z;
                sums[4 * i + 3] += v.w;
            }
        }
    }

    const ParamsFor<tile>& params_;
    const Schedule<tile>& schedule_;
    const SharedMemory<tile>& shared_;
    int warp_;
    RingPosition position_;
    RingPosition a_slot_;  ///< Of a sliding tile, with the next tap that reads it.
    int shared_tap_ = 0;
};

}  // namespace ck::hopper

// From the teams' sums, through shared memory, to E. They are added in a fixed order: first a
// block's teams, and then a cluster's blocks.
#pragma once

#include "gpu/epilogue/finish.hpp"
#include "hopper/streaming/reader.cuh"

namespace ck::hopper::streaming {

class Finisher {
  public:
    CK_DEVICE Finisher(const Params& params, const Place& place, SharedAddress shared)
        : params_(params),
          batch_(place.batch),
          first_row_(params.is_a_wide ? place.wide_row : place.thin_row),
          first_column_(params.is_a_wide ? place.thin_row : place.wide_row),
          shared_(shared) {}

    /// The epilogue waits for each D in turn, so they had better be in L2 by then.
    CK_DEVICE void prefetch_operands() const {
        const int run = own_first() + static_cast<int>(threadIdx.x);
        const gpu::RunPlaces<1> place = place_of(run);
        if (run >= own_end() || place.columns[0] >= static_cast<unsigned>(params_.output.n)) return;
        CK_NO_UNROLL
        for (int index = 0; index < params_.d_count; ++index) {
            const core::InputMatrix& d = params_.output.ds[index];
            const long_index_t offset =
                d.offset(batch_) + d.offset(place.rows[0], place.columns[0]);
            gpu::prefetch(static_cast<const std::byte*>(d.data) + offset * params_.d_bytes[index]);
        }
    }

    /// Leaves a warp's sums in shared memory, as they will lie in E.
    template <int kSums>
    CK_DEVICE void deposit(const Post& post, int warp, const float (&own)[kSums]) const {
        const int thin_rows = params_.thin.rows - (params_.is_a_wide ? first_column_ : first_row_);
        const int pitch = params_.sums.pitch;
        const int wide_stride = params_.is_a_wide ? pitch : sizeof(float);
        const int thin_stride = params_.is_a_wide ? sizeof(float) : pitch;
        const SharedAddress corner = sums() + post.team * params_.sums.team_bytes +
                                     (post.member * kWarpgroupRows + 16 * warp) * wide_stride +
                                     lane_index() % 4 * 2 * thin_stride;
        CK_UNROLL
        for (int first = 0; first < 2 * kSums; first += 8) {
            if (first >= thin_rows) return;
            CK_UNROLL
            for (int i = 0; i < 4; ++i) {
                shared_at<float>(corner +
                                 Reader::row_of(params_.wide.reading, i / 2) * wide_stride +
                                 (first + i % 2) * thin_stride) = own[first / 2 + i];
            }
        }
    }

    /// Sends each run to the block that finishes it, and waits for this block's.
    CK_DEVICE void exchange() const {
        if (threadIdx.x == 0) {
            const int own_runs = max(0, own_end() - own_first());
            delivery().arrive_expecting(own_runs * params_.cluster_blocks * kRunBytes);
        }
        CK_NO_UNROLL
        for (int run = static_cast<int>(threadIdx.x); run < runs(); run += blockDim.x) {
            float values[gpu::kRunLength];
            add(teams_terms(run), values);
            int owner = run;
            const int index = params_.sums.share.take_digit(owner);
            const SharedAddress to = in_block(inbox(rank_in_cluster(), index), owner);
            CK_UNROLL
            for (int half = 0; half < 2; ++half) {
                const float* four = values + 4 * half;
                send_to_cluster(to + half * sizeof(uint4),
                                bit_cast<uint4>(float4{four[0], four[1], four[2], four[3]}),
                                {in_block(delivery().address, owner)});
            }
        }
        delivery().wait(0);
    }

    CK_DEVICE void finish() const {
        CK_NO_UNROLL
        for (int run = own_first() + static_cast<int>(threadIdx.x); run < own_end();
             run += blockDim.x) {
            float values[gpu::kRunLength];
            add(params_.cluster_blocks == 1 ? teams_terms(run) : blocks_terms(run), values);
            gpu::finish<gpu::FastMath>(params_.recipe, params_.output, place_of(run), values);
        }
    }

  private:
    static constexpr int kRunBytes = gpu::kRunLength * sizeof(float);

    /// Evenly spaced runs.
    struct Terms {
        SharedAddress first;
        int spacing;
        int count;
    };

    CK_DEVICE SharedAddress sums() const { return shared_ + kFirstTeamOffset; }
    CK_DEVICE Barrier delivery() const { return delivery_barrier(shared_); }

    CK_DEVICE int runs() const {
        const int tile_rows = params_.is_a_wide ? params_.wide_rows : params_.thin.panel_rows;
        return min(tile_rows, params_.output.m - first_row_) * params_.sums.row_runs.value();
    }
    CK_DEVICE int own_first() const { return rank_in_cluster() * params_.sums.share.value(); }
    CK_DEVICE int own_end() const { return min(runs(), own_first() + params_.sums.share.value()); }

    CK_DEVICE gpu::RunPlaces<1> place_of(int run) const {
        const unsigned column = params_.sums.row_runs.take_digit(run) * gpu::kRunLength;
        return {batch_, {static_cast<unsigned>(first_row_ + run)}, {first_column_ + column}};
    }

    CK_DEVICE SharedAddress inbox(int sender, int index) const {
        return sums() + params_.sums.inbox_offset +
               (sender * params_.sums.share.value() + index) * kRunBytes;
    }

    CK_DEVICE Terms teams_terms(int run) const {
        const int in_row = params_.sums.row_runs.take_digit(run);
        return {sums() + run * params_.sums.pitch + in_row * kRunBytes, params_.sums.team_bytes,
                params_.teams};
    }

    CK_DEVICE Terms blocks_terms(int run) const {
        return {inbox(0, run - own_first()), params_.sums.share.value() * kRunBytes,
                params_.cluster_blocks};
    }

    static CK_DEVICE void add(Terms terms, float (&values)[gpu::kRunLength]) {
        using Quad = gpu::Vector<float, 4>;
        CK_UNROLL
        for (float& value : values) value = 0;
        CK_NO_UNROLL
        for (int term = 0; term < terms.count; ++term, terms.first += terms.spacing) {
            const Quad low = shared_at<Quad>(terms.first);
            const Quad high = shared_at<Quad>(terms.first + sizeof(Quad));
            CK_UNROLL
            for (int i = 0; i < 4; ++i) {
                values[i] += low[i];
                values[4 + i] += high[i];
            }
        }
    }

    const Params& params_;
    core::BatchIndex batch_;
    int first_row_;
    int first_column_;
    SharedAddress shared_;
};

}  // namespace ck::hopper::streaming

// Who works on what. A team is some warpgroups that share a ring of stages and a part of K. Each
// has 64 rows of the wide factor, and all have the same rows of the thin one.
#pragma once

#include "hopper/streaming/params.hpp"
#include "hopper/streaming/ptx.cuh"

namespace ck::hopper::streaming {

/// Where a block's tile lies. Neighbouring blocks share their rows of the wide factor.
struct Place {
    core::BatchIndex batch;
    int thin_row;
    int wide_row;

    CK_DEVICE explicit Place(const Params& params) {
        int index = static_cast<int>(blockIdx.x);
        thin_row = params.thin.tiles.take_digit(index) * params.thin.panel_rows;
        wide_row = params.wide.tiles.take_digit(index) * params.wide_rows;
        batch.inner = params.inner_batch.take_digit(index);
        batch.outer = index;
    }
};

CK_DEVICE int rank_in_cluster() { return static_cast<int>(blockIdx.z); }

/// A panel's rows of a factor, from k = 0. There may be none.
struct Strip {
    const std::byte* origin;
    int rows;

    CK_DEVICE Strip(const Factor& factor, core::BatchIndex batch, int first_row)
        : origin(add_product(factor.data + batch.outer * factor.batch_bytes.outer +
                                 batch.inner * factor.batch_bytes.inner,
                             factor.row_bytes, first_row)),
          rows(min(factor.panel_rows, factor.rows - first_row)) {}
};

CK_DEVICE int place_in_vector(const std::byte* address) {
    return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % kVectorBytes);
}

/// Each stage has two barriers, and one more follows them all.
inline constexpr int kStageBarrierBytes = 2 * Barrier::kBytes;
static_assert(kMostWarpgroups * kMostStages == 32, "a lane initialises a stage's barriers");

CK_DEVICE Barrier delivery_barrier(SharedAddress shared) {
    return {shared + 32 * kStageBarrierBytes};
}

CK_DEVICE void init_barriers(const Params& params, SharedAddress shared) {
    const SharedAddress own = shared + lane_index() * kStageBarrierBytes;
    Barrier{own}.init(32 * params.team_warpgroups.value());
    Barrier{own + Barrier::kBytes}.init(128 * params.team_warpgroups.value());
    if (lane_index() == 0) delivery_barrier(shared).init(1);
    publish_barrier_inits();
}

/// A warpgroup's place in its team, which its producer shares.
struct Post {
    int team;
    int member;
    int first_k;
    SharedAddress memory;  ///< The team's.
    SharedAddress barriers;

    CK_DEVICE Post(const Params& params, SharedAddress shared, int warpgroup) : team(warpgroup) {
        member = params.team_warpgroups.take_digit(team);
        first_k = uniform((rank_in_cluster() * params.teams + team) * params.step_k);
        shared = uniform(shared);
        memory = shared + kFirstTeamOffset + team * params.team_bytes;
        barriers = shared + team * kMostStages * kStageBarrierBytes;
    }

    CK_DEVICE int wide_row(const Place& place) const {
        return place.wide_row + member * kWarpgroupRows;
    }
    CK_DEVICE int wide_offset(const Params& params) const {
        return params.wide.offset + member * params.wide.panel_bytes;
    }
};

/// A way round a team's ring.
class Cursor {
  public:
    CK_DEVICE Cursor(const Params& params, const Post& post) : params_(params), post_(post) {}

    CK_DEVICE SharedAddress stage() const { return post_.memory + index_ * params_.stage_bytes; }
    CK_DEVICE Barrier full() const { return {post_.barriers + index_ * kStageBarrierBytes}; }
    CK_DEVICE Barrier empty() const { return {full().address + Barrier::kBytes}; }
    CK_DEVICE void wait_until_full() const { full().wait(parity_); }
    CK_DEVICE void wait_until_empty() const { empty().wait(parity_ ^ 1); }

    CK_DEVICE void advance() {
        if (++index_ < params_.stages) return;
        index_ = 0;
        parity_ ^= 1;
    }

  private:
    const Params& params_;
    const Post& post_;
    int index_ = 0;
    int parity_ = 0;
};

}  // namespace ck::hopper::streaming

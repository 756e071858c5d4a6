// A producer's side of the ring, whatever it loads.
#pragma once

#include "hopper/pipeline/schedule.cuh"
#include "hopper/pipeline/shared_memory.cuh"

namespace ck::hopper {

/// Calls `visit(box, offset in the stage)` for each box of a step, which `move(box)` leads through.
template <class Visit, class Move>
CK_DEVICE void for_each_box(const Factor& factor, Box box, Visit visit, Move move) {
    int offset = 0;
    CK_NO_UNROLL
    do {
        visit(box, offset);
        move(box);
        offset += factor.box_bytes;
    } while (offset < factor.step_bytes);
}

/// The same for boxes that lie side by side.
template <class Visit>
CK_DEVICE void for_each_box(const Factor& factor, Box first, Visit visit) {
    for_each_box(factor, first, visit, [&](Box& box) { box.column += factor.box_columns; });
}

template <Tile tile>
class Feeder {
  public:
    /// `index` is 0 for A and 1 for B.
    CK_DEVICE Feeder(const Params& params, const Schedule<tile>& schedule,
                     const SharedMemory<tile>& shared, int index)
        : params_(params),
          shared_(shared),
          sharers_(sharer_mask(params.cluster, schedule, index == 0)),
          first_(shared.ring() + params.factors[index].stage_offset +
                 slice_of(schedule, index) * params.factors[index].slice_bytes) {}

    /// Which slice of the factor's boxes this block loads.
    static CK_DEVICE int slice_of(const Schedule<tile>& schedule, int index) {
        return index == 0 ? schedule.rank_n : schedule.rank_m;
    }

    /// Waits for the next stage to be free. One lane then calls `load(destination)`, and `bytes`
    /// must come to each block from the sharers together.
    template <class Load>
    CK_DEVICE void fill(int bytes, Load load) {
        fill_at(position_.index * params_.stage_bytes, bytes, load);
    }

    /// The same for a factor whose place in the ring does not follow from the stage.
    template <class Load>
    CK_DEVICE void fill_at(int offset, int bytes, Load load) {
        const Destination to{first_ + offset, shared_.full(position_.index), sharers_};
        shared_.empty(position_.index).wait(position_.parity ^ 1);
        if (elect_one()) {
            to.done.arrive_expecting(bytes);
            load(to);
        }
        position_.advance(params_.stages);
    }

    /// This block must outlive the other blocks' signals to it.
    CK_DEVICE void drain() {
        for (int stage = 0; params_.cluster.sharers() > 1 && stage < params_.stages; ++stage) {
            shared_.empty(position_.index).wait(position_.parity ^ 1);
            position_.advance(params_.stages);
        }
    }

  private:
    static CK_DEVICE std::uint16_t sharer_mask(Cluster cluster, const Schedule<tile>& schedule,
                                               bool is_a) {
        const int first = is_a ? schedule.rank_of(schedule.rank_m, 0, schedule.rank_z)
                               : schedule.rank_of(0, schedule.rank_n, schedule.rank_z);
        const int pair = 1 | 1 << (is_a ? cluster.m : 1);
        return (is_a ? cluster.n : cluster.m) == 1 ? 0 : pair << first;
    }

    const Params& params_;
    const SharedMemory<tile>& shared_;
    std::uint16_t sharers_;
    SharedAddress first_;
    RingPosition position_;
};

}  // namespace ck::hopper

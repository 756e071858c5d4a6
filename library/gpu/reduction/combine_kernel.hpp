// Merges the partial results of a split reduction: a team for each row.
#pragma once

#include "core/reduction/stages.hpp"
#include "gpu/reduction/streamed_plan.hpp"
#include "gpu/reduction/team.hpp"
#include "gpu/reduction/tensors.hpp"

namespace ck::gpu {

template <class Reducer>
struct CombineRows {
    using State = typename Reducer::State;

    static constexpr int kThreads = kStreamThreads;
    static constexpr int kLdsBytes = Team<>::lds_bytes(sizeof(State), kThreads, 1);
    static constexpr int kResidentBlocks = 4;
    static constexpr bool kIsPass = true;

    Reducer reducer;
    Teams teams;
    core::Partials<State> partials;
    Tensors tensors;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        combine(block, lds);
    }

  private:
    CK_DEVICE void combine(long_index_t block, Lds lds) const {
        const auto merge_two = [&](State a, State b)
                                   CK_INLINE_LAMBDA { return reducer.merge(a, b); };
        const long_index_t row = teams.slot(block, thread_index());
        const int member = teams.member(block, thread_index());
        const long_index_t count = row < partials.rows ? partials.in_row : 0;
        State total[] = {reducer.identity()};
        CK_NO_UNROLL
        for (long_index_t first = member; first < count;
             first += long_index_t{kPartialsInFlight} * teams.members()) {
            State states[kPartialsInFlight];
            CK_UNROLL
            for (int i = 0; i < kPartialsInFlight; ++i) {
                const long_index_t index = first + long_index_t{i} * teams.members();
                states[i] = index < count ? partials.of_row(row)[index] : reducer.identity();
            }
            CK_UNROLL
            for (const State& state : states) total[0] = merge_two(total[0], state);
        }
        Team<>(teams, block, lds).merge(total, reducer.identity(), merge_two);
        if (count == 0 || member != 0) return;
        if constexpr (Reducer::kMapsRows) partials.totals[row] = total[0];
        tensors.store_results(reducer, tensors.walk.place_of_row(row), total);
    }
};

}  // namespace ck::gpu

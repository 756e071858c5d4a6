// Any reduction, with any strides and types, in the stages of core/reduction/stages.hpp. A thread
// keeps one state for each place in a run, whichever way the walk goes.
#pragma once

#include "core/reduction/stages.hpp"
#include "gpu/reduction/streamed_plan.hpp"
#include "gpu/reduction/team.hpp"
#include "gpu/reduction/tensors.hpp"

namespace ck::gpu {

template <class Reducer>
struct StreamRows {
    using enum core::Reduction::Tensor;
    using Real = typename Reducer::Real;
    using State = typename Reducer::State;

    static constexpr int kThreads = kStreamThreads;
    static constexpr int kLdsBytes =
        Team<>::lds_bytes(kRunLength * sizeof(State), kThreads, kGroupLanes);
    static constexpr int kResidentBlocks = kResidentStreams<Reducer>;
    static constexpr bool kIsPass = true;

    Reducer reducer;
    core::Stage stage;
    Teams teams;
    /// The blocks of one split.
    LongDivisor blocks;
    /// Those that start before the previous kernel has ended.
    int early_blocks;
    bool maps_whole_runs;
    core::Partials<State> partials;
    Tensors tensors;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        stream(block, lds);
    }

    /// Asks for the thread's first few runs, so that memory is busy while the previous kernel ends.
    CK_DEVICE void warm_up(long_index_t grid_block) const {
        if (grid_block >= early_blocks || !tensors.walk.has_whole_runs()) return;
        const auto [split, block] = blocks.divide(grid_block);
        const Share share = share_of(block, split);
        const core::WholeRuns whole = tensors.walk.whole_runs(share.start);
        const int end = share.end > 0 ? whole.end : 0;
        CK_NO_UNROLL
        for (int run = 0, step = static_cast<int>(share.first); run < kEarlyRuns && step < end;
             ++run, step += share.stride) {
            prefetch_whole(whole, step);
        }
    }

  private:
    using States = State[kRunLength];

    static constexpr int kRuns = kRunsInFlight<Reducer>;
    /// On an H100, three batches make a sum of 100 MB 1% faster than one does. Prefetching in the
    /// loop makes it 4% slower.
    static constexpr int kEarlyRuns = 3 * kRuns;
    /// The runs that a thread has in flight, if they are not whole ones.
    static constexpr int kGatheredRuns = 2;
    static constexpr int kMappedRuns = Reducer::kNormalizes ? 2 : 3;

    /// A thread's steps. The splits take turns too, so together they move through memory in order.
    struct Share {
        core::RunPlace start;
        long_index_t first;
        long_index_t end;
        int stride;
    };

    template <int kCount>
    struct Runs {
        core::RunPlace places[kCount];
        Batch<Real, kCount> values;
    };

    struct Weights {
        Batch<float, 1> gamma;
        Batch<float, 1> beta;
    };

    /// AMD's compiler would make the many choices of a general load or store before its loop, and
    /// run out of scalar registers for them.
    CK_DEVICE const StreamRows& unhoisted() const {
        const StreamRows* self = this;
        pin(self);
        return *self;
    }

    CK_DEVICE Share share_of(long_index_t block, long_index_t split) const {
        const core::RunPlace start = tensors.walk.start(teams.slot(block, thread_index()));
        return {.start = start,
                .first = split * teams.members() + teams.member(block, thread_index()),
                .end = start.count > 0 ? tensors.walk.steps() : 0,
                .stride = partials.splits * teams.members()};
    }

    CK_DEVICE void stream(long_index_t grid_block, Lds lds) const {
        const auto [split, block] = blocks.divide(grid_block);
        const int member = teams.member(block, thread_index());
        const Share share = share_of(block, split);
        const core::RunPlace& start = share.start;
        States states;
        CK_UNROLL
        for (State& state : states) state = reducer.identity();

        if (!Reducer::kMapsRows || stage != core::Stage::Map) {
            gather(share, states);
            merge(Team<>(teams, block, lds), states);
            if (stage == core::Stage::Gather) {
                if (member == 0) post(start, split, states);
                return;
            }
            if (member == 0) tensors.store_results(reducer, start, states);
        } else {
            fetch_totals(start, states);
        }
        if constexpr (Reducer::kMapsRows) map(share, states);
    }

    template <int kCount>
    CK_DEVICE void locate(const Share& share, long_index_t step, int distance,
                          Runs<kCount>& runs) const {
        CK_UNROLL
        for (int run = 0; run < kCount; ++run) {
            runs.places[run] = tensors.walk.at(share.start, step + long_index_t{run} * distance);
        }
    }

    template <int kCount>
    CK_DEVICE void load(const Share& share, long_index_t step, int distance,
                        Runs<kCount>& runs) const {
        locate(share, step, distance, runs);
        tensors.load<Reducer::kInputTypes>(kX, runs.places, runs.values);
        if constexpr (Reducer::kNormalizes) {
            const core::Epilogue& before = tensors.formula.before;
            CK_NO_UNROLL
            for (int index = 0, next_d = kD0; index < before.count; ++index) {
                const core::Step one = before.steps[index];
                Batch<float, kCount> d{};
                if (core::reads_operand(one.kind))
                    tensors.load<core::kHotTypes>(next_d++, runs.places, d);
                const auto give_d = [&](float* operand) CK_INLINE_LAMBDA {
                    CK_UNROLL
                    for (int i = 0; i < kCount * kRunLength; ++i) operand[i] = d[i];
                };
                core::apply_any_step<FastMath, core::StepSet::Matmul>(one, runs.values, give_d);
            }
        }
    }

    CK_DEVICE void gather(const Share& share, States& states) const {
        const bool has_ds = Reducer::kNormalizes && tensors.formula.before.count > 0;
        long_index_t step = share.first;
        int distance = share.stride;
        if (tensors.walk.has_whole_runs() && !has_ds && step < share.end) {
            const core::WholeRuns whole = tensors.walk.whole_runs(share.start);
            const bool has_head = step < whole.first;
            int next = static_cast<int>(step) + (has_head ? distance : 0);
            CK_NO_UNROLL
            while (next < whole.end) {
                Runs<kRuns> runs{};
                if constexpr (core::HasPositions<Reducer>) locate(share, next, share.stride, runs);
                long_index_t offsets[kRuns];
                load_whole(share, whole, next, offsets, runs);
                add(runs, states);
            }
            step = next;
            // Only the line's first step is left, and perhaps its last.
            if (has_head) distance = static_cast<int>(std::exchange(step, 0));
        }
        CK_NO_UNROLL
        for (; step < share.end; step += long_index_t{kGatheredRuns} * distance) {
            Runs<kGatheredRuns> runs{};
            unhoisted().load(share, step, distance, runs);
            add(runs, states);
        }
    }

    CK_DEVICE void prefetch_whole(const core::WholeRuns& whole, int step) const {
        prefetch(static_cast<const std::byte*>(tensors.data[kX]) +
                 (whole.offset + tensors.walk.whole_offset(step)) * tensors.x_bytes);
    }

    /// With a fifth of the instructions that other runs need. It moves `step` past those that it
    /// finds, and of their places it sets only the counts.
    template <int kCount>
    CK_DEVICE void load_whole(const Share& share, const core::WholeRuns& whole, int& step,
                              long_index_t (&offsets)[kCount], Runs<kCount>& runs) const {
        CK_UNROLL
        for (int run = 0; run < kCount; ++run) {
            offsets[run] = whole.offset + tensors.walk.whole_offset(step);
            runs.places[run].count = step < whole.end ? kRunLength : 0;
            step += step < whole.end ? share.stride : 0;
        }
        tensors.load_runs<Reducer::kInputTypes, kCount>(
            kX, runs.values, [&]<class Bits>(const Bits* x, int run) CK_INLINE_LAMBDA {
                return Run<Bits>::load(x + offsets[run], 1, runs.places[run].count, Access::Wide);
            });
    }

    template <int kCount>
    CK_DEVICE void add(Runs<kCount>& runs, States& states) const {
        if constexpr (Reducer::kTakesTerms) {
            core::with_term(tensors.formula.term, [&](auto term_of) CK_INLINE_LAMBDA {
                CK_UNROLL
                for (Real& value : runs.values) value = term_of(value);
            });
        }
        const auto position_step = static_cast<unsigned>(tensors.walk.stride(kPosition));
        core::specialize(reducer, [&](const auto& fixed) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int run = 0; run < kCount; ++run) {
                const core::RunPlace& place = runs.places[run];
                unsigned position =
                    core::HasPositions<Reducer> ? tensors.walk.offset_in_slot(place, kPosition) : 0;
                CK_UNROLL
                for (int i = 0; i < kRunLength; ++i, position += position_step) {
                    if (i >= place.count) continue;
                    fixed.add(states[i], runs.values[run * kRunLength + i],
                              static_cast<int>(position));
                }
            }
        });
    }

    /// Going along, all the states then become the row's.
    CK_DEVICE void merge(Team<> team, States& states) const {
        const auto merge_two = [&](State a, State b)
                                   CK_INLINE_LAMBDA { return reducer.merge(a, b); };
        if (tensors.walk.goes_across()) return team.merge(states, reducer.identity(), merge_two);
        State own = states[0];
        core::specialize(reducer, [&](const auto& fixed) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int i = 1; i < kRunLength; ++i) own = fixed.merge(own, states[i]);
        });
        own = team.merged(own, reducer.identity(), merge_two);
        CK_UNROLL
        for (State& state : states) state = own;
    }

    CK_DEVICE void post(const core::RunPlace& start, long_index_t split,
                        const States& states) const {
        const long_index_t first = tensors.walk.column_number(start);
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            if (i < start.count) *partials.of_column(first + i, split) = states[i];
        }
    }

    CK_DEVICE void fetch_totals(const core::RunPlace& start, States& states) const {
        const long_index_t first = tensors.walk.column_number(start);
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            states[i] = partials.totals[tensors.walk.row_of(first + (i < start.count ? i : 0))];
        }
    }

    CK_DEVICE void map(const Share& share, const States& states) const {
        typename Reducer::Scaler scalers[kRunLength];
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            const bool is_new = i == 0 || tensors.walk.goes_across();
            scalers[i] = is_new ? reducer.scaler(states[i]) : scalers[0];
        }
        if (maps_whole_runs) map_whole(share, scalers);
        const long_index_t end = maps_whole_runs ? 0 : share.end;
        CK_NO_UNROLL
        for (long_index_t step = share.first; step < end;
             step += long_index_t{kMappedRuns} * share.stride) {
            unhoisted().map_batch(share, step, scalers);
        }
    }

    template <class Scalers>
    CK_DEVICE void map_batch(const Share& share, long_index_t step, const Scalers& scalers) const {
        Runs<kMappedRuns> runs{};
        load(share, step, share.stride, runs);
        in_turn(runs, scalers,
                [&](const core::RunPlace& place, Batch<float, 1>& values) CK_INLINE_LAMBDA {
                    if constexpr (Reducer::kNormalizes) {
                        weigh(weights_at(place), values);
                    } else {
                        tensors.add_prior<Reducer::kResultTypes>({place}, values);
                    }
                    tensors.store<Reducer::kResultTypes>(kY, place, values);
                });
    }

    template <class Scalers>
    CK_DEVICE void map_whole(const Share& share, const Scalers& scalers) const {
        if (share.first >= share.end) return;
        const core::WholeRuns whole = tensors.walk.whole_runs(share.start);
        const core::RunPlace first{share.start.kept, 0, share.start.column, kRunLength};
        const Weights weights = Reducer::kNormalizes ? weights_at(first) : Weights{};
        CK_NO_UNROLL
        for (int step = static_cast<int>(share.first); step < whole.end;) {
            // A thread has few runs in flight, so it asks for the next ones too.
            CK_UNROLL
            for (int run = kMappedRuns; run < 2 * kMappedRuns; ++run) {
                if (const long_index_t next = step + long_index_t{run} * share.stride;
                    next < whole.end)
                    prefetch_whole(whole, static_cast<int>(next));
            }
            Runs<kMappedRuns> runs{};
            long_index_t offsets[kMappedRuns];
            load_whole(share, whole, step, offsets, runs);
            CK_UNROLL
            for (int run = 0; run < kMappedRuns; ++run) runs.places[run].column = offsets[run];
            in_turn(runs, scalers,
                    [&](const core::RunPlace& place, Batch<float, 1>& values) CK_INLINE_LAMBDA {
                        if constexpr (Reducer::kNormalizes) weigh(weights, values);
                        with_type_among<core::kHotTypes>(
                            tensors.types.tensors[kY],
                            [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                                narrowed<T>(values).store(
                                    static_cast<BitsOf<T>*>(tensors.data[kY]) + place.column, 1,
                                    kRunLength, Access::Wide);
                            });
                    });
        }
    }

    /// Scales the runs, and calls `use(place, values)` for each. They move up in turn, so that the
    /// loop can stay rolled.
    template <class Scalers, class Use>
    static CK_DEVICE void in_turn(Runs<kMappedRuns>& runs, const Scalers& scalers, const Use& use) {
        CK_NO_UNROLL
        for (int run = 0; run < kMappedRuns; ++run) {
            Batch<float, 1> values;
            CK_UNROLL
            for (int i = 0; i < kRunLength; ++i) values[i] = scalers[i](runs.values[i]);
            if (runs.places[0].count > 0) use(runs.places[0], values);
            CK_UNROLL
            for (int i = 1; i < kMappedRuns; ++i) runs.places[i - 1] = runs.places[i];
            CK_UNROLL
            for (int i = kRunLength; i < kMappedRuns * kRunLength; ++i)
                runs.values[i - kRunLength] = runs.values[i];
        }
    }

    CK_DEVICE Weights weights_at(const core::RunPlace& place) const {
        Weights weights{};
        // One copy of the loads serves both.
        CK_NO_UNROLL
        for (int tensor = kGamma; tensor <= kBeta; ++tensor) {
            CK_UNROLL
            for (int i = 0; i < kRunLength; ++i) weights.gamma[i] = weights.beta[i];
            tensors.load<core::kHotTypes>(tensor, {place}, weights.beta);
        }
        return weights;
    }

    CK_DEVICE void weigh(const Weights& weights, Batch<float, 1>& values) const {
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i)
            values[i] = values[i] * weights.gamma[i] + weights.beta[i];
        apply_after(tensors.formula.after, values);
    }
};

}  // namespace ck::gpu

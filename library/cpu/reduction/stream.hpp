// Any reduction, with any strides and types, in the stages of core/reduction/stages.hpp. Included
// once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

// The compiler vectorises these two, but not under `omp simd`, whose loops may hold no structs.

template <class Reducer, class State, class Real>
HWY_INLINE void add_each(Reducer reducer, State* HWY_RESTRICT states, const Real* HWY_RESTRICT x,
                         int count, int position, int position_step) {
    for (int i = 0; i < count; ++i) reducer.add(states[i], x[i], position + i * position_step);
}

template <class Reducer, class State>
HWY_INLINE void merge_each(Reducer reducer, State* HWY_RESTRICT states,
                           const State* HWY_RESTRICT others, int count) {
    for (int i = 0; i < count; ++i) states[i] = reducer.merge(states[i], others[i]);
}

template <class Reducer>
class Streamer {
  public:
    Streamer(const Reducer& reducer, const StreamJob& stream)
        : reducer_(reducer),
          job_(stream.job),
          stage_(stream.stage),
          rows_in_piece_(stream.rows_in_piece),
          partials_(stream.problem, job_.walk, stream.splits, stream.workspace) {}

    void stream(Range parts) {
        if constexpr (kFoldsInRegisters) {
            const bool has_short_rows = !job_.walk.goes_across() && job_.walk.steps() == 1;
            if (stage_ == core::Stage::Whole && has_short_rows) return fold_rows(parts);
        }
        for (long_index_t part = parts.first; part < parts.end; ++part) stream(part);
    }

    HWY_NOINLINE void stream(long_index_t part) {
        const core::Walk& walk = job_.walk;
        const long_index_t split = part % partials_.splits;
        const long_index_t share = ceil_div(walk.steps(), partials_.splits);
        const Range steps{split * share, std::min((split + 1) * share, walk.steps())};
        const core::RunPlace start = walk.start(part / partials_.splits);
        const long_index_t first = walk.column_number(start);

        if (stage_ == core::Stage::Map) {
            for (int i = 0; i < start.count; ++i)
                states_[i] = partials_.totals[walk.row_of(first + i)];
        } else {
            gather(start, steps);
        }
        if (stage_ == core::Stage::Gather) {
            for (int i = 0; i < start.count; ++i)
                *partials_.of_column(first + i, split) = states_[i];
            return;
        }
        if (stage_ == core::Stage::Whole) store_results(start);
        if constexpr (Reducer::kMapsRows) map(start, steps);
    }

    HWY_NOINLINE void combine(long_index_t row) {
        const long_index_t count = partials_.in_row;
        const int lanes = lanes_for(count);
        std::fill_n(states_, lanes, reducer_.identity());
        for (long_index_t first = 0; first < count; first += lanes) {
            merge(partials_.of_row(row) + first,
                  static_cast<int>(std::min<long_index_t>(lanes, count - first)));
        }
        merge_states(lanes);
        partials_.totals[row] = states_[0];
        store_results(job_.walk.place_of_row(row));
    }

  private:
    using Real = typename Reducer::Real;
    using State = typename Reducer::State;
    using Piece = Pieces<Real>;
    static constexpr int kLength = kStreamPieceLength;

    /// By which a walk asks for memory.
    static constexpr int kLeadElements = 2048;
    static constexpr bool kFoldsInRegisters = is_same_v<State, float>;

    /// For rows of one step, whose way through the states would take longer than their sums.
    [[gnu::flatten]] HWY_NOINLINE void fold_rows(Range rows) {
        const core::Walk& walk = job_.walk;
        const auto length = static_cast<int>(walk.row_length());
        // Results wait while they follow on in one line of y, and are rounded together.
        const OutputLine y =
            line_at(job_.data[kY], job_.types.tensors[kY], walk.kept_offset(1, kY));
        float results[kLength];
        int waiting = 0;
        long_index_t start = walk.kept_offset(rows.first, kY);
        Floats lanes[kMostRowsInPiece]{};
        float totals[round_up(kMostRowsInPiece, kWidth)];
        for (long_index_t first = rows.first; first < rows.end; first += rows_in_piece_) {
            const auto count =
                static_cast<int>(std::min<long_index_t>(rows_in_piece_, rows.end - first));
            const float* x = fetch_input({job_, whole_rows(walk, first, count)});
            with_merge([&](const auto& merge) HWY_ATTR {
                for (long_index_t i = 0; i < count; ++i)
                    lanes[i] = fold(x + i * length, length, merge);
                merge_lanes(lanes, totals, merge);
            });
            for (int i = 0; i < count; ++i) {
                if (job_.has(kPrior)) {
                    states_[0] = totals[i];
                    store_results({first + i, 0, 0, 1});
                    continue;
                }
                const long_index_t offset = walk.kept_offset(first + i, kY);
                if (waiting == kLength || offset != start + waiting * y.stride) {
                    write(y.moved(start), results, waiting);
                    waiting = 0;
                    start = offset;
                }
                results[waiting++] = reducer_.result(totals[i], kY);
            }
        }
        if (waiting > 0) write(y.moved(start), results, waiting);
    }

    /// Leaves the state of some steps along one row.
    [[gnu::flatten]] HWY_NOINLINE void fold_steps(const core::RunPlace& start, Range steps) {
        Floats lanes[] = {hn::Set(kTag, reducer_.identity())};
        with_merge([&](const auto& merge) HWY_ATTR {
            for (long_index_t step = steps.first; step < steps.end; ++step) {
                const Piece piece(job_, job_.walk.at(start, step));
                lanes[0] = merge(lanes[0], fold(fetch_input(piece), piece.count(), merge));
            }
            merge_lanes(lanes, states_, merge);
        });
    }

    /// Calls `use` with the function that merges two vectors of states.
    template <class Use>
    HWY_INLINE void with_merge(const Use& use) const {
        core::specialize(reducer_, [&](auto fixed) HWY_ATTR {
            use([fixed](Floats a, Floats b) HWY_ATTR {
                return in_each_lane(a, b,
                                    [&](float x, float y) HWY_ATTR { return fixed.merge(x, y); });
            });
        });
    }

    template <class Merge>
    HWY_INLINE Floats fold(const float* x, int count, const Merge& merge) const {
        const Floats identity = hn::Set(kTag, reducer_.identity());
        Floats total = identity;
        for_each_vector(count, [&](int i, auto lanes) HWY_ATTR {
            fetch_early(x + i + kLeadElements);
            total = merge(total, lanes.or_else(lanes.get(x + i), identity));
        });
        return total;
    }

    const Real* fetch_input(const Piece& piece) {
        if constexpr (Reducer::kNormalizes) return piece.fetch_input(values_);
        const Real* x = piece.fetch(kX, values_);
        core::with_term(job_.formula.term, [&](auto term_of) HWY_ATTR {
            const int count = piece.count();
#pragma omp simd
            for (int i = 0; i < count; ++i) values_[i] = term_of(x[i]);
            x = values_;
        });
        return x;
    }

    long_index_t steps_ahead(const core::RunPlace& start) const {
        return ceil_div(kLeadElements, std::max(piece_length(start), 1));
    }

    /// Leaves one state for each of the slot's rows.
    void gather(const core::RunPlace& start, Range steps) {
        const core::Walk& walk = job_.walk;
        if constexpr (kFoldsInRegisters) {
            if (!walk.goes_across()) return fold_steps(start, steps);
        }
        const int lanes = walk.goes_across() ? start.count : kLanesAlong;
        std::fill_n(states_, lanes, reducer_.identity());
        if constexpr (Reducer::kNormalizes) {
            if (walk.goes_across()) return gather_moments(start, steps);
        }
        const long_index_t lead = steps_ahead(start);
        for (long_index_t step = steps.first; step < steps.end; ++step) {
            const core::RunPlace place = walk.at(start, step);
            const auto later = Piece(job_, walk.at(start, step + lead)).elements(kX);
            prefetch(later[0], place.count * static_cast<int>(later.stride));
            const Real* x = fetch_input({job_, place});
            add(x, place.count, lanes,
                core::HasPositions<Reducer> ? walk.offset(place, kPosition) : 0);
        }
        if (!walk.goes_across()) merge_states(lanes_for(walk.line_length()));
    }

    /// The values go to the first `lanes` states in turn.
    HWY_NOINLINE void add(const Real* x, int count, int lanes, long_index_t first_position) {
        const auto position_step = static_cast<int>(job_.walk.stride(kPosition));
        core::specialize(reducer_, [&](auto fixed) HWY_ATTR {
            for (int first = 0; first < count; first += lanes) {
                const int position = static_cast<int>(first_position) + first * position_step;
                const int known = std::min(lanes, count - first);
                add_each(fixed, states_, x + first, known, position, position_step);
            }
        });
    }

    /// The states that share `count` values.
    static int lanes_for(long_index_t count) {
        return static_cast<int>(
            std::bit_ceil<unsigned>(std::clamp<long_index_t>(count, 1, kLanesAlong)));
    }

    /// Into the first `count` states.
    HWY_NOINLINE void merge(const State* others, int count) {
        core::specialize(reducer_,
                         [&](auto fixed) HWY_ATTR { merge_each(fixed, states_, others, count); });
    }

    void merge_states(int lanes) {
        for (int half = lanes / 2; half > 0; half /= 2) merge(states_ + half, half);
    }

    /// Welford's method would divide for every element. So a run of steps is summed about the mean
    /// so far, and then merged. Runs grow slowly enough to cost the variance 3 bits at worst.
    [[gnu::flatten]] HWY_NOINLINE void gather_moments(const core::RunPlace& start, Range steps) {
        constexpr int kMostSteps = 64;
        const core::Walk& walk = job_.walk;
        const long_index_t lead = steps_ahead(start);
        HWY_ALIGN float origins[kLength]{};
        if (steps.first >= steps.end) return;
        add(fetch_input({job_, walk.at(start, steps.first)}), start.count, start.count, 0);
        for (long_index_t first = steps.first + 1, end = 0; first < steps.end; first = end) {
            end = std::min({first + 7 * (first - steps.first), first + kMostSteps, steps.end});
            for (int i = 0; i < start.count; ++i) origins[i] = states_[i].origin;
            HWY_ALIGN float sums[kLength]{};
            HWY_ALIGN float squares[kLength]{};
            for (long_index_t step = first; step < end; ++step) {
                const float* x = fetch_input({job_, walk.at(start, step)});
                const auto later = Piece(job_, walk.at(start, step + lead)).elements(kX);
                for_each_vector(start.count, [&](int i, auto lanes) HWY_ATTR {
                    prefetch(later[i], 1);
                    const Floats distance = hn::Sub(lanes.get(x + i), load(origins + i));
                    store(hn::Add(load(sums + i), distance), sums + i);
                    store(hn::MulAdd(distance, distance, load(squares + i)), squares + i);
                });
            }
            State parts[kLength];
            const auto count = static_cast<float>(end - first);
            for (int i = 0; i < start.count; ++i) {
                const float excess = sums[i] / count;
                const float spread = squares[i] - sums[i] * excess;
                parts[i] = {count, origins[i], excess, spread < 0 ? 0 : spread};
            }
            merge(parts, start.count);
        }
    }

    HWY_NOINLINE void store_results([[maybe_unused]] const core::RunPlace& rows) const {
        if constexpr (core::HasRowResults<Reducer>) {
            using Result = typename Reducer::Result;
            const Pieces<Result> piece(job_, rows);
            for (int tensor = Reducer::kFirstResult; tensor <= Reducer::kLastResult; ++tensor) {
                if (!job_.has(tensor)) continue;
                Result results[kLength];
                Result prior[kLength];
                CK_KEEP_LOOP
                for (int i = 0; i < rows.count; ++i)
                    results[i] = reducer_.result(states_[i], tensor);
                if (tensor == kY) piece.add_prior(results, prior);
                piece.put(tensor, results);
            }
        }
    }

    int piece_length(const core::RunPlace& start) const {
        return job_.walk.goes_across()
                   ? start.count
                   : static_cast<int>(std::min<long_index_t>(job_.walk.line_length(), kLength));
    }

    /// A piece has a state for each element, or one for all.
    const State& state_of(int element) const {
        return states_[job_.walk.goes_across() ? element : 0];
    }

    void map(const core::RunPlace& start, Range steps) {
        typename Reducer::Scaler scalers[kLength];
        for (int i = 0; i < piece_length(start); ++i) scalers[i] = reducer_.scaler(state_of(i));
        for (long_index_t step = steps.first; step < steps.end; ++step) {
            const Piece piece(job_, job_.walk.at(start, step));
            const int count = piece.count();
            const float* x = fetch_input(piece);
#pragma omp simd
            for (int i = 0; i < count; ++i) values_[i] = scalers[i](x[i]);
            float prior[kLength];
            piece.add_prior(values_, prior);
            piece.put(kY, values_);
        }
    }

    [[gnu::flatten]] HWY_NOINLINE void map(const core::RunPlace& start, Range steps)
        requires Reducer::kNormalizes
    {
        HWY_ALIGN float origins[kLength]{};
        HWY_ALIGN float scales[kLength]{};
        HWY_ALIGN float shifts[kLength]{};
        for (int i = 0; i < piece_length(start); ++i) {
            const core::Standardizer standardizer = reducer_.scaler(state_of(i));
            origins[i] = state_of(i).origin;
            scales[i] = standardizer.inverse_deviation();
            shifts[i] = standardizer.of_distance(0);
        }
        Weights weights[2];
        const long_index_t lead = steps_ahead(start);
        for (long_index_t step = steps.first; step < steps.end; ++step) {
            const Piece piece(job_, job_.walk.at(start, step));
            const Piece later(job_, job_.walk.at(start, step + lead));
            const auto later_x = later.elements(kX);
            const auto later_y = later.elements(kY);
            const float* x = fetch_input(piece);
            const float* gamma = piece.fetch(kGamma, weights[0]);
            const float* beta = piece.fetch(kBeta, weights[1]);
            piece.write_output(values_, [&](float* y) HWY_ATTR {
                for_each_vector(piece.count(), [&](int i, auto lanes) HWY_ATTR {
                    prefetch(later_x[i], 1);
                    prefetch(later_y[i], 1);
                    const Floats distance = hn::Sub(lanes.get(x + i), load(origins + i));
                    const Floats standard =
                        hn::MulAdd(distance, load(scales + i), load(shifts + i));
                    lanes.put(hn::MulAdd(standard, lanes.get(gamma + i), lanes.get(beta + i)),
                              y + i);
                });
            });
        }
    }

    Reducer reducer_;
    const core::ReductionJob& job_;
    core::Stage stage_;
    int rows_in_piece_;
    core::Partials<State> partials_;
    HWY_ALIGN State states_[kLength];
    HWY_ALIGN Real values_[kLength];
};

inline void stream(const StreamJob& job, Range parts) {
    core::with_reducer<VectorMath>(job.job.types, job.job.formula,
                                   [&](const auto& reducer)
                                       HWY_ATTR { Streamer(reducer, job).stream(parts); });
}

inline void combine(const StreamJob& job, Range rows) {
    core::with_reducer<VectorMath>(job.job.types, job.job.formula,
                                   [&](const auto& reducer) HWY_ATTR {
                                       Streamer streamer(reducer, job);
                                       for (long_index_t row = rows.first; row < rows.end; ++row)
                                           streamer.combine(row);
                                   });
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

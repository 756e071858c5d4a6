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
          partials_(stream.problem, job_.walk, stream.splits, stream.workspace) {}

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
        State total = reducer_.identity();
        for (long_index_t i = 0; i < partials_.in_row; ++i) {
            total = reducer_.merge(total, partials_.of_row(row)[i]);
        }
        states_[0] = partials_.totals[row] = total;
        store_results(job_.walk.place_of_row(row));
    }

  private:
    using Real = typename Reducer::Real;
    using State = typename Reducer::State;
    using Piece = Pieces<Real>;
    static constexpr int kLength = kStreamPieceLength;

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

    /// Leaves one state for each of the slot's rows.
    void gather(const core::RunPlace& start, Range steps) {
        const core::Walk& walk = job_.walk;
        const int lanes = walk.goes_across() ? start.count : kLanesAlong;
        std::fill_n(states_, lanes, reducer_.identity());
        for (long_index_t step = steps.first; step < steps.end; ++step) {
            const core::RunPlace place = walk.at(start, step);
            const Real* x = fetch_input({job_, place});
            add(x, place.count, lanes,
                core::HasPositions<Reducer> ? walk.offset(place, kPosition) : 0);
        }
        if (!walk.goes_across()) merge_lanes();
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

    HWY_NOINLINE void merge_lanes() {
        const long_index_t used = std::clamp<long_index_t>(job_.walk.line_length(), 1, kLanesAlong);
        core::specialize(reducer_, [&](auto fixed) HWY_ATTR {
            for (int half = static_cast<int>(std::bit_ceil<unsigned>(used)) / 2; half > 0;
                 half /= 2) {
                merge_each(fixed, states_, states_ + half, half);
            }
        });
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

    void map(const core::RunPlace& start, Range steps) {
        typename Reducer::Scaler scalers[kLength];
        for (int i = 0; i < start.count; ++i) scalers[i] = reducer_.scaler(states_[i]);
        if (!job_.walk.goes_across()) {
            std::fill_n(scalers, std::min<long_index_t>(job_.walk.line_length(), kLength),
                        scalers[0]);
        }
        for (long_index_t step = steps.first; step < steps.end; ++step) {
            const Piece piece(job_, job_.walk.at(start, step));
            const int count = piece.count();
            const float* x = fetch_input(piece);
#pragma omp simd
            for (int i = 0; i < count; ++i) values_[i] = scalers[i](x[i]);

            float buffers[2][kLength];
            if constexpr (Reducer::kNormalizes) {
                const float* gamma = piece.fetch(kGamma, buffers[0]);
                const float* beta = piece.fetch(kBeta, buffers[1]);
#pragma omp simd
                for (int i = 0; i < count; ++i) values_[i] = values_[i] * gamma[i] + beta[i];
                if (job_.formula.after.count > 0) piece.apply(job_.formula.after, values_);
            } else {
                piece.add_prior(values_, buffers[0]);
            }
            piece.put(kY, values_);
        }
    }

    Reducer reducer_;
    const core::ReductionJob& job_;
    core::Stage stage_;
    core::Partials<State> partials_;
    HWY_ALIGN State states_[kLength];
    HWY_ALIGN Real values_[kLength];
};

inline void stream(const StreamJob& job, Range parts) {
    core::with_reducer<VectorMath>(
        job.job.types, job.job.formula, [&](const auto& reducer) HWY_ATTR {
            Streamer streamer(reducer, job);
            for (long_index_t part = parts.first; part < parts.end; ++part) streamer.stream(part);
        });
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

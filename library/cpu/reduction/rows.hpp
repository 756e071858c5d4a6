// Softmax and normalisation, a row at a time. The first pass over a row brings it into the cache
// for the other two. Included once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

/// A row of one piece is found and converted only once.
template <bool kIsOnePiece>
class RowMapper {
  public:
    explicit RowMapper(const core::ReductionJob& job) : job_(job) {}

    /// A NaN may miss the maximum, but it does reach the sum.
    void softmax(long_index_t row) {
        start(row);
        float largest = -core::kInfinite<float>;
        for_each_piece([&](const Piece& piece, const float* x)
                           HWY_ATTR { largest = std::max(largest, largest_of(x, piece.count())); });

        const bool reads_y = job_.has(kPrior);
        const auto output_of = [&](const Piece& piece) HWY_ATTR {
            float* y = reads_y ? nullptr : piece.in_place(kY);
            return y != nullptr ? y : output_;
        };
        Total sum = 0;
        for_each_piece([&](const Piece& piece, const float* x) HWY_ATTR {
            sum += exponentiate(x, largest, output_of(piece), piece.count());
        });

        const auto scale = hn::Set(kTag, alpha_ / static_cast<float>(sum));
        for (long_index_t step = 0; step < steps(); ++step) {
            const Piece piece = piece_at(step);
            float* y = output_of(piece);
            if (y == output_ && !kIsOnePiece) {
                exponentiate(piece.fetch(kX, input_), largest, y, piece.count());
            }
            for_each_vector(piece.count(), [&](int i, auto lanes) HWY_ATTR {
                lanes.put(hn::Mul(lanes.get(y + i), scale), y + i);
            });
            if (y != output_) continue;
            piece.add_prior(y, weights_[0]);
            piece.put(kY, y);
        }
    }

    void normalize(long_index_t row) {
        start(row);
        const auto moments_about = [&](float origin, auto with_squares) HWY_ATTR {
            Total sum = 0;
            Total squares = 0;
            for_each_piece([&](const Piece& piece, const float* x) HWY_ATTR {
                const core::Moments moments = moments_of<with_squares>(x, origin, piece.count());
                sum += moments.sum;
                squares += moments.squares;
            });
            return core::Moments{static_cast<float>(sum), static_cast<float>(squares)};
        };
        // None of n values is over sqrt(n) deviations from their mean. So in a short row the first
        // is a close enough estimate, and costs the variance 7 bits at worst.
        constexpr int kShortRow = 128;
        const bool is_short = kIsOnePiece && job_.walk.row_length() <= kShortRow;
        const core::Standardizer standardizer = core::Standardizer::in_two_passes<VectorMath>(
            first_input_[0], share_, epsilon_,
            [&](float origin)
                HWY_ATTR { return is_short ? 0 : moments_about(origin, std::false_type()).sum; },
            [&](float origin) HWY_ATTR { return moments_about(origin, std::true_type()); });
        save(kMean, standardizer.mean());
        save(kInverseDeviation, standardizer.inverse_deviation());

        for_each_piece([&](const Piece& piece, const float* x) HWY_ATTR {
            const float* gamma = piece.fetch(kGamma, weights_[0]);
            const float* beta = piece.fetch(kBeta, weights_[1]);
            float* in_place = job_.formula.after.count == 0 ? piece.in_place(kY) : nullptr;
            float* y = in_place != nullptr ? in_place : output_;
            for_each_vector(piece.count(), [&](int i, auto lanes) HWY_ATTR {
                fetch_early(y + i + lead_for(piece.count()));
                const Floats standard = in_each_lane(lanes.get(x + i), standardizer);
                lanes.put(hn::MulAdd(standard, lanes.get(gamma + i), lanes.get(beta + i)), y + i);
            });
            if (in_place != nullptr) return;
            if (job_.formula.after.count > 0) piece.apply(job_.formula.after, y);
            piece.put(kY, y);
        });
    }

  private:
    using Piece = Pieces<float>;
    /// In f32, a long row's last pieces would be lost in rounding.
    using Total = std::conditional_t<kIsOnePiece, float, double>;
    using Floats = Vector<float>;
    static constexpr Tag<float> kTag{};
    static constexpr int kWidth = kLanes<float>;
    /// The vectors whose totals do not wait for each other.
    static constexpr int kChains = 4;

    struct AllLanes {
        static HWY_INLINE Floats get(const float* from) { return load(from); }
        static HWY_INLINE void put(Floats values, float* to) { store(values, to); }
        static HWY_INLINE Floats or_else(Floats values, Floats /*others*/) { return values; }
    };
    struct FirstLanes {
        int count;

        HWY_INLINE Floats get(const float* from) const { return load(from, 1, count); }
        HWY_INLINE void put(Floats values, float* to) const { store(values, to, 1, count); }
        HWY_INLINE Floats or_else(Floats values, Floats others) const {
            return hn::IfThenElse(hn::FirstN(kTag, count), values, others);
        }
    };

    /// Calls `use(index, lanes)`.
    template <class Use>
    static HWY_INLINE void for_each_vector(int count, const Use& use, int first = 0) {
        CK_KEEP_LOOP
        for (; first + kWidth <= count; first += kWidth) use(first, AllLanes());
        if (first < count) use(first, FirstLanes{count - first});
    }

    /// Calls `use(index, lanes, chain)`.
    template <class Use>
    static HWY_INLINE void in_chains(int count, const Use& use) {
        int first = 0;
        for (; first + kChains * kWidth <= count; first += kChains * kWidth) {
            CK_UNROLL_FULLY
            for (int chain = 0; chain < kChains; ++chain)
                use(first + chain * kWidth, AllLanes(), chain);
        }
        for_each_vector(count, [&](int i, auto lanes) HWY_ATTR { use(i, lanes, 0); }, first);
    }

    /// The compiler keeps the lanes in their register.
    template <class Function>
    static HWY_INLINE Floats in_each_lane(Floats values, const Function& function) {
        HWY_ALIGN float lanes[kWidth];
        hn::Store(values, kTag, lanes);
#pragma omp simd
        for (int i = 0; i < kWidth; ++i) lanes[i] = function(lanes[i]);  // NOLINT(*-loop-convert)
        return hn::Load(kTag, lanes);
    }

    /// What follows a piece is mostly the next, and memory has nothing else to do meanwhile.
    static HWY_INLINE void fetch_early(const float* address) { __builtin_prefetch(address); }

    /// A short row is normalised in less time than the next takes to arrive.
    static HWY_INLINE int lead_for(int count) { return std::max(count, 512); }

    static HWY_INLINE float sum_of(const Floats (&chains)[kChains]) {
        const Floats all = hn::Add(hn::Add(chains[0], chains[1]), hn::Add(chains[2], chains[3]));
        return hn::GetLane(hn::SumOfLanes(kTag, all));
    }

    static HWY_INLINE float largest_of(const float* x, int count) {
        const Floats least = hn::Set(kTag, -core::kInfinite<float>);
        Floats most[] = {least, least, least, least};
        in_chains(count, [&](int i, auto lanes, int chain) HWY_ATTR {
            most[chain] = hn::Max(lanes.or_else(lanes.get(x + i), least), most[chain]);
        });
        const Floats all = hn::Max(hn::Max(most[0], most[1]), hn::Max(most[2], most[3]));
        return hn::GetLane(hn::MaxOfLanes(kTag, all));
    }

    /// Returns the sum of what it writes.
    [[gnu::flatten]] static float exponentiate(const float* x, float largest, float* y, int count) {
        Floats sum = hn::Zero(kTag);
        for_each_vector(count, [&](int i, auto lanes) HWY_ATTR {
            fetch_early(x + i + count);
            fetch_early(y + i + count);
            const Floats distance = hn::Sub(lanes.get(x + i), hn::Set(kTag, largest));
            const Floats power =
                in_each_lane(distance, [](float d) HWY_ATTR { return VectorMath::exp(d); });
            sum = hn::Add(sum, lanes.or_else(power, hn::Zero(kTag)));
            lanes.put(power, y + i);
        });
        return hn::GetLane(hn::SumOfLanes(kTag, sum));
    }

    template <bool kWithSquares>
    static HWY_INLINE core::Moments moments_of(const float* x, float origin, int count) {
        const Floats zero = hn::Zero(kTag);
        Floats sums[] = {zero, zero, zero, zero};
        Floats squares[] = {zero, zero, zero, zero};
        in_chains(count, [&](int i, auto lanes, int chain) HWY_ATTR {
            if (kWithSquares) fetch_early(x + i + lead_for(count));
            const Floats distance =
                lanes.or_else(hn::Sub(lanes.get(x + i), hn::Set(kTag, origin)), zero);
            sums[chain] = hn::Add(sums[chain], distance);
            squares[chain] = hn::MulAdd(distance, distance, squares[chain]);
        });
        return {sum_of(sums), kWithSquares ? sum_of(squares) : 0};
    }

    HWY_INLINE long_index_t steps() const { return kIsOnePiece ? 1 : job_.walk.steps(); }

    HWY_INLINE Piece piece_at(long_index_t step) const {
        if (kIsOnePiece) return {job_, {row_.kept, 0, 0, static_cast<int>(job_.walk.row_length())}};
        return {job_, job_.walk.at(row_, step)};
    }

    HWY_INLINE void start(long_index_t row) {
        row_ = {row, 0, 0, 1};
        first_input_ = piece_at(0).fetch_input(input_);
    }

    /// Calls `use(piece, input)`.
    template <class Use>
    HWY_INLINE void for_each_piece(const Use& use) {
        for (long_index_t step = 0; step < steps(); ++step) {
            const Piece piece = piece_at(step);
            use(piece, kIsOnePiece ? first_input_ : piece.fetch_input(input_));
        }
    }

    HWY_INLINE void save(int tensor, float value) const {
        if (job_.has(tensor)) Piece(job_, row_).put(tensor, &value);
    }

    const core::ReductionJob& job_;
    const float share_ = 1 / static_cast<float>(job_.walk.row_length());
    const float alpha_ = static_cast<float>(job_.formula.alpha);
    const float epsilon_ = static_cast<float>(job_.formula.epsilon);
    core::RunPlace row_{};
    const float* first_input_ = nullptr;
    HWY_ALIGN float input_[kRowPieceLength];
    HWY_ALIGN float output_[kRowPieceLength];
    HWY_ALIGN float weights_[2][kRowPieceLength];
};

template <bool kIsOnePiece>
[[gnu::flatten]] HWY_NOINLINE void map_each(const core::ReductionJob& job, Range rows) {
    RowMapper<kIsOnePiece> mapper(job);
    const bool is_softmax = job.types.kind == core::Reduction::Kind::Softmax;
    for (long_index_t row = rows.first; row < rows.end; ++row) {
        is_softmax ? mapper.softmax(row) : mapper.normalize(row);
    }
}

inline void map_rows(const core::ReductionJob& job, Range rows) {
    job.walk.steps() == 1 ? map_each<true>(job, rows) : map_each<false>(job, rows);
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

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
        start(row, 1);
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
            piece.add_prior(y, weights_[0].buffer);
            piece.put(kY, y);
        }
    }

    /// `count` rows from `first` on, which share a piece if they are several.
    void normalize(long_index_t first, int count) {
        start(first, count);
        const int length = length_of(piece_at(0));
        // None of n values is over sqrt(n) deviations from their mean. So in a short row the first
        // is a close enough estimate, and costs the variance 7 bits at worst.
        constexpr int kShortRow = 128;
        float origins[kMostRows]{};
        for (long_index_t row = 0; row < count; ++row) origins[row] = first_input_[row * length];
        if (job_.walk.row_length() > kShortRow) {
            const Totals totals = moments_about<false>(origins);
            for (int row = 0; row < kMostRows; ++row) {
                origins[row] += static_cast<float>(totals[row]) * share_;
            }
        }
        const Totals totals = moments_about<true>(origins);
        core::Standardizer standardizers[kMostRows];
        for (int row = 0; row < kMostRows; ++row) {
            standardizers[row] = core::Standardizer::in_two_passes<VectorMath>(
                origins[row], share_, epsilon_, [](float /*guess*/) { return 0.F; },
                [&](float /*origin*/) {
                    return core::Moments{static_cast<float>(totals[row]),
                                         static_cast<float>(totals[kMostRows + row])};
                });
        }
        for (int row = 0; (job_.has(kMean) || job_.has(kInverseDeviation)) && row < count; ++row) {
            save(kMean, first + row, standardizers[row].mean());
            save(kInverseDeviation, first + row, standardizers[row].inverse_deviation());
        }
        for_each_piece([&](const Piece& piece, const float* x)
                           HWY_ATTR { standardize(piece, x, standardizers); });
    }

  private:
    using Piece = Pieces<float>;
    /// In f32, a long row's last pieces would be lost in rounding.
    using Total = std::conditional_t<kIsOnePiece, float, double>;
    static constexpr int kMostRows = kIsOnePiece ? kMostRowsInPiece : 1;
    /// The sum of each row, and then its sum of squares.
    using Totals = std::array<Total, std::size_t{2} * kMostRows>;

    template <bool kWithSquares>
    HWY_INLINE Totals moments_about(const float* origins) {
        Totals totals{};
        for_each_piece([&](const Piece& piece, const float* x) HWY_ATTR {
            const int length = length_of(piece);
            Floats lanes[2 * kMostRows];
            CK_UNROLL_FULLY
            for (Floats& unused : lanes) unused = hn::Zero(kTag);
            for (long_index_t row = 0; row < rows(); ++row) {
                moments_of<kWithSquares>(x + row * length, origins[row], length,
                                         lead_for(piece.count()), lanes[row],
                                         lanes[kMostRows + row]);
            }
            float sums[round_up(2 * kMostRows, kWidth)];
            add_lanes(lanes, sums);
            for (int i = 0; i < 2 * kMostRows; ++i) totals[i] += sums[i];
        });
        return totals;
    }

    HWY_INLINE void standardize(const Piece& piece, const float* x,
                                const core::Standardizer* standardizers) {
        const int length = length_of(piece);
        const Piece first_row =
            kIsOnePiece ? Piece(job_, whole_rows(job_.walk, row_.kept, 1)) : piece;
        const float* gamma = first_row.fetch(kGamma, weights_[0]);
        const float* beta = first_row.fetch(kBeta, weights_[1]);
        piece.write_output(output_, [&](float* y) HWY_ATTR {
            for (int row = 0; row < rows(); ++row) {
                const core::Standardizer standardizer = standardizers[row];
                const int start = row * length;
                for_each_vector(length, [&](int i, auto lanes) HWY_ATTR {
                    fetch_early(y + start + i + lead_for(piece.count()));
                    const Floats standard = in_each_lane(lanes.get(x + start + i), standardizer);
                    lanes.put(hn::MulAdd(standard, lanes.get(gamma + i), lanes.get(beta + i)),
                              y + start + i);
                });
            }
        });
    }

    static HWY_INLINE Floats sum_of(const Floats (&chains)[kChains]) {
        return hn::Add(hn::Add(chains[0], chains[1]), hn::Add(chains[2], chains[3]));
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
    static HWY_INLINE void moments_of(const float* x, float origin, int count, int lead,
                                      Floats& sum, Floats& sum_of_squares) {
        const Floats zero = hn::Zero(kTag);
        Floats sums[] = {zero, zero, zero, zero};
        Floats squares[] = {zero, zero, zero, zero};
        in_chains(count, [&](int i, auto lanes, int chain) HWY_ATTR {
            if (kWithSquares) fetch_early(x + i + lead);
            const Floats distance =
                lanes.or_else(hn::Sub(lanes.get(x + i), hn::Set(kTag, origin)), zero);
            sums[chain] = hn::Add(sums[chain], distance);
            squares[chain] = hn::MulAdd(distance, distance, squares[chain]);
        });
        sum = sum_of(sums);
        if (kWithSquares) sum_of_squares = sum_of(squares);
    }

    HWY_INLINE long_index_t steps() const { return kIsOnePiece ? 1 : job_.walk.steps(); }

    HWY_INLINE int rows() const { return kIsOnePiece ? rows_ : 1; }
    /// Of each row's part of it.
    HWY_INLINE int length_of(const Piece& piece) const {
        return kIsOnePiece ? static_cast<int>(job_.walk.row_length()) : piece.count();
    }

    HWY_INLINE Piece piece_at(long_index_t step) const {
        if (kIsOnePiece) return {job_, whole_rows(job_.walk, row_.kept, rows_)};
        return {job_, job_.walk.at(row_, step)};
    }

    HWY_INLINE void start(long_index_t row, int rows) {
        rows_ = rows;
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

    HWY_INLINE void save(int tensor, long_index_t row, float value) const {
        if (job_.has(tensor)) Piece(job_, {row, 0, 0, 1}).put(tensor, &value);
    }

    const core::ReductionJob& job_;
    const float share_ = 1 / static_cast<float>(job_.walk.row_length());
    const float alpha_ = static_cast<float>(job_.formula.alpha);
    const float epsilon_ = static_cast<float>(job_.formula.epsilon);
    core::RunPlace row_{};
    const float* first_input_ = nullptr;
    int rows_ = 1;
    HWY_ALIGN float input_[kLongestWholeRow];
    HWY_ALIGN float output_[kLongestWholeRow];
    Weights weights_[2];
};

template <bool kIsOnePiece>
[[gnu::flatten]] HWY_NOINLINE void map_each(const core::ReductionJob& job, int rows_in_piece,
                                            Range rows) {
    RowMapper<kIsOnePiece> mapper(job);
    if (job.types.kind == core::Reduction::Kind::Softmax) {
        for (long_index_t row = rows.first; row < rows.end; ++row) mapper.softmax(row);
        return;
    }
    for (long_index_t row = rows.first; row < rows.end; row += rows_in_piece) {
        mapper.normalize(row,
                         static_cast<int>(std::min<long_index_t>(rows_in_piece, rows.end - row)));
    }
}

inline void map_rows(const core::ReductionJob& job, int rows_in_piece, Range rows) {
    job.walk.steps() == 1 ? map_each<true>(job, rows_in_piece, rows)
                          : map_each<false>(job, 1, rows);
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// The arithmetic of every reduction, for every back end. A reducer has:
//
//   Real, kInputTypes, kResultTypes      what it computes in, reads and writes
//   State                  what it knows of some of a row's values. `identity()` knows of none
//   add(state, x, position), merge(a, b)
//   kFirstResult, kLastResult, result(state, tensor)      the tensors with a value for each row
//   scaler(state)          if it maps rows: the function from a row's x to its y
//
// `Math` gives `exp` of a number that is at most 0, `reciprocal` and `over_sqrt`.
#pragma once

#include "ck/core/reduction.hpp"
#include "core/device_code.hpp"
#include "core/reduction/moments.hpp"

namespace ck::core {

/// One bit for each `ElementType`.
using TypeSet = unsigned;

template <class... Ts>
inline constexpr TypeSet kSetOf = ((1U << static_cast<int>(kElementType<Ts>)) | ...);

CK_INLINE constexpr bool contains(TypeSet set, ElementType type) {
    return (set >> static_cast<int>(type) & 1) != 0;
}

inline constexpr TypeSet kHotTypes = kSetOf<half_t, bhalf_t, float>;

template <class Real>
inline constexpr Real kInfinite = std::numeric_limits<Real>::infinity();

/// Calls `use` with the function that gives x's term, unless that is x itself.
template <class Use>
CK_INLINE void with_term(Reduction::Term term, const Use& use) {
    if (term == Reduction::Term::Magnitude) use([](auto x) CK_INLINE_LAMBDA { return fabs(x); });
    if (term == Reduction::Term::Square) use([](auto x) CK_INLINE_LAMBDA { return x * x; });
}

struct ReducerDefaults {
    static constexpr bool kMapsRows = false;
    static constexpr bool kTakesTerms = false;
    /// Whether it has `before`, gamma, beta and `after`.
    static constexpr bool kNormalizes = false;
};

/// What a reduction of the kind `Reduce` does to a row's total.
template <class RealT>
struct Totaller : ReducerDefaults {
    using Real = RealT;
    using Operator = Reduction::Operator;
    static constexpr bool kTakesTerms = true;
    static constexpr TypeSet kInputTypes =
        kHotTypes | kSetOf<std::int8_t> | (sizeof(Real) == 8 ? kSetOf<double, std::int32_t> : 0);
    static constexpr TypeSet kResultTypes = kInputTypes;

    Operator op;
    bool takes_root;
    Real divisor;
    Real alpha;

    explicit Totaller(const Reduction::Formula& formula)
        : op(formula.op),
          takes_root(formula.takes_root),
          divisor(static_cast<Real>(formula.divisor)),
          alpha(static_cast<Real>(formula.alpha)) {}

    CK_INLINE Real start() const {
        if (op == Operator::Min) return kInfinite<Real>;
        if (op == Operator::Max) return -kInfinite<Real>;
        return op == Operator::Multiply ? 1 : 0;
    }

    CK_INLINE Real finished(Real total) const {
        if (divisor != 1) total /= divisor;
        return alpha * (takes_root ? sqrt(total) : total);
    }
};

/// A sum, a product, a minimum or a maximum.
template <class Real>
struct Folder : Totaller<Real> {
    using Totaller<Real>::Totaller;
    using Operator = Reduction::Operator;
    using State = Real;
    using Result = Real;
    static constexpr int kFirstResult = Reduction::kY;
    static constexpr int kLastResult = Reduction::kY;

    CK_INLINE State identity() const { return this->start(); }
    CK_INLINE State merge(State a, State b) const {
        with_operator([&](auto fixed) CK_INLINE_LAMBDA { a = fixed.merge(a, b); });
        return a;
    }
    CK_INLINE Result result(State state, int /*tensor*/) const { return this->finished(state); }

    template <class Use>
    CK_INLINE void with_operator(const Use& use) const {
        switch (this->op) {
            case Operator::Add: return use(Fixed<Operator::Add>());
            case Operator::Multiply: return use(Fixed<Operator::Multiply>());
            case Operator::Min: return use(Fixed<Operator::Min>());
            default: return use(Fixed<Operator::Max>());
        }
    }

  private:
    template <Operator kOperator>
    struct Fixed {
        CK_INLINE void add(State& state, Real x, int /*position*/) const {
            state = merge(state, x);
        }
        CK_INLINE State merge(State a, State b) const {
            if (kOperator == Operator::Add) return a + b;
            if (kOperator == Operator::Multiply) return a * b;
            const bool beats = kOperator == Operator::Min ? b < a : b > a;
            return beats || b != b ? b : a;
        }
    };
};

/// A minimum or a maximum, and the first position that has it. NaN beats every number.
template <class Real>
struct Ranker : Totaller<Real> {
    using Totaller<Real>::Totaller;
    using Position = std::conditional_t<sizeof(Real) == 8, long_index_t, index_t>;
    /// It keeps the largest `sign() * x`.
    struct State {
        Real value;
        Position position;
    };
    using Result = double;  ///< Holds any index.
    static constexpr TypeSet kResultTypes = Totaller<Real>::kResultTypes | kSetOf<std::int32_t>;
    static constexpr int kFirstResult = Reduction::kIndices;
    static constexpr int kLastResult = Reduction::kY;
    static constexpr Position kNowhere = std::numeric_limits<index_t>::max();

    CK_INLINE Real sign() const { return this->op == Reduction::Operator::Min ? -1 : 1; }
    CK_INLINE State identity() const { return {sign() * this->start(), kNowhere}; }
    CK_INLINE void add(State& state, Real x, int position) const {
        state = merge(state, {sign() * x, position});
    }
    CK_INLINE State merge(State a, State b) const {
        const auto beats = [](Real x, Real y) CK_INLINE_LAMBDA { return !(x <= y) && y == y; };
        const bool takes_b =
            beats(b.value, a.value) || (!beats(a.value, b.value) && b.position < a.position);
        return {takes_b ? b.value : a.value, takes_b ? b.position : a.position};
    }
    CK_INLINE Result result(State state, int tensor) const {
        if (tensor == Reduction::kY) return this->finished(sign() * state.value);
        return static_cast<Result>(state.position == kNowhere ? 0 : state.position);
    }
};

/// A sum and a sum of squares, of whatever a matmul can write.
struct MomentSummer : ReducerDefaults {
    using Real = float;
    using State = Moments;
    using Result = float;
    static constexpr TypeSet kInputTypes = ~TypeSet{0};
    static constexpr TypeSet kResultTypes = kSetOf<float>;
    static constexpr int kFirstResult = Reduction::kY;
    static constexpr int kLastResult = Reduction::kSquares;

    float divisor;
    float square_divisor;

    explicit MomentSummer(const Reduction::Formula& formula)
        : divisor(static_cast<float>(formula.divisor)),
          square_divisor(static_cast<float>(formula.square_divisor)) {}

    CK_INLINE State identity() const { return {}; }
    CK_INLINE void add(State& state, float x, int /*position*/) const { state.add(x); }
    CK_INLINE State merge(State a, State b) const { return a + b; }
    CK_INLINE Result result(State state, int tensor) const {
        return tensor == Reduction::kY ? state.sum / divisor : state.squares / square_divisor;
    }
};

/// Softmax. A row with NaN or infinity, or with nothing but minus infinity, becomes NaN.
template <class Math>
struct Exponentiator : ReducerDefaults {
    using Real = float;
    /// The sum of exp(x - largest).
    struct State {
        float largest;
        float sum;
    };
    struct Scaler {
        float largest;
        float scale;

        CK_INLINE float operator()(float x) const { return Math::exp(x - largest) * scale; }
    };
    static constexpr bool kMapsRows = true;
    static constexpr TypeSet kInputTypes = kHotTypes;
    static constexpr TypeSet kResultTypes = kHotTypes;

    float alpha;

    explicit Exponentiator(const Reduction::Formula& formula)
        : alpha(static_cast<float>(formula.alpha)) {}

    /// It is finite, so that minus infinity has a distance from it.
    CK_INLINE State identity() const { return {NumericLimits<float>::Lowest(), 0}; }
    CK_INLINE void add(State& state, float x, int /*position*/) const {
        state = merge(state, {x, 1});
    }
    CK_INLINE State merge(State a, State b) const {
        const float ratio = Math::exp(-fabsf(b.largest - a.largest));
        const bool grows = b.largest > a.largest;
        return {grows ? b.largest : a.largest,
                (grows ? a.sum : b.sum) * ratio + (grows ? b.sum : a.sum)};
    }
    CK_INLINE Scaler scaler(State state) const {
        return {state.largest, state.largest < kInfinite<float> ? alpha / state.sum : NAN};
    }
};

/// Normalisation, by Welford's method. The mean is the sum of two floats, so that values far from
/// zero keep their small differences.
template <class Math>
struct Normalizer : ReducerDefaults {
    using Real = float;
    struct State {
        float count;
        float origin;
        float excess;   ///< Of the mean over the origin
        float squares;  ///< About the mean
    };
    using Scaler = Standardizer;
    using Result = float;
    static constexpr bool kMapsRows = true;
    static constexpr bool kNormalizes = true;
    static constexpr TypeSet kInputTypes = kHotTypes;
    static constexpr TypeSet kResultTypes =
        kHotTypes | kSetOf<std::int8_t, std::int32_t, f8_t, bf8_t>;
    static constexpr int kFirstResult = Reduction::kMean;
    static constexpr int kLastResult = Reduction::kInverseDeviation;

    float epsilon;

    explicit Normalizer(const Reduction::Formula& formula)
        : epsilon(static_cast<float>(formula.epsilon)) {}

    CK_INLINE State identity() const { return {}; }
    CK_INLINE void add(State& state, float x, int /*position*/) const {
        state.origin = state.count == 0 ? x : state.origin;
        state.count += 1;
        const float distance = x - state.origin - state.excess;
        const float step = distance * Math::reciprocal(state.count);
        state.squares += distance * (distance - step);
        state = recentred(state, step);
    }
    CK_INLINE State merge(State a, State b) const {
        // Where one has no values, it takes the other's mean.
        const float a_origin = a.count == 0 ? b.origin : a.origin;
        const float a_excess = a.count == 0 ? b.excess : a.excess;
        const float distance = b.count == 0 ? 0 : (b.origin - a_origin) + (b.excess - a_excess);

        const float count = a.count + b.count;
        const float step = distance * b.count * Math::reciprocal(count < 1 ? 1 : count);
        return recentred(
            {count, a_origin, a_excess, a.squares + b.squares + distance * step * a.count}, step);
    }
    /// Moves the mean. The origin follows it, since an excess as large as an outlier's distance
    /// would lose the low bits of each step.
    static CK_INLINE State recentred(State state, float step) {
        const float shift = state.excess + step;
        const float origin = state.origin + shift;
        return {state.count, origin, shift - (origin - state.origin), state.squares};
    }
    CK_INLINE Scaler scaler(State state) const {
        return {state.count == 0 ? NAN : state.origin, state.excess,
                Math::over_sqrt(1.F, state.squares / state.count + epsilon)};
    }
    CK_INLINE Result result(State state, int tensor) const {
        const Standardizer row = scaler(state);
        return tensor == Reduction::kMean ? row.mean() : row.inverse_deviation();
    }
};

/// Calls `use` with what has the reducer's `add` and `merge`, free of choices: for an inner loop.
template <class Reducer, class Use>
CK_INLINE void specialize(const Reducer& reducer, const Use& use) {
    if constexpr (std::is_floating_point_v<typename Reducer::State>) {
        reducer.with_operator(use);
    } else {
        use(reducer);
    }
}

template <class Reducer>
concept HasPositions = requires(typename Reducer::State state) { state.position; };

template <class Reducer>
concept HasRowResults = requires { Reducer::kFirstResult; };

/// Returns `use(reducer)`, with the one for these types.
template <class Math, class Use>
auto with_reducer(const Reduction::Types& types, const Reduction::Formula& formula,
                  const Use& use) {
    switch (types.kind) {
        case Reduction::Kind::Softmax: return use(Exponentiator<Math>(formula));
        case Reduction::Kind::Normalize: return use(Normalizer<Math>(formula));
        case Reduction::Kind::Moments: return use(MomentSummer(formula));
        case Reduction::Kind::Reduce: break;
    }
    // f64 also holds every sum of integers that an i32 can.
    constexpr TypeSet kWide = kSetOf<double, std::int32_t>;
    const bool is_wide = contains(kWide, types.sums) ||
                         contains(kWide, types.tensors[Reduction::kX]) ||
                         contains(kWide, types.tensors[Reduction::kY]);
    if (types.tensors[Reduction::kIndices] == ElementType::Other) {
        return is_wide ? use(Folder<double>(formula)) : use(Folder<float>(formula));
    }
    return is_wide ? use(Ranker<double>(formula)) : use(Ranker<float>(formula));
}

}  // namespace ck::core

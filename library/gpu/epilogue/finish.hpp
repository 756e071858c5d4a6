// From a thread's sums to E, with Ds and E of run-time type. It needs no LDS and no other thread.
// A `Recipe` and an `Output` are indexed at run time, so they must lie in memory: in a kernel's
// argument that is `CK_GRID_CONSTANT`, say, and not in a local copy.
#pragma once

#include "gpu/convert.hpp"
#include "gpu/epilogue/output.hpp"

namespace ck::gpu {

struct FastMath {
    static constexpr float kSigmoidScale = -1.44269504F;  // -log2(e)

    static CK_DEVICE float scaled_sigmoid(float x) { return fast_reciprocal(1 + fast_exp2(x)); }

    /// Near 0 the difference would cancel, and the series is as good as f32.
    static CK_DEVICE float tanh(float x) {
        const float square = x * x;
        const float series = -1.0F / 3 + square * (2.0F / 15 - square * (17.0F / 315));
        return square < 0.04F ? x + x * square * series
                              : 2 * scaled_sigmoid(2 * kSigmoidScale * x) - 1;
    }

    // One step of Newton's method makes these two exact wherever the result can be. It gives NaN
    // at the ends of the range, where it is not needed.
    static CK_DEVICE float quotient(float x, float divisor) {
        const float reciprocal = fast_reciprocal(divisor);
        const float rough = x * reciprocal;
        const float fine = fmaf(fmaf(-rough, divisor, x), reciprocal, rough);
        return fine == fine && x != 0 ? fine : rough;
    }
    static CK_DEVICE float sqrt(float x) {
        const float reciprocal = fast_rsqrt(x);
        const float rough = x * reciprocal;
        const float fine = fmaf(fmaf(-rough, rough, x), reciprocal / 2, rough);
        return x == 0 || x == INFINITY ? x : fine;
    }

    static CK_DEVICE float over_sqrt(float x, float square) { return x * fast_rsqrt(square); }
    static CK_DEVICE float normal_cdf(float x) { return core::normal_cdf_by_sigmoid<FastMath>(x); }
};

template <class Sum>
using MathFor = std::conditional_t<is_same_v<Sum, double>, core::PreciseMath, FastMath>;

/// Where `kCount` runs lie in E. They start at multiples of `kRunLength` columns, unless they go
/// down, and may lie partly or wholly outside it.
template <int kCount>
struct RunPlaces {
    core::BatchIndex batch;
    std::uint32_t rows[kCount];
    std::uint32_t columns[kCount];
    /// Whether they go down columns, an element at a time. Neighbouring lanes can then fill lines
    /// of the cache, however the rows are aligned.
    bool go_down = false;
};

/// Moves the runs at some places of an `Output`'s tensors, as values of type `Value`.
template <int kCount>
class OutputRuns {
    using enum core::ElementType;

  public:
    template <class Value>
    using Values = Value[kCount * kRunLength];

    CK_DEVICE OutputRuns(const Recipe& recipe, const Output& output,
                         const RunPlaces<kCount>& places)
        : recipe_(recipe), output_(output), places_(places) {}

    template <class Value>
    CK_DEVICE void load_d(int d, Values<Value>& values) const {
        const core::ElementType type = recipe_.ds[d];
        if constexpr (is_same_v<Value, double>) {
            load<double>(d, values);
        } else if (type == I8) {
            load<std::int8_t>(d, values);
        } else if constexpr (is_same_v<Value, std::int32_t>) {
            load<std::int32_t>(d, values);
        } else if (type == F32 || type == I32) {
            load<float, std::int32_t>(d, values, type == F32);
        } else {
            load<half_t, bhalf_t>(d, values, type == F16);
        }
    }

    /// Integers go only to an E of their own type.
    template <class Value>
    CK_DEVICE void store_e(const Values<Value>& values) const {
        const core::ElementType type = recipe_.e;
        if constexpr (!is_same_v<Value, float>) {
            store<Value>(values, type);
        } else if (type == F16 || type == BF16) {
            store<half_t, bhalf_t>(values, type);
        } else if (type == F32 || type == I32) {
            store<float, std::int32_t>(values, type);
        } else {
            store<std::int8_t, f8_t, bf8_t>(values, type);
        }
    }

  private:
    /// How many of a run's elements lie inside, or more than it has if all do.
    CK_DEVICE int length_of(int run) const {
        const bool has_row = places_.rows[run] < static_cast<std::uint32_t>(output_.m);
        const int columns = has_row ? static_cast<int>(output_.n - places_.columns[run]) : 0;
        return places_.go_down && columns > 0 ? static_cast<int>(output_.m - places_.rows[run])
                                              : columns;
    }

    template <class Pointer>
    CK_DEVICE std::uint32_t stride_of(const core::Matrix<Pointer>& matrix) const {
        return static_cast<std::uint32_t>(places_.go_down ? matrix.row_stride
                                                          : matrix.column_stride);
    }
    CK_DEVICE Access access(Access along_rows) const {
        return places_.go_down ? Access::Elements : along_rows;
    }

    template <class Pointer>
    CK_DEVICE long_index_t offset_of(int run, const core::Matrix<Pointer>& matrix) const {
        // Strides fit in 32 bits, and then each product is one instruction.
        const auto times = [](std::uint64_t index, long_index_t stride) {
            return static_cast<long_index_t>(index * static_cast<std::uint32_t>(stride));
        };
        return matrix.offset(places_.batch) + times(places_.rows[run], matrix.row_stride) +
               times(places_.columns[run], matrix.column_stride);
    }

    /// Types of one size share their loads, all of which start before the first is awaited.
    template <class T, class Second = T, class Value>
    CK_DEVICE void load(int d, Values<Value>& values, bool is_first = true) const {
        using Loaded = Run<BitsOf<T>>;
        const core::InputMatrix& matrix = output_.ds[d];
        const std::uint32_t stride = stride_of(matrix);
        const auto source = [&](int run) CK_INLINE_LAMBDA {
            return static_cast<const BitsOf<T>*>(matrix.data) + offset_of(run, matrix);
        };
        Loaded runs[kCount];
        const auto each_run = [](auto act) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int run = 0; run < kCount; ++run) act(run);
        };
        if (stride == 0) {
            each_run([&](int run) CK_INLINE_LAMBDA {
                runs[run] = Loaded::load_one(source(run), length_of(run));
            });
        } else {
            each_run([&](int run) CK_INLINE_LAMBDA {
                runs[run] =
                    Loaded::load(source(run), stride, length_of(run), access(output_.d_access[d]));
            });
        }
        if (is_first) {
            each_run([&](int run)
                         CK_INLINE_LAMBDA { widen<T>(runs[run], &values[run * kRunLength]); });
        } else {
            each_run([&](int run)
                         CK_INLINE_LAMBDA { widen<Second>(runs[run], &values[run * kRunLength]); });
        }
    }

    /// `type` is among these, which have one size and share their stores.
    template <class T, class... Others, class Value>
    CK_DEVICE void store(const Values<Value>& values, core::ElementType type) const {
        Run<BitsOf<T>> runs[kCount];
        narrow<T, Others...>(values, type, runs);
        CK_UNROLL
        for (int run = 0; run < kCount; ++run) {
            runs[run].store(static_cast<BitsOf<T>*>(output_.e.data) + offset_of(run, output_.e),
                            stride_of(output_.e), length_of(run), access(output_.e_access));
        }
    }

    template <class T, class... Others, class Value>
    static CK_DEVICE void narrow(const Values<Value>& values, core::ElementType type,
                                 Run<BitsOf<T>> (&runs)[kCount]) {
        if constexpr (sizeof...(Others) > 0) {
            if (type != core::kElementType<T>) return narrow<Others...>(values, type, runs);
        }
        CK_UNROLL
        for (int run = 0; run < kCount; ++run) runs[run] = narrowed<T>(&values[run * kRunLength]);
    }

    const Recipe& recipe_;
    const Output& output_;
    const RunPlaces<kCount>& places_;
};

/// `core::apply_any_step` with operands that are already loaded, and which it uses up. f64's
/// functions are long, so a rolled loop turns the values past one copy of them.
template <class Math, core::StepSet kSet, class Real, int N>
CK_DEVICE void apply_loaded_step(const core::Step& step, Real (&values)[N], Real (&d)[N],
                                 Real (&e)[N]) {
    constexpr int kAtOnce = is_same_v<Real, double> ? 1 : N;
    CK_NO_UNROLL
    for (int done = 0; done < N; done += kAtOnce) {
        Real x[kAtOnce];
        CK_UNROLL
        for (int i = 0; i < kAtOnce; ++i) x[i] = values[i];
        int given = 0;
        core::apply_any_step<Math, kSet>(step, x, [&](Real* operand) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int i = 0; i < kAtOnce; ++i) operand[i] = given == 0 ? d[i] : e[i];
            ++given;
        });
        if constexpr (kAtOnce < N) {
            CK_UNROLL
            for (int i = 1; i < N; ++i) {
                values[i - 1] = values[i];
                d[i - 1] = d[i];
                if constexpr (kSet == core::StepSet::All) e[i - 1] = e[i];
            }
        }
        CK_UNROLL
        for (int i = 0; i < kAtOnce; ++i) values[N - kAtOnce + i] = x[i];
    }
}

// In these two, `operands.load_d(d, values)` gives a D at the places of the sums.

template <class Operands, int N>
CK_DEVICE void apply_integer_steps(const Recipe& recipe, const Operands& operands,
                                   std::int32_t (&sums)[N]) {
    CK_NO_UNROLL
    for (int index = 0; index < recipe.integer_steps; ++index) {
        std::int32_t d[N];
        operands.load_d(index, d);
        // Unsigned, to wrap as the matrix instructions do.
        const std::uint32_t sign = recipe.epilogue.steps[index].p < 0 ? ~0U : 1U;
        CK_UNROLL
        for (int i = 0; i < N; ++i) sums[i] = static_cast<std::int32_t>(sums[i] + sign * d[i]);
    }
}

/// Applies the steps from `first` on. Those before it have read one D each.
template <class Math, core::StepSet kSet = core::StepSet::Matmul, class Operands, class Real, int N>
CK_DEVICE void apply_steps(const core::Epilogue& epilogue, int first, const Operands& operands,
                           Real (&values)[N]) {
    int next_d = first;
    CK_NO_UNROLL
    for (int index = first; index < epilogue.count; ++index) {
        const core::Step step = epilogue.steps[index];
        Real d[N]{};
        // Two calls, each of which keeps only its own kinds. So there is one copy of the loads.
        if (core::reads_operand(step.kind)) {
            operands.load_d(next_d++, d);
            apply_loaded_step<Math, kSet>(step, values, d, d);
        } else {
            apply_loaded_step<Math, kSet>(step, values, d, d);
        }
    }
}

/// Applies the epilogue to sums in f32, i32 or f64, run after run, and writes E. A thread reads the
/// Ds only where it then writes, so one of them may be E.
template <class Math, class Sum, int kCount>
CK_DEVICE void finish(const Recipe& recipe, const Output& output, const RunPlaces<kCount>& places,
                      Sum (&sums)[kCount * kRunLength]) {
    constexpr int kValues = kCount * kRunLength;
    const OutputRuns<kCount> runs(recipe, output, places);
    if constexpr (is_same_v<Sum, std::int32_t>) {
        apply_integer_steps(recipe, runs, sums);
        if (recipe.integer_steps == recipe.epilogue.count && recipe.e == core::ElementType::I32) {
            return runs.store_e(sums);
        }
        float values[kValues];
        CK_UNROLL
        for (int i = 0; i < kValues; ++i) values[i] = static_cast<float>(sums[i]);
        apply_steps<Math>(recipe.epilogue, recipe.integer_steps, runs, values);
        runs.store_e(values);
    } else {
        apply_steps<Math>(recipe.epilogue, 0, runs, sums);
        runs.store_e(sums);
    }
}

}  // namespace ck::gpu

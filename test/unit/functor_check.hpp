// Checks functors against their formulas. `Where` makes the calls, on the host or on a device.
#pragma once

#include <gtest/gtest.h>

#include "support/functors.hpp"

namespace ck::test {

struct Sample {
    static constexpr std::size_t kMaxInputs = 6;
    double inputs[kMaxInputs];
    double result;
};
using Samples = std::vector<Sample>;

template <class T>
__host__ __device__ double exact(T value) {
    return type_convert<double>(value);
}

/// The T nearest to `value`, which `value` also becomes.
template <class T>
__host__ __device__ T take(double& value) {
    const T taken = round_to<T>(value);
    value = exact(taken);
    return taken;
}

template <class T>
double nearest(double value) {
    return exact(take<T>(value));
}

/// A functor's call on a sample, whose inputs become the nearest values of their types.
template <class Functor, class Y, class... Xs>
struct Call {
    __host__ __device__ void operator()(Sample& sample) const {
        run(sample, std::index_sequence_for<Xs...>{});
    }

    template <std::size_t... kAt>
    __host__ __device__ void run(Sample& sample, std::index_sequence<kAt...> /*inputs*/) const {
        Y y{};
        functor(y, take<Xs>(sample.inputs[kAt])...);
        sample.result = exact(y);
    }

    Functor functor;
};

inline Samples samples_up_to(double largest_x) {
    Samples samples;
    for (int step = -192; step <= 192; ++step) {
        Sample sample{{largest_x * step / 192}, -12345};
        for (int at = 1; at < 6; ++at) sample.inputs[at] = (step * (3 + 4 * at) % 37) / 8.0;
        samples.push_back(sample);
    }
    return samples;
}

/// Each result must be the formula's, to within its bound and then the rounding to the result's
/// type.
inline void expect_formula(const std::string& name, const Samples& samples, Formula formula,
                           double (*round)(double)) {
    for (const Sample& sample : samples) {
        const double* in = sample.inputs;
        Estimate expected = formula(in[0], {in[1], in[2], in[3], in[4], in[5]});
        if (round == nearest<double>) {
            // These two hold constants that are rounded to f32.
            const bool has_constants =
                name.find("FastGelu") != std::string::npos || name == "ConvInvscale";
            expected.error = (has_constants ? 1e-7 : 1e-13) * (1 + std::abs(expected.value));
        }
        if (std::isnan(round(expected.value))) {
            ASSERT_TRUE(std::isnan(sample.result)) << name << " at " << in[0];
        } else {
            ASSERT_GE(sample.result, round(expected.value - expected.error))
                << name << " at " << in[0];
            ASSERT_LE(sample.result, round(expected.value + expected.error))
                << name << " at " << in[0];
        }
    }
}

/// Calls `functor` on `Xs` and as many operands as it takes, which are D0s and D1s in turn.
template <class Where, class Y, class D0, class D1, class... Xs, class Functor>
void call_on(Samples& samples, const Functor& functor) {
    static_assert(sizeof...(Xs) <= Sample::kMaxInputs, "the functor does not take these types");
    if constexpr (std::is_invocable_v<Functor, Y&, Xs...>) {
        Where::run(Call<Functor, Y, Xs...>{functor}, samples);
    } else {
        call_on<Where, Y, D1, D0, Xs..., D0>(samples, functor);
    }
}

/// A visitor for the lists of functors.
template <class Where, class Y, class X, class D0 = Y, class D1 = D0>
struct Check {
    template <class Functor>
    void operator()(Functor functor, Formula formula, const char* variant = "") const {
        Samples samples = samples_up_to(largest_x);
        call_on<Where, Y, D0, D1, X>(samples, functor);
        expect_formula(std::string(Functor::name) + variant, samples, formula, nearest<Y>);
    }

    double largest_x = 12;
};

template <class Where, class... Types>
void expect_every_formula() {
    const Check<Where, Types...> check;
    for_each_headline_functor(check);
    for_each_other_functor(check);
    for_each_derived_functor(check);
    for_each_extended_functor(check);
}

template <class Where, class Y, class X, class Bias>
struct RequantisingCheck {
    template <class Functor>
    void operator()(Functor functor, Formula formula, const char* variant = "") const {
        using D0 = std::conditional_t<kOperandRoles<Functor>[0] == 's', float, Bias>;
        // The larger sums reach both ends of an i8.
        for (const double largest_x : {48, 3000}) {
            Check<Where, Y, X, D0, float>{largest_x}(functor, formula, variant);
        }
    }
};

template <class Where, class... Types>
void expect_every_requantising_formula() {
    const RequantisingCheck<Where, Types...> check;
    for_each_requantising_functor(check);
    check(op::Add_Mul2_Activation_Mul_Clamp{200, op::Sigmoid{}}, [](Estimate x, const Operands& d) {
        return clamp(200 * sigmoid((x + d[0]) * d[1]), -128, 127);
    });
}

}  // namespace ck::test

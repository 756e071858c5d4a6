// Functors that fill a range, or two iterators' worth. A random one gives the same values at every
// call.
#pragma once

#include <iterator>
#include <random>

#include "ck/library/utility/any_number.hpp"

namespace ck::utils {

enum class Drawn : std::uint8_t { Reals, Integers };

template <class T, Drawn kDrawn>
struct FillUniform {
    AnyNumber a_ = -5;
    AnyNumber b_ = 5;

    template <class Iterator>
    void operator()(Iterator first, Iterator last) const {
        require_ordered(a_, b_);
        std::mt19937 engine;  // NOLINT(cert-msc32-c, cert-msc51-cpp): meant to repeat.
        std::uniform_real_distribution<double> distribution(a_, b_);
        std::generate(first, last, [&] {
            const double value = distribution(engine);
            return type_convert<T>(kDrawn == Drawn::Integers ? std::round(value) : value);
        });
    }

    template <class Range>
    void operator()(Range&& range) const {
        (*this)(std::begin(range), std::end(range));
    }
};

/// Reals between `a_` and `b_`.
template <class T>
using FillUniformDistribution = FillUniform<T, Drawn::Reals>;

/// The same reals, rounded to integers: both bounds occur.
template <class T>
using FillUniformDistributionIntegerValue = FillUniform<T, Drawn::Integers>;

template <class T>
struct FillConstant {
    AnyNumber value_ = 0;

    template <class Iterator>
    void operator()(Iterator first, Iterator last) const {
        std::fill(first, last, type_convert<T, double>(value_));
    }

    template <class Range>
    void operator()(Range&& range) const {
        (*this)(std::begin(range), std::end(range));
    }
};

}  // namespace ck::utils

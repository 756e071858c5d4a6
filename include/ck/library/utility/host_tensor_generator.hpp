// Generators for `Tensor::GenerateTensorValue`. The random ones draw from std::rand, so that
// std::srand seeds them and successive tensors differ.
#pragma once

#include "ck/library/utility/any_number.hpp"

namespace ck {
namespace utils {

/// Uniform in [low, high), or `low` if they are equal.
inline double draw_between(double low, double high) {
    require_ordered(low, high);
    // NOLINTNEXTLINE(cert-msc30-c, cert-msc50-cpp, concurrency-mt-unsafe)
    return low + (high - low) * (std::rand() / (RAND_MAX + 1.0));
}

}  // namespace utils

/// A constant.
template <class T>
struct GeneratorTensor_1 {
    utils::AnyNumber value = 1;

    template <class... Indices>
    T operator()(Indices... /*indices*/) const {
        return type_convert<T, double>(value);
    }
};

/// Random integers, from `min_value` up to but not including `max_value`.
template <class T>
struct GeneratorTensor_2 {
    utils::AnyNumber min_value = 0;
    utils::AnyNumber max_value = 1;

    template <class... Indices>
    T operator()(Indices... /*indices*/) const {
        return type_convert<T>(std::floor(utils::draw_between(min_value, max_value)));
    }
};

/// Random reals between `min_value` and `max_value`.
template <class T>
struct GeneratorTensor_3 {
    utils::AnyNumber min_value = 0;
    utils::AnyNumber max_value = 1;

    template <class... Indices>
    T operator()(Indices... /*indices*/) const {
        return type_convert<T>(utils::draw_between(min_value, max_value));
    }
};

}  // namespace ck

// NOLINTBEGIN(misc-unused-using-decls): older clients omit `ck::`.
using ck::GeneratorTensor_1;
using ck::GeneratorTensor_2;
using ck::GeneratorTensor_3;
// NOLINTEND(misc-unused-using-decls)

// Compares a result with its reference.
#pragma once

#include <iomanip>  // CK clients use it without including it.
#include <iostream>
#include <iterator>

#include "ck/utility/type_convert.hpp"

namespace ck::utils {

template <class Range>
using ValueOf = remove_cvref_t<decltype(*std::begin(std::declval<const Range&>()))>;

/// What `check_err` allows for each type unless told otherwise.
template <class T>
struct DefaultTolerance {
    static constexpr bool kExact = std::is_integral_v<T> && !is_same_v<T, bhalf_t>;
    static constexpr double kRelative = kExact ? 0 : sizeof(T) > 2 ? 1e-5 : 1e-3;
    static constexpr double kAbsolute = kExact ? 0 : sizeof(T) > 2 ? 3e-6 : 1e-3;
};

/// Unlike a double, this holds every 64-bit integer.
template <class T>
long double exact_value(T value) {
    if constexpr (DefaultTolerance<T>::kExact) {
        return static_cast<long double>(value);
    } else {
        return type_convert<double>(value);
    }
}

/// Whether the sizes match, every value is finite, and |out - ref| <= atol + rtol |ref| throughout.
/// If not, prints `message`, the first few wrong values and their count to std::cerr.
template <class Range, class ReferenceRange>
bool check_err(const Range& out, const ReferenceRange& ref,
               const std::string& message = "Error: Incorrect results!",
               double rtol = DefaultTolerance<ValueOf<Range>>::kRelative,
               double atol = DefaultTolerance<ValueOf<Range>>::kAbsolute) {
    constexpr std::size_t kMostPrinted = 4;
    const std::size_t size = std::size(out);
    if (size != std::size(ref)) {
        std::cerr << message << " out has " << size << " values, but ref has " << std::size(ref)
                  << '\n';
        return false;
    }

    std::size_t wrong = 0;
    auto next_out = std::begin(out);
    auto next_ref = std::begin(ref);
    for (std::size_t index = 0; index < size; ++index) {
        const long double actual = exact_value(*next_out++);
        const long double expected = exact_value(*next_ref++);
        const bool close = std::isfinite(actual) && std::isfinite(expected) &&
                           std::abs(actual - expected) <= atol + rtol * std::abs(expected);
        if (!close && ++wrong <= kMostPrinted) {
            const std::streamsize precision = std::cerr.precision(9);
            std::cerr << message << " out[" << index << "] is " << actual << ", but ref[" << index
                      << "] is " << expected << '\n';
            std::cerr.precision(precision);
        }
    }
    if (wrong > 0) std::cerr << wrong << " of " << size << " values are wrong\n";
    return wrong == 0;
}

}  // namespace ck::utils

// Standard algorithms on whole ranges, for C++17.
#pragma once

#include <algorithm>
#include <iterator>

namespace ck::ranges {

template <class Range, class Output>
Output copy(const Range& range, Output output) {
    return std::copy(std::begin(range), std::end(range), output);
}

template <class Range, class T>
void fill(Range&& range, const T& value) {
    std::fill(std::begin(range), std::end(range), value);
}

template <class Range, class Output, class Operation>
Output transform(const Range& range, Output output, Operation operation) {
    return std::transform(std::begin(range), std::end(range), output, operation);
}

}  // namespace ck::ranges

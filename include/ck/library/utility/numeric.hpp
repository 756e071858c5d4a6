#pragma once

#include <functional>
#include <iterator>
#include <numeric>

namespace ck {

/// std::accumulate over the `count` values that start at `first`.
template <class T, class Iterator, class Count, class Operation>
T accumulate_n(Iterator first, Count count, T initial, Operation operation) {
    return std::accumulate(first, std::next(first, count), initial, operation);
}

}  // namespace ck

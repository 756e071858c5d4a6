#pragma once

#include <utility>

#include "ck/ck.hpp"

namespace ck::test {

/// Strides for `lengths` with the axes of `order` from the slowest to the fastest. The other axes
/// get stride 0. `padding` elements follow each line of the fastest.
template <class Index>
std::vector<Index> strides_for(const std::vector<Index>& lengths, const std::vector<int>& order,
                               int padding = 0) {
    std::vector<Index> strides(lengths.size());
    Index stride = 1;
    for (const int axis : std::vector(order.rbegin(), order.rend())) {
        strides[axis] = stride;
        stride = stride * lengths[axis] + std::exchange(padding, 0);
    }
    return strides;
}

}  // namespace ck::test

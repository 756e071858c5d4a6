// For the cost models.
#pragma once

#include <cmath>

namespace ck::gpu {

/// The time of work that has several limits, which overlap, but not perfectly.
template <class... Times>
double overlapped_us(Times... limits_us) {
    const auto fourth_power = [](double us) { return us * us * us * us; };
    return std::sqrt(std::sqrt((... + fourth_power(limits_us))));
}

}  // namespace ck::gpu

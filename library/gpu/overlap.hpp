// For the cost models.
#pragma once

#include <cmath>

namespace ck::gpu {

/// The time of work that has three limits, which overlap, but not perfectly.
inline double overlapped_us(double first_us, double second_us, double third_us) {
    const auto fourth_power = [](double us) { return us * us * us * us; };
    return std::sqrt(
        std::sqrt(fourth_power(first_us) + fourth_power(second_us) + fourth_power(third_us)));
}

}  // namespace ck::gpu

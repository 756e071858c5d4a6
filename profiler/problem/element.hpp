// Elements whose type is known only at run time.
#pragma once

#include <span>

#include "ck/core/element_type.hpp"

namespace ck::profiler {

/// `values`, rounded to `type`, as they lie in memory.
std::vector<std::byte> encode(core::ElementType type, std::span<const double> values);
std::vector<double> decode(core::ElementType type, std::span<const std::byte> bytes);
std::vector<double> rounded(core::ElementType type, std::span<const double> values);

struct Limits {
    /// How far a right result of order 1 may be from the exact one. An integer gets 1/2 more.
    double tolerance;
    /// Where results saturate.
    double largest = HUGE_VAL;
};

Limits limits_of(core::ElementType type);

constexpr bool is_integer(core::ElementType type) {
    return type == core::ElementType::I8 || type == core::ElementType::I32;
}

}  // namespace ck::profiler

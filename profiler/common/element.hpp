// Elements whose type is known only at run time.
#pragma once

#include <span>

#include "ck/core/element_type.hpp"

namespace ck::profiler {

/// `values`, rounded to `type`, as they lie in memory.
std::vector<std::byte> encode(core::ElementType type, std::span<const double> values);
std::vector<double> decode(core::ElementType type, std::span<const std::byte> bytes);

/// How far a right result of order 1 may be from the exact one.
double tolerance_of(core::ElementType type);

}  // namespace ck::profiler

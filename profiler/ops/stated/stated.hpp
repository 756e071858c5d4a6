#pragma once

#include "ops/op.hpp"

namespace ck::profiler {

/// The op `problem`, which takes any problem of the library as CK_LOG states it.
const Op& stated_op();

}  // namespace ck::profiler

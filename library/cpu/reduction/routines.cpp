// Highway compiles this file, and the headers that it includes last, once for each instruction set.
#include "cpu/reduction/routines.hpp"

#include "cpu/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/reduction/routines.cpp"
#include <hwy/foreach_target.h>

#include "cpu/reduction/lanes.hpp"
#include "cpu/reduction/pieces.hpp"
// These two use them.
#include "cpu/reduction/rows.hpp"
#include "cpu/reduction/stream.hpp"

namespace ck::cpu::HWY_NAMESPACE {
namespace {

ReductionRoutines routines() {
    return {.map_rows = map_rows, .stream = stream, .combine = combine};
}

}  // namespace
}  // namespace ck::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace ck::cpu {

const ReductionRoutines& reduction_routines() {
    static const ReductionRoutines chosen = CK_CHOSEN(routines)();
    return chosen;
}

}  // namespace ck::cpu
#endif

// Highway compiles this file once for each instruction set.
#include "cpu/map/routines.hpp"

#include "cpu/target.hpp"
#include "cpu/vector_math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/map/routines.cpp"
#include <hwy/foreach_target.h>

#include "cpu/map/pool_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {
namespace {

[[gnu::flatten]] void map_step(const core::Step& step, float* x, const float* d, const float* e,
                               int count) {
    apply_in_groups<VectorMath, kStepGroup>(step, x, d, e, count);
}

MapRoutines map_table() { return {.apply_step = map_step, .pool_row = pool_row}; }

}  // namespace
}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const ck::cpu::MapRoutines& ck::cpu::map_routines() {
    static const MapRoutines kChosen = CK_CHOSEN(map_table)();
    return kChosen;
}
#endif

// Highway compiles this file, and with it the headers in simd/, once for each instruction set.
#include "cpu/routines.hpp"

// The other targets would add build time and no speed, or have vectors that cannot form arrays.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/routines.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/finish.hpp"
#include "cpu/simd/multiply.hpp"
#include "cpu/simd/widen.hpp"

namespace ck::cpu::HWY_NAMESPACE {
namespace {

template <class T>
void fill(Routines<T>& routines) {
    using Sum = SumOf<T>;
    routines = {
        .lanes = kLanes<Sum>,
        .tile_rows = kTileRows,
        .tile_columns = kTileColumns<Sum>,
        .widen = widen<T>,
        .multiply_panels = multiply_panels<Sum>,
        .multiply_rows = multiply_rows<T>,
        .multiply_columns = multiply_columns<T>,
        .finish = finish<T>,
    };
}

RoutineTable routine_table() {
    RoutineTable table;
    std::apply([](auto&... routines) { (fill(routines), ...); }, table);
    return table;
}

}  // namespace
}  // namespace ck::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace ck::cpu {

HWY_EXPORT(routine_table);

RoutineTable best_routines() { return HWY_DYNAMIC_DISPATCH(routine_table)(); }

}  // namespace ck::cpu
#endif

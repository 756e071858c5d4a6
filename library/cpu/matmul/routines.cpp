// Highway compiles this file, and with it the *_simd.hpp, once for each instruction set.
#include "cpu/matmul/routines.hpp"

#include "cpu/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/matmul/routines.cpp"
#include <hwy/foreach_target.h>

#include "cpu/matmul/finish_simd.hpp"
#include "cpu/matmul/multiply_simd.hpp"
#include "cpu/matmul/widen_simd.hpp"

namespace ck::cpu::HWY_NAMESPACE {
namespace {

template <class Sum>
void fill(Routines<Sum>& routines) {
    routines = {
        .lanes = kLanes<Sum>,
        .tile_rows = kTileRows,
        .tile_columns = kTileColumns<Sum>,
        .widen = widen<Sum>,
        .multiply_panel = multiply_panel<Sum>,
        .widened = kStreams<Sum>,
        .streams_for = streams_for<Sum>,
        .finish = finish,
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

RoutineTable chosen_routines() { return CK_CHOSEN(routine_table)(); }

}  // namespace ck::cpu
#endif

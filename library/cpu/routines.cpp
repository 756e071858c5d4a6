// Highway compiles this file, and with it the headers in simd/, once for each instruction set.
#include "cpu/routines.hpp"

#include <string_view>

#include "runtime/text.hpp"

// The other targets would add build time and no speed, or have vectors that cannot form arrays.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/routines.cpp"
#include <hwy/foreach_target.h>

#include "cpu/passes/simd.hpp"
#include "cpu/simd/finish.hpp"
#include "cpu/simd/multiply.hpp"
#include "cpu/simd/widen.hpp"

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
namespace {

struct Target {
    std::string_view name;
    std::int64_t bit;
    RoutineTable (*table)();  ///< Null if it is not built.
    LineRoutines (*lines)();
};

const Target& chosen_target() {
    static constexpr Target kWidestFirst[] = {
        {"avx512", HWY_AVX3, HWY_CHOOSE_AVX3(routine_table), HWY_CHOOSE_AVX3(line_routines)},
        {"avx2", HWY_AVX2, HWY_CHOOSE_AVX2(routine_table), HWY_CHOOSE_AVX2(line_routines)},
        {"neon", HWY_NEON, HWY_CHOOSE_NEON(routine_table), HWY_CHOOSE_NEON(line_routines)},
        {"baseline", HWY_STATIC_TARGET, &HWY_STATIC_DISPATCH(routine_table),
         &HWY_STATIC_DISPATCH(line_routines)},
    };

    const char* variable = std::getenv("CK_CPU_TARGET");
    const std::string_view wanted = variable == nullptr ? "" : variable;
    const std::int64_t supported = hwy::SupportedTargets() | HWY_STATIC_TARGET;
    std::string built;
    for (const Target& target : kWidestFirst) {
        const auto& [name, bit, table, lines] = target;
        if (table == nullptr) continue;
        if ((supported & bit) != 0 && (wanted.empty() || wanted == name)) return target;
        if (wanted == name) {
            throw std::runtime_error(
                concat("CK_CPU_TARGET is ", name, ", which this processor lacks"));
        }
        built += concat(built.empty() ? "" : ", ", name);
    }
    throw std::invalid_argument(concat("CK_CPU_TARGET is '", wanted, "', but takes only ", built));
}

}  // namespace

RoutineTable chosen_routines() { return chosen_target().table(); }
LineRoutines chosen_line_routines() { return chosen_target().lines(); }

}  // namespace ck::cpu
#endif

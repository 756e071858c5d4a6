// Highway compiles this file once for each instruction set.
#include "cpu/convolution/routines.hpp"

#include "cpu/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/convolution/routines.cpp"
#include <hwy/foreach_target.h>

#include "cpu/convolution/direct_simd.hpp"
#include "cpu/convolution/listed_simd.hpp"

namespace ck::cpu::HWY_NAMESPACE {
namespace {

ConvolutionTable convolution_table() {
    const RoutineTable matmul = chosen_routines();
    const auto fill = [&]<class Sum>(ConvolutionRoutines<Sum>& routines) {
        routines = {std::get<Routines<Sum>>(matmul), multiply_listed<Sum>,
                    multiply_listed_columns<Sum>, nullptr, direct_for<Sum>};
        if constexpr (is_same_v<Sum, float>) routines.multiply_tap = multiply_tap;
    };
    ConvolutionTable table;
    std::apply([&](auto&... routines) { (fill(routines), ...); }, table);
    return table;
}

}  // namespace
}  // namespace ck::cpu::HWY_NAMESPACE

#if HWY_ONCE
ck::cpu::ConvolutionTable ck::cpu::chosen_convolution_routines() {
    return CK_CHOSEN(convolution_table)();
}
#endif

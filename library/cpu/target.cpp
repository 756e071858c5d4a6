#include "cpu/target.hpp"

#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

#include "runtime/text.hpp"

namespace ck::cpu {

std::size_t chosen_target() {
    constexpr std::pair<std::string_view, std::int64_t> kWidestFirst[] = {
        {"avx512", HWY_AVX3},
        {"avx2", HWY_AVX2},
        {"neon", HWY_NEON},
        {"baseline", HWY_STATIC_TARGET}};

    const char* variable = std::getenv("CK_CPU_TARGET");
    const std::string_view wanted = variable == nullptr ? "" : variable;
    const std::int64_t supported = hwy::SupportedTargets() | HWY_STATIC_TARGET;
    std::string built;
    for (std::size_t place = 0; place < std::size(kWidestFirst); ++place) {
        const auto& [name, bit] = kWidestFirst[place];
        if ((HWY_TARGETS & bit) == 0) continue;
        if ((supported & bit) != 0 && (wanted.empty() || wanted == name)) return place;
        if (wanted == name) {
            throw std::runtime_error(
                concat("CK_CPU_TARGET is ", name, ", which this processor lacks"));
        }
        built += concat(built.empty() ? "" : ", ", name);
    }
    throw std::invalid_argument(concat("CK_CPU_TARGET is '", wanted, "', but takes only ", built));
}

}  // namespace ck::cpu

#include "gpu/chip/figures.hpp"

#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

using enum Float8Format;

// The row of sm_90 is fitted to an H100 so as to err on the slow side, since other kernels compete
// there. The others are guesses from published specifications, and serve only to rank tiles.
// clang-format off
constexpr Figures kFigures[] = {
    //      lanes align chiplets   8-bit  16-bit f32    f64      feed   memory step band launch
    {"gfx90a", 64,  1,  1,  None, {1.7e6, 1.7e6, 4.3e5, 4.3e5},  8.0e4, 1.3e6, 0.2, 1.0, 6.0},
    {"gfx94",  64,  1,  8,  Fnuz, {8.6e6, 4.3e6, 5.4e5, 5.4e5},  1.0e5, 4.2e6, 0.2, 1.0, 5.0},
    {"gfx9",   64,  1,  8,  None, {8.6e6, 4.3e6, 5.4e5, 2.7e5},  1.0e5, 4.2e6, 0.2, 1.0, 5.0},
    {"gfx11",  32,  1,  1,  None, {1.2e6, 1.2e6, 3.0e5, 1.0e4},  6.0e4, 8.0e5, 0.2, 0.8, 6.0},
    {"gfx12",  32,  1,  1,  Ocp,  {5.8e6, 2.9e6, 3.7e5, 1.2e4},  7.0e4, 5.5e5, 0.2, 0.8, 6.0},
    {"sm_90",  32, 16,  1,  None, {1.5e7, 7.5e6, 5.0e5, 5.0e5},  4.7e4, 2.2e6, 0.2, 1.1, 3.0},
    {"sm_80",  32, 16,  1,  None, {5.0e6, 2.5e6, 1.8e5, 1.8e5},  4.0e4, 1.3e6, 0.2, 1.1, 3.0},
    {"sm_89",  32, 16,  1,  Ocp,  {5.0e6, 2.5e6, 4.5e5, 1.0e4},  4.0e4, 8.0e5, 0.2, 1.1, 3.0},
    {"sm_8",   32, 16,  1,  None, {3.4e6, 1.7e6, 3.0e5, 7.0e3},  4.0e4, 7.0e5, 0.2, 1.1, 3.0},
    {"sm_12",  32, 16,  1,  Ocp,  {5.0e6, 2.5e6, 4.5e5, 1.0e4},  4.0e4, 1.0e6, 0.2, 1.1, 3.0},
    {"sm_",    32, 16,  1,  None, {5.0e6, 2.5e6, 4.5e5, 1.0e4},  4.0e4, 1.0e6, 0.2, 1.1, 3.0},
};
// clang-format on

}  // namespace

const Figures& figures_of(const runtime::Device& device) {
    for (const Figures& figures : kFigures) {
        if (device.architecture.starts_with(figures.architecture)) return figures;
    }
    throw std::logic_error(concat("the portable kernels do not know ", device.architecture));
}

bool multiplies(const runtime::Device& device, core::ElementType factor) {
    using Type = core::ElementType;
    // Unless the build names sm_89, that chip runs the code of an older one. The emulator names
    // none.
    constexpr std::string_view kTargets = CK_GPU_TARGETS;
    const bool is_older_code = device.architecture == "sm_89" && !kTargets.empty() &&
                               kTargets.find("sm_89") == std::string_view::npos;
    const Float8Format format = is_older_code ? None : figures_of(device).float8;
    if (factor == Type::F8Ocp || factor == Type::BF8Ocp) return format == Ocp;
    if (factor == Type::F8Fnuz || factor == Type::BF8Fnuz) return format == Fnuz;
    return true;
}

}  // namespace ck::gpu

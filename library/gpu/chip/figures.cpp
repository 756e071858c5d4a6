#include "gpu/chip/figures.hpp"

#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

// The row of sm_90 is fitted to an H100 so as to err on the slow side, since other kernels compete
// there. The others are guesses from published specifications, and serve only to rank tiles.
// clang-format off
constexpr Figures kFigures[] = {
    //         lanes  align  chiplets  flops   feed    memory  step  band  launch
    {"gfx90a",  64,     1,      1,     1.7e6,  8.0e4,  1.3e6,  0.2,  1.0,  6.0},
    {"gfx9",    64,     1,      8,     4.3e6,  1.0e5,  4.2e6,  0.2,  1.0,  5.0},
    {"gfx11",   32,     1,      1,     1.2e6,  6.0e4,  8.0e5,  0.2,  0.8,  6.0},
    {"gfx12",   32,     1,      1,     2.9e6,  7.0e4,  5.5e5,  0.2,  0.8,  6.0},
    {"sm_90",   32,    16,      1,     7.5e6,  4.7e4,  2.2e6,  0.2,  1.1,  3.0},
    {"sm_",     32,    16,      1,     2.5e6,  4.0e4,  1.0e6,  0.2,  1.1,  3.0},
};
// clang-format on

}  // namespace

const Figures& figures_of(const runtime::Device& device) {
    for (const Figures& figures : kFigures) {
        if (device.architecture.starts_with(figures.architecture)) return figures;
    }
    throw std::logic_error(concat("the portable kernels do not know ", device.architecture));
}

}  // namespace ck::gpu

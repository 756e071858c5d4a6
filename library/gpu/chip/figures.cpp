#include "gpu/chip/figures.hpp"

#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

// The rates of sm_90 are fitted to times measured on an H100. All others come from published
// specifications, and serve only to rank tiles.
// clang-format off
constexpr Figures kFigures[] = {
    //        lanes align chiplets LDS        flops   feed  memory  load  launch
    {"gfx90a",  64,   2,    1,    64 << 10,  1.7e6,  1.1e5, 1.3e6,  0.8,  6.0},
    {"gfx9",    64,   2,    8,    64 << 10,  4.3e6,  1.3e5, 4.2e6,  0.8,  5.0},
    {"gfx11",   32,   2,    1,    64 << 10,  1.2e6,  0.8e5, 0.8e6,  0.6,  6.0},
    {"gfx12",   32,   2,    1,    64 << 10,  2.9e6,  0.9e5, 0.55e6, 0.6,  6.0},
    {"sm_90",   32,  16,    1,   227 << 10,  4.4e6,  1.0e5, 2.4e6,  0.7,  3.0},
    {"sm_",     32,  16,    1,    99 << 10,  2.0e6,  0.6e5, 1.0e6,  0.7,  3.0},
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

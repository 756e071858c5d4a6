// The platform of gpu/platform.hpp on the emulator. A kernel is built for every chip layer.
#pragma once

#include "core/kernel.hpp"
#include "emulator/builtins.hpp"

// The chip layers use the builtins.
#include "gpu/chip/cdna.hpp"
#include "gpu/chip/nvidia.hpp"
#include "gpu/chip/rdna3.hpp"
#include "gpu/chip/rdna4.hpp"

namespace ck::gpu {

using emulator::barrier;
using emulator::thread_index;

inline float fast_exp2(float x) { return std::exp2(x); }
inline float fast_reciprocal(float x) { return 1 / x; }

template <class Kernel>
void emulate(const Kernel& kernel, long_index_t blocks) {
    const emulator::Family family = emulator::settings().chip.family;
    const emulator::Grid grid{
        .blocks = blocks, .waves = Kernel::kWaves, .lds_bytes = Kernel::kLdsBytes};
    emulator::run_grid(grid, [&](long_index_t block) {
        switch (family) {
            case emulator::Family::Cdna: return kernel.template run<Cdna>(block, Lds{});
            case emulator::Family::Rdna3: return kernel.template run<Rdna3>(block, Lds{});
            case emulator::Family::Rdna4: return kernel.template run<Rdna4>(block, Lds{});
            case emulator::Family::Nvidia: return kernel.template run<Nvidia>(block, Lds{});
        }
    });
}

template <class Kernel>
void launch_kernel(const Kernel& kernel, long_index_t blocks, const core::Launch& /*launch*/) {
    emulate(kernel, blocks);
}

}  // namespace ck::gpu

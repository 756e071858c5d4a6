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

inline std::uint32_t swap_lanes(std::uint32_t word, int distance) {
    const int lane = thread_index() % emulator::settings().chip.lanes;
    return emulator::read_lane(static_cast<int>(word), lane ^ distance);
}

inline void prefetch(const void* /*address*/) {}
inline void await_turn() {}
inline void admit_next() {}

template <class T>
const T* as_constant(const T* table) {
    return table;
}

inline float fast_exp2(float x) { return std::exp2(x); }
inline float fast_reciprocal(float x) { return 1 / x; }
inline float fast_rsqrt(float x) { return 1 / std::sqrt(x); }
inline float max_or_nan(float a, float b) { return a > b || a != a ? a : b; }

template <class T, class Value>
inline constexpr bool kRoundsInHardware = false;
template <class T>
std::uint32_t rounded_word(const float* values) = delete;

inline constexpr int kMaxArgumentBytes = 4 << 10;

/// Calls `use(layer)` with the layer of the emulated chip.
template <class Use>
void with_chip_layer(Use use) {
    const emulator::ChipModel& chip = emulator::settings().chip;
    switch (chip.family) {
        case emulator::Family::Cdna: return chip.name == "gfx90a" ? use(Cdna2{}) : use(Cdna3{});
        case emulator::Family::Rdna3: return use(Rdna3{});
        case emulator::Family::Rdna4: return use(Rdna4{});
        case emulator::Family::Nvidia:
            return chip.name == "sm_89" ? use(Nvidia<89>{}) : use(Nvidia<90>{});
    }
}

template <class Kernel>
void launch_kernel(const Kernel& kernel, long_index_t blocks, const core::Launch& /*launch*/,
                   BlockShape shape = {Kernel::kThreads}) {
    const emulator::Grid grid{.blocks = blocks,
                              .threads = shape.threads,
                              .lds_bytes = Kernel::kLdsBytes - shape.spare_lds_bytes};
    with_chip_layer([&]<class Chip>(Chip /*layer*/) {
        emulator::run_grid(grid,
                           [&](long_index_t block) { kernel.template run<Chip>(block, Lds{}); });
    });
}

}  // namespace ck::gpu

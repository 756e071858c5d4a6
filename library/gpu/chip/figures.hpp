// What the host needs to know of a chip, to launch its kernels and to choose among them.
#pragma once

#include <string_view>

#include "runtime/runtime.hpp"

namespace ck::gpu {

struct Figures {
    std::string_view architecture;  ///< How the names of the chips that this row serves begin.
    int lanes;
    int wide_alignment;  ///< In bytes, of a 16-byte access to global memory.
    int chiplets;        ///< Each has its own L2 cache, and they take blocks in turn.

    double unit_flops_per_us;  ///< Of one compute unit, on 16-bit inputs.
    double unit_bytes_per_us;  ///< From the L2 cache into one compute unit's LDS.
    double memory_bytes_per_us;
    double step_us;    ///< Lost at each step along k, to the barrier and to late loads.
    double band_us;    ///< Latency of one pass of the epilogue over memory.
    double launch_us;  ///< From the launch until the first operands have arrived.
};

const Figures& figures_of(const runtime::Device& device);

}  // namespace ck::gpu

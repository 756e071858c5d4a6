// What the host needs to know of a chip, to launch its kernels and to choose among them.
#pragma once

#include <string_view>

#include "ck/core/element_type.hpp"
#include "runtime/runtime.hpp"

namespace ck::gpu {

enum class Float8Format : std::uint8_t { None, Ocp, Fnuz };

struct Figures {
    std::string_view architecture;  ///< How the names of the chips that this row serves begin.
    int lanes;
    int wide_alignment;   ///< In bytes, of a 16-byte access to global memory.
    int chiplets;         ///< Each has its own L2 cache, and they take blocks in turn.
    Float8Format float8;  ///< Which its matrix instructions take.

    /// Of one compute unit in a microsecond, for factors of 1, 2, 4 and 8 bytes.
    double unit_flops[4];
    double unit_bytes_per_us;  ///< From the L2 cache into one compute unit's LDS.
    double memory_bytes_per_us;
    double step_us;    ///< Lost at each step along k, to the barrier and to late loads.
    double band_us;    ///< Latency of one pass of the epilogue over memory.
    double launch_us;  ///< From the launch until the first operands have arrived.

    double unit_flops_per_us(unsigned factor_bytes) const {
        return unit_flops[std::min(factor_bytes / 2, 3U)];
    }
};

const Figures& figures_of(const runtime::Device& device);

/// Whether the code that `device` runs has a multiplier for `factor`.
bool multiplies(const runtime::Device& device, core::ElementType factor);

}  // namespace ck::gpu

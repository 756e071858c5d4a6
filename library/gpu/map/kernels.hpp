// The portable kernels for maps and windows.
#pragma once

#include "core/limits.hpp"
#include "core/map/map.hpp"
#include "core/map/window.hpp"

namespace ck::gpu {

/// For the kernels that pass every value through f32, which may change a NaN's bits.
inline core::Fault lacks_arithmetic(const core::Map& map) {
    if (!only_moves(map)) return {};
    return Refusal{"the map only moves bits, but this kernel computes"};
}

void add_map_kernels(core::MapKernels& kernels);
void add_rows_kernel(core::MapKernels& kernels);
void add_global_pool_kernel(core::WindowKernels& kernels);
void add_line_pool_kernel(core::WindowKernels& kernels);
void add_window_kernels(core::WindowKernels& kernels);

}  // namespace ck::gpu

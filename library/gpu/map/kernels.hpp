// The portable kernels for maps and windows.
#pragma once

#include "core/map/map.hpp"
#include "core/map/window.hpp"

namespace ck::gpu {

void add_map_kernels(core::MapKernels& kernels);
void add_rows_kernel(core::MapKernels& kernels);
void add_global_pool_kernel(core::WindowKernels& kernels);
void add_line_pool_kernel(core::WindowKernels& kernels);
void add_window_kernels(core::WindowKernels& kernels);

}  // namespace ck::gpu

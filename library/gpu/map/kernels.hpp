// The portable kernels for maps and windows.
#pragma once

#include "core/map/map.hpp"
#include "core/map/window.hpp"

namespace ck::gpu {

void add_map_kernels(core::MapKernels& kernels);
void add_window_kernels(core::WindowKernels& kernels);

}  // namespace ck::gpu

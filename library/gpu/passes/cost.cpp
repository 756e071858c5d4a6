#include "core/recipe/passes.hpp"
#include "gpu/chip/figures.hpp"

double ck::core::pass_microseconds(double bytes, const runtime::Device& device) {
    const gpu::Figures& chip = gpu::figures_of(device);
    return chip.launch_us + bytes / chip.memory_bytes_per_us;
}

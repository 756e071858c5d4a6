#include "core/recipe/passes.hpp"
#include "cpu/passes/threads.hpp"

namespace ck::core {

double pass_microseconds(double bytes, const runtime::Device& device) {
    return cpu::microseconds_for(bytes / cpu::kPassBytesPerCycle, device);
}

}  // namespace ck::core

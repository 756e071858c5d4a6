// Where each image has one window, pooling is a reduction, whose kernels share a row out widely.
#include "core/element_types.hpp"
#include "core/reduction/instances.hpp"
#include "core/reduction/reducers.hpp"
#include "gpu/map/kernels.hpp"
#include "gpu/map/pool_job.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

using core::Reduction;
using core::Window;

core::Taps only_taps(const Window::Axis& axis) { return core::Slide::along(axis).taps_of(0); }

Reduction reduction_of(const Window& window) {
    const core::ElementType type = window.types.element;
    Reduction problem{.types = {Reduction::Kind::Reduce, core::ElementType::F32, {}},
                      .rank = Window::kRank};
    problem.types.tensors[Reduction::kX] = problem.types.tensors[Reduction::kY] = type;
    if (window.kind == Window::Kind::Average) {
        problem.formula.divisor = tap_count(window);
    } else {
        problem.formula.op = Reduction::Operator::Max;
    }
    long_index_t first = 0;
    for (int i = 0; i < Window::kRank; ++i) {
        const Window::Axis& axis = window.axes[i];
        Reduction::Axis& lowered = problem.axes[i];
        lowered.is_reduced = i >= Window::kDepth;
        lowered.length = lowered.is_reduced ? only_taps(axis).count : axis.y_length;
        lowered.strides[Reduction::kX] = axis.dilation * axis.x_stride;
        lowered.strides[Reduction::kY] = axis.y_stride;
        if (lowered.is_reduced) first += only_taps(axis).first * axis.x_stride;
    }
    problem.data[Reduction::kX] =
        static_cast<std::byte*>(const_cast<void*>(window.x)) + first * core::facts_of(type).bytes;
    problem.data[Reduction::kY] = window.y;
    return problem;
}

class GlobalPool final : public core::Kernel<Window> {
  public:
    std::string name() const override { return "gpu_pool_global"; }
    bool takes(const Window::Types& types) const override {
        return core::contains(core::kHotTypes, types.element) && core::is_built(types.element);
    }

    Result<core::Plan> plan(const Window& window, const runtime::Device& device) const override {
        const auto has_one_window = [](const Window::Axis& axis) {
            return axis.y_length == 1 && only_taps(axis).count > 0;
        };
        if (has_indices(window) ||
            !std::all_of(window.axes + Window::kDepth, std::end(window.axes), has_one_window)) {
            return Refusal{concat(
                "this kernel needs one window in each image, and no indices, but the problem is ",
                describe(window))};
        }
        return plan_pool(window, {.slowness = 1.05, .output_bytes = 0, .waiting_us = 2}, device);
    }

    void launch(const Window& window, const core::Launch& launch) const override {
        core::launch_pass(reduction_of(window), launch);
    }
};

}  // namespace

void add_global_pool_kernel(core::WindowKernels& kernels) {
    kernels.push_back(std::make_shared<GlobalPool>());
}

}  // namespace ck::gpu

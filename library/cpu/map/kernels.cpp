#include "cpu/map/kernels.hpp"

#include <utility>

#include "core/map/sweep.hpp"
#include "core/recipe/passes.hpp"
#include "cpu/map/routines.hpp"
#include "cpu/passes/threads.hpp"

namespace ck::cpu {
namespace {

using core::Window;

/// Threads take rows of outputs, in bands of channels.
class PoolKernel final : public core::Kernel<Window> {
  public:
    std::string name() const override { return "cpu_pool"; }
    bool takes(const Window::Types& types) const override {
        return core::can_be_pooled(types.element);
    }

    Result<core::Plan> plan(const Window& window, const runtime::Device& device) const override {
        return core::Plan{.microseconds = core::pass_microseconds(traffic_bytes(window), device)};
    }

    void launch(const Window& window, const core::Launch& launch) const override {
        Slides slides;
        std::ranges::transform(window.axes, slides.begin(), core::Slide::along);
        long_index_t rows = 1;
        for (int axis = 0; axis < Window::kWidth; ++axis) rows *= parts_along(window, axis);
        share_out(rows, traffic_bytes(window), launch.device, [&](long_index_t number) {
            routines_.pool_row(window, slides[Window::kWidth], row_of(window, slides, number));
        });
    }

  private:
    using Slides = std::array<core::Slide, Window::kRank>;

    static constexpr int kBandChannels = 1024;

    static long_index_t parts_along(const Window& window, int axis) {
        return ceil_div(window.axes[axis].y_length, axis == Window::kChannel ? kBandChannels : 1);
    }

    static PoolRow row_of(const Window& window, const Slides& slides, long_index_t number) {
        PoolRow row{};
        for (const int i : {Window::kHeight, Window::kDepth, Window::kChannel, Window::kBatch}) {
            const Window::Axis& axis = window.axes[i];
            const long_index_t parts = parts_along(window, i);
            long_index_t output = std::exchange(number, number / parts) % parts;
            if (i == Window::kChannel) {
                output *= kBandChannels;
                row.channels =
                    static_cast<int>(std::min<long_index_t>(kBandChannels, axis.y_length - output));
            }
            const core::Taps taps = slides[i].taps_of(static_cast<int>(output));
            if (i >= Window::kDepth) (i == Window::kDepth ? row.depth : row.height) = taps.count;
            row.x_offset += taps.first * axis.x_stride;
            row.y_offset += output * axis.y_stride;
            row.index_offset += output * axis.index_stride;
        }
        return row;
    }

    const MapRoutines& routines_ = map_routines();
};

}  // namespace

void add_map_kernels(core::MapKernels& kernels) {
    map_routines();  // A bad CK_CPU_TARGET throws here, and not inside a team of threads.
    kernels.push_back(core::sweeping_kernel("cpu_map"));
}

void add_window_kernels(core::WindowKernels& kernels) {
    kernels.push_back(std::make_shared<PoolKernel>());
}

}  // namespace ck::cpu

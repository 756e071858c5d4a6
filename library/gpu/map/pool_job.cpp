#include "gpu/map/pool_job.hpp"

#include <cstring>

#include "ck/utility/type_convert.hpp"
#include "core/limits.hpp"
#include "core/recipe/passes.hpp"
#include "core/with_type.hpp"
#include "gpu/map/kernels.hpp"
#include "gpu/vector.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

using core::Window;

/// Of a job's outputs, with room for the threads that share them.
constexpr double kMaxCount = 1 << 30;
/// Two neighbouring lanes then still read a whole sector of the cache.
constexpr int kMaxShareBits = 4;
/// Fewer threads than this on each compute unit cannot keep the memory busy.
constexpr int kBusyThreads = 512;
/// Bands grow only while this many waves of threads remain.
constexpr int kLeastWaves = 8;

/// Whether a tensor's channels can move in wide runs.
bool has_wide_runs(const Window& window, const void* data, long_index_t Window::Axis::* stride,
                   int bytes, const Figures& chip) {
    // As one stride that is no better aligned than any of the others.
    long_index_t others = 0;
    for (int i = 0; i < Window::kRank; ++i)
        others |= i == Window::kChannel ? 0 : window.axes[i].*stride;
    const core::InputMatrix runs{data, others, window.axes[Window::kChannel].*stride};
    return access_to(runs, bytes, kRunLength * bytes, chip) == Access::Wide;
}

core::Fault narrowness(const Window& window, const Figures& chip) {
    using Axis = Window::Axis;
    const long_index_t channels = window.axes[Window::kChannel].y_length;
    if (channels % kRunLength != 0) {
        return Refusal{
            concat("C is ", channels, ", but this kernel needs a multiple of ", kRunLength)};
    }
    const int bytes = core::facts_of(window.types.element).bytes;
    const char* name = nullptr;
    if (has_indices(window) &&
        !has_wide_runs(window, window.indices, &Axis::index_stride, sizeof(std::int32_t), chip))
        name = "indices";
    if (!has_wide_runs(window, window.y, &Axis::y_stride, bytes, chip)) name = "output";
    if (!has_wide_runs(window, window.x, &Axis::x_stride, bytes, chip)) name = "input";
    if (name == nullptr) return {};
    return Refusal{concat("the channels of the ", name,
                          " are not contiguous and aligned, as this kernel needs")};
}

/// Whether the channels are 16 bits, and can move in aligned pairs.
bool has_pairs(const Window& window) {
    const Window::Axis& channels = window.axes[Window::kChannel];
    const auto is_even = [&](const Window::Axis& axis) {
        return &axis == &channels || (axis.x_stride | axis.y_stride) % 2 == 0;
    };
    return core::facts_of(window.types.element).bytes == 2 && !has_indices(window) &&
           channels.y_length % 2 == 0 && channels.x_stride == 1 && channels.y_stride == 1 &&
           std::ranges::all_of(window.axes, is_even) && is_aligned(window.x, kChunkBytes) &&
           is_aligned(window.y, kChunkBytes);
}

/// With those that only fill a patch of 3 x 3, on which a spaced run spends as much.
double patched_taps(const Window& window) {
    const auto patched = [&](int axis) {
        const long_index_t taps = window.axes[axis].taps;
        return static_cast<double>(taps <= 2 ? taps : round_up(taps, 3));
    };
    return static_cast<double>(window.axes[Window::kDepth].taps) * patched(Window::kHeight) *
           patched(Window::kWidth);
}

bool has_channels_last(const Window& window) {
    return window.axes[Window::kChannel].x_stride <= window.axes[Window::kWidth].x_stride;
}

/// The elements of a run have windows alike, and so share the arithmetic of their taps. They lie a
/// quarter of an axis apart. If that leaves a rest, some outputs are written twice, with the same
/// bits.
void space_runs(const Window& window, PoolJob& job) {
    const auto length = [&](int axis) { return job.axes[axis].length.value(); };
    const auto starts = [&](int axis) {
        return length(axis) - (kSpacedLength - 1) * (length(axis) / kSpacedLength);
    };
    const auto work = [&](int axis) { return static_cast<double>(starts(axis)) / length(axis); };
    // Fewer neighbouring channels would make a wave's reads more scattered.
    const double scatter = has_channels_last(window) ? 1.3 : 1;
    const int chosen =
        scatter * work(Window::kChannel) < work(Window::kBatch) ? Window::kChannel : Window::kBatch;
    PoolJob::Axis& axis = job.axes[chosen];
    const long_index_t spacing = length(chosen) / kSpacedLength;
    axis.length = Divisor(starts(chosen));
    job.x_spacing = spacing * axis.x_stride;
    job.y_spacing = spacing * axis.y_stride;
    job.index_spacing = spacing * axis.index_stride;
}

bool can_share_lines(const Window& window) {
    const Window::Axis& height = window.axes[Window::kHeight];
    return !has_indices(window) && height.taps > 1 && height.taps <= kSharedSide &&
           height.step == 1 && height.dilation == 1 &&
           window.axes[Window::kWidth].taps <= kSharedSide && window.axes[Window::kDepth].taps == 1;
}

/// A band shares the arithmetic of its place, but the last wave of long bands leaves the memory
/// idle. On an H100, 2 rows are 1% faster than 4, and 6% slower where windows move by one. If they
/// share lines, 7 are up to 13% faster than 4 or 14.
int band_rows_for(const Window& window, bool shares_lines, double waves) {
    const Window::Axis& height = window.axes[Window::kHeight];
    if (!shares_lines)
        return static_cast<int>(
            std::clamp<double>(waves / kLeastWaves, 1, height.step == 1 ? 4 : 2));
    const auto most = static_cast<int>(std::clamp<double>(waves / 2, 2, 8));
    return static_cast<int>(ceil_div(height.y_length, ceil_div(height.y_length, most)));
}

/// The job for all outputs, but for its `count`, which may be too large.
PoolJob job_of(const Window& window, int neighbours, const runtime::Device& device) {
    const int run_length = neighbours * (neighbours < kRunLength ? kSpacedLength : 1);
    // How many times over one thread for each window would fill the device.
    const double waves = output_count(window) / run_length / kBusyThreads / device.compute_units;
    PoolJob job{};
    job.x = window.x;
    job.y = window.y;
    job.indices = static_cast<std::int32_t*>(window.indices);
    job.type = window.types.element;
    job.kind = window.kind;
    job.neighbours = neighbours;
    job.early_blocks = 6 * device.compute_units;
    job.tap_count = static_cast<float>(tap_count(window));
    job.neutral_word = neutral_word(window);
    job.shares_lines = neighbours == kRunLength && waves >= 2 && can_share_lines(window);
    job.band_rows = band_rows_for(window, job.shares_lines, waves);
    job.y_height = static_cast<int>(window.axes[Window::kHeight].y_length);
    for (int i = 0; i < Window::kRank; ++i) {
        const Window::Axis& axis = window.axes[i];
        const int unit = i == Window::kChannel ? neighbours : 1;
        job.axes[i] = {.length = Divisor(static_cast<int>(
                           ceil_div(axis.y_length, i == Window::kHeight ? job.band_rows : unit))),
                       .first = 0,
                       .x_stride = static_cast<std::uint32_t>(axis.x_stride * unit),
                       .y_stride = static_cast<std::uint32_t>(axis.y_stride * unit),
                       .index_stride = static_cast<std::uint32_t>(axis.index_stride * unit)};
        if (i < Window::kDepth) continue;
        job.slides[i - Window::kDepth] = core::Slide::along(axis);
        job.tap_steps[i - Window::kDepth] = axis.dilation * axis.x_stride;
    }

    if (neighbours < kRunLength) space_runs(window, job);
    job.channels_first = neighbours > 1 || has_channels_last(window);

    // The outermost axis with several taps, so that the shares follow each other in the window.
    while (job.shared_axis < 2 && job.slides[job.shared_axis].taps == 1) ++job.shared_axis;
    constexpr int kLeastTaps = 8;
    for (int shares = 2; job.share_bits < kMaxShareBits; shares *= 2, ++job.share_bits) {
        if (waves * shares > 2 || shares > job.slides[job.shared_axis].taps ||
            tap_count(window) < kLeastTaps * shares) {
            break;
        }
    }
    return job;
}

class PoolKernel final : public core::Kernel<Window> {
  public:
    explicit PoolKernel(bool is_wide) : is_wide_(is_wide) {}

    std::string name() const override { return is_wide_ ? "gpu_pool_wide" : "gpu_pool_narrow"; }
    bool takes(const Window::Types& types) const override {
        return core::can_be_pooled(types.element);
    }

    Result<core::Plan> plan(const Window& window, const runtime::Device& device) const override {
        if (is_wide_) {
            if (core::Fault fault = narrowness(window, figures_of(device)))
                return *std::move(fault);
        }
        // With few windows, the narrow kernel has twice as many threads to walk through them.
        constexpr double kTapMicroseconds = 0.05;
        const PoolJob job = job_of(window, neighbours_in(window), device);
        const double walk =
            tap_count(window) / (1 << job.share_bits) * kTapMicroseconds * (is_wide_ ? 1 : 0.9);
        const double output_bytes = 3.3 + (is_wide_ ? tap_count(window) : patched_taps(window)) *
                                              tap_bytes(job) * (job.shares_lines ? 0.4 : 1);
        return plan_pool(
            window,
            {.slowness = is_wide_ ? 1 : 1.05, .output_bytes = output_bytes, .waiting_us = walk},
            device);
    }

    void launch(const Window& window, const core::Launch& launch) const override {
        enqueue(job_of(window, neighbours_in(window), launch.device), launch);
    }

  private:
    int neighbours_in(const Window& window) const {
        if (is_wide_) return kRunLength;
        return has_pairs(window) ? 2 : 1;
    }

    /// One tap of one output takes as long as moving so many bytes does.
    static double tap_bytes(const PoolJob& job) {
        if (job.neighbours < kRunLength) return job.neighbours == 1 ? 1.35 : 0.7;
        if (job.type == core::ElementType::F32) return 0.8;
        return job.kind == Window::Kind::Average ? 0.45 : 0.33;
    }

    /// Halves the job until its outputs can be counted.
    static void enqueue(PoolJob job, const core::Launch& launch) {
        const auto length_of = [](const PoolJob::Axis& axis) { return axis.length.value(); };
        double count = 1;
        for (const PoolJob::Axis& axis : job.axes) count *= length_of(axis);
        if (count > kMaxCount) {
            PoolJob::Axis& longest = *std::ranges::max_element(job.axes, {}, length_of);
            const int length = length_of(longest);
            longest.length = Divisor(length / 2);
            enqueue(job, launch);
            longest.first += length / 2;
            longest.length = Divisor(length - length / 2);
            return enqueue(job, launch);
        }
        job.count = static_cast<int>(count);
        const long_index_t blocks = ceil_div(job.count, kPoolThreads >> job.share_bits);
        launch_pool(job, blocks, launch);
    }

    bool is_wide_;
};

}  // namespace

std::uint32_t neutral_word(const Window& window) {
    std::uint32_t word = 0;
    if (window.kind == Window::Kind::Average) return word;
    core::with_type(window.types.element, [&]<class T>(std::type_identity<T>) {
        const T lowest = round_to<T>(-HUGE_VALF);
        for (std::size_t byte = 0; byte + sizeof(T) <= sizeof(word); byte += sizeof(T)) {
            std::memcpy(reinterpret_cast<std::byte*>(&word) + byte, &lowest, sizeof(T));
        }
    });
    return word;
}

core::Plan plan_pool(const Window& window, const PoolCost& cost, const runtime::Device& device) {
    const double bytes =
        std::max(cost.slowness * traffic_bytes(window), cost.output_bytes * output_count(window));
    return {.microseconds = core::pass_microseconds(bytes, device) + cost.waiting_us};
}

void add_window_kernels(core::WindowKernels& kernels) {
    for (const bool is_wide : {true, false})
        kernels.push_back(std::make_shared<PoolKernel>(is_wide));
    add_line_pool_kernel(kernels);
    add_global_pool_kernel(kernels);
}

}  // namespace ck::gpu

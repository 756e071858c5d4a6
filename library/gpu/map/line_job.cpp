// The host's part of pool_lines.hpp.
#include "core/reduction/reducers.hpp"
#include "gpu/map/kernels.hpp"
#include "gpu/map/pool_job.hpp"
#include "gpu/map/pool_lines.hpp"
#include "gpu/vector.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

using core::Window;

/// Then a line's elements and the bands can be counted in 32 bits.
constexpr double kMostCount = 1 << 29;

long_index_t pixels_under(const Window::Axis& axis, long_index_t windows) {
    return (windows - 1) * axis.step + (axis.taps - 1) * axis.dilation + 1;
}

/// Chooses the slices and the segments, unless not even one window fits in LDS.
bool cut_lines(const Window& window, int chunk, LineJob& job) {
    const Window::Axis& width = window.axes[Window::kWidth];
    const long_index_t channels = job.has_channels_last ? job.channels : 1;
    // With room for this many pixels, few are staged twice.
    const long_index_t wanted =
        std::min(pixels_under(width, width.y_length), 4 * pixels_under(width, 1));
    job.is_one_piece = width.x_stride >= channels && width.x_stride < channels + chunk &&
                       (wanted * width.x_stride + chunk <= kStagedElements || channels <= chunk);
    long_index_t slice = channels;
    if (job.is_one_piece) {
        job.pitch = static_cast<int>(width.x_stride);
    } else {
        const long_index_t most =
            std::bit_floor<std::uint64_t>(std::max<long_index_t>(kStagedElements / wanted, chunk));
        job.pitch = static_cast<int>(round_up(ceil_div(channels, ceil_div(channels, most)), chunk));
        slice = std::min<long_index_t>(channels, job.pitch);
    }
    const int lead = job.is_one_piece ? chunk - 1 : 0;
    const long_index_t spare_pixels = (kStagedElements - lead) / job.pitch - pixels_under(width, 1);
    if (spare_pixels < 0) return false;

    const long_index_t segments = ceil_div(width.y_length, spare_pixels / width.step + 1);
    const long_index_t segment_width = ceil_div(width.y_length, segments);
    const auto chunks =
        static_cast<int>(ceil_div(pixels_under(width, segment_width) * job.pitch + lead, chunk));
    job.slice_channels = Divisor(static_cast<int>(slice));
    job.segment_width = Divisor(static_cast<int>(segment_width));
    job.band_chunks = Divisor(chunks);
    job.piece_chunks = Divisor(job.is_one_piece ? chunks : job.pitch / chunk);
    job.axes[Window::kChannel].count = Divisor(static_cast<int>(ceil_div(job.channels, slice)));
    job.axes[Window::kWidth].count =
        Divisor(static_cast<int>(ceil_div(width.y_length, segment_width)));
    return true;
}

std::optional<LineJob> job_of(const Window& window, const runtime::Device& device) {
    const Window::Axis& channels = window.axes[Window::kChannel];
    const Window::Axis& height = window.axes[Window::kHeight];
    const Window::Axis& width = window.axes[Window::kWidth];
    const int chunk = kChunkBytes / core::facts_of(window.types.element).bytes;
    LineJob job{};
    job.has_channels_last = channels.x_stride == 1;
    const long_index_t in_pixel = job.has_channels_last ? channels.x_length : 1;
    const long_index_t line_span = (width.x_length - 1) * width.x_stride + in_pixel;
    const long_index_t padded_span =
        (width.left_pad + width.x_length + width.right_pad) * width.x_stride;
    // The padding lies beyond a line's span only if the pixels do not overlap.
    if (has_indices(window) || height.x_length == 0 || width.x_stride < in_pixel ||
        line_span < chunk || static_cast<double>(padded_span) > kMostCount ||
        output_count(window) > 2 * kMostCount)
        return std::nullopt;

    job.x = window.x;
    job.y = window.y;
    job.type = window.types.element;
    job.is_sum = window.kind == Window::Kind::Average;
    job.tap_count = static_cast<float>(tap_count(window));
    job.neutral_word = neutral_word(window);
    job.channels = static_cast<int>(channels.y_length);
    job.y_height = static_cast<int>(height.y_length);
    job.y_width = static_cast<int>(width.y_length);
    job.line_span = static_cast<int>(line_span);
    for (int i = 0; i < Window::kRank; ++i) {
        const Window::Axis& axis = window.axes[i];
        job.axes[i] = {Divisor(static_cast<int>(
                           ceil_div(axis.y_length, i == Window::kHeight ? kBandLines : 1))),
                       axis.x_stride, axis.y_stride};
        if (i >= Window::kDepth) job.slides[i - Window::kDepth] = core::Slide::along(axis);
    }
    if (!cut_lines(window, chunk, job)) return std::nullopt;

    const long_index_t steps = line_span | window.axes[Window::kBatch].x_stride |
                               window.axes[Window::kDepth].x_stride | height.x_stride |
                               (job.has_channels_last ? 0 : channels.x_stride) |
                               (job.is_one_piece ? 0 : width.x_stride);
    const int alignment = figures_of(device).wide_alignment;
    job.is_aligned =
        is_aligned(window.x, alignment) && steps * (kChunkBytes / chunk) % alignment == 0;
    job.bands = 1;
    for (int i = 0; i < Window::kWidth; ++i) job.bands *= job.axes[i].count.value();
    const int segments = job.axes[Window::kWidth].count.value();
    const int fitting = std::min(kStagedElements / chunk / job.band_chunks.value(), kLineThreads);
    job.block_bands = std::clamp(job.bands * segments / (2 * device.compute_units), 1, fitting);
    job.blocks = ceil_div(job.bands, job.block_bands) * segments;
    job.early_blocks = 4 * device.compute_units;
    return job;
}

class LinePool final : public core::Kernel<Window> {
  public:
    std::string name() const override { return "gpu_pool_lines"; }
    bool takes(const Window::Types& types) const override {
        return core::contains(core::kHotTypes, types.element);
    }

    Result<core::Plan> plan(const Window& window, const runtime::Device& device) const override {
        const std::optional job = job_of(window, device);
        if (!job) {
            return Refusal{
                concat("this kernel needs lines of at least 16 bytes, at most 2^30 outputs, narrow "
                       "windows and no indices, but the problem is ",
                       describe(window))};
        }
        const Window::Axis& width = window.axes[Window::kWidth];
        const double taps_down = tap_count(window) / static_cast<double>(width.taps);
        const bool is_f32 = window.types.element == core::ElementType::F32;
        const double staged = static_cast<double>(width.step) * (0.4 + 0.35 * taps_down) *
                              (job->is_aligned || is_f32 ? 1 : 1.15);
        return plan_pool(
            window,
            {.slowness = 1.12,
             .output_bytes = 3.3 * (staged + 0.4 + 0.15 * static_cast<double>(width.taps)),
             .waiting_us = 1.5 + 0.3 * taps_down},
            device);
    }

    void launch(const Window& window, const core::Launch& launch) const override {
        if (const std::optional job = job_of(window, launch.device)) launch_line_pool(*job, launch);
    }
};

}  // namespace

void add_line_pool_kernel(core::WindowKernels& kernels) {
    kernels.push_back(std::make_shared<LinePool>());
}

}  // namespace ck::gpu

#include "gpu/stem/plan.hpp"

#include "gpu/epilogue/splits.hpp"
#include "gpu/stem/cost_model.hpp"
#include "runtime/text.hpp"

namespace ck::gpu::stem {
namespace {

using core::Direction;
using core::Geometry;
using core::ImplicitMatmul;
using core::WindowAxis;

constexpr int kChunkSize = kChunkElements * sizeof(Element);

constexpr int kMaxChannels = 16;
constexpr int kMaxFilters = 4096;
constexpr int kMaxTaps = 1024;
constexpr int kMaxStep = 256;
/// x and w are indexed in 32 bits, with room to spare.
constexpr long_index_t kMaxSpan = 1 << 30;

/// A variant is one of each of these limits.
constexpr std::array kTilePixels{1024, 512, 256, 128, 64};
constexpr std::array kTileColumns{16, 32};
constexpr std::array kChannelGroups{4, 2, 1};
constexpr int kVariants = kTilePixels.size() * kTileColumns.size() * kChannelGroups.size();

/// The least size that cuts `length` into no more pieces than `limit` does.
int evened(int length, int limit) {
    const int pieces = (length - 1) / limit + 1;
    return (length - 1) / pieces + 1;
}

/// With an odd count of chunks from one to the next, eight of them meet no bank twice.
int pitch_for(int chunks) { return (chunks | 1) * kChunkSize; }

core::Fault beyond(const char* name, long_index_t value, long_index_t limit) {
    if (value <= limit) return {};
    return Refusal{concat(name, " is ", value, ", but the stem kernel takes at most ", limit)};
}

core::Fault fault_of(const ImplicitMatmul& problem) {
    const Geometry& geometry = problem.geometry;
    const bool is_data = problem.direction == Direction::BackwardData;
    if (auto fault = beyond("G", geometry.groups, 1)) return fault;
    if (auto fault = beyond("C", geometry.c, is_data ? kPhaseChannels : kMaxChannels)) return fault;
    if (auto fault = beyond("K", geometry.k, kMaxFilters)) return fault;
    if (auto fault = beyond("the count of taps", geometry.taps(), kMaxTaps)) return fault;
    for (const WindowAxis& axis : geometry.axes) {
        if (auto fault = beyond("a dilation", axis.dilation, 1)) return fault;
        if (auto fault = beyond("a stride", axis.step, kMaxStep)) return fault;
    }
    if (auto fault =
            beyond("the product of the strides", geometry.product_of(&WindowAxis::step), kMaxStep))
        return fault;
    if (auto fault =
            beyond("the size of x", long_index_t{geometry.x_pixels()} * geometry.c, kMaxSpan))
        return fault;
    if (auto fault = beyond("the count of y's pixels", geometry.y_pixels(), kMaxSpan)) return fault;
    if (is_data) return {};
    if (auto fault = beyond("the span of x", x_span(problem), kMaxSpan)) return fault;
    if (problem.direction == Direction::BackwardWeight) return {};
    return beyond("the span of w", w_span(problem), kMaxSpan);
}

/// Lays out a problem in each variant, and estimates its time.
class Planner {
  public:
    Planner(const ImplicitMatmul& problem, const runtime::Device& device)
        : problem_(problem),
          geometry_(problem.geometry),
          device_(device),
          chip_(figures_of(device)),
          lds_limit_(lds_limit(device)),
          traffic_bytes_(core::traffic_bytes(problem)),
          runs_(run_shape_of(problem)) {
        std::ranges::copy(geometry_.axes, axes_);
        for (int d = 0; d < problem.matmul.types.d_count; ++d) {
            if (problem.matmul.ds[d].row_stride != 0) ++full_ds_;
        }
        chunks_ = runs_.window_chunks;
        channel_groups_ = ceil_div(geometry_.k, item().channels);
        if (goes(Direction::BackwardWeight)) {
            column_groups_ = ceil_div(chunks_ * kChunkElements, kWeightItem.length);
        } else if (goes(Direction::BackwardData)) {
            chunks_ = y_chunks();
            for (WindowAxis& axis : axes_) {
                axis = cells_of(axis).window;
                chunks_ *= axis.taps;
            }
            channel_groups_ = ceil_div(geometry_.product_of(&WindowAxis::step) * kPhaseChannels,
                                       kDataItem.channels);
        }
    }

    /// A `Layout` in plain numbers, which are quicker to make.
    struct Shape {
        int rows;
        int columns;
        int channel_groups;
        int column_groups;
        int lds_bytes;
    };

    /// Whether the next variant gives the same shape.
    bool is_redundant(int variant) const {
        const std::size_t next = variant % kChannelGroups.size() + 1;
        return next < kChannelGroups.size() && channel_groups_ <= kChannelGroups[next];
    }

    /// If it is beyond the limit on LDS, it has one row.
    Shape shape_of(int variant) const {
        const int groups = kChannelGroups[variant % kChannelGroups.size()];
        variant /= kChannelGroups.size();
        const int pixels = kTilePixels[variant / kTileColumns.size()];
        const int columns =
            std::max(kTileColumns[variant % kTileColumns.size()], pixels / axes_[1].y_length);
        Shape shape{.rows = 1,
                    .columns = evened(axes_[2].y_length, columns),
                    .channel_groups = evened(channel_groups_, groups),
                    .column_groups = 1,
                    .lds_bytes = 0};
        if (goes(Direction::BackwardWeight)) {
            shape.columns = round_up(shape.columns, kChunkElements);
            shape.column_groups = evened(column_groups_, waves() / shape.channel_groups);
        }
        const long_index_t one_row = lds_bytes(shape);
        shape.rows = 3;
        const long_index_t each_row = (lds_bytes(shape) - one_row) / 2;
        const auto fitting = static_cast<int>(1 + (lds_limit_ - one_row) / each_row);
        shape.rows =
            evened(axes_[1].y_length, std::max(std::min(pixels / shape.columns, fitting), 1));
        // `each_row` may miss the rounding of the list of rows.
        if (shape.rows > 1 && lds_bytes(shape) > lds_limit_) --shape.rows;
        const int sums_bytes = goes(Direction::BackwardWeight)
                                   ? waves() * kWeightItem.length * kWeightItem.channels * 4
                                   : 0;
        shape.lds_bytes = static_cast<int>(
            std::clamp<long_index_t>(lds_bytes(shape), sums_bytes, core::kMaxIndex));
        return shape;
    }

    Layout layout_of(const Shape& shape) const {
        return {.tiling = {.axes = {axes_[0], axes_[1], axes_[2]},
                           .rows = shape.rows,
                           .columns = Divisor(shape.columns),
                           .across = Divisor(ceil_div(axes_[2].y_length, shape.columns)),
                           .down = Divisor(ceil_div(axes_[1].y_length, shape.rows)),
                           .planes = Divisor(axes_[0].y_length),
                           .count = tiles(shape)},
                .walkers = walkers(shape),
                .parts = Divisor(parts(shape)),
                .channel_groups = Divisor(shape.channel_groups),
                .column_groups = Divisor(shape.column_groups),
                .pitch = pitch(shape),
                .patch_offset = static_cast<int>(patch_offset(shape)),
                .patch_pitch = patch_pitch(shape),
                .rows_offset = static_cast<int>(patch_offset(shape) + patch_bytes(shape)),
                .lds_bytes = shape.lds_bytes};
    }

    core::Plan plan_of(const Shape& shape, int variant) const {
        const Workload workload{
            .effort = effort_of(shape),
            .tiles = ceil_div(tiles(shape), walkers(shape)),
            .sharing_blocks = ceil_div(walkers(shape) * parts(shape), device_.compute_units),
            .weight_chunks = static_cast<double>(chunks_) * part_channels(shape),
            .operand_bytes = 2.0 * full_ds_ * shape.rows * shape.columns * part_channels(shape),
            .traffic_bytes = traffic_bytes_};
        core::Plan plan{.microseconds = estimate(problem_.direction, workload, chip_),
                        .variant = variant};
        if (goes(Direction::BackwardWeight)) {
            plan.microseconds += sum_of_splits_us(problem_.matmul, walkers(shape), device_);
            plan.workspace_bytes = partial_sums_bytes(problem_.matmul, walkers(shape));
        }
        return plan;
    }

  private:
    Effort effort_of(const Shape& shape) const {
        const int pixels = shape.rows * shape.columns;
        const int places = patch_places(shape);
        const double patch = static_cast<double>(places) * patch_rows(shape);
        Effort effort{};
        if (goes(Direction::BackwardData)) {
            effort.copied_chunks = patch;
        } else {
            const int loads = goes(Direction::Forward) ? kForwardLoads : kWeightLoads;
            const int at_once = x_of(problem_).row_stride == runs_.slots ? loads : 1;
            effort.gathered_chunks = patch;
            effort.gather_rounds =
                ceil_div(places, kBlockThreads) *
                ceil_div(patch_rows(shape), at_once * std::max(kBlockThreads / places, 1));
        }
        if (goes(Direction::BackwardWeight)) {
            const int items = shape.channel_groups * shape.column_groups;
            const int slices = ceil_div(pixels, 16);
            effort.copied_chunks =
                static_cast<double>(pixels) * part_channels(shape) / kChunkElements;
            effort.slice_rounds = ceil_div(slices, waves() / items);
            effort.slices = static_cast<double>(slices) * items;
        } else {
            const int items = ceil_div(pixels, item().length) * shape.channel_groups;
            effort.items = items;
            if (!has_quick_epilogue())
                effort.general_items = effort.items * (1 + 0.5 * problem_.matmul.types.d_count);
            effort.operand_items = effort.items * full_ds_;
            effort.item_rounds = ceil_div(items, waves());
            effort.slice_rounds = effort.item_rounds * ceil_div(chunks_, 2);
            effort.slices = effort.items * ceil_div(chunks_, 2);
        }
        return effort;
    }

    /// As far as the types and the sizes tell.
    bool has_quick_epilogue() const {
        const core::Matmul& matmul = problem_.matmul;
        return core::all_are(matmul.types, matmul.types.a) &&
               (goes(Direction::Forward) ? matmul.n % kRunLength == 0 : matmul.epilogue.count == 0);
    }

    bool goes(Direction direction) const { return problem_.direction == direction; }
    int waves() const { return kBlockThreads / chip_.lanes; }

    Item item() const {
        if (goes(Direction::Forward)) return kForwardItem;
        return goes(Direction::BackwardData) ? kDataItem : kWeightItem;
    }

    int tiles(const Shape& shape) const {
        return geometry_.images * axes_[0].y_length * ceil_div(axes_[1].y_length, shape.rows) *
               ceil_div(axes_[2].y_length, shape.columns);
    }

    int parts(const Shape& shape) const {
        return ceil_div(channel_groups_, shape.channel_groups) *
               ceil_div(column_groups_, shape.column_groups);
    }

    int resident_blocks() const { return is_amd(device_) ? 1 : kNvidiaBlocks; }

    int walkers(const Shape& shape) const {
        return std::clamp(device_.compute_units * resident_blocks() / parts(shape), 1,
                          tiles(shape));
    }

    int part_channels(const Shape& shape) const { return shape.channel_groups * item().channels; }

    int pitch(const Shape& shape) const {
        return pitch_for(part_channels(shape) /
                         (goes(Direction::BackwardWeight) ? kChunkElements : 1));
    }

    long_index_t patch_offset(const Shape& shape) const {
        const long_index_t count =
            goes(Direction::BackwardWeight) ? shape.rows * shape.columns : chunks_;
        return kZeroBytes + count * pitch(shape);
    }

    int patch_rows(const Shape& shape) const {
        return (shape.rows - 1) * axes_[1].step + axes_[1].taps;
    }

    /// The chunks of one of those rows.
    int patch_places(const Shape& shape) const {
        if (!goes(Direction::BackwardData)) return axes_[0].taps * runs_.chunks * shape.columns;
        return axes_[0].taps * (shape.columns + axes_[2].taps - 1) * y_chunks();
    }

    int y_chunks() const { return ceil_div(geometry_.k, kChunkElements); }

    int patch_pitch(const Shape& shape) const {
        return goes(Direction::BackwardData) ? pitch_for(y_chunks()) : shape.columns * kChunkSize;
    }

    long_index_t patch_bytes(const Shape& shape) const {
        const int row =
            goes(Direction::BackwardData) ? shape.columns + axes_[2].taps - 1 : runs_.chunks;
        return long_index_t{patch_rows(shape)} * axes_[0].taps * row * patch_pitch(shape);
    }

    long_index_t lds_bytes(const Shape& shape) const {
        const int listed_rows = goes(Direction::Forward)
                                    ? round_up(shape.rows * shape.columns, kForwardItem.length)
                                    : 0;
        return patch_offset(shape) + patch_bytes(shape) + listed_rows * 4L;
    }

    const ImplicitMatmul& problem_;
    const Geometry& geometry_;
    const runtime::Device& device_;
    const Figures& chip_;
    int lds_limit_;
    double traffic_bytes_;
    RunShape runs_;
    int full_ds_ = 0;
    WindowAxis axes_[core::kSpatialRank];  ///< Of the windows that the kernel follows.
    int chunks_;                           ///< Of one of them.
    int channel_groups_;
    int column_groups_ = 1;
};

}  // namespace

RunShape run_shape_of(const ImplicitMatmul& problem) {
    const Geometry& geometry = problem.geometry;
    const long_index_t stride = x_of(problem).row_stride;
    const bool is_close =
        stride >= geometry.c && stride <= std::min(3 * geometry.c + 1, kMaxChannels);
    const int slots = is_close ? static_cast<int>(stride) : geometry.c;
    const int chunks = ceil_div((geometry.axes[2].taps - 1) * slots + geometry.c, kChunkElements);
    return {slots, chunks, geometry.axes[0].taps * geometry.axes[1].taps * chunks};
}

const core::InputMatrix& x_of(const ImplicitMatmul& problem) {
    return problem.direction == Direction::Forward ? problem.matmul.a : problem.matmul.b;
}

Cells cells_of(const WindowAxis& axis) {
    const auto shifted = [&](int shift) {
        // The window runs from y's position `before` the cell's own to the one `after` it.
        const long_index_t pad = axis.left_pad - shift;
        const auto after = static_cast<int>(ceil_div(pad, axis.step));
        const auto last_tap = static_cast<int>(pad - long_index_t{after} * axis.step);
        const int taps = (axis.taps - 1 - last_tap) / axis.step + 1;
        return Cells{.window = {.x_length = axis.y_length,
                                .y_length = ceil_div(axis.x_length + shift, axis.step),
                                .taps = taps,
                                .step = 1,
                                .dilation = 1,
                                .left_pad = taps - 1 - after},
                     .shift = shift,
                     .first_tap = last_tap + (taps - 1) * axis.step};
    };
    // Cells that begin where the filter does have the shortest window, but may be one more.
    const Cells at_x = shifted(0);
    const Cells at_filter = shifted(axis.left_pad % axis.step);
    return at_filter.window.taps < at_x.window.taps ? at_filter : at_x;
}

long_index_t x_span(const ImplicitMatmul& problem) {
    return (problem.geometry.x_pixels() - 1) * x_of(problem).row_stride + problem.geometry.c;
}

long_index_t w_span(const ImplicitMatmul& problem) {
    const Geometry& geometry = problem.geometry;
    return (geometry.k - 1) * problem.matmul.b.column_stride +
           (geometry.taps() - 1) * problem.tap_stride + geometry.c;
}

Result<core::Plan> plan_stem(const ImplicitMatmul& problem, const runtime::Device& device) {
    if (auto fault = fault_of(problem)) return *fault;
    const Planner planner(problem, device);
    std::optional<core::Plan> best;
    int least_lds_bytes = core::kMaxIndex;
    for (int variant = 0; variant < kVariants; ++variant) {
        if (planner.is_redundant(variant)) continue;
        const Planner::Shape shape = planner.shape_of(variant);
        least_lds_bytes = std::min(least_lds_bytes, shape.lds_bytes);
        if (shape.lds_bytes > lds_limit(device)) continue;
        const core::Plan plan = planner.plan_of(shape, variant);
        if (!best || plan.microseconds < best->microseconds) best = plan;
    }
    if (best) return *best;
    return *beyond("the shared memory that the filter needs", least_lds_bytes, lds_limit(device));
}

Layout layout_of(const ImplicitMatmul& problem, const runtime::Device& device, int variant) {
    const Planner planner(problem, device);
    return planner.layout_of(planner.shape_of(variant));
}

}  // namespace ck::gpu::stem

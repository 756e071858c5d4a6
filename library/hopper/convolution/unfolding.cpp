#include "hopper/convolution/unfolding.hpp"

#include "runtime/text.hpp"

namespace ck::hopper {
namespace {

constexpr int kMaxWalkStep = 8;
/// A longer halo would leave the ring few stages.
constexpr int kMaxHalo = 32;

/// The strides of a walk are multiples of the pitch, up to the whole view.
bool is_addressable(const View& view) {
    const auto [outer, inner] = view.matrix.batch_stride;
    return tma_can_address(view) && (outer != 0 || view.batch.outer == 1) &&
           (inner != 0 || view.batch.inner == 1) &&
           view.rows * view.matrix.row_stride < kTmaStrideLimit / view.element_bytes();
}

bool moves(const core::WindowAxis& axis) {
    return axis.x_length > 1 || axis.y_length > 1 || axis.taps > 1 || axis.left_pad > 0;
}

}  // namespace

Result<Unfolding> Unfolding::of(const core::ImplicitMatmul& problem) {
    const core::Geometry& geometry = problem.geometry;
    Unfolding unfolding(problem);
    if (!is_addressable(unfolding.view(0)) || !is_addressable(unfolding.view(1))) {
        return Refusal{"TMA needs each pixel and each tap to start on a multiple of 16 bytes"};
    }
    if (problem.direction == core::Direction::BackwardData) {
        if (const int phases = core::PhasedAxes(problem).phases(); phases > kMaxPhases) {
            return Refusal{concat("the strides part the input into ", phases,
                                  " phases, but this kernel takes at most ", kMaxPhases)};
        }
    }
    int& rank = unfolding.rank_;
    for (int index = core::kSpatialRank - 1, taps = 1; index >= 0; --index) {
        const core::WindowAxis& window = geometry.axes[index];
        if (moves(window)) unfolding.axes_[rank++] = unfolding.axis_of(window, taps);
        taps *= window.taps;
    }
    if (unfolding.has_groups()) {
        if (rank == kWalkAxes) {
            return Refusal{concat("G is ", geometry.groups, ", but TMA takes no groups in 3-D")};
        }
        unfolding.axes_[rank++] =
            unfolding.axis_of({geometry.images, geometry.images, 1, 1, 1, 0}, 0);
    }
    rank = std::max(rank, 1);
    if (core::Fault fault = unfolding.beyond_tma()) return *std::move(fault);
    return unfolding;
}

Unfolding::Axis Unfolding::axis_of(const core::WindowAxis& window, int tap_stride) const {
    const core::PhasedAxis phased(window, problem_->direction);
    int first = std::numeric_limits<int>::max();
    int last = std::numeric_limits<int>::min();
    for (int index = 0; index < phased.phases; ++index) {
        const core::Phase phase = phased.phase(index);
        if (phase.taps == 0) continue;
        first = std::min(first, phase.a_first);
        last = std::max(last, phase.a_first + (phase.taps - 1) * phased.a_tap_step);
    }
    if (first > last) first = last = 0;

    Axis axis{.length = phased.longest(),
              .tracks = {},
              .taps = window.taps,
              .tap_offset = phased.a_tap_step,
              .last_offset = last - first,
              .phased = phased,
              .tap_stride = tap_stride};
    axis.tracks[0].length = window.y_length;
    axis.tracks[windowed()] = {.length = phased.a_length, .first = first, .step = phased.a_step};
    return axis;
}

std::optional<Unfolding> Unfolding::with_shared_taps(int most) const {
    const Axis& line = axes_[0];
    const Track& track = line.tracks[windowed()];
    if (line.taps == 1 || most == 1 || track.step > 1 || line.phased.e_step > 1) return {};
    if (long_index_t{most - 1} * line.tap_offset > kMaxHalo) return {};
    Unfolding shared = *this;
    shared.shared_taps_ = most;
    // A tap that runs off the end of a line reads the start of the next, where the left pad's zeros
    // can stand in for the right pad's.
    const long_index_t apart =
        line.length + long_index_t{std::min(line.taps, most) - 1} * line.tap_offset;
    const long_index_t pad = -track.first;
    const long_index_t overlapped = std::max(track.length + pad, apart - pad);
    const long_index_t length =
        line.taps <= most ? std::clamp<long_index_t>(overlapped, line.length, apart) : apart;
    if (length > core::kMaxIndex) return {};
    shared.axes_[0].length = static_cast<int>(length);
    return shared.beyond_tma() ? std::nullopt : std::optional(shared);
}

std::optional<Unfolding> Unfolding::padded_to(long_index_t rows) const {
    if (!has_groups()) return *this;
    Unfolding padded = *this;
    int& images = padded.axes_[rank_ - 1].length;
    images = static_cast<int>(ceil_div(rows, this->rows() / images));
    return padded.beyond_tma() ? std::nullopt : std::optional(padded);
}

long_index_t Unfolding::overhang(const Axis& axis, int factor) {
    const Track& track = axis.tracks[factor];
    return track.first + long_index_t{axis.length - 1} * track.step - (track.length - 1);
}

core::Fault Unfolding::beyond_tma() const {
    // The axes share 16 bits for each corner of the box, and for the offsets.
    const int values = 1 << 16 / rank_;
    const auto fits = [&](long_index_t corner) {
        return 2 * corner >= -values && 2 * corner < values;
    };
    for (const Axis& axis : axes_) {
        const Track& track = axis.tracks[windowed()];
        if (track.step > kMaxWalkStep) {
            return Refusal{
                concat("a stride is ", track.step, ", but TMA takes at most ", kMaxWalkStep)};
        }
        if (!fits(track.first) || !fits(overhang(axis, 0)) || !fits(overhang(axis, windowed())) ||
            axis.last_offset >= values) {
            return Refusal{concat("a filter spans ", axis.last_offset + 1, " positions from ",
                                  track.first, ", but TMA keeps within ", values / 2,
                                  " of the image's edges")};
        }
    }
    return {};
}

long_index_t Unfolding::rows() const {
    long_index_t rows = has_groups() ? 1 : problem_->geometry.images;
    for (const Axis& axis : axes_) rows *= axis.length;
    return rows;
}

int Unfolding::channel_steps() const {
    const View factor = view(windowed());
    return static_cast<int>(ceil_div(factor.columns * factor.element_bytes(), kStepBytes));
}

int Unfolding::depth_bytes() const {
    if (correlates()) return kStepBytes;
    const long_index_t bytes = view(0).columns * view(0).element_bytes();
    return std::bit_ceil<unsigned>(std::clamp<long_index_t>(bytes, kStepBytes / 4, kStepBytes));
}

int Unfolding::phases() const {
    return axes_[0].phased.phases * axes_[1].phased.phases * axes_[2].phased.phases;
}

long_index_t Unfolding::sliding_steps() const {
    long_index_t steps = 0;
    for (int index = 0; index < phases(); ++index) steps += phase(index).k_steps;
    return steps;
}

WalkPhase Unfolding::phase(int index) const {
    WalkPhase whole{};
    whole.k_steps = channel_steps();
    for (int at = 0; at < kWalkAxes; ++at) {
        const Axis& axis = axes_[at];
        const core::Phase part = axis.phased.phase(index % axis.phased.phases);
        index /= axis.phased.phases;
        whole.k_steps *= part.taps;
        whole.first_tap += part.first_tap * axis.tap_stride;
        whole.taps[at] = std::max(part.taps, 1);
        whole.offsets[at] = part.taps == 0 ? 0 : part.a_first - axis.tracks[0].first;
        whole.e_firsts[at] = part.e_first;
    }
    if (whole.k_steps == 0) {
        whole.k_steps = shared_taps_;
        whole.first_channel = channel_steps() * (kStepBytes / view(0).element_bytes());
    }
    return whole;
}

void Unfolding::describe_phases(SlidingParams& params) const {
    params.channel_steps = Divisor(channel_steps());
    params.depth_bytes = depth_bytes();
    params.phase_count = Divisor(phases());
    // A short phase cannot hide the last one's epilogue. Next to each other, two share one pause.
    std::array<WalkPhase, kMaxPhases> sorted{};
    for (int index = 0; index < phases(); ++index) sorted.at(index) = phase(index);
    std::ranges::sort(std::span(sorted).first(phases()), {}, &WalkPhase::k_steps);
    for (int index = 0; index < phases(); ++index) {
        params.phases[index % 2 == 0 ? index / 2 : phases() - 1 - index / 2] = sorted.at(index);
    }
    for (int at = 0; at < kWalkAxes; ++at) {
        const core::PhasedAxis& phased = axes_[at].phased;
        params.tap_steps[at] = phased.tap_step * axes_[at].tap_stride;
        params.e_steps[at] = phased.e_step;
        params.e_lengths[at] = phased.e_length;
    }
    params.e_lengths[kWalkAxes] = has_groups() ? 1 : problem_->geometry.images;
}

Walk Unfolding::walk() const {
    Walk walk{};
    walk.rank = rank_;
    walk.shared_taps = shared_taps_;
    for (int at = 0; at < kWalkAxes; ++at) {
        walk.lengths[at] = Divisor(axes_[at].length);
        walk.tap_offsets[at] = axes_[at].tap_offset;
        for (int factor = 0; factor < 2; ++factor) {
            walk.spacings[factor].firsts[at] = axes_[at].tracks[factor].first;
            walk.spacings[factor].steps[at] = axes_[at].tracks[factor].step;
        }
    }
    return walk;
}

/// The pixels or the filters are its rows.
View Unfolding::view(int factor) const {
    const core::Geometry& geometry = problem_->geometry;
    const core::Matmul& matmul = problem_->matmul;
    const bool is_forward = problem_->direction == core::Direction::Forward;
    const core::ElementType type = matmul.types.a;
    if (factor == 1 && !correlates()) {
        core::InputMatrix weights = is_forward ? matmul.b.transposed() : matmul.b;
        weights.batch_stride = {matmul.b.batch_stride.inner, problem_->tap_stride};
        return {weights, geometry.k, geometry.c, {geometry.groups, geometry.taps()}, type};
    }
    const core::BatchIndex groups{1, geometry.groups};
    if (factor == 1 || is_forward) {
        return {is_forward ? matmul.a : matmul.b, geometry.x_pixels(), geometry.c, groups, type};
    }
    return {correlates() ? matmul.a.transposed() : matmul.a, geometry.y_pixels(), geometry.k,
            groups, type};
}

CUtensorMap Unfolding::make_map(int index, const Factor& factor) const {
    if (index == 1 && !correlates()) {
        return make_tensor_map(view(index), factor.slice_rows, factor.box_columns);
    }
    std::array<WalkedAxis, kWalkAxes> walked{};
    std::ranges::transform(axes_, walked.begin(), [&](const Axis& axis) {
        const Track& track = axis.tracks[index];
        return WalkedAxis{.length = track.length,
                          .first = track.first,
                          .overhang = static_cast<int>(overhang(axis, index)),
                          .step = track.step};
    });
    return make_im2col_map(view(index), std::span(walked).first(rank_), factor.slice_rows,
                           factor.box_columns);
}

}  // namespace ck::hopper

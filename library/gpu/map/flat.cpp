// The kernel for a packed y whose inputs lie as it does or are broadcast. Each thread takes one run
// of y, in the order of memory, however its rows end. At the speed of an H100's memory there is
// time for about 20 instructions on a 16-bit element, and patches.cpp needs more. This file is
// compiled for the device.
#include <numeric>
#include <optional>

#include "core/limits.hpp"
#include "core/map/sweep.hpp"
#include "core/recipe/passes.hpp"
#include "gpu/map/kernels.hpp"
#include "gpu/map/run_steps.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {

/// Element i of y has element (i / `repeats`) % `period` of this input, counted in `stride`s.
struct FlatInput {
    enum class Reading : std::uint8_t {
        Wide,  ///< A run is contiguous and aligned.
        One,   ///< A run repeats one element.
        Gather,
    };

    const void* data;
    Divisor repeats;
    Divisor period;
    std::uint32_t stride;
    core::ElementType type;
    Reading reading;
};

inline constexpr int kFlatThreads = 128;
/// Of a thread, where they can share the Ds.
inline constexpr int kSharingRuns = 4;

struct FlatJob {
    void* y;
    core::ElementType y_type;
    int elements;
    /// Between a thread's runs, in runs.
    Divisor spacing;
    /// Those that start before the previous kernel has ended.
    int early_blocks;
    int input_count;
    FlatInput inputs[1 + core::kMaxOperands];
    core::Epilogue steps;
};

/// A run is 16 bytes of an f32 y, and else `kRunLength` elements. If a thread has several, every D
/// has the same values for each of them, and x lies as y does.
template <int kLength, int kRuns>
struct MapFlat : FlatJob {
    static constexpr int kThreads = kFlatThreads;
    static constexpr int kLdsBytes = 0;
    static constexpr int kResidentBlocks = kRuns == 1 ? 8 : 4;
    /// On an H100, 12 blocks are 2% slower on a broadcast add, and 4 of four runs a thread 4%.
    static constexpr int kSm90Blocks = kRuns == 1 ? 16 : 7;
    static constexpr bool kIsPass = true;
    static constexpr bool kTakesOwnTurn = true;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        int number = static_cast<int>(block) * kThreads + thread_index();
        if constexpr (kRuns > 1) {
            const int in_band = spacing.take_digit(number);
            number = number * kRuns * spacing.value() + in_band;
        }
        if (number <= (elements - 1) / kLength) map_runs(number * kLength, block < early_blocks);
    }

  private:
    CK_DEVICE int distance_of(int run) const { return run * kLength * spacing.value(); }

    CK_DEVICE void map_runs(int first, bool is_early) const {
        const FlatInput* next = inputs;
        if (is_early) prefetch_inputs(first);
        await_turn();
        admit_next();

        const auto load_next = [&](float* values) CK_INLINE_LAMBDA {
            const FlatInput& input = *next++;
            with_hot_bits(input.type, [&]<class Bits>(Bits) CK_INLINE_LAMBDA {
                widen_hot(input.type, load<Bits>(input, first), values);
            });
            CK_UNROLL
            for (int i = kLength; i < kRuns * kLength; ++i) values[i] = values[i % kLength];
        };
        float values[kRuns * kLength];
        kRuns == 1 ? load_next(values) : load_x(*next++, first, values);
        apply_map_steps(steps, values, load_next);
        store(first, values);
    }

    /// The steps wait for the inputs one after another. Of an input that repeats, the first threads
    /// ask for all.
    CK_DEVICE void prefetch_inputs(int first) const {
        CK_NO_UNROLL
        for (int index = 0; index < input_count; ++index) {
            const FlatInput& input = inputs[index];
            if (first >= input.period.value()) continue;
            const int bytes = input.type == core::ElementType::F32 ? 4 : 2;
            prefetch_piece(
                static_cast<const std::byte*>(input.data) +
                    std::uint64_t{input.stride} * static_cast<std::uint32_t>(first) * bytes,
                kLength * bytes);
        }
    }

    CK_DEVICE void load_x(const FlatInput& x, int first, float* values) const {
        with_hot_bits(x.type, [&]<class Bits>(Bits) CK_INLINE_LAMBDA {
            Run<Bits, kLength> runs[kRuns];
            CK_UNROLL
            for (int run = 0; run < kRuns; ++run) {
                runs[run] = Run<Bits, kLength>::load(
                    static_cast<const Bits*>(x.data) + first + distance_of(run), 1,
                    elements - first - distance_of(run), Access::Wide);
            }
            CK_UNROLL
            for (int run = 0; run < kRuns; ++run)
                widen_hot(x.type, runs[run], &values[std::ptrdiff_t{run} * kLength]);
        });
    }

    CK_DEVICE void store(int first, const float* values) const {
        if constexpr (kLength == kRunLength && kRuns == 1) {
            core::with_type(y_type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                if constexpr (sizeof(T) <= sizeof(float) && !is_same_v<T, float>) {
                    narrowed<T>(values).store(static_cast<BitsOf<T>*>(y) + first, 1,
                                              elements - first, Access::Wide);
                }
            });
        } else {
            using Bits = Unsigned<kChunkBytes / kLength>;
            CK_UNROLL
            for (int run = 0; run < kRuns; ++run) {
                narrowed_hot<Bits, kLength>(y_type, &values[std::ptrdiff_t{run} * kLength])
                    .store(static_cast<Bits*>(y) + first + distance_of(run), 1,
                           elements - first - distance_of(run), Access::Wide);
            }
        }
    }

    template <class Bits>
    CK_DEVICE Run<Bits, kLength> load(const FlatInput& input, int first) const {
        const auto* data = static_cast<const Bits*>(input.data);
        int rest = first;
        if (input.reading == FlatInput::Reading::Wide) {
            return Run<Bits, kLength>::load(data + input.period.take_digit(rest), 1,
                                            elements - first, Access::Wide);
        }
        int repeat = input.repeats.take_digit(rest);
        int index = input.period.take_digit(rest);
        const auto source = [&]() CK_INLINE_LAMBDA {
            return data + std::uint64_t{input.stride} * static_cast<std::uint32_t>(index);
        };
        if (input.reading == FlatInput::Reading::One)
            return Run<Bits, kLength>::load_one(source(), 1);

        // Beyond y's end this reads from the input's start again, which spares a check.
        Run<Bits, kLength> run{};
        CK_UNROLL
        for (int i = 0; i < kLength; ++i) {
            run.set(i, load_global<Bits>(source()));
            if (++repeat == input.repeats.value()) {
                repeat = 0;
                ++index;
            }
            if (index == input.period.value()) index = 0;
        }
        return run;
    }
};

namespace {

using core::Map;

int run_length_of(const Map& map) {
    return map.types.tensors[Map::kY] == core::ElementType::F32 ? kChunkLength<float> : kRunLength;
}

/// A tensor as an input of this kernel, if the axes along which it varies are neighbours, and
/// follow on from each other in it.
std::optional<FlatInput> flattened(const Map& map, int tensor, const Figures& chip) {
    long_index_t repeats = 1;
    long_index_t period = 1;
    long_index_t stride = 0;
    bool has_ended = false;
    for (const Map::Axis& axis : axes_of(map)) {
        const long_index_t own = axis.strides[tensor];
        if (own == 0) {
            has_ended = stride != 0;
            if (!has_ended) repeats *= axis.length;
            continue;
        }
        if (stride == 0) stride = own;
        if (has_ended || own != period * stride) return std::nullopt;
        period *= axis.length;
    }
    const auto keeps_runs_whole = [&](long_index_t length) {
        return length % run_length_of(map) == 0 || length == elements_of(map);
    };
    using enum FlatInput::Reading;
    const bool is_wide = repeats == 1 && stride == 1 && keeps_runs_whole(period) &&
                         is_aligned(map.data[tensor], chip.wide_alignment);
    return FlatInput{.data = map.data[tensor],
                     .repeats = Divisor(static_cast<int>(repeats)),
                     .period = Divisor(static_cast<int>(period)),
                     .stride = static_cast<std::uint32_t>(stride),
                     .type = map.types.tensors[tensor],
                     .reading = is_wide                     ? Wide
                                : keeps_runs_whole(repeats) ? One
                                                            : Gather};
}

bool lies_as_y(const FlatInput& input, int elements) {
    return input.reading == FlatInput::Reading::Wide && input.period.value() == elements;
}

/// How many runs apart a thread should take several, which share the Ds' values. If not, 0.
int sharing_spacing(const Map& map, const FlatJob& job, const runtime::Device& device) {
    // With one D there is time to read it for each run, and few elements do better with more
    // threads.
    const int ds = operand_count(map.steps);
    const int length = run_length_of(map);
    const long_index_t fewest =
        long_index_t{2} * kFlatThreads * kSharingRuns * length * device.compute_units;
    if (ds < 2 || job.elements < fewest || !is_hot(job.y_type) ||
        !lies_as_y(job.inputs[0], job.elements))
        return 0;
    // Whole sectors of the cache.
    long_index_t cycle = long_index_t{2} * length;
    for (const FlatInput& d : std::span(job.inputs + 1, ds)) {
        cycle = std::lcm(cycle, long_index_t{d.repeats.value()} * d.period.value());
        if (cycle > job.elements / (2 * kSharingRuns)) return 0;
    }
    return static_cast<int>(round_up(long_index_t{kFlatThreads} * length, cycle) / length);
}

Result<FlatJob> job_for(const Map& map, const Figures& chip) {
    constexpr long_index_t kMaxElements = core::kMaxIndex - kFlatThreads * kRunLength;
    if (core::Fault fault = lacks_arithmetic(map)) return *std::move(fault);
    if (elements_of(map) > kMaxElements) {
        return Refusal{concat("the map has ", elements_of(map), " elements, but this kernel takes ",
                              kMaxElements)};
    }
    FlatJob job{.y = map.data[Map::kY],
                .y_type = map.types.tensors[Map::kY],
                .elements = static_cast<int>(elements_of(map)),
                .spacing = {},
                .early_blocks = 0,
                .input_count = tensor_count(map) - Map::kX,
                .inputs = {},
                .steps = map.steps};
    const std::optional y = flattened(map, Map::kY, chip);
    if (!y || !lies_as_y(*y, job.elements)) {
        return Refusal{"the output is not packed and aligned, as this kernel needs"};
    }
    for (int input = 0; Map::kX + input < tensor_count(map); ++input) {
        const std::optional flat = flattened(map, Map::kX + input, chip);
        if (!flat)
            return Refusal{
                "an input is not a broadcast of neighbouring dimensions that lie as the output's "
                "do, as this kernel needs"};
        job.inputs[input] = *flat;
    }
    return job;
}

class FlatKernel final : public core::Kernel<Map> {
  public:
    std::string name() const override { return "gpu_map_flat"; }

    bool takes(const Map::Types& types) const override {
        return types.tensors[Map::kY] != core::ElementType::F64 && has_hot_inputs(types);
    }

    Result<core::Plan> plan(const Map& map, const runtime::Device& device) const override {
        if (const Result<FlatJob> job = job_for(map, figures_of(device)); !job)
            return job.refusal();
        constexpr double kTimeAgainstPatches = 0.8;
        return core::Plan{.microseconds = core::pass_microseconds(
                              kTimeAgainstPatches * traffic_bytes(map), device)};
    }

    void launch(const Map& map, const core::Launch& launch) const override {
        FlatJob job = *job_for(map, figures_of(launch.device));
        const int spacing = sharing_spacing(map, job, launch.device);
        if (spacing > 0) job.spacing = Divisor(spacing);
        const auto launch_as = [&]<int kLength, int kRuns>(MapFlat<kLength, kRuns> kernel) {
            kernel.early_blocks = launch.device.compute_units * kernel.kSm90Blocks;
            const int bands =
                ceil_div(ceil_div(job.elements, kLength), kRuns * job.spacing.value());
            launch_kernel(kernel, ceil_div(bands * job.spacing.value(), kFlatThreads), launch);
        };
        constexpr int kShort = kChunkLength<float>;
        if (run_length_of(map) == kShort) {
            spacing > 0 ? launch_as(MapFlat<kShort, kSharingRuns>{job})
                        : launch_as(MapFlat<kShort, 1>{job});
        } else {
            spacing > 0 ? launch_as(MapFlat<kRunLength, kSharingRuns>{job})
                        : launch_as(MapFlat<kRunLength, 1>{job});
        }
    }
};

}  // namespace

void add_map_kernels(core::MapKernels& kernels) {
    kernels.push_back(core::sweeping_kernel("gpu_map_patches"));
    kernels.push_back(std::make_shared<FlatKernel>());
    add_rows_kernel(kernels);
}

}  // namespace ck::gpu

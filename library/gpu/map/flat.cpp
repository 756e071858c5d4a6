// The kernel for a packed y whose inputs lie as it does or are broadcast. Each thread takes one run
// of y, in the order of memory, however its rows end. At the speed of an H100's memory there is
// time for about 20 instructions on a 16-bit element, and patches.cpp needs more. This file is
// compiled for the device.
#include <optional>

#include "core/limits.hpp"
#include "core/map/sweep.hpp"
#include "core/passes.hpp"
#include "core/with_type.hpp"
#include "gpu/finish.hpp"
#include "gpu/map/kernels.hpp"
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

struct MapFlat {
    static constexpr int kThreads = 128;
    static constexpr int kLdsBytes = 0;
    static constexpr int kResidentBlocks = 8;
    /// On an H100, 12 blocks are 2% slower on a broadcast add, and 4 of four runs a thread 4%.
    static constexpr int kSm90Blocks = 16;
    static constexpr bool kIsPass = true;
    static constexpr int kBlockElements = kThreads * kRunLength;

    void* y;
    core::ElementType y_type;
    int elements;
    FlatInput inputs[1 + core::kMaxOperands];
    core::Epilogue steps;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        const int first = static_cast<int>(block) * kBlockElements + thread_index() * kRunLength;
        if (first < elements) map_run(first);
    }

  private:
    CK_DEVICE void map_run(int first) const {
        const FlatInput* next = inputs;
        const auto load_next = [&](float* values) CK_INLINE_LAMBDA {
            const FlatInput& input = *next++;
            if (input.type == core::ElementType::F32) {
                widen<float>(load<std::uint32_t>(input, first), values);
            } else {
                const auto halves = load<std::uint16_t>(input, first);
                input.type == core::ElementType::F16 ? widen<half_t>(halves, values)
                                                     : widen<bhalf_t>(halves, values);
            }
        };
        float values[kRunLength];
        load_next(values);
        CK_NO_UNROLL
        for (int index = 0; index < steps.count; ++index) {
            core::apply_any_step<FastMath>(steps.steps[index], values, load_next);
        }
        core::with_type(y_type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
            if constexpr (sizeof(T) <= sizeof(float)) {
                narrowed<T>(values).store(static_cast<BitsOf<T>*>(y) + first, 1, elements - first,
                                          Access::Wide);
            }
        });
    }

    template <class Bits>
    CK_DEVICE Run<Bits> load(const FlatInput& input, int first) const {
        const auto* data = static_cast<const Bits*>(input.data);
        int rest = first;
        if (input.reading == FlatInput::Reading::Wide) {
            return Run<Bits>::load(data + input.period.take_digit(rest), 1, elements - first,
                                   Access::Wide);
        }
        int repeat = input.repeats.take_digit(rest);
        int index = input.period.take_digit(rest);
        const auto source = [&]() CK_INLINE_LAMBDA {
            return data + std::uint64_t{input.stride} * static_cast<std::uint32_t>(index);
        };
        if (input.reading == FlatInput::Reading::One) return Run<Bits>::load_one(source(), 1);

        // Beyond y's end this reads from the input's start again, which spares a check.
        Run<Bits> run{};
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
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
        return length % kRunLength == 0 || length == elements_of(map);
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

Result<MapFlat> kernel_for(const Map& map, const Figures& chip) {
    constexpr long_index_t kMaxElements = core::kMaxIndex - MapFlat::kBlockElements;
    if (only_moves(map)) return Refusal{"the map only moves bits, but this kernel computes"};
    if (elements_of(map) > kMaxElements) {
        return Refusal{concat("the map has ", elements_of(map), " elements, but this kernel takes ",
                              kMaxElements)};
    }
    MapFlat kernel{.y = map.data[Map::kY],
                   .y_type = map.types.tensors[Map::kY],
                   .elements = static_cast<int>(elements_of(map)),
                   .inputs = {},
                   .steps = map.steps};
    const std::optional y = flattened(map, Map::kY, chip);
    if (!y || y->reading != FlatInput::Reading::Wide || y->period.value() != kernel.elements) {
        return Refusal{"the output is not packed and aligned, as this kernel needs"};
    }
    for (int input = 0; Map::kX + input < tensor_count(map); ++input) {
        const std::optional flat = flattened(map, Map::kX + input, chip);
        if (!flat)
            return Refusal{
                "an input is not a broadcast of neighbouring dimensions that lie as the output's "
                "do, as this kernel needs"};
        kernel.inputs[input] = *flat;
    }
    return kernel;
}

class FlatKernel final : public core::Kernel<Map> {
  public:
    std::string name() const override { return "gpu_map_flat"; }

    bool takes(const Map::Types& types) const override {
        using enum core::ElementType;
        return types.tensors[Map::kY] != F64 &&
               std::all_of(types.tensors + Map::kX, std::end(types.tensors),
                           [](core::ElementType type) {
                               return type == F16 || type == BF16 || type == F32 || type == Other;
                           });
    }

    Result<core::Plan> plan(const Map& map, const runtime::Device& device) const override {
        const Result<MapFlat> kernel = kernel_for(map, figures_of(device));
        if (!kernel) return kernel.refusal();
        constexpr double kTimeAgainstPatches = 0.8;
        return core::Plan{.microseconds = core::pass_microseconds(
                              kTimeAgainstPatches * traffic_bytes(map), device)};
    }

    void launch(const Map& map, const core::Launch& launch) const override {
        const MapFlat kernel = *kernel_for(map, figures_of(launch.device));
        launch_kernel(kernel, ceil_div(kernel.elements, MapFlat::kBlockElements), launch);
    }
};

}  // namespace

void add_map_kernels(core::MapKernels& kernels) {
    kernels.push_back(core::sweeping_kernel("gpu_map_patches"));
    kernels.push_back(std::make_shared<FlatKernel>());
}

}  // namespace ck::gpu

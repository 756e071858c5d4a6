// The kernel for a y whose rows are contiguous, but padded or misaligned, or whose inputs' are.
// Each thread takes an aligned chunk of y, or what a row has of it. This file is compiled for the
// device.
#include "core/recipe/passes.hpp"
#include "gpu/map/kernels.hpp"
#include "gpu/map/outer_axes.hpp"
#include "gpu/map/run_steps.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {

struct RowsJob {
    struct Tensor {
        void* data;
        std::uint32_t stride;
        OuterAxes::Strides row_strides;
        core::ElementType type;
    };

    int chunks;
    int row_length;
    Divisor chunks_in_row;
    OuterAxes rows;
    int early_blocks;
    unsigned alignment_mask;
    Tensor tensors[core::Map::kTensorCount];
    core::Epilogue steps;
};

/// y's elements are as large as `Bits`.
template <class Bits>
struct MapRows : RowsJob {
    static constexpr int kThreads = 128;
    static constexpr int kLdsBytes = 0;
    static constexpr int kResidentBlocks = 8;
    static constexpr int kSm90Blocks = sizeof(Bits) == 2 ? 10 : 12;
    static constexpr bool kIsPass = true;
    static constexpr bool kTakesOwnTurn = true;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        const int number = static_cast<int>(block) * kThreads + thread_index();
        if (number < chunks) map_chunk(number, block < early_blocks);
    }

  private:
    static constexpr int kLength = kChunkLength<Bits>;

    struct Place {
        OuterAxes::Index row;
        std::uint32_t column;
        int count;

        CK_DEVICE std::uint64_t offset_in(const Tensor& tensor) const {
            return row.offset(tensor.row_strides) + std::uint64_t{column} * tensor.stride;
        }
    };

    CK_DEVICE void map_chunk(int number, bool is_early) const {
        const Tensor& y = tensors[core::Map::kY];
        const Tensor* next = &tensors[core::Map::kX];
        const int chunk = chunks_in_row.take_digit(number);
        const OuterAxes::Index row = rows.index_of(number);
        Bits* y_row = static_cast<Bits*>(y.data) + row.offset(y.row_strides);
        const int first = chunk * kLength - lead_of(y_row);
        const int column = std::max(first, 0);
        const Place place{row, static_cast<std::uint32_t>(column),
                          std::min(first + kLength, row_length) - column};
        if (place.count <= 0) return;
        if (is_early) {
            with_hot_bits(next->type, [&]<class From>(From) CK_INLINE_LAMBDA {
                prefetch(static_cast<const From*>(next->data) + place.offset_in(*next));
            });
        }
        await_turn();
        admit_next();

        const auto load_next = [&](float* values) CK_INLINE_LAMBDA {
            const Tensor& input = *next++;
            with_hot_bits(input.type, [&]<class From>(From) CK_INLINE_LAMBDA {
                widen_hot(input.type, load<From>(input, place), values);
            });
        };
        float values[kLength];
        load_next(values);
        apply_map_steps(steps, values, load_next);
        narrowed_hot<Bits, kLength>(y.type, values)
            .store(y_row + column, 1, place.count, Access::Wide);
    }

    template <class From>
    CK_DEVICE Run<From, kLength> load(const Tensor& input, const Place& place) const {
        const From* source = static_cast<const From*>(input.data) + place.offset_in(input);
        if (input.stride == 0) return Run<From, kLength>::load_one(source, 1);
        if (place.count < kLength)
            return Run<From, kLength>::load(source, 1, place.count, Access::Elements);
        const bool is_wide = (reinterpret_cast<std::uintptr_t>(source) & alignment_mask &
                              (sizeof(Run<From, kLength>) - 1)) == 0;
        return is_wide ? Run<From, kLength>::load(source, 1, kLength, Access::Wide)
                       : load_misaligned<kLength>(source);
    }
};

namespace {

using core::Map;

bool has_rows(const Map& map) {
    const long_index_t* strides = map.axes[0].strides;
    return strides[Map::kY] == 1 && *std::max_element(strides, strides + tensor_count(map)) == 1 &&
           OuterAxes::can_count(map, 1);
}

class RowsKernel final : public core::Kernel<Map> {
  public:
    std::string name() const override { return "gpu_map_rows"; }
    bool takes(const Map::Types& types) const override {
        return is_hot(types.tensors[Map::kY]) && has_hot_inputs(types);
    }

    Result<core::Plan> plan(const Map& map, const runtime::Device& device) const override {
        if (core::Fault fault = lacks_arithmetic(map)) return *std::move(fault);
        if (!has_rows(map)) {
            return Refusal{
                concat("this kernel needs contiguous rows, along ", OuterAxes::kMaxRank,
                       " axes at most and of at most 2^30 elements in all, but the problem is ",
                       describe(map))};
        }
        // A row's ends move element by element.
        const auto row_bytes =
            static_cast<double>(map.axes[0].length * element_bytes(map, Map::kY));
        const double ends = has_whole_chunks(map, Map::kY, 0) ? 0 : kChunkBytes / 4.0 / row_bytes;
        const double time_against_patches = 0.85 + ends;
        return core::Plan{.microseconds = core::pass_microseconds(
                              time_against_patches * traffic_bytes(map), device)};
    }

    void launch(const Map& map, const core::Launch& launch) const override {
        const int chunk = kChunkBytes / element_bytes(map, Map::kY);
        const auto length = static_cast<int>(map.axes[0].length);
        const int most_lead = has_whole_chunks(map, Map::kY, 0) ? 0 : chunk - 1;
        const int in_row = std::min(ceil_div(length + most_lead, chunk), length);
        RowsJob job{
            .chunks = static_cast<int>(elements_of(map) / length * in_row),
            .row_length = length,
            .chunks_in_row = Divisor(in_row),
            .rows = OuterAxes(map, 1),
            .early_blocks = launch.device.compute_units * MapRows<std::uint16_t>::kSm90Blocks,
            .alignment_mask = figures_of(launch.device).wide_alignment - 1U,
            .tensors = {},
            .steps = map.steps};
        for (int tensor = 0; tensor < tensor_count(map); ++tensor) {
            job.tensors[tensor] = {
                map.data[tensor], static_cast<std::uint32_t>(map.axes[0].strides[tensor]),
                OuterAxes::strides_of(map, 1, tensor), map.types.tensors[tensor]};
        }
        const int blocks = ceil_div(job.chunks, MapRows<std::uint16_t>::kThreads);
        chunk == kRunLength ? launch_kernel(MapRows<std::uint16_t>{job}, blocks, launch)
                            : launch_kernel(MapRows<std::uint32_t>{job}, blocks, launch);
    }
};

}  // namespace

void add_rows_kernel(core::MapKernels& kernels) {
    kernels.push_back(std::make_shared<RowsKernel>());
}

}  // namespace ck::gpu

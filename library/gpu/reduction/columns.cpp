// The kernels that go down columns. This file is compiled for the device.
#include "gpu/reduction/column_kernel.hpp"
#include "gpu/reduction/kernels.hpp"

namespace ck::gpu {
namespace {

using core::Reduction;
using enum Reduction::Tensor;

template <class Reducer>
ColumnJob<Reducer> job_of(const Reducer& reducer, const Reduction& problem,
                          const ColumnShape& shape, const core::Launch& launch) {
    const ColumnAxes& axes = shape.axes;
    const auto stride = [](const Reduction::Axis& axis, int tensor) {
        return static_cast<std::uint32_t>(axis.strides[tensor]);
    };
    const auto lines_of = [&](int tensor) {
        return LineTensor{problem.data[tensor], stride(axes.lines, tensor),
                          stride(axes.images, tensor)};
    };
    const auto weights = [&](int tensor) {
        return HotTensor{
            {problem.data[tensor], stride(axes.groups, tensor), stride(axes.in_group, tensor)},
            problem.types.tensors[tensor]};
    };
    const auto in_group = static_cast<int>(axes.in_group.length);
    const unsigned members = std::min(kColumnThreads / std::bit_ceil<unsigned>(shape.slice_groups),
                                      std::bit_floor<unsigned>(in_group * shape.deep()));
    return {
        .reducer = reducer,
        .stage = core::Stage::Whole,
        .type = problem.types.tensors[kX],
        .term = problem.formula.term,
        .x = lines_of(kX),
        .y = lines_of(kY),
        .lines = static_cast<int>(axes.lines.length),
        .groups = static_cast<int>(axes.groups.length),
        .in_group = Divisor(in_group),
        .slice_groups = shape.slice_groups,
        .slices = Divisor(shape.slices),
        .parts = Divisor(shape.parts),
        .abreast = Divisor(shape.abreast()),
        .deep = shape.deep(),
        .line_step = Divisor(shape.deep() * shape.parts),
        .early_blocks = launch.device.compute_units * resident_column_blocks(Reducer::kMapsRows),
        .group_teams = Teams(1, static_cast<int>(std::max(members, 1U)), {kColumnThreads}),
        .partials = {core::row_count(problem), 1, shape.parts, launch.workspace},
        .inner_rows = inner_rows_of(problem),
        .results = RowResults<Reducer>(problem),
        .gammas = weights(kGamma),
        .betas = weights(kBeta),
        .after = problem.formula.after};
}

class Columns final : public core::ReductionKernel {
  public:
    explicit Columns(bool is_split) : is_split_(is_split) {}

    std::string name() const override { return is_split_ ? "columns_split" : "columns"; }
    bool takes(const Reduction::Types& types) const override { return has_hot_types(types); }

    Result<core::Plan> plan(const Reduction& problem,
                            const runtime::Device& device) const override {
        return with_hot_reducer(problem, [&]<class Reducer>(const Reducer&) -> Result<core::Plan> {
            const Result<ColumnShape> shape =
                column_shape(problem, facts_for(sizeof(typename Reducer::State), device), device);
            if (!shape) return shape.refusal();
            const core::Partials<typename Reducer::State> partials(core::row_count(problem), 1,
                                                                   shape->parts, nullptr);
            return core::Plan{shape->microseconds, is_split_ ? partials.bytes() : 0};
        });
    }

    void launch(const Reduction& problem, const core::Launch& launch) const override {
        with_hot_reducer(problem, [&]<class Reducer>(const Reducer& reducer) {
            const ColumnShape shape = *column_shape(
                problem, facts_for(sizeof(typename Reducer::State), launch.device), launch.device);
            ColumnJob<Reducer> job = job_of(reducer, problem, shape, launch);
            if (!is_split_) return enqueue(job, shape, launch);
            job.stage = core::Stage::Gather;
            enqueue(job, shape, launch);
            launch_combining(problem, shape.parts, launch);
            job.stage = core::Stage::Map;
            job.early_blocks = 0;
            if (Reducer::kMapsRows) enqueue(job, shape, launch);
        });
    }

  private:
    ColumnFacts facts_for(int state_bytes, const runtime::Device& device) const {
        return {is_split_, state_bytes, most_cluster_blocks(device)};
    }

    template <class Reducer>
    void enqueue(const ColumnJob<Reducer>& job, const ColumnShape& shape,
                 const core::Launch& launch) const {
        const BlockShape block{kColumnThreads, is_split_ ? 1 : shape.parts};
        const auto launch_for = [&]<class Bits, int kWidth>() {
            using Reduce = ReduceColumns<Reducer, Bits, kWidth>;
            allow_cluster<Reduce>(block);
            launch_kernel(Reduce{job}, shape.blocks(), launch, block);
        };
        const auto launch_for_bits = [&]<class Bits>(Bits /*bits*/) {
            shape.width == 1 ? launch_for.template operator()<Bits, 1>()
                             : launch_for.template operator()<Bits, kChunkLength<Bits>>();
        };
        job.type == core::ElementType::F32 ? launch_for_bits(std::uint32_t{})
                                           : launch_for_bits(std::uint16_t{});
    }

    bool is_split_;
};

}  // namespace

void add_column_kernels(core::ReductionKernels& kernels) {
    for (const bool is_split : {false, true})
        kernels.push_back(std::make_shared<Columns>(is_split));
}

}  // namespace ck::gpu

#include "gpu/epilogue/finish.hpp"
#include "hopper/convolution/channel_steps.hpp"
#include "hopper/launch.hpp"
#include "hopper/plan/job.hpp"
#include "hopper/ptx.cuh"

namespace ck::hopper {
namespace {

constexpr int kPlanes = ChannelTable::kPlanes;
constexpr int kProducts = 1;
constexpr int kThreads = 128;

struct Planes {
    gpu::Recipe recipes[kPlanes];
    gpu::Output outputs[kPlanes];
    Divisor runs_in_group;
    int runs;
};

/// A plane is what its steps make of the number that they would leave as it is.
__global__ void __launch_bounds__(kThreads) table_kernel(const __grid_constant__ Planes planes) {
    let_next_kernel_start();
    wait_for_previous_kernel();
    const unsigned plane = blockIdx.x % kPlanes;
    int group = static_cast<int>(blockIdx.x / kPlanes * kThreads + threadIdx.x);
    if (group >= planes.runs) return;
    const unsigned column = planes.runs_in_group.take_digit(group) * gpu::kRunLength;
    float values[gpu::kRunLength];
    for (float& value : values) value = plane == kProducts ? 1 : -0.F;
    gpu::finish<gpu::FastMath>(planes.recipes[plane], planes.outputs[plane],
                               gpu::RunPlaces<1>{{0, group}, {0}, {column}}, values);
}

bool belongs_in(int plane, core::StepKind kind) {
    using enum core::StepKind;
    return plane == kProducts ? kind == Scale || kind == Multiply || kind == OverDeviation
                              : kind == Add;
}

Route route_of(const core::Matmul& problem) {
    constexpr Tile kAnySize{
        .m = 0, .n = 0, .crew = {}, .chunk_columns = 0, .slots = 0, .duty = Duty::Sliding};
    return route_epilogue({&problem, 1}, kAnySize).params.route;
}

}  // namespace

std::optional<ChannelSteps> ChannelSteps::of(const core::Matmul& problem) {
    if (factors_of(problem.types.a) != Factors::Float16 || route_of(problem) != Route::Runs)
        return {};
    ChannelSteps split;
    for (int plane = 0, step = 0, d = 0; core::Matmul & part : split.parts_) {
        part = problem;
        part.epilogue.count = part.types.d_count = 0;
        for (; step < problem.epilogue.count; ++step) {
            const core::Step next = problem.epilogue.steps[step];
            const bool reads = core::reads_operand(next.kind);
            const bool fits =
                belongs_in(plane, next.kind) && (!reads || problem.ds[d].row_stride == 0);
            if (plane < kPlanes && !fits) break;
            part.epilogue.steps[part.epilogue.count++] = next;
            if (!reads) continue;
            part.types.ds[part.types.d_count] = problem.types.ds[d];
            part.ds[part.types.d_count++] = problem.ds[d++];
        }
        ++plane;
    }
    if (route_of(split.rest()) == Route::Runs) return {};
    return split;
}

std::size_t ChannelSteps::workspace_bytes() const {
    return rest().batch.inner * kPlanes * pitch() * sizeof(float);
}

ChannelTable ChannelSteps::launch(const core::Launch& launch) const {
    auto* table = reinterpret_cast<float*>(launch.workspace);
    const auto runs_in_group = static_cast<int>(ceil_div(rest().n, gpu::kRunLength));
    Planes planes{.recipes = {},
                  .outputs = {},
                  .runs_in_group = Divisor(runs_in_group),
                  .runs = static_cast<int>(rest().batch.inner) * runs_in_group};
    for (int plane = 0; plane < kPlanes; ++plane) {
        core::Matmul part = parts_.at(plane);
        part.m = 1;
        part.types.e = core::ElementType::F32;
        part.e = {table + plane * pitch(), 0, 1, {0, kPlanes * pitch()}};
        planes.recipes[plane] = gpu::recipe_of(part);
        planes.outputs[plane] = gpu::output_of(part, launch.device);
    }
    const unsigned blocks = kPlanes * ceil_div(planes.runs, kThreads);
    launch_overlapped(reinterpret_cast<const void*>(&table_kernel), &planes,
                      {.clusters = blocks, .threads = kThreads}, launch.stream);
    return {table, static_cast<int>(pitch())};
}

}  // namespace ck::hopper

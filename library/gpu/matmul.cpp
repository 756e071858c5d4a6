// The portable matmul instances. This file is compiled for the device.
#include "gpu/kernels.hpp"
#include "gpu/matmul_kernel.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

template <class T, Tile kTile>
class PortableMatmul final : public core::MatmulKernel {
  public:
    std::string name() const override {
        return concat("portable_", kTile.m, "x", kTile.n, "x", kTile.k,
                      kTile.stages > 2 ? concat("x", kTile.stages) : "", "_",
                      core::facts_of(core::kElementType<T>).name);
    }

    bool takes(const core::MatmulTypes& types) const override {
        return core::has_factors(types, core::kElementType<T>);
    }

    Result<core::Plan> plan(const core::Matmul& problem,
                            const runtime::Device& device) const override {
        return plan_matmul(problem, kTile, device);
    }

    void launch(const core::Matmul& problem, const core::Launch& launch) const override {
        const Figures& chip = figures_of(launch.device);
        const int splits = launch.plan.variant;
        const TiledMatmul<T, kTile> matmul{
            .a = a_operand(problem, chip),
            .b = b_operand(problem, chip),
            .split_steps = static_cast<int>(ceil_div(problem.k, splits * kTile.k)),
            .order = {.tiles_m = ceil_div(problem.m, kTile.m),
                      .tiles_n = ceil_div(problem.n, kTile.n),
                      .splits = splits,
                      .chiplets = chip.chiplets},
            .partials = partial_sums(problem, splits, launch.workspace),
            .recipe = recipe_of(problem),
            .output = output_of(problem, launch.device),
        };
        launch_kernel(matmul, matmul.order.blocks(), launch);
        if (splits == 1) return;

        const FinishSplits finish{
            .partials = matmul.partials, .recipe = matmul.recipe, .output = matmul.output};
        launch_kernel(finish, finish.blocks(), launch);
    }
};

template <class T, Tile kTile>
void add(core::MatmulKernels& kernels) {
    kernels.push_back(std::make_unique<PortableMatmul<T, kTile>>());
}

/// On AMD a lane has at most 64 sums, and the resident blocks share 64 KiB of LDS. NVIDIA's large
/// tile takes the 96 KiB that every chip from sm_80 on can give a block.
template <class T>
void add_tiles(core::MatmulKernels& kernels) {
    // clang-format off
#ifndef CK_BACKEND_HIP
    add<T, Tile{.m = 256, .n = 128, .k =  32, .threads = 256, .resident_blocks = 1,
                .stages = 4}>(kernels);
#endif
#ifndef CK_BACKEND_CUDA
    add<T, Tile{.m = 256, .n = 128, .k =  32, .threads = 512, .resident_blocks = 1}>(kernels);
#endif
    add<T, Tile{.m = 128, .n = 128, .k =  32, .threads = 256, .resident_blocks = 2}>(kernels);
    add<T, Tile{.m =  64, .n =  64, .k =  64, .threads = 256, .resident_blocks = 2}>(kernels);
    add<T, Tile{.m =  32, .n =  64, .k = 128, .threads = 256, .resident_blocks = 1}>(kernels);
    // clang-format on
}

}  // namespace

void add_matmul_kernels([[maybe_unused]] core::MatmulKernels& kernels) {
#ifdef CK_ENABLE_FP16
    add_tiles<half_t>(kernels);
#endif
#ifdef CK_ENABLE_BF16
    add_tiles<bhalf_t>(kernels);
#endif
}

}  // namespace ck::gpu

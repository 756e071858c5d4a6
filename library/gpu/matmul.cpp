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
        return concat("portable_", kTile.m, "x", kTile.n, "x", kTile.k, "_",
                      core::facts_of(core::kElementType<T>).name);
    }

    bool takes(const core::MatmulTypes& types) const override {
        return core::all_are(types, core::kElementType<T>);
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
            .k = problem.k,
            .split_k = round_up(ceil_div(problem.k, splits), kTile.k),
            .order = {.tiles_m = ceil_div(problem.m, kTile.m),
                      .tiles_n = ceil_div(problem.n, kTile.n),
                      .splits = splits,
                      .chiplets = chip.chiplets},
            .partials = partial_sums(problem, splits, launch.workspace),
            .output = output_of(problem, chip),
        };
        launch_kernel(matmul, matmul.order.blocks(), launch);
        if (splits == 1) return;

        const FinishSplits<T> finish{.partials = matmul.partials, .output = matmul.output};
        launch_kernel(finish, finish.blocks(chip.lanes), launch);
    }
};

constexpr Tile kHuge{.m = 256, .n = 128, .k = 32, .waves_m = 4, .waves_n = 2, .resident_blocks = 1};
constexpr Tile kLarge{
    .m = 128, .n = 128, .k = 32, .waves_m = 2, .waves_n = 2, .resident_blocks = 2};
constexpr Tile kMedium{.m = 64, .n = 64, .k = 64, .waves_m = 2, .waves_n = 2, .resident_blocks = 2};
constexpr Tile kSkinny{
    .m = 16, .n = 64, .k = 128, .waves_m = 1, .waves_n = 4, .resident_blocks = 1};

template <class T>
void add_tiles(core::MatmulKernels& kernels) {
    kernels.push_back(std::make_unique<PortableMatmul<T, kHuge>>());
    kernels.push_back(std::make_unique<PortableMatmul<T, kLarge>>());
    kernels.push_back(std::make_unique<PortableMatmul<T, kMedium>>());
    kernels.push_back(std::make_unique<PortableMatmul<T, kSkinny>>());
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

// The Hopper kernels as the core sees them: one for each row of the tile table and each type.
#include "hopper/kernels.hpp"
#include "hopper/tile_kernel.hpp"
#include "hopper/tile_table.hpp"

namespace ck::hopper {
namespace {

template <class Problem>
class WgmmaKernel final : public core::Kernel<Problem> {
  public:
    WgmmaKernel(core::ElementType type, const Tile& tile, const void* entry_point)
        : kernel_(type, tile, entry_point) {}

    std::string name() const override { return kernel_.name(); }
    bool takes(const core::MatmulTypes& types) const override { return kernel_.takes(types); }

    Result<core::Plan> plan(const Problem& problem, const runtime::Device& device) const override {
        core::Matmul room;
        const Result<Task> task = task_of(problem, room);
        return task ? kernel_.plan(*task, device) : task.refusal();
    }

    void launch(const Problem& problem, const core::Launch& launch) const override {
        core::Matmul room;
        kernel_.launch(*task_of(problem, room), launch);
    }

  private:
    TileKernel kernel_;
};

template <core::ElementType kType, Duty kDuty, class Problem>
void add_tiles(core::Kernels<Problem>& kernels) {
    for (std::size_t row = 0; const void* entry_point : entry_points<kType, kDuty>()) {
        const Tile& tile = kTiles.at(row++);
        if (entry_point == nullptr) continue;
        kernels.push_back(std::make_unique<WgmmaKernel<Problem>>(kType, tile, entry_point));
    }
}

template <Duty kDuty, class Problem>
void add_16_bit_tiles([[maybe_unused]] core::Kernels<Problem>& kernels) {
#ifdef CK_ENABLE_FP16
    add_tiles<core::ElementType::F16, kDuty>(kernels);
#endif
#ifdef CK_ENABLE_BF16
    add_tiles<core::ElementType::BF16, kDuty>(kernels);
#endif
}

}  // namespace

void add_matmul_kernels(core::MatmulKernels& kernels) {
    add_16_bit_tiles<Duty::Batched>(kernels);
#ifdef CK_ENABLE_INT8
    add_tiles<core::ElementType::I8, Duty::Batched>(kernels);
#endif
#ifdef CK_ENABLE_FP8
    add_tiles<core::ElementType::F8Ocp, Duty::Batched>(kernels);
#endif
#ifdef CK_ENABLE_BF8
    add_tiles<core::ElementType::BF8Ocp, Duty::Batched>(kernels);
#endif
}

void add_grouped_kernels(core::GroupedKernels& kernels) {
    add_16_bit_tiles<Duty::Grouped>(kernels);
}

void add_normalizing_kernels(core::NormalizingKernels& kernels) {
    add_16_bit_tiles<Duty::Normalizing>(kernels);
}

void add_complex_kernels(core::Kernels<core::ComplexMatmul>& kernels) {
    add_16_bit_tiles<Duty::Complex>(kernels);
}

void add_contraction_kernels(core::Kernels<core::Contraction>& kernels) {
    add_16_bit_tiles<Duty::Folded>(kernels);
}

}  // namespace ck::hopper

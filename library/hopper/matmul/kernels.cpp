// The Hopper kernels as the core sees them: one for each row of the tile table and each type.
#include "hopper/kernels.hpp"
#include "hopper/plan/tile_kernels.hpp"

namespace ck::hopper {
namespace {

template <class Problem>
class WgmmaKernel final : public KernelOnTile<Problem> {
  public:
    using KernelOnTile<Problem>::KernelOnTile;

    Result<core::Plan> plan(const Problem& problem, const runtime::Device& device) const override {
        core::Matmul room;
        const Result<Task> task = task_of(problem, room);
        return task ? this->kernel().plan(*task, device) : task.refusal();
    }

    void launch(const Problem& problem, const core::Launch& launch) const override {
        core::Matmul room;
        this->kernel().launch(*task_of(problem, room), launch);
    }
};

}  // namespace

void add_matmul_kernels(core::MatmulKernels& kernels) {
    add_16_bit_tiles<WgmmaKernel<core::Matmul>, Duty::Batched>(kernels);
#ifdef CK_ENABLE_INT8
    add_tiles<WgmmaKernel<core::Matmul>, core::ElementType::I8, Duty::Batched>(kernels);
#endif
#ifdef CK_ENABLE_FP8
    add_tiles<WgmmaKernel<core::Matmul>, core::ElementType::F8Ocp, Duty::Batched>(kernels);
#endif
#ifdef CK_ENABLE_BF8
    add_tiles<WgmmaKernel<core::Matmul>, core::ElementType::BF8Ocp, Duty::Batched>(kernels);
#endif
}

void add_grouped_kernels(core::GroupedKernels& kernels) {
    add_16_bit_tiles<WgmmaKernel<core::GroupedMatmul>, Duty::Grouped>(kernels);
}

void add_complex_kernels(core::Kernels<core::ComplexMatmul>& kernels) {
    add_16_bit_tiles<WgmmaKernel<core::ComplexMatmul>, Duty::Complex>(kernels);
}

void add_contraction_kernels(core::Kernels<core::Contraction>& kernels) {
    add_16_bit_tiles<WgmmaKernel<core::Contraction>, Duty::Folded>(kernels);
}

}  // namespace ck::hopper

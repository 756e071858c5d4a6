// The streaming kernels as the core sees them.
#include "hopper/kernels.hpp"

#include "hopper/repack.hpp"
#include "hopper/streaming/cost_model.hpp"
#include "runtime/text.hpp"

namespace ck::hopper {
namespace {

using namespace streaming;

class StreamingKernel final : public core::MatmulKernel {
  public:
    StreamingKernel(core::ElementType type, int thin_rows, const void* entry_point)
        : type_(type), thin_rows_(thin_rows), entry_point_(entry_point) {}

    std::string name() const override {
        return concat("wgmma_streaming_", thin_rows_, "_", facts_of(type_).name);
    }

    bool takes(const core::MatmulTypes& types) const override {
        core::MatmulTypes widened = types;
        if (can_widen(types.a, type_)) {
            widened.a = type_;
        } else if (can_widen(types.b, type_)) {
            widened.b = type_;
        }
        return core::has_factors(widened, type_);
    }

    Result<core::Plan> plan(const core::Matmul& problem,
                            const runtime::Device& device) const override {
        return plan_matmul(problem, thin_rows_, device);
    }

    void launch(const core::Matmul& problem, const core::Launch& launch) const override {
        const auto arrangement = Arrangement::from(launch.plan.variant);
        if (!arrangement.repacks_thin) return enqueue(problem, arrangement, launch);
        View thin = Operand(problem, !arrangement.is_a_wide).along_k();
        repack({&thin, 1}, launch.workspace, launch);
        if (thin.batch.outer == 1) thin.matrix.batch_stride.outer = 0;
        if (thin.batch.inner == 1) thin.matrix.batch_stride.inner = 0;
        enqueue(with_thin_factor(problem, arrangement.is_a_wide, thin.matrix), arrangement, launch);
    }

  private:
    void enqueue(const core::Matmul& problem, Arrangement arrangement,
                 const core::Launch& launch) const {
        const Operand wide(problem, arrangement.is_a_wide);
        const Operand thin(problem, !arrangement.is_a_wide);
        const streaming::Layout layout(problem, wide, thin, thin_rows_, arrangement,
                                       launch.device.compute_units);
        const streaming::Params params = layout.make_params(launch.device);
        launch_overlapped(entry_point_, &params, layout.shape(), launch.stream);
    }

    core::ElementType type_;
    int thin_rows_;
    const void* entry_point_;
};

template <core::ElementType kType>
void add_kernels(core::MatmulKernels& kernels) {
    for (std::size_t index = 0; const void* entry_point : streaming::entry_points<kType>()) {
        kernels.push_back(
            std::make_unique<StreamingKernel>(kType, kThinRows.at(index++), entry_point));
    }
}

}  // namespace

void add_streaming_kernels([[maybe_unused]] core::MatmulKernels& kernels) {
#ifdef CK_ENABLE_FP16
    add_kernels<core::ElementType::F16>(kernels);
#endif
#ifdef CK_ENABLE_BF16
    add_kernels<core::ElementType::BF16>(kernels);
#endif
}

}  // namespace ck::hopper

// A matmul with its rows normalised. The blocks that share a row need mailboxes in the workspace.
#include <random>

#include "hopper/kernels.hpp"
#include "hopper/plan/tile_kernels.hpp"
#include "runtime/text.hpp"

namespace ck::hopper {
namespace {

/// Nothing that was in the workspace before a launch should equal it.
std::uint64_t new_password() {
    thread_local std::mt19937_64 engine(std::random_device{}());
    return engine() | 1;
}

class NormalizingKernel final : public KernelOnTile<core::NormalizingMatmul> {
  public:
    using KernelOnTile::KernelOnTile;

    Result<core::Plan> plan(const core::NormalizingMatmul& problem,
                            const runtime::Device& device) const override {
        const core::Matmul& matmul = problem.matmul;
        if (problem.after.count > 0) {
            return Refusal{"the fused kernels apply no functor after normalising"};
        }
        if (const int most = device.compute_units * kernel().tile().n; matmul.n > most) {
            return Refusal{concat("N is ", matmul.n, ", but the device holds rows of at most ",
                                  most, " in this tile")};
        }
        Result<core::Plan> plan = kernel().plan({.matmuls = {&matmul, 1}}, device);
        if (!plan) return plan;
        return core::Plan{.microseconds = plan->microseconds,
                          .workspace_bytes = mailbox_bytes(matmul, device) + plan->workspace_bytes,
                          .variant = plan->variant};
    }

    void launch(const core::NormalizingMatmul& problem, const core::Launch& launch) const override {
        const core::Matmul& matmul = problem.matmul;
        const NormalizationParams normalization{
            .gamma = problem.gamma,
            .beta = problem.beta,
            .gamma_type = problem.gamma_type,
            .beta_type = problem.beta_type,
            .epsilon = static_cast<float>(problem.epsilon),
            .inverse_n = 1 / static_cast<float>(matmul.n),
            .abreast = static_cast<int>(ceil_div(matmul.n, kernel().tile().n)),
            .mailboxes = reinterpret_cast<std::uint64_t*>(launch.workspace),
            .password = new_password()};
        core::Launch product = launch;
        product.workspace += mailbox_bytes(matmul, launch.device);
        kernel().launch({.matmuls = {&matmul, 1}, .normalization = normalization}, product);
    }

  private:
    std::size_t mailbox_bytes(const core::Matmul& matmul, const runtime::Device& device) const {
        const Tile& tile = kernel().tile();
        if (matmul.n <= tile.n) return 0;
        const std::size_t blocks = device.compute_units;
        return round_up(blocks * tile.mailbox_bytes(), runtime::kScratchAlignment);
    }
};

}  // namespace

void add_normalizing_kernels(core::NormalizingKernels& kernels) {
    add_16_bit_tiles<NormalizingKernel, Duty::Normalizing>(kernels);
}

}  // namespace ck::hopper

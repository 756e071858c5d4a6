// A matmul with row sums. Each tile leaves the sums of its own columns, and if a row has several
// tiles, a small kernel then adds those.
#include "hopper/kernels.hpp"
#include "hopper/matmul/row_parts.hpp"
#include "hopper/plan/tile_kernels.hpp"

namespace ck::hopper {
namespace {

class ReducingKernel final : public KernelOnTile<core::ReducingMatmul> {
  public:
    using KernelOnTile::KernelOnTile;

    Result<core::Plan> plan(const core::ReducingMatmul& problem,
                            const runtime::Device& device) const override {
        const core::Matmul& matmul = problem.matmul;
        if (matmul.n == 0) return Refusal{"N is 0, which leaves no tile to write the row sums"};
        Result<core::Plan> plan = kernel().plan({.matmuls = {&matmul, 1}}, device);
        if (!plan || parts_of(matmul) == 1) return plan;
        return core::Plan{.microseconds = plan->microseconds + kAddingMicroseconds,
                          .workspace_bytes = parts_bytes(matmul) + plan->workspace_bytes,
                          .variant = plan->variant};
    }

    void launch(const core::ReducingMatmul& problem, const core::Launch& launch) const override {
        const core::Matmul& matmul = problem.matmul;
        const long_index_t rows = rows_of(matmul);
        const RowSumsParams whole{
            .outputs = {static_cast<float*>(problem.sums), static_cast<float*>(problem.squares)},
            .divisors = {problem.sum_divisor, problem.square_divisor},
            .places = {nullptr, 1, rows, {matmul.batch.inner * matmul.m, matmul.m}}};
        const int parts = parts_of(matmul);
        if (parts == 1)
            return kernel().launch({.matmuls = {&matmul, 1}, .row_sums = whole}, launch);

        auto* const sums = reinterpret_cast<float*>(launch.workspace);
        const RowSumsParams partial{{sums, sums + parts * rows}, {1, 1}, whole.places};
        core::Launch product = launch;
        product.workspace += parts_bytes(matmul);
        kernel().launch({.matmuls = {&matmul, 1}, .row_sums = partial}, product);
        add_row_parts({.partial = partial, .whole = whole, .rows = rows, .count = parts},
                      launch.stream);
    }

  private:
    static constexpr double kAddingMicroseconds = 1.3;

    static long_index_t rows_of(const core::Matmul& matmul) {
        return count_of(matmul.batch) * matmul.m;
    }
    int parts_of(const core::Matmul& matmul) const {
        return static_cast<int>(ceil_div(matmul.n, kernel().tile().n));
    }
    std::size_t parts_bytes(const core::Matmul& matmul) const {
        return round_up(2 * sizeof(float) * parts_of(matmul) * rows_of(matmul),
                        runtime::kScratchAlignment);
    }
};

}  // namespace

void add_reducing_kernels(core::Kernels<core::ReducingMatmul>& kernels) {
    add_16_bit_tiles<ReducingKernel, Duty::Reducing>(kernels);
}

}  // namespace ck::hopper

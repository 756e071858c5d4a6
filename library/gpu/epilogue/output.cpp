#include "gpu/epilogue/output.hpp"

namespace ck::gpu {

Recipe recipe_of(const core::Matmul& problem) {
    Recipe recipe{.epilogue = problem.epilogue,
                  .integer_steps = core::integer_steps(problem),
                  .e = problem.types.e,
                  .ds = {}};
    std::copy_n(problem.types.ds, problem.types.d_count, recipe.ds);
    return recipe;
}

Output output_of(const core::Matmul& problem, const runtime::Device& device) {
    const auto access = [&chip = figures_of(device)](const auto& matrix, core::ElementType type) {
        const int bytes = core::facts_of(type).bytes;
        return access_to(matrix, bytes, kRunLength * bytes, chip);
    };
    Output output{.m = static_cast<index_t>(problem.m),
                  .n = static_cast<index_t>(problem.n),
                  .e_access = access(problem.e, problem.types.e),
                  .d_access = {},
                  .e = problem.e,
                  .ds = {}};
    for (int d = 0; d < problem.types.d_count; ++d) {
        output.d_access[d] = access(problem.ds[d], problem.types.ds[d]);
        output.ds[d] = problem.ds[d];
    }
    return output;
}

}  // namespace ck::gpu

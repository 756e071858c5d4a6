#include "core/reduction/instances.hpp"

#include "core/selection/catalogue.hpp"

namespace ck::core {
namespace {

const ReductionKernels& kernels() {
    static const auto& all = *new ReductionKernels(reduction_kernels());
    return all;
}

}  // namespace

std::vector<const Instance<Reduction>*> reduction_instances(const Reduction::Types& types) {
    if (!can_be_served(types)) return {};
    static auto& catalogue = *new Catalogue<Reduction>;
    return catalogue.instances(types, [&] { return takers_of(types, kernels()); });
}

void launch_pass(const Reduction& problem, const Launch& launch) {
    const Reduction simple = merged(problem);
    // If the rows are too long for every kernel, this one still gives results, less precisely.
    const ReductionKernel* chosen = kernels().front().get();
    Fastest fastest;
    for (const auto& kernel : kernels()) {
        if (!kernel->takes(simple.types)) continue;
        const Result<Plan> plan = kernel->plan(simple, launch.device);
        if (plan && plan->workspace_bytes == 0 && fastest.consider(plan)) chosen = kernel.get();
    }
    chosen->launch(simple, {launch.device, {}, nullptr, launch.stream});
}

}  // namespace ck::core

// Where this build's convolution kernels meet the core.
#include "core/convolution/recipes.hpp"
#include "core/matmul/conversion.hpp"
#include "core/recipe/composed.hpp"
#include "core/selection/catalogue.hpp"
#include "instances/rosters.hpp"

#ifdef CK_HAS_CPU_KERNELS
#include "cpu/convolution/kernels.hpp"
#endif
#ifdef CK_HAS_HOPPER_KERNELS
#include "hopper/kernels.hpp"
#endif
#ifdef CK_HAS_PORTABLE_KERNELS
#include "gpu/convolution/kernels.hpp"
#include "gpu/narrow/kernels.hpp"
#include "gpu/stem/kernels.hpp"
#endif

namespace ck::core {
namespace {

ConvolutionKernels convolution_kernels() {
    ConvolutionKernels kernels;
#ifdef CK_HAS_CPU_KERNELS
    cpu::add_convolution_kernels(kernels);
#endif
#ifdef CK_HAS_HOPPER_KERNELS
    hopper::add_convolution_kernels(kernels);
#endif
#ifdef CK_HAS_PORTABLE_KERNELS
    gpu::stem::add_convolution_kernels(kernels);
    gpu::add_convolution_kernels(kernels);
    gpu::narrow::add_patch_kernels(kernels);
    gpu::narrow::add_depthwise_kernels(kernels);
#endif
    return kernels;
}

Roster<Convolution> convolution_roster(const Convolution::Types& types) {
    static const auto& kernels = *new ConvolutionKernels(convolution_kernels());
    const MatmulTypes elements = converted(types.elements);
    Roster<Convolution> roster =
        composed_from<Convolution>(takers_of({types.direction, elements}, kernels));
    roster.add(std::make_shared<Composed<Convolution, Matmul>>(
        matmul_roster(elements).together, pointwise_recipes_for, "pointwise_gemm"));
    return roster;
}

}  // namespace

std::vector<const Instance<Convolution>*> convolution_instances(const Convolution::Types& types) {
    const ElementType factor = common_factor(types.elements);
    if (!can_be_served(types.elements) || factor == ElementType::Other ||
        factor == ElementType::F64) {
        return {};
    }
    // Never destroyed: a client's static objects may use their instances as the process ends.
    static auto& catalogue = *new Catalogue<Convolution>;
    return catalogue.instances(types, [&] { return convolution_roster(types); });
}

}  // namespace ck::core

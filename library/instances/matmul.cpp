// Where the kernel families of this build meet the core.
#include "core/matmul/conversion.hpp"
#include "core/matmul/family.hpp"
#include "core/recipe/composed.hpp"
#include "core/selection/catalogue.hpp"
#include "instances/rosters.hpp"

#ifdef CK_HAS_CPU_KERNELS
#include "cpu/matmul/kernels.hpp"
#endif
#ifdef CK_HAS_HOPPER_KERNELS
#include "hopper/kernels.hpp"
#endif
#ifdef CK_HAS_PORTABLE_KERNELS
#include "gpu/matmul/kernels.hpp"
#endif

namespace ck::core {
namespace {

MatmulKernels matmul_kernels() {
    MatmulKernels kernels;
#ifdef CK_HAS_CPU_KERNELS
    cpu::add_matmul_kernels(kernels);
#endif
#ifdef CK_HAS_HOPPER_KERNELS
    hopper::add_matmul_kernels(kernels);
    hopper::add_streaming_kernels(kernels);
#endif
#ifdef CK_HAS_PORTABLE_KERNELS
    gpu::add_matmul_kernels(kernels);
#endif
    return kernels;
}

GroupedKernels grouped_kernels() {
    GroupedKernels kernels;
#ifdef CK_HAS_CPU_KERNELS
    cpu::add_grouped_kernels(kernels);
#endif
#ifdef CK_HAS_HOPPER_KERNELS
    hopper::add_grouped_kernels(kernels);
#endif
#ifdef CK_HAS_PORTABLE_KERNELS
    gpu::add_grouped_kernels(kernels);
#endif
    return kernels;
}

/// The kernels that do the whole of a problem that is otherwise composed. Their names differ from
/// the matmul kernels'.
struct FusedKernels {
    NormalizingKernels normalizing;
    Kernels<ReducingMatmul> reducing;
    Kernels<ComplexMatmul> complex;
    Kernels<Contraction> contraction;
};

FusedKernels make_fused_kernels() {
    FusedKernels kernels;
#ifdef CK_HAS_HOPPER_KERNELS
    hopper::add_normalizing_kernels(kernels.normalizing);
    hopper::add_reducing_kernels(kernels.reducing);
    hopper::add_complex_kernels(kernels.complex);
    hopper::add_contraction_kernels(kernels.contraction);
#endif
    return kernels;
}

/// The kernels that take `types` as they are, then those that take them after converting copies.
template <class Problem>
Roster<Problem> with_conversions(const MatmulTypes& types, const Kernels<Problem>& kernels) {
    Kernels<Problem> others = kernels;
    std::erase_if(others, [&](const auto& kernel) { return kernel->takes(types); });
    return composed_from(takers_of(converted(types), others), takers_of(types, kernels));
}

// Kernels and catalogues are never destroyed: a client's static objects may use their instances as
// the process ends.

Roster<GroupedMatmul> grouped_roster(const MatmulTypes& types) {
    static const auto& kernels = *new GroupedKernels(grouped_kernels());
    return with_conversions(types, kernels);
}

const FusedKernels& fused() {
    static const auto& kernels = *new FusedKernels(make_fused_kernels());
    return kernels;
}

Roster<ComplexMatmul> complex_roster(const MatmulTypes& types) {
    if (types.d_count > 0) return {};
    return composed_from(matmul_roster(complex_product_types(types)),
                         takers_of(types, fused().complex));
}

Roster<Contraction> contraction_roster(const MatmulTypes& types) {
    return composed_from(matmul_roster(contraction_product_types(types)),
                         takers_of(types, fused().contraction));
}

Roster<ReducingMatmul> reducing_roster(const MatmulTypes& types) {
    return composed_from(matmul_roster(types), takers_of(types, fused().reducing));
}

Roster<NormalizingMatmul> normalizing_roster(const MatmulTypes& types) {
    if (!can_be_normalized(types)) return {};
    return composed_from(matmul_roster(normalizing_product_types(types)),
                         takers_of(types, fused().normalizing));
}

template <class Problem>
std::vector<const Instance<Problem>*> instances(MatmulTypes types,
                                                Roster<Problem> (*roster_for)(const MatmulTypes&)) {
    if (!can_be_served(types)) return {};
    drop_idle_rounding(types);
    static auto& catalogue = *new Catalogue<Problem>;
    return catalogue.instances(types, [&] { return roster_for(types); });
}

}  // namespace

Roster<Matmul> matmul_roster(const MatmulTypes& types) {
    static const auto& kernels = *new MatmulKernels(matmul_kernels());
    return with_conversions(types, kernels);
}

std::vector<const Instance<Matmul>*> matmul_instances(const MatmulTypes& types) {
    return instances(types, matmul_roster);
}

std::vector<const Instance<GroupedMatmul>*> grouped_instances(const MatmulTypes& types) {
    return instances(types, grouped_roster);
}

std::vector<const Instance<ComplexMatmul>*> complex_instances(const MatmulTypes& types) {
    return instances(types, complex_roster);
}

std::vector<const Instance<Contraction>*> contraction_instances(const MatmulTypes& types) {
    return instances(types, contraction_roster);
}

std::vector<const Instance<ReducingMatmul>*> reducing_instances(const MatmulTypes& types) {
    return instances(types, reducing_roster);
}

std::vector<const Instance<NormalizingMatmul>*> normalizing_instances(const MatmulTypes& types) {
    return instances(types, normalizing_roster);
}

}  // namespace ck::core

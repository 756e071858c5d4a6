// Where the kernel families of this build meet the core.
#include "core/catalogue.hpp"
#include "core/matmul.hpp"

#ifdef CK_HAS_CPU_KERNELS
#include "cpu/kernels.hpp"
#endif
#ifdef CK_HAS_HOPPER_KERNELS
#include "hopper/kernels.hpp"
#endif
#ifdef CK_HAS_PORTABLE_KERNELS
#include "gpu/kernels.hpp"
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
#endif
#ifdef CK_HAS_PORTABLE_KERNELS
    gpu::add_matmul_kernels(kernels);
#endif
    return kernels;
}

}  // namespace

std::vector<const Instance<Matmul>*> matmul_instances(const MatmulTypes& types) {
    // Never destroyed: a client's static objects may use their instances as the process ends.
    static auto& catalogue = *new Catalogue<Matmul>(matmul_kernels());
    return catalogue.instances(types);
}

}  // namespace ck::core

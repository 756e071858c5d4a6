#include "cpu/kernels.hpp"

#include "cpu/packed_matmul.hpp"
#include "cpu/skinny_matmul.hpp"

namespace ck::cpu {

void add_matmul_kernels(core::MatmulKernels& kernels) {
    const auto add = [&]<class T>(const Routines<T>& routines) {
        kernels.push_back(std::make_unique<PackedMatmul<T>>(routines));
        kernels.push_back(std::make_unique<SkinnyMatmul<T>>(routines));
    };
    std::apply([&](const auto&... routines) { (add(routines), ...); }, chosen_routines());
}

}  // namespace ck::cpu

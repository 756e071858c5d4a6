#include "cpu/matmul/kernels.hpp"

#include "cpu/matmul/batched_kernel.hpp"
#include "cpu/matmul/grouped_kernel.hpp"
#include "cpu/matmul/packed_method.hpp"
#include "cpu/matmul/skinny_method.hpp"

namespace ck::cpu {
namespace {

/// Calls `add(methods)` for each type of sum. The packed method is the first.
template <class Add>
void for_each_sum(const Add& add) {
    const auto add_methods = [&]<class Sum>(const Routines<Sum>& routines) {
        add(Methods<Sum>{std::make_shared<PackedMethod<Sum>>(routines),
                         std::make_shared<SkinnyMethod<Sum>>(routines)});
    };
    std::apply([&](const auto&... routines) { (add_methods(routines), ...); }, chosen_routines());
}

}  // namespace

void add_matmul_kernels(core::MatmulKernels& kernels) {
    for_each_sum([&]<class Sum>(const Methods<Sum>& methods) {
        for (const auto& method : methods) {
            kernels.push_back(std::make_unique<BatchedKernel<Sum>>(method));
        }
    });
}

void add_grouped_kernels(core::GroupedKernels& kernels) {
    for_each_sum([&]<class Sum>(const Methods<Sum>& methods) {
        // Their plans are equal, so instance 0 takes the first.
        kernels.push_back(std::make_unique<GroupedKernel<Sum>>("cpu_grouped", methods));
        kernels.push_back(std::make_unique<GroupedKernel<Sum>>("cpu_grouped_packed",
                                                               Methods<Sum>{methods.front()}));
    });
}

}  // namespace ck::cpu

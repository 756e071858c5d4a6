#include "cpu/convolution/kernels.hpp"

#include "cpu/convolution/direct_job.hpp"
#include "cpu/convolution/direct_weight_job.hpp"
#include "cpu/convolution/implicit_job.hpp"
#include "cpu/convolution/implicit_weight_job.hpp"
#include "cpu/convolution/tap_weight_job.hpp"

namespace ck::cpu {

void add_convolution_kernels(core::ConvolutionKernels& kernels) {
    const auto add = [&]<class Sum>(const ConvolutionRoutines<Sum>& routines) {
        kernels.push_back(std::make_shared<JobKernel<ImplicitJob, Sum>>(routines));
        kernels.push_back(std::make_shared<JobKernel<ImplicitWeightJob, Sum>>(routines));
        kernels.push_back(std::make_shared<JobKernel<DirectJob, Sum>>(routines));
        kernels.push_back(std::make_shared<JobKernel<DirectWeightJob, Sum>>(routines));
        if constexpr (is_same_v<Sum, float>) {
            kernels.push_back(std::make_shared<JobKernel<TapWeightJob, Sum>>(routines));
        }
    };
    std::apply([&](const auto&... routines) { (add(routines), ...); },
               chosen_convolution_routines());
}

}  // namespace ck::cpu

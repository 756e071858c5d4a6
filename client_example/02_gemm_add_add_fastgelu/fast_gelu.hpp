// What the six programs of this folder share: their command line, and the formulas they check with.
#pragma once

#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"

#include "gemm_problem.hpp"

namespace example {

using ck::tensor_operation::element_wise::GeluForm;

struct Options {
    GemmSize size;
    GeluForm form;
};

inline Options parse_options(int argc, char** argv) {
    CommandLine command_line(argc, argv, "[M N K] [tanh|sigmoid]");
    const GemmSize size = take_gemm_size(command_line);
    const std::string form = command_line.take_choice("GELU form", {"tanh", "sigmoid"});
    command_line.expect_end();
    std::printf("FastGELU in its %s form\n", form.c_str());
    return {size, form == "tanh" ? GeluForm::Tanh : GeluForm::Sigmoid};
}

/// The published formulas, so that the check owes nothing to the library's functors.
inline float fast_gelu(float x, GeluForm form) {
    constexpr float kRootOfTwoOverPi = 0.79788456F;
    if (form == GeluForm::Sigmoid) return x / (1 + std::exp(-1.702F * x));
    return x / 2 * (1 + std::tanh(kRootOfTwoOverPi * (x + 0.044715F * x * x * x)));
}

}  // namespace example

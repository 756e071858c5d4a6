#include "ops/convolution/convolution.hpp"
#include "ops/gemm/families.hpp"
#include "ops/map/maps.hpp"
#include "ops/reduction/reductions.hpp"

namespace ck::profiler {
namespace {

void add_offset(Op& op) {
    op.parameters.push_back({.name = "offset",
                             .help = "Elements from an aligned address to the start of each tensor",
                             .initial = 0,
                             .maximum = 15});
    op.make_problem = [aligned = op.make_problem](const Arguments& arguments) {
        Problem problem = aligned(arguments);
        const auto move = [&](TensorSpec& tensor) {
            tensor.lead_bytes = arguments.at("offset") * tensor.element_bytes();
        };
        for (TensorSpec& input : problem.inputs) move(input);
        for (Output& output : problem.outputs) move(output.tensor);
        return problem;
    };
}

}  // namespace

const std::vector<Op>& all_ops() {
    static const std::vector<Op> kOps = [] {
        std::vector<Op> ops;
        const auto add = [&](const char* family, Op op) {
            op.family = family;
            add_offset(op);
            ops.push_back(std::move(op));
        };
        for (const auto& [family, gemms] : {std::pair{"GEMM", &plain_gemms},
                                            {"GEMM with an epilogue", &fused_gemms},
                                            {"Many GEMMs", &batched_gemms},
                                            {"Many GEMMs", &grouped_gemms},
                                            {"GEMM with a reduction of each row", &row_wise_gemms},
                                            {"Contraction", &contractions}}) {
            for (const GemmOp& op : gemms()) add(family, make_op(op));
        }
        for (const auto& [family, make] :
             {std::pair{"Convolution in 1 to 3 dimensions", &grouped_op},
              {"Convolution of square images", &square_op}}) {
            for (const ConvolutionOp& op : convolutions()) add(family, make(op));
        }
        for (const auto& [family, members] : {std::pair{"Elementwise", &elementwise_ops},
                                              {"Pooling", &pooling_ops},
                                              {"Reduction and normalisation", &reduction_ops}}) {
            for (const Op& op : members()) add(family, op);
        }
        return ops;
    }();
    return kOps;
}

}  // namespace ck::profiler

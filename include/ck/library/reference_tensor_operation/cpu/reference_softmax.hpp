#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_rows.hpp"

namespace ck::tensor_operation::host {

/// out = alpha * softmax(in) + beta * out, over all of `reduce_dims` jointly. It computes in f64.
template <class InData, class OutData, class AccData>
struct ReferenceSoftmax : ReferenceOperator<ReferenceSoftmax<InData, OutData, AccData>> {
    static constexpr const char* kName = "ReferenceSoftmax";

    static auto MakeArgument(const Tensor<InData>& in, Tensor<OutData>& out, double alpha,
                             double beta, const std::vector<index_t>& reduce_dims) {
        return ReferenceSoftmax::argument_for(Problem{in, alpha, beta, ReducedDims(reduce_dims)},
                                              out);
    }

  private:
    struct Problem {
        const Tensor<InData>& in;
        double alpha;
        double beta;
        ReducedDims dims;

        std::string refusal(const Tensor<OutData>& out) const {
            return first_refusal(
                {dims.refusal(in.mDesc), refuse_unlike("out", out.mDesc, "in", in.mDesc)});
        }

        void compute(Tensor<OutData>& out) const {
            const Rows from(in.mDesc, dims);
            const Rows to(out.mDesc, dims);
            for (std::size_t row = 0; row < from.starts.size(); ++row) {
                std::vector<double> values = from.values(in.data(), row);
                double largest = -HUGE_VAL;
                for (const double value : values) largest = std::max(largest, value);
                double sum = 0;
                for (double& value : values) {
                    value = std::exp(value - largest);
                    sum += value;
                }
                for (std::size_t i = 0; i < values.size(); ++i) {
                    blend(out.data()[to.offset(row, i)], values[i] / sum, alpha, beta);
                }
            }
        }
    };
};

}  // namespace ck::tensor_operation::host

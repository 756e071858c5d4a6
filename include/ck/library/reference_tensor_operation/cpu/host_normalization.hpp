// What the references for layernorm and groupnorm share.
#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_rows.hpp"

namespace ck::tensor_operation::host {

/// The statistics are taken in f64, and `y_op` is given a `ComputeData`, or an f32 if that is
/// wider.
template <class XData, class GammaData, class BetaData, class YData, class SaveData,
          class ComputeData, class YOp>
struct HostNormalization {
    const Tensor<XData>& x;
    const Tensor<GammaData>& gamma;
    const Tensor<BetaData>& beta;
    Tensor<SaveData>& mean;
    Tensor<SaveData>& inv_std;
    YOp y_op;
    HostTensorDescriptor shape;
    ReducedDims dims;
    /// The dimensions of x that gamma and beta have.
    ReducedDims weight_dims;
    double epsilon;

    std::string refusal(const Tensor<YData>& y) const {
        std::string reason = first_refusal({dims.refusal(x.mDesc), weight_dims.refusal(x.mDesc)});
        if (!reason.empty()) return reason;
        const HostTensorDescriptor weights = weight_dims.reduced(x.mDesc);
        HostTensorDescriptor rows = dims.kept(x.mDesc);
        if (rows.GetNumOfDimension() == 0) rows = HostTensorDescriptor({1});
        return first_refusal({refuse_unlike("x", x.mDesc, "the problem", shape),
                              refuse_unlike("y", y.mDesc, "x", x.mDesc),
                              refuse_unlike("gamma", gamma.mDesc, "its part of x", weights),
                              refuse_unlike("beta", beta.mDesc, "its part of x", weights),
                              refuse_unlike("the mean", mean.mDesc, "x's kept part", rows),
                              refuse_unlike("inv_std", inv_std.mDesc, "x's kept part", rows)});
    }

    void compute(Tensor<YData>& y) const {
        const Rows from(x.mDesc, dims);
        const Rows to(y.mDesc, dims);
        const Rows gammas(weight_dims.broadcast(gamma.mDesc, x.mDesc), dims);
        const Rows betas(weight_dims.broadcast(beta.mDesc, x.mDesc), dims);
        const std::vector<std::size_t> means = offsets_of(mean.mDesc);
        const std::vector<std::size_t> inv_stds = offsets_of(inv_std.mDesc);
        for (std::size_t row = 0; row < from.starts.size(); ++row) {
            const std::vector<double> values = from.values(x.data(), row);
            const MeanAndVariance statistics(values);
            const double scale = 1 / std::sqrt(statistics.variance + epsilon);
            mean.data()[means[row]] = round_to<SaveData>(statistics.mean);
            inv_std.data()[inv_stds[row]] = round_to<SaveData>(scale);
            const std::vector<double> factors = gammas.values(gamma.data(), row);
            const std::vector<double> terms = betas.values(beta.data(), row);
            for (std::size_t i = 0; i < values.size(); ++i) {
                const double result = (values[i] - statistics.mean) * scale * factors[i] + terms[i];
                y_op(y.data()[to.offset(row, i)],
                     static_cast<element_wise::RealFor<ComputeData>>(result));
            }
        }
    }
};

}  // namespace ck::tensor_operation::host

#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_rows.hpp"
#include "ck/tensor_operation/gpu/device/device_reduce.hpp"
#include "ck/tensor_operation/gpu/device/reduction_operator_mapping.hpp"

namespace ck::tensor_operation::host {

/// A DeviceReduce on host pointers. Its totals are in f64, and its functors take an f32, or an f64
/// if `AccData` is that or an integer.
template <class InData, class AccData, class OutData, index_t Rank, index_t NumReduceDim,
          class ReduceOp, class InOp, class AccOp, bool PropagateNan, bool OutputIndex>
struct ReferenceReduce
    : ReferenceOperator<ReferenceReduce<InData, AccData, OutData, Rank, NumReduceDim, ReduceOp,
                                        InOp, AccOp, PropagateNan, OutputIndex>,
                        device::DeviceReduce<InData, AccData, OutData, Rank, NumReduceDim, ReduceOp,
                                             InOp, AccOp, PropagateNan, OutputIndex>> {
    static constexpr const char* kName = "ReferenceReduce";
    using OutList = std::array<index_t, ReferenceReduce::NumOutDim>;

    std::unique_ptr<device::BaseArgument> MakeArgumentPointer(
        std::array<index_t, Rank> in_lengths, std::array<index_t, Rank> in_strides,
        OutList out_lengths, OutList out_strides, std::array<int, NumReduceDim> reduce_dims,
        double alpha, double beta, const void* in, const void* /*in_indices*/, void* out,
        void* out_indices, InOp in_op, AccOp acc_op) override {
        const Problem problem{{in_lengths, in_strides},
                              {out_lengths, out_strides},
                              ReducedDims(reduce_dims),
                              alpha,
                              beta,
                              static_cast<const InData*>(in),
                              static_cast<OutData*>(out),
                              static_cast<index_t*>(out_indices),
                              in_op,
                              acc_op};
        return std::make_unique<typename ReferenceReduce::Argument>(
            [problem] { return problem.refusal(); }, [problem] { problem.compute(); });
    }

    std::unique_ptr<device::BaseInvoker> MakeInvokerPointer() override {
        return std::make_unique<typename ReferenceReduce::Invoker>();
    }

  private:
    using Real = std::conditional_t<element_wise::kIsInteger<AccData>, double,
                                    element_wise::RealFor<AccData>>;

    struct Problem {
        HostTensorDescriptor in_shape;
        HostTensorDescriptor out_shape;
        ReducedDims dims;
        double alpha;
        double beta;
        const InData* in;
        OutData* out;
        index_t* indices;
        InOp in_op;
        AccOp acc_op;

        std::string refusal() const {
            std::string reason = dims.refusal(in_shape);
            if (!reason.empty() || Rank == NumReduceDim) return reason;
            return refuse_unlike("out", out_shape, "in's kept part", dims.kept(in_shape));
        }

        void compute() const {
            const Rows rows(in_shape, dims);
            const std::vector<std::size_t> outputs = offsets_of(out_shape);
            for (std::size_t row = 0; row < rows.starts.size(); ++row) {
                const auto [total, index] = fold(rows.values(in, row));
                Real result{};
                acc_op(result, static_cast<Real>(total));
                blend(out[outputs.at(row)], result, alpha, beta);
                if (OutputIndex) indices[outputs.at(row)] = index;
            }
        }

        std::pair<double, index_t> fold(const std::vector<double>& values) const {
            auto total = ReduceOp::template GetIdentityValue<double>();
            index_t index = 0;
            for (std::size_t i = 0; i < values.size(); ++i) {
                Real term{};
                in_op(term, static_cast<Real>(values[i]));
                if constexpr (OutputIndex) {
                    bool changed = false;
                    ReduceOp{}(total, double{term}, changed);
                    if (changed) index = static_cast<index_t>(i);
                } else {
                    ReduceOp{}(total, double{term});
                }
            }
            return {total, index};
        }
    };
};

}  // namespace ck::tensor_operation::host

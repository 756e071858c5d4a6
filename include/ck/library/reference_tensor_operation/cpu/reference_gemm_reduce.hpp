#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"

namespace ck::tensor_operation::host {

/// As ReferenceGemmMultipleD, and for each row of c as it is stored, sums(m) = sum_op(its sum) and
/// squares(m) = square_op(its sum of squares). Every tensor may have a batch as its first axis.
template <class AData, class BData, class DsData, class CData, class ReduceData, class AccData,
          class AOp, class BOp, class CDEOp, class SumOp = element_wise::PassThrough,
          class SquareOp = SumOp>
struct ReferenceGemmReduce
    : ReferenceOperator<ReferenceGemmReduce<AData, BData, DsData, CData, ReduceData, AccData, AOp,
                                            BOp, CDEOp, SumOp, SquareOp>> {
    static constexpr const char* kName = "ReferenceGemmReduce";
    using Matmul = HostMatmul<AData, BData, DsData, AccData, AOp, BOp, CDEOp>;

    static auto MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, typename Matmul::Ds ds,
                             Tensor<CData>& c, Tensor<ReduceData>& sums,
                             Tensor<ReduceData>& squares, AOp a_op, BOp b_op, CDEOp cde_op,
                             SumOp sum_op = {}, SquareOp square_op = {}) {
        const MatmulShape shape{/*batch=*/c.GetNumOfDimension() > 2 ? 1U : 0U};
        const Matmul matmul{shape, a, b, ds, a_op, b_op, cde_op};
        return ReferenceGemmReduce::argument_for(Problem{matmul, sums, squares, sum_op, square_op},
                                                 c);
    }

  private:
    struct Problem {
        Matmul matmul;
        Tensor<ReduceData>& sums;
        Tensor<ReduceData>& squares;
        SumOp sum_op;
        SquareOp square_op;

        std::string refusal(const Tensor<CData>& c) const {
            if (std::string reason = matmul.refusal(c); !reason.empty()) return reason;
            const HostTensorDescriptor column(
                std::vector(c.GetLengths().begin(), c.GetLengths().end() - 1));
            return first_refusal(
                {refuse_unlike("the sums", sums.mDesc, "a column of C", column),
                 refuse_unlike("the squares", squares.mDesc, "a column of C", column)});
        }

        void compute(Tensor<CData>& c) const {
            matmul.compute(c);
            utils::for_each_index(sums.GetLengths(), 1, [&](const std::vector<std::size_t>& row) {
                double sum = 0;
                double square = 0;
                std::vector<std::size_t> index = row;
                for (index.push_back(0); index.back() < c.GetLengths().back(); ++index.back()) {
                    const auto value = type_convert<double>(c(std::as_const(index)));
                    sum += value;
                    square += value * value;
                }
                sum_op(sums(row), sum);
                square_op(squares(row), square);
            });
        }
    };
};

}  // namespace ck::tensor_operation::host

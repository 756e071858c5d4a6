#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"

namespace ck::tensor_operation::host {

/// The product of the planar complex matrices a(m, k) and b(k, n). Each functor runs on the real
/// and the imaginary part separately.
template <class AData, class BData, class CData, class AOp, class BOp, class COp>
struct ReferenceCGemm : ReferenceOperator<ReferenceCGemm<AData, BData, CData, AOp, BOp, COp>> {
    static constexpr const char* kName = "ReferenceCGemm";

    static typename ReferenceCGemm::Argument MakeArgument(
        const Tensor<AData>& a_real, const Tensor<AData>& a_imag, const Tensor<BData>& b_real,
        const Tensor<BData>& b_imag, Tensor<CData>& c_real, Tensor<CData>& c_imag, AOp a_op,
        BOp b_op, COp c_op) {
        const auto refusal = [&] {
            return first_refusal(
                {MatmulShape{}.refusal(a_real.mDesc, b_real.mDesc, c_real.mDesc),
                 refuse_unlike("A's imaginary part", a_imag.mDesc, "its real part", a_real.mDesc),
                 refuse_unlike("B's imaginary part", b_imag.mDesc, "its real part", b_real.mDesc),
                 refuse_unlike("C's imaginary part", c_imag.mDesc, "its real part", c_real.mDesc)});
        };

        // The two parts are a batch of real products, twice as deep:
        // [a_real a_imag] times [b_real; -b_imag], and times [b_imag; b_real].
        const auto compute = [&, a_op, b_op, c_op] {
            using AccData = AccumulatorFor<AData, BData>;
            constexpr std::size_t kReal = 0;
            const std::size_t k = a_real.GetLengths()[1];
            for_each_sum<AccData>(
                {2, c_real.GetLengths()[0], c_real.GetLengths()[1], 2 * k},
                [&](std::size_t /*part*/, std::size_t row, std::size_t depth) {
                    return factor<AccData, AData>(a_op,
                                                  (depth < k ? a_real : a_imag)(row, depth % k));
                },
                [&](std::size_t part, std::size_t depth, std::size_t column) {
                    const Tensor<BData>& b = (part == kReal) == (depth < k) ? b_real : b_imag;
                    const auto value = factor<AccData, BData>(b_op, b(depth % k, column));
                    return part == kReal && depth >= k ? -value : value;
                },
                [&](std::size_t part, std::size_t row, std::size_t column, const AccData& sum) {
                    c_op((part == kReal ? c_real : c_imag)(row, column), sum);
                });
        };
        return {refusal, compute};
    }
};

}  // namespace ck::tensor_operation::host

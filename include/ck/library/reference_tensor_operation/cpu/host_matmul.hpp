// The problem behind the GEMM references: c = c_op(a_op(a) b_op(b), ds...), on tensors of any rank.
#pragma once

#include "ck/library/reference_tensor_operation/cpu/matmul_shape.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_operator.hpp"
#include "ck/library/reference_tensor_operation/cpu/sums_of_products.hpp"
#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::host {

/// The default compute type: `Preferred` for a factor whose every value it holds, and else the
/// factor's own type. So an input is rounded only on request, as in the kernels.
template <class Preferred>
struct Lossless {};

template <class Compute, class Data>
struct ComputeType {
    using Type = Compute;
};
template <class Preferred, class Data>
struct ComputeType<Lossless<Preferred>, Data> {
    static constexpr bool kHolds = sizeof(Preferred) > sizeof(Data) &&
                                   (element_wise::kIsReal<Preferred> ||
                                    element_wise::kIsInteger<Data>);
    using Type = std::conditional_t<kHolds, Preferred, Data>;
};

template <class AData, class BData, class DsData, class AccData, class AOp, class BOp, class COp,
          class ComputeA = AData, class ComputeB = BData>
struct HostMatmul;

template <class AData, class BData, class... DDatas, class AccData, class AOp, class BOp, class COp,
          class ComputeA, class ComputeB>
struct HostMatmul<AData, BData, Tuple<DDatas...>, AccData, AOp, BOp, COp, ComputeA, ComputeB> {
    /// Written as `{d0, d1}`.
    using Ds = std::tuple<const Tensor<DDatas>&...>;

    MatmulShape shape;
    const Tensor<AData>& a;
    const Tensor<BData>& b;
    Ds ds;
    AOp a_op;
    BOp b_op;
    COp c_op;

    template <class CData>
    std::string refusal(const Tensor<CData>& c) const {
        const auto with_ds = [&](const Tensor<DDatas>&... d) {
            return first_refusal({shape.refusal(a.mDesc, b.mDesc, c.mDesc),
                                  refuse_unlike("a D", d.mDesc, "C", c.mDesc)...});
        };
        return std::apply(with_ds, ds);
    }

    template <class CData>
    void compute(Tensor<CData>& c) const {
        compute(c, std::index_sequence_for<DDatas...>{});
    }

  private:
    template <class CData, std::size_t... kD>
    void compute(Tensor<CData>& c, std::index_sequence<kD...> /*ds*/) const {
        const Matrices in_a = shape.of_a(a.mDesc);
        const Matrices in_b = shape.of_b(b.mDesc);
        const Matrices in_c = shape.of_c(c.mDesc);
        const std::vector<Matrices> in_ds{shape.of_c(std::get<kD>(ds).mDesc)...};
        for_each_sum<AccData>(
            {in_c.batch.size(), in_c.rows.size(), in_c.columns.size(), in_a.columns.size()},
            [&](auto... index) {
                using Compute = typename ComputeType<ComputeA, AData>::Type;
                return factor<AccData, Compute>(a_op, a.mData[in_a.offset(index...)]);
            },
            [&](auto... index) {
                using Compute = typename ComputeType<ComputeB, BData>::Type;
                return factor<AccData, Compute>(b_op, b.mData[in_b.offset(index...)]);
            },
            [&](std::size_t matrix, std::size_t row, std::size_t column, const AccData& sum) {
                CData result{};
                c_op(result, sum, std::get<kD>(ds).mData[in_ds[kD].offset(matrix, row, column)]...);
                c.mData[in_c.offset(matrix, row, column)] = result;
            });
    }
};

}  // namespace ck::tensor_operation::host

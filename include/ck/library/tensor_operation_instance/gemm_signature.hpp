// Turns the template parameters and arguments of CK's GEMM interfaces into a `core::Matmul`.
#pragma once

#include "ck/core/matmul.hpp"
#include "ck/library/tensor_operation_instance/adapter.hpp"
#include "ck/library/tensor_operation_instance/device_operation_instance_factory.hpp"

namespace ck::tensor_operation::device::instance {

template <class Layout>
inline constexpr bool kIsMatrixLayout = is_same_v<Layout, tensor_layout::gemm::RowMajor> ||
                                        is_same_v<Layout, tensor_layout::gemm::ColumnMajor>;

template <class Layout, class Pointer>
constexpr core::Matrix<Pointer> matrix_in(Pointer data, index_t stride) {
    const core::Matrix<Pointer> row_major{data, stride, 1};
    return is_same_v<Layout, tensor_layout::gemm::RowMajor> ? row_major : row_major.transposed();
}

template <class ALayout, class BLayout, class DsLayout, class ELayout, class AData, class BData,
          class DsData, class EData, class AOp, class BOp, class CDEOp>
struct GemmSignature;

template <class ALayout, class BLayout, class... DLayouts, class ELayout, class AData, class BData,
          class... DDatas, class EData, class AOp, class BOp, class CDEOp>
struct GemmSignature<ALayout, BLayout, Tuple<DLayouts...>, ELayout, AData, BData, Tuple<DDatas...>,
                     EData, AOp, BOp, CDEOp> {
    static constexpr int kDs = sizeof...(DDatas);

    /// A factory's list: `OpAdapter`s, or none if no `core::Matmul` can express this signature.
    template <class DeviceOp, class OpAdapter>
    static std::vector<std::unique_ptr<DeviceOp>> instances() {
        constexpr bool kMatrices = kIsMatrixLayout<ALayout> && kIsMatrixLayout<BLayout> &&
                                   kIsMatrixLayout<ELayout> && (kIsMatrixLayout<DLayouts> && ...);
        constexpr bool kPlainInputs =
            is_same_v<AOp, element_wise::PassThrough> && is_same_v<BOp, element_wise::PassThrough>;
        if constexpr (kMatrices && kPlainInputs && sizeof...(DLayouts) == kDs &&
                      element_wise::kOperandsOf<CDEOp> == kDs) {
            return adapt<OpAdapter>(core::matmul_instances(types()));
        } else {
            return {};
        }
    }

    static core::Matmul problem(const void* a, const void* b,
                                const std::array<const void*, kDs>& ds, void* e, index_t m,
                                index_t n, index_t k, index_t stride_a, index_t stride_b,
                                const std::array<index_t, kDs>& stride_ds, index_t stride_e,
                                const CDEOp& cde_op) {
        core::Matmul matmul{types(),
                            m,
                            n,
                            k,
                            matrix_in<ALayout>(a, stride_a),
                            matrix_in<BLayout>(b, stride_b),
                            {},
                            matrix_in<ELayout>(e, stride_e),
                            cde_op.GetSteps().epilogue};
        [[maybe_unused]] std::size_t d = 0;
        ((matmul.ds[d] = matrix_in<DLayouts>(ds[d], stride_ds[d]), ++d), ...);
        return matmul;
    }

  private:
    static constexpr core::MatmulTypes types() {
        using core::kElementType;
        return {kElementType<AData>,
                kElementType<BData>,
                kElementType<EData>,
                {kElementType<DDatas>...},
                kDs};
    }
};

}  // namespace ck::tensor_operation::device::instance

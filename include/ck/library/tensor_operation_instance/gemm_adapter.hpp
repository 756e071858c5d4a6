// What the adapters of CK's GEMM interfaces share: their template parameters and arguments become a
// `core::Matmul`.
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

template <class DeviceOp, class ALayout, class BLayout, class DsLayout, class ELayout, class AData,
          class BData, class DsData, class EData, class AOp, class BOp, class CDEOp>
class GemmAdapter;

template <class DeviceOp, class ALayout, class BLayout, class... DLayouts, class ELayout,
          class AData, class BData, class... DDatas, class EData, class AOp, class BOp, class CDEOp>
class GemmAdapter<DeviceOp, ALayout, BLayout, Tuple<DLayouts...>, ELayout, AData, BData,
                  Tuple<DDatas...>, EData, AOp, BOp, CDEOp>
    : public Adapter<DeviceOp, core::Matmul> {
    static constexpr int kDs = sizeof...(DDatas);

  public:
    using Adapter<DeviceOp, core::Matmul>::Adapter;

    /// Whether a `core::Matmul` can express this signature.
    static constexpr bool kIsMatmul =
        kIsMatrixLayout<ALayout> && kIsMatrixLayout<BLayout> && kIsMatrixLayout<ELayout> &&
        (kIsMatrixLayout<DLayouts> && ...) && is_same_v<AOp, element_wise::PassThrough> &&
        is_same_v<BOp, element_wise::PassThrough> && sizeof...(DLayouts) == kDs &&
        element_wise::kOperandsOf<CDEOp> == kDs;

    static constexpr core::MatmulTypes kTypes{core::kElementType<AData>,
                                              core::kElementType<BData>,
                                              core::kElementType<EData>,
                                              {core::kElementType<DDatas>...},
                                              kDs};

  protected:
    static std::unique_ptr<BaseArgument> make_argument(const void* a, const void* b,
                                                       const std::array<const void*, kDs>& ds,
                                                       void* e, index_t m, index_t n, index_t k,
                                                       index_t stride_a, index_t stride_b,
                                                       const std::array<index_t, kDs>& stride_ds,
                                                       index_t stride_e, const CDEOp& cde_op,
                                                       index_t k_parts = 1) {
        // A compiler may instantiate an adapter that no factory makes.
        if constexpr (!kIsMatmul) {
            return nullptr;
        } else {
            core::Matmul matmul{kTypes,
                                m,
                                n,
                                k,
                                matrix_in<ALayout>(a, stride_a),
                                matrix_in<BLayout>(b, stride_b),
                                {},
                                matrix_in<ELayout>(e, stride_e),
                                cde_op.GetSteps().epilogue,
                                k_parts};
            [[maybe_unused]] std::size_t d = 0;
            ((matmul.ds[d] = matrix_in<DLayouts>(ds[d], stride_ds[d]), ++d), ...);
            return GemmAdapter::argument_for(matmul);
        }
    }
};

/// For an interface that has no Ds.
template <class DeviceOp, class ALayout, class BLayout, class CLayout, class AData, class BData,
          class CData, class AOp, class BOp, class COp>
using PlainGemmAdapter = GemmAdapter<DeviceOp, ALayout, BLayout, Tuple<>, CLayout, AData, BData,
                                     Tuple<>, CData, AOp, BOp, COp>;

/// The factory of an interface whose `GemmAdapter` is `Op`.
template <class Op>
struct GemmFactory {
    using DeviceOp = typename Op::Interface;

    static std::vector<std::unique_ptr<DeviceOp>> GetInstances() {
        if constexpr (Op::kIsMatmul) {
            return adapt<Op>(core::matmul_instances(Op::kTypes));
        } else {
            return {};
        }
    }
};

}  // namespace ck::tensor_operation::device::instance

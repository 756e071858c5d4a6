// What the adapters of CK's GEMM interfaces share: their template parameters and arguments become a
// `core::Matmul`.
#pragma once

#include "ck/library/tensor_operation_instance/adapter.hpp"
#include "ck/library/tensor_operation_instance/matmul_parameters.hpp"

namespace ck::tensor_operation::device::instance {

/// The factory's tag for an interface that names no types or layouts. Any D has C's type.
template <class AData = half_t, class BData = AData, class CData = AData,
          class ALayout = tensor_layout::gemm::RowMajor,
          class BLayout = tensor_layout::gemm::ColumnMajor,
          class CLayout = tensor_layout::gemm::RowMajor>
struct GemmSignature {};

template <class Tag>
using SignatureOf = std::conditional_t<std::is_void_v<Tag>, GemmSignature<>, Tag>;

template <class Layout>
inline constexpr bool kIsRowMajor = is_same_v<Layout, tensor_layout::gemm::RowMajor>;

template <class Layout>
inline constexpr bool kIsMatrixLayout =
    kIsRowMajor<Layout> || is_same_v<Layout, tensor_layout::gemm::ColumnMajor>;

template <class Layout, class Pointer>
constexpr core::Matrix<Pointer> matrix_in(Pointer data, index_t stride) {
    const core::Matrix<Pointer> row_major{data, stride, 1};
    return kIsRowMajor<Layout> ? row_major : row_major.transposed();
}

/// The batch stride of matrices that lie back to back, each with its padding.
template <class Layout>
constexpr long_index_t back_to_back(index_t rows, index_t columns, index_t stride) {
    return long_index_t{kIsRowMajor<Layout> ? rows : columns} * stride;
}

template <class DeviceOp, class ALayout, class BLayout, class DsLayout, class ELayout, class AData,
          class BData, class DsData, class EData, class AOp, class BOp, class CDEOp,
          class Problem = core::Matmul, class ComputeData = void>
class GemmAdapter;

template <class DeviceOp, class ALayout, class BLayout, class... DLayouts, class ELayout,
          class AData, class BData, class DsData, class EData, class AOp, class BOp, class CDEOp,
          class Problem, class ComputeData>
class GemmAdapter<DeviceOp, ALayout, BLayout, Tuple<DLayouts...>, ELayout, AData, BData, DsData,
                  EData, AOp, BOp, CDEOp, Problem, ComputeData>
    : public Adapter<DeviceOp, Problem> {
    using Parameters = MatmulParameters<AData, BData, DsData, EData, AOp, BOp, CDEOp, ComputeData>;
    static constexpr int kDs = Parameters::kDs;

  public:
    using Adapter<DeviceOp, Problem>::Adapter;

    static constexpr bool kIsExpressible = Parameters::kIsExpressible && kIsMatrixLayout<ALayout> &&
                                           kIsMatrixLayout<BLayout> && kIsMatrixLayout<ELayout> &&
                                           (kIsMatrixLayout<DLayouts> && ...) &&
                                           sizeof...(DLayouts) == kDs;

    static constexpr core::MatmulTypes kTypes = Parameters::kTypes;

  protected:
    static core::Matmul matmul_for(const void* a, const void* b,
                                   const std::array<const void*, kDs>& ds, void* e, index_t m,
                                   index_t n, index_t k, index_t stride_a, index_t stride_b,
                                   const std::array<index_t, kDs>& stride_ds, index_t stride_e,
                                   const core::Epilogue& epilogue, index_t k_parts = 1) {
        // A compiler may instantiate an adapter that no factory makes.
        if constexpr (!kIsExpressible) {
            return {};
        } else {
            core::Matmul matmul{kTypes,
                                m,
                                n,
                                k,
                                matrix_in<ALayout>(a, stride_a),
                                matrix_in<BLayout>(b, stride_b),
                                {},
                                matrix_in<ELayout>(e, stride_e),
                                epilogue,
                                k_parts};
            [[maybe_unused]] std::size_t d = 0;
            ((matmul.ds[d] = matrix_in<DLayouts>(ds[d], stride_ds[d]), ++d), ...);
            return matmul;
        }
    }
};

/// For an interface that has no Ds.
template <class DeviceOp, class ALayout, class BLayout, class CLayout, class AData, class BData,
          class CData, class AOp, class BOp, class COp, class Problem = core::Matmul,
          class ComputeData = void>
using PlainGemmAdapter = GemmAdapter<DeviceOp, ALayout, BLayout, Tuple<>, CLayout, AData, BData,
                                     Tuple<>, CData, AOp, BOp, COp, Problem, ComputeData>;

/// The factory of an interface whose problem is one `core::Matmul`.
template <class Op>
using GemmFactory = AdapterFactory<Op, core::matmul_instances>;

}  // namespace ck::tensor_operation::device::instance

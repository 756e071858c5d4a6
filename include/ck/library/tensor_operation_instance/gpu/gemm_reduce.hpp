// The factory for DeviceGemmReduce. Not in CK.
#pragma once

#include "ck/library/tensor_operation_instance/gemm_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_gemm_reduce.hpp"

namespace ck::tensor_operation::device::instance {

/// The factory's tag for `DeviceGemmReduce`. The in-ops are PassThrough and UnarySquare, and both
/// out-ops are `ReduceOutOp`: UnaryDivide or PassThrough. All other functors are PassThrough.
template <class ReduceOutOp, class Signature = GemmSignature<>>
struct GemmReduceSignature {};

/// The bias is a D with stride 0, ahead of the client's.
template <index_t NumDTensor, class Layout, class Data>
struct GemmReduceOperands {
    using Layouts = Tuple<>;
    using Datas = Tuple<>;
    using Op = element_wise::PassThrough;
};

template <class Layout, class Data>
struct GemmReduceOperands<1, Layout, Data> {
    using Layouts = Tuple<tensor_layout::gemm::RowMajor, Layout>;
    using Datas = Tuple<Data, Data>;
    using Op = element_wise::AddAdd;
};

template <index_t NumDTensor, index_t NumReduce, class ReduceOutOp, class Signature>
struct DeviceGemmReduceAdapter;

template <index_t NumDTensor, index_t NumReduce, class ReduceOutOp, class AData, class BData,
          class CData, class ALayout, class BLayout, class CLayout>
struct DeviceGemmReduceAdapter<NumDTensor, NumReduce, ReduceOutOp,
                               GemmSignature<AData, BData, CData, ALayout, BLayout, CLayout>>
    final
    : GemmAdapter<DeviceGemmReduce<NumDTensor, NumReduce>, ALayout, BLayout,
                  typename GemmReduceOperands<NumDTensor, CLayout, CData>::Layouts, CLayout, AData,
                  BData, typename GemmReduceOperands<NumDTensor, CLayout, CData>::Datas, CData,
                  element_wise::PassThrough, element_wise::PassThrough,
                  typename GemmReduceOperands<NumDTensor, CLayout, CData>::Op,
                  core::ReducingMatmul> {
    using DeviceGemmReduceAdapter::GemmAdapter::GemmAdapter;

    static constexpr bool kDivides = is_same_v<ReduceOutOp, element_wise::UnaryDivide>;
    static constexpr bool kIsExpressible =
        DeviceGemmReduceAdapter::GemmAdapter::kIsExpressible && NumDTensor <= 1 && NumReduce == 2 &&
        (kDivides || is_same_v<ReduceOutOp, element_wise::PassThrough>);

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, const void* bias, std::array<const void*, NumDTensor> ds,
        void* c, std::array<void*, NumReduce> reduces, index_t m, index_t n, index_t k,
        index_t stride_a, index_t stride_b, index_t stride_c,
        std::array<index_t, NumDTensor> stride_ds, std::array<void*, 3> /*gemm_ops*/,
        std::array<void*, NumDTensor> /*d_ops*/, std::array<void*, NumReduce> /*reduce_in_ops*/,
        std::array<void*, NumReduce> reduce_out_ops, index_t batch_count) override {
        core::ReducingMatmul problem{{}, reduces[0], reduces[1], 1, 1};
        core::Matmul& matmul = problem.matmul;
        if constexpr (NumDTensor == 1) {
            matmul =
                this->matmul_for(a, b, {bias, ds[0]}, c, m, n, k, stride_a, stride_b,
                                 {0, stride_ds[0]}, stride_c, epilogue_of(element_wise::AddAdd{}));
            matmul.ds[1].batch_stride.inner = back_to_back<CLayout>(m, n, stride_ds[0]);
        } else {
            matmul = this->matmul_for(a, b, {}, c, m, n, k, stride_a, stride_b, {}, stride_c, {});
        }
        matmul.batch.inner = batch_count;
        matmul.a.batch_stride.inner = back_to_back<ALayout>(m, k, stride_a);
        matmul.b.batch_stride.inner = back_to_back<BLayout>(k, n, stride_b);
        matmul.e.batch_stride.inner = back_to_back<CLayout>(m, n, stride_c);
        if (kDivides) {
            problem.sum_divisor = divisor_in(reduce_out_ops[0], problem.fault);
            problem.square_divisor = divisor_in(reduce_out_ops[1], problem.fault);
        }
        return this->argument_for(std::move(problem));
    }

  private:
    static float divisor_in(const void* op, std::string& fault) {
        if (op != nullptr)
            return static_cast<float>(static_cast<const element_wise::UnaryDivide*>(op)->divider_);
        fault = "a reduce out-op is null, but each must point to a UnaryDivide";
        return 1;
    }
};

template <index_t NumDTensor, index_t NumReduce, class ReduceOutOp, class Signature>
struct DeviceOperationInstanceFactory<DeviceGemmReduce<NumDTensor, NumReduce>,
                                      GemmReduceSignature<ReduceOutOp, Signature>>
    : AdapterFactory<DeviceGemmReduceAdapter<NumDTensor, NumReduce, ReduceOutOp, Signature>,
                     core::reducing_instances> {};

/// With no tag, or a plain `GemmSignature`, the out-ops are UnaryDivide.
template <index_t NumDTensor, index_t NumReduce, class Tag>
struct DeviceOperationInstanceFactory<DeviceGemmReduce<NumDTensor, NumReduce>, Tag>
    : DeviceOperationInstanceFactory<
          DeviceGemmReduce<NumDTensor, NumReduce>,
          GemmReduceSignature<element_wise::UnaryDivide, SignatureOf<Tag>>> {};

// CK's clients declare these themselves, so the library exports them. Each appends the f16
// instances for the layouts in its name. The out-ops are UnaryDivide, but PassThrough for the
// batched ones.
CK_API void add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_mk_kn_mn_instances(
    std::vector<DeviceGemmReducePtr<0, 2>>& instances);
CK_API void add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_mk_nk_mn_instances(
    std::vector<DeviceGemmReducePtr<0, 2>>& instances);
CK_API void add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_km_kn_mn_instances(
    std::vector<DeviceGemmReducePtr<0, 2>>& instances);
CK_API void add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_km_nk_mn_instances(
    std::vector<DeviceGemmReducePtr<0, 2>>& instances);
CK_API void add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gmk_gkn_gmn_instances(
    std::vector<DeviceGemmReducePtr<0, 2>>& instances);
CK_API void add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gmk_gnk_gmn_instances(
    std::vector<DeviceGemmReducePtr<0, 2>>& instances);
CK_API void add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gkm_gkn_gmn_instances(
    std::vector<DeviceGemmReducePtr<0, 2>>& instances);
CK_API void add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gkm_gnk_gmn_instances(
    std::vector<DeviceGemmReducePtr<0, 2>>& instances);

}  // namespace ck::tensor_operation::device::instance

#include "benchmark/host/callers.hpp"

#include "ck/library/tensor_operation_instance/gpu/batched_gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/cgemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/contraction.hpp"
#include "ck/library/tensor_operation_instance/gpu/device_elementwise_instance.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d_layernorm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_reduce.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_backward_data.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_backward_weight.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_forward.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/normalization_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/pool2d_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/reduce/reduce.hpp"
#include "ck/library/tensor_operation_instance/gpu/softmax.hpp"

namespace ck::profiler {
namespace {

using namespace tensor_operation::device;
using namespace tensor_operation::element_wise;
using namespace tensor_layout::convolution;
using Row = tensor_layout::gemm::RowMajor;
using Column = tensor_layout::gemm::ColumnMajor;
using Half = half_t;
using Pass = PassThrough;
using None = Tuple<>;

constexpr index_t kW = kGemmWidth;

/// Instance 0 of `DeviceOp`.
template <class DeviceOp>
DeviceOp& first_instance() {
    static const auto kOps = instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    if (kOps.empty()) throw std::runtime_error("this build has no f16 instances");
    return *kOps.front();
}

/// `make(op, size)` gives an argument.
template <class DeviceOp, class Make>
Caller caller(const std::string& name, const Playground& playground, Make make) {
    const auto checked = [make](int size) mutable {
        auto& op = first_instance<DeviceOp>();
        std::unique_ptr<BaseArgument> argument = make(op, size);
        if (!op.IsSupportedArgument(argument.get()))
            throw std::runtime_error(op.GetRefusalReason(argument.get()));
        return argument;
    };
    const auto prepare = [checked = checked, &playground](int size) mutable -> Enqueue {
        auto& op = first_instance<DeviceOp>();
        const std::shared_ptr<BaseArgument> argument = checked(size);
        // Asking for its size would make the plan, which is to be part of the first Run.
        op.SetWorkSpacePointer(argument.get(), playground.workspace.GetDeviceBuffer());
        return [argument, invoker = std::shared_ptr(op.MakeInvokerPointer())](hipStream_t stream) {
            invoker->Run(argument.get(), {stream});
        };
    };
    return {name, prepare, checked};
}

Caller grouped_gemm(std::size_t groups, const Playground& playground) {
    constexpr index_t kSide = 128;
    std::vector<const void*> factors(groups, playground.in.GetDeviceBuffer());
    std::vector<void*> results;
    results.reserve(groups);
    for (std::size_t group = 0; group < groups; ++group)
        results.push_back(static_cast<Half*>(playground.out.GetDeviceBuffer()) +
                          (group * kLargestSize * kSide));
    std::vector<GemmDesc> sizes(groups, {kSide, kSide, kSide, kSide, kSide, kSide});
    return caller<
        DeviceGroupedGemm<Row, Column, None, Row, Half, Half, None, Half, Pass, Pass, Pass>>(
        "grouped_gemm of " + std::to_string(groups), playground, [=](auto& op, int m) mutable {
            std::vector<std::array<const void*, 0>> no_ds;
            for (GemmDesc& each : sizes) each.M_ = m;
            return op.MakeArgumentPointer(factors, factors, no_ds, results, sizes, {}, {}, {});
        });
}

using Five = std::array<index_t, 5>;
using Two = std::array<index_t, 2>;
constexpr index_t kC = 64;
constexpr Five kImageStrides{kC, 16 * kC, 1, 4 * kC, kC};
constexpr Five kFilter{1, kC, kC, 3, 3};
constexpr Five kFilterStrides{9 * kC * kC, 9 * kC, 1, 3 * kC, kC};
constexpr Two kOnes{1, 1};

/// 3 x 3, on a batch of 4 x 4 images.
void add_convolutions(std::vector<Caller>& all, const Playground& playground) {
    const void* in = playground.in.GetDeviceBuffer();
    void* out = playground.out.GetDeviceBuffer();

    const auto to_images = [=](auto& op, int n) {
        const Five images{1, n, kC, 4, 4};
        return op.MakeArgumentPointer(in, in, {}, out, images, kImageStrides, kFilter,
                                      kFilterStrides, {}, {}, images, kImageStrides, kOnes, kOnes,
                                      kOnes, kOnes, {}, {}, {});
    };
    all.push_back(caller<DeviceGroupedConvFwdMultipleABD<2, NHWGC, GKYXC, None, NHWGK, Half, Half,
                                                         None, Half, Pass, Pass, Pass>>(
        "conv2d_fwd", playground, to_images));
    all.push_back(caller<DeviceGroupedConvBwdDataMultipleD<2, NHWGK, GKYXC, None, NHWGC, Half, Half,
                                                           None, Half, Pass, Pass, Pass>>(
        "conv2d_bwd_data", playground, to_images));
    all.push_back(
        caller<
            DeviceGroupedConvBwdWeight<2, NHWGC, GKYXC, NHWGK, Half, Half, Half, Pass, Pass, Pass>>(
            "conv2d_bwd_weight", playground, [=](auto& op, int n) {
                const Five images{1, n, kC, 4, 4};
                return op.MakeArgumentPointer(in, out, in, images, kImageStrides, kFilter,
                                              kFilterStrides, images, kImageStrides, kOnes, kOnes,
                                              kOnes, kOnes, {}, {}, {}, 1);
            }));
}

}  // namespace

std::vector<Caller> library_callers(const Playground& playground) {
    using Rows = Tuple<Row, Row>;
    using Halves = Tuple<Half, Half>;
    const void* in = playground.in.GetDeviceBuffer();
    void* out = playground.out.GetDeviceBuffer();
    void* second = static_cast<std::byte*>(out) + (Playground::kBytes / 4);
    void* third = static_cast<std::byte*>(out) + (Playground::kBytes / 2);

    std::vector<Caller> all{
        caller<DeviceGemmMultipleD<Row, Column, Rows, Row, Half, Half, Halves, Half, Pass, Pass,
                                   AddAddFastGelu>>("gemm_add_add_fastgelu", playground,
                                                    [=](auto& op, int m) {
                                                        return op.MakeArgumentPointer(
                                                            in, in, {in, in}, out, m, kW, kW, kW,
                                                            kW, {0, kW}, kW, {}, {}, {});
                                                    }),
        caller<DeviceGemm<Row, Column, Row, Half, Half, Half, Pass, Pass, Pass>>(
            "gemm", playground,
            [=](auto& op, int m) {
                return op.MakeArgumentPointer(in, in, out, m, kW, kW, kW, kW, kW, {}, {}, {});
            }),
        caller<DeviceBatchedGemm<Row, Column, Row, Half, Half, Half, Pass, Pass, Pass>>(
            "batched_gemm", playground,
            [=](auto& op, int m) {
                return op.MakeArgumentPointer(in, in, out, m, 64, 64, 64, 64, 64, m * 64, 64 * 64,
                                              m * 64, 12, {}, {}, {});
            }),
        grouped_gemm(8, playground),
        grouped_gemm(64, playground),
        caller<DeviceGemmMultipleDLayernorm<Row, Column, Rows, Row, Half, Half, Halves, Half, Half,
                                            Half, Pass, Pass, AddReluAdd, Pass>>(
            "gemm_add_relu_add_layernorm", playground,
            [=](auto& op, int m) {
                return op.MakeArgumentPointer(in, in, {in, in}, in, in, out, m, kW, kW, kW, kW,
                                              {0, kW}, kW, 1e-5, {}, {}, {}, {});
            }),
        caller<DeviceGemmReduce<0, 2>>("gemm_reduce", playground,
                                       [=, pass = Pass(), square = UnarySquare(),
                                        divide = UnaryDivide(kW)](auto& op, int m) mutable {
                                           return op.MakeArgumentPointer(
                                               in, in, nullptr, {}, out, {second, third}, m, kW, kW,
                                               kW, kW, kW, {}, {&pass, &pass, &pass}, {},
                                               {&pass, &square}, {&divide, &divide}, 1);
                                       }),
        caller<DeviceCGemm<Pass, Pass, Pass>>("cgemm", playground,
                                              [=](auto& op, int m) {
                                                  return op.MakeArgumentPointer(
                                                      in, in, in, in, out, second, nullptr, m, kW,
                                                      kW, kW, kW, kW, {}, {}, {});
                                              }),
        caller<
            DeviceContractionMultipleD<2, 2, 2, Half, Half, None, Half, Pass, Pass, Scale, Half>>(
            "contraction_scale", playground,
            [=](auto& op, int m) {
                const std::vector<index_t> strides{8192, 64, 4096, 1};
                return op.MakeArgumentPointer(in, in, {}, out, {m, 64, 2, 64}, strides,
                                              {2, 64, 2, 64}, strides, {}, {}, {m, 64, 2, 64},
                                              strides, {}, {}, Scale(2));
            }),
    };
    add_convolutions(all, playground);
    all.insert(
        all.end(),
        {caller<DeviceSoftmax<Half, float, Half, Pass, Pass, 2, 1>>(
             "softmax", playground,
             [=](auto& op, int m) {
                 return op.MakeArgumentPointer({m, kW}, {kW, 1}, {1}, 1, 0, in, out, {}, {});
             }),
         caller<DeviceNormalizationFwd<Half, Half, Half, Half, float, Pass, 2, 1>>(
             "layernorm", playground,
             [=](auto& op, int m) {
                 return op.MakeArgumentPointer({m, kW}, {kW, 1}, {0, 1}, {0, 1}, {kW, 1}, {1}, {1},
                                               {1}, 1e-5, in, in, in, out, nullptr, nullptr, {});
             }),
         caller<DeviceReduce<Half, float, Half, 2, 1, reduce::Add, Pass, Pass, false, false>>(
             "reduce_rows", playground,
             [=](auto& op, int m) {
                 return op.MakeArgumentPointer({m, kW}, {kW, 1}, {m}, {1}, {1}, 1, 0, in, nullptr,
                                               out, nullptr, {}, {});
             }),
         caller<
             DevicePoolFwd<4, 2, Half, Half, std::int32_t, NHWC, NHWC, ReduceTensorOp::MAX, false>>(
             "max_pool2d", playground,
             [=](auto& op, int n) {
                 const std::vector<index_t> strides{1024, 1, 256, 64};
                 return op.MakeArgumentPointer(in, out, nullptr, {n, 64, 8, 8}, {2, 2},
                                               {n, 64, 4, 4}, {4096, 1, 512, 64}, strides, strides,
                                               {2, 2}, {1, 1}, {0, 0}, {0, 0}, {2, 3});
             }),
         caller<DeviceElementwise<Halves, Tuple<Half>, Add, 2>>(
             "broadcast_add", playground, [=](auto& op, int m) {
                 return op.MakeArgumentPointer({m, kW}, {{{kW, 1}, {0, 1}}}, {{{kW, 1}}}, {in, in},
                                               {out}, {});
             })});
    return all;
}

}  // namespace ck::profiler

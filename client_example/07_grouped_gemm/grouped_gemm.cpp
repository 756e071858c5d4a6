// A mixture of experts: E = FastGELU(A B) for groups with different numbers of rows, in one launch.
#include "ck/library/reference_tensor_operation/cpu/reference_gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_gemm_fastgelu.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using Epilogue = element_wise::FastGelu;
using DeviceOp = device::DeviceGroupedGemm<Row, Col, ck::Tuple<>, Row, F16, F16, ck::Tuple<>, F16,
                                           PassThrough, PassThrough, Epilogue>;
using Reference = host::ReferenceGemm<F16, F16, F16, float, PassThrough, PassThrough, Epilogue>;

struct Expert {
    Matrix a;
    Matrix b;
    Matrix e;
};

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    std::vector<Expert> experts;
    std::vector<const void*> as;
    std::vector<const void*> bs;
    std::vector<std::array<const void*, 0>> no_ds;
    std::vector<void*> es;
    std::vector<device::GemmDesc> descs;
    double flops = 0;
    for (const ck::index_t m : {kM, 1, 0, kM / 2 + 5}) {
        experts.push_back({Matrix::random(row_major(m, kK)),
                           Matrix::random(column_major(kK, kN), 0.2F),
                           Matrix::output(row_major(m, kN))});
        as.push_back(experts.back().a.device());
        bs.push_back(experts.back().b.device());
        es.push_back(experts.back().e.device());
        descs.push_back({m, kN, kK, /*stride_A_=*/kK, /*stride_B_=*/kK, /*stride_C_=*/kN, {}});
        flops += 2.0 * m * kN * kK;
    }

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(as, bs, no_ds, es, descs, {}, {}, {});
    };
    run("Ran", *ops[0], make_argument, flops);

    for (auto& [a, b, e] : experts) {
        ck::Tensor<F16> expected(e.descriptor());
        Reference::MakeInvoker().Run(
            Reference::MakeArgument(a.host(), b.host(), expected, {}, {}, {}));
        e.verify("a group", expected, kF16Tolerance);
    }
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}

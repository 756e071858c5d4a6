// Shapes and addresses on which kernel libraries are known to go wrong.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

CK_SUITE_FOR_EVERY_TYPE(HardCase, GemmTest);

TEST_P(HardCase, TailOfKIsKept) {
    Problem problem = ones(128, 128, 257);
    problem.a.values = [](auto /*row*/, auto column) { return column == 256 ? 3 : 0; };
    problem.expected = all(3);
    for (const Family* family : thinned(four_layouts(), &type() == &f16() ? 1 : 4)) {
        problem.stride_multiple = 1;
        expect_right(*family, problem);
        problem.stride_multiple = kAligned;
        if (!kOnEmulator) expect_right(*family, problem);
    }
}

TEST_P(HardCase, AwkwardShapesHaveAnInstance) {
    Problem primes = ones(1, 13, 1009);
    primes.expected = all(number_type(plain().e.type).nearest(1009));
    for (const Family* family : thinned(four_layouts(), 4)) {
        expect_right(*family, primes);
        expect_right(*family, ones(1, 1, 1));
    }
    if (splitting().kind != Kind::Split) return;
    for (const index_t parts : thinned<index_t>({8, 1}, 2)) {
        primes.k_parts = parts;
        expect_right(splitting(), primes);
    }
}

TEST_P(HardCase, AlignedSizesInUnalignedMemory) {
    Problem shifted = ones(64, 64, 64);
    shifted.a.offset = 1;
    expect_right(plain(), shifted);

    Problem odd_stride = ones(64, 64, 64);
    odd_stride.a.stride = 65;
    expect_right(plain(), odd_stride);
}

TEST_P(HardCase, StrideZeroIsABias) {
    Problem problem = ones(5, 24, 8);
    problem.ds[0] = {.stride = 0, .values = [](auto /*row*/, auto column) { return column; }};
    problem.expected = [](auto /*row*/, auto column) { return 8 + column; };
    for (const bool tight : {false, true}) {
        problem.tight = tight;
        expect_right(named("Add RC,R>R"), problem);
    }
}

TEST_P(HardCase, OutputIsNotAssumedToBeZero) {
    Problem problem = ones(16, 16, 512);
    problem.e.values = all(7);
    problem.k_parts = 4;
    if (!kOnEmulator) expect_right(splitting(), problem);
    expect_right(splitting(), problem, [](const Call& call) {
        call.run();
        call.run();
    });
}

TEST_P(HardCase, AnOperandWithWeightZeroIsNotRead) {
    Problem problem = ones(8, 8, 8);
    problem.ds[0].values = all(NAN);
    problem.expected = all(16);
    expect_right(named("Bilinear(2, 0) RC,R>R"), problem);
}

TEST_P(HardCase, OutputRowsMayOverlap) {
    for (const index_t stride : {0, 32, 39}) {
        Problem problem = ones(20, 40, 16);
        problem.e.stride = stride;
        expect_right(plain(), problem);
    }
}

TEST_P(HardCase, InstanceZeroChoosesWithoutRunning) {
    const Arguments no_tensors{
        .m = 16, .n = 384, .k = 8192, .stride_a = 8192, .stride_b = 8192, .stride_e = 384};
    const std::vector<Instance> instances = plain().instances();
    const auto argument = plain().make_argument(instances.at(0), no_tensors);
    const std::string chosen = instances[0].op->GetKernelName(argument.get());

    const auto kernel = std::find_if(instances.begin() + 1, instances.end(),
                                     [&](const Instance& other) { return other.name == chosen; });
    ASSERT_NE(kernel, instances.end()) << chosen;
    EXPECT_TRUE(kernel->op->IsSupportedArgument(argument.get()));
    EXPECT_EQ(instances[0].op->GetKernelName(argument.get()), chosen);
    if (!kOnEmulator) expect_right(plain(), ones(16, 384, 8192));
}

}  // namespace
}  // namespace ck::test

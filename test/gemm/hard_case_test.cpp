// Shapes, addresses and values on which kernel libraries are known to go wrong.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

CK_TYPED_SUITE(HardCase, GemmTest);

TEST_P(HardCase, TailOfKIsKept) {
    Problem problem = ones(128, 128, 257);
    problem.a.values = [](auto /*row*/, auto column) { return column == 256 ? 3 : 0; };
    problem.expected = all(3);
    for (const Family* family : four_layouts()) {
        problem.stride_multiple = 1;
        expect_right(*family, problem);
        problem.stride_multiple = kAligned;
        if (!kOnEmulator) expect_right(*family, problem);
    }
}

TEST_P(HardCase, AwkwardShapesHaveAnInstance) {
    Problem primes = ones(1, 13, 1009);
    primes.expected = all(&type() == &f16() ? 1009 : 1008);
    for (const Family* family : thinned(four_layouts(), 3)) {
        expect_right(*family, primes);
        expect_right(*family, ones(1, 1, 1));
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
        expect_right(signatures()["Add RC,R>R"], problem);
    }
}

TEST_P(HardCase, OutputIsNotAssumedToBeZero) {
    Problem problem = ones(16, 16, 512);
    problem.e.values = all(7);
    expect_right(plain(), problem);
    expect_right(plain(), problem, [](const Call& call) {
        call.run();
        call.run();
    });
}

TEST_P(HardCase, PartialSumsAreNotRoundedEarly) {
    // In f16 it takes 2049, and in bf16 513, to make the first half of K lose its last 1.
    const index_t run = &type() == &f16() ? 2048 : 512;
    Problem problem = ones(16, 16, 4 * run);
    problem.a.values = [=](auto /*row*/, auto depth) {
        return depth <= run ? 1 : depth / run == 2 ? -1 : 0;
    };
    problem.expected = all(1);
    expect_right(plain(), problem);
}

TEST_P(HardCase, ResultsRoundToNearestEven) {
    // From here up, only even integers exist: 3 more and 1 more are both ties.
    const double even = &type() == &f16() ? 2048 : 256;
    Problem problem = ones(2, 8, 8);
    problem.a.values = [=](auto row, auto depth) {
        const std::array<double, 8> values{even, row == 0 ? 3.0 : 1.0};
        return values[depth];
    };
    problem.expected = [=](auto row, auto /*column*/) { return row == 0 ? even + 4 : even; };
    expect_right(plain(), problem);
}

TEST_P(HardCase, TheSumIsNotRoundedBeforeTheEpilogue) {
    Problem problem = ones(16, 16, 8);
    problem.a.values = [](auto /*row*/, auto depth) { return depth == 0 ? 4096 : 1; };
    problem.ds[0].values = all(-4096);
    problem.expected = all(7);
    expect_right(signatures()["Add RC,R>R"], problem);
}

TEST_P(HardCase, AnOperandWithWeightZeroIsNotRead) {
    Problem problem = ones(8, 8, 8);
    problem.ds[0].values = all(NAN);
    problem.expected = all(16);
    expect_right(signatures()["Bilinear(2, 0) RC,R>R"], problem);
}

TEST_P(HardCase, NaNReachesExactlyItsOwnElements) {
    const auto nan_at = [](long_index_t bad_row, long_index_t bad_column) -> Values {
        return
            [=](auto row, auto column) { return row == bad_row && column == bad_column ? NAN : 1; };
    };
    Problem problem = ones(20, 24, 16);
    problem.a.values = nan_at(3, 15);
    problem.b.values = nan_at(0, 17);
    problem.ds[0].values = nan_at(9, 2);
    problem.ds[1].values = all(1);
    problem.expected = nullptr;
    for (const char* name : {"PassThrough RC>R", "AddRelu RC,R>R", "AddClamp RC,R>R", "TanH RC,>R",
                             "AddHardswish RC,R>R", "AddAddFastGelu RC,RR>R"}) {
        expect_right(signatures()[name], problem);
    }
}

TEST_P(HardCase, OverflowGivesInfinity) {
    // The sum fits f32 in both types. Only the last rounding overflows.
    const bool is_f16 = &type() == &f16();
    const double largest = is_f16 ? 65504 : 0x1.FEp127;
    Problem problem = ones(16, 16, 8);
    problem.a.values = [=](auto row, auto depth) {
        const std::array<double, 8> values{largest, is_f16 ? 16 : 0x1p119};
        return row % 2 == 0 ? values[depth] : -values[depth];
    };
    problem.expected = [](auto row, auto /*column*/) {
        return row % 2 == 0 ? INFINITY : -INFINITY;
    };
    expect_right(plain(), problem);
}

// An exponential that overflows on the way must not reach the result.
TEST_P(HardCase, ActivationsHoldFarFromZero) {
    const double largest_power = &type() == &f16() ? 15 : 120;
    Problem problem{.m = 64, .n = 16, .k = 1, .stride_multiple = kAligned};
    problem.a.values = [=](auto row, auto /*depth*/) {
        const double fraction = static_cast<double>(row) / 63;
        return row == 0 ? INFINITY : std::exp2(largest_power * fraction * fraction);
    };
    problem.b.values = all(1);
    for (const char* name : {"FastGelu RC>R", "FastGelu(Sigmoid) RC>R", "TanH RC,>R"}) {
        expect_right(signatures()[name], problem);
        Problem negative = problem;
        negative.a.values = [&](auto row, auto depth) {
            return row == 0 ? 0 : -problem.a.values(row, depth);
        };
        expect_right(signatures()[name], negative);
    }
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

// GEMM + reduce, GEMM + layernorm, and complex GEMM.
#include "ck/tensor_operation/gpu/device/device_cgemm.hpp"
#include "ck/tensor_operation/gpu/device/device_gemm_reduce.hpp"
#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

const Storage kOdd{.padding = 2, .offset = 1};

class OpTest : public GemmTest {
  protected:
    void expect_right_aligned_and_not(Kind kind) {
        constexpr index_t kSize = kOnEmulator ? 8 : 128;
        for (const Family* family : thinned(families(kind), 7)) {
            Problem problem{.m = kSize + 13,
                            .n = kSize + 24,
                            .k = 45,
                            .batch = 2,
                            .stride_multiple = kAligned,
                            .ds = {kBroadcast},
                            .data = Data::Reals,
                            .tight = true};
            expect_right(*family, problem);
            problem.n -= 13;
            problem.a = problem.b = problem.e = kOdd;
            problem.ds = {kOdd, kInPlace};
            problem.more.fill(kOdd);
            problem.data = Data::Integers;
            expect_right(*family, problem);
        }
    }

    void expect_right_with_sizes_zero_and_one(const Family& family) {
        std::vector<Problem> problems;
        for (const index_t few : {0, 1}) {
            problems.insert(problems.end(), 3, {.m = 19, .n = 24, .k = 40, .batch = 2});
            const auto last = problems.end();
            last[-3].m = last[-2].n = last[-1].k = few;
        }
        for (const Problem& problem : thinned(problems, 2)) expect_right(family, problem);
    }

    void expect_right_at_random_for(Kind kind) {
        const Families all = families(kind);
        expect_right_at_random(all, kOnEmulator ? 2 : 4 * all.size(), kOnEmulator ? 40 : 200);
    }
};

CK_SUITE_FOR(Reduce, OpTest, &f16(), &f32());
CK_SUITE_FOR(ReduceSmoke, OpTest, &f16(), &f32());
CK_SUITE_FOR(ReduceLarge, LargeTest, &f16());

TEST_P(ReduceSmoke, AlignedAndNot) { expect_right_aligned_and_not(Kind::Reduce); }
TEST_P(Reduce, Random) { expect_right_at_random_for(Kind::Reduce); }

TEST_P(Reduce, SizesZeroAndOne) {
    expect_right_with_sizes_zero_and_one(named("PassThrough Means RC>R"));
}

TEST_P(Reduce, ShortAndLongRows) {
    for (const index_t n : thinned<index_t>({2, 31, 64, 257, 1024, 4099}, 3)) {
        expect_right(named("PassThrough Means RC>R"), {.m = 11, .n = n, .k = 8, .batch = 2});
    }
}

// Every product is 2049 in f16 or 257 in bf16, which is stored as one less.
TEST_P(Reduce, SumsAreOfCAsItIsStored) {
    const bool is_f16 = &type() == &f16();
    Problem problem = ones(8, 16, 2);
    problem.a.values = [=](auto /*row*/, auto depth) {
        return depth == 0 ? 1 : is_f16 ? 2048 : 256;
    };
    problem.expected = all(is_f16 ? 2048 : 256);
    expect_right(named(is_f16 ? "PassThrough Sums RC>R" : "PassThrough Sums CR>C f32*f32>bf16"),
                 problem);
}

TEST_P(Reduce, ARefusalNamesAMissingDivisor) {
    const auto check = [](const Call& call) {
        using Op = tensor_operation::device::DeviceGemmReduce<0, 2>;
        const Arguments x = call.trial.arguments();
        const auto argument =
            static_cast<Op&>(*call.instance.op)
                .MakeArgumentPointer(x.a, x.b, nullptr, {}, x.e, x.more_outputs, x.m, x.n, x.k,
                                     x.stride_a, x.stride_b, x.stride_e, {}, {}, {}, {}, {});
        EXPECT_TRUE(refuses({call.instance, *argument, call.trial}, {"null", "UnaryDivide"}));
    };
    for_each_call(named("PassThrough Means RC>R"), ones(4, 8, 8), [](Arguments&) {}, check);
}

TEST_P(ReduceLarge, ManyRows) {
    expect_right_periodic(named("AddAdd Means RC,BR>R"), {.m = 4100, .n = 1032, .k = 72});
    expect_right_periodic(named("PassThrough Sums RC>R"),
                          {.m = 701, .n = 37, .k = 24, .batch = 99});
    for (const index_t n : {72, 2312}) {  // One tile for each row, and many.
        expect_right_periodic(named("PassThrough Means RC>R"),
                              {.m = 701, .n = n, .k = 24, .batch = 9});
    }
}

class LayernormTest : public OpTest {
  protected:
    static const Family& layernorm() { return named("AddReluAdd Layernorm RC,RR>R"); }
};

CK_SUITE_FOR(Layernorm, LayernormTest, &f16(), &bf16(), &f32());
CK_SUITE_FOR(LayernormSmoke, LayernormTest, &f16(), &bf16(), &f32());
CK_SUITE_FOR(LayernormLarge, LargeTest, &f16());

TEST_P(LayernormSmoke, AlignedAndNot) { expect_right_aligned_and_not(Kind::Layernorm); }
TEST_P(Layernorm, Random) { expect_right_at_random_for(Kind::Layernorm); }
TEST_P(Layernorm, SizesZeroAndOne) { expect_right_with_sizes_zero_and_one(layernorm()); }

// A kernel may spread such a row over several blocks.
TEST_P(LayernormSmoke, RowsOfSeveralTiles) {
    for (const index_t n : thinned<index_t>({256, 768, 1000, 2048}, 4)) {
        expect_right(layernorm(), {.m = kOnEmulator ? 3 : 139,
                                   .n = n,
                                   .k = kOnEmulator ? 8 : 72,
                                   .ds = {kBroadcast},
                                   .data = Data::Reals,
                                   .tight = true,
                                   .periodic = true});
    }
    if (!kOnEmulator) expect_right(layernorm(), {.m = 8, .n = 128, .k = 64, .ds = {kBroadcast}});
    expect_all_have_accepted(layernorm());
}

TEST_P(Layernorm, RowsOfEveryLength) {
    const std::vector<index_t> lengths{2,    7,    8,    64,   127,  128,  129,  255,
                                       257,  384,  512,  520,  1023, 1024, 1025, 1280,
                                       1536, 1800, 2047, 2049, 2056, 4104, 9001};
    for (const index_t n : thinned(shared(lengths, 2), 7)) {
        for (const index_t multiple : thinned<index_t>({kAligned, 1}, 2)) {
            if (multiple == 1 && n % 8 == 0) continue;
            expect_right(layernorm(), {.m = kOnEmulator ? 2 : 21,
                                       .n = n,
                                       .k = 24,
                                       .stride_multiple = multiple,
                                       .ds = {kBroadcast, kInPlace},
                                       .data = Data::Reals});
        }
    }
}

// The rows are 30000, 30002, 30000, ..., whose squares f32 cannot tell apart. Then they are flat.
TEST_P(Layernorm, TheVarianceDoesNotCancel) {
    for (const index_t n : thinned<index_t>({256, 1024, 2048, 2310}, 4)) {
        for (const double step : {2, 0}) {
            Problem problem = ones(9, n, 8);
            problem.a.values = [](auto /*row*/, auto depth) {
                return std::array{29'952, 48, 0}[std::min<long_index_t>(depth, 2)];
            };
            problem.ds[0] = {.stride = 0, .values = all(0)};
            problem.ds[1].values = [=](auto /*row*/, auto column) { return step * (column % 2); };
            problem.more[0].values = all(1);
            problem.more[1].values = all(0);
            problem.expected = [=](auto /*row*/, auto column) {
                return step / 2 * (column % 2 == 0 ? -0.999995 : 0.999995);
            };
            problem.tolerance = 1e-3;
            expect_right(layernorm(), problem);
        }
    }
}

TEST_P(Layernorm, EpsilonGammaAndBetaAreTheClients) {
    Problem problem{
        .m = 9, .n = kOnEmulator ? 24 : 520, .k = 16, .ds = {kBroadcast}, .epsilon = 40};
    expect_right(layernorm(), problem);
    problem.more.fill(kOdd);
    expect_right(layernorm(), problem);
}

TEST_P(Layernorm, ARefusalNamesEpsilonGammaOrBeta) {
    const Problem problem{.m = 4, .n = 8, .k = 8};
    expect_refused(layernorm(), problem, [](Arguments& x) { x.epsilon = -2; }, {"epsilon", "-2"});
    expect_refused(layernorm(), problem, [](Arguments& x) { x.epsilon = NAN; }, {"epsilon", "nan"});
    for (const int index : {0, 1}) {
        const auto shift = [=](Arguments& x) {
            x.more_inputs[index] = one_byte_on(x.more_inputs[index]);
        };
        expect_refused(layernorm(), problem, shift, {"address", index == 0 ? "gamma" : "beta"});
    }
}

TEST_P(Layernorm, NaNStaysInItsRow) {
    Problem problem{.m = 20, .n = kOnEmulator ? 24 : 512, .k = 16};
    problem.ds[0] = kBroadcast;
    problem.ds[1].values = [](auto row, auto column) { return row == 3 && column == 17 ? NAN : 1; };
    expect_right(layernorm(), problem);
}

TEST_P(LayernormLarge, ManyRows) {
    const Family& layernorm = named("AddReluAdd Layernorm RC,RR>R");
    for (const auto& [m, n] :
         {std::pair{35'000, 256}, {7001, 768}, {5200, 1024}, {2600, 2048}, {1100, 8200}}) {
        expect_right_periodic(layernorm, {.m = m, .n = n, .k = 72, .ds = {kBroadcast}});
    }
    expect_right_periodic(layernorm, {.m = 4001, .n = 1001, .k = 75, .ds = {kBroadcast, kInPlace}});
}

CK_SUITE_FOR(Complex, OpTest, &f16(), &bf16(), &f32(), &f64(), &i8());
CK_SUITE_FOR(ComplexSmoke, OpTest, &f16(), &bf16(), &f32(), &f64(), &i8());
CK_SUITE_FOR(ComplexLarge, LargeTest, &f16());
CK_SUITE_FOR(ComplexWorkspace, GemmTest, &f16());

TEST_P(ComplexSmoke, AlignedAndNot) { expect_right_aligned_and_not(Kind::Complex); }
TEST_P(Complex, Random) { expect_right_at_random_for(Kind::Complex); }

TEST_P(ComplexLarge, ManyTiles) {
    for (const Family* family : families(Kind::Complex)) {
        expect_right_periodic(*family, {.m = 2200, .n = 2056, .k = 136});
    }
}

TEST_P(Complex, SizesZeroAndOne) {
    expect_right_with_sizes_zero_and_one(named("PassThrough Complex RC>R"));
}

// An i8 cannot hold the negative of -128. The real parts' product is exact only if it is not
// rounded before the imaginary parts' is taken from it.
TEST_P(Complex, ImaginaryPartsAreSubtractedExactly) {
    Problem problem = ones(16, 16, 32);
    problem.a.values = [](auto /*row*/, auto depth) { return depth == 0 ? -127 : -128; };
    problem.b.values = [](auto depth, auto /*column*/) { return depth == 0 ? -127 : -128; };
    problem.more[0].values = problem.more[1].values = all(-128);
    problem.expected = all(-255);
    expect_right(named("PassThrough Complex RC>R"), problem);
}

TEST_P(ComplexWorkspace, MayBeGivenWithTheArguments) {
    using Op = tensor_operation::device::DeviceCGemm<Pass, Pass, Pass>;
    const Family& complex = named("PassThrough Complex RC>R");
    Trial trial(complex, {.m = 19, .n = 24, .k = 40, .a = kOdd});
    for (const Instance& instance : selected_instances(complex)) {
        Arguments x = trial.arguments();
        const DeviceMem workspace(
            static_cast<const Op&>(*instance.op)
                .GetWorkspaceSize(x.m, x.n, x.k, x.stride_a, x.stride_b, x.stride_e));
        x.workspace = workspace.GetDeviceBuffer();
        const auto argument = complex.make_argument(instance, x);
        if (!should_run(instance, *argument)) continue;
        EXPECT_EQ(argument->p_workspace_, x.workspace);
        ASSERT_LE(instance.op->GetWorkSpaceSize(argument.get()), workspace.GetBufferSize());
        trial.reset();
        instance.invoker->Run(argument.get());
        EXPECT_EQ(trial.fault(), "") << instance.name;
    }
}

}  // namespace
}  // namespace ck::test

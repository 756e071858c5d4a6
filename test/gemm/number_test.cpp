// Values on which kernel libraries are known to go wrong.
#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

CK_SUITE_FOR(Floats, GemmTest, &f16(), &bf16(), &f32(), &f64(), &f8(), &bf8());
CK_SUITE_FOR(Halves, GemmTest, &f16(), &bf16());
CK_SUITE_FOR(WideFloats, GemmTest, &f32(), &f64());
CK_SUITE_FOR(EightBitFloats, GemmTest, &f8(), &bf8());
CK_SUITE_FOR(Integers, GemmTest, &i8());

/// Each row of A starts with one of `rows`, and is 0 beyond it. B is all ones.
Problem with_rows_of_a(index_t k, const std::vector<std::vector<double>>& rows,
                       const std::vector<double>& results) {
    Problem problem = ones(16, 16, k);
    problem.a.values = [=](auto row, std::size_t depth) {
        const std::vector<double>& values = rows[row % rows.size()];
        return depth < values.size() ? values[depth] : 0;
    };
    problem.expected = [=](auto row, auto /*column*/) { return results[row % results.size()]; };
    return problem;
}

TEST_P(Floats, NaNReachesExactlyItsOwnElements) {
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
    for (const char* name : {"PassThrough RC>R", "AddRelu RC,R>R", "AddClamp RC,R>R", "TanH RC>R",
                             "AddHardswish RC,R>R", "AddAddFastGelu RC,RR>R"}) {
        expect_right(named(name), problem);
    }
}

TEST_P(Halves, PartialSumsAreNotRoundedEarly) {
    // In f16 it takes 2049, and in bf16 513, to make the first half of K lose its last 1.
    const index_t run = &type() == &f16() ? 2048 : 512;
    Problem problem = ones(16, 16, 4 * run);
    problem.a.values = [=](auto /*row*/, auto depth) {
        return depth <= run ? 1 : depth / run == 2 ? -1 : 0;
    };
    problem.expected = all(1);
    expect_right(splitting(), problem);
}

TEST_P(Halves, ResultsRoundToNearestEven) {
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

TEST_P(Halves, TheSumIsNotRoundedBeforeTheEpilogue) {
    Problem problem = ones(16, 16, 8);
    problem.a.values = [](auto /*row*/, auto depth) { return depth == 0 ? 4096 : 1; };
    problem.ds[0].values = all(-4096);
    problem.expected = all(7);
    expect_right(named("Add RC,R>R"), problem);
}

TEST_P(Halves, OverflowGivesInfinity) {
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
TEST_P(Halves, ActivationsHoldFarFromZero) {
    const double largest_power = &type() == &f16() ? 15 : 120;
    Problem problem{.m = 64, .n = 16, .k = 1, .stride_multiple = kAligned};
    problem.a.values = [=](auto row, auto /*depth*/) {
        const double fraction = static_cast<double>(row) / 63;
        return row == 0 ? INFINITY : std::exp2(largest_power * fraction * fraction);
    };
    problem.b.values = all(1);
    for (const char* name : {"FastGelu RC>R", "FastGelu(Sigmoid) RC>R", "TanH RC>R"}) {
        expect_right(named(name), problem);
        Problem negative = problem;
        negative.a.values = [&](auto row, auto depth) {
            return row == 0 ? 0 : -problem.a.values(row, depth);
        };
        expect_right(named(name), negative);
    }
}

TEST_P(WideFloats, AreNotNarrowed) {
    const double value = 1 + (&type() == &f32() ? 0x1p-20 : 0x1p-49);
    const Values identity = [](auto row, auto column) { return row == column ? 1 : 0; };
    Problem problem = ones(128, 128, 128);
    problem.expected = all(value);
    for (const Family* family : thinned(four_layouts(), 4)) {
        problem.a.values = all(value);
        problem.b.values = identity;
        expect_right(*family, problem);
        std::swap(problem.a, problem.b);
        expect_right(*family, problem);
    }
}

// A product that is put together from narrower parts may lose the last bit, or the range.
TEST_P(WideFloats, KeepEveryBitAndTheirWholeRange) {
    const bool is_f32 = &type() == &f32();
    const double last_bit = is_f32 ? 0x1p-23 : 0x1p-52;
    const double largest = is_f32 ? 0x1p127 : 0x1p1023;
    const std::vector<double> values{2 - last_bit, (1 + last_bit) * largest, -16 / largest,
                                     (2 - last_bit) * largest, INFINITY};
    std::vector<std::vector<double>> rows;
    rows.reserve(values.size());
    for (const double value : values) rows.push_back({0, 0, 0, value});
    expect_right(plain(), with_rows_of_a(32, rows, values));
}

TEST_P(WideFloats, TheEpilogueIsNotNarrowed) {
    const double small = &type() == &f32() ? 0x1p-19 : 0x1p-48;
    Problem problem = ones(16, 16, 8);
    problem.ds[0].values = all(1 + small);
    problem.expected = all(9 + small);
    expect_right(named("Add RC,R>R"), problem);
}

// 0x40 is 2 in OCP's formats and 1 in FNUZ's, whose exponents have a bias of one more.
TEST_P(EightBitFloats, TheTypeNamesOneFormat) {
    const auto fill_with = [](const DeviceTensor& tensor, int byte) {
        HIP_CHECK_ERROR(hipMemset(tensor.data(), byte, tensor.bytes()));
    };
    const Family& to_f16 = &type() == &f8() ? named("PassThrough RC>R f8*f8>f16") : plain();
    const auto expect_product = [&](int a, int b, index_t k, double wanted) {
        Problem problem = ones(16, 16, k);
        problem.expected = all(wanted);
        expect_right(to_f16, problem, [&](const Call& call) {
            fill_with(call.trial.tensor(Role::A), a);
            fill_with(call.trial.tensor(Role::B), b);
            call.run();
            for (const Role role : {Role::A, Role::B}) call.trial.tensor(role).reset();
        });
    };
    constexpr bool kIsOcp = CK_FP8_TYPE_OCP;
    const int one = static_cast<int>(type().encode(1));
    expect_product(0x40, 0x40, 32, kIsOcp ? 128 : 32);
    expect_product(0x80, one, 1, kIsOcp ? 0 : NAN);
    expect_product(one, 0x7F, 1, kIsOcp ? NAN : &type() == &f8() ? 240 : 57344);
}

TEST_P(EightBitFloats, EveryCodeSurvivesAProduct) {
    const Values code_of_row = [](auto row, auto /*column*/) { return type().decode(row); };
    for (const index_t multiple : {1, kAligned}) {
        Problem problem = ones(256, 16, 1);
        problem.stride_multiple = multiple;
        problem.a.values = problem.expected = code_of_row;
        expect_right(plain(), problem);
    }
}

TEST_P(EightBitFloats, ResultsRoundToNearestEvenAndSaturate) {
    const bool is_f8 = &type() == &f8();
    const double most = type().nearest(1e9);
    // From here up, only even integers exist: 3 more and 1 more are both ties.
    const double even = is_f8 ? 16 : 8;
    expect_right(named(is_f8 ? "PassThrough RC>R f8*f8>f8" : "PassThrough RC>R bf8*bf8>bf8"),
                 with_rows_of_a(32, {{most, most}, {-most, -most}, {even, 3}, {even, 1}, {NAN}},
                                {most, -most, even + 4, even, NAN}));
}

// Summed with only 14 bits throughout, the later ones would vanish.
TEST_P(EightBitFloats, LongSumsKeepSmallTerms) {
    Problem problem = ones(16, 16, 1024);
    problem.a.values = [](auto /*row*/, auto depth) {
        return depth < 128 ? 128 : depth >= 896 ? -128 : 0.125;
    };
    problem.expected = all(96);
    expect_right(plain(), problem);
}

TEST_P(Integers, RequantisingRoundsAndSaturates) {
    const auto expect_scaled = [&](float scale, const Problem& problem) {
        namespace op = tensor_operation::element_wise;
        Family family = named("Activation_Mul_Clamp RC>R i8*i8>i8");
        Functor functor = *family.functor;
        functor.object = op::Activation_Mul_Clamp{scale, op::PassThrough{}};
        family.functor = &functor;
        expect_right(family, problem);
    };
    for (const double b : {100, -100}) {
        Problem problem = ones(16, 16, 64);
        problem.a.values = all(100);
        problem.b.values = all(b);
        problem.expected = all(b > 0 ? 127 : -128);
        expect_scaled(0.5F, problem);
        expect_right(named("PassThrough RC>R i8*i8>i8"), problem);
    }
    expect_scaled(0.25F, with_rows_of_a(16, {{7}, {6}, {10}, {5}, {-7}, {-6}, {-10}, {-5}},
                                        {2, 2, 2, 1, -2, -2, -2, -1}));
}

TEST_P(Integers, SumsAndBiasAreExactBeyondF32) {
    constexpr index_t kDepth = 1057;
    constexpr double kSum = 127.0 * 127 * kDepth;
    static_assert(static_cast<float>(kSum) != kSum);
    Problem problem = ones(16, 16, kDepth);
    problem.stride_multiple = kAligned;
    problem.a.values = problem.b.values = all(127);
    problem.expected = all(kSum);
    expect_right(plain(), problem);

    problem.ds[0].values = all(1 << 30);
    problem.expected = all(kSum + (1 << 30));
    expect_right(named("Add RC,R>R"), problem);

    problem.ds[0] = {.stride = 0, .values = all(20 - kSum)};
    problem.expected = all(5);
    expect_right(named("Add_Activation_Mul_Clamp RC,R>R i8*i8,i32>i8"), problem);
}

// Instructions that add pairs of products in 16 bits saturate here.
TEST_P(Integers, TheExtremesMultiplyExactly) {
    Problem problem = ones(16, 16, 64);
    const auto extreme = [](long_index_t index) { return index % 2 == 0 ? -128 : 127; };
    problem.a.values = [=](auto row, auto /*depth*/) { return extreme(row); };
    problem.b.values = [=](auto /*depth*/, auto column) { return extreme(column); };
    problem.expected = [=](auto row, auto column) { return 64 * extreme(row) * extreme(column); };
    for (const Family* family : thinned(four_layouts(), 4)) expect_right(*family, problem);
}

}  // namespace
}  // namespace ck::test

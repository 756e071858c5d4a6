// Every signature that clients ask for, every epilogue, and the odd arguments that clients pass.
#include "convolution/fixture.hpp"

namespace ck::test::conv {
namespace {

CK_CONVOLUTION_SUITE_FOR_ALL(Signatures, ConvolutionTest);
CK_CONVOLUTION_SUITE(EightBitFloats, ConvolutionTest, {Direction::Forward}, &f8(), &bf8());
CK_CONVOLUTION_SUITE_FOR_ALL(Epilogues, ConvolutionTest);
CK_CONVOLUTION_SUITE_FOR_ALL(Listing, VariantTest);
CK_CONVOLUTION_SUITE(Quirks, ConvolutionTest, kEveryDirection, &f16());
CK_CONVOLUTION_SUITE(QuantisedQuirks, ConvolutionTest, {Direction::Forward}, &i8());

/// No two of its sizes are alike, so an interface that mixes two up is found out.
const Problem kUnalike{.groups = 2,
                       .images = 3,
                       .c = 8,
                       .k = 16,
                       .windows = {{4, 2, 3, 1, 0, 1}, {5, 1, 2, 3, 1, 0}, {7, 3, 1, 2, 2, 1}},
                       .data = Data::Reals};

const Problem kTwoGroups{.groups = 2, .images = 2, .c = 8, .k = 16, .windows = image(3, 4, 2)};

TEST_P(Signatures, EachListedOneIsRight) {
    Problem problem = kUnalike;
    for (const Family* family : thinned(listed_families(direction(), type()), 6)) {
        problem.long_indices = !problem.long_indices;
        expect_right(*family, problem);
    }
}

// Each shape's kernels have their own code for an E or a D of another type than the factors'.
TEST_P(Signatures, MixedTypesAreRightInEveryShape) {
    const Problems problems = one_of_each_shape();
    std::size_t next = 0;
    for (const Family* family : thinned(listed_families(direction(), type()), 12)) {
        const bool is_mixed = family->e != family->a || family->a_compute != family->a ||
                              family->has_addends || family->per_channel_ds != 0 ||
                              type().is_integer();
        for (int count = is_mixed ? (kOnEmulator ? 1 : 2) : 0; count > 0; --count) {
            Problem problem = problems[next++ % problems.size()];
            problem.data = Data::Reals;
            expect_right(*family, problem);
        }
    }
}

TEST_P(EightBitFloats, EachListedOneIsRight) {
    for (const Family* family : listed_families(direction(), type())) {
        expect_right(*family, kUnalike);
        if (!kOnEmulator) expect_right(*family, small_problems(Shape::Dense).front());
    }
}

TEST_P(Epilogues, EachFunctorIsRight) {
    const Problems problems = one_of_each_shape();
    const std::array operands{kPerChannel, Storage{}, kInPlace};
    std::size_t next = turn();
    for (const Family* family : thinned(shared(general_families(direction(), type()), 4), 8)) {
        Problem problem = problems[++next % problems.size()];
        for (std::size_t d = 0; d < problem.ds.size(); ++d) {
            problem.ds[d] = operands[(next + d) % operands.size()];
        }
        problem.data = Data::Reals;
        expect_right(*family, problem);
    }
}

TEST_P(Epilogues, ADMayBeE) {
    for (const Problem& problem : thinned(shared(one_of_each_shape(), 4), 3)) {
        expect_right(fused(), with_ds(problem, kInPlace));
    }
}

CK_CONVOLUTION_SUITE(ForwardEpilogues, ConvolutionTest, {Direction::Forward}, &f16());

TEST_P(ForwardEpilogues, TheUsualOnesAreRightInEveryShape) {
    Problems problems = one_of_each_shape();
    for (Problem& problem : problems) {
        problem.ds.fill(kPerChannel);
        problem.data = Data::Reals;
    }
    for (Problem problem : thinned(problems, 4)) {
        expect_right(with("AddRelu"), problem);
        expect_right(with("BiasNormalizeInInferClamp"), problem);
        problem.ds[1] = {};
        expect_right(with("AddReluAdd"), problem);
    }
}

TEST_P(Listing, EverySignatureHasSeveralNamedKernelsBehindInstanceZero) {
    Families families = listed_families(direction(), type());
    families.insert(families.end(), {&plain(), &fused()});
    for (const Family* family : families) {
        SCOPED_TRACE(family->name);
        if (is_built(*family)) expect_a_proper_list(family->instances);
    }
}

TEST(Factory, ListsExactlyTheTypesThatAreBuilt) {
    for (const auto [direction, type] :
         variants(kEveryDirection, {&f16(), &bf16(), &f32(), &i8()})) {
        const Family& family = general_family(direction, *type, "PassThrough");
        EXPECT_EQ(!family.instances().empty(), type->built) << family.name;
    }
}

TEST_P(Quirks, StridesGiveTheOrderWhateverTheTag) {
    for (const auto& [layout, order] : {std::pair{" GNDHWC", kChannelsLast},
                                        {" NDHWGC", kGroupsFirst},
                                        {" NHWGC", kChannelsFirst}}) {
        Problem problem = kTwoGroups;
        problem.x.order = problem.y.order = order;
        expect_right(listed_family(type(), std::string(name_of(direction())) + layout), problem);
    }
}

TEST_P(Quirks, APerChannelDHasEitherFormOfLengths) {
    for (const bool has_unit_lengths : {false, true}) {
        Problem problem = kTwoGroups;
        problem.ds.fill({.repeated = kPerChannel.repeated, .has_unit_lengths = has_unit_lengths});
        problem.tight = true;
        expect_right(with("Add"), problem);
        if (direction() != Direction::Forward) continue;
        expect_right(listed_family(type(), "fwd NHWGC AddClamp"), problem);
        expect_right(listed_family(type(), "fwd NDHWGC ScaleAddScaleAddRelu"), problem);
    }
}

TEST_P(Quirks, BilinearTakesItsOutputAsD) {
    expect_right(listed_family(type(), std::string(name_of(direction())) + " NDHWGC Bilinear "),
                 with_ds(kTwoGroups, kInPlace));
}

TEST_P(Quirks, AnyStrideGoesForALengthOfOne) {
    for (const index_t stride : {0, 3, -5}) {
        Problem problem{.c = 16, .k = 8, .windows = image(1, 6, 1)};
        problem.windows.back() = padded(6, 3);
        problem.x = problem.w = problem.y = problem.ds[0] = {.unused_stride = stride};
        expect_right(with("Add"), problem);
    }
}

TEST_P(QuantisedQuirks, TheOutputsStridesComeFromC) {
    expect_right(listed_family(type(), "fwd NHWGC Add_Activation_Mul2_Clamp"),
                 {.groups = 2,
                  .c = 64,
                  .k = 32,
                  .windows = image(5, 4, 3, 2),
                  .y = {.padded = "C", .padding = 32},
                  .data = Data::Reals});
}

// On Hopper, whole vectors of bytes have an epilogue of their own.
TEST_P(QuantisedQuirks, EachListedOneIsRightOverSeveralTiles) {
    if (kOnEmulator) GTEST_SKIP() << "too slow, and it has no such epilogue";
    for (const Family* family : listed_families(direction(), type())) {
        if (family->per_channel_ds == 0) continue;
        expect_right(*family, {.groups = 2,
                               .images = 3,
                               .c = 32,
                               .k = 144,
                               .windows = image(11, 9, 3),
                               .data = Data::Reals});
    }
}

TEST_P(QuantisedQuirks, ANullDWithNoLengthsIsRefused) {
    expect_refused(listed_family(type(), "fwd NHWGC Activation_Mul2_Clamp"), kTwoGroups,
                   [](Arguments& x) { x.ds[0] = {}; }, {"D0", "is 0"});
}

TEST_P(QuantisedQuirks, ResultsSaturate) {
    for (const double weight : {100, -100}) {
        Problem problem = kTwoGroups;
        problem.x.value = 100;
        problem.w.value = weight;
        problem.expected = [=](Place /*place*/) { return weight > 0 ? 127 : -128; };
        expect_right(listed_family(type(), "fwd NHWGC Activation_Mul_Clamp "), problem);
    }
}

}  // namespace
}  // namespace ck::test::conv

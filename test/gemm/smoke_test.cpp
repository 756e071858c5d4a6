// A few problems that between them take every path through the kernels: the set to run under a
// sanitizer, or first after a change.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

CK_SUITE_FOR_EVERY_TYPE(Smoke, GemmTest);

TEST_P(Smoke, WholeTiles) {
    constexpr index_t kSize = kOnEmulator ? 64 : 256;
    for (const Family* family : thinned(four_layouts(), &type() == &f16() ? 1 : 4)) {
        expect_right(*family, {.m = kSize, .n = kSize, .k = kSize, .tight = true});
    }
}

TEST_P(Smoke, RaggedWithAlignedStrides) {
    const index_t size = !kOnEmulator ? 256 : &type() == &f16() ? 128 : 32;
    for (const Family* family : thinned(four_layouts("AddAddFastGelu", ",RR>R"), 3)) {
        expect_right(*family, {.m = size + 13,
                               .n = size + 43,
                               .k = 2 * size + 21,
                               .stride_multiple = kAligned,
                               .ds = {kBroadcast},
                               .data = Data::Reals,
                               .tight = true});
    }
}

TEST_P(Smoke, Unaligned) {
    const Storage odd{.padding = 2, .offset = 1};
    for (const Family* family : thinned(four_layouts("AddAddFastGelu", ",RR>R"), 3)) {
        expect_right(*family, {.m = 67,
                               .n = 45,
                               .k = 77,
                               .a = odd,
                               .b = odd,
                               .ds = {odd, odd},
                               .e = odd,
                               .tight = true});
    }
}

TEST_P(Smoke, SkinnyAndDeep) {
    expect_right(fused(), {.m = 5, .n = 72, .k = deep(), .ds = {kBroadcast}, .tight = true});
    expect_right(fused(), {.m = 72, .n = 8, .k = deep(), .ds = {kBroadcast, kInPlace}});
}

TEST_P(Smoke, GeneralEpilogue) {
    for (const char* name : {"FiveOperands RC,RRRRR>R", "FiveOperands CR,RCCRC>R"}) {
        expect_right(named(name), {.m = 72,
                                   .n = 40,
                                   .k = 24,
                                   .ds = {kBroadcast, kBroadcast, {}, kInPlace},
                                   .data = Data::Reals,
                                   .tight = true});
    }
}

// The three epilogues with no branch, one with a branch around each step, and an interpreted one.
// Each has code for aligned rows and for others, which end in a whole chunk or within one.
TEST_P(Smoke, EveryEpilogueRoute) {
    constexpr index_t kRows = kOnEmulator ? 8 : 72;
    constexpr index_t kColumns = kOnEmulator ? 24 : 208;
    const Storage odd{.padding = 2, .offset = 1};
    const Storage odd_bias{.stride = 0, .offset = 3};
    for (const char* name : {"PassThrough RC>R", "AddFastGelu RC,R>R", "AddAddFastGelu RC,RR>R",
                             "ScaleAddScaleAddRelu RC,RR>R", "AddMultiply RC,RR>R"}) {
        const Family& family = named(name);
        expect_right(family,
                     {.m = kRows, .n = kColumns, .k = 16, .ds = {kBroadcast}, .tight = true});
        expect_right(family, {.m = kRows,
                              .n = kColumns + 3,
                              .k = 8,
                              .ds = {odd_bias, odd},
                              .e = {.offset = 6},
                              .tight = true});
    }
}

// On Hopper, rows that follow on from each other leave together, if one tile holds them.
TEST_P(Smoke, PackedRowsOfOddLength) {
    const Storage odd_bias{.stride = 0, .offset = 3};
    for (const index_t n : thinned<index_t>({3, 29, 197}, 3)) {
        expect_right(named("Add RR,R>R"), {.m = kOnEmulator ? 9 : 209,
                                           .n = n,
                                           .k = 16,
                                           .ds = {odd_bias},
                                           .e = {.offset = n % 8},
                                           .tight = true});
    }
}

// With one row, a column-major D is a bias whose elements lie apart.
TEST_P(Smoke, StridedBias) {
    expect_right(named("AddAddFastGelu RC,CR>R"),
                 {.m = 1, .n = 200, .k = 8, .ds = {{{.stride = 3}}}, .tight = true});
}

TEST_P(Smoke, OneFactorUnaligned) {
    const Storage odd{.offset = 1};
    for (const Family* family : thinned(four_layouts(), 4)) {
        expect_right(*family, {.m = 24, .n = 40, .k = 72, .a = odd, .tight = true});
        expect_right(*family, {.m = 24, .n = 40, .k = 72, .b = odd, .tight = true});
    }
}

TEST_P(Smoke, NoDepth) { expect_right(fused(), {.m = 24, .n = 40, .k = 0, .tight = true}); }

TEST_P(Smoke, SeveralTilesForEachMultiprocessor) {
    if (!kOnGpu) GTEST_SKIP() << "needs a GPU";
    expect_right(fused(), {.m = 2400, .n = 2208, .k = 80, .ds = {kBroadcast}, .periodic = true});
}

TEST_P(Smoke, MixedTypes) {
    for (const Family* family : thinned(families(Kind::Gemm), 5)) {
        if (family->has_usual_types() || family->b.layout != 'C') continue;
        const bool aligned = family->a.layout == 'R';
        expect_right(*family, {.m = 67,
                               .n = aligned ? 80 : 45,
                               .k = 77,
                               .stride_multiple = aligned ? kAligned : 1,
                               .ds = {kBroadcast, kBroadcast, kBroadcast},
                               .tight = true});
    }
}

// On Hopper, rows of bytes have an epilogue of their own if each D has one row.
TEST_P(Smoke, QuantisedOutputs) {
    if (type().bytes > 1) GTEST_SKIP() << "needs 8-bit factors";
    for (const Family* family : families(Kind::Gemm)) {
        if (core::facts_of(family->e.type).bytes > 1 || family->a.layout != 'R') continue;
        Problem problem{.m = kOnEmulator ? 5 : 203,
                        .n = kOnEmulator ? 16 : 336,
                        .k = 48,
                        .ds = {kBroadcast, kBroadcast},
                        .data = Data::Reals,
                        .tight = true};
        expect_right(*family, problem);
        if (!kOnGpu) continue;
        problem.n -= 3;
        problem.e = {.padding = 2, .offset = 1};
        expect_right(*family, problem);
    }
}

// On Hopper, these are worth copying to lie along K.
TEST_P(Smoke, SmallFactorsThatLieAcrossK) {
    if (!kOnGpu) GTEST_SKIP() << "needs a GPU";
    for (const Family* family : four_layouts("AddAddFastGelu", ",RR>R")) {
        expect_right(
            *family,
            {.m = 2403, .n = 2657, .k = 29, .ds = {kBroadcast}, .tight = true, .periodic = true});
    }
    expect_right(named("PassThrough CC>R"), {.m = 152,
                                             .n = 4096,
                                             .k = 4099,
                                             .stride_multiple = kAligned,
                                             .tight = true,
                                             .periodic = true});
}

// No argument names a cluster, so these sizes lead an H100's cost model to those that the other
// problems leave out.
TEST_P(Smoke, EveryClusterShape) {
    if (!kOnGpu) GTEST_SKIP() << "needs a GPU";
    const auto expect_right_at = [&](const std::string& layouts, index_t m, index_t n, index_t k) {
        expect_right(named("AddAddFastGelu " + layouts + ",RR>R"), {.m = m,
                                                                    .n = n,
                                                                    .k = k,
                                                                    .stride_multiple = kAligned,
                                                                    .ds = {kBroadcast},
                                                                    .tight = true,
                                                                    .periodic = true});
    };
    expect_right_at("RC", 5, 34'056, 72);  // None, and several tiles for each block
    expect_right_at("RC", 136, 72, 72);    // Two blocks share B
    expect_right_at("RR", 40, 264, 72);    // Two share an A that is shorter than their tiles
    expect_right_at("CR", 5, 2056, 776);   // K in two parts
    expect_right_at("CR", 72, 267, 1032);  // K in four, into rows that end within a vector
}

TEST_P(Smoke, EveryInstanceTakesSomeProblem) {
    for (const Family* family : thinned(four_layouts(), 4)) {
        expect_right(*family, {.m = 8, .n = 64, .k = 128});
        if (!kOnEmulator) expect_right(*family, {.m = 256, .n = 256, .k = 128});
    }
    expect_all_have_accepted(plain());
}

}  // namespace
}  // namespace ck::test

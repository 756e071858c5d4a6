// Batched GEMM, and the GEMMs with a permuted output.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

class BatchedTest : public GemmTest {
  protected:
    static const Family& batched() { return named("PassThrough Batched RC>R"); }
};

CK_SUITE_FOR_EVERY_TYPE(Batched, BatchedTest);
CK_SUITE_FOR_EVERY_TYPE(BatchedSmoke, BatchedTest);
CK_SUITE_FOR(BatchedLarge, LargeTest, &f16(), &f32(), &f8());
CK_SUITE_FOR(Permuted, GemmTest, &f16(), &f32());
CK_SUITE_FOR(PermutedSmoke, GemmTest, &f16(), &f32());
CK_SUITE_FOR(PermutedLarge, LargeTest, &f16());

TEST_P(BatchedSmoke, RaggedAlignedAndNot) {
    constexpr index_t kSize = kOnEmulator ? 8 : 128;
    const Storage odd{.padding = 2, .offset = 1, .batch_padding = 3};
    for (const Family* family : thinned(families(Kind::Batched), 4)) {
        Problem problem{.m = kSize + 13, .n = kSize + 24, .k = 77, .batch = 3, .tight = true};
        problem.stride_multiple = kAligned;
        expect_right(*family, problem);
        problem.n -= 13;
        problem.a = problem.b = problem.e = odd;
        expect_right(*family, problem);
    }
}

// With K split among blocks, each matrix needs partial sums of its own.
TEST_P(BatchedSmoke, SkinnyAndDeep) {
    expect_right(batched(), {.m = 5, .n = 48, .k = deep(), .batch = 2, .tight = true});
}

TEST_P(Batched, EachTensorsBatchStrideAlone) {
    std::vector<Problem> problems;
    for (const Storage& storage :
         {Storage{.batch_padding = 16}, Storage{.batch_padding = 1}, Storage{.interleaved = true},
          Storage{.batch_stride = 0}, Storage{.batch_stride = 16}}) {
        const Problem packed{
            .m = 48, .n = 32, .k = 48, .batch = kOnEmulator ? 2 : 3, .tight = true};
        problems.insert(problems.end(), 2, packed);
        problems.end()[-2].a = problems.end()[-1].b = storage;
        // Outputs that overlap have no one right value.
        if (!storage.batch_stride) problems.emplace_back(packed).e = storage;
    }
    for (const Family* family : thinned(shared(families(Kind::Batched), 3), 7)) {
        for (const Problem& problem : thinned(problems, 7)) expect_right(*family, problem);
    }
}

TEST_P(Batched, ABatchStrideOfZeroSharesB) {
    Problem problem = ones(5, 24, 8);
    problem.batch = 3;
    problem.b = {.values = [](auto depth, auto column) { return depth == 0 ? 1 + column % 8 : 1; },
                 .batch_stride = 0};
    problem.expected = [](auto /*row*/, auto column) { return 8 + column % 8; };
    for (const bool tight : {false, true}) {
        problem.tight = tight;
        expect_right(batched(), problem);
        problem.e.batch_padding = 16;  // The batch can then no longer be one tall matrix.
    }
}

TEST_P(Batched, EveryInstanceTakesSomeBatch) {
    expect_right(batched(), {.m = 8, .n = 64, .k = 32, .batch = 2});
    if (!kOnEmulator) expect_right(batched(), {.m = 256, .n = 256, .k = 128, .batch = 2});
    expect_all_have_accepted(batched());
}

TEST_P(Batched, ManyTinyMatrices) {
    constexpr index_t kMany = kOnEmulator ? 5 : 300;
    for (const index_t size : thinned<index_t>({5, 1, 16}, 3)) {
        expect_right(batched(), {.m = size, .n = size, .k = size, .batch = kMany});
    }
}

TEST_P(Batched, SizesZeroAndOne) {
    std::vector<Problem> problems;
    for (const index_t few : {0, 1}) {
        problems.insert(problems.end(), 4, {.m = 19, .n = 24, .k = 40, .batch = 2, .tight = true});
        const auto last = problems.end();
        last[-4].m = last[-3].n = last[-2].k = last[-1].batch = few;
    }
    for (const Problem& problem : thinned(problems, 3)) expect_right(batched(), problem);
}

TEST_P(Batched, Random) {
    const int count = kOnEmulator ? 2 : &type() == &f16() ? 40 : 12;
    expect_right_at_random(families(Kind::Batched), count, kOnEmulator ? 40 : 200);
}

TEST_P(BatchedLarge, ManyTiles) {
    expect_right_periodic(named("PassThrough Batched RC>R"),
                          {.m = 328, .n = 400, .k = 144, .batch = 45});
    expect_right_periodic(named("PassThrough Batched CR>R"),
                          {.m = 131, .n = 67, .k = 75, .batch = 401});
}

// A grid's second and third dimensions end at 65,535.
TEST_P(BatchedLarge, MoreMatricesThanAGridIsHigh) {
    expect_right_periodic(named("PassThrough Batched RC>R"),
                          {.m = 2, .n = 8, .k = 16, .batch = 66'000});
}

/// Attention's output: the heads of a row lie side by side.
const Storage kHeadsInRows{.order = {0, 2, 1, 3}};

TEST_P(PermutedSmoke, EachOp) {
    for (const Family* family : thinned(families(Kind::Permuted), 2)) {
        const bool is_batched = family->ranks.batch > 0;
        Problem problem{.k = 40, .tight = true};
        if (is_batched) {
            problem.modes = {.batch = {2, 3}, .m = {19}, .n = {32}};
            problem.e = kHeadsInRows;
        } else {
            problem.modes = {.m = {2, 3, 5}, .n = {3, 16}};
            problem.ds[0] = kBroadcast;
            problem.e.order = {0, 3, 1, 2, 4};
        }
        expect_right(*family, problem);
        std::ranges::reverse(problem.e.order);
        expect_right(*family, problem);
    }
}

// On Hopper, a tile then spans several values of each outer index, and the last ends beyond them.
TEST_P(Permuted, BiasFollowsTheOuterIndexOfN) {
    if (!kOnGpu) GTEST_SKIP() << "needs a GPU";
    for (const Family* family : families(Kind::Permuted)) {
        if (family->ranks.batch > 0) continue;
        for (const index_t inner_rows : {8, 40}) {
            expect_right(*family, {.k = 40,
                                   .modes = {.m = {3, 2, inner_rows}, .n = {5, 72}},
                                   .ds = {kBroadcast},
                                   .e = {.order = {0, 3, 1, 2, 4}},
                                   .tight = true});
        }
    }
}

TEST_P(Permuted, EveryOrderOfTheOutputsModes) {
    std::vector<Problem> problems;
    Problem problem{.k = 16, .modes = {.batch = {2, 3}, .m = {8}, .n = {24}}};
    problem.e.order = {0, 1, 2, 3};
    do {
        problems.push_back(problem);
    } while (std::ranges::next_permutation(problem.e.order).found);
    for (const Problem& one : thinned(problems, 11)) {
        expect_right(named("PassThrough EPermute RC>S"), one);
    }
}

TEST_P(Permuted, Random) {
    const int count = kOnEmulator ? 4 : 30;
    expect_right_at_random(families(Kind::Permuted), count, kOnEmulator ? 30 : 150);
}

TEST_P(PermutedLarge, ManyHeads) {
    expect_right_periodic(
        named("PassThrough EPermute RC>S"),
        {.k = 136, .modes = {.batch = {7, 12}, .m = {520}, .n = {64}}, .e = kHeadsInRows});
}

}  // namespace
}  // namespace ck::test

// Contraction and batched contraction. A tensor's modes are numbered in the order batch, rows,
// columns, where B's rows are its K.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

class ContractionTest : public GemmTest {
  protected:
    static const Family& bilinear() { return named("Bilinear Contraction SS,S>S"); }
};

CK_SUITE_FOR(Contraction, ContractionTest, &f16(), &bf16(), &f32(), &f64());
CK_SUITE_FOR(ContractionSmoke, ContractionTest, &f16(), &bf16(), &f32(), &f64());
CK_SUITE_FOR(ContractionLarge, LargeTest, &f16(), &f32());
CK_SUITE_FOR(BatchedContraction, GemmTest, &f16());

const Storage kKFastest{.order = {2, 3, 0, 1}};
const Modes kSmallModes{.m = {3, 8}, .n = {5, 8}, .k = {2, 16}};

TEST_P(ContractionSmoke, EverySignaturePackedAndScrambled) {
    for (const Family* family : thinned(families(Kind::Contraction), 4)) {
        Problem problem{.m = 24, .n = 36, .k = 60, .batch = 2, .data = Data::Reals, .tight = true};
        expect_right(*family, problem);
        if (family->ranks.batch > 0 || family->ranks.m > 2) continue;
        problem.a = problem.b = problem.e = {.padding = 1, .order = {3, 0, 2, 1}};
        expect_right(*family, problem);
    }
}

// No two modes merge, every row is aligned, and the inner modes end within a tile.
TEST_P(ContractionSmoke, InterleavedModes) {
    const Storage rows_last{.order = {2, 0, 3, 1}};
    const Storage columns_last{.order = {0, 2, 1, 3}};
    const Modes modes{
        .m = {3, kOnEmulator ? 8 : 72}, .n = {5, 40}, .k = {2, kOnEmulator ? 8 : 136}};
    for (const auto& [a, b, e] :
         thinned<std::array<Storage, 3>>({{columns_last, rows_last, columns_last},
                                          {rows_last, columns_last, columns_last},
                                          {columns_last, columns_last, rows_last}},
                                         3)) {
        expect_right(bilinear(),
                     {.modes = modes, .a = a, .b = b, .ds = {e}, .e = e, .tight = true});
    }
    if (kOnEmulator) return;
    expect_right(bilinear(), {.modes = modes,
                              .a = columns_last,
                              .b = rows_last,
                              .ds = {kBroadcast},
                              .e = columns_last,
                              .tight = true});
    const Storage odd{.padding = 1, .offset = 1};
    expect_right(bilinear(),
                 {.modes = modes, .a = columns_last, .b = rows_last, .ds = {odd}, .e = odd});
}

TEST_P(Contraction, EveryOrderOfEachTensorsModes) {
    std::vector<Problem> problems;
    Storage storage{.order = {0, 1, 2, 3}};
    do {
        problems.insert(problems.end(), 4, {.modes = kSmallModes, .b = kKFastest});
        const auto last = problems.end();
        last[-4].a = last[-3].b = last[-2].ds[0] = last[-1].e = storage;
    } while (std::ranges::next_permutation(storage.order).found);
    for (const Problem& problem : thinned(shared(problems, 3), 13)) {
        expect_right(bilinear(), problem);
    }
}

TEST_P(Contraction, InPlace) {
    for (const Storage& e : thinned<Storage>(
             {{}, {.padding = 3}, {.order = {2, 3, 0, 1}}, {.order = {0, 2, 1, 3}}}, 3)) {
        expect_right(bilinear(), {.modes = kSmallModes, .ds = {kInPlace}, .e = e});
    }
}

TEST_P(Contraction, AnInputMayRepeatAlongAnyMode) {
    std::vector<Problem> problems;
    for (const int mode : {0, 1, 2, 3}) {
        problems.insert(problems.end(), 3, {.modes = kSmallModes, .tight = true});
        const auto last = problems.end();
        last[-3].a = last[-2].b = last[-1].ds[0] = {.repeated = {mode}};
    }
    for (const Problem& problem : thinned(problems, 5)) expect_right(bilinear(), problem);
}

TEST_P(Contraction, ModesOfLengthZeroAndOne) {
    std::vector<Problem> problems;
    for (const index_t few : {0, 1}) {
        problems.insert(problems.end(), 3, {.modes = kSmallModes, .e = {.order = {0, 2, 1, 3}}});
        const auto last = problems.end();
        last[-3].modes.m[0] = last[-2].modes.n[1] = last[-1].modes.k[0] = few;
    }
    problems.push_back({.m = 1, .n = 1, .k = 1});
    for (const Problem& problem : thinned(problems, 3)) expect_right(bilinear(), problem);
}

TEST_P(Contraction, Random) {
    const Families all = families(Kind::Contraction);
    expect_right_at_random(all, kOnEmulator ? 2 : 8 * all.size(), kOnEmulator ? 30 : 150);
}

TEST_P(BatchedContraction, ABiasAndAnOutputWhoseUnitStrideIsAlongM) {
    for (const index_t rows : thinned<index_t>({32, 7}, 2)) {
        expect_right(named("Add BatchedContraction SS,S>S"),
                     {.modes = {.batch = {2}, .m = {3, rows}, .n = {2, 3, 8}, .k = {40}},
                      .b = {.order = {0, 2, 3, 4, 1}},
                      .ds = {kBroadcast},
                      .e = {.order = {0, 1, 3, 4, 5, 2}},
                      .tight = true});
    }
}

TEST_P(ContractionLarge, ManyTiles) {
    Problem problem{.modes = {.m = {30, 64}, .n = {31, 64}, .k = {3, 32}}, .b = kKFastest};
    expect_right_periodic(named("Bilinear Contraction SS,S>S"), problem);
    problem.a = problem.e = {.padding = 1, .order = {0, 2, 1, 3}};
    problem.ds[0] = kInPlace;
    expect_right_periodic(named("Bilinear Contraction SS,S>S"), problem);
    problem.modes = {.m = {23, 136}, .n = {21, 72}, .k = {3, 72}};
    problem.a = problem.b = problem.e = {.order = {0, 2, 1, 3}};
    expect_right_periodic(named("Bilinear Contraction SS,S>S"), problem);
}

}  // namespace
}  // namespace ck::test

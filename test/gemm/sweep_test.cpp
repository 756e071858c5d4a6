// Every instance against the reference, over signatures, sizes and placements.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

class SweepTest : public GemmTest {
  protected:
    Families gemms(bool of_usual_types) {
        Families found = families_of(type(), Kind::Gemm);
        std::ranges::copy(families_of(type(), Kind::Split), std::back_inserter(found));
        std::erase_if(found, [&](const Family* family) {
            return family->has_usual_types() != of_usual_types || !is_built(*family);
        });
        return found;
    }

    /// Exact and rounded results, on packed and on 16-byte aligned strides, with the Ds as
    /// matrices, broadcast, and in place. A signature gets `count` of them, in turn.
    void expect_each_right(const Families& families, std::size_t count) {
        constexpr index_t kSize = kOnEmulator ? 16 : 128;
        const Problem ragged{.m = kSize + 5, .n = kSize + 11, .k = 43};
        Problem bias_first = ragged;
        bias_first.stride_multiple = kAligned;
        bias_first.ds = {kBroadcast, {}, kBroadcast};
        bias_first.data = Data::Reals;
        const Problem in_place{.m = 40, .n = 80, .k = 16, .ds = {kInPlace, kBroadcast}};
        const Problem matrices{.m = 80, .n = 48, .k = 64, .data = Data::Reals};
        const Problem vectors{
            .m = 32, .n = 80, .k = 16, .ds = {kBroadcast, kBroadcast, kBroadcast}};
        const std::array problems{bias_first, in_place, matrices, ragged, vectors};

        std::size_t next = turn();
        for (const Family* family : families) {
            for (std::size_t index = 0; index < (kOnEmulator ? 1 : count); ++index) {
                expect_right(*family, problems[next++ % problems.size()]);
            }
        }
    }
};

CK_SUITE_FOR_EVERY_TYPE(Sweep, SweepTest);

struct Sizes {
    index_t m;
    index_t n;
    index_t k;
};

TEST_P(Sweep, EveryFunctorAndLayout) {
    const bool is_f16 = &type() == &f16();
    expect_each_right(thinned(gemms(true), is_f16 ? 3 : 11), is_f16 ? 4 : 2);
}

TEST_P(Sweep, MixedTypes) { expect_each_right(thinned(gemms(false), 2), 5); }

TEST_P(Sweep, EveryPairOfOperandForms) {
    std::vector<Problem> problems;
    for (const index_t multiple : {kAligned, 1}) {
        for (const Storage& d0 : {Storage{}, kBroadcast, kInPlace}) {
            for (const Storage& d1 : {Storage{}, kBroadcast, kInPlace}) {
                problems.push_back(
                    {.m = 70, .n = 45, .k = 20, .stride_multiple = multiple, .ds = {d0, d1}});
            }
        }
    }
    Families layouts{&fused(), &named("AddAddFastGelu RC,CR>R"), &named("AddAddFastGelu RR,RC>R"),
                     &named("AddAddFastGelu CC,RC>C")};
    for (const Family* family : thinned(layouts, 4)) {
        for (const Problem& problem : thinned(shared(problems, 2), 7))
            expect_right(*family, problem);
    }
}

TEST_P(Sweep, SizesZeroAndOne) {
    std::vector<Sizes> cases;
    for (const index_t m : {0, 1, 19}) {
        for (const index_t n : {0, 1, 24}) {
            for (const index_t k : {0, 1, 40}) cases.push_back({m, n, k});
        }
    }
    for (const Family* family : thinned(shared(four_layouts("AddAddFastGelu", ",RR>R"), 4), 3)) {
        for (const auto [m, n, k] : thinned(cases, 2)) {
            expect_right(*family, {.m = m, .n = n, .k = k, .tight = true});
            if (kOnEmulator) continue;
            expect_right(*family, {.m = m, .n = n, .k = k, .stride_multiple = kAligned});
        }
    }
}

TEST_P(Sweep, AroundEveryTileEdge) {
    std::vector<Sizes> cases;
    for (const index_t edge : {8, 16, 32, 64, 96, 128, 192, 256}) {
        if (kOnEmulator && edge > 128) break;
        for (const index_t size : {edge - 1, edge, edge + 1}) {
            cases.insert(cases.end(), {{size, 24, 40}, {24, size, 40}, {24, 40, size}});
        }
        if (kOnEmulator) continue;
        cases.insert(cases.end(), {{edge - 1, edge + 1, edge - 1}, {edge + 1, edge - 1, edge + 1}});
    }
    const Families families = four_layouts();
    std::size_t next = turn();
    for (const auto [m, n, k] : thinned(shared(cases, 2), 5)) {
        const Family& family = *families[next++ % families.size()];
        expect_right(family, {.m = m, .n = n, .k = k, .stride_multiple = kAligned});
        if (kOnEmulator) continue;
        expect_right(family, {.m = m, .n = n, .k = k});
        expect_right(fused(),
                     {.m = m, .n = n, .k = k, .stride_multiple = kAligned, .ds = {kBroadcast}});
    }
}

// A pipeline's start, its wrap-around and its drain each have their own code.
TEST_P(Sweep, EveryNumberOfStepsInK) {
    for (index_t steps = 1; steps <= (kOnEmulator ? 5 : 22); ++steps) {
        expect_right(plain(), {.m = 40, .n = 48, .k = steps * 64 / type().bytes});
    }
}

TEST_P(Sweep, EachTensorAlonePaddedOrMisaligned) {
    std::vector<Problem> problems;
    for (const Storage& storage :
         {Storage{.offset = 1}, Storage{.padding = 1}, Storage{.offset = 4}, Storage{.padding = 2},
          Storage{.padding = 48, .offset = 16}}) {
        const Problem aligned{.m = 80, .n = 80, .k = 80};
        problems.insert(problems.end(), 6, aligned);
        const auto last = problems.end();
        last[-6].a = last[-5].b = last[-4].ds[0] = last[-3].ds[1] = last[-2].e = storage;
        last[-1].ds[0] = {.stride = 0, .offset = storage.offset + storage.padding};
    }
    for (const Family* family : thinned(shared(four_layouts("AddAddFastGelu", ",RR>R"), 4), 4)) {
        for (const Problem& problem : thinned(problems, &type() == &f16() ? 1 : 7))
            expect_right(*family, problem);
    }
}

TEST_P(Sweep, InputLinesThatOverlap) {
    for (const Family* family : thinned(shared(four_layouts(), 4), 3)) {
        for (const index_t stride : thinned<index_t>({0, 1, 16, 35}, 2)) {
            const Storage overlapping{.stride = stride};
            expect_right(*family, {.m = 72, .n = 40, .k = 80, .a = overlapping, .tight = true});
            expect_right(*family, {.m = 72, .n = 40, .k = 80, .b = overlapping, .tight = true});
        }
    }
    expect_right(fused(), {.m = 72, .n = 40, .k = 16, .ds = {{{.stride = 8}, {.stride = 1}}}});
}

TEST_P(Sweep, AnyStrideGoesForASingleLine) {
    for (const index_t stride : {0, 3, -5, INT32_MAX}) {
        const Storage line{.stride = stride};
        expect_right(fused(), {.m = 1, .n = 40, .k = 24, .a = line, .ds = {line, line}, .e = line});
        expect_right(fused(), {.m = 40, .n = 1, .k = 24, .b = line});
    }
}

// Larger than the CPU's cache blocks, and a GPU's groups of tiles.
TEST_P(Sweep, LongInEachDimension) {
    if (kOnEmulator) GTEST_SKIP() << "too large for the emulator";
    for (const Family* family : shared(four_layouts("AddAddFastGelu", ",RR>R"), 4)) {
        for (const auto [m, n, k] :
             {Sizes{4500, 40, 72}, {40, 4500, 72}, {50, 70, 4500}, {601, 555, 1100}}) {
            expect_right(*family, {.m = m,
                                   .n = n,
                                   .k = k,
                                   .stride_multiple = kAligned,
                                   .ds = {kBroadcast, kInPlace},
                                   .periodic = true});
        }
    }
}

TEST_P(Sweep, Random) {
    const int count = &type() == &f16() ? 200 : 50;
    expect_right_at_random(gemms(true), kOnEmulator ? count / 10 : count, kOnEmulator ? 100 : 330);
}

TEST_P(Sweep, RandomOfMixedTypes) {
    const Families mixed = gemms(false);
    expect_right_at_random(mixed, kOnEmulator ? 2 : 2 * mixed.size(), kOnEmulator ? 100 : 330);
}

}  // namespace
}  // namespace ck::test

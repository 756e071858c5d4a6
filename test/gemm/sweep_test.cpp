// Every instance against the reference, over signatures, sizes and placements.
#include <random>

#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

CK_TYPED_SUITE(Sweep, GemmTest);

struct Sizes {
    index_t m;
    index_t n;
    index_t k;
};

/// Gives a signature exact and rounded results, on packed and on 16-byte aligned strides, with
/// its Ds as matrices, broadcast, and in place.
std::vector<Problem> problems_for_a_signature() {
    constexpr index_t kSize = kOnEmulator ? 16 : 128;
    const Problem ragged{.m = kSize + 5, .n = kSize + 11, .k = 43};
    Problem bias_first = ragged;
    bias_first.stride_multiple = kAligned;
    bias_first.ds = {kBroadcast, {}, kBroadcast};
    bias_first.data = Data::Reals;
    const Problem in_place{.m = 40, .n = 72, .k = 16, .ds = {kInPlace, kBroadcast}};
    const Problem matrices{.m = 72, .n = 40, .k = 64, .data = Data::Reals};
    const Problem vectors{.m = 24, .n = 80, .k = 8, .ds = {kBroadcast, kBroadcast}};
    return thinned<Problem>({bias_first, ragged, in_place, matrices, vectors}, 5);
}

TEST_P(Sweep, HeadlineFunctors) {
    for (const auto& family : signatures().headline) {
        for (const Problem& problem : problems_for_a_signature()) expect_right(*family, problem);
    }
}

TEST_P(Sweep, OtherFunctors) {
    for (const auto& family : signatures().other_functors) {
        for (const Problem& problem : problems_for_a_signature()) expect_right(*family, problem);
    }
}

TEST_P(Sweep, ColumnMajorDsAndE) {
    for (const auto& family : signatures().column_major) {
        for (const Problem& problem : problems_for_a_signature()) expect_right(*family, problem);
    }
}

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
    for (const char* layouts : {"RC,RR>R", "RC,CR>R", "RR,RC>R", "RC,CC>C", "CC,RC>C"}) {
        const Family& family = signatures()[std::string("AddAddFastGelu ") + layouts];
        for (const Problem& problem : thinned(problems, 11)) expect_right(family, problem);
    }
}

TEST_P(Sweep, SizesZeroAndOne) {
    std::vector<Sizes> cases;
    for (const index_t m : {0, 1, 19}) {
        for (const index_t n : {0, 1, 24}) {
            for (const index_t k : {0, 1, 40}) cases.push_back({m, n, k});
        }
    }
    for (const Family* family : thinned(four_layouts("AddAddFastGelu", ",RR>R"), 3)) {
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
    const std::vector<const Family*> families = four_layouts();
    std::size_t turn = 0;
    for (const auto [m, n, k] : thinned(cases, 4)) {
        const Family& family = *families[turn++ % families.size()];
        expect_right(family, {.m = m, .n = n, .k = k, .stride_multiple = kAligned});
        if (kOnEmulator) continue;
        expect_right(family, {.m = m, .n = n, .k = k});
        expect_right(fused(),
                     {.m = m, .n = n, .k = k, .stride_multiple = kAligned, .ds = {kBroadcast}});
    }
}

// A pipeline's start, its wrap-around and its drain each have their own code.
TEST_P(Sweep, EveryNumberOfStepsInK) {
    for (index_t k = 32; k <= (kOnEmulator ? 160 : 704); k += 32) {
        expect_right(plain(), {.m = 40, .n = 48, .k = k});
    }
}

TEST_P(Sweep, EachTensorAlonePaddedOrMisaligned) {
    std::vector<Problem> problems;
    for (const Storage& storage :
         {Storage{.offset = 1}, Storage{.padding = 1}, Storage{.offset = 4}, Storage{.padding = 2},
          Storage{.padding = 24, .offset = 8}}) {
        const Problem aligned{.m = 72, .n = 80, .k = 72};
        problems.insert(problems.end(), 6, aligned);
        const auto last = problems.end();
        last[-6].a = last[-5].b = last[-4].ds[0] = last[-3].ds[1] = last[-2].e = storage;
        last[-1].ds[0] = {.stride = 0, .offset = storage.offset + storage.padding};
    }
    for (const Family* family : thinned(four_layouts("AddAddFastGelu", ",RR>R"), 4)) {
        for (const Problem& problem : problems) expect_right(*family, problem);
    }
}

TEST_P(Sweep, InputLinesThatOverlap) {
    for (const Family* family : thinned(four_layouts(), 3)) {
        for (const index_t stride : thinned<index_t>({0, 1, 8, 35}, 2)) {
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
    for (const Family* family : four_layouts("AddAddFastGelu", ",RR>R")) {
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

class RandomProblems {
  public:
    /// With `aligned`, strides and addresses are multiples of 16 bytes, though the sizes are not.
    RandomProblems(unsigned seed, bool aligned) : engine_(seed), unit_(aligned ? kAligned : 1) {}

    const Family& family(const Signatures& signatures) {
        const std::array groups{&signatures.headline, &signatures.headline,
                                &signatures.column_major, &signatures.other_functors};
        const Families& families = *groups[below(groups.size())];
        return *families[below(families.size())];
    }

    Problem problem() {
        return {.m = size(),
                .n = size(),
                .k = size(),
                .stride_multiple = unit_,
                .a = storage(),
                .b = storage(),
                .ds = {operand(), operand(), operand(), operand(), operand()},
                .e = storage(),
                .data = below(2) == 0 ? Data::Integers : Data::Reals,
                .seed = static_cast<unsigned>(below(1000)),
                .tight = below(2) == 0};
    }

  private:
    // The standard fixes the engine's output, but not a distribution's.
    index_t below(std::size_t limit) { return static_cast<index_t>(engine_() % limit); }

    index_t size() { return 1 + below(below(4) == 0 ? 20 : kOnEmulator ? 160 : 330); }
    Storage storage() { return {.padding = unit_ * below(3), .offset = unit_ * below(3)}; }

    Storage operand() {
        Storage result = storage();
        if (below(3) == 0) result.stride = 0;
        result.is_e = below(5) == 0;
        return result;
    }

    std::mt19937 engine_;
    index_t unit_;
};

constexpr int kRandomProblems = kOnEmulator ? 16 : 100;

TEST_P(Sweep, RandomWithAlignedStrides) {
    RandomProblems random(&type() == &f16() ? 1 : 2, true);
    for (int index = 0; index < kRandomProblems; ++index) {
        const Family& family = random.family(signatures());
        expect_right(family, random.problem());
    }
}

TEST_P(Sweep, RandomWithAnyAlignment) {
    RandomProblems random(&type() == &f16() ? 3 : 4, false);
    for (int index = 0; index < kRandomProblems; ++index) {
        const Family& family = random.family(signatures());
        expect_right(family, random.problem());
    }
}

}  // namespace
}  // namespace ck::test

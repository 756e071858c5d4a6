// Every instance of every family, over shapes and layouts.
#include "reduction/trial.hpp"

namespace ck::test::reduction {
namespace {

Problem rows(index_t count, index_t length) { return {.lengths = {count, length}, .dims = {1}}; }
Problem columns(index_t length, index_t count) { return {.lengths = {length, count}, .dims = {0}}; }

Problem groups(index_t images, index_t size, index_t count, index_t channels) {
    return {
        .lengths = {images, size, size, count, channels}, .dims = {1, 2, 4}, .weight_dims = {3, 4}};
}

/// One of each kernel.
std::vector<const Family*> main_families() {
    return families_of({"add_f32", "norm1_f16_to_f32", "norm2_f64", "indexed_max_f32",
                        "indexed_min_f64", "softmax_f16", "softmax_f32", "norm_f16", "norm_f32",
                        "add_norm_f16"});
}

using ReductionSweep = FamilyTest;
CK_FOR_FAMILIES(ReductionSweep, families_of({}));

TEST_P(ReductionSweep, RowsAndColumns) {
    for (const Problem& problem : {rows(1, 1), rows(9, 96), rows(5, 197), rows(2, 1160),
                                   columns(37, 43), groups(1, 6, 3, 4)}) {
        expect_right(problem);
    }
}

TEST_P(ReductionSweep, AlphaAndBeta) {
    for (Problem problem : {rows(3, 75), columns(70, 16)}) {
        problem.alpha = -1.5;
        problem.beta = 2;
        problem.saves = false;
        expect_right(problem);
    }
}

TEST_P(ReductionSweep, EmptyShapes) {
    for (const Problem& problem : {rows(0, 5), rows(3, 0), columns(0, 3), rows(0, 0)})
        expect_right(problem);
}

/// With up to about `room` elements.
Problem random_problem(const Family& family, Dice& dice, index_t room) {
    Problem problem;
    const int reduced = dice.from(1, family.reduced_rank);
    const int rank = reduced + dice.from(0, family.kept_rank);
    // Most of the kernels are for whole rows or columns of a matrix.
    if (dice.one_in(3) && family.kept_rank > 0) {
        const index_t unit = dice.one_of({1, 8});
        const index_t length = unit * dice.from(1, std::min(room, 2 << dice.below(13)) / unit + 1);
        const index_t count = dice.from(1, room / length + 1);
        problem = dice.one_in(3) ? columns(count, length) : rows(count, length);
    } else {
        for (int left = rank; left > 0; --left) {
            const auto longest = static_cast<int>(1 + 1.5 * std::pow(room, 1.0 / left));
            problem.lengths.push_back(dice.from(1, std::min(room, longest)));
            room /= problem.lengths.back();
        }
        problem.dims = dice.order(rank);
        problem.dims.resize(reduced);
    }
    const std::size_t dimensions = problem.lengths.size();
    for (Layout* layout : {&problem.x, &problem.y}) {
        if (dice.one_in(2)) *layout = {dice.order(dimensions), dice.below(4), dice.below(4)};
    }
    if (dice.one_in(3)) problem.weight_dims = {dice.below(dimensions)};
    problem.weight_offset = dice.one_of({0, 0, 0, 1});
    problem.alpha = dice.one_of({1.0, 1.0, -1.5});
    problem.beta = dice.one_of({0.0, 0.0, 2.0});
    problem.saves = dice.one_in(2);
    problem.seed = dice.below(1000);
    problem.has_specials = dice.one_in(4);
    problem.tight = dice.one_in(2);

    Problem aliased = problem;
    if (dice.one_in(2)) {
        aliased.in_place = true;
    } else {
        aliased.x.broadcast = dice.below(dimensions);
    }
    return dice.one_in(3) && Trial::fits(family, aliased) ? aliased : problem;
}

TEST_P(ReductionSweep, Random) {
    for_random_cases(kOnEmulator ? 2 : 40, [&](Dice& dice, bool is_small) {
        const index_t room = kOnEmulator ? 600 : is_small ? 3000 : 20000;
        expect_right_then_spoil(family(), random_problem(family(), dice, room), dice);
    });
}

using ReductionShapes = FamilyTest;
CK_FOR_FAMILIES(ReductionShapes, main_families());

TEST_P(ReductionShapes, Smoke) {
    for (const Problem& problem :
         {rows(7, 197), rows(2, 2048), columns(300, 24), groups(2, 6, 4, 2)}) {
        expect_right(problem);
    }
    // On sm_90, clusters hold these, and a fold takes the last in parts.
    if (kOnGpu) {
        for (const Problem& problem : {rows(2, 40000), rows(2, 50257), rows(1, 270001)})
            expect_right(problem);
    }
}

TEST_P(ReductionShapes, RowsAroundEachTeamSize) {
    for (index_t length = 2; length <= (kOnEmulator ? 2048 : 1 << 18);
         length *= kOnEmulator ? 4 : 2) {
        for (const index_t excess : {-1, 0, 1, 8})
            expect_right(rows(length > 256 ? 2 : 5, length + excess));
    }
}

// More than the CPU rounds the results of at once.
TEST_P(ReductionShapes, ManyShortRows) { expect_right(rows(kOnEmulator ? 301 : 5003, 5)); }

// So many fill a GPU with small teams, which then fold a row in parts.
TEST_P(ReductionShapes, ManyLongRows) {
    for (const index_t length : {32776, 32771}) expect_right(rows(kOnGpu ? 70 : 3, length));
}

// The CPU takes up to eight such rows together, and a group's pixels in runs of up to 64.
TEST_P(ReductionShapes, ShortRowsEndToEndAndGroupsOfManyPixels) {
    for (const Problem& problem : {rows(19, 24), rows(17, 129), rows(7, 340), groups(1, 33, 3, 6)})
        expect_right(problem);
}

TEST_P(ReductionShapes, EveryAlignment) {
    for (index_t offset = 0; offset < 8; offset += kOnEmulator ? 3 : 1) {
        for (Problem problem : {rows(9, 3), rows(9, 45), rows(3, 64), columns(9, 16)}) {
            problem.x.offset = offset;
            problem.y.offset = offset % 2 == 0 ? offset : 0;
            problem.weight_offset = offset / 4;
            expect_right(problem);
        }
    }
}

TEST_P(ReductionShapes, PaddedRowsAlongSeveralAxes) {
    const Layout padded{.order = {1, 0, 2}, .padding = 8};
    expect_right({.lengths = {3, 5, 40}, .dims = {2}, .x = padded});
    expect_right({.lengths = {3, 5, 41}, .dims = {0, 2}, .y = padded});
    expect_right({.lengths = {2, 3, 2, 40}, .dims = {3}, .x = {.order = {2, 1, 0, 3}}});
}

TEST_P(ReductionShapes, Groups) {
    for (const index_t channels : {1, 3, 10, 16, 130})
        expect_right(groups(2, 6, kOnEmulator ? 2 : 32, channels));
}

TEST_P(ReductionShapes, ShortRowsOfEachLength) {
    for (const index_t length : {2, 5, 12, 32, 49, 100, 128})
        expect_right(rows((kOnEmulator ? 2000 : 100000) / length + 1, length));
}

TEST_P(ReductionShapes, ColumnsOfSeveralSlicesAndParts) {
    const index_t lines = kOnEmulator ? 70 : 3000;
    for (Problem problem :
         {columns(lines, 264), columns(lines, 77), groups(2, kOnEmulator ? 7 : 45, 12, 6)}) {
        expect_right(problem);
        problem.x.padding = 8;
        expect_right(problem);
    }
}

TEST_P(ReductionShapes, InPlace) {
    for (Problem problem : {rows(5, 197), rows(2, 4200), columns(40, 9), groups(1, 6, 2, 4)}) {
        problem.in_place = true;
        expect_right(problem);
    }
}

using ReductionLarge = FamilyTest;
CK_FOR_FAMILIES(ReductionLarge,
                families_of({"add_f32", "indexed_max_f32", "softmax_f32", "norm_f32"}));

/// The emulator takes the same paths at a five-hundredth of the size.
constexpr index_t kMillion = kOnEmulator ? 2000 : 1000000;

TEST_P(ReductionLarge, MillionsOfShortRows) {
    expect_right(rows(2 * kMillion + 1, 3));
    expect_right(columns(2, 2 * kMillion + 1));
}

TEST_P(ReductionLarge, ARowOfMillions) {
    expect_right(rows(1, 5 * kMillion + 3));
    expect_right(rows(2, kOnEmulator ? 40'000 : 400'000));
    expect_right(columns(kMillion + 1, 3));
}

TEST_P(ReductionLarge, ManyRowsOfManyColumns) {
    expect_right(rows(kMillion / 500, 1024));
    expect_right(columns(kMillion / 50, 128));
}

}  // namespace
}  // namespace ck::test::reduction

// Contractions and complex products. Only one recipe is the fastest on a device, so here plain
// loops over f32 follow each of them.
#include <random>

#include "core/matmul/modes.hpp"
#include "problems.hpp"

namespace ck::test {
namespace {

using Role = Mode::Role;
using Values = std::vector<float>;

float read(const void* data, long_index_t offset) {
    return static_cast<const float*>(data)[offset];
}
float& at(void* data, long_index_t offset) { return static_cast<float*>(data)[offset]; }

/// Calls `visit` for each value of the indices, with a mode whose strides are the tensors' offsets.
void for_each_index(std::span<const Mode> modes, const std::function<void(const Mode&)>& visit,
                    Mode offsets = unit_mode(Role::Batch)) {
    if (modes.empty()) return visit(offsets);
    for (long_index_t index = 0; index < modes[0].length; ++index) {
        for_each_index(modes.subspan(1), visit, offsets);
        for (int t = 0; t < kTensorCount; ++t) part_of(offsets, t) += part_of(modes[0], t);
    }
}

/// The K modes must be the last.
void evaluate(const Contraction& problem) {
    const auto first_k = std::ranges::find(problem.modes, Role::K, &Mode::role);
    for_each_index({problem.modes.begin(), first_k}, [&](const Mode& place) {
        float x[1]{};
        const auto add = [&](const Mode& term) {
            x[0] += read(problem.a, term.a) * read(problem.b, term.b);
        };
        for_each_index({first_k, problem.modes.end()}, add, place);
        apply_epilogue<PreciseMath>(problem.epilogue, x,
                                    [&](float* d) { *d = read(problem.ds[0], place.ds[0]); });
        at(problem.e, place.e) = x[0];
    });
}

void evaluate(const Matmul& problem) {
    const MatmulModes modes = modes_of(problem);
    evaluate(Contraction{problem.types,
                         {modes.begin(), modes.end()},
                         problem.a.data,
                         problem.b.data,
                         {problem.ds[0].data},
                         problem.e.data,
                         problem.epilogue});
}

void evaluate(const Copy& copy) {
    std::vector<Mode> modes;
    for (const Copy::Axis& axis : std::span(copy.axes, copy.rank)) {
        modes.push_back({Role::Batch, axis.length, axis.from_stride, 0, {}, axis.to_stride});
    }
    for_each_index(modes, [&](const Mode& place) {
        at(copy.to, place.e) = (copy.negated ? -1 : 1) * read(copy.from, place.a);
    });
}

/// `output` is what `problem` writes to. Returns how many recipes there are.
template <class Problem>
std::size_t expect_each_recipe_gives(const Problem& problem, Values& output,
                                     const Values& expected) {
    const Values before = output;
    const Problem simple = *simplify(problem);
    const Recipes<Matmul> planned = recipes_for(simple, nullptr);
    for (std::size_t index = 0; index < planned.size(); ++index) {
        Values workspace(planned[index].workspace.bytes() / sizeof(float), NAN);
        const Recipe<Matmul> recipe =
            recipes_for(simple, reinterpret_cast<std::byte*>(workspace.data())).at(index);
        std::ranges::copy(before, output.begin());
        for (const Copy& copy : recipe.before) evaluate(copy);
        for (const Matmul& product : recipe.products) evaluate(product);
        for (const Copy& copy : recipe.after) evaluate(copy);
        EXPECT_TRUE(output == expected) << "recipe " << index << " of " << describe(problem);
    }
    return planned.size();
}

Values small_integers(long_index_t count, std::mt19937& random) {
    Values values(count);
    for (float& value : values) value = static_cast<float>(random() % 9) - 4;
    return values;
}

/// `lengths` names each mode by a letter, whose role follows from the tensors that have it.
/// A, B and E are packed with the letters of `orders`, outermost first, and D is like E.
Contraction contraction_of(const std::vector<std::pair<char, long_index_t>>& lengths,
                           const std::array<std::string, 3>& orders) {
    Contraction problem{types_of(F32, F32, F32), {}, nullptr, nullptr, {}, nullptr, kAddOne};
    problem.types.ds[problem.types.d_count++] = F32;
    const auto has = [&](int tensor, char letter) {
        return orders.at(tensor).find(letter) != std::string::npos;
    };
    for (const auto& [letter, length] : lengths) {
        Mode mode = unit_mode(!has(kE, letter)   ? Role::K
                              : !has(kB, letter) ? Role::M
                              : !has(kA, letter) ? Role::N
                                                 : Role::Batch);
        mode.length = length;
        for (const int tensor : {kA, kB, kE}) {
            const std::string& order = orders.at(tensor);
            part_of(mode, tensor) = has(tensor, letter) ? 1 : 0;
            for (const auto& [other, other_length] : lengths) {
                if (has(tensor, other) && order.find(other) > order.find(letter)) {
                    part_of(mode, tensor) *= other_length;
                }
            }
        }
        mode.ds[0] = mode.e;
        problem.modes.push_back(mode);
    }
    return problem;
}

Contraction interleaved(const std::array<std::string, 3>& orders) {
    return contraction_of({{'m', 30}, {'o', 128}, {'n', 32}, {'q', 64}, {'k', 32}, {'l', 64}},
                          orders);
}

/// For each recipe: the batch count, M, N, and how many copies come before and after.
using Outline = std::vector<std::array<long_index_t, 5>>;

Outline outline_of(const Contraction& problem) {
    Outline outline;
    for (const Recipe<Matmul>& recipe : recipes_for(*simplify(problem), nullptr)) {
        const Matmul& product = recipe.products.at(0);
        outline.push_back({count_of(product.batch), product.m, product.n, std::ssize(recipe.before),
                           std::ssize(recipe.after)});
    }
    return outline;
}

TEST(Contraction, ModesThatNestInEveryTensorBecomeOneMatmul) {
    EXPECT_EQ(simplify(interleaved({"omlk", "lknq", "omnq"}))->modes.size(), 3U);
    EXPECT_EQ(outline_of(interleaved({"omlk", "lknq", "omnq"})), (Outline{{1, 3840, 2048, 0, 0}}));
    EXPECT_EQ(outline_of(interleaved({"mokl", "nqkl", "nqmo"})), (Outline{{1, 2048, 3840, 0, 0}}));
}

TEST(Contraction, ABatchOfOuterModesSavesCopyingDAndE) {
    EXPECT_EQ(outline_of(interleaved({"mkol", "nkql", "mnoq"})),
              (Outline{{1, 3840, 2048, 3, 1}, {960, 128, 64, 2, 0}}));
}

TEST(Contraction, ATensorWhoseClosestElementsLieAlongTheBatchIsCopied) {
    EXPECT_EQ(
        outline_of(contraction_of({{'g', 8}, {'m', 5}, {'n', 6}, {'k', 7}}, {"gmk", "nkg", "gmn"})),
        (Outline{{8, 5, 6, 1, 0}}));
}

TEST(Contraction, MoreRowsThanAMatmulHasGoIntoTheBatch) {
    const Contraction problem = *simplify(
        contraction_of({{'m', 1 << 16}, {'o', 1 << 16}, {'n', 2}, {'k', 2}}, {"mok", "nk", "mon"}));
    const Recipe<Matmul> recipe = recipes_for(problem, nullptr).back();
    EXPECT_EQ(count_of(recipe.products.at(0).batch), 1 << 16);
    EXPECT_EQ(recipe.workspace.bytes(), 0U);
}

TEST(Contraction, RefusalsNameTheValue) {
    const Contraction valid = interleaved({"mkol", "nkql", "mnoq"});
    const auto changed = [&](const std::function<void(Mode&)>& change) {
        Contraction problem = valid;
        for (Mode& mode : problem.modes) change(mode);
        return problem;
    };
    EXPECT_TRUE(is_refused(changed([](Mode& mode) { mode.length = -2; }), {"length", "-2"}));
    EXPECT_TRUE(is_refused(changed([](Mode& mode) { mode.ds[0] = -7; }), {"stride of D0", "-7"}));
    EXPECT_TRUE(is_refused(changed([](Mode& mode) { mode.length = kMaxIndex; }), {"elements"}));
    EXPECT_TRUE(is_refused(changed([](Mode& mode) { mode.b = kMaxBytes; }), {"B spans"}));
}

TEST(Contraction, EveryRecipeIsRightForAnyOrderAndBroadcast) {
    std::size_t recipes = 0;
    constexpr int kTrials = 300;
    for (int seed = 0; seed < kTrials; ++seed) {
        std::mt19937 random(seed);
        std::vector<std::pair<char, long_index_t>> lengths;
        for (const char letter : std::string("ghmopnqrkl")) {
            lengths.emplace_back(letter, 1 + random() % (letter == 'g' || letter == 'h' ? 2 : 3));
        }
        std::array<std::string, 3> orders{"ghmopkl", "ghnqrkl", "ghmopnqr"};
        for (std::string& order : orders) {
            std::shuffle(order.begin() + random() % order.size(), order.end(), random);
        }
        Contraction problem = contraction_of(lengths, orders);
        if (seed % 25 == 0) problem.modes.back().length = 0;
        const bool in_place = seed % 2 == 0;
        for (Mode& mode : problem.modes) {
            for (const int tensor : {kA, kB, kD0}) {
                if (!in_place && random() % 4 == 0) part_of(mode, tensor) = 0;
            }
        }

        constexpr int kMostElements = 4 * 729;
        const Values inputs = small_integers(kMostElements + 2, random);
        Values e = small_integers(kMostElements, random);
        Values expected = e;
        const auto aimed_at = [&](Values& output) {
            problem.a = &inputs[0];
            problem.b = &inputs[1];
            problem.ds[0] = in_place ? output.data() : &inputs[2];
            problem.e = output.data();
            return problem;
        };
        evaluate(aimed_at(expected));
        recipes += expect_each_recipe_gives(aimed_at(e), e, expected);
    }
    EXPECT_GT(recipes, kTrials * 3U / 2);
}

TEST(Complex, BothRecipesAreRight) {
    constexpr long_index_t kPlane = 64;
    std::mt19937 random(1);
    const Values inputs = small_integers(4 * kPlane, random);
    for (const long_index_t k : {0, 1, 6}) {
        for (const bool column_major : {false, true}) {
            Matmul real = packed_matmul(3, 5, k, {1, 2});
            if (column_major) real = transposed(real);
            real.b.batch_stride = {0, 0};
            real.epilogue = {.steps = {{StepKind::Scale, 2, 0}}, .count = 1};
            const auto product = [&](int a_plane, int b_plane) {
                Values result(kPlane);
                Matmul part = real;
                part.a.data = &inputs[a_plane * kPlane];
                part.b.data = &inputs[b_plane * kPlane];
                part.e.data = result.data();
                evaluate(part);
                return result;
            };
            Values expected(2 * kPlane);
            std::ranges::transform(product(0, 2), product(1, 3), &expected[0], std::minus());
            std::ranges::transform(product(0, 3), product(1, 2), &expected[kPlane], std::plus());

            Values e(2 * kPlane);
            real.a.data = &inputs[0];
            real.b.data = &inputs[2 * kPlane];
            real.e.data = e.data();
            const ComplexMatmul problem{real, &inputs[kPlane], &inputs[3 * kPlane], &e[kPlane]};
            EXPECT_EQ(expect_each_recipe_gives(problem, e, expected), k > 0 ? 2U : 1U);
        }
    }
}

}  // namespace
}  // namespace ck::test

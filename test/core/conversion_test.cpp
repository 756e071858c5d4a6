// Which copies serve the types that a kernel does not take.
#include "core/matmul/conversion.hpp"
#include "core/element_types.hpp"
#include "problems.hpp"

namespace ck::test {
namespace {

class Conversion : public testing::Test {
    void SetUp() override {
        if (!std::ranges::all_of(std::array{I8, F8Ocp, F16, BF16, F32, F64}, is_built)) {
            GTEST_SKIP() << "DTYPES leaves out some types";
        }
    }
};

Recipe<Matmul> recipe_for(const Matmul& problem) {
    return recipes_for(*simplify(problem), nullptr).at(0);
}

TEST_F(Conversion, FactorsMeetInTheNarrowestTypeThatHoldsBoth) {
    using Row = std::array<ElementType, 4>;
    for (const auto [a, b, compute, common] : {Row{F16, F8Ocp, Other, F16},
                                               {F8Fnuz, BF8Ocp, Other, F16},
                                               {F8Ocp, F8Ocp, Other, F16},
                                               {F16, I8, Other, F16},
                                               {I8, I8, Other, I8},
                                               {BF16, I8, Other, BF16},
                                               {F16, BF16, Other, F32},
                                               {F32, F32, BF16, BF16},
                                               {F16, F16, F8Ocp, F16},
                                               {F64, F64, F32, F64}}) {
        MatmulTypes types = types_of(a, b, F32);
        types.compute_a = types.compute_b = compute;
        EXPECT_EQ(common_factor(types), common) << facts_of(a).name << ' ' << facts_of(b).name;
    }
}

TEST_F(Conversion, SomeTypesMeanNothing) {
    EXPECT_TRUE(can_be_served(types_of(F16, I8, F64)));
    EXPECT_FALSE(can_be_served(types_of(I32, I32, I32)));
    EXPECT_FALSE(can_be_served(types_of(F16, Other, F16)));
    EXPECT_FALSE(can_be_served(types_of(F16, F16, Other)));
    MatmulTypes through_integers = types_of(F16, F16, F16);
    through_integers.compute_a = I8;
    EXPECT_FALSE(can_be_served(through_integers));
}

TEST_F(Conversion, ACopyKeepsItsOrderAndItsBroadcastAndIsPadded) {
    Matmul problem = packed_matmul(3, 5, 1000, {1, 7});
    problem.types = types_of(I8, F8Ocp, F16);
    problem.a = {nullptr, 1, 3, {0, 3000}};
    problem.b = {nullptr, 1, 1000, {0, 0}};
    const Recipe<Matmul> recipe = recipe_for(problem);
    const Matmul& product = recipe.products.at(0);
    EXPECT_EQ(product.a.row_stride, 1);
    EXPECT_EQ(product.a.column_stride, 8);
    EXPECT_EQ(product.b.column_stride, 1024);
    EXPECT_EQ(product.b.batch_stride.inner, 0);
    EXPECT_EQ(recipe.workspace.bytes(), 112'128U + 5 * 2048);
}

TEST_F(Conversion, OnlyWhatMustChangeIsCopied) {
    Matmul problem = packed_matmul(3, 5, 7);
    problem.types = types_of(F64, F64, F32);
    problem.types.compute_b = F32;
    add_operand(problem, F64, {nullptr, 0, 1});
    const Recipe<Matmul> recipe = recipe_for(problem);
    ASSERT_EQ(recipe.before.size(), 1U);
    EXPECT_EQ(recipe.before[0].through, F32);
    EXPECT_EQ(recipe.after.at(0).to_type, F32);
    EXPECT_TRUE(has_factors(recipe.products.at(0).types, F64));
}

TEST_F(Conversion, ACopyThatNoMemoryCouldHoldIsRefused) {
    Matmul problem = packed_matmul(kMaxIndex, 1, kMaxIndex);
    problem.types.a = F16;
    problem.a.row_stride = 1;
    EXPECT_TRUE(mentions(recipe_for(problem).fault.value().reason, {"workspace"}));
}

}  // namespace
}  // namespace ck::test

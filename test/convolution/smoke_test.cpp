// A few problems that between them reach every kernel: the set to run under a sanitizer, or first
// after a change. Then random ones of the same shapes.
#include "convolution/fixture.hpp"

namespace ck::test::conv {
namespace {

class SmokeTest : public ConvolutionTest {
  protected:
    /// Each problem plain on integers, and fused on reals. The emulator takes them by turns.
    void expect_right_for(Shape shape) {
        const Problems all = small_problems(shape);
        bool is_plain = turn() % 2 == 0;
        for (Problem problem : kOnEmulator ? shared(all, all.size()) : all) {
            if (!kOnEmulator || is_plain) expect_right(plain(), problem);
            problem.data = Data::Reals;
            if (!kOnEmulator || !is_plain) expect_right(fused(), with_ds(problem));
            is_plain = !is_plain;
        }
    }
};

CK_CONVOLUTION_SUITE_FOR_ALL(Smoke, SmokeTest);

TEST_P(Smoke, Dense) { expect_right_for(Shape::Dense); }
TEST_P(Smoke, Ragged) { expect_right_for(Shape::Ragged); }
TEST_P(Smoke, Arbitrary) { expect_right_for(Shape::Arbitrary); }
TEST_P(Smoke, Depthwise) { expect_right_for(Shape::Depthwise); }
TEST_P(Smoke, NarrowGroups) { expect_right_for(Shape::NarrowGroups); }
TEST_P(Smoke, Stem) { expect_right_for(Shape::Stem); }
TEST_P(Smoke, Pointwise) { expect_right_for(Shape::Pointwise); }

TEST_P(Smoke, ReachesEveryInstance) {
    const std::vector<Instance> instances = selected_instances(plain());
    for (const Shape shape : kEveryShape) {
        for (const Problem& problem : small_problems(shape)) {
            const Trial trial(plain(), problem);
            for (const Instance& instance : instances) {
                const auto argument = plain().make_argument(instance, trial.arguments());
                if (instance.op->IsSupportedArgument(argument.get())) note_acceptance(instance);
            }
        }
    }
    expect_all_have_accepted(plain());
}

class RandomTest : public ConvolutionTest {
  protected:
    void expect_right_for(Shape shape) {
        const int count = (kOnEmulator ? 1 : 8) * (&type() == &f16() ? 2 : 1);
        const Families families = general_families(direction(), type());
        for_random_cases(count, [&](Dice& dice, bool is_small) {
            Problem problem = RandomProblems(dice, is_small).problem(shape);
            if (dice.one_in(8)) {
                const Role factor = dice.one_of({roles().a, roles().b});
                storage_of(factor, problem).repeated = "GNCDHW"[dice.below(6)];
                problem.has_specials &= storage_of(factor, problem).repeated != "G";
            }
            const Family* family = dice.one_of({&plain(), &fused(), dice.one_of(families)});
            expect_right_then_spoil(*family, problem, dice);
        });
    }
};

CK_CONVOLUTION_SUITE_FOR_ALL(Random, RandomTest);

TEST_P(Random, Dense) { expect_right_for(Shape::Dense); }
TEST_P(Random, Ragged) { expect_right_for(Shape::Ragged); }
TEST_P(Random, Arbitrary) { expect_right_for(Shape::Arbitrary); }
TEST_P(Random, Depthwise) { expect_right_for(Shape::Depthwise); }
TEST_P(Random, NarrowGroups) { expect_right_for(Shape::NarrowGroups); }
TEST_P(Random, Stem) { expect_right_for(Shape::Stem); }
TEST_P(Random, Pointwise) { expect_right_for(Shape::Pointwise); }

}  // namespace
}  // namespace ck::test::conv

// <conv(x, w), y> = <x, bwd_data(y, w)> = <w, bwd_weight(x, y)>. Every term is the library's own,
// so this holds the backward kernels to the forward ones with no reference between them.
#include "convolution/fixture.hpp"

namespace ck::test::conv {
namespace {

/// Of what `result` holds on the device now, and what `input` was filled with.
double inner_product(DeviceTensor& result, const DeviceTensor& input) {
    result.download();
    const auto [groups, rows, columns] = result.extent();
    double sum = 0;
    for (long_index_t line = 0; line < groups * rows; ++line) {
        for (Place place{line / rows, line % rows, 0}; place.column < columns; ++place.column) {
            sum += result.downloaded(place) * input.initial(place);
        }
    }
    return sum;
}

class AdjointTest : public ConvolutionTest {
  protected:
    /// Trials of one problem fill x, w and y alike, whatever their direction.
    static void expect_adjoint(Problem problem) {
        problem.data = Data::Signs;
        problem.has_specials = false;
        const Family& forward = general_family(Direction::Forward, type(), "PassThrough");
        Trial forward_trial(forward, problem);
        const Instance general = std::move(forward.instances().at(0));
        general.invoker->Run(forward.make_argument(general, forward_trial.arguments()).get());
        const double wanted =
            inner_product(forward_trial.e(), Trial(plain(), problem).tensor(Role::Y));

        for_each_call(
            plain(), problem, [](Arguments& /*unchanged*/) {},
            [&](const Call& call) {
                if (!should_run(call.instance, call.argument)) return;
                call.run();
                EXPECT_EQ(inner_product(call.trial.e(), forward_trial.tensor(roles().e)), wanted)
                    << call.trial.description();
            });
    }
};

const std::vector kBackward{Direction::BackwardData, Direction::BackwardWeight};
CK_CONVOLUTION_SUITE(Adjoint, AdjointTest, kBackward, &f16(), &bf16(), &f32(), &i8());

// Smoke.ReachesEveryInstance shows that each instance takes one of these.
TEST_P(Adjoint, HoldsOnSmallProblems) {
    for (const Shape shape : shared(kEveryShape, kOnEmulator ? 7 : 1)) {
        std::ranges::for_each(thinned(small_problems(shape), 4), expect_adjoint);
    }
}

TEST_P(Adjoint, HoldsOnRandomProblems) {
    Dice dice(7 + turn());
    RandomProblems random(dice, false);
    for (const Shape shape : thinned(kEveryShape, 7)) expect_adjoint(random.problem(shape));
}

}  // namespace
}  // namespace ck::test::conv

// The fixture of the convolution tests, whose parameter is a direction and the type of A.
#pragma once

#include "convolution/shapes.hpp"
#include "convolution/trial.hpp"
#include "support/instance_test.hpp"
#include "support/typed_test.hpp"

namespace ck::test::conv {

struct Variant {
    Direction direction;
    const NumberType* type;

    const NumberType& operator*() const { return *type; }
};

/// Such as "bwd_data_f16".
void PrintTo(const Variant& variant, std::ostream* stream);

inline const std::vector kEveryDirection{Direction::Forward, Direction::BackwardData,
                                         Direction::BackwardWeight};

std::vector<Variant> variants(const std::vector<Direction>& directions,
                              const std::vector<const NumberType*>& types);

/// Forward, a residual, a bias and ReLU. Backward, Bilinear.
inline const Family& fused_family(Direction direction, const NumberType& type) {
    return general_family(direction, type,
                          direction == Direction::Forward ? "ScaleAddScaleAddRelu" : "Bilinear");
}

/// For tests that need no device.
class VariantTest : public TestOfType<Variant> {
  protected:
    static Direction direction() { return GetParam().direction; }
    static Roles roles() { return Roles(direction()); }

    static const Family& with(const std::string& functor) {
        return general_family(direction(), type(), functor);
    }
    static const Family& plain() { return with("PassThrough"); }
    static const Family& fused() { return fused_family(direction(), type()); }
    /// With the Ds that `fused` is meant for.
    static Problem with_ds(Problem problem, const Storage& first = {}) {
        problem.ds = {first, kPerChannel};
        return problem;
    }
};

using ConvolutionTest = InstanceTest<VariantTest, Family, Problem, Trial, Arguments>;
using Call = ConvolutionTest::Call;

/// Declares a suite that runs in `directions` for each of the types that follow, as
/// `Suite.Test/fwd_f16`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define CK_CONVOLUTION_SUITE(Suite, Fixture, directions, ...)                                 \
    using Suite = Fixture;                                                                    \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(variants(directions, {__VA_ARGS__})), \
                             testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

/// For the types that kernels multiply.
#define CK_CONVOLUTION_SUITE_FOR_ALL(Suite, Fixture) \
    CK_CONVOLUTION_SUITE(Suite, Fixture, kEveryDirection, &f16(), &bf16(), &f32(), &i8())

}  // namespace ck::test::conv

extern template class ck::test::InstanceTest<ck::test::conv::VariantTest, ck::test::conv::Family,
                                             ck::test::conv::Problem, ck::test::conv::Trial,
                                             ck::test::conv::Arguments>;

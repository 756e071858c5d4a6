// The fixture of the GEMM tests, whose parameter is the type of A.
#pragma once

#include "gemm/trial.hpp"
#include "support/instance_test.hpp"
#include "support/typed_test.hpp"

namespace ck::test {

using Pass = tensor_operation::element_wise::PassThrough;

/// A family of each interface of f16, with Ds if it can have them.
Families one_of_each_op();

/// For tests that need no device.
class TypedTest : public TestOfType<const NumberType*> {
  protected:
    static const Family& named(const std::string& name) { return family_named(type(), name); }
    static const Family& plain() { return named("PassThrough RC>R"); }
    static const Family& fused() { return named("AddAddFastGelu RC,RR>R"); }
    /// A plain GEMM through an interface that takes a split of K, if the type has one.
    static const Family& splitting();
    /// `functor` on each layout of A and B. `rest` names the other layouts, such as ",RR>R".
    static Families four_layouts(const std::string& functor = "PassThrough",
                                 const std::string& rest = ">R");
    /// Those of the type's families that are built. If any is not, the test ends as skipped.
    Families families(Kind kind);

    /// A K that kernels split. The emulator's time goes with its bytes.
    static index_t deep() { return kOnEmulator ? 1056 / std::max(type().bytes, 2) : 4112; }
};

extern template class InstanceTest<TypedTest, Family, Problem, Trial, Arguments>;

class GemmTest : public InstanceTest<TypedTest, Family, Problem, Trial, Arguments> {
  protected:
    /// With `periodic` set, for a large problem.
    void expect_right_periodic(const Family& family, Problem problem);

    /// `count` problems, each of any of the families.
    void expect_right_at_random(const Families& families, int count, index_t largest);

    /// A problem for each way in which kernels share out work: whole tiles, a split of K, and
    /// operands that are repacked. The second D is E itself.
    static std::vector<Problem> problems_in_place(Data data = Data::Integers);

    void expect_all_have_accepted(const Family& family);
};

using GpuTest = OnGpu<GemmTest>;
using LargeTest = OnGpuOrRequest<GemmTest>;
using Call = GemmTest::Call;

/// Declares a suite that runs once for each of the types that follow, as `Suite.Test/f16`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define CK_SUITE_FOR(Suite, Fixture, ...)                           \
    using Suite = Fixture;                                          \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), \
                             [](const auto& test) { return test.param->name; })
// NOLINTEND(bugprone-macro-parentheses)

#define CK_SUITE_FOR_EVERY_TYPE(Suite, Fixture) \
    CK_SUITE_FOR(Suite, Fixture, &f16(), &bf16(), &f32(), &f64(), &i8(), &f8(), &bf8())

inline void PrintTo(const NumberType* type, std::ostream* stream) { *stream << type->name; }

}  // namespace ck::test

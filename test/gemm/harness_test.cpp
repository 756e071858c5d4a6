// The checks themselves must fail when a result is wrong.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

class HarnessTest : public GemmTest {
  protected:
    /// The fault found after a right run, once `change` has altered the element at `offset`.
    static std::string fault_after(const Family& family, const Problem& problem,
                                   long_index_t offset, const std::function<Code(Code)>& change,
                                   Role role = Role::E) {
        Trial trial(family, problem);
        const Instance general = std::move(family.instances().at(0));
        general.invoker->Run(family.make_argument(general, trial.arguments()).get());
        EXPECT_EQ(trial.fault(), "");

        const DeviceTensor& tensor =
            trial.tensor(role, std::max<std::size_t>(problem.groups.size(), 1) - 1);
        const int bytes = tensor.type().bytes;
        std::byte* const address = tensor.data() + offset * bytes;
        Code code = 0;
        HIP_CHECK_ERROR(hipMemcpy(&code, address, bytes, hipMemcpyDeviceToHost));
        code = change(code);
        HIP_CHECK_ERROR(hipMemcpy(address, &code, bytes, hipMemcpyHostToDevice));
        return trial.fault();
    }
};

CK_SUITE_FOR_EVERY_TYPE(Harness, HarnessTest);
CK_SUITE_FOR(HarnessOfOps, HarnessTest, &f16());
CK_SUITE_FOR(HarnessOfWideFloats, HarnessTest, &f32(), &f64());

const Problem kPadded{.m = 4, .n = 6, .k = 16, .e = {.padding = 2}};

TEST_P(Harness, SeesAWrongLastBit) {
    const auto flip = [](Code code) { return code ^ 1; };
    EXPECT_TRUE(mentions(fault_after(plain(), kPadded, 2 * 8 + 5, flip), {"E(2, 5)", "1 wrong"}));
}

TEST_P(Harness, SeesAnElementThatWasNotWritten) {
    const auto byte = std::to_integer<Code>(number_type(fused().e.type).poison);
    const auto poison = [&](Code /*code*/) { return byte * 0x0101010101010101; };
    EXPECT_TRUE(mentions(fault_after(fused(), kPadded, 0, poison), {"E(0, 0)", "poison"}));
}

TEST_P(Harness, SeesAWriteOutsideE) {
    for (const long_index_t offset : {-1, 6, 7, 3 * 8 + 6, 4 * 8}) {
        const std::string fault = fault_after(plain(), kPadded, offset, [](Code) { return 0; });
        EXPECT_TRUE(mentions(fault, {"outside E", std::to_string(offset)}));
    }
}

TEST_P(HarnessOfOps, SeesAWrongValueInEveryOutput) {
    Problem problem{.m = 4, .n = 6, .k = 16, .batch = 2, .data = Data::Reals};
    for (const Family* family : one_of_each_op()) {
        problem.groups.assign(family->kind == Kind::Grouped ? 2 : 0, kPadded);
        std::vector roles{Role::E};
        if (family->kind == Kind::Complex) roles.push_back(Role::EImaginary);
        if (family->kind == Kind::Reduce) roles.insert(roles.end(), {Role::Sums, Role::Squares});
        for (const Role role : roles) {
            const auto flip = [=](Code code) {
                return code ^ (role < Role::Sums ? 0xC000 : 1 << 12);
            };
            EXPECT_TRUE(
                mentions(fault_after(*family, problem, 3, flip, role), {name_of(role), "1 wrong"}))
                << family->name;
        }
    }
}

/// The fault found once `other` has run in place of `family`, and with this epsilon.
std::string fault_of_stand_in(const Family& family, const Family& other, double epsilon = 1e-5) {
    Trial trial(family, {.m = 16, .n = 16, .k = 16, .data = Data::Reals});
    Arguments arguments = trial.arguments();
    arguments.epsilon = epsilon;
    const Instance general = std::move(other.instances().at(0));
    general.invoker->Run(other.make_argument(general, arguments).get());
    return trial.fault();
}

TEST_P(HarnessOfOps, TellsTheTwoGeluFormsApart) {
    const Family& other = named("AddAddFastGelu(Sigmoid) RC,RR>R");
    EXPECT_TRUE(mentions(fault_of_stand_in(fused(), other), {"wrong"}));
}

TEST_P(HarnessOfOps, SeesALayernormThatIsOffByAFewThousandths) {
    const Family& layernorm = named("AddReluAdd Layernorm RC,RR>R");
    EXPECT_EQ(fault_of_stand_in(layernorm, layernorm), "");
    EXPECT_TRUE(mentions(fault_of_stand_in(layernorm, layernorm, 0.01), {"wrong"}));
}

TEST_P(HarnessOfWideFloats, SeesFactorsThatWereNarrowed) {
    const std::string name = "Bilinear Contraction SS,S>S";
    const Family& narrowed =
        named(name + (&type() == &f32() ? " f32*f32,f32>f32 in f16" : " f64*f64,f64>f64 in f32"));
    if (!is_built(narrowed)) return;
    EXPECT_TRUE(mentions(fault_of_stand_in(named(name), narrowed), {"wrong"}));
}

}  // namespace
}  // namespace ck::test

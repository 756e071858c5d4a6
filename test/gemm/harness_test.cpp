// The checks themselves must fail when a result is wrong.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

class HarnessTest : public GemmTest {
  protected:
    /// The fault found after a right run, once `change` has altered the element at `offset` in E.
    static std::string fault_after(const Family& family, const Problem& problem,
                                   long_index_t offset, const std::function<Code(Code)>& change) {
        Trial trial(family, problem);
        const Instance general = std::move(family.instances().at(0));
        general.invoker->Run(family.make_argument(general, trial.arguments()).get());
        EXPECT_EQ(trial.fault(), "");

        Code* const address = static_cast<Code*>(trial.e().data()) + offset;
        Code code = 0;
        HIP_CHECK_ERROR(hipMemcpy(&code, address, sizeof code, hipMemcpyDeviceToHost));
        code = change(code);
        HIP_CHECK_ERROR(hipMemcpy(address, &code, sizeof code, hipMemcpyHostToDevice));
        return trial.fault();
    }
};

CK_TYPED_SUITE(Harness, HarnessTest);

const Problem kPadded{.m = 4, .n = 6, .k = 16, .e = {.padding = 2}};

TEST_P(Harness, SeesAWrongLastBit) {
    const auto flip = [](Code code) { return static_cast<Code>(code ^ 1); };
    EXPECT_TRUE(mentions(fault_after(plain(), kPadded, 2 * 8 + 5, flip), {"E(2, 5)", "1 wrong"}));
}

TEST_P(Harness, SeesAnElementThatWasNotWritten) {
    const auto poison = [](Code /*code*/) { return kPoison; };
    EXPECT_TRUE(mentions(fault_after(fused(), kPadded, 0, poison), {"E(0, 0)", "poison"}));
}

TEST_P(Harness, SeesAWriteOutsideE) {
    for (const long_index_t offset : {-1, 6, 7, 3 * 8 + 6, 4 * 8}) {
        const std::string fault = fault_after(plain(), kPadded, offset, [](Code) { return 0; });
        EXPECT_TRUE(mentions(fault, {"outside E", std::to_string(offset)}));
    }
}

TEST_P(Harness, TellsTheTwoGeluFormsApart) {
    Trial trial(fused(), {.m = 16, .n = 16, .k = 16, .data = Data::Reals});
    const Family& other = signatures()["AddAddFastGelu(Sigmoid) RC,RR>R"];
    const Instance general = std::move(other.instances().at(0));
    general.invoker->Run(other.make_argument(general, trial.arguments()).get());
    EXPECT_TRUE(mentions(trial.fault(), {"wrong"}));
}

}  // namespace
}  // namespace ck::test

// Every 16-bit code goes through the vector loads and stores, and is held to the scalar
// conversions.
#include <numeric>

#include "element_test.hpp"

namespace ck::cpu {
namespace {

constexpr int kSide = 256;
constexpr int kCodes = kSide * kSide;

template <class Element>
class CpuConversion : public ElementTest<Element> {
  protected:
    using T = typename Element::Type;
    using Function = std::function<float(float)>;

    CpuConversion() { std::iota(codes_.begin(), codes_.end(), 0); }

    const void* codes() const { return codes_.data(); }

    /// Expects each instance to turn every code x into `function(x)`, rounded once.
    void expect(core::Matmul problem, const Function& function) const {
        for (const auto* instance : core::matmul_instances(problem.types)) {
            std::vector<T> e(kCodes, NumericLimits<T>::Max());
            problem.e.data = e.data();
            instance->run(problem, nullptr, {});
            for (const std::uint16_t code : codes_) {
                const auto got = type_convert<float>(e[code]);
                const auto wanted = type_convert<float>(
                    round_to<T>(function(type_convert<float>(bit_cast<T>(code)))));
                ASSERT_TRUE(got == wanted || (std::isnan(got) && std::isnan(wanted)))
                    << instance->name() << " turns code " << code << " into " << got << ", not "
                    << wanted;
            }
        }
    }

  private:
    std::vector<std::uint16_t> codes_ = std::vector<std::uint16_t>(kCodes);
};

TYPED_TEST_SUITE(CpuConversion, ElementTypes);

TYPED_TEST(CpuConversion, EveryCodeSurvivesAProduct) {
    const auto one = type_convert<typename TypeParam::Type>(1.0F);
    core::Matmul problem{};
    problem.types = this->kTypes;
    problem.types.d_count = 0;
    problem.m = problem.k = 1;
    problem.n = kCodes;
    problem.a = {&one, 0, 0};
    problem.b = {this->codes(), 0, 1};
    problem.e = {nullptr, 0, 1};
    this->expect(problem, [](float x) { return x; });
}

TYPED_TEST(CpuConversion, ScaledCodesRoundToNearestEven) {
    // These reach ties, both sides of a tie, subnormals and overflow.
    for (const float scale : {1.0F, 1.5F, 0.5F, 1.0F / 3, 1 + 0x1p-8F, 1 + 0x1p-11F, 0x1.8p-10F}) {
        SCOPED_TRACE(scale);
        core::Matmul problem{};
        problem.types = this->kTypes;
        problem.m = problem.n = kSide;
        problem.ds[0] = {this->codes(), kSide, 1};
        problem.e = {nullptr, kSide, 1};
        problem.epilogue = {.steps = {{core::StepKind::Add, scale, 0}}, .count = 1};
        this->expect(problem, [&](float x) { return scale * x; });
    }
}

}  // namespace
}  // namespace ck::cpu

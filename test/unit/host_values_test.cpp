// Making values on the host, and comparing them.
#include <set>

#include "ck/library/utility/check_err.hpp"
#include "ck/library/utility/fill.hpp"
#include "ck/library/utility/host_tensor.hpp"
#include "ck/library/utility/host_tensor_generator.hpp"
#include "support/messages.hpp"

namespace {

using ck::bhalf_t;
using ck::half_t;
using ck::test::mentions;
using ck::test::throws;
using ck::utils::check_err;
using Values = std::set<float>;

template <class T>
Values values_in(const Tensor<T>& tensor) {
    const Tensor<float> wide = tensor.template CopyAsType<float>();
    return {wide.begin(), wide.end()};
}

template <class Generator>
Values generated(Generator generator) {
    Tensor<decltype(generator(0))> tensor({40, 50});
    tensor.GenerateTensorValue(generator);
    return values_in(tensor);
}

template <class T, class Fill>
Values filled(Fill fill) {
    Tensor<T> by_range({2000});
    Tensor<T> by_iterators({2000});
    fill(by_range);
    fill(by_iterators.begin(), by_iterators.end());
    EXPECT_TRUE(check_err(by_range, by_iterators, "the same fill differs:", 0, 0));
    return values_in(by_range);
}

void expect_spread(const Values& values, float low, float high) {
    const float margin = (high - low) / 50;
    EXPECT_GT(values.size(), 100U);
    EXPECT_GE(*values.begin(), low);
    EXPECT_LT(*values.begin(), low + margin);
    EXPECT_GT(*values.rbegin(), high - margin);
    EXPECT_LE(*values.rbegin(), high);
}

TEST(Generators, GiveAConstant) {
    EXPECT_EQ(generated(GeneratorTensor_1<bhalf_t>{}), Values{1});
    EXPECT_EQ(generated(GeneratorTensor_1<half_t>{0.5}), Values{0.5});
    EXPECT_EQ(generated(ck::GeneratorTensor_1<ck::f8_t>{-2}), Values{-2});
}

TEST(Generators, GiveIntegersBelowTheMaximum) {
    std::size_t limit = 2;
    EXPECT_EQ(generated(GeneratorTensor_2<bhalf_t>{-2, limit}), (Values{-2, -1, 0, 1}));
    EXPECT_EQ(generated(GeneratorTensor_2<std::int8_t>{-1, 2}), (Values{-1, 0, 1}));
    EXPECT_EQ(generated(GeneratorTensor_2<float>{}), Values{0});
}

TEST(Generators, GiveRealsThatSrandSeeds) {
    expect_spread(generated(GeneratorTensor_3<float>{}), 0, 1);
    expect_spread(generated(GeneratorTensor_3<bhalf_t>{-0.5, 0.5}), -0.5, 0.5);

    std::srand(7);
    const Values first = generated(GeneratorTensor_3<float>{});
    EXPECT_NE(generated(GeneratorTensor_3<float>{}), first);
    std::srand(7);
    EXPECT_EQ(generated(GeneratorTensor_3<float>{}), first);
}

TEST(Fills, CoverTheirRanges) {
    using namespace ck::utils;
    expect_spread(filled<float>(FillUniformDistribution<float>{}), -5, 5);
    expect_spread(filled<half_t>(FillUniformDistribution<half_t>{1.F, 3}), 1, 3);
    EXPECT_EQ(filled<bhalf_t>(FillUniformDistributionIntegerValue<bhalf_t>{-1, 2}),
              (Values{-1, 0, 1, 2}));
    EXPECT_EQ(filled<bhalf_t>(FillConstant<bhalf_t>{3}), Values{3});
    EXPECT_EQ(filled<bhalf_t>(FillConstant<bhalf_t>{ck::type_convert<bhalf_t>(3.F)}), Values{3});
}

TEST(Fills, RejectBoundsInTheWrongOrder) {
    EXPECT_TRUE(throws([] { generated(GeneratorTensor_2<int>{5, -5}); }, {"between 5", "-5"}));
    EXPECT_TRUE(throws([] { filled<float>(ck::utils::FillUniformDistribution<float>{2, 1}); },
                       {"between 2"}));
}

/// Whether check_err passes one value against another.
template <class T, class... Tolerances>
bool passes(double out, double ref, Tolerances... tolerances) {
    testing::internal::CaptureStderr();
    const bool passed = check_err(std::vector{ck::type_convert<T>(out)},
                                  std::array{ck::type_convert<T>(ref)}, "", tolerances...);
    EXPECT_EQ(testing::internal::GetCapturedStderr().empty(), passed);
    return passed;
}

TEST(CheckErr, HasDefaultTolerancesForEachType) {
    EXPECT_TRUE(passes<float>(100.0009, 100));
    EXPECT_FALSE(passes<float>(100.0011, 100));
    EXPECT_TRUE(passes<double>(2e-6, 0));
    EXPECT_FALSE(passes<double>(4e-6, 0));
    EXPECT_TRUE(passes<half_t>(1025, 1024));
    EXPECT_FALSE(passes<half_t>(1026, 1024));
    EXPECT_TRUE(passes<bhalf_t>(-4e-4, 4e-4));
    EXPECT_FALSE(passes<bhalf_t>(258, 256));
    EXPECT_FALSE(passes<ck::f8_t>(1.125, 1));
    EXPECT_FALSE(passes<std::int32_t>(100'000'001, 100'000'000));
}

TEST(CheckErr, TakesTheRelativeToleranceFirst) {
    EXPECT_TRUE(passes<float>(110, 100, 0.125, 0));
    EXPECT_FALSE(passes<float>(110, 100, 0, 0.125));
    EXPECT_TRUE(passes<std::int8_t>(5, 4, 0, 1));
}

TEST(CheckErr, FailsOnValuesThatAreNotFinite) {
    EXPECT_FALSE(passes<float>(NAN, NAN));
    EXPECT_FALSE(passes<half_t>(INFINITY, INFINITY));
    EXPECT_FALSE(passes<bhalf_t>(1, INFINITY));
}

TEST(CheckErr, SaysWhatIsWrongInAFewLines) {
    std::vector<float> out(1000, 2.5F);
    out[0] = 1;
    testing::internal::CaptureStderr();
    EXPECT_FALSE(check_err(out, std::vector<float>(1000, 1), "Mismatch:"));
    EXPECT_FALSE(check_err(out, std::vector<float>(3)));
    const std::string text = testing::internal::GetCapturedStderr();
    EXPECT_TRUE(mentions(text, {"Mismatch: out[1] is 2.5", "999 of 1000", "ref has 3"}));
    EXPECT_LT(std::count(text.begin(), text.end(), '\n'), 10);
}

}  // namespace

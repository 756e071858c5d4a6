// The factory's lists and the instances' names, none of which needs a device.
#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_add.hpp"
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

namespace device = tensor_operation::device;
using Row = tensor_layout::gemm::RowMajor;

class ListingTest : public TypedTest {
  protected:
    Families every_family() {
        Families all;
        for (int kind = 0; kind <= static_cast<int>(Kind::Contraction); ++kind) {
            std::ranges::copy(families(static_cast<Kind>(kind)), std::back_inserter(all));
        }
        return all;
    }
};

CK_SUITE_FOR_EVERY_TYPE(Listing, ListingTest);
CK_SUITE_FOR(ListingOfOps, TypedTest, &f16());

TEST_P(Listing, EverySignatureHasSeveralNamedKernelsBehindInstanceZero) {
    for (const Family* family : every_family()) {
        SCOPED_TRACE(family->name);
        expect_a_proper_list(family->instances);
    }
}

TEST_P(ListingOfOps, InstancesOutliveAClientsStaticObjects) {
    in_fresh_process([] {
        // Made before the library's first call, and so destroyed after all that the call makes.
        static struct Client {
            std::vector<Instance> instances;
            std::unique_ptr<BaseArgument> argument;
            ~Client() {
                for (const Instance& instance : instances) {
                    if (instance.op->GetTypeString() != instance.name) std::abort();
                    // A GPU's runtime may have shut down by now.
                    if (!kOnGpu && !instance.op->IsSupportedArgument(argument.get())) std::abort();
                }
            }
        } client;
        client.instances = plain().instances();
        client.argument = plain().make_argument(
            client.instances.at(0),
            {.m = 8, .n = 8, .k = 8, .stride_a = 8, .stride_b = 8, .stride_e = 8});
    });
}

// Clients store hashes, so the function may never change.
TEST(Names, TheHashIsFnv1aOfTheTypeIdName) {
    struct Named : BaseOperator {
        std::string GetTypeIdName() const override { return "foobar"; }
    };
    EXPECT_EQ(Named().GetTypeIdHashCode(), "85944171f73967e8");
}

TEST(Names, AClientsOwnOpsHaveDistinctHashes) {
    struct First : BaseOperator {};
    struct Second : BaseOperator {};
    EXPECT_NE(First().GetTypeIdHashCode(), Second().GetTypeIdHashCode());
}

template <class DeviceOp>
bool is_listed() {
    return !lists_nothing<DeviceOp>();
}

template <class A, class B = A, class Layout = Row, class AOp = Pass, class COp = Pass>
using Gemm = device::DeviceGemm<Layout, Row, Row, A, B, A, AOp, Pass, COp>;

TEST(Factory, ListsExactlyTheTypesThatAreBuilt) {
    EXPECT_EQ(is_listed<Gemm<half_t>>(), f16().built);
    EXPECT_EQ(is_listed<Gemm<bhalf_t>>(), bf16().built);
    EXPECT_EQ(is_listed<Gemm<float>>(), f32().built);
    EXPECT_EQ(is_listed<Gemm<double>>(), f64().built);
    EXPECT_EQ(is_listed<Gemm<std::int8_t>>(), i8().built);
    EXPECT_EQ(is_listed<Gemm<f8_t>>(), f8().built);
    EXPECT_EQ(is_listed<Gemm<bf8_t>>(), bf8().built);
    EXPECT_FALSE(is_listed<Gemm<bhalf16_t>>());
}

TEST(Factory, ListsNothingForWhatNoKernelCanExpress) {
    using Add = tensor_operation::element_wise::Add;
    using Relu = tensor_operation::element_wise::Relu;
    struct NotMadeOfSteps {};
    EXPECT_FALSE((is_listed<Gemm<half_t, half_t, tensor_layout::convolution::NHWC>>()));
    EXPECT_FALSE((is_listed<Gemm<half_t, half_t, Row, Relu>>()));
    EXPECT_FALSE((is_listed<Gemm<half_t, half_t, Row, Pass, NotMadeOfSteps>>()));
    EXPECT_FALSE((is_listed<Gemm<half_t, half_t, Row, Pass, Add>>())) << "Add needs a D";
}

TEST_P(ListingOfOps, WithNoDeviceItWorksAndTheRefusalSaysSo) {
    if (!kOnGpu) GTEST_SKIP() << "this back end always has its device";
    in_fresh_process([] {
        setenv(kBackend == "cuda" ? "CUDA_VISIBLE_DEVICES" : "HIP_VISIBLE_DEVICES", "-1", 1);
        ASSERT_EQ(device_count(), 0);
        const std::vector<Instance> instances = plain().instances();
        EXPECT_FALSE(instances.empty());
        for (const Instance& instance : instances) {
            const auto argument = plain().make_argument(
                instance, {.m = 8, .n = 8, .k = 8, .stride_a = 8, .stride_b = 8, .stride_e = 8});
            const Words cause{"no device was found"};
            EXPECT_FALSE(instance.op->IsSupportedArgument(argument.get()));
            EXPECT_TRUE(mentions(instance.op->GetRefusalReason(argument.get()), cause));
            EXPECT_TRUE(throws([&] { instance.invoker->Run(argument.get()); }, cause));
        }
    });
}

}  // namespace
}  // namespace ck::test

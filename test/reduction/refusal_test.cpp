// Invalid problems, and what the factories list.
#include "ck/library/tensor_operation_instance/gpu/normalization_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/reduce/reduce.hpp"
#include "ck/library/tensor_operation_instance/gpu/softmax.hpp"
#include "reduction/trial.hpp"

namespace ck::test::reduction {
namespace {

const Problem kSmall{.lengths = {3, 8}, .dims = {1}};

class ReductionRefusal : public FamilyTest {
  protected:
    static void expect_refusal(const Words& words, const Change& change) {
        expect_refused(family(), kSmall, change, words);
    }
};
CK_FOR_FAMILIES(ReductionRefusal, families_of({"indexed_max_f32", "softmax_f32", "norm_f32"}));

TEST_P(ReductionRefusal, NamesTheValue) {
    expect_refusal({"-8", "negative"}, [](Arguments& given) { given.lengths[1] = -8; });
    expect_refusal({"stride of x", "-2"}, [](Arguments& given) { given.strides[kX][0] = -2; });
    expect_refusal({"dimension is 8"}, [](Arguments& given) { given.dims[0] = 8; });
    expect_refusal({"dimension is -1"}, [](Arguments& given) { given.dims[0] = -1; });
    expect_refusal({"dimension 1", "twice"}, [](Arguments& given) { given.dims[1] = 1; });
    expect_refusal({"address of y"}, [](Arguments& given) {
        given.data[kY] = static_cast<char*>(given.data[kY]) + 1;
    });
    expect_refusal({"elements", "limit"},
                   [](Arguments& given) { std::fill_n(&given.lengths[1], 4, 1 << 30); });

    if (family().kind == Kind::Reduce) {
        expect_refusal({"output length is 4", "3"},
                       [](Arguments& given) { given.kept_lengths[0] = 4; });
        expect_refusal({"8589934592", "index"}, [](Arguments& given) {
            given.lengths[2] = 1 << 30;
            given.strides[kX][2] = 0;
        });
    } else {
        expect_refusal({"lengths is 7", "8"}, [](Arguments& given) { given.lengths.pop_back(); });
        expect_refusal({"strides of x is 0"}, [](Arguments& given) { given.strides[kX] = {}; });
        expect_refusal({"reduced dimensions is 3"},
                       [](Arguments& given) { given.dims.pop_back(); });
    }
    if (family().kind == Kind::Normalize) {
        expect_refusal({"epsilon is -1"}, [](Arguments& given) { given.epsilon = -1; });
        expect_refusal({"strides of the mean is 1"},
                       [](Arguments& given) { given.strides[kMean] = {1}; });
    }
}

TEST_P(ReductionRefusal, RunNamesANullTensorAndWritesNothing) {
    expect_null_named(family(), kSmall, [](Arguments& given) { given.data[kX] = nullptr; }, " x ");
    expect_null_named(family(), kSmall, [](Arguments& given) { given.data[kY] = nullptr; }, " y ");
}

TEST(ReductionListing, HasNamedKernelsBehindInstanceZeroForTheTypesThatAreBuilt) {
    for (const Family& family : all_families()) {
        SCOPED_TRACE(family.name);
        if (family.is_built()) {
            expect_a_proper_list(family.instances, 2);
        } else {
            EXPECT_TRUE(family.instances().empty());
        }
    }
}

TEST(ReductionListing, IsEmptyForWhatNoKernelDoes) {
    using namespace tensor_operation::device;
    using namespace tensor_operation::element_wise;
    using Same = PassThrough;
    struct Opaque {};
    EXPECT_TRUE((lists_nothing<DeviceSoftmax<double, double, double, Same, Same, 3, 1>>()));
    EXPECT_TRUE((lists_nothing<DeviceSoftmax<bhalf16_t, float, bhalf16_t, Same, Same, 4, 1>>()));
    EXPECT_TRUE((lists_nothing<DeviceSoftmax<float, float, float, Same, Same, 9, 1>>()));
    EXPECT_TRUE(
        (lists_nothing<DeviceNormalizationFwd<float, float, float, float, float, Opaque, 2, 1>>()));
    EXPECT_TRUE(
        (lists_nothing<DeviceNormalizationFwd<float, double, float, float, float, Same, 2, 1>>()));
    EXPECT_TRUE((lists_nothing<
                 DeviceReduce<float, float, float, 2, 1, reduce::Add, Same, Same, false, true>>()));
    EXPECT_TRUE(
        (lists_nothing<
            DeviceReduce<float, float, float, 2, 1, reduce::Add, Relu, Same, false, false>>()));
}

using ReductionChoice = FamilyTest;
CK_FOR_FAMILIES(ReductionChoice, families_of({"softmax_f16", "norm_f16"}));

TEST_P(ReductionChoice, ContiguousRowsAreReadOnceAndALongOneIsSplit) {
    const auto kernel_for = [](index_t rows, index_t length) {
        Arguments arguments =
            Trial(family(), {.lengths = {1, length}, .dims = {1}, .saves = false}).arguments();
        arguments.lengths[0] = rows;
        const Instance instance = std::move(family().instances().at(0));
        return instance.op->GetKernelName(family().make_argument(instance, arguments).get());
    };
    EXPECT_EQ(kernel_for(4096, 1024), kBackend == "cpu" ? "rows" : "held_aligned");
    EXPECT_EQ(kernel_for(4096, 197), kBackend == "cpu" ? "rows" : "held");
    EXPECT_EQ(kernel_for(1, 400001), "streamed_split");
}

}  // namespace
}  // namespace ck::test::reduction

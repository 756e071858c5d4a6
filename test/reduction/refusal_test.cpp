// Invalid problems, and what the factories list.
#include <set>

#include "ck/library/tensor_operation_instance/gpu/normalization_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/reduce/reduce.hpp"
#include "ck/library/tensor_operation_instance/gpu/softmax.hpp"
#include "reduction/trial.hpp"
#include "support/messages.hpp"

namespace ck::test::reduction {
namespace {

class ReductionRefusal : public FamilyTest {
  protected:
    static void expect_refusal(const Words& words, const std::function<void(Arguments&)>& change) {
        Trial trial(family(), {.lengths = {3, 8}, .dims = {1}});
        change(trial.arguments());
        for (const Instance& instance : family().instances()) {
            const auto argument = instance.make_argument(trial.arguments());
            EXPECT_TRUE(mentions(instance.op->GetRefusalReason(argument.get()), words));
            EXPECT_TRUE(throws([&] { instance.invoker->Run(argument.get()); }, words));
        }
        EXPECT_TRUE(trial.is_untouched());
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

TEST_P(ReductionRefusal, NullTensorsPassTheCheckAndFailTheRun) {
    for (const auto& [role, name] : {std::pair{kX, "x is null"}, {kY, "y is null"}}) {
        Trial trial(family(), {.lengths = {3, 8}, .dims = {1}});
        trial.arguments().data[role] = nullptr;
        const Instance instance = family().instances().at(0);
        const auto argument = instance.make_argument(trial.arguments());
        EXPECT_TRUE(instance.op->IsSupportedArgument(argument.get()));
        EXPECT_TRUE(throws([&] { instance.invoker->Run(argument.get()); }, {name}));
        EXPECT_TRUE(trial.is_untouched());
    }
}

TEST(ReductionListing, StartsWithAutoAndHasDistinctNames) {
    for (const Family& family : all_families()) {
        std::vector<std::string> names;
        for (const Instance& instance : family.instances())
            names.push_back(instance.op->GetTypeString());
        if (!family.types[kX]->built) {
            EXPECT_TRUE(names.empty()) << family.name;
            continue;
        }
        ASSERT_GE(names.size(), 3) << family.name;
        EXPECT_EQ(names.front(), "auto");
        EXPECT_EQ(std::set(names.begin(), names.end()).size(), names.size());
    }
}

template <class Op>
bool lists_nothing() {
    return tensor_operation::device::instance::DeviceOperationInstanceFactory<Op>::GetInstances()
        .empty();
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
        const Instance instance = family().instances().at(0);
        return instance.op->GetKernelName(instance.make_argument(arguments).get());
    };
    EXPECT_EQ(kernel_for(4096, 1024), kBackend == "cpu" ? "rows" : "held_aligned");
    EXPECT_EQ(kernel_for(4096, 197), kBackend == "cpu" ? "rows" : "held");
    EXPECT_EQ(kernel_for(1, 400001), "streamed_split");
}

}  // namespace
}  // namespace ck::test::reduction

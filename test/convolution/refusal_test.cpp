// Invalid arguments are refused with a reason that names the value, and null tensors are not.
#include "convolution/fixture.hpp"

namespace ck::test::conv {
namespace {

const Problem kSmall{.groups = 2, .images = 3, .c = 8, .k = 16, .windows = image(6, 7, 3)};

class RefusalTest : public ConvolutionTest {
  protected:
    static void expect_named(const Change& change, const Words& words) {
        expect_refused(fused(), kSmall, change, words);
    }
};

CK_CONVOLUTION_SUITE(Refusal, RefusalTest, kEveryDirection, &f16());
CK_CONVOLUTION_SUITE(RefusalOfForward, RefusalTest, {Direction::Forward}, &f16());
CK_CONVOLUTION_SUITE(RefusalOfWeights, RefusalTest, {Direction::BackwardWeight}, &f16());

constexpr std::array<std::pair<Role, std::string_view>, 3> kNames{
    {{Role::X, "input"}, {Role::W, "weights"}, {Role::Y, "output"}}};

TEST_P(Refusal, NamesABadWindow) {
    expect_named([](Arguments& x) { x.steps[2] = 0; }, {"stride", "W is 0"});
    expect_named([](Arguments& x) { x.steps[0] = -2; }, {"stride", "D is -2"});
    expect_named([](Arguments& x) { x.dilations[1] = 0; }, {"dilation", "H is 0"});
    expect_named([](Arguments& x) { x.left_pads[1] = -3; }, {"left pad", "-3"});
    expect_named([](Arguments& x) { x.right_pads[2] = -4; }, {"right pad", "-4"});
}

TEST_P(Refusal, NamesANegativeLengthOrStride) {
    for (const auto& tensor : kNames) {
        const Role role = tensor.first;
        for (const Dimension dimension : {kG, kN, kC, kH, kW}) {
            expect_named([=](Arguments& x) { tensor_of(role, x).lengths[dimension] = -9; },
                         {tensor.second, "-9"});
            expect_named([=](Arguments& x) { tensor_of(role, x).strides[dimension] = -8; },
                         {"stride", tensor.second, "-8"});
        }
    }
    expect_named([](Arguments& x) { x.ds[0].strides[kW] = -7; }, {"stride", "D0", "-7"});
}

TEST_P(Refusal, NamesAWrongOutputLength) {
    for (const long_index_t length : {5, 8}) {
        expect_named([=](Arguments& x) { x.y.lengths[kW] = length; },
                     {"output length", std::to_string(length), "7"});
    }
}

TEST_P(Refusal, NamesLengthsThatDisagree) {
    for (const auto& tensor : kNames) {
        for (const Dimension dimension : {kG, kN, kC}) {
            expect_named([&](Arguments& x) { tensor_of(tensor.first, x).lengths[dimension] = 77; },
                         {tensor.second, "77"});
        }
    }
    expect_named([](Arguments& x) { x.ds[0].lengths[kC] = 78; }, {"D0", "78"});
}

TEST_P(Refusal, NamesAnAddressInsideAnElement) {
    for (const auto& tensor : kNames) {
        const auto shift = [&](Arguments& x) {
            void*& data = tensor_of(tensor.first, x).data;
            data = static_cast<char*>(data) + 1;
        };
        expect_named(shift, {"address", tensor.second});
    }
}

TEST_P(RefusalOfWeights, NamesASplitBelowOne) {
    for (const index_t parts : {0, -2}) {
        for (const Family* family : {&fused(), &listed_family(type(), "bwd_weight NHWGC")}) {
            expect_refused(*family, kSmall, [=](Arguments& x) { x.k_parts = parts; },
                           {"split", std::to_string(parts)});
        }
    }
}

TEST_P(RefusalOfForward, TheUngroupedInterfacesNameTheirFaults) {
    for (const char* name : {"fwd NHWC PassThrough", "fwd NHWC AddRelu ", "fwd NHWC AddReluAdd"}) {
        const Family& family = listed_family(type(), name);
        expect_refused(family, kSmall, [](Arguments& x) { x.steps[1] = 0; }, {"stride", "is 0"});
        expect_refused(family, kSmall, [](Arguments& x) { x.x.lengths[kN] = -1; }, {"-1"});
        expect_refused(family, kSmall, [](Arguments& x) { x.y.lengths[kH] = 55; }, {"55"});
    }
}

TEST_P(RefusalOfForward, NamesALongLengthBeyondTheLimit) {
    const auto lengthen = [](Arguments& x) {
        x.long_indices = true;
        x.x.lengths[kN] = x.y.lengths[kN] = (long_index_t{1} << 32) + 3;
    };
    expect_named(lengthen, {"4294967299"});
}

TEST_P(Refusal, NullTensorsDoNotChangeSupport) {
    for (const Problem& problem : one_of_each_shape()) {
        for_each_call(fused(), with_ds(problem), &Arguments::remove_tensors, [&](const Call& call) {
            BaseOperator& op = *call.instance.op;
            char not_device_memory = 'x';
            op.SetWorkSpacePointer(&call.argument, &not_device_memory);
            Arguments arguments = call.trial.arguments();
            const auto real = fused().make_argument(call.instance, arguments);
            EXPECT_EQ(call.is_supported(), op.IsSupportedArgument(real.get()));
            const std::size_t reported = op.GetWorkSpaceSize(&call.argument);
            EXPECT_GE(reported, op.GetWorkSpaceSize(real.get()));
            EXPECT_EQ(not_device_memory, 'x');

            // The size must do for tensors at any address. Nothing runs on these.
            for (void** data : {&arguments.x.data, &arguments.w.data, &arguments.y.data}) {
                *data = static_cast<char*>(*data) + type().bytes;
                const auto shifted = fused().make_argument(call.instance, arguments);
                EXPECT_GE(reported, op.GetWorkSpaceSize(shifted.get())) << call.trial.description();
            }
        });
    }
}

TEST_P(Refusal, RunNamesANullTensorAndWritesNothing) {
    for (const auto& tensor : kNames) {
        const auto remove = [&](Arguments& x) { tensor_of(tensor.first, x).data = nullptr; };
        expect_null_named(fused(), kSmall, remove, tensor.second);
    }
    expect_null_named(fused(), kSmall, [](Arguments& x) { x.ds[0].data = nullptr; }, "D0");
}

/// With no tensors, in channels-last order.
Arguments packed(long_index_t groups, long_index_t images, long_index_t channels, Window height,
                 Window width) {
    const auto tensor = [&](long_index_t items, long_index_t h, long_index_t w) {
        const long_index_t pixel = groups * channels;
        return Arguments::Tensor{.lengths = {groups, items, channels, 1, h, w},
                                 .strides = {channels, h * w * pixel, 1, 0, w * pixel, pixel}};
    };
    return {.x = tensor(images, height.length, width.length),
            .w = tensor(channels, height.taps, width.taps),
            .y = tensor(images, height.y_length(), width.y_length()),
            .steps = {1, height.step, width.step},
            .dilations = {1, height.dilation, width.dilation},
            .left_pads = {0, height.left_pad, width.left_pad},
            .right_pads = {0, height.right_pad, width.right_pad}};
}

// Planning must not overflow, which a sanitizer would see.
TEST_P(Refusal, TheGreatestSizesGetAnAnswer) {
    constexpr index_t kMost = INT32_MAX;
    for (const Arguments& arguments :
         {packed(1, kMost, 64, padded(1, 3), padded(1, 3)),
          packed(64, kMost / 64, 1, padded(8, 3), padded(8, 3)),
          packed(16, kMost / 64, 8, padded(8, 3, 2), padded(8, 3, 2)),
          packed(1, kMost / 1024, 3, padded(32, 7, 2), padded(32, 7, 2)),
          packed(1, 1, 1, {}, padded(kMost - 2, 3)), packed(kMost, 1, 1, {}, {}),
          packed(1, 1, 8, {}, {9, 2, kMost}),
          packed(1, 1, 8, {}, {9, 2, 1, kMost - 9, kMost - 9})}) {
        for (const Instance& instance : selected_instances(plain())) {
            const auto argument = plain().make_argument(instance, arguments);
            const std::string reason = instance.op->GetRefusalReason(argument.get());
            EXPECT_EQ(instance.op->IsSupportedArgument(argument.get()), reason.empty());
            EXPECT_EQ(instance.name == "auto" ? reason : "", "");
            EXPECT_LT(instance.op->GetWorkSpaceSize(argument.get()), std::size_t{1} << 60);
        }
    }
}

}  // namespace
}  // namespace ck::test::conv

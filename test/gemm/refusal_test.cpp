// What happens to arguments that cannot run, and to those that need less than usual.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

using Change = std::function<void(Arguments&)>;

class RefusalTest : public GemmTest {
  protected:
    /// Calls `check` for every instance with the arguments of `problem`, after `change`.
    static void for_each_call(const Family& family, const Problem& problem, const Change& change,
                              const Procedure& check) {
        Trial trial(family, problem);
        Arguments arguments = trial.arguments();
        change(arguments);
        for (const Instance& instance : selected_instances(family)) {
            SCOPED_TRACE(instance.name);
            const auto argument = family.make_argument(instance, arguments);
            trial.e().reset();
            check({.instance = instance, .argument = *argument, .trial = trial});
        }
    }

    static void expect_refused(const Change& change, const Words& words) {
        for_each_call(fused(), kSmall, change, [&](const Call& call) {
            EXPECT_TRUE(refuses(call, words));
            EXPECT_EQ(call.instance.op->GetWorkSpaceSize(&call.argument), 0U);
        });
    }

    static void expect_right_after(const Family& family, const Problem& problem,
                                   const Change& change) {
        for_each_call(family, problem, change, [&](const Call& call) {
            if (!should_run(call.instance, call.argument)) return;
            call.run();
            EXPECT_EQ(call.trial.fault(), "");
        });
    }

    static inline const Problem kSmall{.m = 16, .n = 24, .k = 32};
};

CK_TYPED_SUITE(Refusal, RefusalTest);

const void* one_byte_on(const void* pointer) { return static_cast<const char*>(pointer) + 1; }

TEST_P(Refusal, NamesANegativeSize) {
    expect_refused([](Arguments& x) { x.m = -1; }, {"M ", "-1"});
    expect_refused([](Arguments& x) { x.n = -24; }, {"N ", "-24"});
    expect_refused([](Arguments& x) { x.k = INT32_MIN; }, {"K ", "-2147483648"});
    expect_refused([](Arguments& x) { x = {.m = 0, .n = 1, .k = -3}; }, {"K ", "-3"});
}

TEST_P(Refusal, NamesANegativeStride) {
    expect_refused([](Arguments& x) { x.stride_a = -32; }, {"stride", "A ", "-32"});
    expect_refused([](Arguments& x) { x.stride_b = -1; }, {"stride", "B ", "-1"});
    expect_refused([](Arguments& x) { x.stride_ds[1] = -7; }, {"stride", "D1", "-7"});
    expect_refused([](Arguments& x) { x.stride_e = -24; }, {"stride", "E ", "-24"});
}

TEST_P(Refusal, NamesASplitBelowOne) {
    for (const char* name :
         {"PassThrough SplitK RC>R", "PassThrough V2 CR>R", "MultiplyMultiply SplitK RC,RC>R"}) {
        for_each_call(
            signatures()[name], kSmall, [](Arguments& x) { x.k_parts = 0; },
            [](const Call& call) { EXPECT_TRUE(refuses(call, {"split", " 0"})); });
    }
}

TEST_P(Refusal, AnySplitIsTaken) {
    for (const auto& family : signatures().splitting) {
        for (const index_t parts : {1, 8, 5000}) {
            expect_right_after(*family, {.m = 3, .n = 13, .k = kOnEmulator ? 265 : 1009},
                               [=](Arguments& x) { x.k_parts = parts; });
        }
    }
}

TEST_P(Refusal, NamesAnAddressInsideAnElement) {
    expect_refused([](Arguments& x) { x.a = one_byte_on(x.a); }, {"address", "A "});
    expect_refused([](Arguments& x) { x.b = one_byte_on(x.b); }, {"address", "B "});
    expect_refused([](Arguments& x) { x.ds[0] = one_byte_on(x.ds[0]); }, {"address", "D0"});
    expect_refused([](Arguments& x) { x.e = static_cast<char*>(x.e) + 1; }, {"address", "E "});
}

TEST_P(Refusal, NullTensorsDoNotChangeSupport) {
    Trial trial(fused(), kSmall);
    for_each_call(fused(), kSmall, &Arguments::remove_tensors, [&](const Call& call) {
        BaseOperator& op = *call.instance.op;
        char not_device_memory = 'x';
        op.SetWorkSpacePointer(&call.argument, &not_device_memory);
        const auto real = fused().make_argument(call.instance, trial.arguments());
        EXPECT_EQ(call.is_supported(), op.IsSupportedArgument(real.get()));
        EXPECT_EQ(not_device_memory, 'x');
    });
}

TEST_P(Refusal, RunNamesANullTensorAndWritesNothing) {
    const std::vector<std::pair<std::string_view, Change>> cases{
        {" A ", [](Arguments& x) { x.a = nullptr; }},
        {" B ", [](Arguments& x) { x.b = nullptr; }},
        {" D1 ", [](Arguments& x) { x.ds[1] = nullptr; }},
        {" E ", [](Arguments& x) { x.e = nullptr; }}};
    for (const auto& null_case : cases) {
        for_each_call(fused(), kSmall, null_case.second, [&](const Call& call) {
            if (!should_run(call.instance, call.argument)) return;
            EXPECT_TRUE(throws([&] { call.run(); }, {null_case.first, "null"}));
            EXPECT_TRUE(throws([&] { call.run({nullptr, true}); }, {null_case.first, "null"}));
            EXPECT_TRUE(call.trial.e().is_untouched());
        });
    }
}

TEST_P(Refusal, TensorsThatAreNotUsedMayBeNull) {
    expect_right_after(fused(), {.m = 0, .n = 24, .k = 32}, &Arguments::remove_tensors);
    expect_right_after(fused(), {.m = 16, .n = 0, .k = 32}, &Arguments::remove_tensors);
    expect_right_after(fused(), {.m = 16, .n = 24, .k = 0},
                       [](Arguments& x) { x.a = x.b = nullptr; });
    expect_right_after(signatures()["SkipsAnOperand RC,RRR>R"], kSmall,
                       [](Arguments& x) { x.ds[1] = nullptr; });
}

TEST_P(Refusal, AnArgumentOfAnotherKindIsRefused) {
    const BaseArgument foreign;
    for (const Instance& instance : selected_instances(plain())) {
        for (const BaseArgument* argument : std::array<const BaseArgument*, 2>{&foreign, nullptr}) {
            EXPECT_FALSE(instance.op->IsSupportedArgument(argument));
            EXPECT_TRUE(mentions(instance.op->GetRefusalReason(argument), {"argument"}));
            EXPECT_TRUE(throws([&] { instance.invoker->Run(argument); }, {"argument"}));
        }
    }
}

// Planning must not overflow, which a sanitizer would see.
TEST_P(Refusal, TheLargestSizesGetAnAnswer) {
    constexpr index_t kMost = INT32_MAX;
    for (const Arguments& arguments :
         {Arguments{.m = kMost, .n = 8, .k = 8, .stride_a = 8, .stride_b = 8, .stride_e = 8},
          Arguments{.m = 1, .n = kMost, .k = 1, .stride_b = 1},
          Arguments{.m = 1, .n = 1, .k = kMost}}) {
        const Instance general = std::move(plain().instances().at(0));
        const auto argument = plain().make_argument(general, arguments);
        EXPECT_EQ(general.op->GetRefusalReason(argument.get()), "");
    }
}

}  // namespace
}  // namespace ck::test

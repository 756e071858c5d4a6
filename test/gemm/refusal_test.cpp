// What happens to arguments that cannot run, and to those that need less than usual.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

const Problem kSmall{.m = 16, .n = 24, .k = 32, .batch = 2};

class RefusalTest : public GemmTest {
  protected:
    /// Of the ops that take sizes and strides as a GEMM does.
    static Families ops_on_matrices() {
        Families ops = one_of_each_op();
        std::erase_if(ops, [](const Family* family) { return family->e.layout == 'S'; });
        return ops;
    }

    /// The change makes sense only for an op with at least `ds` Ds.
    static void expect_refused_by(const Families& ops, const Change& change, const Words& words,
                                  std::size_t ds = 0) {
        for (const Family* family : ops) {
            if (family->d_count() >= ds) expect_refused(*family, kSmall, change, words);
        }
    }
};

CK_SUITE_FOR(Refusal, RefusalTest, &f16());

TEST_P(Refusal, NamesANegativeSize) {
    const Families ops = ops_on_matrices();
    expect_refused_by(ops, [](Arguments& x) { x.m = -1; }, {"M ", "-1"});
    expect_refused_by(ops, [](Arguments& x) { x.n = -24; }, {"N ", "-24"});
    expect_refused_by(ops, [](Arguments& x) { x.k = INT32_MIN; }, {"K ", "-2147483648"});
    expect_refused_by(ops, [](Arguments& x) { x = {.m = 0, .n = 1, .k = -3}; }, {"K ", "-3"});
}

TEST_P(Refusal, NamesANegativeStride) {
    const Families ops = ops_on_matrices();
    expect_refused_by(ops, [](Arguments& x) { x.stride_a = -32; }, {"stride", "A ", "-32"});
    expect_refused_by(ops, [](Arguments& x) { x.stride_b = -1; }, {"stride", "B ", "-1"});
    expect_refused_by(ops, [](Arguments& x) { x.stride_ds[1] = -7; }, {"stride", "D1", "-7"}, 2);
    expect_refused_by(ops, [](Arguments& x) { x.stride_e = -24; }, {"stride", "E ", "-24"});
}

TEST_P(Refusal, NamesANegativeBatchCountOrStride) {
    const Families batched{&named("PassThrough Batched RC>R")};
    expect_refused_by(batched, [](Arguments& x) { x.batch_stride_a = -5; }, {"stride", "A ", "-5"});
    expect_refused_by(batched, [](Arguments& x) { x.batch_stride_b = -6; }, {"stride", "B ", "-6"});
    expect_refused_by(batched, [](Arguments& x) { x.batch_stride_e = -7; }, {"stride", "E ", "-7"});
    expect_refused_by(
        {batched[0], &named("PassThrough Sums RC>R"), &named("PassThrough EPermute RC>S")},
        [](Arguments& x) { x.batch = -3; }, {"batch", "-3"});
}

TEST_P(Refusal, NamesABadMode) {
    Families ops = one_of_each_op();
    std::erase_if(ops, [](const Family* family) { return family->e.layout != 'S'; });
    expect_refused_by(ops, [](Arguments& x) { x.e_axes.rows[0].stride = -9; },
                      {"stride", "E ", "-9"});
    const auto other_n = [](Arguments& x) {
        for (Axis& axis : x.e_axes.columns) axis.length = 1;
        x.e_axes.columns[0].length = 77;
    };
    expect_refused_by(ops, other_n, {"77"});
    expect_refused_by(ops, [](Arguments& x) { x.d_axes[0].rows[0].length = 78; }, {"78"}, 1);

    const Families contraction{&named("Bilinear Contraction SS,S>S")};
    const auto negative_k = [](Arguments& x) {
        x.a_axes.columns[1].length = x.b_axes.rows[1].length = -4;
    };
    expect_refused_by(contraction, negative_k, {"-4"});
    expect_refused_by(contraction, [](Arguments& x) { x.b_axes.rows.pop_back(); }, {"B ", "3"});
}

TEST_P(Refusal, NamesASplitBelowOne) {
    for (const char* name :
         {"PassThrough SplitK RC>R", "PassThrough V2 CR>R", "MultiplyMultiply SplitK RC,RC>R",
          "PassThrough GroupedSplitK RC>R", "PassThrough Complex RC>R"}) {
        for_each_call(
            named(name), kSmall, [](Arguments& x) { x.k_parts = 0; },
            [](const Call& call) { EXPECT_TRUE(refuses(call, {"split", " 0"})); });
    }
}

TEST_P(Refusal, AnySplitIsTaken) {
    for (const Family* family : thinned(families(Kind::Split), 3)) {
        for (const index_t parts : {1, 8, 5000}) {
            expect_right(*family,
                         {.m = 3, .n = 13, .k = kOnEmulator ? 265 : 1009, .k_parts = parts});
        }
    }
}

TEST_P(Refusal, NamesAnAddressInsideAnElement) {
    const Families ops = one_of_each_op();
    expect_refused_by(ops, [](Arguments& x) { x.a = one_byte_on(x.a); }, {"address", "A "});
    expect_refused_by(ops, [](Arguments& x) { x.b = one_byte_on(x.b); }, {"address", "B "});
    expect_refused_by(
        ops, [](Arguments& x) { x.ds[0] = one_byte_on(x.ds[0]); }, {"address", "D0"}, 1);
    expect_refused_by(ops, [](Arguments& x) { x.e = static_cast<char*>(x.e) + 1; },
                      {"address", "E "});
}

TEST_P(Refusal, RunNamesANullTensorAndWritesNothing) {
    for (const Family* family : one_of_each_op()) {
        const auto expect_named = [&](std::string_view name, const Change& change) {
            expect_null_named(*family, kSmall, change, name);
        };
        expect_named(" A ", [](Arguments& x) { x.a = nullptr; });
        expect_named(" B ", [](Arguments& x) { x.b = nullptr; });
        expect_named(" E ", [](Arguments& x) { x.e = nullptr; });
        if (family->d_count() > 0) expect_named(" D0 ", [](Arguments& x) { x.ds[0] = nullptr; });
        if (family->kind == Kind::Layernorm) {
            expect_named("gamma", [](Arguments& x) { x.more_inputs[0] = nullptr; });
            expect_named("beta", [](Arguments& x) { x.more_inputs[1] = nullptr; });
        } else if (family->kind == Kind::Complex) {
            expect_named("imaginary", [](Arguments& x) { x.more_inputs[1] = nullptr; });
            expect_named("imaginary", [](Arguments& x) { x.more_outputs[0] = nullptr; });
        } else if (family->kind == Kind::Reduce) {
            expect_named("squares", [](Arguments& x) { x.more_outputs[1] = nullptr; });
        }
    }
}

TEST_P(Refusal, TensorsThatAreNotUsedMayBeNull) {
    for (const Family* family : one_of_each_op()) {
        expect_right_after(*family, {.m = 0, .n = 24, .k = 32}, &Arguments::remove_tensors);
        // A reduction writes the sums of its empty rows.
        if (family->kind != Kind::Reduce) {
            expect_right_after(*family, {.m = 16, .n = 0, .k = 32}, &Arguments::remove_tensors);
        }
        if (family->ranks.batch > 0) {
            expect_right_after(*family, {.m = 16, .n = 24, .k = 32, .batch = 0},
                               &Arguments::remove_tensors);
        }
        expect_right_after(*family, {.m = 16, .n = 24, .k = 0, .batch = 2},
                           [](Arguments& x) { x.a = x.b = nullptr; });
    }
    expect_right_after(named("SkipsAnOperand RC,RRR>R"), kSmall,
                       [](Arguments& x) { x.ds[1] = nullptr; });
}

TEST_P(Refusal, AnArgumentOfAnotherOpIsRefused) {
    const Family& complex = named("PassThrough Complex RC>R");
    const auto argument = complex.make_argument(complex.instances().at(0), {});
    for (const Instance& instance : selected_instances(plain())) {
        EXPECT_TRUE(mentions(instance.op->GetRefusalReason(argument.get()), {"argument"}));
        EXPECT_TRUE(throws([&] { instance.invoker->Run(argument.get()); }, {"argument"}));
    }
}

TEST_P(Refusal, AnArgumentOfOtherTypesIsRefusedByThem) {
    const Family& other = named("PassThrough RC>R f16*f8>f16");
    if (!is_built(other)) return;
    const auto argument = other.make_argument(other.instances().at(0), {.m = 1, .n = 1, .k = 1});
    for (const Instance& instance : selected_instances(plain())) {
        EXPECT_TRUE(mentions(instance.op->GetRefusalReason(argument.get()), {"f16 f8", "f16 f16"}));
        EXPECT_TRUE(throws([&] { instance.invoker->Run(argument.get()); }, {"types"}));
    }
}

// Planning must not overflow, which a sanitizer would see.
TEST_P(Refusal, TheGreatestSizesGetAnAnswer) {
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

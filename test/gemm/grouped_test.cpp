// Grouped GEMM.
#include "ck/library/tensor_operation_instance/gpu/grouped_gemm.hpp"
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

class GroupedTest : public GemmTest {
  protected:
    static const Family& grouped() { return named("PassThrough Grouped RC>R"); }
    static const Family& with_ds() { return named("AddAddFastGelu Grouped CR,RR>R"); }
};

CK_SUITE_FOR_EVERY_TYPE(Grouped, GroupedTest);
CK_SUITE_FOR_EVERY_TYPE(GroupedSmoke, GroupedTest);
CK_SUITE_FOR(GroupedLarge, LargeTest, &f16(), &f32(), &i8());
CK_SUITE_FOR(GroupedLists, GroupedTest, &f16());

Problem aligned(index_t m, index_t n, index_t k) {
    return {.m = m, .n = n, .k = k, .stride_multiple = kAligned, .ds = {kBroadcast}, .tight = true};
}

Problem unaligned(index_t m, index_t n, index_t k) {
    const Storage odd{.padding = 2, .offset = 1};
    return {
        .m = m, .n = n, .k = k, .a = odd, .b = odd, .ds = {odd, kInPlace}, .e = odd, .tight = true};
}

TEST_P(GroupedSmoke, RaggedAlignedAndNot) {
    constexpr index_t kSize = kOnEmulator ? 8 : 128;
    for (const Family* family : thinned(families(Kind::Grouped), 5)) {
        Problem problem{.groups = {aligned(kSize + 13, 48, 77), aligned(0, 32, 32),
                                   aligned(7, 2 * kSize + 24, 2 * kSize)}};
        expect_right(*family, problem);
        problem.groups.insert(problem.groups.begin() + 1, unaligned(35, 45, 27));
        expect_right(*family, problem);
    }
}

// Some kernels refuse the whole list for such a group, so the other tests have few of them.
TEST_P(GroupedSmoke, AGroupWithNoDepth) {
    expect_right(with_ds(),
                 {.groups = {aligned(9, 16, 16), aligned(24, 40, 0), aligned(3, 8, 24)}});
}

TEST_P(Grouped, EveryInstanceTakesSomeGroupsAndRunsThem) {
    constexpr index_t kRows = kOnEmulator ? 16 : 256;
    expect_right(grouped(), {.groups = {ones(kRows, kRows / 2, 32), ones(kRows, kRows / 2, 256)}});
    if (!kOnEmulator) expect_right(grouped(), {.groups = {ones(8, 64, 128), ones(3, 64, 128)}});
    expect_all_have_accepted(grouped());
}

TEST_P(Grouped, EmptyGroupsMayHaveNullPointers) {
    for (const index_t middle : {5, 0}) {
        const Problem problem{.groups = {ones(0, 64, 64), ones(middle, 64, 64), ones(0, 64, 64)}};
        expect_right_after(grouped(), problem, [](Arguments& x) {
            for (Arguments& group : x.groups) {
                if (group.m == 0) group.remove_tensors();
            }
        });
    }
}

TEST_P(Grouped, OneGroup) {
    expect_right(grouped(), aligned(5, 72, kOnEmulator ? 264 : 4104));
    expect_right(with_ds(), unaligned(70, 45, 20));
}

// A column's elements are contiguous in either layout, so such a group may be taken transposed.
TEST_P(Grouped, SizesZeroAndOne) {
    Problem problem;
    const Families some = thinned(shared(families(Kind::Grouped), 2), 7);
    for (const index_t k : {40, 1, 0}) {
        for (const index_t m : thinned<index_t>({0, 1, 19}, 2)) {
            for (const index_t n : {0, 1, 24}) problem.groups.push_back({.m = m, .n = n, .k = k});
        }
        if (k == 40 || (kOnEmulator && k == 1)) continue;
        for (const Family* family : some) expect_right(*family, problem);
    }
}

TEST_P(Grouped, Random) {
    const int count = kOnEmulator ? 2 : &type() == &f16() ? 30 : 6;
    expect_right_at_random(families(Kind::Grouped), count, kOnEmulator ? 30 : 200);
}

TEST_P(GroupedLists, SeveralHundredGroups) {
    Problem problem;
    for (index_t group = 0; group < (kOnEmulator ? 70 : 450); ++group) {
        problem.groups.push_back(aligned(group % 23, 8 + group % 7 * 8, 16 + group % 5 * 20));
    }
    expect_right(with_ds(), problem);
    if (kOnEmulator) return;
    problem.groups.resize(200);
    for (Problem& group : problem.groups) group = unaligned(group.m, group.n - 3, group.k);
    expect_right(grouped(), problem);
}

TEST_P(GroupedLists, ARefusalNamesTheGroup) {
    const Problem problem{.groups = std::vector(13, ones(8, 8, 8))};
    expect_refused(grouped(), problem, [](Arguments& x) { x.groups[12].k = -5; },
                   {"12", "K ", "-5"});
}

TEST_P(GroupedLists, MustAgreeInLength) {
    namespace device = tensor_operation::device;
    using Row = tensor_layout::gemm::RowMajor;
    using Col = tensor_layout::gemm::ColumnMajor;
    using Op = device::DeviceGroupedGemm<Row, Col, Tuple<Row>, Row, half_t, half_t, Tuple<half_t>,
                                         half_t, Pass, Pass, tensor_operation::element_wise::Add>;
    struct Lists {
        std::vector<const void*> as;
        std::vector<const void*> bs;
        std::vector<std::array<const void*, 1>> dss;
        std::vector<void*> es;
        std::vector<device::GemmDesc> descs;
    };

    const auto check = [](const std::function<void(Lists&)>& change, const Words& words) {
        const auto check_call = [&](const Call& call) {
            const Arguments x = call.trial.arguments();
            Lists lists{{x.a, x.a},
                        {x.b, x.b},
                        {{x.ds[0]}, {x.ds[0]}},
                        {x.e, x.e},
                        {2, {8, 8, 8, 8, 8, 8, {8}}}};
            change(lists);
            const auto argument = static_cast<Op&>(*call.instance.op)
                                      .MakeArgumentPointer(lists.as, lists.bs, lists.dss, lists.es,
                                                           lists.descs, {}, {}, {});
            const Call changed{call.instance, *argument, call.trial};
            if (!words.empty()) {
                EXPECT_TRUE(refuses(changed, words));
            } else if (should_run(call.instance, *argument)) {
                changed.run();
                EXPECT_TRUE(call.trial.outputs_are_untouched());
            }
        };
        for_each_call(named("Add Grouped RC,R>R"), ones(8, 8, 8), [](Arguments&) {}, check_call);
    };
    check([](Lists& lists) { lists.as.pop_back(); }, {"A ", "1", "2"});
    check([](Lists& lists) { lists.bs.resize(3); }, {"B ", "3", "2"});
    check([](Lists& lists) { lists.dss.clear(); }, {"Ds", "0", "2"});
    check([](Lists& lists) { lists.es.clear(); }, {"E ", "0", "2"});
    check([](Lists& lists) { lists.descs[1].stride_Ds_.clear(); }, {"strides", "group 1"});
    check([](Lists& lists) { lists = {}; }, {});  // No groups are no fault.
}

// As the experts of a layer get their tokens.
TEST_P(GroupedLarge, ManyTilesInUnevenGroups) {
    Problem problem;
    for (const index_t m : {700, 0, 33, 1290, 1, 256, 515, 128, 900}) {
        problem.groups.push_back(aligned(m, 1296, 208));
    }
    expect_right_periodic(named("PassThrough Grouped RC>R"), problem);
    if (&type() == &f16()) expect_right_periodic(named("AddAddFastGelu Grouped CR,RR>R"), problem);
}

TEST_P(GroupedLarge, ManyTilesOfEveryDepthAndAlignment) {
    Problem problem;
    for (index_t group = 0; group < 12; ++group) {
        const auto make = group % 3 == 1 ? unaligned : aligned;
        problem.groups.push_back(make(300 + 61 * group, 901 - 50 * group, 1 + group * group * 5));
    }
    expect_right_periodic(named("AddAddFastGelu Grouped CR,RR>R"), problem);
}

}  // namespace
}  // namespace ck::test

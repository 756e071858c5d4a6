// A few problems that between them take every path through the kernels: the set to run under a
// sanitizer, or first after a change.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

CK_TYPED_SUITE(Smoke, GemmTest);

TEST_P(Smoke, WholeTiles) {
    constexpr index_t kSize = kOnEmulator ? 64 : 256;
    for (const Family* family : four_layouts()) {
        expect_right(*family, {.m = kSize, .n = kSize, .k = kSize, .tight = true});
    }
}

TEST_P(Smoke, RaggedWithAlignedStrides) {
    constexpr index_t kSize = kOnEmulator ? 128 : 256;
    for (const Family* family : thinned(four_layouts("AddAddFastGelu", ",RR>R"), 3)) {
        expect_right(*family, {.m = kSize + 13,
                               .n = kSize + 43,
                               .k = 2 * kSize + 21,
                               .stride_multiple = kAligned,
                               .ds = {kBroadcast},
                               .data = Data::Reals,
                               .tight = true});
    }
}

TEST_P(Smoke, Unaligned) {
    const Storage odd{.padding = 2, .offset = 1};
    for (const Family* family : thinned(four_layouts("AddAddFastGelu", ",RR>R"), 3)) {
        expect_right(*family, {.m = 67,
                               .n = 45,
                               .k = 77,
                               .a = odd,
                               .b = odd,
                               .ds = {odd, odd},
                               .e = odd,
                               .tight = true});
    }
}

TEST_P(Smoke, SkinnyAndDeep) {
    constexpr index_t kDepth = kOnEmulator ? 520 : 4104;
    expect_right(fused(), {.m = 5, .n = 72, .k = kDepth, .ds = {kBroadcast}, .tight = true});
    expect_right(fused(), {.m = 72, .n = 8, .k = kDepth, .ds = {kBroadcast, kInPlace}});
}

TEST_P(Smoke, GeneralEpilogue) {
    for (const char* name : {"FiveOperands RC,RRRRR>R", "FiveOperands CR,RCCRC>R"}) {
        expect_right(signatures()[name], {.m = 72,
                                          .n = 40,
                                          .k = 24,
                                          .ds = {kBroadcast, kBroadcast, {}, kInPlace},
                                          .data = Data::Reals,
                                          .tight = true});
    }
}

TEST_P(Smoke, NoDepth) { expect_right(fused(), {.m = 24, .n = 40, .k = 0, .tight = true}); }

TEST_P(Smoke, SeveralTilesForEachMultiprocessor) {
    if (!kOnGpu) GTEST_SKIP() << "needs a GPU";
    expect_right(fused(), {.m = 2400, .n = 2200, .k = 72, .ds = {kBroadcast}, .periodic = true});
}

// Else a kernel that refused everything would pass every test.
TEST_P(Smoke, EveryInstanceTakesSomeProblem) {
    if (std::string_view(CK_GPU_TARGETS).find(';') != std::string_view::npos) {
        GTEST_SKIP() << "some instances are for another of GPU_TARGETS";
    }
    for (const Family* family : four_layouts()) {
        expect_right(*family, {.m = 8, .n = 64, .k = 128});
        if (!kOnEmulator) expect_right(*family, {.m = 256, .n = 256, .k = 128});
    }
    for (const Instance& instance : selected_instances(plain())) {
        EXPECT_TRUE(accepting_.contains(instance.name)) << instance.name;
    }
}

}  // namespace
}  // namespace ck::test

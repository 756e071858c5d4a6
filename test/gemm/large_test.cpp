// Problems that fill a GPU of 132 multiprocessors several times over, or that leave it so empty
// that kernels split K.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

CK_SUITE_FOR(Large, LargeTest, &f16());
CK_SUITE_FOR(TypesLarge, LargeTest, &bf16(), &f32(), &f64(), &i8(), &f8(), &bf8());

// 29 x 15 tiles of 128 x 256: odd counts leave a cluster half empty at each edge.
TEST_P(Large, ManyTilesShortK) {
    expect_right_periodic(fused(), {.m = 3700, .n = 3608, .k = 40, .ds = {kBroadcast}});
}

TEST_P(Large, ManyTilesLongKInPlace) {
    expect_right_periodic(fused(), {.m = 3201,
                                    .n = 2811,
                                    .k = 1100,
                                    .stride_multiple = kAligned,
                                    .ds = {kBroadcast, kInPlace},
                                    .data = Data::Reals});
}

TEST_P(Large, ManyTilesInEveryLayout) {
    for (const Family* family : four_layouts()) {
        expect_right_periodic(*family, {.m = 2168, .n = 2296, .k = 200});
    }
}

TEST_P(Large, ManyTilesUnaligned) {
    expect_right_periodic(fused(), {.m = 2301, .n = 2101, .k = 203, .ds = {kBroadcast}});
}

// Each odd or even pitch, and each start, makes other classes of rows. Some have one row less.
TEST_P(Large, ClassesOfUnalignedRows) {
    for (const index_t spare : {0, 1, 2, 4, 7}) {
        const Storage rows{.offset = (spare + 3) % 8};
        Storage in_place = rows;
        in_place.is_e = true;
        expect_right_periodic(fused(), {.m = 2040 + 3 * spare,
                                        .n = 1528 + spare,
                                        .k = 136,
                                        .ds = {kBroadcast, spare % 2 == 0 ? rows : in_place},
                                        .e = rows,
                                        .tight = true});
    }
}

// Tiles start closer together than their size, so each route must stop short of its neighbour's.
TEST_P(Large, CloselySpacedTiles) {
    for (const char* name : {"AddAddFastGelu RC,RR>R", "AddAddFastGelu RR,RR>R",
                             "AddAddFastGelu RC,CR>R", "FiveOperands RC,RRRRR>R"}) {
        for (const Storage& first : {kBroadcast, Storage{.padding = 1}}) {
            for (const auto& [m, n] : {std::pair{137, 2056}, {40, 17'928}, {1100, 1112}}) {
                expect_right_periodic(named(name),
                                      {.m = m, .n = n, .k = 520, .ds = {first, kInPlace}});
            }
        }
    }
}

// Where two tiles share their loads of A, the second may start any distance beyond the last column.
TEST_P(Large, TilesBeyondARaggedBias) {
    for (const index_t n : {323, 381, 571, 637, 949}) {
        expect_right_periodic(fused(), {.m = 9000, .n = n, .k = 264, .ds = {kBroadcast}});
    }
}

TEST_P(Large, ManyTilesGeneralEpilogue) {
    expect_right_periodic(named("FiveOperands RC,RRRRR>R"),
                          {.m = 2168, .n = 2296, .k = 136, .ds = {{{}, kBroadcast, kInPlace}}});
}

TEST_P(Large, OneRowOrColumnOfTiles) {
    expect_right_periodic(fused(), {.m = 70'001, .n = 24, .k = 72, .ds = {kBroadcast}});
    expect_right_periodic(fused(), {.m = 24, .n = 70'008, .k = 72, .ds = {kBroadcast}});
}

TEST_P(Large, SkinnyWithLongK) {
    for (const index_t few : {1, 7, 16, 33, 64, 130}) {
        const index_t k = 4096 + 72 * few;
        const Data data = few % 2 == 0 ? Data::Integers : Data::Reals;
        expect_right_periodic(fused(),
                              {.m = few, .n = 392, .k = k, .ds = {kBroadcast}, .data = data});
        expect_right_periodic(fused(), {.m = 392,
                                        .n = few,
                                        .k = k,
                                        .stride_multiple = kAligned,
                                        .ds = {kBroadcast, kInPlace},
                                        .data = data});
    }
}

TEST_P(Large, SkinnyWithLongKInEveryLayout) {
    for (const Family* family : four_layouts()) {
        expect_right_periodic(*family, {.m = 16, .n = 2056, .k = 2056});
        expect_right_periodic(*family, {.m = 136, .n = 24, .k = 8195, .stride_multiple = kAligned});
        expect_right_periodic(*family, {.m = 9, .n = 131, .k = 4099});
    }
}

TEST_P(TypesLarge, ManyTilesAligned) {
    expect_right_periodic(plain(), {.m = 2168, .n = 2304, .k = 656});
    for (const Family* family : shared(four_layouts("AddAddFastGelu", ",RR>R"), 4)) {
        expect_right_periodic(*family, {.m = 2101,
                                        .n = 2072,
                                        .k = 139,
                                        .stride_multiple = kAligned,
                                        .ds = {kBroadcast, kInPlace}});
    }
}

TEST_P(TypesLarge, ManyTilesUnaligned) {
    expect_right_periodic(fused(), {.m = 2101, .n = 2101, .k = 203, .ds = {kBroadcast}});
}

TEST_P(TypesLarge, SkinnyWithLongK) {
    for (const index_t few : {1, 16, 64, 130}) {
        const index_t k = 4096 + 80 * few;
        const Data data = few % 2 == 0 ? Data::Reals : Data::Integers;
        expect_right_periodic(fused(),
                              {.m = few, .n = 400, .k = k, .ds = {kBroadcast}, .data = data});
    }
    for (const Family* family : four_layouts()) {
        expect_right_periodic(*family, {.m = 136, .n = 24, .k = 8195, .stride_multiple = kAligned});
    }
}

CK_SUITE_FOR(ScaledLarge, LargeTest, &i8(), &f8());

TEST_P(ScaledLarge, ByRowAndColumn) {
    expect_right_periodic(
        named(&type() == &f8() ? "MultiplyMultiply SplitK RC,RC>R f8*f8,f32,f32>bf16"
                               : "MultiplyMultiply RC,RC>R i8*i8,f32,f32>bf16"),
        {.m = 2168, .n = 2304, .k = 528, .ds = {kBroadcast, kBroadcast}});
}

TEST_P(ScaledLarge, WithABiasAndRaggedTiles) {
    for (const index_t n : {1096, 1099}) {
        expect_right_periodic(
            named(&type() == &f8() ? "DequantiseAddFastGelu RC,CRR>R f8*f8,f32,f32,bf16>bf16"
                                   : "DequantiseAddFastGelu RC,RCR>R i8*i8,f32,f32,bf16>bf16"),
            {.m = 4101, .n = n, .k = 144, .ds = {kBroadcast, kBroadcast, kBroadcast}});
    }
}

TEST_P(ScaledLarge, IntoEightBits) {
    expect_right_periodic(named(&type() == &f8() ? "MultiplyAdd RC,RR>R f8*f8,f32,f32>f8"
                                                 : "Add_Activation_Mul_Clamp RC,R>R i8*i8,i32>i8"),
                          {.m = 2168, .n = 2304, .k = 272, .ds = {kBroadcast, kBroadcast}});
}

TEST_P(Large, ManyTilesOfMixedFactors) {
    expect_right_periodic(named("PassThrough RC>R f16*f8>f16"), {.m = 2168, .n = 2304, .k = 272});
    expect_right_periodic(named("AddRelu RR,R>R f16*i8,f16>f16"),
                          {.m = 33, .n = 4099, .k = 2051, .ds = {kBroadcast}});
}

TEST_P(Large, QuantisedWeightsInEveryLayout) {
    for (const char* layouts : {"RR", "RC", "CR", "CC"}) {
        for (const char* types : {"f16*i8", "f16*f8"}) {
            const Family& family =
                named(std::string("PassThrough ") + layouts + ">R " + types + ">f16");
            expect_right_periodic(family, {.m = 3, .n = 1040, .k = 2096});
            expect_right_periodic(family, {.m = 72, .n = 8720, .k = 1168});
            expect_right_periodic(family, {.m = 17, .n = 1027, .k = 2051});
        }
    }
}

}  // namespace
}  // namespace ck::test

// Maps of every functor, type and shape, on every instance.
#include "map/map_trial.hpp"

namespace ck::test {
namespace {

using core::Map;

MapCase random_case(Dice& dice, int room) {
    MapCase map{dice.one_in(4) ? map_functor("PassThrough") : dice.one_of(map_functors()), {}, {}};
    for (int rank = dice.from(1, 8); rank > 0; --rank) {
        map.lengths.push_back(std::min(room, dice.one_of({1, 2, 3, 5, 8, 9, 16, 17, 24, 64, 77})));
        room /= static_cast<int>(map.lengths.back());
    }
    const Order order = dice.order(map.lengths.size());
    const bool is_tidy = dice.one_in(2);
    const ElementType usual = dice.one_of({F16, BF16, F32});
    const int count = Map::kD0 + operand_count(map.functor.steps);
    for (int tensor = 0; tensor < count; ++tensor) {
        Order own = dice.one_in(3) ? dice.shuffled(order) : order;
        if (tensor != Map::kY && dice.one_in(2)) {
            std::erase_if(own, [&](int /*axis*/) { return dice.one_in(3); });
        }
        map.tensors.push_back({dice.one_in(3) ? dice.one_of(kEveryType) : usual,
                               {strides_for(map.lengths, own, is_tidy ? 0 : dice.one_of({0, 1, 8})),
                                is_tidy ? 0 : dice.one_of({0, 0, 1, 2})}});
    }
    if (dice.one_in(5)) {
        map.in_place = dice.from(Map::kX, count - 1);
        // Now, since the types choose the instances.
        map.tensors.at(*map.in_place) = map.tensors[Map::kY];
    }
    map.seed = dice.below(1000);
    map.has_specials = dice.one_in(4);
    map.tight = dice.one_in(2);
    return map;
}

class Maps : public MapTest {
  protected:
    /// The first row is the result, with the sign of each zero, and the others are the inputs.
    void expect_results(std::string_view functor, ElementType type,
                        const std::vector<std::vector<double>>& rows) {
        MapCase map = case_of(functor, type, {std::ssize(rows[0])}, {{0}});
        map.values = rows;
        expect_right(map.family(), map, [&](const Call& call) {
            call.run();
            DeviceTensor& y = call.trial.y();
            y.download();
            for (long_index_t i = 0; i < std::ssize(rows[0]); ++i) {
                if (rows[0][i] != 0) continue;
                EXPECT_EQ(std::signbit(y.downloaded({0, 0, i})), std::signbit(rows[0][i]))
                    << functor << ", element " << i;
            }
        });
    }
};

TEST_F(Maps, Smoke) {
    for (const ElementType type : {F16, F32, F64, I8}) {
        expect_right(case_of("AddRelu", type, {19, 40}, {{0, 1}, {0, 1}, {1}}));
        expect_right(case_of("AddRelu", type, {19, 13}, {{0, 1}, {0, 1}, {1}}));
        expect_right(case_of("Scale", type, {24, 19}, {{1, 0}, {0, 1}}));
    }
}

TEST_F(Maps, FollowEveryFunctorsFormula) {
    for (const MapFunctor& functor : map_functors()) {
        for (const ElementType type : {F16, BF16, F32, F64})
            expect_right(case_of(functor.name, type, {333}, {{0}}));
    }
}

TEST_F(Maps, TakeEveryTypeInEveryPlace) {
    for (const ElementType type : kEveryType) {
        for (const int tensor : {Map::kY, Map::kX, Map::kD0}) {
            MapCase map = case_of("Bilinear", F32, {5, 40}, {{0, 1}, {0, 1}, {1}});
            map.tensors[tensor].type = type;
            expect_right(map);
        }
    }
}

TEST_F(Maps, BroadcastAlongRowsAndColumnsOfAnyLength) {
    for (const long_index_t columns : {1, 2, 3, 7, 8, 12, 64, 197, 520, 2051}) {
        for (const long_index_t rows :
             {1L, 7L, 8L, 9L, (kOnEmulator ? 9000 : 300000) / columns + 1}) {
            for (const Order& bias : {Order{0}, Order{1}, Order{}}) {
                expect_right(case_of("Add", F16, {rows, columns}, {{0, 1}, {0, 1}, bias}));
            }
            expect_right(case_of("Subtract", F32, {rows, columns}, {{0, 1}, {1}, {0, 1}}));
        }
    }
}

TEST_F(Maps, ChangeTheLayoutOfImages) {
    const Order nchw{0, 1, 2};
    const Order nhwc{0, 2, 1};
    for (const long_index_t channels : {1, 3, 5, 8, 20, 72}) {
        for (const long_index_t pixels : {4, 49, 64, 196}) {
            for (const char* name : {"PassThrough", "Scale"}) {
                const ElementType type = dice_.one_of({I8, F16, F16, F32});
                expect_right(case_of(name, type, {2, channels, pixels}, {nhwc, nchw}));
                expect_right(case_of(name, type, {2, channels, pixels}, {nchw, nhwc}));
            }
        }
    }
    expect_right(case_of("Add", F16, {2, 40, 72}, {nhwc, nhwc, nchw}));
    expect_right(case_of("NormalizeInInfer", BF16, {2, 40, 72}, {nhwc, nchw, {1}}));
}

TEST_F(Maps, TransposePlanesOfSeveralTiles) {
    const long_index_t many = kOnEmulator ? 1 : 40;
    for (const Numbers& lengths : {Numbers{many, 3, 3001},
                                   {many, 3001, 5},
                                   {many, 67, 401},
                                   {many, 400, 136},
                                   {many, 17, 700}}) {
        for (const ElementType type : {I8, BF16, F32}) {
            MapCase map = case_of(type == BF16 ? "Scale" : "PassThrough", type, lengths,
                                  {{0, 2, 1}, {0, 1, 2}});
            if (dice_.one_in(2))
                map.tensors[Map::kY].placement = {
                    strides_for(lengths, {0, 2, 1}, dice_.one_of({0, 3})), dice_.below(4)};
            expect_right(map);
        }
    }
}

/// Wide accesses must not reach beyond the first or the last element.
TEST_F(Maps, TransposePlanesAtEveryAlignment) {
    for (const Numbers& lengths : {Numbers{2, 150, 49}, {1, 21, 301}, {2, 333, 6}, {1, 64, 160}}) {
        for (const ElementType type : {I8, F16, F32}) {
            for (int offset = 0; offset < 16; offset += kOnEmulator ? 5 : 1) {
                MapCase map = case_of("PassThrough", type, lengths, {{0, 2, 1}, {0, 1, 2}});
                map.tensors[Map::kX].placement = {
                    strides_for(lengths, {0, 1, 2}, dice_.one_of({0, 0, 1, 8})), offset};
                map.tensors[Map::kY].placement = {
                    strides_for(lengths, {0, 2, 1}, dice_.one_of({0, 0, 3})), dice_.below(16)};
                expect_right(map);
            }
        }
    }
}

TEST_F(Maps, TakeRowsAtEveryAlignment) {
    const Numbers lengths{2, 5, 43};
    for (int offset = 0; offset < 8; ++offset) {
        for (const char* name : {"PassThrough", "Add"}) {
            MapCase map =
                case_of(name, dice_.one_of({F16, BF16, F32}), lengths, {{0, 1, 2}, {1, 0, 2}, {2}});
            map.tensors[Map::kY].placement = {strides_for(lengths, {0, 1, 2}, offset), offset};
            expect_right(map);
        }
    }
}

/// Enough for a thread to take several runs of the same channels.
TEST_F(Maps, NormalizeManyPixelsByChannel) {
    const long_index_t elements = kOnEmulator ? 70'000 : 1'200'000;
    for (const ElementType type : {F16, F32}) {
        for (const long_index_t channels : {3, 40}) {
            expect_right(case_of("NormalizeInInfer", type, {elements / channels + 1, channels},
                                 {{0, 1}, {0, 1}, {1}}));
        }
        expect_right(case_of("NormalizeInInfer", type, {elements / 245, 5, 49},
                             {{0, 1, 2}, {0, 1, 2}, {1}}));
    }
}

TEST_F(Maps, Random) {
    for_random_cases(kOnEmulator ? 150 : 500, [&](Dice& dice, bool is_small) {
        const MapCase map = random_case(dice, kOnEmulator || is_small ? 3000 : 30000);
        expect_right_then_spoil(map.family(), map, dice);
    });
}

TEST_F(Maps, TakeOneElementOrMillions) {
    for (const long_index_t length : {1, 2049, kOnEmulator ? 20'011 : 2'000'003}) {
        expect_right(case_of("MultiplyAdd", F16, {length}, {{0}}));
    }
}

TEST_F(Maps, KeepSpecialValuesAndFindExactResults) {
    constexpr double kInf = HUGE_VAL;
    for (const ElementType type : {F16, F32, F64}) {
        expect_results(
            "UnarySqrt", type,
            {{0, -0.0, kInf, NAN, NAN, 7, 0x1p-12}, {0, -0.0, kInf, -1, NAN, 49, 0x1p-24}});
        expect_results("UnaryDivide", type,
                       {{-0.0, 0, -kInf, NAN, -3, 41}, {0, -0.0, kInf, NAN, 21, -287}});
        expect_results("Max", type, {{NAN, NAN, kInf}, {NAN, 1, kInf}, {1, NAN, 0}});
        expect_results("Min", type, {{NAN, NAN, -kInf}, {NAN, 1, 0}, {1, NAN, -kInf}});
        expect_results("Sigmoid", type, {{0, 0.5, 1, NAN}, {-kInf, 0, kInf, NAN}});
        expect_results("Gelu", type, {{kInf, 60000, -0.0, NAN}, {kInf, 60000, -60000, NAN}});
        expect_results("Bilinear(2, 0)", type, {{16}, {8}, {NAN}});
    }
    expect_results("Add", BF16, {{260, 256}, {256, 256}, {3, 1}});
    expect_results("Add", I8, {{127, -128}, {100, -100}, {100, -100}});
    expect_results("Add", I32, {{16'777'219, INT32_MAX}, {16'777'217, INT32_MAX}, {2, 1}});
}

TEST_F(Maps, WriteNothingIfALengthIsZero) {
    const MapCase map = case_of("Add", F16, {5, 0}, {{0, 1}});
    expect_right(map);
    expect_right_after(map.family(), map, &MapArguments::remove_tensors);
}

TEST_F(Maps, NameWhatIsWrong) {
    const MapCase good = case_of("Add", F32, {5, 1, 8}, {{0, 1, 2}});
    const auto expect_named = [&](const Change& change, const Words& words) {
        expect_refused(good.family(), good, change, words);
    };
    expect_named([](Map& map) { map.axes[0].length = -5; }, {"length", "-5"});
    expect_named([](Map& map) { map.axes[0].strides[Map::kD0] = -8; }, {"input 1", "-8"});
    expect_named([](Map& map) { map.data[Map::kX] = static_cast<char*>(map.data[Map::kX]) + 2; },
                 {"input 0", "element size"});
    expect_named([](Map& map) { map.axes[0].length = map.axes[2].length = INT32_MAX; },
                 {"elements", "limit"});
    // That dimension has length 1.
    expect_right_after(good.family(), good, [](Map& map) { map.axes[1].strides[Map::kD0] = -7; });
    expect_null_named(
        good.family(), good, [](Map& map) { map.data[Map::kY] = nullptr; }, "the output");
}

TEST(MapListing, HasNamedKernelsBehindInstanceZero) {
    expect_a_proper_list(case_of("Add", F16, {1}, {{0}}).family().instances, 1);
}

}  // namespace
}  // namespace ck::test

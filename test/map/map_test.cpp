// Maps of every functor, type and shape, on every instance.
#include <numeric>

#include "map/map_check.hpp"

namespace ck::test {
namespace {

using core::Map;
using Order = std::vector<int>;

/// All tensors have one type, and those after the last of `orders` repeat it.
MapCase case_of(const MapFunctor& functor, ElementType type, const Numbers& lengths,
                const std::vector<Order>& orders) {
    MapCase map{functor, lengths, {}};
    for (int tensor = 0; tensor < Map::kD0 + operand_count(functor.steps); ++tensor) {
        map.tensors.push_back(
            {type,
             {strides_for(lengths, orders[std::min<std::size_t>(tensor, orders.size() - 1)])}});
    }
    return map;
}

class Maps : public DeviceTest {
  protected:
    MapCase random_case() {
        MapCase map{map_functors()[pick(0, static_cast<int>(map_functors().size()) - 1)], {}, {}};
        if (pick(0, 3) == 0) map.functor = map_functor("PassThrough");
        int room = kOnEmulator ? 3000 : 30000;
        for (int rank = pick(1, 8); rank > 0; --rank) {
            map.lengths.push_back(std::min(room, pick({1, 2, 3, 5, 8, 9, 16, 17, 24, 64, 77})));
            room /= static_cast<int>(map.lengths.back());
        }
        Order order(map.lengths.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, random_);
        const bool is_tidy = pick(0, 1) == 0;
        const ElementType usual = pick({F16, BF16, F32});
        for (int tensor = 0; tensor < Map::kD0 + operand_count(map.functor.steps); ++tensor) {
            Order own = order;
            if (pick(0, 2) == 0) std::ranges::shuffle(own, random_);
            if (tensor != Map::kY && pick(0, 1) == 0)
                std::erase_if(own, [&](int) { return pick(0, 2) == 0; });
            map.tensors.push_back(
                {pick(0, 2) > 0 ? usual : kEveryType[pick(0, kEveryType.size() - 1)],
                 {strides_for(map.lengths, own, is_tidy ? 0 : pick({0, 1, 8})),
                  is_tidy ? 0 : pick({0, 0, 1, 2})}});
        }
        return map;
    }
};

TEST_F(Maps, Smoke) {
    for (const ElementType type : {F16, F32, F64, I8}) {
        expect_right(case_of(map_functor("AddRelu"), type, {19, 40}, {{0, 1}, {0, 1}, {1}}));
        expect_right(case_of(map_functor("AddRelu"), type, {19, 13}, {{0, 1}, {0, 1}, {1}}));
        expect_right(case_of(map_functor("Scale"), type, {24, 19}, {{1, 0}, {0, 1}}));
    }
}

TEST_F(Maps, FollowEveryFunctorsFormula) {
    for (const MapFunctor& functor : map_functors()) {
        for (const ElementType type : {F16, BF16, F32, F64})
            expect_right(case_of(functor, type, {333}, {{0}}));
    }
}

TEST_F(Maps, TakeEveryTypeInEveryPlace) {
    for (const ElementType type : kEveryType) {
        for (const int tensor : {Map::kY, Map::kX, Map::kD0}) {
            MapCase map = case_of(map_functor("Bilinear"), F32, {5, 40}, {{0, 1}, {0, 1}, {1}});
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
                expect_right(
                    case_of(map_functor("Add"), F16, {rows, columns}, {{0, 1}, {0, 1}, bias}));
            }
            expect_right(
                case_of(map_functor("Subtract"), F32, {rows, columns}, {{0, 1}, {1}, {0, 1}}));
        }
    }
}

TEST_F(Maps, ChangeTheLayoutOfImages) {
    const Order nchw{0, 1, 2};
    const Order nhwc{0, 2, 1};
    for (const long_index_t channels : {1, 3, 5, 8, 20, 72}) {
        for (const long_index_t pixels : {4, 49, 64, 196}) {
            for (const char* name : {"PassThrough", "Scale"}) {
                const ElementType type = pick({I8, F16, F16, F32});
                expect_right(case_of(map_functor(name), type, {2, channels, pixels}, {nhwc, nchw}));
                expect_right(case_of(map_functor(name), type, {2, channels, pixels}, {nchw, nhwc}));
            }
        }
    }
    expect_right(case_of(map_functor("Add"), F16, {2, 40, 72}, {nhwc, nhwc, nchw}));
    expect_right(case_of(map_functor("NormalizeInInfer"), BF16, {2, 40, 72}, {nhwc, nchw, {1}}));
}

TEST_F(Maps, TransposePlanesOfSeveralTiles) {
    const long_index_t many = kOnEmulator ? 1 : 40;
    for (const Numbers& lengths : {Numbers{many, 3, 3001},
                                   {many, 3001, 5},
                                   {many, 67, 401},
                                   {many, 400, 136},
                                   {many, 17, 700}}) {
        for (const ElementType type : {I8, BF16, F32}) {
            MapCase map = case_of(map_functor(type == BF16 ? "Scale" : "PassThrough"), type,
                                  lengths, {{0, 2, 1}, {0, 1, 2}});
            if (pick(0, 1) == 0)
                map.tensors[Map::kY].placement = {strides_for(lengths, {0, 2, 1}, pick({0, 3})),
                                                  pick(0, 3)};
            expect_right(map);
        }
    }
}

TEST_F(Maps, TakeRowsAtEveryAlignment) {
    const Numbers lengths{2, 5, 43};
    for (int offset = 0; offset < 8; ++offset) {
        for (const char* name : {"PassThrough", "Add"}) {
            MapCase map = case_of(map_functor(name), pick({F16, BF16, F32}), lengths,
                                  {{0, 1, 2}, {1, 0, 2}, {2}});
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
            expect_right(case_of(map_functor("NormalizeInInfer"), type,
                                 {elements / channels + 1, channels}, {{0, 1}, {0, 1}, {1}}));
        }
        expect_right(case_of(map_functor("NormalizeInInfer"), type, {elements / 245, 5, 49},
                             {{0, 1, 2}, {0, 1, 2}, {1}}));
    }
}

TEST_F(Maps, TakeAnyRankStridesAndOffsets) {
    for (int round = 0; round < (kOnEmulator ? 150 : 500) && !HasFailure(); ++round)
        expect_right(random_case());
}

TEST_F(Maps, TakeOneElementOrMillions) {
    for (const long_index_t length : {1, 2049, kOnEmulator ? 20'011 : 2'000'003}) {
        expect_right(case_of(map_functor("MultiplyAdd"), F16, {length}, {{0}}));
    }
}

TEST_F(Maps, RunInPlaceAndAreTimedWithoutChangingTheResult) {
    for (const bool timed : {false, true}) {
        for (const long_index_t columns : {40, 41}) {
            MapCase map = case_of(map_functor("Add"), F32, {30, columns}, {{0, 1}, {0, 1}, {1}});
            map.in_place = true;
            map.config = {nullptr, timed, 0, 1, 2};
            expect_right(map);
        }
    }
}

/// What each instance makes of a few values in a row.
void expect_results(const MapFunctor& functor, ElementType type,
                    const std::vector<std::vector<double>>& rows) {
    const auto count = std::ssize(rows.front());
    Map map = case_of(functor, type, {count}, {{0}}).problem();
    std::vector<Elements> memory;
    for (const std::vector<double>& row : rows) {
        Elements& elements = memory.emplace_back(type, count);
        for (long_index_t i = 0; i < count; ++i) elements.set(i, row[i]);
        elements.upload();
        map.data[memory.size() - 1] = elements.on_device();
    }
    const Elements y(type, count);
    map.data[Map::kY] = y.on_device();
    for_each_taker(subjects_of(core::map_instances(map.types)), map,
                   [&](const Subject<Map>& subject) {
                       y.upload();
                       subject.run(map, {});
                       EXPECT_TRUE(y.downloaded().equals(memory.front())) << functor.name;
                   });
}

// The first row is the result, and the others are the inputs.
TEST_F(Maps, KeepSpecialValuesAndFindExactResults) {
    constexpr double kInf = HUGE_VAL;
    for (const ElementType type : {F16, F32, F64}) {
        expect_results(
            map_functor("UnarySqrt"), type,
            {{0, -0.0, kInf, NAN, NAN, 7, 0x1p-12}, {0, -0.0, kInf, -1, NAN, 49, 0x1p-24}});
        expect_results(map_functor("UnaryDivide"), type,
                       {{-0.0, 0, -kInf, NAN, -3, 41}, {0, -0.0, kInf, NAN, 21, -287}});
        expect_results(map_functor("Max"), type, {{NAN, NAN, kInf}, {NAN, 1, kInf}, {1, NAN, 0}});
        expect_results(map_functor("Min"), type, {{NAN, NAN, -kInf}, {NAN, 1, 0}, {1, NAN, -kInf}});
        expect_results(map_functor("Sigmoid"), type, {{0, 0.5, 1, NAN}, {-kInf, 0, kInf, NAN}});
        expect_results(map_functor("Gelu"), type,
                       {{kInf, 60000, -0.0, NAN}, {kInf, 60000, -60000, NAN}});
        expect_results(map_functor("Bilinear(2, 0)"), type, {{16}, {8}, {NAN}});
    }
    expect_results(map_functor("Add"), BF16, {{260, 256}, {256, 256}, {3, 1}});
    expect_results(map_functor("Add"), I8, {{127, -128}, {100, -100}, {100, -100}});
    expect_results(map_functor("Add"), I32,
                   {{16'777'219, INT32_MAX}, {16'777'217, INT32_MAX}, {2, 1}});
}

TEST_F(Maps, WriteNothingIfALengthIsZero) {
    const Map map = case_of(map_functor("Add"), F16, {5, 0}, {{0, 1}}).problem();
    for (const Subject<Map>& subject : subjects_of(core::map_instances(map.types))) {
        EXPECT_NO_THROW(subject.run(map, {}));
    }
}

TEST_F(Maps, NameWhatIsWrong) {
    const Map good = case_of(map_functor("Add"), F32, {5, 1, 8}, {{0, 1, 2}}).problem();
    const auto subjects = subjects_of(core::map_instances(good.types));
    EXPECT_TRUE(throws([&] { subjects.front().run(good, {}); }, {"the output", "null"}));

    Map map = good;
    map.axes[0].length = -5;
    expect_refused(subjects, map, {"length", "-5"});
    map = good;
    map.axes[1].strides[Map::kD0] = -7;
    EXPECT_EQ(subjects.front().refusal(map), "") << "that dimension has length 1";
    map.axes[0].strides[Map::kD0] = -8;
    expect_refused(subjects, map, {"input 1", "-8"});
    map = good;
    alignas(float) std::byte bytes[8];
    map.data[Map::kX] = bytes + 2;
    expect_refused(subjects, map, {"input 0", "element size"});
}

}  // namespace
}  // namespace ck::test

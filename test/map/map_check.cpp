#include "map/map_check.hpp"

#include "support/functors.hpp"

namespace ck::test {
namespace {

/// Eighths up to 4, which every formula takes as any of its inputs.
void fill(Elements& elements, std::mt19937& random) {
    for (long_index_t i = 0; i < elements.count(); ++i)
        elements.set(i, (static_cast<int>(random() % 65) - 32) / 8.0);
}

std::string describe(const MapCase& map) {
    std::string text = map.functor.name + " over " + testing::PrintToString(map.lengths);
    for (const MapTensor& tensor : map.tensors) {
        text += std::string(", ") + core::facts_of(tensor.type).name + " " +
                testing::PrintToString(tensor.placement.strides) + " + " +
                std::to_string(tensor.placement.misalignment);
    }
    return text;
}

struct Range {
    double low;
    double high;
};

/// For each element of y's memory.
std::vector<Range> ranges_of(const MapCase& map, const std::vector<Elements>& memory) {
    const Elements& y = memory[core::Map::kY];
    std::vector<Range> ranges;
    ranges.reserve(y.count());
    for (long_index_t i = 0; i < y.count(); ++i) ranges.push_back({y[i], y[i]});
    for_each_place(map.lengths, [&](const Numbers& index) {
        const auto input = [&](std::size_t tensor) {
            return memory[map.in_place && tensor == core::Map::kX ? 0 : tensor]
                         [map.tensors[tensor].placement.offset(index)];
        };
        Operands ds;
        for (std::size_t tensor = core::Map::kD0; tensor < map.tensors.size(); ++tensor)
            ds[tensor - core::Map::kD0] = input(tensor);
        const Estimate result = map.functor.formula(input(core::Map::kX), ds);
        ranges[map.tensors[core::Map::kY].placement.offset(index)] = {
            rounded(result.value - result.error, y.type()),
            rounded(result.value + result.error, y.type())};
    });
    return ranges;
}

}  // namespace

const std::vector<MapFunctor>& map_functors() {
    static const auto kFunctors = [] {
        std::vector<MapFunctor> list;
        const auto add = [&](auto functor, Formula formula, const char* variant = "") {
            list.push_back(
                {std::string(functor.name) + variant, functor.GetSteps().epilogue, formula});
        };
        for_each_headline_functor(add);
        for_each_other_functor(add);
        for_each_derived_functor(add);
        for_each_extended_functor(add);
        return list;
    }();
    return kFunctors;
}

const MapFunctor& map_functor(std::string_view name) {
    return map_functors().at(std::ranges::find(map_functors(), name, &MapFunctor::name) -
                             map_functors().begin());
}

core::Map MapCase::problem() const {
    core::Map map{.steps = functor.steps, .rank = static_cast<int>(lengths.size())};
    for (std::size_t tensor = 0; tensor < tensors.size(); ++tensor) {
        map.types.tensors[tensor] = tensors[tensor].type;
        for (int i = 0; i < map.rank; ++i) {
            map.axes[i].length = lengths[i];
            map.axes[i].strides[tensor] = tensors[tensor].placement.strides[i];
        }
    }
    return map;
}

void expect_right(const MapCase& map) {
    expect_right(map, subjects_of(core::map_instances(map.problem().types)));
}

void expect_right(const MapCase& map, const Subjects<core::Map>& subjects) {
    SCOPED_TRACE(describe(map));
    std::mt19937 random(map.lengths.size());
    core::Map problem = map.problem();
    std::vector<Elements> memory;
    for (const auto& [type, placement] : map.tensors) {
        const std::size_t tensor = memory.size();
        Elements& elements = memory.emplace_back(type, placement.room_for(map.lengths));
        if (tensor != core::Map::kY || map.in_place) fill(elements, random);
        elements.upload();
        problem.data[tensor] = elements.on_device(placement.start());
    }
    if (map.in_place) problem.data[core::Map::kX] = problem.data[core::Map::kY];
    const std::vector<Range> ranges = ranges_of(map, memory);

    const Elements& y = memory[core::Map::kY];
    for_each_taker(subjects, problem, [&](const Subject<core::Map>& subject) {
        y.upload();
        subject.run(problem, map.config);
        const Elements result = y.downloaded();
        for (long_index_t i = 0; i < result.count(); ++i) {
            const auto [low, high] = ranges[i];
            const double value = result[i];
            if (std::isnan(low) ? std::isnan(value) : value >= low && value <= high) continue;
            FAIL() << "element " << i << " is " << value << ", not in [" << low << ", " << high
                   << "]";
        }
    });
}

}  // namespace ck::test

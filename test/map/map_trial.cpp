#include "map/map_trial.hpp"

#include <span>
#include <sstream>

#include "support/functors.hpp"
#include "support/products.hpp"

namespace ck::test {

using core::Map;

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

ProblemFamily<Map> MapCase::family() const {
    return core_family<Map>(functor.name,
                            [types = problem().types] { return core::map_instances(types); });
}

MapCase case_of(std::string_view functor, ElementType type, const Numbers& lengths,
                const std::vector<Order>& orders) {
    MapCase map{map_functor(functor), lengths, {}};
    for (int tensor = 0; tensor < Map::kD0 + operand_count(map.functor.steps); ++tensor) {
        const Order& order = orders[std::min<std::size_t>(tensor, orders.size() - 1)];
        map.tensors.push_back({type, {strides_for(lengths, order)}});
    }
    return map;
}

void MapArguments::expose(Spoiler& spoiler) {
    for (Axis& axis : std::span(axes, rank)) {
        spoiler.add(axis.length, axis.strides[kY], axis.strides[kX], axis.strides[kD0]);
    }
}

MapTrial::MapTrial(const ProblemFamily<Map>& /*family*/, MapCase map) : map_(std::move(map)) {
    if (map_.in_place) map_.tensors.at(*map_.in_place) = map_.tensors[Map::kY];
    for (int index = 0; index < std::ssize(map_.tensors); ++index) {
        if (index == map_.in_place) continue;
        const auto& [type, placement] = map_.tensors[index];
        const bool is_input = index != Map::kY;
        const auto shape = placement.shape(map_.lengths, map_.tight && is_input);
        const auto fill = is_input        ? fill_of(index)
                          : map_.in_place ? fill_of(*map_.in_place)
                                          : nullptr;
        tensors_.try_emplace(index, number_type(type), shape, fill, one_row_of(map_.lengths));
        if (is_input) add_input(tensors_.at(index));
    }
    add_output(y(), "y", [this] { return bounds(); });
}

DeviceTensor::Fill MapTrial::fill_of(int index) const {
    if (!map_.values.empty()) {
        return [=, this](Place place) { return map_.values[index][place.column]; };
    }
    // Eighths up to 4, which every formula takes as any of its inputs.
    const std::uint64_t seed = std::uint64_t{map_.seed} * 16 + index;
    const auto eighths = [=](Place place) { return std::rint(32 * noise(seed, place)) / 8; };
    if (!map_.has_specials) return eighths;
    return with_specials(eighths, seed, number_type(map_.tensors[index].type),
                         one_row_of(map_.lengths).columns);
}

MapArguments MapTrial::arguments() const {
    MapArguments arguments{map_.problem()};
    for (int index = 0; index < std::ssize(map_.tensors); ++index) {
        arguments.data[index] = tensor(index).data();
    }
    return arguments;
}

Pattern<Bounds> MapTrial::bounds() const {
    const NumberType& type = tensor(Map::kY).type();
    std::vector<const DeviceTensor*> inputs;
    for (int index = Map::kX; index < std::ssize(map_.tensors); ++index) {
        inputs.push_back(&tensor(index));
    }
    return {one_row_of(map_.lengths), [&](Place place) {
                if (!map_.values.empty()) return rounded_bounds(map_.values[0][place.column], type);
                Operands ds;
                for (std::size_t d = 1; d < inputs.size(); ++d)
                    ds[d - 1] = inputs[d]->initial(place);
                return rounded_bounds(map_.functor.formula(inputs[0]->initial(place), ds), type);
            }};
}

std::string MapTrial::description() const {
    std::ostringstream text;
    text << map_.functor.name << " over " << testing::PrintToString(map_.lengths);
    for (const auto& [index, one] : tensors_) text << ", " << one.type().name << ' ' << one;
    if (map_.in_place) text << ", tensor " << *map_.in_place << " is y";
    text << (map_.has_specials ? ", specials" : "");
    return text.str();
}

}  // namespace ck::test

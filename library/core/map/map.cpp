#include "core/map/map.hpp"

#include <numeric>

#include "core/limits.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

using Axis = Map::Axis;

constexpr std::array<const char*, Map::kTensorCount> kNames{
    "the output", "input 0", "input 1", "input 2", "input 3", "input 4", "input 5"};

/// Calls `visit(tensor)` for y and for each input that can reach it.
template <class Visit>
void for_each_used(const Map& map, Visit visit) {
    visit(Map::kY);
    visit(Map::kX);
    int ds[kMaxOperands];
    std::iota(std::begin(ds), std::end(ds), int{Map::kD0});
    Epilogue steps = map.steps;
    drop_idle_steps(steps, ds);
    std::for_each_n(ds, operand_count(steps), visit);
}

Fault bad_lengths(const Map& map) {
    double elements = 1;
    for (const Axis& axis : axes_of(map)) {
        if (Fault fault = bad_size("a length", axis.length)) return fault;
        elements *= static_cast<double>(axis.length);
    }
    if (elements <= static_cast<double>(kMaxBytes)) return {};
    return Refusal{
        concat("the lengths give ", elements, " elements, but the limit is ", kMaxBytes)};
}

Fault bad_tensor(const Map& map, int tensor) {
    for (const Axis& axis : axes_of(map)) {
        if (axis.length == 1) continue;
        if (Fault fault = bad_stride(kNames.at(tensor), axis.strides[tensor], kMaxIndex))
            return fault;
    }
    return bad_memory(kNames.at(tensor), map.data[tensor], map.types.tensors[tensor],
                      span_of<double>(map, tensor));
}

void drop_unread_inputs(Map& map) {
    int kept = 0;
    for_each_used(map, [&](int tensor) {
        map.types.tensors[kept] = map.types.tensors[tensor];
        map.data[kept] = map.data[tensor];
        for (Axis& axis : std::span(map.axes, map.rank)) axis.strides[kept] = axis.strides[tensor];
        ++kept;
    });
    int unused[kMaxOperands]{};
    drop_idle_steps(map.steps, unused);
}

bool continues(const Axis& inner, const Axis& outer, int tensors) {
    return std::equal(
        inner.strides, inner.strides + tensors, outer.strides,
        [&](long_index_t near, long_index_t far) { return far == inner.length * near; });
}

/// Stride 0 ranks last: nothing is gained by reading one element many times in a row.
bool is_closer(const Axis& a, const Axis& b, int tensor) {
    return a.strides[tensor] != 0 &&
           (b.strides[tensor] == 0 || a.strides[tensor] < b.strides[tensor]);
}

}  // namespace

Result<Map> simplify(Map map) {
    Fault fault = bad_lengths(map);
    if (!fault && writes_nothing(map)) return map;
    for_each_used(map, [&](int tensor) {
        if (!fault) fault = bad_tensor(map, tensor);
    });
    if (fault) return *std::move(fault);
    drop_unread_inputs(map);
    put_in_order(map);
    return map;
}

void put_in_order(Map& map) {
    const int tensors = tensor_count(map);
    const std::span axes(map.axes, map.rank);
    std::ranges::sort(axes, {}, [](const Axis& axis) { return axis.strides[Map::kY]; });
    map.rank = 0;
    for (const Axis axis : axes) {
        if (axis.length == 1) continue;
        if (map.rank > 0 && continues(map.axes[map.rank - 1], axis, tensors)) {
            map.axes[map.rank - 1].length *= axis.length;
        } else {
            map.axes[map.rank++] = axis;
        }
    }
    for (; map.rank < 2; ++map.rank) {
        map.axes[map.rank].length = 1;
        std::ranges::fill(map.axes[map.rank].strides, map.rank == 0 ? 1 : 0);
    }

    for (int tensor = Map::kX; tensor < tensors; ++tensor) {
        if (map.axes[0].strides[tensor] == 0) continue;
        Axis* closest =
            std::min_element(map.axes, map.axes + map.rank,
                             [&](const Axis& a, const Axis& b) { return is_closer(a, b, tensor); });
        if (closest == map.axes) continue;
        std::rotate(map.axes + 1, closest, closest + 1);
        return;
    }
}

long_index_t elements_of(const Map& map) {
    long_index_t elements = 1;
    for (const Axis& axis : axes_of(map)) elements *= axis.length;
    return elements;
}

double traffic_bytes(const Map& map) {
    const auto elements = static_cast<double>(elements_of(map));
    double bytes = elements * element_bytes(map, Map::kY);
    for (int tensor = Map::kX; tensor < tensor_count(map); ++tensor) {
        bytes += std::min(elements, span_of<double>(map, tensor)) * element_bytes(map, tensor);
    }
    return bytes;
}

bool is_transposed(const Map& map, int tensor) {
    return map.axes[0].strides[tensor] != 0 && is_closer(map.axes[1], map.axes[0], tensor);
}

bool has_transposed_input(const Map& map) {
    for (int tensor = Map::kX; tensor < tensor_count(map); ++tensor) {
        if (is_transposed(map, tensor)) return true;
    }
    return false;
}

bool needs_f64(const Map& map) {
    const ElementType* types = map.types.tensors;
    return !std::all_of(types + Map::kX, types + tensor_count(map), fits_f32) ||
           (types[Map::kY] == ElementType::F64 && map.steps.count > 0);
}

bool writes_nothing(const Map& map) {
    return std::ranges::any_of(axes_of(map), [](const Axis& axis) { return axis.length == 0; });
}

void for_each_tensor(Map& map, const TensorVisitor& visit) {
    if (writes_nothing(map)) return;
    for_each_used(map, [&](int tensor) {
        TensorUse use = use_of(kNames.at(tensor), map.data[tensor], map.types.tensors[tensor],
                               span_of<std::size_t>(map, tensor));
        use.written = tensor == Map::kY;
        visit(use);
    });
}

std::string describe(const Map& map) {
    std::string line = "map";
    for (const Axis& axis : axes_of(map)) line += concat(" ", axis.length);
    for_each_used(map, [&](int tensor) {
        line += concat(", ", kNames.at(tensor), " ", facts_of(map.types.tensors[tensor]).name,
                       " strides");
        for (const Axis& axis : axes_of(map)) line += concat(" ", axis.strides[tensor]);
    });
    return line;
}

}  // namespace ck::core

#include "core/copy_plan.hpp"

namespace ck::core {
namespace {

using Axis = Copy::Axis;

bool continues(const Axis& inner, const Axis& outer) {
    return outer.from_stride == inner.length * inner.from_stride &&
           outer.to_stride == inner.length * inner.to_stride;
}

/// Stride 0 ranks last: nothing is gained by reading one element many times in a row.
bool is_closer_in_source(const Axis& a, const Axis& b) {
    return a.from_stride != 0 && (b.from_stride == 0 || a.from_stride < b.from_stride);
}

}  // namespace

Copy simplify(const Copy& copy) {
    Copy simple = copy;
    if (copy.through == copy.from_type || copy.through == copy.to_type) {
        simple.through = ElementType::Other;
    }

    const std::span axes(simple.axes, copy.rank);
    std::ranges::sort(axes, {}, &Axis::to_stride);
    simple.rank = 0;
    for (const Axis axis : axes) {
        if (axis.length == 1) continue;
        if (simple.rank > 0 && continues(simple.axes[simple.rank - 1], axis)) {
            simple.axes[simple.rank - 1].length *= axis.length;
        } else {
            simple.axes[simple.rank++] = axis;
        }
    }
    if (simple.rank == 0) simple.axes[simple.rank++] = {1, 1, 1};
    if (simple.rank == 1) simple.axes[simple.rank++] = {1, 0, 0};

    Axis* closest = std::min_element(simple.axes, simple.axes + simple.rank, is_closer_in_source);
    if (closest != simple.axes) std::rotate(simple.axes + 1, closest, closest + 1);
    return simple;
}

long_index_t elements_of(const Copy& copy) {
    long_index_t elements = 1;
    for (const Axis& axis : std::span(copy.axes, copy.rank)) elements *= axis.length;
    return elements;
}

bool transposes(const Copy& copy) { return is_closer_in_source(copy.axes[1], copy.axes[0]); }

}  // namespace ck::core

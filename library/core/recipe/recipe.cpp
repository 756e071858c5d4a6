#include "core/recipe/recipe.hpp"

namespace ck::core {
namespace {

double microseconds_of(std::span<const Copy> copies, const runtime::Device& device) {
    double total = 0;
    for (const Copy& copy : copies) {
        double bytes = facts_of(copy.from_type).bytes + facts_of(copy.to_type).bytes;
        for (const Copy::Axis& axis : std::span(copy.axes, copy.rank)) {
            bytes *= static_cast<double>(axis.length);
        }
        total += bytes;
    }
    return copies.empty() ? 0 : pass_microseconds(total, device);
}

}  // namespace

double Passes::microseconds(const runtime::Device& device) const {
    double total = microseconds_of(before, device) + microseconds_of(after, device);
    for (const Map& map : first) total += pass_microseconds(traffic_bytes(map), device);
    return total + (finish ? pass_microseconds(finish_bytes, device) : 0);
}

void Passes::launch_before(const Launch& launch) const {
    for (const Map& map : first) launch_pass(map, launch);
    if (!before.empty()) launch_copies(before, launch);
}

void Passes::launch_after(const Launch& launch) const {
    if (!after.empty()) launch_copies(after, launch);
    if (finish) finish(launch);
}

Copy copy_between(const void* from, ElementType from_type, void* to, ElementType to_type) {
    return {
        .from = from, .to = to, .from_type = from_type, .to_type = to_type, .rank = 0, .axes = {}};
}

Copy copy_between(const InputMatrix& from, ElementType from_type, const OutputMatrix& to,
                  ElementType to_type, const Shape& shape) {
    Copy copy = copy_between(from.data, from_type, to.data, to_type);
    for (const Copy::Axis& axis :
         {Copy::Axis{shape.batch.outer, from.batch_stride.outer, to.batch_stride.outer},
          {shape.batch.inner, from.batch_stride.inner, to.batch_stride.inner},
          {shape.rows, from.row_stride, to.row_stride},
          {shape.columns, from.column_stride, to.column_stride}}) {
        copy.axes[copy.rank++] = axis;
    }
    return copy;
}

}  // namespace ck::core

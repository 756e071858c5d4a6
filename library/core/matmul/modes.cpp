#include "core/matmul/modes.hpp"

#include "core/limits.hpp"

namespace ck::core {
namespace {

using Role = Mode::Role;

template <class Predicate>
bool for_all_tensors(Predicate predicate) {
    for (int tensor = 0; tensor < kTensorCount; ++tensor) {
        if (!predicate(tensor)) return false;
    }
    return true;
}

bool nests_everywhere(const Mode& outer, const Mode& inner) {
    return for_all_tensors([&](int tensor) { return nests(outer, inner, tensor); });
}

bool can_act_as(const Mode& mode, Role role) {
    if (mode.role == role) return true;
    return mode.role == Role::Batch && role != Role::K && for_all_tensors([&](int tensor) {
               return part_of(mode, tensor) <= (has_index(tensor, role) ? kMaxIndex : 0);
           });
}

/// Calls `link(value in the problem, value in the modes)` for each size and stride.
template <class Problem, class Modes, class Link>
void for_each_number(Problem& problem, Modes& modes, Link link) {
    link(problem.batch.outer, modes[kOuter].length);
    link(problem.batch.inner, modes[kInner].length);
    link(problem.m, modes[kM].length);
    link(problem.n, modes[kN].length);
    link(problem.k, modes[kK].length);
    const auto link_strides = [&](auto& matrix, int tensor) {
        link(matrix.batch_stride.outer, part_of(modes[kOuter], tensor));
        link(matrix.batch_stride.inner, part_of(modes[kInner], tensor));
        link(matrix.row_stride, part_of(modes[rows_of(tensor)], tensor));
        link(matrix.column_stride, part_of(modes[columns_of(tensor)], tensor));
    };
    link_strides(problem.a, kA);
    link_strides(problem.b, kB);
    link_strides(problem.e, kE);
    for (int d = 0; d < problem.types.d_count; ++d) link_strides(problem.ds[d], kD0 + d);
}

}  // namespace

bool merge(Mode& into, Mode& from) {
    if (from.length <= 1 || !can_act_as(from, into.role)) return false;
    if (into.length > kMaxIndex / from.length) return false;
    const bool from_is_inner = into.length == 1 || nests_everywhere(into, from);
    if (!from_is_inner && !nests_everywhere(from, into)) return false;

    Mode merged = from_is_inner ? from : into;
    merged.role = into.role;
    merged.length = into.length * from.length;
    into = merged;
    from = unit_mode(from.role);
    return true;
}

MatmulModes modes_of(const Matmul& problem) {
    MatmulModes modes = kUnitModes;
    for_each_number(problem, modes, [](long_index_t from, long_index_t& to) { to = from; });
    return modes;
}

void set_modes(Matmul& problem, const MatmulModes& modes) {
    for_each_number(problem, modes, [](long_index_t& to, long_index_t from) { to = from; });
}

}  // namespace ck::core

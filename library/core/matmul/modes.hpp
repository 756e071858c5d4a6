// The indices of a matmul or a contraction, and when two of them can become one.
#pragma once

#include "ck/core/map.hpp"  // First, or clang finds that its names shadow those below.
#include "ck/core/matmul_family.hpp"

namespace ck::core {

/// The numbers by which a mode knows its tensors. The other Ds follow D0.
enum Tensor : int { kA, kB, kE, kD0, kTensorCount = kD0 + kMaxOperands };

inline constexpr std::array<const char*, kTensorCount> kTensorNames{"A",  "B",  "E",  "D0",
                                                                    "D1", "D2", "D3", "D4"};

/// The member of `owner` for `tensor`: a mode's stride, or a type from `MatmulTypes`.
template <class Owner>
constexpr auto& part_of(Owner& owner, int tensor) {
    if (tensor == kA) return owner.a;
    if (tensor == kB) return owner.b;
    return tensor == kE ? owner.e : owner.ds[tensor - kD0];
}

/// The pointer to a tensor of a contraction other than E.
template <class Problem>
constexpr auto& input_of(Problem& problem, int tensor) {
    if (tensor == kA) return problem.a;
    return tensor == kB ? problem.b : problem.ds[tensor - kD0];
}

constexpr Mode unit_mode(Mode::Role role) {
    return {.role = role, .length = 1, .a = 0, .b = 0, .ds = {}, .e = 0};
}

constexpr bool has_index(int tensor, Mode::Role role) {
    return role != (tensor == kA ? Mode::Role::N : tensor == kB ? Mode::Role::M : Mode::Role::K);
}

/// Whether one step of `outer` takes `tensor` as far as all the steps of `inner`.
constexpr bool nests(const Mode& outer, const Mode& inner, int tensor) {
    return part_of(outer, tensor) == inner.length * part_of(inner, tensor);
}

/// If one index can do the work of both, `into` becomes that index and `from` gets length 1.
/// They must have the same role, unless `from` is a batch mode that could as well be M or N.
bool merge(Mode& into, Mode& from);

/// The places of a matmul's own indices in `MatmulModes`.
enum Dimension : int { kOuter, kInner, kM, kN, kK, kDimensionCount };
using MatmulModes = std::array<Mode, kDimensionCount>;

inline constexpr MatmulModes kUnitModes{unit_mode(Mode::Role::Batch), unit_mode(Mode::Role::Batch),
                                        unit_mode(Mode::Role::M), unit_mode(Mode::Role::N),
                                        unit_mode(Mode::Role::K)};

constexpr Dimension rows_of(int tensor) { return tensor == kB ? kK : kM; }
constexpr Dimension columns_of(int tensor) { return tensor == kA ? kK : kN; }

MatmulModes modes_of(const Matmul& problem);

/// Sets the sizes and strides of `problem`.
void set_modes(Matmul& problem, const MatmulModes& modes);

}  // namespace ck::core

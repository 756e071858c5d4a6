#include "core/convolution/implicit_matmul.hpp"

#include <numeric>
#include <span>

#include "core/recipe/workspace.hpp"

namespace ck::core {
namespace {

/// By Euclid's algorithm. The two have no common factor.
int inverse_modulo(int value, int modulus) {
    long_index_t coefficient = 0;
    long_index_t next = 1;
    for (int divisor = modulus, rest = value % modulus; rest != 0;) {
        coefficient = std::exchange(next, coefficient - divisor / rest * next);
        divisor = std::exchange(rest, divisor % rest);
    }
    return static_cast<int>((coefficient + modulus) % modulus);
}

}  // namespace

PhasedAxis::PhasedAxis(const WindowAxis& window, Direction direction)
    : phases(1),
      a_length(window.x_length),
      e_length(window.y_length),
      e_step(1),
      a_step(window.step),
      a_tap_step(window.dilation),
      tap_step(1),
      only_{window.y_length, window.taps, 0, -window.left_pad, 0},
      taps_(window.taps),
      left_pad_(window.left_pad),
      inverse_dilation_(0) {
    if (direction != Direction::BackwardData) return;
    const int common = std::gcd(window.step, window.dilation);
    std::swap(a_length, e_length);
    std::swap(a_step, e_step);
    phases = std::min(e_step, e_length);
    a_tap_step = window.dilation / common;
    tap_step = -window.step / common;
    inverse_dilation_ = inverse_modulo(a_tap_step, -tap_step);
    only_ = strided_phase(0);
}

PhasedAxes::PhasedAxes(const ImplicitMatmul& problem) : axes() {
    for (int axis = 0; axis < kSpatialRank; ++axis) {
        axes[axis] = {problem.geometry.axes[axis], problem.direction};
    }
}

double multiply_adds(const ImplicitMatmul& problem) {
    const Geometry& geometry = problem.geometry;
    return static_cast<double>(geometry.groups) * geometry.y_pixels() * geometry.taps() *
           geometry.c * geometry.k;
}

double traffic_bytes(const ImplicitMatmul& problem) {
    const Geometry& geometry = problem.geometry;
    const Matmul& matmul = problem.matmul;
    const double groups = geometry.groups;
    const double all = groups * geometry.x_pixels() * geometry.c +
                       groups * geometry.y_pixels() * geometry.k +
                       groups * geometry.taps() * geometry.c * geometry.k;
    const double written = element_count(e_shape(matmul));
    double bytes =
        (all - written) * facts_of(matmul.types.a).bytes + written * facts_of(matmul.types.e).bytes;
    for (int d = 0; d < matmul.types.d_count; ++d) {
        bytes += element_count(stored_shape(matmul.ds[d], e_shape(matmul))) *
                 facts_of(matmul.types.ds[d]).bytes;
    }
    return bytes;
}

bool has_adjacent_groups(const ImplicitMatmul& problem) {
    const Matmul& matmul = problem.matmul;
    const auto follows = [&](const auto& matrix, long_index_t channels) {
        return problem.geometry.groups == 1 || matrix.batch_stride.inner == channels;
    };
    if (problem.direction == Direction::BackwardWeight) {
        return follows(matmul.a, matmul.m) && follows(matmul.b, problem.geometry.c);
    }
    const auto d_follows = [&](const InputMatrix& d) {
        return (d.column_stride == 0 && d.batch_stride.inner == 0) ||
               (has_contiguous_rows(d, matmul.n) && follows(d, matmul.n));
    };
    return follows(matmul.a, matmul.k) && follows(matmul.e, matmul.n) &&
           std::ranges::all_of(std::span(matmul.ds, matmul.types.d_count), d_follows);
}

}  // namespace ck::core

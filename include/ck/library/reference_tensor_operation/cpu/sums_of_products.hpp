// The one loop behind every GEMM reference, and the types that it computes in.
#pragma once

#include "ck/library/utility/parallel_tensor_functor.hpp"
#include "ck/tensor_operation/gpu/element/operand_types.hpp"

namespace ck::tensor_operation::host {

/// What the kernels sum products of these types in.
template <class AData, class BData>
using AccumulatorFor =
    std::conditional_t<element_wise::kIsInteger<AData> && element_wise::kIsInteger<BData>,
                       std::int32_t, element_wise::RealFor<AData, BData>>;

/// The running sum for an `AccData`: at least an f32, or an integer that does not overflow.
template <class AccData>
using SumFor = std::conditional_t<element_wise::kIsInteger<AccData>, std::int64_t,
                                  element_wise::RealFor<AccData>>;

/// `op(value)` as a `Compute`, ready to be multiplied.
template <class AccData, class Compute, class Op, class Data>
SumFor<AccData> factor(const Op& op, const Data& value) {
    Compute result{};
    op(result, value);
    return type_convert<SumFor<AccData>>(result);
}

struct MatmulLengths {
    std::size_t batch;
    std::size_t m;
    std::size_t n;
    std::size_t k;
};

/// Calls `finish(matrix, row, column, sum)` on every host thread, with the sum over depth of
/// `a(matrix, row, depth) * b(matrix, depth, column)` as an `AccData`. Each sum runs in order of
/// depth, so it does not depend on the number of threads.
template <class AccData, class A, class B, class Finish>
void for_each_sum(const MatmulLengths& lengths, const A& a, const B& b, const Finish& finish) {
    using Sum = SumFor<AccData>;
    // A panel of B this wide stays in cache while the rows of A pass by.
    constexpr std::size_t kPanelWidth = 64;
    constexpr std::size_t kLeastThreadedProducts = 1 << 20;

    const std::size_t m = lengths.m;
    const std::size_t n = lengths.n;
    const std::size_t k = lengths.k;
    const bool worth_threads = lengths.batch * m * n * k >= kLeastThreadedProducts;
    const std::size_t threads = worth_threads ? std::thread::hardware_concurrency() : 1;

    // Each input is converted once, since g++ converts f16 in software. The inner loop has a fixed
    // length, so that it vectorises, and reads past the rows of a narrower panel.
    std::vector<Sum> a_rows(lengths.batch * m * k);
    std::vector<Sum> b_panels(lengths.batch * n * k + kPanelWidth);
    const auto width_from = [&](std::size_t first) {
        return std::min(std::size_t{kPanelWidth}, n - first);
    };

    const auto pack_a = [&](std::size_t matrix, std::size_t row, std::size_t depth) {
        a_rows[(matrix * m + row) * k + depth] = a(matrix, row, depth);
    };
    const auto pack_b = [&](std::size_t matrix, std::size_t depth, std::size_t column) {
        const std::size_t first = column - column % kPanelWidth;
        b_panels[(matrix * n + first) * k + depth * width_from(first) + column - first] =
            b(matrix, depth, column);
    };
    const auto multiply = [&](std::size_t matrix, std::size_t panel, std::size_t row) {
        const std::size_t first = panel * kPanelWidth;
        const std::size_t width = width_from(first);
        const Sum* a_row = a_rows.data() + (matrix * m + row) * k;
        const Sum* b_row = b_panels.data() + (matrix * n + first) * k;
        Sum sums[kPanelWidth] = {};
        for (std::size_t depth = 0; depth < k; ++depth, b_row += width) {
            const Sum a_value = a_row[depth];
            for (std::size_t i = 0; i < kPanelWidth; ++i) sums[i] += a_value * b_row[i];
        }
        for (std::size_t i = 0; i < width; ++i) {
            finish(matrix, row, first + i, round_to<AccData>(sums[i]));
        }
    };
    const std::size_t panels = (n + kPanelWidth - 1) / kPanelWidth;
    make_ParallelTensorFunctor(pack_a, lengths.batch, m, k)(threads);
    make_ParallelTensorFunctor(pack_b, lengths.batch, k, n)(threads);
    make_ParallelTensorFunctor(multiply, lengths.batch, panels, m)(threads);
}

}  // namespace ck::tensor_operation::host

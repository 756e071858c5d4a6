// The cycles that the parts of a matmul take.
#pragma once

#include "core/arithmetic.hpp"
#include "core/matmul/problem.hpp"
#include "core/recipe/workspace.hpp"
#include "cpu/costs.hpp"

namespace ck::cpu {

struct Costs {
    /// For one vector.
    static constexpr double kMultiplyAdd = 0.5;

    int lanes;
    int depth_per_lane;

    /// The lanes that a factor needs for `k`.
    double depth(long_index_t k) const { return real(k) / depth_per_lane; }

    double vectors(long_index_t length) const { return real(ceil_div(length, lanes)); }

    /// By the packed tiles. One of one vector waits on its loads.
    double multiply(double rows, long_index_t columns, long_index_t k) const {
        return kMultiplyAdd * rows * depth(k) * std::max(vectors(columns), 1.3);
    }

    double widen(const core::InputMatrix& matrix, long_index_t rows, long_index_t columns) const {
        if (matrix.column_stride == 1) return 0.5 * lanes * real(rows) * vectors(columns);
        if (matrix.row_stride == 1) return 0.7 * lanes * lanes * vectors(rows) * vectors(columns);
        return real(rows) * (real(columns) + 16 * vectors(columns));
    }

    double finish(const core::OutputMatrix& e, long_index_t rows, long_index_t columns,
                  int d_count) const {
        const double per_vector = e.column_stride == 1 ? 3 : 2 * lanes;
        return real(rows) * (4 + per_vector * vectors(columns)) * (1 + d_count);
    }

    double finish(const core::Matmul& problem) const {
        return finish(problem.e, problem.m, problem.n, problem.types.d_count);
    }

    /// Threads share a tiny E by each reading all of a factor, and most of them get no part of it.
    /// At a deep K, two threads that each took half of K would be this much faster.
    static double crowding(const core::Matmul& problem) {
        constexpr double kTinyElements = 4096;
        constexpr int kDeep = 1536;
        return element_count(e_shape(problem)) <= kTinyElements && problem.k >= kDeep ? 1.7 : 1;
    }

    /// Half of A and B, since they may well be in the cache. On Zen 5, a second thread then costs
    /// 1 x 256 x 256 over 1 us, and 1 x 512 x 256 nothing.
    static double awaited_bytes(const core::Matmul& problem) {
        return (element_count(a_shape(problem)) * facts_of(problem.types.a).bytes +
                element_count(b_shape(problem)) * facts_of(problem.types.b).bytes) /
               2;
    }

    /// Quick, whatever the method and the layouts.
    double rough(const core::Matmul& problem) const {
        constexpr double kSetUp = 1000;
        const auto [m, n, k] = std::tuple(real(problem.m), real(problem.n), depth(problem.k));
        return kSetUp + (kMultiplyAdd * m * (n + lanes) * k + 3 * (m * k + k * n + m * n)) / lanes;
    }
};

}  // namespace ck::cpu

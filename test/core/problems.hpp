// Small problems for the tests of the core.
#pragma once

#include <gtest/gtest.h>

#include "core/matmul/family.hpp"
#include "support/messages.hpp"

namespace ck::test {

using namespace core;
using enum ElementType;

inline constexpr Epilogue kAddOne{.steps = {{StepKind::Add, 1, 0}}, .count = 1};

inline MatmulTypes types_of(ElementType a, ElementType b, ElementType e) {
    return {.a = a, .b = b, .e = e, .ds = {}, .d_count = 0};
}

/// Row-major and packed, with the matrices of a batch back to back, and no addresses.
inline Matmul packed_matmul(long_index_t m, long_index_t n, long_index_t k,
                            BatchIndex batch = {1, 1}) {
    const auto strides = [&](long_index_t size) { return BatchIndex{batch.inner * size, size}; };
    return {.types = types_of(F32, F32, F32),
            .m = m,
            .n = n,
            .k = k,
            .a = {nullptr, k, 1, strides(m * k)},
            .b = {nullptr, n, 1, strides(k * n)},
            .ds = {},
            .e = {nullptr, n, 1, strides(m * n)},
            .epilogue = {},
            .batch = batch};
}

inline void add_operand(Matmul& problem, ElementType type, const InputMatrix& d) {
    problem.epilogue = kAddOne;
    problem.types.d_count = 1;
    problem.types.ds[0] = type;
    problem.ds[0] = d;
}

template <class Problem>
testing::AssertionResult is_refused(const Problem& problem, const Words& words) {
    const Result<Problem> simple = simplify(problem);
    if (simple) return testing::AssertionFailure() << "it is accepted";
    return mentions(simple.refusal().reason, words);
}

}  // namespace ck::test

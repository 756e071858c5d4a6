// Plain epilogues, on sums that are in registers. The guard below lets this file in once for each
// instruction set.
#if defined(CK_CPU_MATMUL_PLAIN_SIMD_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef CK_CPU_MATMUL_PLAIN_SIMD_HPP
#undef CK_CPU_MATMUL_PLAIN_SIMD_HPP
#else
#define CK_CPU_MATMUL_PLAIN_SIMD_HPP
#endif

#include <span>

#include "cpu/matmul/routines.hpp"
#include "cpu/vector_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

/// A vector as a number for `core::evaluate`. From floats, GCC makes scalar code of a chain of
/// steps.
struct Lanes {
    Vector<float> vector;

    Lanes(Vector<float> values) : vector(values) {}
    Lanes(float value) : vector(hn::Set(Tag<float>(), value)) {}
};

/// It waits for its addition, so that whether the two are fused is not the compiler's choice, and
/// an element gets the same bits in every tile.
struct LaneProduct {
    Lanes a;
    Lanes b;
};

inline LaneProduct operator*(const Lanes& a, const Lanes& b) { return {a, b}; }

inline Lanes operator+(const Lanes& term, const LaneProduct& product) {
    return hn::MulAdd(product.a.vector, product.b.vector, term.vector);
}

/// `core::clamp` by the chip's instructions, since a `?:` cannot choose lane by lane.
inline Lanes clamp(const Lanes& x, const Lanes& floor, const Lanes& ceiling) {
    if constexpr (kMaxKeepsSecondNan) {
        return hn::Min(ceiling.vector, hn::Max(floor.vector, x.vector));
    } else {
        const auto raised = hn::IfThenElse(hn::Lt(x.vector, floor.vector), floor.vector, x.vector);
        return hn::IfThenElse(hn::Gt(raised, ceiling.vector), ceiling.vector, raised);
    }
}

/// In a row of `kVectors`, of which the last has `count`.
template <class Sum, int kVectors>
constexpr int lanes_of(int vector, int count) {
    return vector == kVectors - 1 ? count : kLanes<Sum>;
}

/// Takes `sums` through an epilogue that `is_plain`, to the `rows` of an E of `T`, from `column`
/// on. A row's last vector has `count` elements. It reads the Ds before it writes E, so a D may be
/// E itself.
template <class T, int kRows, int kVectors>
HWY_INLINE void finish_vectors(Vector<float> (&sums)[kRows][kVectors], const core::Matmul& problem,
                               const long_index_t (&rows)[kRows], long_index_t column,
                               int count = kLanes<float>) {
    using enum core::StepKind;
    const Block corner{0, column, 0, 0};
    const core::InputMatrix* next_d = problem.ds;
    CK_KEEP_LOOP
    for (const core::Step step : std::span(problem.epilogue.steps, problem.epilogue.count)) {
        if (step.kind == Add) {
            const Lines<const T> d = lines_of<const T>(*next_d++, corner);
            CK_UNROLL_FULLY
            for (int i = 0; i < kRows * kVectors; ++i) {
                Vector<float>& sum = sums[i / kVectors][i % kVectors];
                const auto operand = load(d[rows[i / kVectors]] + i % kVectors * kLanes<float>, 1,
                                          lanes_of<float, kVectors>(i % kVectors, count));
                sum = core::evaluate<Add, core::PreciseMath, Lanes>(step, sum, operand).vector;
            }
        } else {
            CK_UNROLL_FULLY
            for (int i = 0; i < kRows * kVectors; ++i) {
                Vector<float>& sum = sums[i / kVectors][i % kVectors];
                sum = core::evaluate<Clamp, core::PreciseMath, Lanes>(step, sum, sum).vector;
            }
        }
    }
    const Lines<T> e = lines_of<T>(problem.e, corner);
    CK_UNROLL_FULLY
    for (int i = 0; i < kRows * kVectors; ++i) {
        store(sums[i / kVectors][i % kVectors],
              e[rows[i / kVectors]] + i % kVectors * kLanes<float>, 1,
              lanes_of<float, kVectors>(i % kVectors, count));
    }
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

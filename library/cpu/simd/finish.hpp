// From sums to E. Included once for each instruction set.
#include "cpu/simd/vector.hpp"
#include "cpu/vector_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

/// The values that go through the epilogue together, and share the branch of each step.
template <class Sum>
inline constexpr int kRunLength = 4 * kLanes<Sum>;

template <class T, class Sum>
HWY_INLINE void load_run(const T* from, long_index_t stride, int count,
                         Sum (&run)[kRunLength<Sum>]) {
    CK_UNROLL_FULLY
    for (int i = 0; i < kRunLength<Sum>; i += kLanes<Sum>) {
        store(i < count ? load(from + i * stride, stride, count - i) : hn::Zero(Tag<Sum>()),
              run + i);
    }
}

/// Every operand of a run is read before E is written, so a D may be E itself.
template <class T, class Sum = SumOf<T>>
[[gnu::flatten]] void finish(const core::Matmul& problem, const Block& block, Lines<Sum> sums) {
    constexpr int kLength = kRunLength<Sum>;
    const core::OutputMatrix e = problem.e;
    for (int r = 0; r < block.rows; ++r) {
        for (int c = 0; c < block.columns; c += kLength) {
            const long_index_t row = block.row + r;
            const long_index_t column = block.column + c;
            const int count = block.columns - c;

            Sum run[kLength];
            load_run(sums[r] + c, 1, count, run);
            const core::InputMatrix* d = problem.ds;
            core::apply_epilogue<VectorMath>(
                problem.epilogue, run, [&](Sum(&operand)[kLength]) HWY_ATTR {
                    load_run(static_cast<const T*>(d->data) + d->offset(row, column),
                             d->column_stride, count, operand);
                    ++d;
                });
            CK_UNROLL_FULLY
            for (int i = 0; i < kLength; i += kLanes<Sum>) {
                if (i >= count) break;
                store(load(run + i), static_cast<T*>(e.data) + e.offset(row, column + i),
                      e.column_stride, count - i);
            }
        }
    }
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

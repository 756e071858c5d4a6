// From sums to E. Included once for each instruction set.
#include "cpu/simd/vector.hpp"
#include "cpu/vector_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

/// Up to `kRows` rows of E, `kVectors` wide, that go through the epilogue together and share the
/// branch of each step. Only a patch that is one vector wide may be cut short by the edge of E.
template <class T, int kRows, int kVectors>
class Patch {
  public:
    using Sum = SumOf<T>;
    static constexpr int kColumns = kVectors * kLanes<Sum>;
    using Values = Sum[kRows * kColumns];

    HWY_INLINE explicit Patch(const Block& block) : block_(block) {}

    /// Every operand is read before E is written, so a D may be E itself.
    HWY_INLINE void finish(const core::Matmul& problem, Lines<Sum> sums) const {
        HWY_ALIGN Values values;
        read<Sum>({sums.data, sums.stride, 1}, values);
        const core::InputMatrix* d = problem.ds;
        core::apply_epilogue<VectorMath>(problem.epilogue, values, [&](Values& operand) HWY_ATTR {
            read<T>(corner_of<const T>(*d++, block_), operand);
        });
        write(values, corner_of<T>(problem.e, block_));
    }

  private:
    HWY_INLINE int lanes() const { return kVectors > 1 ? kLanes<Sum> : block_.columns; }

    /// Past the last row, that row repeats.
    template <class Element>
    HWY_INLINE void read(core::Matrix<const Element*> from, Values& values) const {
        CK_UNROLL_FULLY
        for (int i = 0; i < kRows * kColumns; i += kLanes<Sum>) {
            const long_index_t offset =
                from.offset(std::min(i / kColumns, block_.rows - 1), i % kColumns);
            store(load(from.data + offset, from.column_stride, lanes()), values + i);
        }
    }

    HWY_INLINE void write(const Values& values, core::Matrix<T*> to) const {
        CK_UNROLL_FULLY
        for (int i = 0; i < kRows * kColumns; i += kLanes<Sum>) {
            if (i / kColumns >= block_.rows) break;
            store(load(values + i), to.data + to.offset(i / kColumns, i % kColumns),
                  to.column_stride, lanes());
        }
    }

    Block block_;
};

template <class T, int kRows, int kVectors>
[[gnu::flatten]] HWY_NOINLINE void finish_patches(const core::Matmul& problem, Block block,
                                                  Lines<SumOf<T>> sums) {
    using Shape = Patch<T, kRows, kVectors>;
    for (int row = 0; row < block.rows; row += kRows) {
        for (int column = 0; column < block.columns; column += Shape::kColumns) {
            Shape(block.from(row, column)).finish(problem, sums.from(row, column));
        }
    }
}

/// Blocks begin at whole tiles, so an element meets the same code however E is cut.
template <class T, class Sum = SumOf<T>>
void finish(const core::Matmul& problem, const Block& block, Lines<Sum> sums) {
    const int wide = block.columns - block.columns % kTileColumns<Sum>;
    if (wide > 0) finish_patches<T, 2, kTileVectors>(problem, block.first(block.rows, wide), sums);
    if (wide < block.columns) {
        finish_patches<T, kTileRows, 1>(problem, block.from(0, wide), sums.from(0, wide));
    }
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

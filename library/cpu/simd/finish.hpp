// From sums to E. Included once for each instruction set.
#include "core/matmul.hpp"
#include "cpu/simd/vector.hpp"
#include "cpu/vector_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

/// A few vectors of E that go through the epilogue together and share the branch of each step.
/// They are two rows of a tile, or else a column of vectors, which the edge of E may cut short.
template <class Sum>
class Patch {
  public:
    static constexpr int kVectors = 2 * kTileVectors;
    using Values = Sum[kVectors * kLanes<Sum>];

    /// The patch at the corner of `block`.
    HWY_INLINE explicit Patch(const Block& block)
        : block_(block.columns >= kTileColumns<Sum> ? block.first(2, kTileColumns<Sum>)
                                                    : block.first(kVectors, kLanes<Sum>)) {}

    /// Every operand is read before E is written, so a D may be E itself.
    HWY_INLINE void finish(const core::Matmul& problem, Lines<Sum> sums) const {
        using Math = std::conditional_t<is_same_v<Sum, float>, VectorMath, core::PreciseMath>;
        HWY_ALIGN Values values;
        read_sums(sums, values);
        int d = 0;
        core::apply_epilogue<Math>(problem.epilogue, values, [&](Values& operand) HWY_ATTR {
            with_plain_type(problem.types.ds[d], [&]<class T>() HWY_ATTR {
                read(corner_of<const T>(problem.ds[d], block_), operand);
            });
            ++d;
        });
        with_plain_type<f8_t, bf8_t>(problem.types.e, [&]<class T>() HWY_ATTR {
            write(values, corner_of<T>(problem.e, block_));
        });
    }

  private:
    template <class... Others, class Body>
    static HWY_INLINE void with_plain_type(core::ElementType type, const Body& body) {
        if constexpr (is_same_v<Sum, double>) {
            body.template operator()<double>();
        } else {
            with_one_of<half_t, bhalf_t, float, std::int8_t, std::int32_t, Others...>(type, body);
        }
    }

    HWY_INLINE bool is_wide() const { return block_.columns > kLanes<Sum>; }

    /// Past the last row, that row repeats.
    template <int kRowVectors, class T>
    static HWY_INLINE void read_rows(Lines<const T> from, int rows, Values& values) {
        CK_UNROLL_FULLY
        for (int i = 0; i < kVectors; ++i) {
            const T* row = from[std::min(i / kRowVectors, rows - 1)];
            store(load(row + i % kRowVectors * kLanes<Sum>), values + i * kLanes<Sum>);
        }
    }

    HWY_INLINE void read_sums(Lines<Sum> sums, Values& values) const {
        const Lines<const Sum> from{sums.data, sums.stride};
        is_wide() ? read_rows<kTileVectors>(from, block_.rows, values)
                  : read_rows<1>(from, block_.rows, values);
    }

    template <class T>
    HWY_INLINE void read(const core::Matrix<const T*>& from, Values& values) const {
        if (is_wide() && from.column_stride == 1) {
            return read_rows<kTileVectors, T>({from.data, from.row_stride}, block_.rows, values);
        }
        const int row_vectors = is_wide() ? kTileVectors : 1;
        CK_KEEP_LOOP
        for (int i = 0; i < kVectors; ++i) {
            const int row = std::min(is_wide() ? i / kTileVectors : i, block_.rows - 1);
            const int column = (i & (row_vectors - 1)) * kLanes<Sum>;
            store(load(from.data + from.offset(row, column), from.column_stride, block_.columns),
                  values + i * kLanes<Sum>);
        }
    }

    template <class T>
    HWY_INLINE void write(const Values& values, const core::Matrix<T*>& to) const {
        const Sum* next = values;
        CK_KEEP_LOOP
        for (int row = 0; row < block_.rows; ++row) {
            if (is_wide() && to.column_stride == 1) {
                CK_UNROLL_FULLY
                for (int column = 0; column < kTileColumns<Sum>; column += kLanes<Sum>) {
                    store(load(next + column), to.data + row * to.row_stride + column);
                }
                next += kTileColumns<Sum>;
                continue;
            }
            CK_KEEP_LOOP
            for (int column = 0; column < block_.columns; column += kLanes<Sum>) {
                store(load(next), to.data + to.offset(row, column), to.column_stride,
                      block_.columns);
                next += kLanes<Sum>;
            }
        }
    }

    Block block_;
};

template <class Sum>
[[gnu::flatten]] HWY_NOINLINE void finish_patches(const core::Matmul& problem, Block block,
                                                  Lines<Sum> sums) {
    const bool wide = block.columns >= kTileColumns<Sum>;
    const int height = wide ? 2 : Patch<Sum>::kVectors;
    const int width = wide ? kTileColumns<Sum> : kLanes<Sum>;
    for (int row = 0; row < block.rows; row += height) {
        for (int column = 0; column < block.columns; column += width) {
            Patch<Sum>(block.from(row, column)).finish(problem, sums.from(row, column));
        }
    }
}

template <std::floating_point Sum>
void finish(const core::Matmul& problem, const Block& block, Lines<Sum> sums) {
    const int wide = block.columns - block.columns % kTileColumns<Sum>;
    if (wide > 0) finish_patches(problem, block.first(block.rows, wide), sums);
    if (wide < block.columns) finish_patches(problem, block.from(0, wide), sums.from(0, wide));
}

/// Calls `visit(sum, element, count)` for each vector of a block: where it lies in `sums` and in
/// `matrix`, and how many columns are left.
template <class T, class Pointer, class Visit>
HWY_INLINE void for_each_vector(const Block& block, Lines<Integer> sums,
                                const core::Matrix<Pointer>& matrix, const Visit& visit) {
    const auto corner = corner_of<T>(matrix, block);
    for (int row = 0; row < block.rows; ++row) {
        for (int column = 0; column < block.columns; column += kLanes<Integer>) {
            visit(sums[row] + column, corner.data + corner.offset(row, column),
                  block.columns - column);
        }
    }
}

/// Takes the integer steps in place, and leaves any others to f32.
template <std::same_as<Integer> Sum>
void finish(const core::Matmul& problem, const Block& block, Lines<Sum> sums) {
    const int steps = core::integer_steps(problem);
    for (int d = 0; d < steps; ++d) {
        const bool adds = problem.epilogue.steps[d].p > 0;
        const long_index_t stride = problem.ds[d].column_stride;
        with_one_of<std::int8_t, std::int32_t>(problem.types.ds[d], [&]<class T>() HWY_ATTR {
            for_each_vector<const T>(
                block, sums, problem.ds[d], [&](Sum* sum, const T* from, int count) HWY_ATTR {
                    const Vector<Sum> operand = load_integers(from, stride, count);
                    store(adds ? hn::Add(load(sum), operand) : hn::Sub(load(sum), operand), sum);
                });
        });
    }
    if (steps == problem.epilogue.count && problem.types.e == core::ElementType::I32) {
        const long_index_t stride = problem.e.column_stride;
        for_each_vector<Sum>(block, sums, problem.e,
                             [&](const Sum* sum, Sum* to, int count)
                                 HWY_ATTR { store(load(sum), to, stride, count); });
        return;
    }

    const Lines<float> reals{reinterpret_cast<float*>(sums.data), sums.stride};
    for (int row = 0; row < block.rows; ++row) {
        for (int column = 0; column < block.columns; column += kLanes<Sum>) {
            store(decode<std::int32_t>(load(sums[row] + column)), reals[row] + column);
        }
    }
    core::Matmul rest = problem;
    std::shift_left(rest.epilogue.steps, std::end(rest.epilogue.steps), steps);
    std::shift_left(rest.ds, std::end(rest.ds), steps);
    std::shift_left(rest.types.ds, std::end(rest.types.ds), steps);
    rest.epilogue.count -= steps;
    finish(rest, block, reals);
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// A short way from a wave's f32 or f64 sums to E, where `Multiplier::kHasSumPairs`. Four lanes'
// pairs fill whole sectors of the cache, so they need not pass through LDS, and no wave waits for
// another. E and the Ds have the factors' type.
#pragma once

#include "gpu/epilogue/finish.hpp"
#include "gpu/matmul/job.hpp"
#include "gpu/product/main_loop.hpp"

namespace ck::gpu {

template <class T, class Multiplier, Tile kTile>
class PairFinisher {
    using Wave = WaveTile<Multiplier, kTile>;
    using Pair = Run<BitsOf<T>, 2>;
    static constexpr int kInFragment = kFragmentRows * kFragmentRows / Multiplier::kLanes;
    /// Of one row of fragments.
    static constexpr int kValues = Wave::kColumns * kInFragment;
    using Values = T[kValues];

  public:
    CK_DEVICE PairFinisher(const Wave& wave, TileIndex tile, const Output& output)
        : output_(output) {
        const Place place = Multiplier::sum_place(wave.lane, 0);
        row_ = tile.m * kTile.m + wave.in_grid.row * Wave::kRows * kFragmentRows + place.row;
        column_ =
            tile.n * kTile.n + wave.in_grid.column * Wave::kColumns * kFragmentRows + place.column;
    }

    /// Applies `steps`, which `can_finish_pairs`, and writes the results to `e`.
    CK_DEVICE void finish(Wave& wave, const core::Epilogue& steps, int step_count,
                          core::BatchIndex batch, const core::OutputMatrix& e, Access access) {
        T* origin = static_cast<T*>(e.data) + e.offset(batch);
        CK_NO_UNROLL
        for (int band = 0; band < Wave::kRows; ++band, row_ += kFragmentRows) {
            Values values;
            take_next(wave, values);
            int next_d = 0;
            const auto load_next = [&](T* operand) CK_INLINE_LAMBDA {
                load(output_.ds[next_d], batch, output_.d_access[next_d], operand);
                ++next_d;
            };
            CK_NO_UNROLL
            for (int index = 0; index < step_count; ++index) {
                apply(steps.steps[index], values, load_next);
            }
            for_each_pair(
                origin, e, access, [&](int i, T* first, int count, Access how) CK_INLINE_LAMBDA {
                    const Pair pair{
                        {bit_cast<BitsOf<T>>(values[i]), bit_cast<BitsOf<T>>(values[i + 1])}};
                    pair.store(reinterpret_cast<BitsOf<T>*>(first), e.column_stride, count, how);
                });
        }
    }

  private:
    /// The other rows of fragments move up, since a run-time index would push them all out of the
    /// registers.
    static CK_DEVICE void take_next(Wave& wave, Values& values) {
        CK_UNROLL
        for (int i = 0; i < kValues; ++i) {
            const int j = i / kInFragment;
            values[i] = static_cast<T>(wave.sums[0][j][i % kInFragment]);
            CK_UNROLL
            for (int row = 1; row < Wave::kRows; ++row)
                wave.sums[row - 1][j][i % kInFragment] = wave.sums[row][j][i % kInFragment];
        }
    }

    template <class LoadNext>
    static CK_DEVICE void apply(core::Step step, Values& values, const LoadNext& load_next) {
        using enum core::StepKind;
        if (core::reads_operand(step.kind)) {
            Values d;
            load_next(d);
            CK_UNROLL
            for (int i = 0; i < kValues; ++i) {
                values[i] = step.kind == Add
                                ? core::evaluate<Add, FastMath>(step, values[i], d[i])
                                : core::evaluate<Multiply, FastMath>(step, values[i], d[i]);
            }
        } else if (step.kind == Scale) {
            core::apply_step<Scale, FastMath>(step, values, load_next);
        } else if (step.kind == Clamp) {
            core::apply_step<Clamp, FastMath>(step, values, load_next);
        } else if constexpr (is_same_v<T, float>) {
            core::apply_step<SigmoidGate, FastMath>(step, values, load_next);
        }
    }

    CK_DEVICE void load(const core::InputMatrix& d, core::BatchIndex batch, Access access,
                        T* values) const {
        for_each_pair(static_cast<const T*>(d.data) + d.offset(batch), d, access,
                      [&](int i, const T* first, int count, Access how) CK_INLINE_LAMBDA {
                          const Pair pair = Pair::load(reinterpret_cast<const BitsOf<T>*>(first),
                                                       d.column_stride, count, how);
                          values[i] = bit_cast<T>(pair[0]);
                          values[i + 1] = bit_cast<T>(pair[1]);
                      });
    }

    /// Calls `use(index of a value, its address, how many from there on exist, access)`.
    template <class Element, class Matrix, class Use>
    CK_DEVICE void for_each_pair(Element* origin, const Matrix& matrix, Access access,
                                 const Use& use) const {
        const auto rows = static_cast<int>(output_.m - row_);
        const auto columns = static_cast<int>(output_.n - column_);
        origin += matrix.offset(row_, column_);
        const auto visit = [&](bool is_inside) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int i = 0; i < kValues; i += 2) {
                const Place place = Multiplier::sum_place(0, i % kInFragment);
                const int column = i / kInFragment * kFragmentRows + place.column;
                if (is_inside) {
                    use(i, origin + place.row * matrix.row_stride + column, 2, Access::Wide);
                } else {
                    use(i, origin + matrix.offset(place.row, column),
                        place.row < rows ? columns - column : 0, Access::Elements);
                }
            }
        };
        constexpr int kLastPair = kValues - 2;
        const Place last = Multiplier::sum_place(0, kLastPair % kInFragment);
        const int last_column = kLastPair / kInFragment * kFragmentRows + last.column + 1;
        access == Access::Wide&& last.row < rows&& last_column < columns ? visit(true)
                                                                         : visit(false);
    }

    const Output& output_;
    /// Of the lane's first sum in the present row of fragments.
    long_index_t row_;
    long_index_t column_;
};

}  // namespace ck::gpu

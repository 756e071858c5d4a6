// The inner loops of maps and windows, for the instruction set that the processor has.
#pragma once

#include "ck/core/epilogue.hpp"
#include "core/map/window.hpp"

namespace ck::cpu {

/// The values that share the branch of a step. The compiler makes vectors of them.
inline constexpr int kStepGroup = 64;

/// One step on `count` values with the operands `d` and `e`. Each array holds whole groups.
template <class Math, int kGroup, class Real>
[[gnu::always_inline]] inline void apply_in_groups(const core::Step& step, Real* __restrict x,
                                                   const Real* __restrict d,
                                                   const Real* __restrict e, int count) {
    for (int first = 0; first < count; first += kGroup) {
        const Real* next = d;
        core::apply_any_step<Math>(step, *reinterpret_cast<Real(*)[kGroup]>(x + first),
                                   [&](Real* operand) {
                                       for (int i = 0; i < kGroup; ++i)
                                           operand[i] = next[first + i];
                                       next = e;
                                   });
    }
}

/// Some channels of one row of outputs. Offsets are those of the first channel, before the width.
struct PoolRow {
    long_index_t x_offset;
    long_index_t y_offset;
    long_index_t index_offset;
    int channels;
    /// How many taps lie inside the input.
    int depth;
    int height;
};

struct MapRoutines {
    /// `apply_in_groups` of `kStepGroup`.
    void (*apply_step)(const core::Step& step, float* x, const float* d, const float* e, int count);
    void (*pool_row)(const core::Window& window, const core::Slide& columns, const PoolRow& row);
};

const MapRoutines& map_routines();

}  // namespace ck::cpu

// A short way through the epilogue, for kernels that spend more on it than on their products. It
// serves the usual case, in which E and the Ds have one 16-bit type and whole, aligned runs.
#pragma once

#include "gpu/epilogue/alike_outputs.hpp"
#include "gpu/epilogue/finish.hpp"
#include "gpu/platform/opaque.hpp"

namespace ck::gpu {

/// Applies basic steps. `bias(d, values)` widens a D that has one row, if it is added, or with
/// `kEveryBias` also if it multiplies. `matrix(d, values)` widens any other.
template <bool kEveryBias = false, int kValues, class Bias, class Matrix>
CK_DEVICE void apply_alike_steps(const Recipe& recipe, const Output& output, float (&sums)[kValues],
                                 const Bias& bias, const Matrix& matrix) {
    int next_d = 0;
    const auto next_bias = [&](float* values)
                               CK_INLINE_LAMBDA { bias(output.ds[next_d++], values); };
    const auto next_matrix = [&](float* values)
                                 CK_INLINE_LAMBDA { matrix(output.ds[next_d++], values); };
    CK_NO_UNROLL
    for (int index = 0; index < recipe.epilogue.count; ++index) {
        const core::Step step = recipe.epilogue.steps[index];
        if (step.kind == core::StepKind::Add && output.ds[next_d].row_stride == 0) {
            core::apply_step<core::StepKind::Add, FastMath>(step, sums, next_bias);
        } else if (kEveryBias && step.kind == core::StepKind::Multiply &&
                   output.ds[next_d].row_stride == 0) {
            core::apply_step<core::StepKind::Multiply, FastMath>(step, sums, next_bias);
        } else if (step.kind == core::StepKind::Clamp && step.q == INFINITY) {
            CK_UNROLL
            for (float& sum : sums) sum = max_or_nan(sum, step.p);
        } else {
            core::apply_any_step<FastMath, core::StepSet::Basic>(step, sums, next_matrix);
        }
    }
}

/// `finish` for runs that all have the first one's column.
template <class T, int kCount>
CK_DEVICE void finish_alike(const Recipe& recipe, const Output& output,
                            const RunPlaces<kCount>& places, float (&sums)[kCount * kRunLength]) {
    using Bits = BitsOf<T>;
    const std::uint32_t column = places.columns[0];
    if (column >= static_cast<std::uint32_t>(output.n)) return;
    const auto exists = [&](int run) CK_INLINE_LAMBDA {
        return places.rows[run] < static_cast<std::uint32_t>(output.m);
    };
    const auto row_0_of = [&](auto* data, const auto& matrix) CK_INLINE_LAMBDA {
        return computed_once(data + (matrix.offset(places.batch) + column) * sizeof(T));
    };
    // Even in bytes a stride fits in 32 bits, so a run's address is one instruction away.
    const auto row_bytes = [](const auto& matrix) CK_INLINE_LAMBDA {
        return computed_once(static_cast<std::uint32_t>(matrix.row_stride) * 2);
    };
    const auto load = [](const std::byte* source) CK_INLINE_LAMBDA {
        return bit_cast<Run<Bits>>(load_global<Chunk>(source));
    };

    const auto widen_bias = [&](const core::InputMatrix& d, float* values) CK_INLINE_LAMBDA {
        const Run<Bits> bias = load(row_0_of(static_cast<const std::byte*>(d.data), d));
        CK_UNROLL
        for (int run = 0; run < kCount; ++run)
            widen<T>(bias, &values[long_index_t{run} * kRunLength]);
    };
    const auto widen_matrix = [&](const core::InputMatrix& d, float* values) CK_INLINE_LAMBDA {
        const std::byte* source = row_0_of(static_cast<const std::byte*>(d.data), d);
        const std::uint64_t stride = row_bytes(d);
        // A run outside E reads row 0, which spares a branch.
        Run<Bits> runs[kCount];
        CK_UNROLL
        for (int run = 0; run < kCount; ++run) {
            runs[run] = load(source + (exists(run) ? places.rows[run] : 0) * stride);
        }
        CK_UNROLL
        for (int run = 0; run < kCount; ++run)
            widen<T>(runs[run], &values[long_index_t{run} * kRunLength]);
    };
    apply_alike_steps(recipe, output, sums, widen_bias, widen_matrix);

    std::byte* destination = row_0_of(static_cast<std::byte*>(output.e.data), output.e);
    const std::uint64_t stride = row_bytes(output.e);
    CK_UNROLL
    for (int run = 0; run < kCount; ++run) {
        const auto rounded = bit_cast<Chunk>(narrowed<T>(sums + run * kRunLength));
        if (exists(run)) store_global(destination + places.rows[run] * stride, rounded);
    }
}

/// `finish` in the least code and registers: a rolled loop turns the runs past one copy of it.
template <int kCount>
CK_DEVICE void finish_one_by_one(const Recipe& recipe, const Output& output,
                                 RunPlaces<kCount> places, float (&sums)[kCount * kRunLength]) {
    CK_NO_UNROLL
    for (int run = 0; run < kCount; ++run) {
        float first[kRunLength];
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) first[i] = sums[i];
        const RunPlaces<1> place{places.batch, {places.rows[0]}, {places.columns[0]}};
        finish<FastMath>(recipe, output, place, first);
        CK_UNROLL
        for (int i = kRunLength; i < kCount * kRunLength; ++i) sums[i - kRunLength] = sums[i];
        CK_UNROLL
        for (int i = 1; i < kCount; ++i) {
            places.rows[i - 1] = places.rows[i];
            places.columns[i - 1] = places.columns[i];
        }
    }
}

/// Asks the L2 cache for what `finish_alike` will read at a place inside E, biases apart.
CK_DEVICE void prefetch_alike_operands(const Output& output, int d_count, std::uint32_t row,
                                       std::uint32_t column) {
    CK_NO_UNROLL
    for (int index = 0; index < d_count; ++index) {
        const core::InputMatrix& d = output.ds[index];
        if (d.row_stride == 0) continue;
        prefetch(static_cast<const std::uint16_t*>(d.data) + column +
                 std::uint64_t{row} * static_cast<std::uint32_t>(d.row_stride));
    }
}

}  // namespace ck::gpu

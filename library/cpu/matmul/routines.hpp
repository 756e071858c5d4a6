// The matmul's inner loops, which are compiled once for each instruction set. The kernels around
// them are plain C++, and reach them through this table.
#pragma once

#include <span>

#include "cpu/blocks.hpp"

namespace ck::cpu {

/// How many places along K one lane of a packed factor holds.
template <class Sum>
inline constexpr int kDepthPerLane = is_same_v<Sum, Integer> ? 2 : 1;

/// A matrix cut into row-major panels of `width` columns, which start `stride` elements apart.
template <class Sum>
struct Panels {
    Lines<Sum> first;
    int width;
    long_index_t stride;

    /// A single panel.
    static CK_INLINE Panels one(Lines<Sum> rows) {
        return {rows, static_cast<int>(rows.stride), 0};
    }

    CK_INLINE Lines<Sum> operator[](int panel) const { return first.from(0, panel * stride); }
    /// What is left after skipping some rows.
    CK_INLINE Panels from(int row) const { return {first.from(row, 0), width, stride}; }
    CK_INLINE operator Panels<const Sum>() const
        requires(!std::is_const_v<Sum>)
    {
        return {first, width, stride};
    }
};

/// Rows of a factor that will soon be read, for which a product asks as it goes. Empty for none.
struct Ahead {
    Lines<const std::byte> rows;
    int bytes_per_lane;
};

/// A, B or a D.
struct Input {
    core::ElementType type;
    core::InputMatrix matrix;
    /// As in A. It decides which i8s form a pair.
    bool has_k_along_rows = false;
};

/// Whether tiles can work on a matrix where it lies.
template <class Sum, class Pointer>
bool holds_sums(core::ElementType type, const core::Matrix<Pointer>& matrix) {
    return type == core::kElementType<Sum> && matrix.column_stride == 1;
}

/// Whether tiles can keep their sums in E itself.
template <class Sum>
bool can_sum_in_e(const core::Matmul& problem) {
    return problem.epilogue.count == 0 && holds_sums<Sum>(problem.types.e, problem.e);
}

/// Whether the epilogue only adds Ds of E's type and clamps, and the rows of them all are
/// contiguous.
inline bool is_plain(const core::Matmul& problem) {
    int d = 0;
    for (const core::Step& step : std::span(problem.epilogue.steps, problem.epilogue.count)) {
        if (step.kind == core::StepKind::Clamp) continue;
        if (step.kind != core::StepKind::Add || problem.types.ds[d] != problem.types.e ||
            problem.ds[d].column_stride != 1) {
            return false;
        }
        ++d;
    }
    return problem.e.column_stride == 1;
}

/// Whether tiles can run the epilogue in their registers, and write E.
template <class Sum>
bool can_finish_in_tiles(const core::Matmul& problem) {
    return is_same_v<Sum, float> && problem.epilogue.count > 0 &&
           problem.types.e == core::ElementType::F32 && is_plain(problem);
}

/// Where in E the sums of a last slice belong, if `can_finish_in_tiles`. Else it is empty, and they
/// stay sums.
struct Ending {
    const core::Matmul* problem = nullptr;
    long_index_t row = 0;
    long_index_t column = 0;
};

/// sums = a b, or sums += a b. The rows of `a` are padded to whole vectors, and but for
/// `multiply_panel` those of `sums`.
template <class Sum, class B>
struct Product {
    Lines<const Sum> a;
    Lines<const B> b;
    Lines<Sum> sums;
    int rows;
    int columns;
    int depth;  ///< In lanes.
    bool accumulate;
    Ending ending{};  ///< Only `multiply_panel` heeds it.
};

class RowForecast;

template <class Sum>
struct Routines {
    /// Products with a `b` of one type, which they widen as they read it.
    struct Streams {
        /// The lines of `b` are its rows.
        void (*multiply_rows)(const Product<Sum, void>& product);
        /// The lines of `b` are its columns.
        void (*multiply_columns)(const Product<Sum, void>& product);
    };

    int lanes;
    /// The sums that stay in registers.
    int tile_rows;
    int tile_columns;

    /// Copies a block of any strides, and pads its rows to whole vectors with zeros.
    void (*widen)(const Input& input, const Block& block, const Panels<Sum>& panels);
    /// `b` is one panel, at most `tile_columns` wide.
    void (*multiply_panel)(const Product<Sum, Sum>& product, const Ahead& ahead,
                           const RowForecast& forecast);
    /// For a `b` that `widen` has written.
    Streams widened;
    /// Null for the 8-bit types, which are too slow to widen once for every tile.
    const Streams* (*streams_for)(core::ElementType type);
    /// Runs the epilogue on the sums of a block, which it may overwrite, and writes that block of
    /// E.
    void (*finish)(const core::Matmul& problem, const Block& block, Lines<Sum> sums);
};

/// The routines of every type of sum that is built.
using RoutineTable = decltype(std::tuple_cat(
#ifdef CK_ENABLE_FP64
    std::tuple<Routines<double>>(),
#endif
#ifdef CK_ENABLE_INT8
    std::tuple<Routines<Integer>>(),
#endif
    std::tuple<Routines<float>>()));

/// For the instruction set of `chosen_target`, which may throw.
RoutineTable chosen_routines();

}  // namespace ck::cpu

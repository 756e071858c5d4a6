// What the host tells the matmul kernel.
#pragma once

#include <cuda.h>

#include <limits>
#include <span>

#include "gpu/epilogue/output.hpp"
#include "hopper/epilogue/straight_line.hpp"
#include "hopper/tile.hpp"

namespace ck::hopper {

/// A cluster computes `m` x `n` neighbouring tiles, whose blocks share their loads. It may also cut
/// K into `k` parts. Ranks count in that order. m and n are 1 or 2, and k a power of two.
struct Cluster {
    int m = 1;
    int n = 1;
    int k = 1;

    constexpr int sharers() const { return m * n; }
    constexpr int size() const { return m * n * k; }
};

/// How far apart tiles start. Less than their size evens out the multiprocessors' loads, and spares
/// TMA the rows beyond a matrix, which take it twice as long as real ones. The sums between one
/// tile's end and its size are dropped.
struct TileSpacing {
    int m;
    int n;  ///< A multiple of a vector.
};

/// Rows of E that are a period apart start equally far into a vector, and form a class. A skewed
/// job takes each class as a matrix of its batch, and starts its tiles that many columns early, so
/// that the epilogue moves whole vectors.
struct Skew {
    int class_bits = 0;
    /// Class c starts `first + c * step` elements into a vector.
    int first = 0;
    int step = 0;
    /// The others have one row less.
    int full_classes = std::numeric_limits<int>::max();

    constexpr int classes() const { return 1 << class_bits; }
    constexpr int lead_of(int index) const {
        return (first + index * step) & (kVectorElements - 1);
    }
};

/// One output in units, each of which is one cluster's tiles. They are walked in bands of rows, so
/// that a band of A stays in L2.
struct Grid {
    Divisor units;
    int rows;
    int columns;
    int full_bands;
    Divisor band_units;
    Divisor band_rows;
    Divisor last_band_rows;
};

/// A or B. One step of it is some boxes of swizzled rows, side by side along M or N; if it is
/// K-major there is one box. Each block that shares it loads one slice of every box's rows.
struct Factor {
    bool k_major;
    /// Whether it varies along each dimension of the batch.
    bool has_inner;
    bool has_outer;
    int stage_offset;
    int step_bytes;
    int box_bytes;
    int box_columns;
    int slice_rows;
    int slice_bytes;
};

/// How the rows of a 16-bit D or E can be moved.
enum class Access {
    Aligned,  ///< In vectors of 16 bytes.
    Ragged,   ///< The same, but a row's first and last vector may reach beyond it.
    Shifted,  ///< Rows are contiguous, but need not start or end with a vector.
    Strided,  ///< An element at a time.
};

struct Rows {
    Access access;
    /// How many of the last rows may end in a vector that reaches beyond the matrix.
    int overrunning_rows;
};

/// The epilogue moves elements without caring which 16-bit float they are.
using Bits = std::uint16_t;

/// Which code runs an epilogue. The first five need the Ds and E
/// all to be the same 16-bit float, with contiguous rows.
enum class Route {
    AlignedLine,  ///< It fits `kLine`, and E and its one matrix, if any, are aligned.
    RaggedLine,   ///< The same, but they may be ragged. Only tiles at their edges take longer.
    ShiftedLine,  ///< The same, but they need not be aligned.
    PackedLine,   ///< It fits `kPackedSteps`, and E suits `PackedRows`.
    Interpreted,
    Quantized,  ///< To contiguous rows of bytes: see `Quantizer`.
    Runs,       ///< The portable kernels' epilogue, for any types and strides.
};

/// Which routes a kernel is compiled with. Each of them adds about a third to that time.
constexpr bool has_route(const Tile& tile, Route route) {
    const bool has_halves = tile.factors == Factors::Float16;
    switch (route) {
        case Route::AlignedLine: return !tile.is_unaligned;
        case Route::RaggedLine:  // With the most sums, converting them would spill registers.
            return tile.duty == Duty::Batched && (has_halves || tile.sums_per_thread() <= 128);
        case Route::ShiftedLine:
            if (tile.slides() || tile.correlates()) {  // The widest would spill registers.
                return has_halves && tile.sums_per_thread() <= 128 && tile.n < 256;
            }
            return tile.is_unaligned || (has_halves && tile.duty == Duty::Batched);
        case Route::PackedLine:
            return has_halves && tile.duty == Duty::Batched && tile.sums_per_thread() <= 128;
        case Route::Interpreted: return has_halves && tile.duty == Duty::Batched;
        case Route::Quantized: return tile.has_bytes();
        default: return !tile.follows_rows();
    }
}

/// The lines that have code of their own on a route. Each costs time to compile.
constexpr std::span<const std::uint32_t> hot_lines(const Tile& tile, Route route) {
    if (tile.duty != Duty::Batched && route == Route::ShiftedLine) return {};
    if (tile.slides() && !tile.has_bytes()) return kHotSlidingLines;
    const std::span<const std::uint32_t> lines = kHotLines;
    if (tile.duty != Duty::Batched || tile.has_bytes()) return lines.first(1);
    // Beside the most sums, more would spill registers.
    return route == Route::ShiftedLine || tile.sums_per_thread() > 128 ? lines.first(3) : lines;
}

inline constexpr int kMostColumnVectors = 3;

// For the slots, the host sorts the Ds: the matrices in order, then these.
/// With 8-bit factors, the first steps may multiply by f32 vectors.
inline constexpr int kRowScalesPlace = 2;
inline constexpr int kColumnScalesPlace = 3;
/// The first D whose rows, or columns, are all the same is loaded once for each tile.
inline constexpr int kBiasPlace = 4;

/// Where a tile leaves the sums of its part of each row, and those of the squares.
struct RowSumsParams {
    float* outputs[2];
    float divisors[2];
    core::OutputMatrix places;  ///< Only its strides count. It has a column for each tile of a row.
};

/// Which lines L2 gives up first. The values are those that `createpolicy` makes on sm_90 for
/// `evict_unchanged` with the least fraction, and for `evict_first` with all.
enum class Eviction : std::uint64_t {
    Unset = 0,  ///< Until the launch, which knows the cache.
    Normal = 0x1000000000000000,
    First = 0x12F0000000000000,
};

struct EpilogueParams {
    Route route;
    bool has_row_scales;
    bool has_column_scales;
    /// See `gpu::RunPlaces`. Tiles must then start a whole number of runs apart.
    bool runs_go_down;
    std::uint8_t column_vectors;  ///< The Ds of a quantised E.
    int bias_index;               ///< Among the steps' operands, or -1.
    int matrix_count;
    Divisor per_chunk;  ///< `matrix_count`, or 1 if that is 0.
    /// Of a consumer warp's buffers. What they can spare goes to the ring.
    int warp_bytes;
    Eviction e_eviction;  ///< Of its aligned vectors.
    Rows e;
    Rows ds[core::kMaxOperands];
    StraightLine line;
    gpu::Recipe recipe;
    RowSumsParams row_sums;
};

struct NormalizationParams {
    const void* gamma;
    const void* beta;
    core::ElementType gamma_type;
    core::ElementType beta_type;
    float epsilon;
    float inverse_n;
    int abreast = 1;  ///< The tiles of a row. If there are several, they need `Mailboxes`.
    std::uint64_t* mailboxes = nullptr;
    std::uint64_t password = 0;
};

/// M, N and K each count through an inner index and then an outer one. The inner ones are padded to
/// whole boxes, so that no box or chunk spans two values of an outer one. To the epilogue, the
/// outer indices of M and N are a batch.
struct Folds {
    static constexpr int kBox = kStepElements;

    Divisor rows;  ///< The padded lengths.
    Divisor columns;
    int depth;
    int outer_rows;
    int outer_columns;
};

/// What each group has of its own.
struct Product {
    CUtensorMap maps[2];  ///< A, then B.
    Grid grid;
    int k_steps;
    gpu::Output tensors;
};

/// A warp looks through this many groups in one step.
inline constexpr int kGroupsAtOnce = 32;

struct Params {
    Product product;  ///< Unless there are groups.
    /// The imaginary parts of A and B, or else the short classes of a skewed A.
    CUtensorMap second_maps[2];
    const Product* groups;
    /// Each group's first unit, and then `kGroupsAtOnce` times the largest int.
    const int* group_starts;
    Factor factors[2];
    Divisor batch_inner;
    int units;
    /// The clusters launched. Each takes every `clusters`th unit.
    int clusters;
    int part_steps;  ///< In each part of a split K. The last part may have fewer, but not none.
    int ring_offset;
    int stages;
    int stage_bytes;
    Cluster cluster;
    TileSpacing spacing;
    Skew skew;
    bool prefetches;  ///< Whether to fetch the first steps while the previous kernel ends.
    EpilogueParams epilogue;
    NormalizationParams normalization;
    Folds folds;
};

}  // namespace ck::hopper

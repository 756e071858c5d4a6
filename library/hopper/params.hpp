// What the host tells the matmul kernel.
#pragma once

#include <cuda.h>

#include "ck/core/matmul.hpp"
#include "hopper/straight_line.hpp"
#include "hopper/tile.hpp"

namespace ck::hopper {

/// A cluster computes `m` x `n` neighbouring tiles, whose blocks share their loads, and cuts K into
/// `k` parts. Ranks count along m first, then n, then k. m and n are 1 or 2, and k a power of two.
struct Cluster {
    int m = 1;
    int n = 1;
    int k = 1;

    constexpr int sharers() const { return m * n; }
    constexpr int size() const { return m * n * k; }
};

/// The output in units, each of which is one cluster's tiles. They are walked in bands of rows, so
/// that a band of A stays in L2.
struct Grid {
    int units;
    int columns;
    /// The clusters launched. Each takes every `clusters`th unit.
    int clusters;
    int full_bands;
    Divisor band_units;
    Divisor band_rows;
    Divisor last_band_rows;
};

/// A or B. One step of it is some boxes of swizzled rows, side by side along M or N; if it is
/// K-major there is one box. Each block that shares it loads one slice of every box's rows.
struct Factor {
    bool k_major;
    int stage_offset;
    int step_bytes;
    int box_bytes;
    int box_columns;
    int slice_rows;
    int slice_bytes;
};

/// How the rows of a D or of E can be moved.
enum class Access {
    Aligned,  ///< In vectors of 16 bytes.
    Shifted,  ///< Rows are contiguous, but need not start or end with a vector.
    Strided,  ///< An element at a time.
};

template <class Element>
struct Rows {
    core::Matrix<Element*> matrix;
    Access access;
    /// How many of the last rows may end in a vector that reaches beyond the matrix.
    int overrunning_rows;
};

/// The epilogue moves elements without caring which 16-bit float they are.
using Bits = std::uint16_t;

/// Which code runs an epilogue.
enum class Route {
    AlignedLine,  ///< It fits `kLine`, and E and its one matrix, if any, are aligned.
    ShiftedLine,  ///< The same, but they only have contiguous rows.
    Interpreted,
};

struct EpilogueParams {
    Rows<Bits> e;
    /// The first D whose rows are all the same is loaded once for each tile.
    Rows<const Bits> bias;
    int bias_index;  ///< Among the Ds, or -1.
    int matrix_count;
    Divisor per_chunk;  ///< `matrix_count`, or 1 if that is 0.
    Route route;
    StraightLine line;
    Rows<const Bits> matrices[core::kMaxOperands];  ///< The other Ds, in order.
    core::Epilogue steps;
};

struct Params {
    CUtensorMap maps[2];  ///< A, then B.
    Factor factors[2];
    int m;
    int n;
    int k_steps;
    int part_steps;  ///< In each part of a split K. The last part may have fewer, but not none.
    int stages;
    int stage_bytes;
    Cluster cluster;
    Grid grid;
    bool prefetches;  ///< Whether to fetch the first steps while the previous kernel ends.
    EpilogueParams epilogue;
};

}  // namespace ck::hopper

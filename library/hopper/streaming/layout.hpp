// How a problem is dealt out to threads and shared memory.
#pragma once

#include "hopper/launch.hpp"
#include "hopper/streaming/params.hpp"
#include "hopper/tensor_map.hpp"

namespace ck::hopper::streaming {

/// The choices that the cost model makes.
struct Arrangement {
    bool is_a_wide;
    bool repacks_thin;  ///< For TMA, and before the kernel.
    int team_warpgroups;
    int teams;
    int cluster_blocks;

    int warpgroups() const { return team_warpgroups * teams; }
    int variant() const;
    static Arrangement from(int variant);
};

/// A, or the transpose of B.
struct Operand {
    core::InputMatrix matrix;
    long_index_t rows;
    int element_bytes;
    bool is_along_k;
    View lines;
    bool suits_tma;
    int alignment;  ///< Of every line's start, up to a vector's bytes.

    Operand(const core::Matmul& problem, bool is_a);

    View along_k() const { return is_along_k ? lines : lines.transposed(); }
};

/// How an operand's panel lies in a stage.
struct Panel {
    Reading reading;
    int rows;
    int lines;  ///< That exist in the first panel.
    int line_vectors;
    int pitch;
    int bytes;
};

/// The same problem, but that the thin factor is `rows`, which run along K.
core::Matmul with_thin_factor(core::Matmul problem, bool is_a_wide, const core::InputMatrix& rows);

struct Layout {
    Layout(const core::Matmul& matmul, const Operand& wide_operand, const Operand& thin_operand,
           int kernel_rows, Arrangement arranged, int compute_units);

    bool fits() const;
    Params make_params(const runtime::Device& device) const;
    LaunchShape shape() const;

    const core::Matmul& problem;
    const Operand& wide;
    const Operand& thin;
    Arrangement arrangement;
    int wide_rows;  ///< Of a tile.
    int thin_rows;
    long_index_t tiles;
    long_index_t blocks;
    int units;         ///< The multiprocessors that clusters of this size can fill.
    int resident = 0;  ///< Blocks on each.
    int step_k;
    int steps;
    int team_steps;  ///< At most.
    Panel wide_panel;
    Panel thin_panel;
    int stages = 0;
    int stage_bytes;
    int team_bytes = 0;
    int runs;  ///< In a tile.

  private:
    Factor factor_of(const Operand& operand, const Panel& panel) const;

    int swizzled_bytes_;
    int row_runs_;
    int sums_pitch_;
    int team_sums_bytes_;
};

}  // namespace ck::hopper::streaming

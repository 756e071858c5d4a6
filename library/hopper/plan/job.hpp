// What follows from a task for a kernel, before its cluster is chosen.
#pragma once

#include "hopper/plan/task.hpp"
#include "hopper/tensor_map.hpp"

namespace ck::hopper {

/// How the Ds and E are to be moved.
struct Routing {
    EpilogueParams params;  ///< All but the recipe.
    /// Where the kernel looks for each D.
    std::array<int, core::kMaxOperands> places;
};

Routing route_epilogue(Matmuls matmuls, const Tile& tile, bool skews = false);
/// How `Route::Runs` would store runs along the rows of E.
gpu::Access run_access(const core::Matmul& matmul);

Size size_of(const Task& task, const core::Matmul& matmul, const Tile& tile);

/// How a movable tile may take a job, besides as it lies.
enum class Form : std::uint8_t {
    AsItLies,
    TurnedA,  ///< A few rows that lie across K are copied along it, so that no box overhangs them.
    Skewed,   ///< See `Skew`. The factors that it needs along K are copied if they are not.
};

struct Job {
    /// No size may be 0 or above `kMaxSize`. The job refers to the task.
    Job(const Task& described, const Tile& tile);

    /// Nothing if the form does not apply, or could not help.
    std::optional<Job> in_form(Form wanted, const Tile& tile) const;
    Size size(const core::Matmul& matmul, const Tile& tile) const;

    /// Tile corners beyond the matrix must still fit in an int.
    static constexpr long_index_t kMaxSize = 1 << 30;

    /// Whether B's boxes are taps that share one load.
    bool overlaps_b(const Tile& tile) const { return tile.correlates() && shared_taps > 1; }

    /// Whether A lies across K, and ends within the rows of most of its boxes.
    bool has_cut_lines(const Tile& tile) const {
        return tile.is_movable() && !k_major[0] && m % kStepElements != 0 && m < 4 * kStepElements;
    }

    /// How many steps one load of A serves.
    int a_steps(const Tile& tile) const { return tile.slides() ? shared_taps : 1; }
    /// The steps of each part of a split K. The last may have fewer.
    int part_steps(const Tile& tile, Cluster cluster, int k_steps) const {
        return round_up(ceil_div(k_steps, cluster.k), a_steps(tile));
    }

    int ring_bytes(const Tile& tile) const {
        return kSharedBytes - tile.ring_offset(epilogue.params.warp_bytes);
    }

    /// A and B, each turned so that TMA would read along its rows.
    std::array<View, 2> factors_of(const core::Matmul& matmul) const;

    const Task& task;
    Duty duty;
    Form form = Form::AsItLies;
    /// The largest of any matmul.
    int m = 0;
    int n = 0;
    std::array<bool, 2> k_major{true, true};
    /// See `Implicit`.
    int shared_taps = 1;
    int halo = 0;
    int depth_bytes = kStepBytes;
    /// For copies of the factors that TMA cannot address.
    double repacked_bytes = 0;
    /// Those of them, in 16-bit floats, that change their contiguous axis.
    double turned_bytes = 0;
    Routing epilogue;
    std::optional<Skew> skew;

  private:
    std::optional<Job> skewed(const Tile& tile) const;
    void count_copies();
    /// A and B with their columns along K.
    std::array<View, 2> along_k(const core::Matmul& matmul) const;
};

/// One way to run a job.
struct Layout {
    const Job& job;
    const Tile& tile;
    Cluster cluster;
    TileSpacing spacing{tile.m, tile.n};

    /// The rows of A in a stage. Those beyond the spacing or a short matrix take no room, which
    /// leaves more stages. wgmma then reads whatever follows, and those sums are dropped.
    int a_rows() const {
        const int granule = job.k_major[0] ? 8 * cluster.n : kStepElements;
        return (std::min(spacing.m, job.m) + (tile.slides() ? job.halo : 0) + granule - 1) &
               -granule;
    }

    /// What B takes of a stage, in swizzled rows.
    int b_rows() const {
        if (job.overlaps_b(tile)) return round_up(kStepElements + job.halo, 8);
        return job.k_major[1] ? spacing.n : round_up(spacing.n, tile.b_span());
    }

    /// The kernel's argument, but for its products and their number of units.
    Params make_params() const;
    Product make_product(const core::Matmul& matmul, const std::array<CUtensorMap, 2>& maps,
                         const runtime::Device& device) const;
};

/// The rows of a matrix that belong to each class of a skew, as a batch.
template <class Pointer>
core::Matrix<Pointer> in_classes(const core::Matrix<Pointer>& matrix, const Skew& skew) {
    return {matrix.data,
            matrix.row_stride * skew.classes(),
            matrix.column_stride,
            {0, matrix.row_stride}};
}

/// By now TMA must be able to address the matmul's `factors`.
std::array<CUtensorMap, 2> make_maps(std::span<const View, 2> factors, const Params& params);

}  // namespace ck::hopper

// The constants of the cost model.
#pragma once

#include "hopper/tile.hpp"

namespace ck::hopper {

/// Microseconds, fitted together to timings of the tiles and clusters on 370 random problems, on an
/// H100 80GB HBM3. They rank well as a set; one alone is not a measurement of the hardware. The
/// duties that have no set of their own take these.
struct Figures {
    float launch = 1.88F;
    float shared_launch = 0.12F;  ///< If blocks share their loads.
    float shared_matrix = 0;      ///< More, if they fill the device and have a D to stream.
    float shared_a = 0;           ///< And if they fill it and share A.
    float crowding = 0;           ///< If the next kernel cannot start early beside this one.
    float split = 0.382F;
    float split_sum = 0.00249F;  ///< For each sum that a thread collects.
    float split_warp = 0;        ///< For each that a thread of any warp sends.
    float split_wave = 0;        ///< For each later wave, whose blocks start afresh.

    // One step on one multiprocessor.
    float step_floor = 0.111F;
    float cut_step = 0;       ///< The floor, if A ends within the rows of its boxes.
    float tensor = 1.71e-5F;  ///< For each element of the tile.
    float tensor_row = 0;     ///< For each of its rows, which wgmma reads again for each tap.
    float stage_row = 0.00095F;
    float request = 0.000663F;      ///< For each cache line that the block itself asks for.
    float l2_a_request = 5.19e-6F;  ///< For each that the whole device asks for.
    float l2_b_request = 4.66e-6F;
    float sharing = 1.11F;     ///< A factor: blocks that share loads wait for each other.
    float straddling = 1.92F;  ///< A factor on requests, if rows do not start on cache lines.
    float cut_lines = 2.29F;   ///< A factor on requests, if A ends within the rows of its boxes.
    float half_lines = 1.55F;  ///< A factor on requests, if a box's rows are 64 bytes.

    // One tile's epilogue, for each sum of a thread.
    float finish = 0.006F;
    float finish_step = 0.00357F;
    float finish_shifted = 0.0103F;  ///< For each matrix that is not aligned.
    float finish_ragged = 0.006F;
    float interpreting = 2.0F;    ///< A factor.
    float cold_line = 1;          ///< A factor, for a line that has no code of its own.
    float narrow_chunks = 1.27F;  ///< A factor.
    float narrow_shifted = 1;     ///< A factor on `finish_shifted`.
    float cooperating = 1.67F;    ///< A factor: two warps share each scheduler.
    float three_cooperating = 1;  ///< A factor on that.
    float hiding = 1.96F;         ///< A factor: the other consumer's wgmmas take shared memory.
    float last_finish = 0.6F;     ///< A factor: it has the multiprocessor to itself.
    float lone_finish = 1.5F;     ///< A factor on that, if the other consumer never has a tile.
    float tile_change = 0.369F;
    float parted_lines = 0;    ///< A share of the epilogue more, if tiles part within cache lines.
    float ragged_edge = 0;     ///< For each slab of the tile at the ends of ragged rows,
    float ragged_operand = 0;  ///< and for each of its Ds.
    float late_chunks = 0;     ///< Each time that the slots must be filled again with Ds.

    // The kernel that adds the parts of a weight gradient.
    float summing = 1.18F;
    float summed_part = 0.0084F;
    float summed_byte = 3.35e-7F;

    // Traffic to memory.
    float factor_byte = 2.36e-7F;
    float rereading = 1.12F;  ///< A factor, if more than one cluster reads it.
    float result_byte = 2.19e-7F;
    float operand = 1;             ///< A factor on that, for a D.
    float late_matrix = 1.1F;      ///< A factor on that, if the slots hold only part of a D.
    float shifted_bytes = 0;       ///< For unaligned rows, as if a chunk were so much wider.
    float shifted_together = 1;    ///< A factor on that, if a cluster holds neighbours in a row.
    float idle_memory = 0.527F;    ///< How much slower it is for the share that idles.
    float split_memory = 0.0713F;  ///< And for each part of a split K.
    float repack = 1.94F;
    float crowded_repack = 0;  ///< If no multiprocessor is left for the copies.
    float repack_byte = 5.67e-7F;

    // At the power limit, for the whole device.
    float power_tensor = 3.93e-8F;  ///< For each element of a tile, at each step.
    float power_a_request = 6.57e-6F;
    float power_b_request = 5.47e-6F;
    float power_memory = 0.727F;  ///< A factor on the time of the traffic to memory.
    float power_pause = 0.106F;   ///< A factor on the epilogues that no main loop hides.
    float power_gap = 0.409F;     ///< What each of those costs besides.
    float power_spared = 1.02F;   ///< How much of an idle multiprocessor's power the others get.

    float rounding = 0.305F;

    // These are estimates, from a few timings each.
    float in_pieces = 1.12F;        ///< A factor on a step's wgmmas.
    float run = 0.022F;             ///< For each sum of a thread that is finished in runs,
    float run_operand = 0.03F;      ///< and for each D of it.
    float odd_runs = 3.5F;          ///< A factor, if they leave an element at a time.
    float runs_down = 1.4F;         ///< The same, if they go down columns.
    float finish_packed = 0.003F;   ///< In place of `finish_shifted`.
    float sharing_few_rows = 1.1F;  ///< On `sharing`, if it ties two streams of B from memory.
    float bursts = 0.08F;           ///< How much slower memory is if it is asked in bursts.
    float normalizing = 0.01F;      ///< For each sum of a thread.
    float quantizing = 0.008F;
    float reducing = 0.003F;
    float exchange = 0.9F;          ///< Of a tile's moments with the blocks abreast,
    float exchange_block = 0.025F;  ///< and for each of those.
    float turned_byte = 4e-7F;      ///< Besides `repack_byte`.
    float upload = 3;
};

inline constexpr Figures kUsualFigures;

/// Fitted in the same way to the faster tiles, clusters, spacings and forms of 2200 random GEMMs. A
/// few were then set to break ties, with 800 more and workloads.tsv. The choice takes 3.4% longer
/// than the best.
inline constexpr Figures kMatmulFigures{
    .launch = 1.78F,
    .shared_launch = 0.0353F,
    .shared_matrix = 0.25F,
    .shared_a = 0.25F,
    .crowding = 0.198F,
    .split = 0.183F,
    .split_sum = 0.00159F,
    .split_warp = 0.00345F,
    .split_wave = 1.19F,
    .step_floor = 0.118F,
    .cut_step = 0.13F,
    .tensor = 1.61e-5F,
    .tensor_row = 7.76e-5F,
    .stage_row = 0.000989F,
    .request = 0.000645F,
    .l2_a_request = 6.83e-6F,
    .l2_b_request = 4.29e-6F,
    .sharing = 1.13F,
    .straddling = 1.86F,
    .cut_lines = 1.42F,
    .half_lines = 1.5F,
    .finish = 0.0047F,
    .finish_step = 0.00379F,
    .finish_shifted = 0.00801F,
    .finish_ragged = 0.0059F,
    .interpreting = 1.65F,
    .cold_line = 1.45F,
    .narrow_chunks = 1.21F,
    .narrow_shifted = 1.29F,
    .cooperating = 1.57F,
    .three_cooperating = 1.23F,
    .hiding = 1.69F,
    .last_finish = 0.677F,
    .lone_finish = 1.17F,
    .tile_change = 0.479F,
    .parted_lines = 0.05F,
    .ragged_edge = 0.125F,
    .ragged_operand = 0.402F,
    .late_chunks = 0.532F,
    .factor_byte = 2.94e-7F,
    .rereading = 1.11F,
    .result_byte = 3.61e-7F,
    .operand = 0.8F,
    .late_matrix = 1.03F,
    .shifted_bytes = 36.2F,
    .shifted_together = 0.85F,
    .idle_memory = 0.351F,
    .split_memory = 0.0196F,
    .repack = 1.21F,
    .crowded_repack = 0.586F,
    .repack_byte = 5.82e-7F,
    .power_tensor = 5.06e-8F,
    .power_a_request = 6.66e-6F,
    .power_b_request = 5.85e-6F,
    .power_memory = 0.295F,
    .power_pause = 0.137F,
    .power_gap = 0.425F,
    .power_spared = 0.682F,
    .rounding = 0.215F,
    .in_pieces = 1.03F,
    .run = 0.0304F,
    .run_operand = 0.0168F,
    .odd_runs = 3.18F,
    .quantizing = 0.0116F,
    .turned_byte = 1.15e-6F,
};

/// To 300 forward and backward-data convolutions.
inline constexpr Figures kSlidingFigures{
    .launch = 2.32F,
    .shared_launch = 0,
    .split = 0.37F,
    .split_sum = 0.0018F,
    .step_floor = 0.124F,
    .tensor = 1.36e-5F,
    .tensor_row = 0.000248F,
    .stage_row = 0.000932F,
    .request = 0.000557F,
    .l2_a_request = 4.69e-6F,
    .l2_b_request = 3.77e-6F,
    .sharing = 1.11F,
    .straddling = 1.29F,
    .half_lines = 1.77F,
    .finish = 0.00705F,
    .cooperating = 1.86F,
    .hiding = 2.15F,
    .last_finish = 0.653F,
    .tile_change = 0.353F,
    .factor_byte = 3.17e-7F,
    .rereading = 1.02F,
    .result_byte = 2.52e-7F,
    .idle_memory = 0.526F,
    .split_memory = 0.01F,
    .power_tensor = 7.03e-8F,
    .power_a_request = 9.2e-6F,
    .power_b_request = 5.77e-6F,
    .power_memory = 0.275F,
    .power_pause = 0.126F,
    .power_gap = 0.345F,
    .power_spared = 0.757F,
    .rounding = 0.261F,
};

/// And to 150 backward-weight ones.
inline constexpr Figures kCorrelatingFigures{
    .launch = 2.15F,
    .step_floor = 0.0936F,
    .tensor = 1.57e-5F,
    .tensor_row = 0.000145F,
    .stage_row = 0.000725F,
    .request = 0.000492F,
    .l2_a_request = 4.81e-6F,
    .l2_b_request = 3.39e-6F,
    .straddling = 2.06F,
    .finish = 0.0088F,
    .last_finish = 0.778F,
    .tile_change = 0.259F,
    .factor_byte = 3.21e-7F,
    .rereading = 1.03F,
    .result_byte = 2.64e-7F,
    .idle_memory = 0.145F,
    .power_tensor = 4.84e-8F,
    .power_a_request = 5.72e-6F,
    .power_b_request = 7.8e-6F,
    .power_memory = 0.195F,
    .power_pause = 0.143F,
    .power_gap = 0.357F,
    .power_spared = 0.893F,
    .rounding = 0.157F,
    .run = 0.00797F,
};

constexpr const Figures& figures_for(const Tile& tile) {
    if (tile.slides()) return kSlidingFigures;
    if (tile.correlates()) return kCorrelatingFigures;
    return tile.duty == Duty::Batched ? kMatmulFigures : kUsualFigures;
}

}  // namespace ck::hopper

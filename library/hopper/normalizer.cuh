// Layer normalisation of rows that lie in the registers of a cluster. Each block has the same
// columns of all its tiles. A warp measures its part of 16 rows, and exchanges the result with the
// warps that have the same rows in the blocks abreast.
//
// Deviations are taken from a value of the row itself, so the variance does not cancel, and equal
// values have exactly their own mean.
#pragma once

#include "ck/utility/type_convert.hpp"
#include "hopper/schedule.cuh"
#include "hopper/shared_memory.cuh"

namespace ck::hopper {

/// n must be a multiple of 8.
template <Tile tile>
class Normalizer {
  public:
    /// Each of a lane's two rows has `scale * deviation + shift` as its normal values.
    struct Statistics {
        float scale[2];
        float shift[2];
    };

    CK_DEVICE Normalizer(const Params& params, const Schedule<tile>& schedule,
                         const SharedMemory<tile>& shared, int warp)
        : params_(params), schedule_(schedule), shared_(shared), warp_(warp) {}

    /// One spare warp loads the gammas, and another the betas. A pair of columns has its two
    /// gammas, then its two betas.
    CK_DEVICE void load(bool betas) const {
        const NormalizationParams& norm = params_.normalization;
        const void* vector = betas ? norm.beta : norm.gamma;
        const core::ElementType type = betas ? norm.beta_type : norm.gamma_type;
        const auto load_as = [&]<class T>(const T* first) {
            T values[tile.n / 32];
            CK_UNROLL
            for (int i = 0; i < tile.n / 32; ++i) {
                values[i] = first[schedule_.rank_z * tile.n +
                                  min(32 * i + lane_index(), columns_of(schedule_.rank_z) - 1)];
            }
            const SharedAddress own = shared_.gammas_and_betas() + lane_index() / 2 * 16 +
                                      lane_index() % 2 * 4 + (betas ? 8 : 0);
            CK_UNROLL
            for (int i = 0; i < tile.n / 32; ++i) {
                shared_at<float>(own + i * 32 * 8) = type_convert<float>(values[i]);
            }
        };
        wait_for_previous_kernel();
        if (type == core::ElementType::F32) load_as(static_cast<const float*>(vector));
        if (type == core::ElementType::F16) load_as(static_cast<const half_t*>(vector));
        if (type == core::ElementType::BF16) load_as(static_cast<const bhalf_t*>(vector));
        shared_.gammas_and_betas_came().arrive();
    }

    /// `slab` is a lane's values of the 16 rows, which become their deviations from a pivot. Every
    /// block abreast must call this in step.
    CK_DEVICE Statistics measure(float* slab) {
        const int first_lane = lane_index() & ~3;
        const float pivots[] = {__shfl_sync(~0U, slab[0], first_lane),
                                __shfl_sync(~0U, slab[2], first_lane)};
        const Moments all = with_other_blocks(moments_of(slab, pivots));
        shared_.gammas_and_betas_came().wait(0);

        const NormalizationParams& norm = params_.normalization;
        Statistics rows;
        CK_UNROLL
        for (int row = 0; row < 2; ++row) {
            const float squares = all.squares[row] < 0 ? 0 : all.squares[row];
            rows.scale[row] = rsqrtf(squares * norm.inverse_n + norm.epsilon);
            rows.shift[row] = (pivots[row] - all.mean[row]) * rows.scale[row];
        }
        return rows;
    }

    template <int kValues>
    CK_DEVICE void apply(const Statistics& rows, int first_column, float (&values)[kValues]) const {
        const SharedAddress own = shared_.gammas_and_betas() + lane_index() % 4 * sizeof(float4);
        CK_UNROLL
        for (int i = 0; i < kValues; i += 4) {
            const float4 pair = shared_at<float4>(own + (first_column / 2 + i) * sizeof(float4));
            CK_UNROLL
            for (int j = 0; j < 4; ++j) {
                const float normal = values[i + j] * rows.scale[j / 2] + rows.shift[j / 2];
                values[i + j] = j % 2 == 0 ? normal * pair.x + pair.z : normal * pair.y + pair.w;
            }
        }
    }

  private:
    struct alignas(16) Moments {
        float mean[2];
        float squares[2];  ///< The sum of the squared deviations from the mean.
    };
    static constexpr int kBlockBytes = kChunkRows / 2 * sizeof(Moments);

    /// Weighted deviations from a pivot.
    struct Deviations {
        float pivot;
        float sum = 0;
        float squares = 0;

        /// Returns the deviation.
        CK_DEVICE float add(float value, float weight = 1) {
            const float deviation = value - pivot;
            sum += weight * deviation;
            squares += weight * deviation * deviation;
            return deviation;
        }
        CK_DEVICE void write(Moments& moments, int row, float inverse_count) const {
            const float shift = sum * inverse_count;
            moments.mean[row] = pivot + shift;
            moments.squares[row] = squares - shift * sum;
        }
    };

    CK_DEVICE int columns_of(int block) const {
        return min(params_.product.tensors.n - block * tile.n, tile.n);
    }

    CK_DEVICE Moments moments_of(float* slab, const float (&pivots)[2]) const {
        const int columns = columns_of(schedule_.rank_z);
        if (columns < tile.n) [[unlikely]] {
            CK_UNROLL
            for (int i = 0; i < tile.n / 2; ++i) {
                if (i / 4 * 8 >= columns) move_register(slab[i], pivots[i / 2 % 2]);
            }
        }
        Deviations rows[] = {{pivots[0]}, {pivots[1]}};
        CK_UNROLL
        for (int i = 0; i < tile.n / 2; ++i) slab[i] = rows[i / 2 % 2].add(slab[i]);
        Moments moments;
        CK_UNROLL
        for (int row = 0; row < 2; ++row) {
            CK_UNROLL
            for (int lanes = 1; lanes < 4; lanes *= 2) {
                rows[row].sum += __shfl_xor_sync(~0U, rows[row].sum, lanes);
                rows[row].squares += __shfl_xor_sync(~0U, rows[row].squares, lanes);
            }
            rows[row].write(moments, row, __fdividef(1, static_cast<float>(columns)));
        }
        return moments;
    }

    CK_DEVICE Moments with_other_blocks(const Moments& own) {
        const int blocks = params_.cluster.abreast;
        if (blocks == 1) return own;

        // No block can be more than one exchange ahead, so two buffers are enough.
        const int turn = exchanges_ % 2;
        const Barrier came = shared_.moments_came(warp_, turn);
        const SharedAddress rows = shared_.moments_came(warp_, 2).address +
                                   turn * kMaxClusterSize * kBlockBytes +
                                   lane_index() / 4 * sizeof(float4);
        __syncwarp();  // Every lane has read the last exchange.
        if (elect_one()) came.arrive_expecting(blocks * kBlockBytes);
        for (int block = lane_index() % 4; block < blocks; block += 4) {
            const int rank = schedule_.rank_of(schedule_.rank_m, 0, block);
            send_to_cluster(in_block(rows + schedule_.rank_z * kBlockBytes, rank),
                            bit_cast<float4>(own), {in_block(came.address, rank)});
        }
        came.wait(exchanges_++ / 2 % 2);
        return combined(rows);
    }

    /// In the order of the blocks, so that all get the same bits.
    CK_DEVICE Moments combined(SharedAddress parts) const {
        const Moments first = shared_at<Moments>(parts);
        Deviations rows[] = {{first.mean[0], 0, first.squares[0]},
                             {first.mean[1], 0, first.squares[1]}};
        CK_NO_UNROLL
        for (int block = 1; block < params_.cluster.abreast; ++block) {
            const Moments part = shared_at<Moments>(parts + block * kBlockBytes);
            CK_UNROLL
            for (int row = 0; row < 2; ++row) {
                rows[row].add(part.mean[row], static_cast<float>(columns_of(block)));
                rows[row].squares += part.squares[row];
            }
        }
        Moments all;
        CK_UNROLL
        for (int row = 0; row < 2; ++row)
            rows[row].write(all, row, params_.normalization.inverse_n);
        return all;
    }

    const Params& params_;
    const Schedule<tile>& schedule_;
    const SharedMemory<tile>& shared_;
    int warp_;
    unsigned exchanges_ = 0;
};

}  // namespace ck::hopper

// Layer normalisation of rows that lie in the registers of a cluster. Each block has the same
// columns of all its tiles. A warp measures its part of 16 rows, and exchanges the result with the
// warps that have the same rows in the blocks abreast.
//
// Deviations are taken from a value of the row itself, so the variance does not cancel, and equal
// values have exactly their own mean.
#pragma once

#include "hopper/schedule.cuh"
#include "hopper/shared_memory.cuh"

namespace ck::hopper {

/// n must be a multiple of 8.
template <Tile tile>
class Normalizer {
  public:
    /// Of a lane's two rows.
    struct Statistics {
        float mean[2];
        float inverse_deviation[2];
    };

    CK_DEVICE Normalizer(const Params& params, const Schedule<tile>& schedule,
                         const SharedMemory<tile>& shared, int warp)
        : params_(params), schedule_(schedule), shared_(shared), warp_(warp) {}

    /// Called by all consumers, who must then wait for each other. A pair of columns has its two
    /// gammas, then its two betas.
    CK_DEVICE void load_gammas_and_betas() const {
        static_assert(tile.n <= 32 * tile.consumer_warps());
        const NormalizationParams& norm = params_.normalization;
        const int own = static_cast<int>(threadIdx.x);
        if (own >= columns_of(schedule_.rank_z)) return;
        const int column = schedule_.rank_z * tile.n + own;
        const SharedAddress to = shared_.gammas_and_betas() + own / 2 * 16 + own % 2 * 4;
        const float gamma = load_element(norm.gamma, norm.gamma_type, column);
        const float beta = load_element(norm.beta, norm.beta_type, column);
        shared_at<float>(to) = gamma;
        shared_at<float>(to + 8) = beta;
    }

    /// `slab` is a lane's values of the 16 rows. Every block abreast must call this in step.
    CK_DEVICE Statistics measure(const float* slab) {
        const Moments own = moments_of(slab);
        const int blocks = params_.cluster.abreast;
        if (blocks == 1) return statistics_of(own);

        // No block can be more than one exchange ahead, so two buffers are enough.
        const int turn = exchanges_ % 2;
        const Barrier came = shared_.moments_came(warp_, turn);
        const SharedAddress rows = shared_.moments_came(warp_, 2).address +
                                   turn * tile.max_abreast * kBlockBytes +
                                   lane_index() / 4 * sizeof(float4);
        __syncwarp();  // Every lane has read the last exchange.
        if (elect_one()) came.arrive_expecting(blocks * kBlockBytes);
        for (int block = lane_index() % 4; block < blocks; block += 4) {
            const int rank = schedule_.rank_of(schedule_.rank_m, 0, block);
            send_to_cluster(in_block(rows + schedule_.rank_z * kBlockBytes, rank),
                            bit_cast<float4>(own), {in_block(came.address, rank)});
        }
        came.wait(exchanges_++ / 2 % 2);
        return statistics_of(combined(rows));
    }

    template <int kValues>
    CK_DEVICE void apply(const Statistics& rows, int first_column, float (&values)[kValues]) const {
        const SharedAddress own = shared_.gammas_and_betas() + lane_index() % 4 * sizeof(float4);
        CK_UNROLL
        for (int i = 0; i < kValues; i += 4) {
            const float4 pair = shared_at<float4>(own + (first_column / 2 + i) * sizeof(float4));
            CK_UNROLL
            for (int j = 0; j < 4; ++j) {
                const float normal =
                    (values[i + j] - rows.mean[j / 2]) * rows.inverse_deviation[j / 2];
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

        CK_DEVICE void add(float value, float weight = 1) {
            const float deviation = value - pivot;
            sum += weight * deviation;
            squares += weight * deviation * deviation;
        }
        CK_DEVICE void write(Moments& moments, int row, float inverse_count) const {
            const float shift = sum * inverse_count;
            moments.mean[row] = pivot + shift;
            moments.squares[row] = squares - shift * sum;
        }
    };

    static CK_DEVICE float load_element(const void* vector, core::ElementType type, int index) {
        if (type == core::ElementType::F32) return static_cast<const float*>(vector)[index];
        const Bits bits = static_cast<const Bits*>(vector)[index];
        return type == core::ElementType::F16 ? unpack_pair<half_t>(bits).x
                                              : unpack_pair<bhalf_t>(bits).x;
    }

    CK_DEVICE int columns_of(int block) const {
        return min(params_.product.tensors.n - block * tile.n, tile.n);
    }

    CK_DEVICE Moments moments_of(const float* slab) const {
        const int columns = columns_of(schedule_.rank_z);
        const int first_lane = lane_index() & ~3;
        Deviations rows[] = {{__shfl_sync(~0U, slab[0], first_lane)},
                             {__shfl_sync(~0U, slab[2], first_lane)}};
        const auto add_eight_columns = [&](int column) {
            CK_UNROLL
            for (int i = 0; i < 4; ++i) rows[i / 2].add(slab[column / 2 + i]);
        };
        CK_UNROLL
        for (int column = 0; column < tile.n; column += 8) {
            if (column < columns) add_eight_columns(column);
        }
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

    CK_DEVICE Statistics statistics_of(const Moments& moments) const {
        const NormalizationParams& norm = params_.normalization;
        Statistics rows;
        CK_UNROLL
        for (int row = 0; row < 2; ++row) {
            const float squares = moments.squares[row] < 0 ? 0 : moments.squares[row];
            rows.mean[row] = moments.mean[row];
            rows.inverse_deviation[row] = rsqrtf(squares * norm.inverse_n + norm.epsilon);
        }
        return rows;
    }

    const Params& params_;
    const Schedule<tile>& schedule_;
    const SharedMemory<tile>& shared_;
    int warp_;
    unsigned exchanges_ = 0;
};

}  // namespace ck::hopper

// Layer normalisation of rows that lie in the registers of some blocks abreast. Each block has the
// same columns of all its tiles. A warp measures its part of 16 rows, and exchanges the result with
// the warps that have the same rows in the other blocks.
//
// Deviations are taken from a value of the row itself, so the variance does not cancel, and equal
// values have exactly their own mean.
#pragma once

#include "ck/utility/type_convert.hpp"
#include "hopper/epilogue/mailbox.cuh"
#include "hopper/pipeline/schedule.cuh"
#include "hopper/pipeline/shared_memory.cuh"

namespace ck::hopper {

template <Tile tile>
class Normalizer {
  public:
    /// Of a lane's two rows.
    struct Statistics {
        float mean[2];
        float scale[2];
    };

    CK_DEVICE Normalizer(const Params& params, const Schedule<tile>& schedule,
                         const SharedMemory<tile>& shared, int warp)
        : params_(params),
          shared_(shared),
          warp_(warp),
          first_(schedule.corner(schedule.first())),
          mailboxes_(params.normalization, first_.row / tile.m, first_.column / tile.n) {}

    /// One spare warp loads gamma and beta, and another opens the mailboxes.
    CK_DEVICE void prepare(bool loads) const {
        const NormalizationParams& norm = params_.normalization;
        if (first_.row >= params_.product.tensors.m || own_columns() <= 0) return;
        wait_for_previous_kernel();
        if (loads) {
            load(norm.gamma, norm.gamma_type, 0);
            load(norm.beta, norm.beta_type, sizeof(float2));
        } else if (norm.abreast > 1) {
            mailboxes_.open();
        }
        (loads ? shared_.gammas_and_betas_came() : shared_.mailboxes_opened()).arrive();
    }

    /// `values` are a lane's part of the slab. All of a tile's slabs are measured, in order, and
    /// then each has its `statistics` taken.
    CK_DEVICE void measure(int slab, float* values) {
        if (slab > 0) ask(0);
        own_[slab] = moments_of(values);
        if (params_.normalization.abreast > 1) {
            shared_.mailboxes_opened().wait(0);
            mailboxes_.post({warp_, round_, slab}, own_[slab]);
        }
        if (tile.slabs() == 1) ask(0);
    }

    /// Starts to fetch the other blocks' moments, which takes 1 us on a busy H100. `measure` does
    /// it for the first slab.
    CK_DEVICE void ask(int slab) { mailboxes_.look({warp_, round_, slab}, letters_); }

    CK_DEVICE Statistics statistics(int slab) {
        const NormalizationParams& norm = params_.normalization;
        Moments all = slab == 0 ? own_[0] : own_[tile.slabs() - 1];
        if (norm.abreast > 1) {
            all = with_other_blocks(slab, all);
            if (warp_ == 0 && round_ == 0 && slab == 0) mailboxes_.hide_password();
            if (slab == tile.slabs() - 1) ++round_;
        }
        shared_.gammas_and_betas_came().wait(0);

        Statistics rows;
        CK_UNROLL
        for (int row = 0; row < 2; ++row) {
            rows.mean[row] = all.mean[row];
            rows.scale[row] = rsqrtf(all.squares[row] * norm.inverse_n + norm.epsilon);
        }
        return rows;
    }

    template <int kValues>
    CK_DEVICE void apply(const Statistics& rows, int first_column, float (&values)[kValues]) const {
        const SharedAddress own =
            shared_.gammas_and_betas() + fresh_lane_index() % 4 * sizeof(float4);
        CK_UNROLL
        for (int i = 0; i < kValues; i += 4) {
            const float4 pair = shared_at<float4>(own + (first_column / 2 + i) * sizeof(float4));
            CK_UNROLL
            for (int j = 0; j < 4; ++j) {
                const float normal = (values[i + j] - rows.mean[j / 2]) * rows.scale[j / 2];
                values[i + j] = j % 2 == 0 ? normal * pair.x + pair.z : normal * pair.y + pair.w;
            }
        }
    }

  private:
    static_assert(!tile.normalizes() || tile.slabs() <= 2);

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
    };

    /// Over the four lanes that share the rows.
    static CK_DEVICE Moments total_of(Deviations (&rows)[2], float inverse_count) {
        Moments moments;
        CK_UNROLL
        for (int index = 0; index < 2; ++index) {
            Deviations& row = rows[index];
            CK_UNROLL
            for (int lanes = 1; lanes < 4; lanes *= 2) {
                row.sum += __shfl_xor_sync(~0U, row.sum, lanes);
                row.squares += __shfl_xor_sync(~0U, row.squares, lanes);
            }
            const float shift = row.sum * inverse_count;
            const float squares = row.squares - shift * row.sum;
            moments.mean[index] = row.pivot + shift;
            moments.squares[index] = squares < 0 ? 0 : squares;
        }
        return moments;
    }

    CK_DEVICE int columns_from(int first) const {
        return min(params_.product.tensors.n - first, tile.n);
    }
    CK_DEVICE int own_columns() const { return columns_from(first_.column); }

    /// A pair of columns has its two gammas, then its two betas.
    CK_DEVICE void load(const void* vector, core::ElementType type, int offset) const {
        const auto load_as = [&]<class T>(const T* first) {
            T values[tile.n / 32];
            CK_UNROLL
            for (int i = 0; i < tile.n / 32; ++i) {
                values[i] = first[first_.column + min(32 * i + lane_index(), own_columns() - 1)];
            }
            const SharedAddress own =
                shared_.gammas_and_betas() + lane_index() / 2 * 16 + lane_index() % 2 * 4 + offset;
            CK_UNROLL
            for (int i = 0; i < tile.n / 32; ++i) {
                shared_at<float>(own + i * 32 * 8) = type_convert<float>(values[i]);
            }
        };
        if (type == core::ElementType::F32) load_as(static_cast<const float*>(vector));
        if (type == core::ElementType::F16) load_as(static_cast<const half_t*>(vector));
        if (type == core::ElementType::BF16) load_as(static_cast<const bhalf_t*>(vector));
    }

    CK_DEVICE Moments moments_of(float* slab) const {
        const int first_lane = fresh_lane_index() & ~3;
        Deviations rows[] = {{__shfl_sync(~0U, slab[0], first_lane)},
                             {__shfl_sync(~0U, slab[2], first_lane)}};
        const int columns = own_columns();
        if (columns < tile.n) [[unlikely]] {
            const int left = columns - (tile.is_unaligned ? fresh_lane_index() % 4 * 2 : 0);
            CK_UNROLL
            for (int i = 0; i < tile.n / 2; ++i) {
                if (i / 4 * 8 + (tile.is_unaligned ? i % 2 : 0) >= left)
                    move_register(slab[i], rows[i / 2 % 2].pivot);
            }
        }
        CK_UNROLL
        for (int i = 0; i < tile.n / 2; ++i) rows[i / 2 % 2].add(slab[i]);
        return total_of(rows, __fdividef(1, static_cast<float>(columns)));
    }

    CK_DEVICE Moments with_other_blocks(int slab, const Moments& own) {
        Deviations rows[] = {{own.mean[0]}, {own.mean[1]}};
        mailboxes_.collect({warp_, round_, slab}, letters_, [&](int block, const Moments& part) {
            CK_UNROLL
            for (int row = 0; row < 2; ++row) {
                rows[row].add(part.mean[row], static_cast<float>(columns_from(block * tile.n)));
                rows[row].squares += part.squares[row];
            }
        });
        return total_of(rows, params_.normalization.inverse_n);
    }

    const Params& params_;
    const SharedMemory<tile>& shared_;
    int warp_;
    Corner first_;  ///< Of the block's first tile.
    Mailboxes<tile> mailboxes_;
    int round_ = 0;
    typename Mailboxes<tile>::Letters letters_;
    Moments own_[tile.slabs()];
};

}  // namespace ck::hopper

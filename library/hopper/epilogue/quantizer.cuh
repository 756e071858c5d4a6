// The epilogue from 8-bit factors to an 8-bit E, whose Ds each hold a 32-bit value for a column.
// Those are loaded once for a tile, and the sums take their steps where wgmma left them. Only the
// rounded bytes pass through shared memory, to leave in whole rows.
#pragma once

#include "gpu/epilogue/finish.hpp"
#include "hopper/epilogue/target.cuh"
#include "hopper/wgmma.cuh"

namespace ck::hopper {

/// Every member is called by the whole warp.
template <Tile tile>
class Quantizer {
  public:
    CK_DEVICE Quantizer(const EpilogueParams& params, const Target& target, SharedAddress buffers)
        : params_(params), target_(target), buffers_(buffers) {}

    CK_DEVICE void start_loads() const {
        CK_NO_UNROLL
        for (int d = 0; d < params_.column_vectors; ++d) {
            const core::InputMatrix& matrix = target_.tensors.ds[d];
            const float* words = target_.at<const float>(matrix, 0);
            CK_NO_UNROLL
            for (int column = lane_index(); column < min(target_.columns_left(), tile.n);
                 column += 32) {
                start_copy(buffers_ + vector_offset(d) + column * kWordBytes,
                           words + matrix.offset(0, target_.corner.column + column));
            }
        }
        commit_copies();
    }

    template <class Sum>
    CK_DEVICE void finish(const Sum (&sums)[tile.sums_per_thread()]) const {
        const gpu::Recipe& recipe = params_.recipe;
        wait_for_copies<0>();
        for_each_part<kValues>(sums, [&](unsigned index, Sum(&part)[kValues]) {
            constexpr int kChunksPerSlab = tile.n / kColumns;
            const int column = index % kChunksPerSlab * kColumns;
            const Operands operands{recipe,
                                    buffers_ + (column + lane_index() % 4 * 2) * kWordBytes};
            if constexpr (is_same_v<Sum, int>) gpu::apply_integer_steps(recipe, operands, part);
            float values[kValues];
            CK_UNROLL
            for (int i = 0; i < kValues; ++i) values[i] = static_cast<float>(part[i]);
            gpu::apply_steps<gpu::FastMath, core::StepSet::Basic>(
                recipe.epilogue, recipe.integer_steps, operands, values);
            store(index / kChunksPerSlab, column, values);
        });
    }

  private:
    static constexpr int kWordBytes = 4;
    /// Of a chunk.
    static constexpr int kColumns = tile.n % 64 == 0 && tile.sum_registers() < 192 ? 64 : 32;
    static constexpr int kValues = kColumns / 2;
    static constexpr int kRowVectors = kColumns / kByteVectorElements;
    /// Each 8 rows of a chunk's vectors are a matrix to stmatrix, whose elements are pairs.
    static constexpr int kMatrices = 2 * kRowVectors;

    /// The chunk comes first in the buffers.
    static constexpr int vector_offset(int d) {
        return kChunkRows * kColumns + d * tile.n * kWordBytes;
    }
    static_assert(vector_offset(kMostColumnVectors) <= tile.warp_bytes());

    /// The Ds at a lane's places in one chunk. Its two rows have the same values.
    struct Operands {
        const gpu::Recipe& recipe;
        SharedAddress own;

        template <class Value>
        CK_DEVICE void load_d(int d, Value (&values)[kValues]) const {
            Value columns[kValues / 2];
            if (is_same_v<Value, int> || recipe.ds[d] == core::ElementType::I32) {
                load<int>(d, columns);
            } else {
                load<float>(d, columns);
            }
            CK_UNROLL
            for (int i = 0; i < kValues; ++i) values[i] = columns[i / 4 * 2 + i % 2];
        }

        template <class T, class Value>
        CK_DEVICE void load(int d, Value (&columns)[kValues / 2]) const {
            CK_UNROLL
            for (int i = 0; i < kValues / 2; i += 2) {
                const auto pair =
                    shared_at<gpu::Vector<T, 2>>(own + vector_offset(d) + 4 * i * kWordBytes);
                columns[i] = static_cast<Value>(pair[0]);
                columns[i + 1] = static_cast<Value>(pair[1]);
            }
        }
    };

    /// A lane's word of a matrix holds two pairs of one row, which lie 8 columns apart.
    template <class T>
    static CK_DEVICE void pack(const float (&values)[kValues], std::uint32_t (&words)[kMatrices]) {
        CK_UNROLL
        for (int matrix = 0; matrix < kMatrices; ++matrix) {
            const float* pair = &values[matrix % kRowVectors * 8 + matrix / kRowVectors * 2];
            const float four[] = {pair[0], pair[1], pair[4], pair[5]};
            words[matrix] = gpu::rounded_word<T>(four);
        }
    }

    /// A matrix fills a line of shared memory, and its rows change places to spare the banks.
    CK_DEVICE SharedAddress staged(int row, int vector) const {
        return buffers_ + (row / 8 * kRowVectors + vector) * kStepBytes +
               (row % 8 ^ vector * (8 / kRowVectors)) * sizeof(uint4);
    }

    CK_DEVICE void store(int slab, int first_column, const float (&values)[kValues]) const {
        using enum core::ElementType;
        std::uint32_t words[kMatrices];
        if (params_.recipe.e == I8) {
            pack<std::int8_t>(values, words);
        } else if (params_.recipe.e == F8Ocp) {
            pack<f8_ocp_t>(values, words);
        } else {
            pack<bf8_ocp_t>(values, words);
        }

        __syncwarp();  // Every lane has read the last chunk.
        CK_UNROLL
        for (int first = 0; first < kMatrices; first += 4) {
            const int matrix = first + lane_index() / 8;
            store_matrices(
                staged(matrix / kRowVectors * 8 + lane_index() % 8, matrix % kRowVectors),
                &words[first]);
        }
        __syncwarp();
        if (params_.e.access == Access::Aligned) [[likely]] {
            return store_vectors(slab, first_column);
        }
        store_bytes(slab, first_column);
    }

    struct Row {
        bool exists;
        int index;  ///< From the target's corner.
    };

    CK_DEVICE Row e_row(int slab, int in_chunk) const {
        const int row =
            tile.slides() ? target_.e_row<tile>(slab, in_chunk) : slab * kWgmmaM + in_chunk;
        return {tile.slides() ? row >= 0 : row < target_.rows_left(), row};
    }

    /// For rows that are not aligned. Neighbouring lanes take neighbouring bytes.
    CK_DEVICE void store_bytes(int slab, int first_column) const {
        const int lane = lane_index();
        const int in_vector = lane % 8 / 2 * kWordBytes + lane / 8 % 2 * 2 + lane % 2;
        const int columns = target_.columns_left() - first_column - lane;
        std::uint8_t* const first = target_.at<std::uint8_t>(target_.tensors.e, 0) +
                                    target_.corner.column + first_column + lane;
        const auto pitch = static_cast<unsigned>(target_.tensors.e.row_stride);
        CK_NO_UNROLL
        for (int half = 0; half < kChunkRows; half += 8) {
            CK_UNROLL
            for (int column = 0; column < kColumns; column += 32) {
                const SharedAddress own =
                    staged(half, (column + lane) / kByteVectorElements) + in_vector;
                std::uint8_t bytes[8];
                CK_UNROLL
                for (int i = 0; i < 8; ++i)
                    bytes[i] = shared_at<std::uint8_t>(own ^ i * sizeof(uint4));
                CK_UNROLL
                for (int i = 0; i < 8; ++i) {
                    const auto [exists, row] = e_row(slab, half + i);
                    store_byte_if(exists && column < columns,
                                  add_product(first, pitch, row) + column, bytes[i]);
                }
            }
        }
    }

    CK_DEVICE void store_vectors(int slab, int first_column) const {
        const int vector = lane_index() % kRowVectors;
        const int column = first_column + vector * kByteVectorElements;
        CK_UNROLL
        for (int first = 0; first < kChunkRows; first += 32 / kRowVectors) {
            const int own = first + lane_index() / kRowVectors;
            const auto [exists, row] = e_row(slab, own);
            const uint4 pairs = load_shared_vector(staged(own, vector));
            store_vector_if(
                exists && column < target_.columns_left(),
                target_.at<std::byte>(target_.tensors.e, row) + target_.corner.column + column,
                {gpu::pair_halves(pairs.x, pairs.y, 0), gpu::pair_halves(pairs.z, pairs.w, 0),
                 gpu::pair_halves(pairs.x, pairs.y, 1), gpu::pair_halves(pairs.z, pairs.w, 1)});
        }
    }

    const EpilogueParams& params_;
    const Target& target_;
    SharedAddress buffers_;
};

}  // namespace ck::hopper

// Memory that a product will need, for which it asks a little at a time. Requests in a burst gain
// almost nothing on Zen 5, and memory would be idle between them.
#pragma once

#include <span>

#include "core/matmul/problem.hpp"
#include "cpu/cache.hpp"
#include "cpu/matmul/routines.hpp"

namespace ck::cpu {

/// The block of a factor that will be packed next, which tiles ask for as they multiply.
class FactorForecast {
  public:
    FactorForecast() = default;

    /// Empty unless the block's rows or its columns are contiguous.
    FactorForecast(core::ElementType type, const core::InputMatrix& matrix, const Block& block) {
        const bool turns = is_column_major(matrix);
        if (!turns && matrix.column_stride != 1) return;
        const long_index_t size = core::facts_of(type).bytes;
        lines_ = {address_of(type, matrix, block),
                  size * (turns ? matrix.column_stride : matrix.row_stride)};
        line_bytes_ = size * (turns ? block.rows : block.columns);
        count_ = turns ? block.columns : block.rows;
        if (count_ > 0 && lines_.stride <= line_bytes_) {
            line_bytes_ += (std::exchange(count_, 1) - 1) * lines_.stride;
        }
    }

    /// The next piece, for a product of `rows` that is `depth` lanes deep.
    Ahead take(int rows, int depth, int bytes_per_lane) {
        if (count_ <= 0) return {};
        Ahead piece{lines_.from(0, taken_bytes_), bytes_per_lane};
        const long_index_t bytes = long_index_t{depth} * bytes_per_lane;
        // The rows share a single line between them.
        if (count_ == 1) piece.rows.stride = bytes;
        taken_bytes_ += count_ == 1 ? rows * bytes : bytes;
        if (taken_bytes_ >= line_bytes_) {
            taken_bytes_ = 0;
            lines_ = lines_.from(rows, 0);
            count_ -= rows;
        }
        return piece;
    }

  private:
    Lines<const std::byte> lines_{};
    long_index_t line_bytes_ = 0;
    int count_ = 0;
    /// Of the first lines that are left.
    long_index_t taken_bytes_ = 0;
};

/// Blocks of row-major matrices, for whose rows a product's tiles ask in turn: each before it
/// begins, and for as many as it has itself.
class RowForecast {
  public:
    RowForecast() = default;
    /// A block's rows count through `list`.
    explicit RowForecast(const int* list) : list_(list) {}

    template <class Pointer>
    void add(core::ElementType type, const core::Matrix<Pointer>& matrix, const Block& block) {
        if (matrix.column_stride != 1 || matrix.row_stride == 0) return;
        const int bytes = core::facts_of(type).bytes;
        blocks_[count_++] = {{address_of(type, matrix, block), matrix.row_stride * bytes},
                             block.columns * bytes};
    }

    /// What finishing `block` reads and writes.
    void add_outputs(const core::Matmul& problem, const Block& block) {
        add(problem.types.e, problem.e, block);
        for (int d = 0; d < problem.types.d_count; ++d)
            add(problem.types.ds[d], problem.ds[d], block);
    }

    CK_INLINE void ask(int first, int rows) const {
        for (const auto& [lines, bytes] : std::span(blocks_, count_)) {
            for (int row = first; row < first + rows; ++row) {
                const std::byte* start = lines[list_ == nullptr ? row : list_[row]];
                prefetch(start, bytes + static_cast<int>(std::bit_cast<std::uintptr_t>(start) %
                                                         kLineBytes));
            }
        }
    }

  private:
    struct Rows {
        Lines<const std::byte> lines;
        int bytes;
    };

    /// Room for A, E and the Ds.
    Rows blocks_[2 + core::kMaxOperands];
    std::size_t count_ = 0;
    const int* list_ = nullptr;
};

}  // namespace ck::cpu

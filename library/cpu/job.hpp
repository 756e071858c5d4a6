// A problem as one method runs it. One thread takes a block through every slice, so no thread waits
// for another. The slices depend on K alone, so any number of threads gives the same bits.
#pragma once

#include "cpu/method.hpp"
#include "cpu/schedule.hpp"

namespace ck::cpu {

/// Matrix `index` of a batch, as a problem of its own.
inline core::Matmul matrix_of(core::Matmul problem, long_index_t index) {
    const core::BatchIndex place{index / problem.batch.inner, index % problem.batch.inner};
    const auto move = [&]<class Pointer>(core::Matrix<Pointer>& matrix, core::ElementType type) {
        using Byte = std::conditional_t<is_same_v<Pointer, void*>, std::byte, const std::byte>;
        matrix.data = static_cast<Byte*>(matrix.data) + matrix.offset(place) * facts_of(type).bytes;
    };
    move(problem.a, problem.types.a);
    move(problem.b, problem.types.b);
    move(problem.e, problem.types.e);
    for (int d = 0; d < problem.types.d_count; ++d) move(problem.ds[d], problem.types.ds[d]);
    problem.batch = {1, 1};
    return problem;
}

template <class Sum>
class Job {
  public:
    /// Has enough blocks to keep `threads` threads busy, if it can.
    Job(const Method<Sum>& method, const core::Matmul& problem, const Estimate& estimate,
        int threads)
        : method_(method),
          problem_(estimate.transposes ? core::transposed(problem) : problem),
          grid_(Cut(problem_.m, method.unit().rows, method.largest().rows),
                Cut(problem_.n, method.unit().columns, method.largest().columns),
                count_of(problem.batch), threads),
          depth_(problem.k, method.unit().depth, method.largest().depth),
          buffers_(
              method.buffers_for({grid_.block_rows(), grid_.block_columns(), depth_.capacity()},
                                 depth_.parts() == 1)) {}

    /// In all matrices of the batch.
    long_index_t blocks() const { return grid_.blocks() * count_of(problem_.batch); }
    std::size_t buffer_bytes() const { return buffers_.bytes(); }

    /// Computes the blocks from `first` up to `end`.
    void run(long_index_t first, long_index_t end, std::byte* buffers) const {
        for (long_index_t index = first; index < end; ++index) {
            const Block block = grid_.block(index % grid_.blocks());
            index < grid_.blocks()
                ? run(problem_, block, buffers)
                : run(matrix_of(problem_, index / grid_.blocks()), block, buffers);
        }
    }

  private:
    void run(const core::Matmul& matrix, const Block& block, std::byte* buffers) const {
        const Lines<Sum> a{reinterpret_cast<Sum*>(buffers), buffers_.a.stride()};
        const Lines<Sum> b{a.data + buffers_.a.size(), buffers_.b.stride()};
        const Lines<Sum> sums{b.data + buffers_.b.size(), buffers_.sums.stride()};
        for (long_index_t slice = 0; slice < depth_.parts(); ++slice) {
            method_.add_slice(matrix, {.block = block,
                                       .k = depth_.start(slice),
                                       .depth = depth_.size(slice),
                                       .is_first = slice == 0,
                                       .is_last = slice == depth_.parts() - 1,
                                       .a = a,
                                       .b = b,
                                       .sums = sums});
        }
    }

    const Method<Sum>& method_;
    core::Matmul problem_;
    Grid grid_;
    Cut depth_;
    Buffers<Sum> buffers_;
};

}  // namespace ck::cpu

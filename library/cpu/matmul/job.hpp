// A problem as one method runs it. One thread takes a block through every slice, so no thread waits
// for another. The slices depend on K alone, so any number of threads gives the same bits.
#pragma once

#include "cpu/matmul/method.hpp"

namespace ck::cpu {

inline core::BatchIndex index_in(const core::BatchIndex& batch, long_index_t number) {
    return {number / batch.inner, number % batch.inner};
}

/// Where one matrix of a batch begins.
template <class Pointer>
Pointer data_at(const core::Matrix<Pointer>& first, core::ElementType type,
                const core::BatchIndex& index) {
    using Byte = std::conditional_t<is_same_v<Pointer, void*>, std::byte, const std::byte>;
    return static_cast<Byte*>(first.data) + first.offset(index) * facts_of(type).bytes;
}

/// Points `matrix`, a copy of `batch`, at the matrices in one place of it.
inline void move_to(core::Matmul& matrix, const core::Matmul& batch,
                    const core::BatchIndex& index) {
    matrix.a.data = data_at(batch.a, batch.types.a, index);
    matrix.b.data = data_at(batch.b, batch.types.b, index);
    matrix.e.data = data_at(batch.e, batch.types.e, index);
    for (int d = 0; d < batch.types.d_count; ++d) {
        matrix.ds[d].data = data_at(batch.ds[d], batch.types.ds[d], index);
    }
}

inline void move_to(core::Matmul& matrix, const core::Matmul& batch, long_index_t number) {
    move_to(matrix, batch, index_in(batch.batch, number));
}

template <class Sum>
class Job {
  public:
    /// Has enough blocks to keep `threads` threads busy, if it can. If `transposes`, it runs the
    /// transpose of `problem`.
    Job(const Method<Sum>& method, const core::Matmul& problem, bool transposes, int threads)
        : method_(method),
          problem_(problem),
          transposes_(transposes),
          grid_(method.grid_for(transposes ? problem.n : problem.m,
                                transposes ? problem.m : problem.n, count_of(problem.batch),
                                threads)),
          depth_(method.slices_of(problem.k)),
          buffers_(
              method.buffers_for({grid_.block_rows(), grid_.block_columns(), depth_.capacity()},
                                 depth_.parts() == 1)) {}

    /// In all matrices of the batch.
    long_index_t blocks() const { return grid_.blocks() * count_of(problem_.batch); }
    std::size_t buffer_bytes() const { return buffers_.bytes(); }

    /// Computes the blocks from `first` up to `end`.
    void run(long_index_t first, long_index_t end, std::byte* buffers) const {
        if (first >= end) return;
        transposes_ ? run(core::transposed(problem_), first, end, buffers)
                    : run(problem_, first, end, buffers);
    }

  private:
    /// A slice of a block of a matrix of the batch.
    struct Place {
        core::BatchIndex matrix;
        long_index_t slice;
        Work<Sum> work;
    };

    Place place_of(long_index_t index, std::byte* buffers) const {
        return {index_in(problem_.batch, index / grid_.blocks()), 0,
                buffers_.work(grid_.block(index % grid_.blocks()), buffers).with(depth_, 0)};
    }

    void run(const core::Matmul& batch, long_index_t first, long_index_t end,
             std::byte* buffers) const {
        // A copy would be much of a tiny matmul's time.
        std::optional<core::Matmul> matrix;
        if (count_of(batch.batch) > 1) matrix = batch;
        Place place = place_of(first, buffers);
        for (long_index_t index = first; index < end;) {
            if (matrix && place.work.is_first) move_to(*matrix, batch, place.matrix);
            const Work<Sum> work = place.work;
            if (!work.is_last) {
                place.work = work.with(depth_, ++place.slice);
            } else if (++index < end) {
                place = place_of(index, buffers);
            }
            method_.add_slice(matrix ? *matrix : batch, work,
                              index < end ? b_of(batch, place) : FactorForecast());
        }
    }

    static FactorForecast b_of(const core::Matmul& batch, const Place& place) {
        core::InputMatrix b = batch.b;
        b.data = data_at(b, batch.types.b, place.matrix);
        return {batch.types.b, b, place.work.of_b()};
    }

    const Method<Sum>& method_;
    const core::Matmul& problem_;
    bool transposes_;
    Grid grid_;
    Cut depth_;
    Buffers<Sum> buffers_;
};

}  // namespace ck::cpu

// Matrices that live in a workspace, between a pass and a matmul.
#pragma once

#include "core/matmul/problem.hpp"

namespace ck::core {

/// Which elements of a matrix are neighbours in memory: those of a row, or of a column.
enum class Order : bool { RowMajor, ColumnMajor };

/// Counted in a double, which cannot overflow.
inline double element_count(const Shape& shape) {
    return static_cast<double>(shape.rows) * static_cast<double>(shape.columns) *
           static_cast<double>(shape.batch.outer) * static_cast<double>(shape.batch.inner);
}

/// The order that keeps the closest elements of `matrix` together.
template <class Pointer>
constexpr Order order_of(const Matrix<Pointer>& matrix) {
    const bool column_major = matrix.row_stride != 0 && (matrix.column_stride == 0 ||
                                                         matrix.row_stride < matrix.column_stride);
    return column_major ? Order::ColumnMajor : Order::RowMajor;
}

/// What `matrix` stores of `shape`: one of each thing that it broadcasts.
template <class Pointer>
constexpr Shape stored_shape(const Matrix<Pointer>& matrix, const Shape& shape) {
    const auto stored = [](long_index_t length, long_index_t stride) {
        return stride == 0 ? 1 : length;
    };
    return {stored(shape.rows, matrix.row_stride),
            stored(shape.columns, matrix.column_stride),
            {stored(shape.batch.outer, matrix.batch_stride.outer),
             stored(shape.batch.inner, matrix.batch_stride.inner)}};
}

inline InputMatrix as_input(const OutputMatrix& matrix) {
    return {matrix.data, matrix.row_stride, matrix.column_stride, matrix.batch_stride};
}

/// The part of `matrix` that starts at an element. Its address need not be real.
OutputMatrix from_element(OutputMatrix matrix, ElementType type, long_index_t row,
                          long_index_t column);

/// Hands out aligned pieces of a workspace, one after another. While a runner plans, the workspace
/// starts at null, and the pieces have the alignment that they will have at the launch.
class Workspace {
  public:
    explicit Workspace(std::byte* start) : start_(reinterpret_cast<std::uintptr_t>(start)) {}

    /// Null once there is a fault.
    void* take(double bytes);
    /// Each contiguous line starts on a multiple of 16 bytes. A dimension of length 1 has stride 0,
    /// and so broadcasts.
    OutputMatrix matrix(const Shape& shape, ElementType type, Order order);

    /// Once there is one, the matrices mean nothing.
    Fault fault() const;
    /// A multiple of `runtime::kScratchAlignment`, if there is no fault.
    std::size_t bytes() const { return static_cast<std::size_t>(bytes_); }

  private:
    std::uintptr_t start_;
    double bytes_ = 0;  ///< Cannot overflow, and is exact far beyond `kMaxBytes`.
};

}  // namespace ck::core

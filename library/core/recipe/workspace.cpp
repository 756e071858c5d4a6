#include "core/recipe/workspace.hpp"

#include "core/arithmetic.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

/// Long lines start on a cache line. For short ones that would be mostly padding.
long_index_t pitch_of(long_index_t length, int element_bytes) {
    constexpr int kCacheLineBytes = 128;
    constexpr int kVectorBytes = 16;
    const bool is_long = length >= 4 * kCacheLineBytes / element_bytes;
    const long_index_t pitch =
        round_up(length, (is_long ? kCacheLineBytes : kVectorBytes) / element_bytes);
    return pitch <= kMaxIndex ? pitch : length;
}

}  // namespace

OutputMatrix from_element(OutputMatrix matrix, ElementType type, long_index_t row,
                          long_index_t column) {
    const std::uintptr_t bytes = matrix.offset(row, column) * facts_of(type).bytes;
    matrix.data = std::bit_cast<void*>(std::bit_cast<std::uintptr_t>(matrix.data) + bytes);
    return matrix;
}

void* Workspace::take(double bytes) {
    const double offset = bytes_;
    bytes_ += std::ceil(bytes / runtime::kScratchAlignment) * runtime::kScratchAlignment;
    return fault() ? nullptr : std::bit_cast<void*>(start_ + static_cast<std::uintptr_t>(offset));
}

OutputMatrix Workspace::matrix(const Shape& shape, ElementType type, Order order) {
    if (order == Order::ColumnMajor) {
        return matrix({shape.columns, shape.rows, shape.batch}, type, Order::RowMajor).transposed();
    }
    const int element_bytes = facts_of(type).bytes;
    const long_index_t pitch = pitch_of(shape.columns, element_bytes);
    void* data = take(element_count({shape.rows, pitch, shape.batch}) * element_bytes);
    if (fault()) return {};

    const auto stride = [](long_index_t length, long_index_t step) {
        return length == 1 ? 0 : step;
    };
    const long_index_t matrix_elements = shape.rows * pitch;
    return {.data = data,
            .row_stride = stride(shape.rows, pitch),
            .column_stride = stride(shape.columns, 1),
            .batch_stride = {stride(shape.batch.outer, shape.batch.inner * matrix_elements),
                             stride(shape.batch.inner, matrix_elements)}};
}

Fault Workspace::fault() const {
    if (bytes_ <= static_cast<double>(kMaxBytes)) return {};
    return Refusal{
        concat("the workspace would take ", bytes_, " bytes, but the limit is ", kMaxBytes)};
}

}  // namespace ck::core

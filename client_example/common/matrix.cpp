#include "matrix.hpp"

#include <random>

namespace example {

Matrix::Matrix(const ck::HostTensorDescriptor& descriptor)
    : device_(sizeof(F16) * descriptor.GetElementSpaceSize()), host_(descriptor) {}

Matrix Matrix::random(ck::index_t rows, ck::index_t columns, Row /*layout*/, float limit) {
    return random({{rows, columns}, {columns, 1}}, limit);
}

Matrix Matrix::random(ck::index_t rows, ck::index_t columns, Col /*layout*/, float limit) {
    return random({{rows, columns}, {1, rows}}, limit);
}

Matrix Matrix::random(const ck::HostTensorDescriptor& descriptor, float limit) {
    // One stream for all matrices, so that no two are alike.
    static std::minstd_rand engine;
    std::uniform_real_distribution<float> distribution(-limit, limit);

    Matrix matrix(descriptor);
    for (F16& value : matrix.host_) value = ck::type_convert<F16>(distribution(engine));
    matrix.device_.ToDevice(matrix.host_.data());
    return matrix;
}

Matrix Matrix::output(ck::index_t rows, ck::index_t columns) {
    Matrix matrix({{rows, columns}, {columns, 1}});
    matrix.fill_with_nan();
    return matrix;
}

// An f16 with every bit set is a NaN.
void Matrix::fill_with_nan() {
    HIP_CHECK_ERROR(hipMemset(device(), 0xFF, device_.GetBufferSize()));
}

}  // namespace example

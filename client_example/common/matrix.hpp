// An f16 matrix on the device, with a copy on the host.
#pragma once

#include "ck/library/utility/device_memory.hpp"
#include "ck/library/utility/host_tensor.hpp"
#include "ck/tensor_operation/gpu/device/tensor_layout.hpp"

namespace example {

using F16 = ck::half_t;
using Row = ck::tensor_layout::gemm::RowMajor;
using Col = ck::tensor_layout::gemm::ColumnMajor;

class Matrix {
  public:
    /// Packed, and uniform in [-limit, limit].
    static Matrix random(ck::index_t rows, ck::index_t columns, Row layout, float limit = 1);
    static Matrix random(ck::index_t rows, ck::index_t columns, Col layout, float limit = 1);
    /// Packed, row-major and full of NaN, so that a value which no kernel wrote fails the check.
    static Matrix output(ck::index_t rows, ck::index_t columns);

    std::size_t rows() const { return host_.GetLengths()[0]; }
    std::size_t columns() const { return host_.GetLengths()[1]; }
    void* device() const { return device_.GetDeviceBuffer(); }
    const ck::Tensor<F16>& host() const { return host_; }
    float operator()(std::size_t row, std::size_t column) const { return host_(row, column); }

    void fill_with_nan();
    /// Brings the host's copy up to date.
    void download() { device_.FromDevice(host_.data()); }

  private:
    explicit Matrix(const ck::HostTensorDescriptor& descriptor);
    static Matrix random(const ck::HostTensorDescriptor& descriptor, float limit);

    ck::DeviceMem device_;
    ck::Tensor<F16> host_;
};

}  // namespace example

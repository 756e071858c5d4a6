// A tensor on the device, with a copy on the host.
#pragma once

#include "ck/library/utility/device_memory.hpp"
#include "ck/library/utility/host_tensor.hpp"
#include "ck/tensor_operation/gpu/device/tensor_layout.hpp"

namespace example {

using F16 = ck::half_t;
using BF16 = ck::bhalf_t;
using F8 = ck::f8_t;
using I8 = std::int8_t;
using I32 = std::int32_t;
using Row = ck::tensor_layout::gemm::RowMajor;
using Col = ck::tensor_layout::gemm::ColumnMajor;

/// Packed matrices.
ck::HostTensorDescriptor row_major(ck::index_t rows, ck::index_t columns);
ck::HostTensorDescriptor column_major(ck::index_t rows, ck::index_t columns);

/// `T` is `float` or one of the types above.
template <class T>
class DeviceTensor {
  public:
    /// Uniform in [-limit, limit].
    static DeviceTensor random(const ck::HostTensorDescriptor& descriptor, float limit = 1);
    /// Full of NaN, or -1 for an integer, so that a value which no kernel wrote fails the check.
    static DeviceTensor output(const ck::HostTensorDescriptor& descriptor);

    void* device() const { return device_.GetDeviceBuffer(); }
    const ck::Tensor<T>& host() const { return host_; }
    const ck::HostTensorDescriptor& descriptor() const { return host_.mDesc; }

    template <class... Indices>
    float operator()(const Indices&... indices) const {
        return ck::type_convert<float>(host_(indices...));
    }

    void fill_with_nan();
    /// Brings the host's copy up to date.
    void download() { device_.FromDevice(host_.data()); }
    /// Downloads the tensor, and throws unless each value is within `tolerance` (1 + |expected|).
    /// Both must have the same strides, and no padding.
    void verify(const char* name, const ck::Tensor<T>& expected, double tolerance);

  private:
    explicit DeviceTensor(const ck::HostTensorDescriptor& descriptor);

    ck::DeviceMem device_;
    ck::Tensor<T> host_;
};

using Matrix = DeviceTensor<F16>;

}  // namespace example

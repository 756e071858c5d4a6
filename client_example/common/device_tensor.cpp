#include "device_tensor.hpp"

#include <random>

#include "ck/library/utility/check_err.hpp"

namespace example {
namespace {

/// One stream for all tensors, so that no two are alike.
float next_random(float limit) {
    static std::minstd_rand engine;
    return std::uniform_real_distribution<float>(-limit, limit)(engine);
}

}  // namespace

ck::HostTensorDescriptor row_major(ck::index_t rows, ck::index_t columns) {
    return {{rows, columns}, {columns, 1}};
}

ck::HostTensorDescriptor column_major(ck::index_t rows, ck::index_t columns) {
    return {{rows, columns}, {1, rows}};
}

template <class T>
DeviceTensor<T>::DeviceTensor(const ck::HostTensorDescriptor& descriptor)
    : device_(sizeof(T) * descriptor.GetElementSpaceSize()), host_(descriptor) {}

template <class T>
DeviceTensor<T> DeviceTensor<T>::random(const ck::HostTensorDescriptor& descriptor, float limit) {
    DeviceTensor tensor(descriptor);
    for (T& value : tensor.host_) value = ck::type_convert<T>(next_random(limit));
    tensor.device_.ToDevice(tensor.host_.data());
    return tensor;
}

template <class T>
DeviceTensor<T> DeviceTensor<T>::output(const ck::HostTensorDescriptor& descriptor) {
    DeviceTensor tensor(descriptor);
    tensor.fill_with_nan();
    return tensor;
}

// An f16, a bf16 or an f32 with every bit set is a NaN.
template <class T>
void DeviceTensor<T>::fill_with_nan() {
    if (host_.size() == 0) return;
    HIP_CHECK_ERROR(hipMemset(device(), 0xFF, device_.GetBufferSize()));
}

template <class T>
void DeviceTensor<T>::verify(const char* name, const ck::Tensor<T>& expected, double tolerance) {
    download();
    if (!ck::utils::check_err(host_, expected, "Wrong result:", tolerance, tolerance)) {
        throw std::runtime_error(std::string(name) + " differs from the host's reference");
    }
    std::printf("Verified: %zu values of %s checked against the host's reference\n", host_.size(),
                name);
}

template class DeviceTensor<F16>;
template class DeviceTensor<BF16>;
template class DeviceTensor<float>;
template class DeviceTensor<F8>;
template class DeviceTensor<I8>;
template class DeviceTensor<I32>;

}  // namespace example

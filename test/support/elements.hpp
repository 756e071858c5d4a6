// Memory of any element type, which is a run-time value.
#pragma once

#include "ck/library/utility/device_memory.hpp"
#include "support/host_elements.hpp"
#include "support/number_type.hpp"

namespace ck::test {

using core::ElementType;
using enum ElementType;

/// Elements on the host, with a twin on the device.
class Elements : public HostElements {
  public:
    Elements(ElementType type, long_index_t count)
        : HostElements(type, count),
          device_(std::make_shared<DeviceMem>(count * element_bytes())) {}

    void* on_device(long_index_t index = 0) const {
        return static_cast<std::byte*>(device_->GetDeviceBuffer()) + index * element_bytes();
    }

    void upload() const { device_->ToDevice(data()); }
    void download() { device_->FromDevice(data()); }
    /// What the twin holds now.
    Elements downloaded() const {
        Elements copy(*this);
        copy.download();
        return copy;
    }

  private:
    std::shared_ptr<DeviceMem> device_;
};

inline double rounded(double value, ElementType type) {
    core::with_type(type, [&]<class T>(std::type_identity<T>) {
        value = type_convert<double>(round_to<T>(value));
    });
    return value;
}

}  // namespace ck::test

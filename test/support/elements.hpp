// Memory of any element type, which is a run-time value.
#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "ck/library/utility/device_memory.hpp"
#include "ck/utility/type_convert.hpp"
#include "core/with_type.hpp"

namespace ck::test {

using core::ElementType;
using enum ElementType;

inline constexpr std::array kEveryType{F16, BF16,  F32,    F64,    I8,
                                       I32, F8Ocp, BF8Ocp, F8Fnuz, BF8Fnuz};

/// Elements on the host, with a twin on the device. Until they are set, they hold a guard pattern.
class Elements {
  public:
    Elements(ElementType type, long_index_t count)
        : type_(type),
          host_(count * size(), kGuard),
          device_(std::make_shared<DeviceMem>(host_.size())) {}

    ElementType type() const { return type_; }
    long_index_t count() const { return std::ssize(host_) / size(); }
    void* on_device(long_index_t index = 0) const {
        return static_cast<std::byte*>(device_->GetDeviceBuffer()) + index * size();
    }

    double operator[](long_index_t index) const {
        double value = 0;
        core::with_type(type_, [&]<class T>(std::type_identity<T>) {
            value = type_convert<double>(reinterpret_cast<const T*>(host_.data())[index]);
        });
        return value;
    }
    void set(long_index_t index, double value) {
        core::with_type(type_, [&]<class T>(std::type_identity<T>) {
            reinterpret_cast<T*>(host_.data())[index] = round_to<T>(value);
        });
    }
    void set_bits(long_index_t index, std::uint64_t bits) {
        std::memcpy(&host_[index * size()], &bits, size());
    }

    void upload() const { device_->ToDevice(host_.data()); }
    void download() { device_->FromDevice(host_.data()); }
    /// What the twin holds now.
    Elements downloaded() const {
        Elements copy(*this);
        copy.download();
        return copy;
    }

    /// Whether every element has the bits that `expected` has there, or both are NaN.
    testing::AssertionResult equals(const Elements& expected) const {
        for (long_index_t i = 0; i < count(); ++i) {
            if (std::memcmp(&host_[i * size()], &expected.host_[i * size()], size()) == 0) continue;
            if (std::isnan((*this)[i]) && std::isnan(expected[i])) continue;
            return testing::AssertionFailure()
                   << "element " << i << " is " << (*this)[i] << ", not " << expected[i];
        }
        return testing::AssertionSuccess();
    }

  private:
    /// Far from 0 in every type, and never NaN.
    static constexpr std::byte kGuard{0x6B};

    long_index_t size() const { return core::facts_of(type_).bytes; }

    ElementType type_;
    std::vector<std::byte> host_;
    std::shared_ptr<DeviceMem> device_;
};

inline double rounded(double value, ElementType type) {
    core::with_type(type, [&]<class T>(std::type_identity<T>) {
        value = type_convert<double>(round_to<T>(value));
    });
    return value;
}

}  // namespace ck::test

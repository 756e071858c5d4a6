#pragma once

#include <utility>

#include "ck/host_utility/hip_check_error.hpp"

namespace ck {

/// Owns a buffer on the current device. Every call has finished when it returns, so work on any
/// stream may follow it. Failures throw std::runtime_error.
class DeviceMem {
  public:
    DeviceMem() = default;

    DeviceMem(std::size_t bytes) : bytes_(bytes) {
        const std::string what = "allocating " + std::to_string(bytes) + " bytes of device memory";
        hip_check_error(hipMalloc(&buffer_, bytes), what.c_str());
    }

    DeviceMem(DeviceMem&& other) noexcept { *this = std::move(other); }
    DeviceMem& operator=(DeviceMem&& other) noexcept {
        std::swap(buffer_, other.buffer_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }

    ~DeviceMem() {
        if (buffer_ != nullptr) static_cast<void>(hipFree(buffer_));
    }

    /// Replaces the buffer. Its contents are lost.
    void Realloc(std::size_t bytes) {
        *this = DeviceMem();
        *this = DeviceMem(bytes);
    }

    void* GetDeviceBuffer() const { return buffer_; }
    std::size_t GetBufferSize() const { return bytes_; }

    /// These copy the whole buffer, or its first `bytes`, from or to host memory.
    void ToDevice(const void* source) const { ToDevice(source, bytes_); }
    void ToDevice(const void* source, std::size_t bytes) const {
        copy(buffer_, source, bytes, hipMemcpyHostToDevice);
    }

    void FromDevice(void* destination) const { FromDevice(destination, bytes_); }
    void FromDevice(void* destination, std::size_t bytes) const {
        copy(destination, buffer_, bytes, hipMemcpyDeviceToHost);
    }

    void SetZero() const {
        if (bytes_ == 0) return;
        HIP_CHECK_ERROR(hipMemset(buffer_, 0, bytes_));
        HIP_CHECK_ERROR(hipStreamSynchronize(nullptr));
    }

    /// Fills the buffer with copies of `value`.
    template <class T>
    void SetValue(T value) const {
        if (bytes_ % sizeof(T) != 0) {
            throw std::runtime_error("values of " + std::to_string(sizeof(T)) +
                                     " bytes cannot fill a buffer of " + std::to_string(bytes_));
        }
        ToDevice(std::vector<T>(bytes_ / sizeof(T), value).data());
    }

  private:
    void copy(void* destination, const void* source, std::size_t bytes, hipMemcpyKind kind) const {
        if (bytes > bytes_) {
            throw std::runtime_error("a copy of " + std::to_string(bytes) +
                                     " bytes overruns a device buffer of " +
                                     std::to_string(bytes_));
        }
        if (bytes == 0) return;
        if (destination == nullptr || source == nullptr) {
            throw std::runtime_error("the host pointer of a copy is null");
        }
        HIP_CHECK_ERROR(hipMemcpy(destination, source, bytes, kind));
        HIP_CHECK_ERROR(hipStreamSynchronize(nullptr));
    }

    void* buffer_ = nullptr;
    std::size_t bytes_ = 0;
};

}  // namespace ck

// NOLINTNEXTLINE(misc-unused-using-decls): older clients omit `ck::`.
using ck::DeviceMem;

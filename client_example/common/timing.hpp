// Times instances, and keeps the fastest.
#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace example {

/// Makes `Run` wait for its work and return the mean time in milliseconds.
#ifdef CK_BACKEND_EMULATOR
inline constexpr StreamConfig kTimed{nullptr, true, 0, /*cold_niters_=*/0, /*nrepeat_=*/1};
#else
inline constexpr StreamConfig kTimed{nullptr, true};
#endif

inline void print_speed(const char* label, const std::string& name, float milliseconds,
                        double flops) {
    const double gflops = flops / milliseconds / 1e6;
    const bool tera = gflops >= 1e3;
    std::printf("%-8s %9.4f ms %8.2f %s  %s\n", label, milliseconds, tera ? gflops / 1e3 : gflops,
                tera ? "TFLOP/s" : "GFLOP/s", name.c_str());
    std::fflush(stdout);
}

/// Prints a line for each instance, and remembers the fastest.
template <class DeviceOp>
class Ranking {
  public:
    explicit Ranking(double flops) : flops_(flops) {}

    void add(DeviceOp& op, float milliseconds) {
        print_speed("", op.GetTypeString(), milliseconds, flops_);
        if (fastest_ == nullptr || milliseconds < milliseconds_) {
            fastest_ = &op;
            milliseconds_ = milliseconds;
        }
    }

    void skip(const DeviceOp& op, const std::string& reason) const {
        std::printf("%38s  %s: %s\n", "refused", op.GetTypeString().c_str(), reason.c_str());
    }

    DeviceOp& fastest() const {
        if (fastest_ == nullptr) throw std::runtime_error("no instance supports this problem");
        return *fastest_;
    }

  private:
    double flops_;
    DeviceOp* fastest_ = nullptr;
    float milliseconds_ = 0;
};

}  // namespace example

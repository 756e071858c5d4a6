// Runs one instance, or finds the fastest. `make_argument(op)` describes the problem to an
// instance.
#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace example {

/// Makes `Run` wait for its work and return the mean time in milliseconds.
#ifdef CK_BACKEND_EMULATOR
inline constexpr StreamConfig kTimed{nullptr, true, 0, /*cold_niters_=*/0, /*nrepeat_=*/1};
#else
inline constexpr StreamConfig kTimed{nullptr, true};
#endif

/// The work of an op that memory limits. That of any other is its floating-point operations.
struct Bytes {
    double count;
};

inline void print_rate(const char* label, const std::string& name, float milliseconds, double work,
                       const char* unit) {
    const double giga = work / milliseconds / 1e6;
    const bool is_tera = giga >= 1e3;
    std::printf("%-8s %9.4f ms %8.2f %c%s/s  %s\n", label, milliseconds,
                is_tera ? giga / 1e3 : giga, is_tera ? 'T' : 'G', unit, name.c_str());
    std::fflush(stdout);
}

inline void print_speed(const char* label, const std::string& name, float milliseconds,
                        double flops) {
    print_rate(label, name, milliseconds, flops, "FLOP");
}

inline void print_speed(const char* label, const std::string& name, float milliseconds,
                        Bytes bytes) {
    print_rate(label, name, milliseconds, bytes.count, "B");
}

/// Times one instance, which leaves its result in the output.
template <class DeviceOp, class MakeArgument, class Work>
void run(const char* label, DeviceOp& op, MakeArgument make_argument, Work work) {
    const auto argument = make_argument(op);
    if (!op.IsSupportedArgument(argument.get())) {
        throw std::runtime_error(op.GetRefusalReason(argument.get()));
    }
    const float milliseconds = op.MakeInvokerPointer()->Run(argument.get(), kTimed);
    print_speed(label, op.GetKernelName(argument.get()), milliseconds, work);
}

/// Times every instance that supports the problem, with a line for each.
template <class DeviceOp, class MakeArgument, class Work>
DeviceOp& fastest(const std::vector<std::unique_ptr<DeviceOp>>& ops, MakeArgument make_argument,
                  Work work) {
    DeviceOp* best = nullptr;
    float best_milliseconds = 0;
    for (const auto& op : ops) {
        const auto argument = make_argument(*op);
        if (!op->IsSupportedArgument(argument.get())) {
            std::printf("%38s  %s: %s\n", "refused", op->GetTypeString().c_str(),
                        op->GetRefusalReason(argument.get()).c_str());
            continue;
        }
        const float milliseconds = op->MakeInvokerPointer()->Run(argument.get(), kTimed);
        print_speed("", op->GetTypeString(), milliseconds, work);
        if (best == nullptr || milliseconds < best_milliseconds) {
            best = op.get();
            best_milliseconds = milliseconds;
        }
    }
    if (best == nullptr) throw std::runtime_error("no instance supports this problem");
    return *best;
}

}  // namespace example

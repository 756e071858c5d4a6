// The three objects of every op: an operator makes an argument and checks it, an invoker runs it.
//
// These hold for every op's `MakeArgumentPointer`:
// - It copies its lists and functors, touches no tensor and never fails. An invalid problem gives
//   an argument that is refused.
// - Lengths and strides count elements, not bytes. A length may be 0. A stride of 0 broadcasts an
//   input, and a stride may be negative only along a length of 1.
// - Tensors are device memory, aligned to one element. Any may be null until `Run`.
// - Outputs need no clearing, and their padding is not written.
#pragma once

#include <typeinfo>

#include "ck/ck.hpp"
#include "ck/stream_config.hpp"

namespace ck::tensor_operation::device {

/// One problem: sizes, pointers and functors, all copied when it is made.
struct BaseArgument {
    virtual ~BaseArgument() = default;

    /// Null, or what `SetWorkSpacePointer` was given.
    void* p_workspace_ = nullptr;
};

struct BaseInvoker {
    virtual ~BaseInvoker() = default;

    /// Enqueues the work on the configured stream and returns 0 without waiting. If timed, waits
    /// and returns the mean time in milliseconds. Throws std::runtime_error, having written
    /// nothing, if the argument is refused or a tensor that it needs is null.
    virtual float Run(const BaseArgument* /*argument*/, const StreamConfig& /*config*/ = {}) {
        return 0;
    }
};

struct BaseOperator {
    virtual ~BaseOperator() = default;

    /// Whether `Run` takes this argument on the current device. Null tensors are fine here.
    virtual bool IsSupportedArgument(const BaseArgument* argument) {
        return GetRefusalReason(argument).empty();
    }
    /// Why the argument is not supported, as a sentence. Empty if it is. Not in CK.
    virtual std::string GetRefusalReason(const BaseArgument* /*argument*/) const {
        return "this operator takes no arguments";
    }
    /// The type string of the instance that does the work for a supported argument. Instance 0
    /// hands each argument to another instance; the others give their own. Not in CK.
    virtual std::string GetKernelName(const BaseArgument* /*argument*/) const {
        return GetTypeString();
    }

    /// Stable across runs and builds, and distinct within a factory's list.
    virtual std::string GetTypeString() const { return ""; }
    virtual std::string GetInstanceString() const { return GetTypeString(); }
    /// The library's instances share a class, so each gives its type string instead.
    virtual std::string GetTypeIdName() const { return typeid(*this).name(); }
    /// The 64-bit FNV-1a hash of `GetTypeIdName()`, in hexadecimal.
    virtual std::string GetTypeIdHashCode() const {
        unsigned long long hash = 0xCBF29CE484222325;
        for (const unsigned char letter : GetTypeIdName()) hash = (hash ^ letter) * 0x100000001B3;
        std::array<char, 17> digits{};
        std::snprintf(digits.data(), digits.size(), "%016llx", hash);
        return digits.data();
    }

    /// Bytes of device memory that let `Run` allocate nothing. Giving them is optional.
    virtual std::size_t GetWorkSpaceSize(const BaseArgument* /*argument*/) const { return 0; }
    /// `workspace` is null, or device memory of `GetWorkSpaceSize` bytes. It needs no alignment and
    /// no clearing. Runs that may overlap need one each.
    virtual void SetWorkSpacePointer(BaseArgument* argument, void* workspace,
                                     const StreamConfig& /*config*/ = {}) const {
        argument->p_workspace_ = workspace;
    }
};

}  // namespace ck::tensor_operation::device

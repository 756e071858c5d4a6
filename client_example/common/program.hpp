// What every example needs: its command line, a device, and a way to fail.
#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace example {

enum ExitStatus { kVerified = 0, kFailed = 1, kBadArguments = 2, kCannotRun = 77 };

/// Ends the program with a status other than `kFailed`.
struct Exit : std::runtime_error {
    Exit(ExitStatus exit_status, const std::string& message)
        : std::runtime_error(message), status(exit_status) {}

    ExitStatus status;
};

/// Prints `error`, and returns the status for `main`.
int fail(const std::exception& error);

/// Positional arguments, taken from the left. A bad one throws `Exit`, and `--help` exits.
class CommandLine {
  public:
    /// `synopsis` is what follows the program's name in its usage line.
    CommandLine(int argc, char** argv, const std::string& synopsis);

    /// One positive integer for each of `names`, or `defaults` if no number comes next.
    std::vector<ck::index_t> take_sizes(const std::vector<std::string>& names,
                                        std::vector<ck::index_t> defaults);
    /// One of `choices`, or the first of them if no argument is left.
    std::string take_choice(const std::string& name, const std::vector<std::string>& choices);
    void expect_end() const;

  private:
    ck::index_t take_size(const std::string& name);
    [[noreturn]] void reject(const std::string& reason) const;

    std::string usage_;
    std::vector<std::string> words_;
    std::size_t next_ = 0;
};

/// Throws unless `instances` has an instance and this machine has a device to run it on.
void require_device(const std::vector<std::string>& instances);

/// The same, for a factory's list. Listing needs no device, so with none it prints the list first.
template <class DeviceOp>
void require_device(const std::vector<std::unique_ptr<DeviceOp>>& ops) {
    std::vector<std::string> instances;
    instances.reserve(ops.size());
    for (const auto& op : ops) instances.push_back(op->GetTypeString());
    require_device(instances);
}

}  // namespace example

// An instance with an argument for each set of buffers, and its workspace: ready to run.
#pragma once

#include "harness/buffers.hpp"

namespace ck::profiler {

class BoundInstance {
  public:
    BoundInstance(Instance instance, const Buffers& buffers)
        : BoundInstance(std::move(instance), buffers, buffers.set_count()) {}

    /// For the first `sets` only.
    BoundInstance(Instance instance, const Buffers& buffers, int sets)
        : instance_(std::move(instance)) {
        for (int set = 0; set < sets; ++set) {
            arguments_.push_back(instance_.make_argument(buffers.set(set)));
        }
        if (!refusal().empty()) return;
        workspace_.Realloc(instance_.op->GetWorkSpaceSize(arguments_.front().get()));
        for (const auto& argument : arguments_) {
            instance_.op->SetWorkSpacePointer(argument.get(), workspace_.GetDeviceBuffer());
        }
    }

    std::string name() const { return instance_.op->GetTypeString(); }
    /// The instance that does the work, which differs for instance 0.
    std::string kernel_name() const {
        return instance_.op->GetKernelName(arguments_.front().get());
    }
    /// Empty if the instance supports the problem.
    std::string refusal() const { return instance_.op->GetRefusalReason(arguments_.front().get()); }

    /// As `BaseInvoker::Run`.
    float run(int set, const StreamConfig& config) {
        return instance_.invoker->Run(arguments_.at(set).get(), config);
    }

  private:
    Instance instance_;
    std::vector<std::unique_ptr<BaseArgument>> arguments_;
    DeviceMem workspace_;
};

}  // namespace ck::profiler

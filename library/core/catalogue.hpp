#pragma once

#include <map>

#include "core/selecting_instance.hpp"

namespace ck::core {

/// Owns every kernel for one kind of problem, and makes the instances that the factories list.
template <class Problem>
class Catalogue {
  public:
    explicit Catalogue(Kernels<Problem> kernels) : kernels_(std::move(kernels)) {}

    /// Instance 0, then one instance for each kernel that takes `types`.
    std::vector<const Instance<Problem>*> instances(const typename Problem::Types& types) {
        Selection takers;
        for (const auto& kernel : kernels_) {
            if (kernel->takes(types)) takers.push_back(kernel.get());
        }
        if (takers.empty()) return {};

        const std::scoped_lock lock(mutex_);
        std::vector<const Instance<Problem>*> list{instance("auto", takers)};
        for (const auto* kernel : takers) list.push_back(instance(kernel->name(), {kernel}));
        return list;
    }

  private:
    using Selection = std::vector<const Kernel<Problem>*>;

    const Instance<Problem>* instance(const std::string& name, const Selection& kernels) {
        return &instances_.try_emplace({name, kernels}, name, kernels).first->second;
    }

    Kernels<Problem> kernels_;
    std::mutex mutex_;
    std::map<std::pair<std::string, Selection>, SelectingInstance<Problem>> instances_;
};

}  // namespace ck::core

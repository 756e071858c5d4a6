#pragma once

#include <map>

#include "core/selection/selecting_instance.hpp"

namespace ck::core {

/// Makes and owns the instances that the factories list for one kind of problem.
template <class Problem>
class Catalogue {
  public:
    /// The element types that tell one list from the others.
    using Key = std::vector<ElementType>;

    /// Instance 0, then one instance for each runner of the roster that `make_roster()` gives.
    template <class MakeRoster>
    std::vector<const Instance<Problem>*> instances(const Key& key, const MakeRoster& make_roster) {
        const std::scoped_lock lock(mutex_);
        auto& owned = instances_[key];
        if (owned.empty()) owned = make_instances(make_roster());
        std::vector<const Instance<Problem>*> list;
        for (const auto& instance : owned) list.push_back(&instance);
        return list;
    }

  private:
    using Instances = std::vector<SelectingInstance<Problem>>;

    static Instances make_instances(const Roster<Problem>& roster) {
        Instances instances;
        if (!roster.apart.empty()) instances.emplace_back("auto", roster);
        for (const auto& runner : roster.apart) {
            instances.emplace_back(runner->name(), Roster<Problem>{{runner}, {runner}});
        }
        return instances;
    }

    std::mutex mutex_;
    std::map<Key, Instances> instances_;
};

}  // namespace ck::core

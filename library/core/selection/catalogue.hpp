#pragma once

#include <map>

#include "core/selection/selecting_instance.hpp"

namespace ck::core {

/// Makes and owns the instances that the factories list for one kind of problem.
template <class Problem>
class Catalogue {
  public:
    /// Instance 0, then one instance for each runner of the roster that `make_roster()` gives.
    template <class MakeRoster>
    std::vector<const Instance<Problem>*> instances(const typename Problem::Types& types,
                                                    const MakeRoster& make_roster) {
        const TypeKey key = key_of(types);
        const std::scoped_lock lock(mutex_);
        auto& owned = instances_[key];
        if (owned.empty()) owned = make_instances(make_roster(), key);
        std::vector<const Instance<Problem>*> list;
        for (const auto& instance : owned) list.push_back(&instance);
        return list;
    }

  private:
    using Instances = std::vector<SelectingInstance<Problem>>;

    static Instances make_instances(const Roster<Problem>& roster, const TypeKey& key) {
        Instances instances;
        if (!roster.apart.empty()) instances.emplace_back("auto", roster, key);
        for (const auto& runner : roster.apart) {
            instances.emplace_back(runner->name(), Roster<Problem>{{runner}, {runner}}, key);
        }
        return instances;
    }

    std::mutex mutex_;
    std::map<TypeKey, Instances> instances_;
};

}  // namespace ck::core

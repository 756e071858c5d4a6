#pragma once

#include <map>

#include "core/conversion.hpp"
#include "core/selecting_instance.hpp"

namespace ck::core {

/// Makes and owns the instances that the factories list for one kind of problem.
template <class Problem>
class Catalogue {
  public:
    using RosterFor = Roster<Problem> (*)(const MatmulTypes&);

    explicit Catalogue(RosterFor roster_for) : roster_for_(roster_for) {}

    /// Instance 0, then one instance for each kernel that serves `types`.
    std::vector<const Instance<Problem>*> instances(MatmulTypes types) {
        if (!can_be_served(types)) return {};
        drop_idle_rounding(types);

        const std::scoped_lock lock(mutex_);
        auto& owned = instances_[key_of(types)];
        if (owned.empty()) owned = make_instances(roster_for_(types));
        std::vector<const Instance<Problem>*> list;
        for (const auto& instance : owned) list.push_back(&instance);
        return list;
    }

  private:
    using Key = std::vector<ElementType>;
    using Instances = std::vector<SelectingInstance<Problem>>;

    static Key key_of(const MatmulTypes& types) {
        Key key{types.a, types.b, types.compute_a, types.compute_b, types.e};
        for (int d = 0; d < types.d_count; ++d) key.push_back(types.ds[d]);
        return key;
    }

    static Instances make_instances(const Roster<Problem>& roster) {
        Instances instances;
        if (!roster.apart.empty()) instances.emplace_back("auto", roster);
        for (const auto& runner : roster.apart) {
            instances.emplace_back(runner->name(), Roster<Problem>{{runner}, {runner}});
        }
        return instances;
    }

    RosterFor roster_for_;
    std::mutex mutex_;
    std::map<Key, Instances> instances_;
};

}  // namespace ck::core

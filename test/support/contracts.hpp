// The contracts of a run, which hold for every op. A program that links contracts_test.cpp gives it
// some samples.
#pragma once

#include "support/instance_test.hpp"

namespace ck::test {

/// A problem of one factory.
struct Sample {
    struct Staged {
        std::shared_ptr<BasicTrial> trial;
        MakeArgument argument;
        MakeArgument argument_without_tensors;
    };

    std::string name;
    bool is_built;
    std::function<std::vector<Instance>()> instances;
    /// Sets the problem up on the current device, afresh at each call.
    std::function<Staged()> stage;
};

template <class Trial, class Family, class Problem>
Sample sample_of(const Family& family, const Problem& problem) {
    const auto stage = [=] {
        const auto own = std::make_shared<const Family>(family);
        const auto binder = [own](const auto& arguments) {
            return
                [=](const Instance& instance) { return own->make_argument(instance, arguments); };
        };
        const auto trial = std::make_shared<Trial>(*own, problem);
        auto unplaced = trial->arguments();
        unplaced.remove_tensors();
        return Sample::Staged{trial, binder(trial->arguments()), binder(unplaced)};
    };
    return {family.name, family.is_built(), family.instances, stage};
}

/// Each program defines this, and calls no factory in it. Between them its samples should run in
/// place, round their sums, and need a workspace, if the op can.
std::vector<Sample> contract_samples();

}  // namespace ck::test

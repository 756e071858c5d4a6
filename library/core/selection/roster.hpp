// The runners that serve one set of types, and the choice between them.
#pragma once

#include "core/kernel.hpp"

namespace ck::core {

template <class Problem>
using Runners = std::vector<std::shared_ptr<const Runner<Problem>>>;

template <class Problem>
struct Roster {
    /// One for each kernel, and so for each instance after the first.
    Runners<Problem> apart;
    /// The same kernels for instance 0. One composed runner holds many, so that they share its
    /// work on the host.
    Runners<Problem> together;

    void add(const std::shared_ptr<const Runner<Problem>>& runner) {
        apart.push_back(runner);
        together.push_back(runner);
    }
};

template <class Problem>
Roster<Problem> takers_of(const typename Problem::Types& types, const Kernels<Problem>& kernels) {
    Roster<Problem> roster;
    for (const auto& kernel : kernels) {
        if (kernel->takes(types)) roster.add(kernel);
    }
    return roster;
}

/// The first of the fastest plans that it has been shown, or else the last refusal.
class Fastest {
  public:
    /// Returns whether `candidate` is the fastest so far.
    bool consider(Result<Plan> candidate) {
        if (best_ && (!candidate || candidate->microseconds >= best_->microseconds)) return false;
        best_ = std::move(candidate);
        return static_cast<bool>(best_);
    }

    const Result<Plan>& plan() const { return best_; }

  private:
    Result<Plan> best_ = Refusal{};
};

}  // namespace ck::core

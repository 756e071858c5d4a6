// A kernel that only records its launches.
#pragma once

#include "problems.hpp"

namespace ck::test {

template <class Problem>
class FakeKernel final : public Kernel<Problem> {
  public:
    using Planner = std::function<Result<Plan>(const Problem&)>;

    FakeKernel(std::string name, Planner planner)
        : name_(std::move(name)), planner_(std::move(planner)) {}

    std::string name() const override { return name_; }
    bool takes(const MatmulTypes& /*types*/) const override { return true; }
    Result<Plan> plan(const Problem& problem, const runtime::Device& /*device*/) const override {
        return planner_(problem);
    }
    void launch(const Problem& /*problem*/, const Launch& launch) const override {
        workspaces.push_back(launch.workspace);
        launched_plan = launch.plan;
    }

    mutable std::vector<const std::byte*> workspaces;
    mutable Plan launched_plan;

  private:
    std::string name_;
    Planner planner_;
};

template <class Problem>
auto fake(const std::string& name, const typename FakeKernel<Problem>::Planner& planner) {
    return std::make_shared<FakeKernel<Problem>>(name, planner);
}

}  // namespace ck::test

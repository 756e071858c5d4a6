// The one runner behind every problem that has recipes.
#pragma once

#include "core/recipe/recipe.hpp"
#include "core/selection/roster.hpp"

namespace ck::core {

/// Runs the fastest pair of a recipe and a kernel for its products. A plan holds only which pair
/// that is, and the kernel's variant: the launch makes the recipe again, in the real workspace.
template <class Problem, class Product>
class Composed final : public Runner<Problem> {
  public:
    using Cookbook = Recipes<Product> (*)(const Problem&, std::byte* workspace);

    /// It goes by the names of its kernels.
    explicit Composed(Runners<Product> kernels)
        : Composed(std::move(kernels),
                   [](const Problem& problem, std::byte* workspace) {
                       return recipes_for(problem, workspace);
                   },
                   {}) {}

    Composed(Runners<Product> kernels, Cookbook recipes, std::string name)
        : kernels_(std::move(kernels)), recipes_(recipes), name_(std::move(name)) {}

    std::string name() const override { return name_.empty() ? kernels_.front()->name() : name_; }

    Result<Plan> plan(const Problem& problem, const runtime::Device& device) const override {
        Fastest fastest;
        for (int variant = 0; const Recipe<Product>& recipe : recipes_(problem, nullptr)) {
            const double passes_microseconds = recipe.microseconds(device);
            for (const auto& kernel : kernels_) {
                const Plan passes{.microseconds = passes_microseconds, .variant = variant++};
                fastest.consider(with_products(passes, recipe, *kernel, device));
            }
        }
        return fastest.plan();
    }

    void launch(const Problem& problem, const Launch& launch) const override {
        const Recipe<Product> recipe = recipe_of(problem, launch.plan, launch.workspace);
        const Runner<Product>& kernel = kernel_of(launch.plan);
        recipe.launch_before(launch);
        for (const Product& product : recipe.products) {
            kernel.launch(product, {.device = launch.device,
                                    .plan = plan_for(product, recipe, launch.plan, launch.device),
                                    .workspace = launch.workspace + recipe.workspace.bytes(),
                                    .stream = launch.stream});
        }
        recipe.launch_after(launch);
    }

    std::string kernel_name(const Problem& problem, const Plan& plan,
                            const runtime::Device& device) const override {
        if (!name_.empty()) return name_;
        const Recipe<Product> recipe = recipe_of(problem, plan, nullptr);
        const Runner<Product>& kernel = kernel_of(plan);
        if (recipe.products.empty()) return kernel.name();
        const Product& product = recipe.products.front();
        return kernel.kernel_name(product, plan_for(product, recipe, plan, device), device);
    }

  private:
    /// A variant is the number of its pair, plus this times one more than the kernel's variant for
    /// a recipe's only product. That spares the launch a second plan.
    static constexpr int kPairs = 1 << 10;
    static constexpr int kMostVariant = (std::numeric_limits<int>::max() / kPairs) - 1;

    Plan plan_for(const Product& product, const Recipe<Product>& recipe, const Plan& plan,
                  const runtime::Device& device) const {
        if (plan.variant < kPairs) return *kernel_of(plan).plan(product, device);
        return {.microseconds = plan.microseconds - recipe.microseconds(device),
                .workspace_bytes = plan.workspace_bytes - recipe.workspace.bytes(),
                .variant = (plan.variant / kPairs) - 1};
    }

    /// The kernel's workspace follows the recipe's, and serves each product in turn.
    static Result<Plan> with_products(Plan total, const Recipe<Product>& recipe,
                                      const Runner<Product>& kernel,
                                      const runtime::Device& device) {
        if (recipe.fault) return *recipe.fault;
        for (const Product& product : recipe.products) {
            Result<Plan> part = kernel.plan(product, device);
            if (!part) return part;
            total.microseconds += part->microseconds;
            total.workspace_bytes = std::max(total.workspace_bytes, part->workspace_bytes);
            if (recipe.products.size() == 1 && part->variant >= 0 && part->variant <= kMostVariant)
                total.variant += kPairs * (part->variant + 1);
        }
        total.workspace_bytes += recipe.workspace.bytes();
        return total;
    }

    Recipe<Product> recipe_of(const Problem& problem, const Plan& plan,
                              std::byte* workspace) const {
        return std::move(recipes_(problem, workspace).at(plan.variant % kPairs / kernels_.size()));
    }

    const Runner<Product>& kernel_of(const Plan& plan) const {
        return *kernels_[plan.variant % kPairs % kernels_.size()];
    }

    Runners<Product> kernels_;
    Cookbook recipes_;
    std::string name_;
};

/// `roster`, followed by the recipes for its problem around each of `kernels`.
template <class Problem, class Product>
Roster<Problem> composed_from(const Roster<Product>& kernels, Roster<Problem> roster = {}) {
    const auto compose = [](Runners<Product> some) {
        return std::make_shared<const Composed<Problem, Product>>(std::move(some));
    };
    for (const auto& kernel : kernels.apart) roster.apart.push_back(compose({kernel}));
    if (!kernels.together.empty()) roster.together.push_back(compose(kernels.together));
    return roster;
}

}  // namespace ck::core

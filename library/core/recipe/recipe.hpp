// A problem as the core runs it from a back end's parts: copies, products, and a last pass.
#pragma once

#include "core/map/sweep.hpp"
#include "core/recipe/passes.hpp"
#include "core/recipe/workspace.hpp"

namespace ck::core {

/// What runs around a recipe's products.
struct Passes {
    explicit Passes(std::byte* workspace_start) : workspace(workspace_start) {}

    double microseconds(const runtime::Device& device) const;
    void launch_before(const Launch& launch) const;
    void launch_after(const Launch& launch) const;

    Workspace workspace;
    /// Maps whose results the copies may read.
    std::vector<Map> first;
    std::vector<Copy> before;
    std::vector<Copy> after;
    /// A pass that is not a copy, if there is one, and how much it reads and writes.
    std::function<void(const Launch&)> finish;
    double finish_bytes = 0;
};

template <class Product>
struct Recipe : Passes {
    using Passes::Passes;

    /// Adds a product. Its pieces of the workspace must have been taken.
    void multiply(Product product) {
        if (!fault) fault = workspace.fault();
        if (fault) return;
        Result<Product> simple = simplify(std::move(product));
        if (!simple) {
            fault = simple.refusal();
        } else if (!writes_nothing(*simple)) {
            products.push_back(*std::move(simple));
        }
    }

    /// Simplified. They run in turn, on one kernel.
    std::vector<Product> products;
    /// Why the recipe cannot run.
    Fault fault;
};

/// A kind of problem that is composed has `recipes_for(problem, workspace)`, which gives at least
/// one. They and their order may not depend on any address.
template <class Product>
using Recipes = std::vector<Recipe<Product>>;

/// Has no axes yet.
Copy copy_between(const void* from, ElementType from_type, void* to, ElementType to_type);

Copy copy_between(const InputMatrix& from, ElementType from_type, const OutputMatrix& to,
                  ElementType to_type, const Shape& shape);

}  // namespace ck::core

#include "gemm/trial.hpp"

namespace ck::test {

Trial::Trial(const Family& family, const Problem& problem)
    : has_list_of_groups_(!problem.groups.empty()) {
    groups_.reserve(problem.groups.size());
    for (Problem group : has_list_of_groups_ ? problem.groups : std::vector{problem}) {
        group.seed += groups_.size();  // Else groups of one shape could stand in for each other.
        groups_.push_back({Tensors(family, std::move(group))});
        for (auto& [role, tensor] : groups_.back().tensors.by_role()) {
            role < Role::E ? add_input(tensor) : add_output(tensor);
        }
    }
}

Arguments Trial::arguments() const {
    if (!has_list_of_groups_) return groups_.front().tensors.arguments();
    Arguments arguments{.k_parts = groups_.front().tensors.problem().k_parts};
    for (const Group& group : groups_) arguments.groups.push_back(group.tensors.arguments());
    return arguments;
}

std::string Trial::Group::fault(Summation summation) {
    if (tensors.problem().data == Data::Integers) summation = Summation::Full;
    bool is_new = false;
    for (auto& [role, tensor] : tensors.by_role()) {
        if (role < Role::E) continue;
        const std::pair key{role, summation};
        const Bytes& result = tensor.download();
        // A reduction's bounds follow E, which comes before it.
        const bool follows_e = role >= Role::Sums;
        if (follows_e && is_new) bounds.erase(key);
        if (bounds.contains(key) && are_equal(result, accepted[key])) continue;

        if (!bounds.contains(key)) bounds.emplace(key, bounds_of(role, tensors, summation));
        if (std::string fault = tensor.fault(name_of(role), bounds.at(key)); !fault.empty()) {
            accepted.clear();
            return fault;
        }
        accepted[key] = result;
        is_new = true;
    }
    return {};
}

std::string Trial::find_fault(const std::string& kernel) {
    const auto has = [&](const char* word) { return kernel.find(word) != std::string::npos; };
    const Summation summation = has("wgmma") && has("f8") ? Summation::Coarse : Summation::Full;
    for (std::size_t index = 0; index < groups_.size(); ++index) {
        std::string fault = groups_[index].fault(summation);
        if (fault.empty()) continue;
        if (index == 0) return fault;
        return "in group " + std::to_string(index) + ", " + groups_[index].tensors.description() +
               ": " + fault;
    }
    return {};
}

std::string Trial::description() const {
    const Tensors& first = groups_.front().tensors;
    const Family& family = first.family();
    const std::string count = std::to_string(groups_.size());
    return number_type(family.a.type).name + (' ' + family.name) +
           (groups_.size() > 1 ? ' ' + count + " groups, the first " : " ") + first.description();
}

}  // namespace ck::test

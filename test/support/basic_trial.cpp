#include "support/basic_trial.hpp"

namespace ck::test {

std::vector<DeviceTensor*> BasicTrial::tensors() const {
    std::vector<DeviceTensor*> all = inputs_;
    all.insert(all.end(), outputs_.begin(), outputs_.end());
    return all;
}

void BasicTrial::reset() { std::ranges::for_each(outputs_, &DeviceTensor::reset); }

Bytes BasicTrial::download() {
    Bytes all;
    for (DeviceTensor* tensor : outputs_) {
        const Bytes& bytes = tensor->download();
        all.insert(all.end(), bytes.begin(), bytes.end());
    }
    return all;
}

bool BasicTrial::inputs_are_untouched() {
    return std::ranges::all_of(inputs_, &DeviceTensor::is_untouched);
}

bool BasicTrial::outputs_are_untouched() {
    return std::ranges::all_of(outputs_, &DeviceTensor::is_untouched);
}

void BasicTrial::add_output(DeviceTensor& tensor, std::string name,
                            std::function<Pattern<Bounds>()> bounds) {
    add_output(tensor);
    checks_.push_back({&tensor, std::move(name), std::move(bounds)});
}

std::string BasicTrial::find_fault(const std::string& /*kernel*/) {
    for (Check& check : checks_) {
        const Bytes& result = check.tensor->download();
        if (check.accepted && are_equal(result, *check.accepted)) continue;
        if (!check.bounds) check.bounds = check.find_bounds();
        std::string fault = check.tensor->fault(check.name, *check.bounds);
        if (!fault.empty()) return fault;
        check.accepted = result;
    }
    return {};
}

}  // namespace ck::test

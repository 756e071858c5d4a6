#include "common/op.hpp"

#include <charconv>

#include "common/text.hpp"

namespace ck::profiler {

index_t Parameter::parse(const std::string& text) const {
    const auto word = std::ranges::find(words, lower_case(text));
    if (word != words.end()) return static_cast<index_t>(word - words.begin());

    const index_t highest = words.empty() ? maximum : static_cast<index_t>(words.size()) - 1;
    index_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc{} && *end == '\0' && value >= minimum && value <= highest) return value;

    const std::string choices = words.empty() ? "" : join(words, ", ") + " or ";
    throw std::runtime_error(name + " is '" + text + "', but must be " + choices +
                             "a whole number from " + std::to_string(minimum) + " to " +
                             std::to_string(highest));
}

std::string Parameter::spell(index_t value) const {
    return words.empty() ? std::to_string(value) : words.at(value);
}

const Parameter& Op::parameter(const std::string& wanted) const {
    const auto found = std::ranges::find(parameters, wanted, &Parameter::name);
    if (found == parameters.end()) throw std::runtime_error(name + " has no " + wanted);
    return *found;
}

Arguments Op::initial_arguments() const {
    Arguments arguments;
    for (const Parameter& each : parameters) arguments[each.name] = each.initial;
    return arguments;
}

Parameter choice(const char* name, const char* help, const std::vector<std::string>& words,
                 const std::string& initial) {
    Parameter parameter{.name = name, .help = help, .initial = 0, .words = words};
    parameter.initial = parameter.parse(initial);
    return parameter;
}

std::vector<Parameter> run_parameters() {
    const std::vector<std::string> no_or_yes{"no", "yes"};
    return {
        {.name = "verify", .help = "Check each result", .initial = 1, .words = no_or_yes},
        {.name = "init",
         .help = "What the inputs hold",
         .initial = static_cast<index_t>(Fill::Reals),
         .words = {"zeros", "integers", "reals"}},
        {.name = "print", .help = "Print the tensors", .initial = 0, .words = no_or_yes},
        {.name = "time", .help = "Time each instance", .initial = 1, .words = no_or_yes},
    };
}

std::vector<Parameter> effort_parameters(index_t warmup, index_t iterations) {
    return {
        {.name = "warmup", .help = "Runs before the timed ones", .initial = warmup},
        {.name = "iterations", .help = "Timed runs", .initial = iterations, .minimum = 1},
        {.name = "samples",
         .help = "Elements to check; 0 means as many as are quick",
         .initial = 0},
    };
}

Op op_with_shape(const std::string& name, const std::string& description,
                 const std::vector<std::string>& types, const char* layout,
                 const std::vector<Parameter>& sizes,
                 std::function<Problem(const Arguments&)> make_problem) {
    Op op{.name = name,
          .description = description,
          .parameters = {choice("type", "Of the tensors", types, "f16")},
          .positional_counts = {},
          .shape = {},
          .make_problem = std::move(make_problem)};
    for (const std::vector<Parameter>& more :
         {run_parameters(),
          sizes,
          {choice("layout", "Of the input", {layout}, layout)},
          effort_parameters(StreamConfig{}.cold_niters_, StreamConfig{}.nrepeat_)}) {
        op.parameters.insert(op.parameters.end(), more.begin(), more.end());
    }
    for (const Parameter& size : sizes) op.shape.push_back(size.name);
    return op;
}

}  // namespace ck::profiler

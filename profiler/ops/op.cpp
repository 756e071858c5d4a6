#include "ops/op.hpp"

#include <charconv>
#include <sstream>

#include "common/text.hpp"

namespace ck::profiler {
namespace {

bool is_list(const Op& op, const std::string& name) {
    return std::ranges::count(op.lists, name, &ListParameter::name) > 0;
}

}  // namespace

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

bool Parameter::is_about_running() const {
    return std::ranges::count(run_parameters(), name, &Parameter::name) > 0 ||
           std::ranges::count(effort_parameters(), name, &Parameter::name) > 0;
}

Extents Arguments::whole_numbers(const std::string& name, const Extents& otherwise) const {
    Extents numbers;
    for (const double value : list(name)) {
        if (value != std::floor(value) || std::abs(value) > std::numeric_limits<index_t>::max()) {
            throw std::runtime_error(name + " holds " + fixed(value, 2) +
                                     ", but takes whole numbers below 2^31");
        }
        numbers.push_back(static_cast<long_index_t>(value));
    }
    return numbers.empty() ? otherwise : numbers;
}

void Op::add(const std::vector<Parameter>& more) {
    parameters.insert(parameters.end(), more.begin(), more.end());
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

Form Op::form_through(const std::string& last, const Form& tail) const {
    Form form;
    for (const Parameter& each : std::span(parameters.data(), &parameter(last) + 1))
        form.push_back(each.name);
    form.insert(form.end(), tail.begin(), tail.end());
    return form;
}

bool Op::read(const Form& form, std::span<const std::string> values, Arguments& arguments) const {
    Form owners;
    index_t rank = 1;
    for (const std::string& field : form) {
        if (field == "rank" && owners.size() < values.size())
            rank = parameter(field).parse(values[owners.size()]);
        owners.insert(owners.end(), is_list(*this, field) ? rank : 1, field);
    }
    if (owners.size() != values.size()) return false;

    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::string& owner = owners[i];
        if (is_list(*this, owner)) {
            const Parameter number{.name = owner,
                                   .help = "",
                                   .initial = 0,
                                   .minimum = std::numeric_limits<index_t>::min()};
            for (const std::string& part : split(values[i], ','))
                arguments.lists[owner].push_back(number.parse(part));
        } else {
            arguments[owner] = parameter(owner).parse(values[i]);
        }
    }
    return true;
}

std::string Op::spell(const Form& form) const {
    Form words = form;
    const char* ending = std::ranges::count(form, "rank") > 0 ? "..." : ",...";
    for (std::string& word : words) word += is_list(*this, word) ? ending : "";
    return join(words, " ");
}

std::string Op::command_line(const Arguments& arguments) const {
    // Lists replace the shape, unless they are part of it.
    const bool uses_shape =
        arguments.lists.empty() || shape.empty() || is_list(*this, shape.back());

    std::ostringstream text;
    text.precision(10);
    text << name;
    for (const std::string& word : arguments.words) text << ' ' << word;
    const auto flag = [&](const std::string& word) -> std::ostream& {
        return text << (word.size() == 1 ? " -" : " --") << word << ' ';
    };
    for (const Parameter& each : parameters) {
        const index_t value = arguments.at(each.name);
        const bool is_basic = each.name == "type" ||
                              (each.name == "layout" && each.words.size() > 1) ||
                              (uses_shape && std::ranges::count(shape, each.name) > 0);
        if (is_basic || (value != each.initial && !each.is_about_running()))
            flag(each.name) << each.spell(value);
    }
    for (const ListParameter& list : lists) {
        const std::vector<double> values = arguments.list(list.name);
        for (std::size_t i = 0; i < values.size(); ++i)
            (i == 0 ? flag(list.name) : text << ',') << values[i];
    }
    return text.str();
}

Parameter choice(const char* name, const char* help, const std::vector<std::string>& words,
                 const std::string& initial) {
    Parameter parameter{.name = name, .help = help, .initial = 0, .words = words};
    parameter.initial = parameter.parse(initial);
    return parameter;
}

Parameter gap_parameter(const std::string& after) {
    return {.name = "gap",
            .help = "Unused elements after each " + after,
            .initial = 0,
            .maximum = 4096};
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
          .positional_forms = {},
          .shape = {},
          .make_problem = std::move(make_problem)};
    op.add(run_parameters());
    op.add(sizes);
    op.add({choice("layout", "Of the input", {layout}, layout)});
    op.add(effort_parameters());
    for (const Parameter& size : sizes) op.shape.push_back(size.name);
    return op;
}

}  // namespace ck::profiler

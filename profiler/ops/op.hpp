// An op describes its parameters as data. From that come ckProfiler's flags, positional form and
// help, and the meaning of a line in a workload list.
#pragma once

#include "problem/problem.hpp"

namespace ck::profiler {

/// A whole number, or a choice among words.
struct Parameter {
    std::string name;
    std::string help;
    index_t initial;
    index_t minimum = 0;
    index_t maximum = std::numeric_limits<index_t>::max();
    /// If there are any, the value is a position in this list, given as the number or the word.
    std::vector<std::string> words{};
    /// A short flag of CK's, if it has one.
    char letter = 0;
    /// Flags of CK's that take no value, and the word that each stands for.
    std::map<std::string, std::string> switches{};

    /// Throws unless `text` is a valid value. Letter case is ignored.
    index_t parse(const std::string& text) const;
    std::string spell(index_t value) const;
    /// Whether it says how to check or time a problem, and not what the problem is.
    bool is_about_running() const;
};

/// Any number of numbers, with spaces or commas between them.
struct ListParameter {
    std::string name;
    std::string help;
    char letter = 0;
};

/// A value for each of an op's parameters, by name.
struct Arguments : std::map<std::string, index_t> {
    using map::map;

    std::map<std::string, std::vector<double>> lists;
    /// For an op that has `words_help`.
    std::vector<std::string> words;

    /// Empty if it was not given.
    std::vector<double> list(const std::string& name) const {
        return lists.contains(name) ? lists.at(name) : std::vector<double>();
    }
    /// A list, or `otherwise` if it was not given. Throws unless its values fit `index_t`.
    Extents whole_numbers(const std::string& name, const Extents& otherwise = {}) const;
};

/// The parameters and lists that values given in a row stand for. A list takes as many values as
/// the parameter `rank`, which comes before it, says. Without `rank` it takes one, with commas.
using Form = std::vector<std::string>;

struct Op {
    std::string name;
    std::string description;
    std::vector<Parameter> parameters;
    /// CK's forms, each of which extends the one before. Empty if the op takes only flags.
    std::vector<Form> positional_forms;
    /// The shape in a workload list.
    Form shape;
    /// Throws if the arguments contradict each other.
    std::function<Problem(const Arguments&)> make_problem;
    std::vector<ListParameter> lists{};
    /// CK's name for it, if that is another.
    std::string alias{};
    /// Its heading in the help.
    std::string family{};
    /// If it is not empty, the op takes any positional words, and reads them itself.
    std::string words_help{};

    void add(const std::vector<Parameter>& more);
    const Parameter& parameter(const std::string& wanted) const;
    Arguments initial_arguments() const;
    /// The names of the parameters from the first to `last`, and then `tail`.
    Form form_through(const std::string& last, const Form& tail = {}) const;
    /// Sets `arguments` from `values`. False, with nothing set, if they are too few or too many for
    /// `form`. Throws at a bad value.
    bool read(const Form& form, std::span<const std::string> values, Arguments& arguments) const;
    /// `form` for a reader, with `...` after each list.
    std::string spell(const Form& form) const;
    /// The op's name and the flags that state the problem, without those on how to run it.
    std::string command_line(const Arguments& arguments) const;
};

Parameter choice(const char* name, const char* help, const std::vector<std::string>& words,
                 const std::string& initial);
/// `after` says what the gaps follow, such as `row`.
Parameter gap_parameter(const std::string& after);
/// verify, init, print and time, which every positional form has in this order.
std::vector<Parameter> run_parameters();
/// warmup, iterations and samples, of which a positional form may end in the first two.
std::vector<Parameter> effort_parameters(index_t warmup = StreamConfig{}.cold_niters_,
                                         index_t iterations = StreamConfig{}.nrepeat_);

/// An op that has one layout, and whose shape is `sizes`. Its type is f16 at first.
Op op_with_shape(const std::string& name, const std::string& description,
                 const std::vector<std::string>& types, const char* layout,
                 const std::vector<Parameter>& sizes,
                 std::function<Problem(const Arguments&)> make_problem);

/// Every op that the two programs know. Each family is a folder of ops/.
const std::vector<Op>& all_ops();

}  // namespace ck::profiler

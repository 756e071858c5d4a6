#include "tune/command_list.hpp"

#include <set>

#include "ck/library/tensor_operation_instance/tuning.hpp"
#include "common/text.hpp"
#include "harness/buffers.hpp"
#include "ops/stated/stated.hpp"
#include "profile/command.hpp"

namespace ck::profiler {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kProgram = "ckprofiler";
constexpr std::size_t kMostFaults = 20;

bool is_program(const std::string& word) {
    return lower_case(word.substr(word.rfind('/') + 1)) == kProgram;
}

struct Command {
    Words words;
    bool has_open_quote = false;
};

/// As a shell splits it, up to a comment, but with nothing expanded.
Command command_from(std::string_view text) {
    Words words;
    char quote = 0;
    bool is_in_word = false;
    for (std::size_t i = 0; i < text.size() && (is_in_word || text[i] != '#'); ++i) {
        const char letter = text[i];
        const bool is_gap = quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0;
        if (!is_gap && !is_in_word) words.emplace_back();
        is_in_word = !is_gap;
        if (letter == '\\' && quote != '\'' && i + 1 < text.size()) {
            words.back() += text[++i];
        } else if ((letter == '"' || letter == '\'') && (quote == 0 || quote == letter)) {
            quote = quote == 0 ? letter : '\0';
        } else if (is_in_word) {
            words.back() += letter;
        }
    }
    return {words, quote != 0};
}

/// Where CK_LOG's part of a line starts, if it has one. That part always ends in a comment.
std::size_t start_of_log(const std::string& text) {
    const std::size_t start = text.find("ckProfiler " + stated_op().name + " ");
    return text.find("  # ", start) == std::string::npos ? std::string::npos : start;
}

struct Line {
    std::size_t number;
    Command command;
    bool is_logged = false;
    /// It is commented out, or follows unfinished output that looks like a comment.
    bool hides_log = false;
};

/// A launcher's prefix or unfinished output may precede CK_LOG's part, but no command or comment.
Line line_from(std::size_t number, const std::string& text) {
    const Command whole = command_from(text);
    const std::size_t start = start_of_log(text);
    if (start == std::string::npos) return {number, whole};
    if (whole.words.empty()) return {.number = number, .command = whole, .hides_log = true};
    const Words before = command_from(text.substr(0, start)).words;
    if (!before.empty() && is_program(before[0])) return {number, whole};
    return {.number = number, .command = command_from(text.substr(start)), .is_logged = true};
}

/// Those that say something. The parts between a line's CRs have its number.
std::vector<Line> lines_of(std::istream& file, const std::string& name) {
    std::vector<Line> lines;
    for (std::size_t number = 0; const std::string& text : split_lines(file, name)) {
        ++number;
        for (const std::string& part : split(text, '\r')) {
            Line line = line_from(number, part);
            if (line.hides_log || !line.command.words.empty()) lines.push_back(std::move(line));
        }
    }
    return lines;
}

const Op& op_named(const std::string& name) {
    if (name == stated_op().name) return stated_op();
    for (const Op& op : all_ops()) {
        if (op.name == name || op.alias == name) return op;
    }
    throw std::runtime_error("'" + name + "' is no op of ckProfiler");
}

Problem problem_of(const Command& command) {
    const Words& words = command.words;
    if (!is_program(words[0])) {
        throw std::runtime_error("it starts with '" + words[0] +
                                 "', but a command starts with ckProfiler");
    }
    if (command.has_open_quote) throw std::runtime_error("a quote is not closed");
    if (words.size() < 2) throw std::runtime_error("it names no op");
    return read_problem(op_named(lower_case(words[1])), {words.begin() + 2, words.end()});
}

/// What the library would see, but with pointers that only have the right alignments.
core::AnyProblem outline_of(const Problem& problem) {
    alignas(Buffers::kAlignment) static std::array<std::byte, Buffers::kAlignment> nowhere;
    Pointers pointers;
    for (const TensorSpec& input : problem.inputs)
        pointers.inputs.push_back(&nowhere[input.lead_bytes]);
    for (const Output& output : problem.outputs)
        pointers.outputs.push_back(&nowhere[output.tensor.lead_bytes]);

    const Instance first = built_instances(problem).front();
    const std::unique_ptr<BaseArgument> argument = first.make_argument(pointers);
    if (const std::string reason = first.op->GetRefusalReason(argument.get()); !reason.empty()) {
        throw std::runtime_error(reason);
    }
    return tensor_operation::device::instance::problem_in(argument.get());
}

}  // namespace

CommandList read_command_list(std::istream& file, const std::string& file_name) {
    const std::vector<Line> lines = lines_of(file, file_name);
    // In a list that no program wrote, a line that is no command is a mistake.
    const bool is_log = std::ranges::any_of(lines, &Line::is_logged);

    CommandList list;
    std::set<std::uint64_t> keys;
    Words faults;
    for (const Line& line : lines) {
        if (faults.size() == kMostFaults) break;
        const std::size_t number = line.number;
        if (line.hides_log || (is_log && !is_program(line.command.words[0]))) {
            if (list.other_lines.empty() || list.other_lines.back() != number) {
                list.other_lines.push_back(number);
            }
            continue;
        }
        try {
            Problem problem = problem_of(line.command);
            const core::AnyProblem outline = outline_of(problem);
            if (!keys.insert(core::tuning_key(outline)).second) continue;
            list.problems.push_back(
                {number, std::move(problem), !core::tuned_instance(outline).empty()});
        } catch (const std::exception& error) {
            faults.push_back(file_name + ", line " + std::to_string(number) + ": " + error.what());
        }
    }
    if (!faults.empty()) throw std::runtime_error(join(faults, "\n"));
    if (list.problems.empty()) {
        throw std::runtime_error(
            file_name + " has no commands. CK_LOG=1 makes a program print them on standard error");
    }
    return list;
}

}  // namespace ck::profiler

#include "profile/command.hpp"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "common/output.hpp"
#include "common/text.hpp"
#include "profile/profile.hpp"

namespace ck::profiler {
namespace {

/// As `type layout m n k [warmup iterations]`.
std::string positional_form(const Op& op) {
    Form form = op.positional_forms.back();
    for (const Form& shorter : op.positional_forms) {
        if (shorter.size() < form.size()) form[shorter.size()].insert(0, "[");
    }
    return op.spell(form) + std::string(op.positional_forms.size() - 1, ']');
}

std::string help_for(const Parameter& parameter) {
    std::vector<std::string> choices;
    choices.reserve(parameter.words.size());
    for (const std::string& word : parameter.words) {
        choices.push_back(std::to_string(choices.size()) + " " + word);
    }
    return parameter.help + (choices.empty() ? "" : ": " + join(choices, ", "));
}

bool uses_positional_form(const Op& op, const CLI::App& command) {
    return !op.positional_forms.empty() && command.count("arguments") > 0;
}

void read_positional(const Op& op, const CLI::App& command, Arguments& arguments) {
    const std::vector<std::string>& values = command.get_option("arguments")->results();
    for (const Form& form : op.positional_forms) {
        if (!op.read(form, values, arguments)) continue;
        for (const std::string& name : form) {
            if (command.count("--" + name) > 0)
                throw std::runtime_error(name + " was given both by position and by name");
        }
        return;
    }
    throw std::runtime_error(op.name + " was given " + std::to_string(values.size()) +
                             " positional arguments, but takes none or: " + positional_form(op));
}

Arguments read_arguments(const Op& op, const CLI::App& command) {
    Arguments arguments = op.initial_arguments();
    if (uses_positional_form(op, command)) read_positional(op, command, arguments);
    if (!op.words_help.empty()) arguments.words = command.get_option("arguments")->results();
    for (const Parameter& parameter : op.parameters) {
        const CLI::Option& flag = *command.get_option("--" + parameter.name);
        if (!flag.empty()) arguments[parameter.name] = parameter.parse(flag.as<std::string>());
        for (const auto& [name, word] : parameter.switches) {
            if (command.count("--" + name) > 0) arguments[parameter.name] = parameter.parse(word);
        }
    }
    for (const ListParameter& list : op.lists) {
        const CLI::Option& flag = *command.get_option("--" + list.name);
        if (!flag.empty()) arguments.lists[list.name] = flag.as<std::vector<double>>();
    }
    return arguments;
}

ReportPaths read_report_flags(const CLI::App& command) {
    const auto path = [&](const char* flag) { return command.get_option(flag)->as<std::string>(); };
    return {.json = path("--json"), .csv = path("--csv"), .html = path("--html")};
}

void run(const Op& op, const CLI::App& command) {
    const Arguments arguments = read_arguments(op, command);
    const ReportPaths paths = read_report_flags(command);
    if (arguments.at("print") != 0 && paths.use_terminal()) {
        throw std::runtime_error("--print and a report cannot share the standard output");
    }
    const auto format = command.get_option("--format")->as<std::string>();
    const bool wants_ck = format.empty() ? uses_positional_form(op, command) : format == "ck";
    const bool prints_ck = wants_ck && !paths.use_terminal();
    const ProfileOptions options{
        .verify = arguments.at("verify") != 0,
        .fill = static_cast<Fill>(arguments.at("init")),
        .print = arguments.at("print") != 0,
        .timing = {.time_kernel_ = arguments.at("time") != 0,
                   .cold_niters_ = arguments.at("warmup"),
                   .nrepeat_ = arguments.at("iterations")},
        .samples = arguments.at("samples"),
        .instance_filter = command.get_option("--instances")->as<std::string>(),
        .format = prints_ck ? Format::Ck : Format::Table,
        .title = op.command_line(arguments),
        .paths = paths,
        .progress = !prints_ck && isatty(STDERR_FILENO) != 0 ? &std::cerr : nullptr,
    };
    profile(op.make_problem(arguments), options, std::cout);
}

/// A name of one letter also makes a short flag: -m as well as --m.
std::string flags_of(const std::string& name, char letter) {
    if (name.size() == 1) letter = name.front();
    return (letter != 0 ? std::string{'-', letter, ','} : "") + "--" + name;
}

constexpr const char* kProblemGroup = "The problem";
constexpr const char* kRunGroup = "Checking and timing";
constexpr const char* kReportGroup = "Reports";

void add_report_flags(CLI::App& command) {
    for (const auto& [flag, help] :
         {std::pair{"--json", "Write the results as JSON"},
          {"--csv", "Write a row for each instance"},
          {"--html", "Write a page with a ranking and a roofline plot"}}) {
        command.add_option(flag)
            ->description(std::string(help) + "; - is standard output")
            ->group(kReportGroup)
            ->type_name("FILE")
            ->check([](const std::string& path) { return path == "-" ? "" : fault_in_path(path); });
    }
}

void add_arguments(CLI::App* command, const Op& op) {
    if (!op.positional_forms.empty() || !op.words_help.empty()) {
        command->add_option("arguments")
            ->description(op.words_help.empty() ? "CK's form: " + positional_form(op)
                                                : op.words_help)
            ->expected(0, CLI::detail::expected_max_vector_size)
            ->allow_extra_args();
    }
    for (const Parameter& parameter : op.parameters) {
        command->add_option(flags_of(parameter.name, parameter.letter))
            ->description(help_for(parameter))
            ->group(parameter.is_about_running() ? kRunGroup : kProblemGroup)
            ->type_name(parameter.words.empty() ? "INT" : "WORD")
            ->default_str(parameter.spell(parameter.initial));
        for (const auto& [name, word] : parameter.switches) {
            command->add_flag("--" + name)
                ->description(join({"As", "--" + parameter.name, word}, " "))
                ->group(kProblemGroup);
        }
    }
    for (const ListParameter& list : op.lists) {
        // A list with a letter is one argument, as in CK, so that positional ones can follow it.
        command->add_option(flags_of(list.name, list.letter))
            ->description(list.help)
            ->group(kProblemGroup)
            ->type_name("NUMBERS")
            ->delimiter(',')
            ->expected(1, CLI::detail::expected_max_vector_size)
            ->allow_extra_args(list.letter == 0)
            ->check(CLI::Number.description(""));
    }
    command->add_option("--instances", "Only instances whose name holds this")
        ->group(kRunGroup)
        ->type_name("TEXT");
    command
        ->add_option(
            "--format",
            "A ranked table, or the lines of CK's profiler, which its positional form prints")
        ->group(kReportGroup)
        ->type_name("table|ck")
        ->check(CLI::IsMember({"table", "ck"}).description(""));
    add_report_flags(*command);
}

}  // namespace

Problem read_problem(const Op& op, const std::vector<std::string>& words) {
    CLI::App command;
    command.set_help_flag();
    add_arguments(&command, op);
    command.parse(std::vector(words.rbegin(), words.rend()));
    return op.make_problem(read_arguments(op, command));
}

void add_command(CLI::App& app, const Op& op) {
    CLI::App* command = app.add_subcommand(op.name, op.description);
    if (!op.family.empty()) command->group(op.family);
    if (!op.alias.empty()) command->alias(op.alias);
    command->footer("");
    add_arguments(command, op);
    command->callback([&op, command] { run(op, *command); });
}

}  // namespace ck::profiler

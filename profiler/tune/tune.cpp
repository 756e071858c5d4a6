#include "tune/tune.hpp"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "ck/library/tensor_operation_instance/tuning.hpp"
#include "common/device.hpp"
#include "common/output.hpp"
#include "common/text.hpp"
#include "harness/bound_instance.hpp"
#include "harness/verifier.hpp"
#include "ops/stated/stated.hpp"
#include "profile/command.hpp"
#include "tune/command_list.hpp"

namespace ck::profiler {
namespace {

/// About as long as the search takes.
constexpr Effort kEffort{.samples = 100'000, .flops = 2e8};

struct TuneOptions {
    std::string list;
    std::string output = "tuning.json";
    bool only_missing = false;
};

/// A line for each problem, and on a terminal a bar below them.
class Progress {
  public:
    explicit Progress(std::size_t total) : total_(total) { draw(); }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { erase(); }

    void warn(const std::string& text) const {
        erase();
        std::cerr << text << '\n';
    }

    void advance(const std::string& text) {
        erase();
        std::cout << '[' << ++done_ << '/' << total_ << "] " << text << std::endl;
        draw();
    }

  private:
    void erase() const {
        if (has_bar_) std::cerr << "\r\x1b[K";
    }

    void draw() const {
        if (!has_bar_ || done_ == total_) return;
        constexpr std::size_t kWidth = 40;
        const std::size_t full = kWidth * done_ / total_;
        std::cerr << '[' << std::string(full, '#') << std::string(kWidth - full, '.') << "] "
                  << done_ << " of " << total_;
        if (done_ == 0) return;
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
        std::cerr << ", "
                  << fixed(spent.count() / static_cast<double>(done_) *
                               static_cast<double>(total_ - done_),
                           0)
                  << " s left";
    }

    std::size_t total_;
    std::size_t done_ = 0;
    bool has_bar_ = isatty(STDERR_FILENO) != 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

CommandList read_list(const std::string& path) {
    if (path == "-") return read_command_list(std::cin, "standard input");
    if (std::error_code absent; std::filesystem::is_directory(path, absent)) {
        throw std::runtime_error(path + " is a folder, but must be a log or a list of commands");
    }
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path);
    return read_command_list(file, path);
}

std::string summary_of(const core::SearchResult& result) {
    const auto timing = [](const core::Timing& one) {
        return one.instance + ", " + significant(one.microseconds, 3) + " us";
    };
    if (result.fastest.instance == result.modelled.instance) return timing(result.fastest);
    return timing(result.fastest) + ", in place of " + timing(result.modelled);
}

void tune(const TuneOptions& options) {
    core::use_tuning_file(options.output);
    require_device();
    CommandList list = read_list(options.list);
    if (!list.other_lines.empty()) {
        std::cerr << "Ignoring " << counted(list.other_lines.size(), "line")
                  << " of other output, of which the first is line " << list.other_lines.front()
                  << '\n';
    }
    if (options.only_missing) std::erase_if(list.problems, std::mem_fn(&ListedProblem::is_tuned));

    std::size_t recorded = 0;
    std::size_t faults = 0;
    for (Progress progress(list.problems.size()); ListedProblem & listed : list.problems) {
        const std::string line = "line " + std::to_string(listed.line) + ": ";
        Tuned tuned;
        try {
            tuned = find_fastest_right(std::exchange(listed.problem, {}));
        } catch (const std::exception& error) {
            tuned.faults.emplace_back(error.what());
        }
        for (const std::string& fault : tuned.faults) progress.warn(line + fault);
        faults += tuned.faults.size();
        const bool has_winner = !tuned.result.fastest.instance.empty();
        if (has_winner) core::record_tuning(tuned.problem, tuned.result.fastest);
        recorded += has_winner ? 1 : 0;
        progress.advance(line + (has_winner ? summary_of(tuned.result) : "FAILED"));
    }
    std::cout << "Recorded " << counted(recorded, "problem") << " in " << options.output << " for "
              << core::device_name() << '\n';
    if (faults > 0) throw std::runtime_error(counted(faults, "failure") + " above");
}

}  // namespace

Tuned find_fastest_right(const Problem& problem) {
    const std::vector<Instance> instances = built_instances(problem);
    const Buffers buffers(problem, Fill::Reals, 1);
    const Verifier verifier(problem, buffers.patterns(), kEffort.shared_out(problem));
    const std::unique_ptr<BaseArgument> argument = instances.front().make_argument(buffers.set(0));
    Tuned tuned{tensor_operation::device::instance::problem_in(argument.get())};

    std::map<std::string, Instance> candidates;
    for (const Instance& instance : std::span(instances).subspan(1)) {
        if (instance.op->GetRefusalReason(argument.get()).empty()) {
            candidates.emplace(instance.op->GetTypeString(), instance);
        }
    }
    while (!candidates.empty()) {
        std::vector<std::string> names;
        names.reserve(candidates.size());
        for (const auto& [name, instance] : candidates) names.push_back(name);
        const core::SearchResult result = core::search_instances(tuned.problem, names, nullptr);
        const auto winner = candidates.extract(result.fastest.instance);
        if (!winner) throw std::runtime_error("the problem has nothing to write");

        BoundInstance bound(winner.mapped(), buffers);
        buffers.poison_outputs();
        bound.run(0, {});
        const std::string fault = verifier.fault(buffers);
        if (fault.empty()) {
            tuned.result = result;
            break;
        }
        tuned.faults.push_back(winner.key() + " is wrong: " + fault);
    }
    return tuned;
}

void add_tuning_commands(CLI::App& app) {
    add_command(app, stated_op());

    const auto options = std::make_shared<TuneOptions>();
    CLI::App* command =
        app.add_subcommand("tune", "Record the fastest instance for each command in a list");
    command->group(stated_op().family);
    command->footer("Example: CK_LOG=1 ./program 2> log && ckProfiler tune log -o tuning.json");
    command
        ->add_option("list", options->list,
                     "Commands of ckProfiler, one a line; - is standard input")
        ->required()
        ->type_name("FILE");
    command->add_option("-o,--output", options->output, "The tuning file to add to")
        ->check(fault_in_path)
        ->envname("CK_TUNING_FILE")
        ->capture_default_str()
        ->type_name("FILE");
    command->add_flag("--missing", options->only_missing, "Skip the problems that have an entry");
    command->callback([options] { tune(*options); });
}

}  // namespace ck::profiler

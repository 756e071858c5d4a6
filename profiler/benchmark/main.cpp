// ckBenchmark: times the library against its peers on a list of workloads.
#include <CLI/CLI.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "benchmark/draw/draw.hpp"
#include "benchmark/host/host_cost.hpp"
#include "benchmark/modes/agreement.hpp"
#include "benchmark/modes/cliffs.hpp"
#include "benchmark/modes/report.hpp"
#include "benchmark/output.hpp"
#include "benchmark/peers/peers.hpp"
#include "common/device.hpp"
#include "common/output.hpp"
#include "common/text.hpp"

namespace ck::profiler {
namespace {

using Names = std::vector<std::string>;

std::string beside_program(const char* file) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(file);
}

struct Options {
    std::string list = beside_program(kOnGpu ? "workloads.tsv" : "workloads_cpu.tsv");
    Names draw;
    std::uint32_t seed = 1;
    Names classes;
    Names ops;
    Names skipped_ops;
    Names shapes;
    Names layouts;
    Names types;
    Names peers{default_peer()};
    PyTorchOptions pytorch{.script = beside_program("pytorch_peer.py")};
    std::string json;
    bool dry_run = false;
    bool commands = false;
    bool compare = false;
    bool cliffs = false;
    bool host = false;
    MeasureOptions measure;
};

void declare_options(CLI::App& app, Options& options) {
    const auto add_names = [&](const char* flag, Names& names, const std::string& help) {
        return app.add_option(flag, names, help)
            ->delimiter(',')
            ->allow_extra_args(false)
            ->transform(lower_case);
    };
    app.add_option("workloads", options.list, "The workload list")
        ->check(CLI::ExistingFile)
        ->capture_default_str();
    CLI::Option* draw =
        add_names("--draw", options.draw,
                  "Random rows in place of a list, such as all=150 or gemm=200,conv=50")
            ->excludes("workloads");
    app.add_option("--seed", options.seed, "Of the random rows")
        ->needs(draw)
        ->capture_default_str();
    add_names("--class", options.classes, "Only these classes, such as large,skinny");
    add_names("--op", options.ops, "Only these ops, as the list spells them");
    add_names("--skip-op", options.skipped_ops, "All ops but these");
    add_names("--shape", options.shapes, "Only these shapes, such as 1024x1024x1024");
    add_names("--layout", options.layouts, "Run each row in these layouts, such as rr,cc");
    add_names("--type", options.types, "Run each row in these types, such as bf16,f32");
    add_names("--peers", options.peers,
              "Any of " + join(peer_names(), ", ") +
                  "; or all, or none. Default: " + options.peers.front());
    app.add_option("--instances", options.measure.instance_filter,
                   "Seek the best among instances whose name holds this text");
    app.add_flag("--all-instances", options.measure.time_every_instance,
                 "Time every instance, and print each time");
    app.add_option("--rounds", options.measure.rounds,
                   "The least number of alternating rounds. Default: 10, or 4 with no peers")
        ->check(CLI::Range(1, 10000));
    app.add_option("--python", options.pytorch.python, "The Python that has PyTorch")
        ->capture_default_str();
    app.add_option("--cudnn-engines", options.pytorch.cudnn_engines,
                   "How many of cuDNN's suggestions its search times; 0 means all")
        ->check(CLI::Range(0, 10000))
        ->capture_default_str();
    CLI::Option* json =
        app.add_option("--json", options.json, "Also write the results to this file")
            ->check(fault_in_path);
    CLI::Option* compare =
        app.add_flag("--compare", options.compare,
                     "Time nothing: compare each instance's whole result with each peer's")
            ->excludes(json);
    app.add_flag(
           "--cliffs", options.cliffs,
           "Time instance 0 on each row's neighbours. The list is then workloads_friendly.tsv")
        ->excludes(compare, "--peers", "--instances", "--all-instances", "--rounds");
    app.add_flag("--dry-run", options.dry_run, "Print the chosen workloads and run nothing");
    app.add_flag("--commands", options.commands,
                 "As --dry-run, but print ckProfiler's command lines");
    CLI::Option* host = app.add_flag("--host", options.host,
                                     "Time the host's part of a call, for each family of ops");
    for (CLI::Option* other : app.get_options()) {
        if (other != host && other != json && other != app.get_help_ptr()) host->excludes(other);
    }
}

enum class Matches : std::uint8_t { Keep, Drop };

/// Keeps or drops the workloads whose `property` is among `names`, unless that is empty.
void filter(std::vector<Workload>& workloads, const char* flag, const Names& names,
            const std::function<std::string(const Workload&)>& property,
            Matches matches = Matches::Keep) {
    if (names.empty()) return;
    for (const std::string& name : names) {
        if (std::ranges::count(workloads, name, property) == 0) {
            throw std::runtime_error(std::string(flag) + " " + name + " matches no workload");
        }
    }
    std::erase_if(workloads, [&](const Workload& workload) {
        return (std::ranges::count(names, property(workload)) > 0) == (matches == Matches::Drop);
    });
}

/// Each workload with `parameter` set to each of `words`, if there are any.
std::vector<Workload> in_each(const std::vector<Workload>& workloads, const std::string& parameter,
                              const Names& words) {
    if (words.empty()) return workloads;
    std::vector<Workload> variants;
    for (Workload workload : workloads) {
        const Parameter& choices = workload.op->parameter(parameter);
        for (const std::string& word : words) {
            const index_t choice = workload.arguments[parameter] = choices.parse(word);
            if (parameter == "type")
                workload.name = workload.op->name + "_" + choices.spell(choice);
            variants.push_back(workload);
        }
    }
    return variants;
}

std::vector<Workload> all_workloads(const Options& options) {
    if (!options.draw.empty()) return draw_workloads(options.draw, options.seed);
    std::ifstream list(options.list);
    if (!list) throw std::runtime_error("cannot read " + options.list);
    return read_workloads(list, options.list);
}

std::vector<Workload> choose_workloads(const Options& options) {
    std::vector<Workload> workloads = all_workloads(options);
    filter(workloads, "--class", options.classes, &Workload::group);
    filter(workloads, "--op", options.ops, &Workload::name);
    filter(workloads, "--shape", options.shapes, &Workload::sizes);
    filter(workloads, "--skip-op", options.skipped_ops, &Workload::name, Matches::Drop);
    if (workloads.empty()) throw std::runtime_error("--skip-op leaves no workload");
    workloads = in_each(workloads, "type", options.types);
    return in_each(workloads, "layout", options.layouts);
}

void report_host_cost(const Options& options) {
    const Playground playground;
    std::vector<Caller> peers;
#ifdef CK_HAS_CUBLASLT
    peers = cublaslt_callers(playground);
#endif
    const HostReport report = measure_host(beside_program("ckFirstRuns"), playground, peers);
    report.print(std::cout);
    write_json(report, options.json);
}

void run(const Options& options) {
    const std::vector<Workload> workloads = choose_workloads(options);
    if (options.commands) {
        for (const Workload& each : workloads) std::cout << each.command() << '\n';
        return;
    }
    if (options.dry_run) {
        for (const Workload& each : workloads) {
            std::cout << each.group << '\t' << each.name << '\t' << each.shape() << '\t'
                      << (each.target ? fixed(*each.target, 2) : "-") << '\n';
        }
        return;
    }
    if (std::error_code absent; std::filesystem::equivalent(options.json, options.list, absent)) {
        throw std::runtime_error("--json " + options.json + " would overwrite the workload list");
    }
    require_not_tuning_file(options.json);
    require_device();
    if (options.host) {
        report_host_cost(options);
        return;
    }
    const Peers peers =
        options.cliffs ? Peers() : make_peers(options.peers, options.pytorch, workloads);
    const std::size_t faults = options.cliffs ? survey_all(workloads, options.json)
                               : options.compare
                                   ? compare_all(workloads, peers, options.measure.instance_filter)
                                   : measure_all(workloads, peers, options.measure, options.json);
    if (faults > 0) throw std::runtime_error("faults in this run: " + std::to_string(faults));
}

}  // namespace
}  // namespace ck::profiler

int main(int argc, char** argv) try {
    CLI::App app("Times libck_instances against its peers, in alternating rounds.", "ckBenchmark");
    ck::profiler::Options options;
    ck::profiler::declare_options(app, options);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 1;
    }
    if (options.cliffs && app.count("workloads") == 0)
        options.list = ck::profiler::beside_program("workloads_friendly.tsv");
    ck::profiler::run(options);
    ck::profiler::flush_standard_output();
    return 0;
} catch (const std::exception& error) {
    std::cerr << "ckBenchmark: " << error.what() << '\n';
    return 1;
}

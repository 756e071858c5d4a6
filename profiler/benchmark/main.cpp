// ckBenchmark: times the library against its peers on a list of workloads.
#include <CLI/CLI.hpp>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "benchmark/agreement.hpp"
#include "benchmark/cliffs.hpp"
#include "benchmark/draw.hpp"
#include "benchmark/host/host_cost.hpp"
#include "benchmark/peers/pytorch.hpp"
#include "benchmark/report.hpp"
#include "ck/core/tuning.hpp"
#include "common/device.hpp"
#include "common/output.hpp"
#include "common/peaks.hpp"
#include "common/text.hpp"

namespace ck::profiler {
namespace {

using Names = std::vector<std::string>;

/// The peers that are libraries, of which a build has those that were found.
const std::map<std::string, std::unique_ptr<Peer> (*)()> kLinkedPeers{
#ifdef CK_HAS_CUBLASLT
    {"cublaslt", make_cublaslt_peer},
#endif
#ifdef CK_HAS_ONEDNN
    {"onednn", make_onednn_peer},
    {"onednn_reorder", make_reordering_onednn_peer},
#endif
};

/// The linked peers, and then those that run in PyTorch.
Names peer_names() {
    Names names;
    for (const auto& [name, make] : kLinkedPeers) names.push_back(name);
#ifdef CK_BACKEND_CUDA
    names.emplace_back("cudnn");
#endif
    names.insert(names.end(), {kEager, "compile"});
    return names;
}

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
    Names peers{kLinkedPeers.empty() ? "none" : kLinkedPeers.begin()->first};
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

Peers make_peers(const Options& options, const std::vector<Workload>& workloads) {
    const Names known = peer_names();
    if (options.peers == Names{"none"}) return {};
    const Names& wanted = options.peers == Names{"all"} ? known : options.peers;
    for (const std::string& name : wanted) {
        if (std::ranges::count(known, name) == 0) {
            throw std::runtime_error("this build has no peer '" + name + "': it has " +
                                     join(known, ", "));
        }
    }

    Peers peers;
    Names modes;
    for (const std::string& name : known) {
        if (std::ranges::count(wanted, name) == 0) continue;
        if (kLinkedPeers.contains(name)) {
            peers.push_back(kLinkedPeers.at(name)());
        } else {
            modes.push_back(name);
        }
    }
    for (auto& peer : make_pytorch_peers(modes, options.pytorch, workloads))
        peers.push_back(std::move(peer));
    return peers;
}

/// A row that cannot be measured is a fault like any other: the rows after it still run.
Measurement try_measure(const Workload& workload, const Peers& peers, const Options& options) {
    try {
        return measure(workload, workload.problem(), peers, options.measure);
    } catch (const std::exception& error) {
        Measurement failure;
        failure.first.failed = failure.best.failed = true;
        failure.faults.emplace_back(error.what());
        return failure;
    }
}

void write_json(const auto& report, const std::string& path) {
    if (path.empty()) return;
    std::ofstream file(path);
    report.write_json(file);
    if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

/// Returns how many there are.
std::size_t print_faults(const Workload& workload, const Names& faults) {
    for (const std::string& fault : faults)
        std::cerr << workload.name << ' ' << workload.shape() << ": " << fault << '\n';
    return faults.size();
}

/// Returns the number of faults.
std::size_t measure_all(const std::vector<Workload>& workloads, const Peers& peers,
                        const Options& options) {
    BenchmarkReport report(std::cout, core::device_name(), peers);
    std::size_t faults = 0;
    std::chrono::steady_clock::time_point next_save;
    for (const Workload& workload : workloads) {
        const Row row{.workload = workload, .measurement = try_measure(workload, peers, options)};
        report.add(row);
        faults += print_faults(workload, row.measurement.faults);
        if (std::chrono::steady_clock::now() < next_save) continue;
        write_json(report, options.json);  // So that a run cut short leaves its rows.
        next_save = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    }
    write_json(report, options.json);
    if (options.measure.time_every_instance) report.print_instances();
    report.print_means();
    report.print_losers(
        [](const Workload& each) { return 1e3 * least_milliseconds(each.problem()); });
    report.print_choices();
    return faults;
}

/// Returns the number of faults.
std::size_t compare_all(const std::vector<Workload>& workloads, const Peers& peers,
                        const Options& options) {
    if (peers.empty()) throw std::runtime_error("--compare needs a peer");
    std::size_t faults = 0;
    for (const auto& peer : peers) {
        print_agreement_head(std::cout, core::device_name(), *peer);
        for (const Workload& workload : workloads) {
            Agreement agreement;
            try {
                agreement =
                    compare(workload, workload.problem(), *peer, options.measure.instance_filter);
            } catch (const std::exception& error) {
                agreement.faults.emplace_back(error.what());
            }
            print_agreement(std::cout, workload, agreement);
            faults += print_faults(workload, agreement.faults);
        }
    }
    return faults;
}

/// Returns the number of faults.
std::size_t survey_all(const std::vector<Workload>& workloads, const Options& options) {
    CliffReport report(std::cout, core::device_name());
    std::size_t faults = 0;
    for (const Workload& workload : workloads) {
        try {
            const Survey result = survey(workload);
            for (const Slope& slope : result.slopes) {
                if (!slope.fault.empty())
                    faults += print_faults(slope.neighbour.workload, {slope.fault});
            }
            report.add(result);
        } catch (const std::exception& error) {
            faults += print_faults(workload, {error.what()});
        }
        write_json(report, options.json);
    }
    report.print_cliffs();
    return faults;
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
    const std::size_t faults = options.cliffs
                                   ? survey_all(workloads, options)
                                   : (options.compare ? compare_all : measure_all)(
                                         workloads, make_peers(options, workloads), options);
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

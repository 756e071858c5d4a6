#include "benchmark/modes/cliffs.hpp"

#include <nlohmann/json.hpp>

#include "benchmark/output.hpp"
#include "benchmark/timing/local_candidate.hpp"
#include "benchmark/timing/rounds.hpp"
#include "ck/core/tuning.hpp"

namespace ck::profiler {
namespace {

constexpr double kNearLimit = 1.5;
constexpr int kTenfold = 10;
constexpr double kTenfoldLimit = 11;
/// A step that adds more work than this, as from a batch of 1 to 2, makes no neighbour.
constexpr double kMostNearWork = 1.2;
/// A multiple of 16 bytes in every type.
constexpr index_t kAlignedGap = 16;

/// These say what kind of convolution or pooling it is, and not how large.
bool is_size(const Workload& workload, const std::string& name) {
    const bool counts_gemms = workload.op->name.starts_with("grouped_gemm");
    return workload.arguments.contains(name) && name != "rank" && name != "filter" &&
           name != "window" && name != "stride" && (name != "groups" || counts_gemms);
}

Workload with(Workload workload, const std::string& name, index_t value) {
    workload.arguments[name] = value;
    return workload;
}

/// A depthwise convolution stays one, and so has no k of its own to change.
std::optional<Workload> resized(const Workload& friendly, const std::string& name, index_t value) {
    const Arguments& sizes = friendly.arguments;
    const bool is_depthwise = friendly.op->name.starts_with("conv2d") && sizes.at("groups") > 1 &&
                              sizes.at("c") == sizes.at("groups");
    if (value < friendly.op->parameter(name).minimum || (is_depthwise && name == "k")) return {};
    if (!is_depthwise || name != "c") return with(friendly, name, value);
    return with(with(with(friendly, "c", value), "k", value), "groups", value);
}

/// How many times the work of `friendly` it is. Infinite if it is no valid problem.
double relative_work(const Workload& workload, const Problem& friendly) {
    try {
        const Problem problem = workload.problem();
        return std::max(friendly.flops > 0 ? problem.flops / friendly.flops : 0,
                        problem.bytes_moved() / friendly.bytes_moved());
    } catch (const std::runtime_error&) {
        return HUGE_VAL;
    }
}

std::unique_ptr<Candidate> checked_instance_0(const Workload& workload) {
    const Problem problem = workload.problem();
    const auto arena = std::make_shared<Arena>(problem, kBrisk);
    auto candidate = make_instance_candidate(
        std::make_shared<BoundInstance>(built_instances(problem).front(), arena->buffers), arena);
    candidate->qualify();
    return candidate;
}

}  // namespace

std::vector<Neighbour> neighbours_of(const Workload& friendly) {
    const Problem problem = friendly.problem();
    std::vector<Neighbour> neighbours;
    for (const std::string& name : friendly.op->shape) {
        if (!is_size(friendly, name)) continue;
        const auto add = [&](const char* change, long_index_t value, double work, double limit) {
            if (value > friendly.op->parameter(name).maximum) return;
            const auto workload = resized(friendly, name, static_cast<index_t>(value));
            if (workload && relative_work(*workload, problem) <= work)
                neighbours.push_back({name + change, *workload, limit});
        };
        const long_index_t size = friendly.arguments.at(name);
        add(" + 1", size + 1, kMostNearWork, kNearLimit);
        add(" - 1", size - 1, kMostNearWork, kNearLimit);
        add(" x 10", size * kTenfold, kTenfold * 1.02, kTenfoldLimit);
    }
    if (friendly.arguments.contains("gap")) {
        neighbours.push_back({"padded strides", with(friendly, "gap", kAlignedGap), kNearLimit});
        neighbours.push_back({"odd strides", with(friendly, "gap", 1), kNearLimit});
    }
    neighbours.push_back({"misaligned", with(friendly, "offset", 1), kNearLimit});
    const std::vector<std::string>& layouts = friendly.op->parameter("layout").words;
    for (index_t code = 0; code < std::ssize(layouts); ++code) {
        if (code != friendly.arguments.at("layout"))
            neighbours.push_back(
                {"layout " + layouts[code], with(friendly, "layout", code), kNearLimit});
    }
    return neighbours;
}

Survey survey(const Workload& friendly) {
    const std::unique_ptr<Candidate> base = checked_instance_0(friendly);
    Survey result{friendly, base->name(), {}};
    for (const Neighbour& neighbour : neighbours_of(friendly)) {
        Slope& slope = result.slopes.emplace_back(Slope{neighbour});
        try {
            const std::unique_ptr<Candidate> other = checked_instance_0(neighbour.workload);
            const std::vector<double> times =
                median_times({other.get(), base.get()}, kBrisk.rounds, kBrisk);
            slope = {neighbour, other->name(), times[0], times[1]};
        } catch (const std::exception& error) {
            slope.fault = error.what();
        }
    }
    return result;
}

CliffReport::CliffReport(std::ostream& out, const std::string& device)
    : out_(&out), device_(device) {
    print_device(out, device);
    out << "- Times are medians of instance 0 in us. A cliff is a neighbour that takes over "
        << kNearLimit << " times as long, or " << kTenfoldLimit << " for ten times the work.\n";
    print_head(out, {"class", "op", "shape", "time", "neighbours", "cliffs", "nearest its limit"});
}

void CliffReport::add(Survey survey) {
    const auto& [friendly, kernel, slopes] = surveys_.emplace_back(std::move(survey));
    const Slope& worst = *std::ranges::max_element(
        slopes, {}, [](const Slope& slope) { return slope.ratio() / slope.neighbour.limit; });
    print_line(*out_, {friendly.group, friendly.name, friendly.shape(),
                       fixed(worst.friendly_microseconds, 1), std::to_string(slopes.size()),
                       std::to_string(std::ranges::count_if(slopes, &Slope::is_cliff)),
                       worst.neighbour.change + ": " + fixed(worst.ratio(), 2)});
}

void CliffReport::print_cliffs() const {
    std::vector<Slope> cliffs;
    std::size_t count = 0;
    for (const Survey& survey : surveys_) {
        std::ranges::copy_if(survey.slopes, std::back_inserter(cliffs), &Slope::is_cliff);
        count += survey.slopes.size();
    }
    *out_ << '\n'
          << counted(cliffs.size(), "cliff") << " among " << counted(count, "neighbour") << ".\n";
    if (cliffs.empty()) return;
    std::ranges::sort(cliffs, {},
                      [](const Slope& slope) { return slope.neighbour.limit / slope.ratio(); });
    print_head(*out_, {"ratio", "change", "time", "friendly", "#0 chose", "problem"});
    for (const Slope& slope : cliffs) {
        print_line(*out_, {fixed(slope.ratio(), 2), slope.neighbour.change,
                           fixed(slope.microseconds, 1), fixed(slope.friendly_microseconds, 1),
                           slope.kernel, slope.neighbour.workload.command()});
    }
}

void CliffReport::write_json(std::ostream& file) const {
    nlohmann::ordered_json json{{"device", device_}, {"backend", CK_BACKEND_NAME}};
    for (const auto& [friendly, kernel, slopes] : surveys_) {
        nlohmann::ordered_json row{{"class", friendly.group},
                                   {"op", friendly.name},
                                   {"shape", friendly.shape()},
                                   {"kernel", kernel}};
        for (const Slope& slope : slopes) {
            row["neighbours"].push_back({{"change", slope.neighbour.change},
                                         {"command", slope.neighbour.workload.command()},
                                         {"kernel", slope.kernel},
                                         {"us", slope.microseconds},
                                         {"friendly_us", slope.friendly_microseconds},
                                         {"limit", slope.neighbour.limit},
                                         {"fault", slope.fault}});
        }
        json["rows"].push_back(row);
    }
    file << json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
}

std::size_t survey_all(const std::vector<Workload>& workloads, const std::string& json) {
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
        write_json(report, json);
    }
    report.print_cliffs();
    return faults;
}

}  // namespace ck::profiler

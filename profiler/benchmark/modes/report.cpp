#include "benchmark/modes/report.hpp"

#include <chrono>
#include <nlohmann/json.hpp>

#include "benchmark/output.hpp"
#include "ck/core/tuning.hpp"
#include "harness/peaks.hpp"

namespace ck::profiler {
namespace {

using Json = nlohmann::ordered_json;
using Number = std::optional<double>;

constexpr double kNoise = 0.03;  // A ratio this close to its target meets it.
constexpr double kClose = 0.9;

Number quotient(Number dividend, Number divisor) {
    return dividend && divisor ? Number(*dividend / *divisor) : std::nullopt;
}

/// Unknown if a peer failed: it might have been the fastest.
Number best_peer(const Measurement& measurement) {
    Number best;
    for (const Timing& peer : measurement.peers) {
        if (peer.failed) return std::nullopt;
        if (peer.microseconds && (!best || peer.microseconds < best)) best = peer.microseconds;
    }
    return best;
}

Number eager_peer(const Measurement& measurement) {
    const auto eager = std::ranges::find(measurement.peers, kEager, &Timing::name);
    return eager != measurement.peers.end() ? eager->microseconds : std::nullopt;
}

/// A speed-up of ours: above 1, we are faster.
struct Ratio {
    const char* heading;
    const char* key;
    Number (*theirs)(const Measurement&);
    Timing Measurement::* ours;

    Number of(const Row& row) const {
        return quotient(theirs(row.measurement), (row.measurement.*ours).microseconds);
    }
};

/// The target applies to the first.
constexpr std::array<Ratio, 3> kRatios{{
    {"#0 x peer", "instance_0_over_best_peer", best_peer, &Measurement::first},
    {"best x peer", "best_instance_over_best_peer", best_peer, &Measurement::best},
    {"#0 x eager", "instance_0_over_eager", eager_peer, &Measurement::first},
}};

/// Of one ratio, over the rows that have it.
struct Summary {
    std::size_t rows = 0;
    Number geometric_mean;
    /// Of the rows that are no worse than the limit.
    Number share_close;
    Number worst;
    std::string worst_row;
};

/// `is_worse` orders two ratios.
Summary summarize(const std::vector<Row>& rows, const std::function<Number(const Row&)>& ratio_of,
                  const std::function<bool(double, double)>& is_worse, double limit) {
    Summary summary;
    double log_sum = 0;
    double close = 0;
    for (const Row& row : rows) {
        const Number ratio = ratio_of(row);
        if (!ratio) continue;
        const auto count = static_cast<double>(++summary.rows);
        log_sum += std::log(*ratio);
        close += is_worse(*ratio, limit) ? 0 : 1;
        summary.geometric_mean = std::exp(log_sum / count);
        summary.share_close = close / count;
        if (!summary.worst || is_worse(*ratio, *summary.worst)) {
            summary.worst = ratio;
            summary.worst_row = row.workload.name + " " + row.workload.shape();
        }
    }
    return summary;
}

Summary summarize(const std::vector<Row>& rows, const Ratio& speed_up) {
    return summarize(rows, std::bind_front(&Ratio::of, speed_up), std::less(), kClose);
}

/// How much slower instance 0 is than the best instance.
Summary summarize_choices(const std::vector<Row>& rows) {
    constexpr double kNear = 1.25;
    const auto slowdown = [](const Row& row) {
        return quotient(row.measurement.first.microseconds, row.measurement.best.microseconds);
    };
    return summarize(rows, slowdown, std::greater(), kNear);
}

/// The rows of each class in order of appearance, and then all of them.
std::vector<std::pair<std::string, std::vector<Row>>> by_class(const std::vector<Row>& rows) {
    std::vector<std::pair<std::string, std::vector<Row>>> groups;
    for (const Row& row : rows) {
        auto group =
            std::ranges::find(groups, row.workload.group, &decltype(groups)::value_type::first);
        if (group == groups.end()) group = groups.insert(group, {row.workload.group, {}});
        group->second.push_back(row);
    }
    groups.emplace_back("overall", rows);
    return groups;
}

std::string cell(Number number, int decimals) { return number ? fixed(*number, decimals) : "-"; }

std::string cell(const Timing& timing) {
    return timing.failed ? "FAILED" : cell(timing.microseconds, 1);
}

std::string target_cell(const Row& row) {
    const Number share = quotient(kRatios.front().of(row), row.workload.target);
    const char* verdict = share >= 1 - kNoise ? " met" : " missed";
    return cell(row.workload.target, 2) + (share ? verdict : "");
}

Json json_of(Number number) { return number ? Json(*number) : Json(); }

Json json_of(const Timing& timing) {
    return {{"name", timing.name}, {"us", json_of(timing.microseconds)}, {"failed", timing.failed}};
}

Json json_of(const std::vector<Timing>& timings) {
    Json list = Json::array();
    for (const Timing& timing : timings) list.push_back(json_of(timing));
    return list;
}

Json json_of(const Row& row) {
    const auto& [workload, measurement] = row;
    Json json{{"class", workload.group},
              {"op", workload.name},
              {"shape", workload.shape()},
              {"command", workload.command()},
              {"target", json_of(workload.target)},
              {"instance_0", json_of(measurement.first)},
              {"best_instance", json_of(measurement.best)},
              {"peers", json_of(measurement.peers)},
              {"screened", json_of(measurement.screened)},
              {"faults", measurement.faults}};
    for (const Ratio& ratio : kRatios) json[ratio.key] = json_of(ratio.of(row));
    return json;
}

/// A row that cannot be measured is a fault like any other: the rows after it still run.
Measurement try_measure(const Workload& workload, const Peers& peers,
                        const MeasureOptions& options) {
    try {
        return measure(workload, workload.problem(), peers, options);
    } catch (const std::exception& error) {
        Measurement failure;
        failure.first.failed = failure.best.failed = true;
        failure.faults.emplace_back(error.what());
        return failure;
    }
}

}  // namespace

BenchmarkReport::BenchmarkReport(std::ostream& out, const std::string& device, const Peers& peers)
    : out_(&out), device_(device) {
    print_device(out, device);
    for (const auto& peer : peers) {
        const std::string& name = peer_names_.emplace_back(peer->name());
        peer_descriptions_[name] = peer->description();
        out << "- " << name << ": " << peer_descriptions_[name] << '\n';
    }
    out << "- Times are medians in us. #0 is instance 0; x is our speed-up over the best peer or "
           "eager.\n";

    std::vector<std::string> headings{"class", "op", "shape", "#0", "best"};
    headings.insert(headings.end(), peer_names_.begin(), peer_names_.end());
    for (const Ratio& ratio : kRatios) headings.emplace_back(ratio.heading);
    headings.insert(headings.end(), {"target", "#0 chose", "best is"});
    print_head(out, headings);
}

void BenchmarkReport::add(const Row& row) {
    rows_.push_back(row);
    const auto& [workload, measurement] = row;
    std::vector<std::string> cells{workload.group, workload.name, workload.shape(),
                                   cell(measurement.first), cell(measurement.best)};
    for (std::size_t i = 0; i < peer_names_.size(); ++i) {
        cells.push_back(i < measurement.peers.size() ? cell(measurement.peers[i]) : "-");
    }
    for (const Ratio& ratio : kRatios) cells.push_back(cell(ratio.of(row), 2));
    const std::string& chosen = measurement.first.name;
    const std::string& best = measurement.best.name;
    cells.insert(cells.end(),
                 {target_cell(row), chosen, !best.empty() && best == chosen ? "same" : best});
    print_line(*out_, cells);
}

void BenchmarkReport::print_means() const {
    if (peer_names_.empty()) return;
    std::vector<std::string> headings{"geometric mean", "rows"};
    for (const Ratio& ratio : kRatios) headings.emplace_back(ratio.heading);
    headings.push_back(std::string("lowest ") + kRatios.front().heading);
    headings.push_back("% at " + fixed(kClose, 1) + " or more");
    print_head(*out_, headings);
    for (const auto& [name, rows] : by_class(rows_)) {
        std::vector<std::string> cells{name, std::to_string(rows.size())};
        for (const Ratio& ratio : kRatios) {
            const Summary summary = summarize(rows, ratio);
            const bool is_partial = summary.geometric_mean && summary.rows < rows.size();
            cells.push_back(cell(summary.geometric_mean, 2) +
                            (is_partial ? " (of " + std::to_string(summary.rows) + ")" : ""));
        }
        const Summary judged = summarize(rows, kRatios.front());
        cells.insert(cells.end(),
                     {cell(judged.worst, 2), cell(quotient(judged.share_close, 0.01), 1)});
        print_line(*out_, cells);
    }
}

void BenchmarkReport::print_losers(const std::function<double(const Workload&)>& floor) const {
    const auto speed_up = [](const Row& row) { return kRatios.front().of(row); };
    std::vector<Row> losers = rows_;
    std::erase_if(losers, [&](const Row& row) { return speed_up(row).value_or(1) >= 1 - kNoise; });
    if (losers.empty()) return;
    std::ranges::sort(losers, {}, speed_up);
    print_head(*out_, {"behind", "#0", "best peer", "floor", "#0 chose", "problem"});
    for (const Row& row : losers) {
        const auto& [workload, measurement] = row;
        const Timing& peer =
            *std::ranges::find(measurement.peers, best_peer(measurement), &Timing::microseconds);
        print_line(*out_,
                   {cell(speed_up(row), 2), cell(measurement.first), cell(peer) + " " + peer.name,
                    fixed(floor(workload), 1), measurement.first.name, workload.command()});
    }
}

void BenchmarkReport::print_choices() const {
    if (summarize_choices(rows_).rows == 0) return;
    print_head(*out_,
               {"#0 over best", "rows", "geometric mean", "% within 25%", "worst", "worst row"});
    for (const auto& [name, rows] : by_class(rows_)) {
        const Summary choices = summarize_choices(rows);
        print_line(*out_, {name, std::to_string(choices.rows), cell(choices.geometric_mean, 3),
                           cell(quotient(choices.share_close, 0.01), 1), cell(choices.worst, 2),
                           choices.worst_row});
    }
}

void BenchmarkReport::print_instances() const {
    for (const auto& [workload, measurement] : rows_) {
        print_head(*out_, {"us", workload.name + " " + workload.shape()});
        for (const Timing& timing : measurement.screened) {
            print_line(*out_, {cell(timing), timing.name});
        }
    }
}

void BenchmarkReport::write_json(std::ostream& file) const {
    Json json{{"device", device_}, {"backend", CK_BACKEND_NAME}, {"peers", peer_descriptions_}};
    for (const Row& row : rows_) json["rows"].push_back(json_of(row));
    for (const auto& [name, rows] : by_class(rows_)) {
        for (const Ratio& ratio : kRatios) {
            const Summary summary = summarize(rows, ratio);
            json["geometric_means"][name][ratio.key] = json_of(summary.geometric_mean);
            json["lowest"][name][ratio.key] = json_of(summary.worst);
            json["share_at_0.9_or_more"][name][ratio.key] = json_of(summary.share_close);
        }
        const Summary choices = summarize_choices(rows);
        json["instance_0_time_over_best"][name] = {
            {"rows", choices.rows},
            {"geometric_mean", json_of(choices.geometric_mean)},
            {"share_within_25_percent", json_of(choices.share_close)},
            {"worst", json_of(choices.worst)}};
    }
    file << json.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
}

std::size_t measure_all(const std::vector<Workload>& workloads, const Peers& peers,
                        const MeasureOptions& options, const std::string& json) {
    BenchmarkReport report(std::cout, core::device_name(), peers);
    std::size_t faults = 0;
    std::chrono::steady_clock::time_point next_save;
    for (const Workload& workload : workloads) {
        const Row row{.workload = workload, .measurement = try_measure(workload, peers, options)};
        report.add(row);
        faults += print_faults(workload, row.measurement.faults);
        if (std::chrono::steady_clock::now() < next_save) continue;
        write_json(report, json);  // So that a run cut short leaves its rows.
        next_save = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    }
    write_json(report, json);
    if (options.time_every_instance) report.print_instances();
    report.print_means();
    report.print_losers(
        [](const Workload& each) { return 1e3 * least_milliseconds(each.problem()); });
    report.print_choices();
    return faults;
}

}  // namespace ck::profiler

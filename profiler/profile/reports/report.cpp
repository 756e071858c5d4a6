#include "profile/reports/report.hpp"

#include <algorithm>

#include "ck/core/tuning.hpp"
#include "common/text.hpp"

namespace ck::profiler {
namespace {

/// As `6.29 MB`.
std::string with_prefix(double value, const std::string& unit) {
    for (const char* prefix : {"", "k", "M", "G"}) {
        if (value < 999.5) return significant(value, *prefix == 0 ? 1 : 3) + " " + prefix + unit;
        value /= 1000;
    }
    return significant(value, 3) + " T" + unit;
}

std::string describe_peak(const char* subject, const Peak& peak, const char* unit) {
    if (peak.value == 0) return subject + std::string(" limit: unknown.");
    return subject + (" limit: " + significant(peak.value, 3)) + " " + unit + ", " + peak.source +
           ".";
}

}  // namespace

double Report::least_milliseconds() const {
    return profiler::least_milliseconds(results.flops, arithmetic, results.bytes, memory);
}

bool Report::is_bound_by_memory() const {
    return results.flops * memory.value <= results.bytes * arithmetic.value * 1e3;
}

std::vector<Result> Report::finishers() const {
    std::vector<Result> ranking = results.ranking();
    std::erase_if(ranking, [](const Result& result) { return !result.ran(); });
    return ranking;
}

std::vector<Result> Report::timed() const {
    std::vector<Result> ranking = results.ranking();
    std::erase_if(ranking, [](const Result& result) { return !result.is_ranked(); });
    return ranking;
}

std::vector<SharedReason> Report::reasons(Outcome outcome) const {
    std::vector<SharedReason> groups;
    for (const Result& result : results.with(outcome)) {
        auto group = std::ranges::find(groups, result.reason, &SharedReason::reason);
        if (group == groups.end()) group = groups.insert(group, {result.reason, {}});
        group->names.push_back(result.name);
    }
    std::ranges::sort(groups, {}, [](const SharedReason& group) {
        return std::pair(-std::ssize(group.names), group.reason);
    });
    return groups;
}

std::string Report::describe_work() const {
    return (results.flops > 0 ? with_prefix(results.flops, "FLOP") + " and " : "") +
           with_prefix(results.bytes, "B") + " on " + device + " (" CK_BACKEND_NAME " back end)";
}

std::string Report::describe_time(double milliseconds, const char* microseconds) {
    return milliseconds < 0.9995 ? significant(1000 * milliseconds, 3) + " " + microseconds
                                 : significant(milliseconds, 3) + " ms";
}

std::string Report::describe_share(const Result& result) const {
    if (!has_limit()) return "-";
    const double percent = 100 * share_of_limit(result);
    return fixed(percent, percent < 9.95 ? 1 : 0) + "%";
}

std::vector<std::string> Report::notes(const char* microseconds) const {
    std::vector<std::string> notes;
    if (std::ranges::any_of(results.instances, &Result::is_ranked)) {
        if (has_limit()) {
            notes.push_back(std::string(is_bound_by_memory() ? "Memory" : "Arithmetic") +
                            " bounds this problem: at the limit it would take " +
                            describe_time(least_milliseconds(), microseconds) + ".");
        }
        if (has_limit() && share_of_limit(timed().front()) > 1)
            notes.emplace_back(
                "A share can pass 100% if the tensors stay in the cache, or if the limit was "
                "measured.");
        if (results.flops > 0) notes.push_back(describe_peak("Arithmetic", arithmetic, "TFLOP/s"));
        notes.push_back(describe_peak("Memory", memory, "GB/s"));
    }
    if (std::ranges::count(results.instances, Outcome::Refused, &Result::outcome) <
        std::ssize(results.instances))
        notes.insert(notes.end(), results.notes.begin(), results.notes.end());
    return notes;
}

Report make_report(Results results) {
    Report report{.results = std::move(results), .device = core::device_name()};
    if (std::ranges::none_of(report.results.instances, &Result::is_ranked)) return report;
    if (report.results.flops > 0)
        report.arithmetic = arithmetic_peak(report.device, report.results.type);
    report.memory = memory_peak(report.device);
    return report;
}

}  // namespace ck::profiler

// The report for a terminal.
#include <algorithm>
#include <iomanip>

#include "common/text.hpp"
#include "profile/reports/report.hpp"

namespace ck::profiler {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t kWidth = 100;

/// All columns but the last are aligned to the right.
void write_columns(std::ostream& out, const std::vector<Cells>& rows) {
    std::vector<int> widths(rows.front().size() - 1);
    for (const Cells& row : rows) {
        for (std::size_t i = 0; i < widths.size(); ++i)
            widths[i] = std::max(widths[i], static_cast<int>(row[i].size()));
    }
    out << '\n';
    for (const Cells& row : rows) {
        for (std::size_t i = 0; i < widths.size(); ++i)
            out << std::setw(widths[i]) << row[i] << "  ";
        out << row.back() << '\n';
    }
}

std::string full_name(const Result& result) {
    return result.name + (result.chose.empty() ? "" : " (chose " + result.chose + ")");
}

void write_ranking(std::ostream& out, const Report& report, const std::vector<Result>& ranking) {
    const Results& results = report.results;
    std::vector<Cells> rows{
        {"Rank", "Time", "x best", "TFLOP/s", "GB/s", "Of limit", "Index", "Instance"}};
    for (const Result& result : ranking) {
        Cells row(rows.front().size() - 2, "-");
        if (result.is_ranked()) {
            row = {std::to_string(rows.size()),
                   Report::describe_time(result.milliseconds),
                   fixed(result.milliseconds / ranking.front().milliseconds, 2),
                   significant(results.tflops(result), 3),
                   significant(results.gb_per_second(result), 3),
                   report.describe_share(result)};
        }
        row.insert(row.end(), {std::to_string(result.index), full_name(result)});
        rows.push_back(row);
    }
    if (results.flops == 0) {
        for (Cells& row : rows) row.erase(row.begin() + 3);
    }
    write_columns(out, rows);
}

void write_untimed(std::ostream& out, const std::vector<Result>& finishers) {
    std::vector<Cells> rows{{"Result", "Index", "Instance"}};
    for (const Result& result : finishers) {
        rows.push_back({result.outcome == Outcome::Right ? "right" : "unchecked",
                        std::to_string(result.index), full_name(result)});
    }
    write_columns(out, rows);
}

void write_reasons(std::ostream& out, const Report& report, Outcome outcome, const char* verb) {
    const std::size_t count = report.results.with(outcome).size();
    if (count == 0) return;
    out << '\n' << counted(count, "instance") << ' ' << verb << ":\n";
    for (const auto& [reason, names] : report.reasons(outcome)) {
        out << "  " << reason;
        std::size_t column = kWidth;
        for (const std::string& name : names) {
            if (column + name.size() + 2 > kWidth) {
                out << "\n    ";
                column = 4;
            }
            out << "  " << name;
            column += name.size() + 2;
        }
        out << '\n';
    }
}

}  // namespace

void write_table(std::ostream& out, const Report& report) {
    out << report.results.title << '\n' << report.describe_work() << '\n';
    const std::vector<Result> finishers = report.finishers();
    if (std::ranges::any_of(finishers, &Result::is_ranked)) {
        write_ranking(out, report, finishers);
    } else if (!finishers.empty()) {
        write_untimed(out, finishers);
    }
    write_reasons(out, report, Outcome::Failed, "FAILED");
    write_reasons(out, report, Outcome::Refused, "refused");
    if (const Cells notes = report.notes(); !notes.empty())
        out << '\n' << join(notes, "\n") << '\n';
}

}  // namespace ck::profiler

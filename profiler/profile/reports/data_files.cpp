// The reports for programs and spreadsheets, which have the same fields for an instance.
#include <nlohmann/json.hpp>
#include <utility>

#include "common/text.hpp"
#include "profile/reports/report.hpp"

namespace ck::profiler {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;
constexpr std::array kOutcomeWords{"right", "unchecked", "failed", "refused"};

Json only_if(bool is_known, const Json& value) { return is_known ? value : Json(); }

Json json_of(const Peak& peak, const char* unit) {
    return only_if(peak.value > 0, {{unit, peak.value}, {"source", peak.source}});
}

Json instances_of(const Report& report) {
    const Results& results = report.results;
    Json list = Json::array();
    for (const Result& result : results.ranking()) {
        Json row{{"rank", only_if(result.is_ranked(), list.size() + 1)},
                 {"index", result.index},
                 {"instance", result.name},
                 {"chose", only_if(!result.chose.empty(), result.chose)},
                 {"outcome", kOutcomeWords.at(static_cast<std::size_t>(result.outcome))},
                 {"milliseconds", nullptr},
                 {"tflops", nullptr},
                 {"gb_per_second", nullptr},
                 {"share_of_limit", nullptr},
                 {"reason", only_if(!result.reason.empty(), result.reason)}};
        if (result.is_ranked()) {
            row["milliseconds"] = result.milliseconds;
            row["gb_per_second"] = results.gb_per_second(result);
            if (results.flops > 0) row["tflops"] = results.tflops(result);
            if (report.has_limit()) row["share_of_limit"] = report.share_of_limit(result);
        }
        list.push_back(row);
    }
    return list;
}

std::string csv_cell(const Json& value) {
    if (!value.is_string()) return value.is_null() ? "" : value.dump();
    const auto text = value.get<std::string>();
    // A spreadsheet would run it as a formula, even between quotes.
    const bool is_formula = text.find_first_of("=+-@") != std::string::npos &&
                            text.find_first_of("=+-@") == text.find_first_not_of(" \t\r\n");
    return (is_formula ? "\"'" : "\"") + join(split(text, '"'), "\"\"") + '"';
}

}  // namespace

void write_json(std::ostream& out, const Report& report) {
    const Results& results = report.results;
    const Json instances = instances_of(report);
    const bool has_best = std::ranges::any_of(results.instances, &Result::is_ranked);
    const Json json{{"version", kFormatVersion},
                    {"problem", results.title},
                    {"device", report.device},
                    {"backend", CK_BACKEND_NAME},
                    {"flops", results.flops},
                    {"bytes", results.bytes},
                    {"arithmetic_limit", json_of(report.arithmetic, "tflops")},
                    {"memory_limit", json_of(report.memory, "gb_per_second")},
                    {"best", has_best ? instances.front().at("instance") : Json()},
                    {"instances", instances},
                    {"notes", results.notes}};
    out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

void write_csv(std::ostream& out, const Report& report) {
    bool has_header = false;
    for (Json row : instances_of(report)) {
        row["problem"] = report.results.title;
        row["device"] = report.device;
        std::vector<std::string> names;
        std::vector<std::string> cells;
        for (const auto& [name, value] : row.items()) {
            names.push_back(name);
            cells.push_back(csv_cell(value));
        }
        if (!std::exchange(has_header, true)) out << join(names, ",") << '\n';
        out << join(cells, ",") << '\n';
    }
}

}  // namespace ck::profiler

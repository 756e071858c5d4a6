#include "benchmark/workload_list.hpp"

#include <charconv>
#include <iterator>
#include <sstream>

#include "common/text.hpp"

namespace ck::profiler {
namespace {

using Cells = std::vector<std::string>;
using Record = std::map<std::string, std::string>;

/// Lines may end in LF, CRLF or CR.
std::vector<std::string> split_lines(std::istream& list) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    std::vector<std::string> lines;
    for (std::string line; std::getline(list, line);) {
        if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
        std::istringstream text(line.empty() ? "\r" : line);
        while (std::getline(text, line, '\r')) lines.push_back(line);
    }
    return lines;
}

/// In lower case, without the spaces and quotes around them or a comment after them.
Cells split_cells(const std::string& line) {
    constexpr std::string_view kPadding = " \"";
    // A comment after cells needs its space: a spreadsheet's #N/A is a bad value, not a comment.
    const std::size_t comment = line.starts_with('#') ? 0 : line.find("# ");
    Cells cells;
    std::istringstream text(lower_case(line.substr(0, comment)));
    for (std::string cell; std::getline(text, cell, '\t');) {
        cell.erase(cell.find_last_not_of(kPadding) + 1);
        cells.push_back(cell.erase(0, cell.find_first_not_of(kPadding)));
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

void check_header(const Cells& header) {
    for (const std::string column : {"class", "op", "shape"}) {
        if (std::ranges::count(header, column) != 1) {
            throw std::runtime_error("the header needs one '" + column +
                                     "' column, with tabs between the columns");
        }
    }
}

Record name_cells(const Cells& header, const Cells& cells) {
    if (cells.size() > header.size()) {
        throw std::runtime_error("it has " + std::to_string(cells.size()) +
                                 " columns, but the header has " + std::to_string(header.size()));
    }
    Record record;
    for (std::size_t i = 0; i < cells.size(); ++i) record[header[i]] = cells[i];
    for (const std::string column : {"class", "op", "shape"}) {
        if (record[column].empty()) {
            throw std::runtime_error("it has no " + column + "; columns are separated by tabs");
        }
    }
    return record;
}

/// Sets the op and its initial arguments from the name.
void find_op(Workload& workload) {
    std::vector<std::string> known;
    for (const Op& op : all_ops()) {
        workload.op = &op;
        workload.arguments = op.initial_arguments();
        if (workload.name == op.name) return;
        const Parameter& type = op.parameter("type");
        for (const std::string& word : type.words) {
            // Lists spell f16 as DTYPES does, too.
            const std::string long_word = word.starts_with('f') ? "fp" + word.substr(1) : word;
            if (workload.name == op.name + "_" + word ||
                workload.name == op.name + "_" + long_word) {
                workload.arguments["type"] = type.parse(word);
                return;
            }
        }
        known.push_back(op.name);
    }
    throw std::runtime_error("op is '" + workload.name + "', but must be one of " +
                             join(known, ", ") + ", which may end in a type such as _bf16");
}

void read_shape(Workload& workload, const std::string& shape) {
    std::string spaced = shape;
    std::ranges::replace(spaced, 'x', ' ');
    std::istringstream text(spaced);
    const Cells sizes(std::istream_iterator<std::string>(text), {});
    const std::vector<std::string>& names = workload.op->shape;
    if (sizes.size() != names.size()) {
        throw std::runtime_error("shape is '" + shape + "', but must be " + join(names, " "));
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        workload.arguments[names[i]] = workload.op->parameter(names[i]).parse(sizes[i]);
    }
}

std::optional<double> read_target(const std::string& text) {
    if (text.empty() || text == "-") return std::nullopt;
    double target = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), target);
    if (error != std::errc{} || *end != '\0' || !std::isfinite(target) || target <= 0) {
        throw std::runtime_error("target is '" + text + "', but must be a ratio such as 1.25");
    }
    return target;
}

Workload read_workload(Record record) {
    Workload workload{.group = record["class"],
                      .name = record["op"],
                      .op = nullptr,
                      .arguments = {},
                      .target = read_target(record["target"])};
    find_op(workload);
    read_shape(workload, record["shape"]);
    if (!record["layout"].empty()) {
        workload.arguments["layout"] = workload.op->parameter("layout").parse(record["layout"]);
    }
    return workload;
}

}  // namespace

std::string Workload::sizes() const {
    std::vector<std::string> numbers;
    numbers.reserve(op->shape.size());
    for (const std::string& size : op->shape) numbers.push_back(std::to_string(arguments.at(size)));
    return join(numbers, "x");
}

std::string Workload::shape() const {
    const Parameter& layout = op->parameter("layout");
    const index_t chosen = arguments.at("layout");
    return sizes() + (chosen == layout.initial ? "" : " " + layout.spell(chosen));
}

std::vector<Workload> read_workloads(std::istream& list, const std::string& source) {
    std::vector<Workload> workloads;
    Cells header;
    int number = 0;
    for (const std::string& line : split_lines(list)) {
        ++number;
        const Cells cells = split_cells(line);
        if (cells.empty() || cells == header) continue;
        try {
            if (header.empty()) {
                check_header(cells);
                header = cells;
            } else {
                workloads.push_back(read_workload(name_cells(header, cells)));
            }
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(source + ":" + std::to_string(number) + ": " + error.what());
        }
    }
    if (workloads.empty()) throw std::runtime_error(source + " holds no workloads");
    return workloads;
}

}  // namespace ck::profiler

#include "benchmark/workload_list.hpp"

#include <charconv>
#include <iterator>
#include <sstream>

#include "common/text.hpp"

namespace ck::profiler {
namespace {

using Cells = std::vector<std::string>;
using Record = std::map<std::string, std::string>;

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

/// The words of an op's name in a list: those that name types, and the rest.
struct SplitName {
    Cells op;
    Cells types;
};

SplitName split_name(const std::string& name) {
    // Lists may spell types as DTYPES does.
    static const Record kTypes{{"fp16", "f16"}, {"fp32", "f32"}, {"fp64", "f64"},  {"fp8", "f8"},
                               {"int8", "i8"},  {"f16", "f16"},  {"f32", "f32"},   {"f64", "f64"},
                               {"f8", "f8"},    {"i8", "i8"},    {"bf16", "bf16"}, {"bf8", "bf8"},
                               {"i32", "i32"},  {"as", "as"}};
    SplitName split;
    std::istringstream text(name);
    for (std::string word; std::getline(text, word, '_');) {
        if (kTypes.contains(word)) {
            split.types.push_back(kTypes.at(word));
        } else {
            split.op.push_back(word);
        }
    }
    return split;
}

/// Sets the op and its initial arguments from the name.
void find_op(Workload& workload) {
    const SplitName name = split_name(workload.name);
    const auto op = std::ranges::find(all_ops(), join(name.op, "_"), &Op::name);
    if (op == all_ops().end()) {
        Cells known;
        for (const Op& each : all_ops()) known.push_back(each.name);
        throw std::runtime_error("op is '" + workload.name + "', but must be one of " +
                                 join(known, ", ") + ", which may end in a type such as _bf16");
    }
    workload.op = &*op;
    workload.arguments = op->initial_arguments();
    if (!name.types.empty()) {
        workload.arguments["type"] = op->parameter("type").parse(join(name.types, "_"));
    }
}

void read_shape(Workload& workload, const std::string& shape) {
    std::string spaced = shape;
    std::ranges::replace(spaced, 'x', ' ');
    std::istringstream text(spaced);
    const Cells sizes(std::istream_iterator<std::string>(text), {});
    const Op& op = *workload.op;
    if (!op.read(op.shape, sizes, workload.arguments))
        throw std::runtime_error("shape is '" + shape + "', but must be " + op.spell(op.shape));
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
    const std::optional<double> target = read_target(record["target"]);
    Workload workload =
        make_workload(record["class"], record["op"], record["shape"], record["layout"]);
    workload.target = target;
    return workload;
}

}  // namespace

Workload make_workload(const std::string& group, const std::string& name, const std::string& shape,
                       const std::string& layout) {
    Workload workload{.group = group, .name = name, .op = nullptr, .arguments = {}, .target = {}};
    find_op(workload);
    read_shape(workload, shape);
    if (!layout.empty())
        workload.arguments["layout"] = workload.op->parameter("layout").parse(layout);
    return workload;
}

std::string Workload::sizes() const {
    Extents all;
    for (const std::string& field : op->shape) {
        const Extents some = arguments.contains(field) ? Extents{arguments.at(field)}
                                                       : arguments.whole_numbers(field);
        all.insert(all.end(), some.begin(), some.end());
    }
    return join_numbers(arguments.whole_numbers("length", all), "x");
}

std::string Workload::shape() const {
    const auto is_stated = [&](const std::string& field) {
        return field == "type" || field == "length" || std::ranges::count(op->shape, field) > 0;
    };
    std::string text = sizes();
    for (const Parameter& each : op->parameters) {
        const index_t value = arguments.at(each.name);
        if (value == each.initial || is_stated(each.name)) continue;
        text += " " + (each.name == "layout" ? "" : each.name + "=") + each.spell(value);
    }
    for (const auto& [field, list] : arguments.lists) {
        if (!is_stated(field))
            text += " " + field + "=" + join_numbers(arguments.whole_numbers(field), ",");
    }
    return text;
}

std::vector<Workload> read_workloads(std::istream& list, const std::string& source) {
    std::vector<Workload> workloads;
    Cells header;
    int number = 0;
    for (const std::string& line : split_lines(list, source)) {
        ++number;
        try {
            for (const std::string& part : split(line, '\r')) {
                const Cells cells = split_cells(part);
                if (cells.empty() || cells == header) continue;
                if (header.empty()) {
                    check_header(cells);
                    header = cells;
                } else {
                    workloads.push_back(read_workload(name_cells(header, cells)));
                }
            }
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(source + ":" + std::to_string(number) + ": " + error.what());
        }
    }
    if (workloads.empty()) throw std::runtime_error(source + " holds no workloads");
    return workloads;
}

}  // namespace ck::profiler

// What every mode of the benchmark writes: Markdown tables, faults and a JSON file.
#pragma once

#include <fstream>
#include <iostream>

#include "benchmark/workload_list.hpp"
#include "common/text.hpp"

namespace ck::profiler {

inline void print_device(std::ostream& out, const std::string& device) {
    out << "Device: " << device << " (" CK_BACKEND_NAME " back end)\n\n";
}

inline void print_line(std::ostream& out, const std::vector<std::string>& cells) {
    out << "| " << join(cells, " | ") << " |\n" << std::flush;
}

inline void print_head(std::ostream& out, const std::vector<std::string>& headings) {
    out << '\n';
    print_line(out, headings);
    print_line(out, std::vector<std::string>(headings.size(), "-"));
}

/// Returns how many there are.
inline std::size_t print_faults(const Workload& workload, const std::vector<std::string>& faults) {
    for (const std::string& fault : faults)
        std::cerr << workload.name << ' ' << workload.shape() << ": " << fault << '\n';
    return faults.size();
}

/// An empty `path` asks for no file.
void write_json(const auto& report, const std::string& path) {
    if (path.empty()) return;
    std::ofstream file(path);
    report.write_json(file);
    if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace ck::profiler

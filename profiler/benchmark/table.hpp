// The Markdown tables that every mode of the benchmark prints.
#pragma once

#include <ostream>

#include "ck/ck.hpp"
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

}  // namespace ck::profiler

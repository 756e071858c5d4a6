// What the parts of the HTML page share.
#pragma once

#include "profile/reports/report.hpp"

namespace ck::profiler {

/// Safe as the content of an element, and as a quoted attribute.
std::string escaped(std::string_view text);

/// An SVG element. The report has a limit, operations and a timed instance.
void write_roofline(std::ostream& out, const Report& report);

}  // namespace ck::profiler

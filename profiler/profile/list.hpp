#pragma once

#include <ostream>

namespace ck::profiler {

/// Prints the back end, and the instances of each op by type and layout. It needs no device.
void list_instances(std::ostream& out);

}  // namespace ck::profiler

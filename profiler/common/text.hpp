#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ck::profiler {

std::string lower_case(std::string text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// `value` with `decimals` digits after the point.
std::string fixed(double value, int decimals);

}  // namespace ck::profiler

#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace ck::profiler {

std::string lower_case(std::string text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
template <class Number>
std::string join_numbers(const std::vector<Number>& numbers, std::string_view separator) {
    std::vector<std::string> words;
    words.reserve(numbers.size());
    for (const Number number : numbers) words.push_back(std::to_string(number));
    return join(words, separator);
}
/// There is always one part more than there are separators.
std::vector<std::string> split(std::string_view text, char separator);
/// Lines may end in LF, CRLF or CR, and start with a byte order mark. `name` is for errors.
std::vector<std::string> split_lines(std::istream& file, const std::string& name);
/// `value` with `decimals` digits after the point.
std::string fixed(double value, int decimals);
/// `value` with at least `digits` significant digits, and no exponent.
std::string significant(double value, int digits);
/// As `1 instance` or `2 instances`.
std::string counted(std::size_t count, const std::string& noun);

}  // namespace ck::profiler

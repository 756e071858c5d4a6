#include "common/text.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace ck::profiler {

std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
    return text;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (&part != &parts.front()) text += separator;
        text += part;
    }
    return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (const char letter : text) {
        if (letter == separator) {
            parts.emplace_back();
        } else {
            parts.back() += letter;
        }
    }
    return parts;
}

// A CR counts as a line's end only in a file with no LF. In any other it stays in its line.
std::vector<std::string> split_lines(std::istream& file, const std::string& name) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    const std::string text(std::istreambuf_iterator<char>(file), {});
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
        std::ranges::count(text.substr(0, 2), '\0') == 1) {
        throw std::runtime_error(name + " is UTF-16, and must be saved as UTF-8");
    }
    std::vector<std::string> lines =
        split(text, text.find('\n') == std::string::npos ? '\r' : '\n');
    for (std::string& line : lines) {
        if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    }
    return lines;
}

std::string fixed(double value, int decimals) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

std::string significant(double value, int digits) {
    const double place = value > 0 ? std::floor(std::log10(value)) : 0;
    return fixed(value, static_cast<int>(std::max(digits - 1 - place, 0.0)));
}

std::string counted(std::size_t count, const std::string& noun) {
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace ck::profiler

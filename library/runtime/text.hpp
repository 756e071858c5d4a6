#pragma once

#include <sstream>
#include <string>

namespace ck {

/// Kernels word their refusals while a plan is chosen, so text and integers avoid the slow stream.
template <class Part>
void append_to(std::string& text, const Part& part) {
    if constexpr (std::is_convertible_v<Part, std::string_view> || std::is_same_v<Part, char>) {
        text += part;
    } else if constexpr (std::is_integral_v<Part>) {
        text += std::to_string(part);
    } else {
        std::ostringstream stream;
        stream.imbue(std::locale::classic());  // A client's locale must not change a type string.
        stream << part;
        text += stream.str();
    }
}

/// The parts as `<<` prints them, joined.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    (append_to(text, parts), ...);
    return text;
}

}  // namespace ck

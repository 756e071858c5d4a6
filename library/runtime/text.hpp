#pragma once

#include <sstream>
#include <string>

namespace ck {

/// The parts as `<<` prints them, joined.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::ostringstream text;
    text.imbue(std::locale::classic());  // A client's locale must not change a type string.
    (text << ... << parts);
    return text.str();
}

}  // namespace ck

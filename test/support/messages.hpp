// Checks that an error names its cause.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

namespace ck::test {

using Words = std::vector<std::string_view>;

inline testing::AssertionResult mentions(const std::string& text, const Words& words) {
    for (const std::string_view word : words) {
        if (text.find(word) != std::string::npos) continue;
        return testing::AssertionFailure() << '"' << text << "\" does not mention " << word;
    }
    return testing::AssertionSuccess();
}

/// Whether `call` throws a std::runtime_error that mentions every one of `words`.
inline testing::AssertionResult throws(const std::function<void()>& call, const Words& words) {
    try {
        call();
    } catch (const std::runtime_error& error) {
        return mentions(error.what(), words);
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace ck::test

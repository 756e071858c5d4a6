#include "support/mutation.hpp"

namespace ck::test {
namespace {

constexpr const char* kDigits = "0123456789";
constexpr const char* kSeparators = " \t\n,=:\"";

struct Part {
    std::size_t start;
    std::size_t size;
};

/// A word, a number or a few bytes. It may be empty.
Part word_in(const std::string& text, Dice& dice) {
    const std::size_t inside = dice.below(text.size() + 1);
    if (dice.one_in(4)) return {inside, static_cast<std::size_t>(dice.below(30))};
    const std::size_t start = text.find_last_of(kSeparators, inside) + 1;
    return {start, text.find_first_of(kSeparators, start) - start};
}

void replace_a_number(std::string& text, Dice& dice) {
    const std::size_t start = text.find_first_of(kDigits, dice.below(text.size() + 1));
    if (start == std::string::npos) return;
    text.replace(start, text.find_first_not_of(kDigits, start) - start,
                 dice.one_of({"0", "1", "-1", "3", "46341", "2147483647", "-2147483648",
                              "2147483648", "4611686018427387904", "9223372036854775807",
                              "-9223372036854775808", "99999999999999999999", "1e999", "nan"}));
}

}  // namespace

std::string mutant_of(const std::vector<std::string>& texts, Dice& dice) {
    std::string text = dice.one_of(texts);
    for (int edits = dice.from(1, 3); edits > 0; --edits) {
        const auto [start, size] = word_in(text, dice);
        const std::string other = dice.one_of(texts);
        const Part gift = word_in(other, dice);
        switch (dice.below(8)) {
            case 0: text.erase(start, size); break;
            case 1: text.insert(start, other, gift.start, gift.size); break;
            case 2: text.replace(start, size, other, gift.start, gift.size); break;
            case 3: text.insert(start, 1, static_cast<char>(dice.bits())); break;
            case 4:
                text.insert(start, 1, dice.one_of(std::string_view(" \t\r\n,=:\"'\\#[{x-.")));
                break;
            default: replace_a_number(text, dice);
        }
    }
    if (std::getenv("CK_TEST_TRACE") != nullptr) std::fprintf(stderr, "%s\n", text.c_str());
    return text;
}

}  // namespace ck::test

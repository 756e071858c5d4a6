// Damaged statements and tuning files are either read or refused, and never crash.
#include "core/tuning/file_format.hpp"
#include "samples.hpp"
#include "support/mutation.hpp"

namespace ck::test {
namespace {

/// The result of `read`, unless it throws an error with a message.
template <class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const std::runtime_error& error) {
        EXPECT_STRNE(error.what(), "");
        return std::nullopt;
    }
}

TEST(Fuzz, AStatementThatIsReadIsStatedAlikeAndGetsAnAnswer) {
    std::vector<std::string> statements;
    for (const AnyProblem& problem : samples()) statements.push_back(statement_of(problem));
    int read = 0;
    for_random_cases(3000, [&](Dice& dice, bool /*is_small*/) {
        const std::string text = mutant_of(statements, dice);
        const auto problem = unless_refused([&] { return parse_statement(text); });
        if (!problem) return;
        ++read;
        const std::string statement = statement_of(*problem);
        EXPECT_EQ(statement_of(parse_statement(statement)), statement) << text;
        EXPECT_EQ(tuning_key(parse_statement(statement)), tuning_key(*problem)) << text;
        const auto ask = [&](const auto& kind) {
            for (const auto* instance : instances_for(kind)) {
                if (!instance->refusal(kind).empty()) continue;
                EXPECT_LT(instance->workspace_bytes(kind), std::size_t{1} << 60) << text;
            }
        };
        std::visit(ask, *problem);
    });
    EXPECT_GT(read, 0);
}

TEST(Fuzz, ATuningFileThatIsReadTakesOneMoreEntryAndLosesNone) {
    const std::vector<std::string> files{version_1_file()};
    const AnyProblem problem = samples().front();
    int read = 0;
    for_random_cases(500, [&](Dice& dice, bool /*is_small*/) {
        const std::string text = mutant_of(files, dice);
        const auto entries = unless_refused([&] { return entries_in(text); });
        const auto longer =
            unless_refused([&] { return with_entry(text, {"New", "gfx1"}, problem, {"any"}); });
        ASSERT_EQ(entries.has_value(), longer.has_value()) << text;
        if (!entries || !longer) return;
        ++read;
        EXPECT_EQ(entries_in(*longer).size(), entries->size() + 1) << text;
    });
    EXPECT_GT(read, 0);
}

// To copy or write it would take a frame of the stack for each level.
TEST(Fuzz, ATuningFileThatNestsWithoutEndIsRefused) {
    constexpr std::size_t kLevels = 1'000'000;
    const std::string note = "\"note\": " + std::string(kLevels, '[') + std::string(kLevels, ']');
    const std::string text = replaced(version_1_file(), "\"version\"", note + ", \"version\"");
    EXPECT_TRUE(throws([&] { entries_in(text); }, {"damaged", "deep"}));
}

}  // namespace
}  // namespace ck::test

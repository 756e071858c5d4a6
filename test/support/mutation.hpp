// Damaged copies of a text, for the tests of parsers.
#pragma once

#include <string>

#include "support/dice.hpp"

namespace ck::test {

/// One of `texts` after a few random edits, which may bring in parts of the others.
std::string mutant_of(const std::vector<std::string>& texts, Dice& dice);

}  // namespace ck::test

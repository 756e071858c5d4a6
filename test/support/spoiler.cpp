#include "support/spoiler.hpp"

namespace ck::test {

long_index_t Spoiler::get(std::size_t index) const {
    return index < narrow_.size() ? *narrow_[index] : *wide_[index - narrow_.size()];
}

void Spoiler::set(std::size_t index, long_index_t value) {
    if (index < narrow_.size()) {
        *narrow_[index] = static_cast<index_t>(value);
    } else {
        *wide_[index - narrow_.size()] = value;
    }
}

std::string Spoiler::spoil(Dice& dice) {
    std::string changes;
    for (int left = dice.from(1, 3); left > 0; --left) {
        const std::size_t chosen = dice.below(count());
        const long_index_t old = get(chosen);
        // The square of 46341 is the first to overflow 32 bits.
        auto value = dice.one_of<long_index_t>({INT32_MIN, -1, 0, 1, 2, 46341, 1 << 16, 1 << 24,
                                                1 << 30, INT32_MAX - 7, INT32_MAX, INT32_MAX});
        if (takes_long_numbers && dice.one_in(4)) {
            value = dice.one_of<long_index_t>({INT64_MIN, 1L << 31, 1L << 40, INT64_MAX});
        }
        // Lengths that still agree get past the checks, and reach the kernels' plans.
        const bool changes_all = old > 1 && !dice.one_in(3);
        for (std::size_t index = 0; index < count(); ++index) {
            if (index == chosen || (changes_all && get(index) == old)) set(index, value);
        }
        changes += (changes_all ? ", every " : ", number " + std::to_string(chosen) + " from ") +
                   std::to_string(old) + " to " + std::to_string(value);
    }
    if (resizers_.empty() || !dice.one_in(6)) return changes;
    const std::size_t list = dice.below(resizers_.size());
    resizers_[list](dice.one_in(2));
    return changes + ", the length of list " + std::to_string(list);
}

}  // namespace ck::test

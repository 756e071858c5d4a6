// Seeded random choices, and the loop of every random test.
#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

namespace ck::test {

/// The standard fixes the engine's output, but not that of a distribution or a shuffle.
class Dice {
  public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t bits() { return engine_(); }
    int below(std::size_t limit) { return static_cast<int>(engine_() % limit); }
    bool one_in(std::size_t count) { return below(count) == 0; }
    /// Both ends are included.
    int from(int least, int most) { return least + below(most - least + 1); }

    template <class List>
    typename List::value_type one_of(const List& list) {
        return list.begin()[below(list.size())];
    }
    template <class T>
    T one_of(std::initializer_list<T> list) {
        return list.begin()[below(list.size())];
    }

    template <class List>
    List shuffled(List list) {
        for (std::size_t size = list.size(); size > 1; --size) {
            std::swap(list[size - 1], list[below(size)]);
        }
        return list;
    }
    /// The numbers below `count`, shuffled.
    std::vector<int> order(std::size_t count) {
        std::vector<int> numbers(count);
        std::iota(numbers.begin(), numbers.end(), 0);
        return shuffled(std::move(numbers));
    }

  private:
    std::mt19937_64 engine_;
};

/// Calls `check` for `usual_count` cases, or for CK_TEST_CASES. The dice depend on the running
/// test's name and on CK_TEST_SEED. With CK_TEST_CASES most cases are to be small, and so cheap.
void for_random_cases(int usual_count, const std::function<void(Dice& dice, bool is_small)>& check);

}  // namespace ck::test

// Turns valid arguments into ones that are invalid, or valid but enormous.
#pragma once

#include "ck/ck.hpp"
#include "support/dice.hpp"

namespace ck::test {

/// An op's `Arguments` have a method `expose(spoiler)`, which hands over their numbers and lists.
class Spoiler {
  public:
    /// Whether the 64-bit numbers may leave the range of 32 bits.
    bool takes_long_numbers = false;

    void add(index_t& number) { narrow_.push_back(&number); }
    void add(long_index_t& number) { wide_.push_back(&number); }
    template <class... Numbers>
    void add(Numbers&... numbers)
        requires(sizeof...(Numbers) > 1)
    {
        (add(numbers), ...);
    }
    template <class T, std::size_t kSize>
    void add(std::array<T, kSize>& numbers) {
        for (T& number : numbers) add(number);
    }
    /// The list may lose or repeat its last entry.
    template <class T>
    void add_length_of(std::vector<T>& list) {
        if (list.empty()) return;
        resizers_.emplace_back(
            [&list](bool grows) { list.resize(list.size() + (grows ? 1 : -1), T(list.back())); });
    }

    /// Makes a few changes, and describes them.
    std::string spoil(Dice& dice);

  private:
    std::size_t count() const { return narrow_.size() + wide_.size(); }
    long_index_t get(std::size_t index) const;
    void set(std::size_t index, long_index_t value);

    std::vector<index_t*> narrow_;
    std::vector<long_index_t*> wide_;
    std::vector<std::function<void(bool grows)>> resizers_;
};

}  // namespace ck::test

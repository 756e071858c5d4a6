#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <span>

namespace ck::profiler {

/// The standard's distributions differ between libraries, but its engines do not.
class Dice {
  public:
    Dice(std::uint32_t seed, std::uint32_t stream)
        : engine_((std::uint64_t{stream} << 32) | seed) {}

    double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
    bool chance(double share) { return fraction() < share; }
    std::size_t below(std::size_t count) { return engine_() % count; }
    template <class T>
    const T& any_of(std::span<const T> choices) {
        return choices[below(choices.size())];
    }
    template <class T>
    T any(std::initializer_list<T> choices) {
        return any_of<T>(choices);
    }
    /// Each octave is as likely as the next.
    int size(int least, int most, int multiple = 1) {
        const auto value = static_cast<int>(least * std::pow((most + 1.0) / least, fraction()));
        return (value + multiple - 1) / multiple * multiple;
    }

  private:
    std::mt19937_64 engine_;
};

}  // namespace ck::profiler

#pragma once

#include "ck/utility/type_convert.hpp"

namespace ck::utils {

/// The value of a number of any element type. Braces reject a narrowing conversion, so a parameter
/// that clients write in braces has this type. A `bhalf_t` counts by value, not by its bits.
class AnyNumber {
  public:
    template <class T,
              std::enable_if_t<std::is_convertible_v<T, double> || is_float8_v<T>, bool> = true>
    AnyNumber(T number) : value_(type_convert<double>(number)) {}

    operator double() const { return value_; }

  private:
    double value_;
};

/// Throws unless random values can be drawn between these bounds.
inline void require_ordered(double low, double high) {
    if (low <= high) return;
    throw std::runtime_error("no value lies between " + std::to_string(low) + " and " +
                             std::to_string(high));
}

}  // namespace ck::utils

#pragma once

#include <bit>

#include "ck/ck.hpp"

namespace ck {

/// `Divisor` for numbers below 2^63.
class LongDivisor {
  public:
    struct Division {
        long_index_t quotient;
        long_index_t remainder;
    };

    LongDivisor() = default;
    explicit constexpr LongDivisor(long_index_t value)
        : value_(value),
          shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value - 1)))),
          multiplier_(
              static_cast<std::uint64_t>((((Wide{1} << shift_) - value) << 64) / value + 1)) {}

    CK_INLINE constexpr long_index_t value() const { return value_; }

    CK_INLINE constexpr Division divide(long_index_t dividend) const {
        const auto bits = static_cast<std::uint64_t>(dividend);
        const auto high = static_cast<std::uint64_t>(Wide{bits} * multiplier_ >> 64);
        const auto quotient = static_cast<long_index_t>((high + bits) >> shift_);
        return {quotient, dividend - quotient * value_};
    }

  private:
    using Wide = __uint128_t;

    long_index_t value_ = 1;
    int shift_ = 0;
    std::uint64_t multiplier_ = 0;
};

}  // namespace ck

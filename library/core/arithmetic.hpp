#pragma once

#include <bit>
#include <type_traits>

#include "ck/ck.hpp"

namespace ck {

/// On the host `value` may be the greatest size. A kernel, for which 64 bits are slow, must leave
/// room to add `divisor`.
template <class A, class B>
CK_INLINE constexpr auto ceil_div(A value, B divisor) {
    using Quotient = decltype(value / divisor);
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    using Sum = Quotient;
#else
    using Sum = std::common_type_t<Quotient, std::int64_t>;
#endif
    return static_cast<Quotient>((static_cast<Sum>(value) + divisor - 1) / divisor);
}

template <class A, class B>
CK_INLINE constexpr auto round_up(A value, B multiple) {
    return ceil_div(value, multiple) * multiple;
}

CK_INLINE bool is_aligned(const void* pointer, std::size_t bytes) {
    return reinterpret_cast<std::uintptr_t>(pointer) % bytes == 0;
}

/// Divides numbers below 2^31 by a multiplication. A GPU has no instruction that divides.
class Divisor {
  public:
    Divisor() = default;
    explicit constexpr Divisor(int value)
        : value_(value),
          shift_(static_cast<int>(std::bit_width(static_cast<unsigned>(value - 1)))),
          multiplier_(static_cast<std::uint32_t>(
              (((std::uint64_t{1} << shift_) - value) << 32) / value + 1)) {}

    CK_INLINE constexpr int value() const { return value_; }

    CK_INLINE constexpr int quotient(int dividend) const {
        const auto bits = static_cast<std::uint32_t>(dividend);
        const auto high = static_cast<std::uint32_t>(std::uint64_t{bits} * multiplier_ >> 32);
        return static_cast<int>((high + bits) >> shift_);
    }

    /// Takes the lowest digit off `number`, with this as its radix.
    CK_INLINE constexpr int take_digit(int& number) const {
        const int whole = number;
        number = quotient(whole);
        return whole - number * value_;
    }

  private:
    int value_ = 1;
    int shift_ = 0;
    std::uint32_t multiplier_ = 0;
};

}  // namespace ck

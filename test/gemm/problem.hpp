// A GEMM test case as plain data. It fits any signature.
#pragma once

#include <optional>

#include "ck/ck.hpp"

namespace ck::test {

using Values = std::function<double(long_index_t row, long_index_t column)>;

inline Values all(double value) {
    return [=](long_index_t /*row*/, long_index_t /*column*/) { return value; };
}

/// Where one matrix lies, in elements, and what it holds.
struct Storage {
    /// If not given, a line's length rounded up to `Problem::stride_multiple`, plus `padding`.
    std::optional<index_t> stride{};
    index_t padding = 0;
    /// From an address that is a multiple of 256 bytes.
    index_t offset = 0;
    /// If not given, an input is random and E is NaN.
    Values values{};
    /// For a D with E's layout: it is E itself.
    bool is_e = false;
};

inline const Storage kBroadcast{.stride = 0};
inline const Storage kInPlace{.is_e = true};

/// Makes every stride a multiple of 16 bytes, which the widest loads need.
inline constexpr index_t kAligned = 8;

enum class Data : std::uint8_t {
    Integers,  ///< Small ones, so that every sum is exact in f32.
    Reals,     ///< Scaled so that sums fall where the activations bend.
};

struct Problem {
    index_t m = 0;
    index_t n = 0;
    index_t k = 0;
    index_t stride_multiple = 1;
    Storage a{};
    Storage b{};
    std::array<Storage, 5> ds{};
    Storage e{};
    Data data = Data::Integers;
    unsigned seed = 0;
    /// The inputs end with their allocations, where a sanitizer sees a stray read. Otherwise NaN
    /// follows them, which shows in E if such a read is used.
    bool tight = false;
    /// The inputs, and so E, repeat along M and along N. That makes a large problem cheap to check.
    /// The periods are primes, so that no tile resembles its neighbours.
    bool periodic = false;
    /// If given, E must be exactly this, and no reference is computed.
    Values expected{};
};

/// A and B are all ones, so that their product is all k.
inline Problem ones(index_t m, index_t n, index_t k) {
    const Storage all_ones{.values = all(1)};
    return {.m = m, .n = n, .k = k, .a = all_ones, .b = all_ones, .expected = all(k)};
}

}  // namespace ck::test

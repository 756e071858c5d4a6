// A test case as plain data. It fits any signature, which takes the parts that it has.
#pragma once

#include <optional>

#include "ck/ck.hpp"

namespace ck::test {

/// The same for each matrix of a batch.
using Values = std::function<double(long_index_t row, long_index_t column)>;

inline Values all(double value) {
    return [=](long_index_t /*row*/, long_index_t /*column*/) { return value; };
}

/// Where one tensor lies, in elements, and what it holds.
struct Storage {
    /// If not given, a line's length rounded up to `Problem::stride_multiple`, plus `padding`.
    std::optional<index_t> stride{};
    index_t padding = 0;
    /// From an address that is a multiple of 256 bytes.
    index_t offset = 0;
    /// If not given, an input is random and E is poison.
    Values values{};
    /// For a D with E's layout and type: it is E itself.
    bool is_e = false;

    /// If not given, `batch_padding` follows each matrix.
    std::optional<index_t> batch_stride{};
    index_t batch_padding = 0;
    /// The first lines of all the matrices come first, then their second lines, and so on.
    bool interleaved = false;

    /// For a tensor of any strides: its modes from the slowest to the fastest, with `padding` after
    /// each. The batch's are numbered first, then the rows' and then the columns'.
    std::vector<int> order{};
    /// Its modes whose stride is 0. A `stride` of 0 stands for all of the rows' modes.
    std::vector<int> repeated{};
};

inline const Storage kBroadcast{.stride = 0};
inline const Storage kInPlace{.is_e = true};

/// What the widest loads need of a stride, in bytes.
inline constexpr index_t kAligned = 16;

enum class Data : std::uint8_t {
    Integers,  ///< From -3 to 3, so that every type holds them and every sum is exact.
    Reals,     ///< Scaled so that sums fall where the activations bend. An i8 takes its full range.
};

/// The lengths into which a contraction or a permuted output divides each size.
struct Modes {
    std::vector<index_t> batch{};
    std::vector<index_t> m{};
    std::vector<index_t> n{};
    std::vector<index_t> k{};
};

struct Problem {
    index_t m = 0;
    index_t n = 0;
    index_t k = 0;
    index_t batch = 1;
    /// Where none are given, the size's prime factors are dealt out among the signature's modes.
    Modes modes{};
    index_t stride_multiple = 1;  ///< In bytes.
    Storage a{};
    Storage b{};
    std::array<Storage, 5> ds{};
    Storage e{};
    /// Gamma and beta or the imaginary parts of A and B, and then any outputs besides E. Only the
    /// offset and the values count.
    std::array<Storage, 3> more{};
    index_t k_parts = 2;
    double epsilon = 1e-5;
    Data data = Data::Integers;
    /// About one element of each input is NaN or infinite.
    bool has_specials = false;
    unsigned seed = 0;
    /// The inputs end with their allocations, where a sanitizer sees a stray read. Otherwise poison
    /// follows them, which shows in E if such a read is used.
    bool tight = false;
    /// The inputs, and so E, repeat along M, N and the batch. That makes a large problem cheap to
    /// check. The periods are primes, so that no tile resembles its neighbours.
    bool periodic = false;
    /// If given, E must be within `tolerance` of this, and no reference is computed.
    Values expected{};
    double tolerance = 0;
    /// For a grouped op. With none, the problem is its own only group.
    std::vector<Problem> groups{};
};

/// A and B are all ones, so that their product is all k.
inline Problem ones(index_t m, index_t n, index_t k) {
    const Storage all_ones{.values = all(1)};
    return {.m = m, .n = n, .k = k, .a = all_ones, .b = all_ones, .expected = all(k)};
}

}  // namespace ck::test

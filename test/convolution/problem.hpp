// A test case as plain data. It fits any signature, which takes the parts that it has.
//
// Every tensor has the dimensions G, N, C, D, H and W. For w, N is its K and the last three are its
// taps. For y, C is its K.
#pragma once

#include <optional>

#include "support/device_tensor.hpp"

namespace ck::test::conv {

/// One spatial dimension.
struct Window {
    index_t length = 1;  ///< Of x.
    index_t taps = 1;
    index_t step = 1;
    index_t dilation = 1;
    index_t left_pad = 0;
    index_t right_pad = 0;

    index_t reach() const { return dilation * (taps - 1) + 1; }
    index_t y_length() const { return (length + left_pad + right_pad - reach()) / step + 1; }
};

/// With the padding that keeps x's length at a step of 1.
inline Window padded(index_t length, index_t taps, index_t step = 1) {
    return {length, taps, step, 1, taps / 2, (taps - 1) / 2};
}

inline std::vector<Window> image(index_t height, index_t width, index_t taps, index_t step = 1) {
    return {padded(height, taps, step), padded(width, taps, step)};
}

// Orders of the dimensions in memory, from the slowest to the fastest.
inline constexpr const char* kGroupsFirst = "GNDHWC";
inline constexpr const char* kChannelsLast = "NDHWGC";
inline constexpr const char* kChannelsFirst = "NGCDHW";

/// Where one tensor lies, in elements, and what it holds.
struct Storage {
    /// If not given, the order that the signature's tag names. A D follows E.
    std::string order{};
    /// `padding` follows each whole run of the dimensions in `padded`.
    std::string padded{};
    index_t padding = 0;
    /// The dimensions whose stride is 0.
    std::string repeated{};
    /// For a D: the repeated dimensions are given the length 1.
    bool has_unit_lengths = false;
    /// If given, the stride of each dimension of length 1.
    std::optional<index_t> unused_stride{};
    /// From an address that is a multiple of 256 bytes.
    index_t offset = 0;
    /// For a D of E's type: it is E itself.
    bool is_e = false;
    /// If not given, an input is random and E is poison.
    std::optional<double> value{};
    /// One index along G, or along N, whose values are all NaN.
    std::optional<index_t> nan_group{};
    std::optional<index_t> nan_item{};
    /// Likewise one pixel, counted through N, D, H and W.
    std::optional<index_t> nan_pixel{};
};

inline const Storage kPerChannel{.repeated = "NDHW"};
inline const Storage kInPlace{.is_e = true};

enum class Data : std::uint8_t {
    Integers,  ///< From -3 to 3, so that every type holds them and every sum is exact.
    Signs,     ///< From -1 to 1, so that every type holds the sums too.
    Reals,     ///< Scaled so that sums fall where the activations bend.
};

struct Problem {
    index_t groups = 1;
    index_t images = 1;
    index_t c = 1;
    index_t k = 1;
    /// The last is W. A signature of another rank adds or drops the first ones.
    std::vector<Window> windows{};
    Storage x{};
    Storage w{};
    Storage y{};
    std::array<Storage, 5> ds{};
    index_t k_parts = 2;
    /// Takes forward's overload for 64-bit lists.
    bool long_indices = false;
    Data data = Data::Integers;
    /// About one element of each input is NaN or infinite. They lie in the last
    /// group, where any element of E may then be NaN.
    bool has_specials = false;
    unsigned seed = 0;
    /// The inputs end with their allocations, where a sanitizer sees a stray read. Otherwise poison
    /// follows them, which shows in E if such a read is used.
    bool tight = false;
    /// The inputs, and so E, repeat along the groups, the images and E's channels. That makes a
    /// large problem cheap to check. The periods are primes, so no tile resembles its neighbours.
    bool periodic = false;
    /// If given, E must be this, and no reference is computed. Rows count through N, D, H and W.
    DeviceTensor::Fill expected{};
};

using Problems = std::vector<Problem>;

}  // namespace ck::test::conv

// Pools on every instance that takes the problem, and compares each result with a plain walk.
#pragma once

#include "ck/core/window.hpp"
#include "map/fixture.hpp"

namespace ck::test {

using Kind = core::Window::Kind;

inline constexpr std::array kEveryKind{Kind::Max, Kind::IndexedMax, Kind::Average};
inline constexpr std::array kPooledTypes{
    F16, BF16, F32, I8, core::kElementType<f8_t>, core::kElementType<bf8_t>};

/// One spatial dimension. It has as many outputs as fit.
struct Span {
    long_index_t length = 1;
    long_index_t taps = 1;
    long_index_t step = 1;
    long_index_t dilation = 1;
    long_index_t left_pad = 0;
    long_index_t right_pad = left_pad;
};

struct PoolCase {
    ElementType type;
    Kind kind;
    long_index_t batch;
    long_index_t channels;
    /// The depth, the height and the width.
    std::array<Span, 3> spans;
    /// Of every tensor's dimensions, from the slowest.
    std::vector<int> order{0, 2, 3, 4, 1};
    int padding = 0;
    int misalignment = 0;
    /// Whether x holds NaNs and infinities.
    bool has_specials = false;

    /// With null tensors.
    core::Window problem() const;
};

/// With the library's instances for the case's type.
void expect_right(const PoolCase& pool);
void expect_right(const PoolCase& pool, const Subjects<core::Window>& subjects);

}  // namespace ck::test

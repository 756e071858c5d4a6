// Checking a window problem, and the arithmetic of its windows, once for every back end.
#pragma once

#include "ck/core/window.hpp"
#include "core/arithmetic.hpp"
#include "core/kernel.hpp"
#include "core/tensor_use.hpp"

namespace ck::core {

using WindowKernels = Kernels<Window>;

/// The same computation in the form that kernels expect, or what is wrong with it. Afterwards:
///  - no value is negative, and `taps`, `step` and `dilation` are at least 1;
///  - every window lies within the padded input, whose lengths fit in an `index_t`;
///  - a tensor has stride 0 along an axis where its length is 1;
///  - if there are indices, every offset in x fits in one.
Result<Window> simplify(Window window);

/// The types that every back end pools. f32 holds their values.
bool can_be_pooled(ElementType type);

inline bool has_indices(const Window& window) { return window.kind == Window::Kind::IndexedMax; }

/// Of a window, with those in the padding.
double tap_count(const Window& window);
double output_count(const Window& window);
/// What one pass reads and writes, at most.
double traffic_bytes(const Window& window);

/// The taps of one window that lie inside the input, along one axis.
struct Taps {
    int first;  ///< Its index in x
    int count;  ///< 0 if there are none
};

/// The numbers of a `Window::Axis` that place its windows.
struct Slide {
    int x_length;
    int taps;
    int step;
    int origin;  ///< The index in x of output 0's first tap
    Divisor dilation;

    static Slide along(const Window::Axis& axis) {
        return {.x_length = static_cast<int>(axis.x_length),
                .taps = static_cast<int>(axis.taps),
                .step = static_cast<int>(axis.step),
                .origin = static_cast<int>(-axis.left_pad),
                .dilation = Divisor(static_cast<int>(axis.dilation))};
    }

    CK_INLINE Taps taps_of(int output) const {
        const int start = origin + output * step;
        const int before = taps_within(-start);
        const int reached = taps_within(x_length - start);
        const int count = (reached < taps ? reached : taps) - before;
        return {.first = count > 0 ? start + before * dilation.value() : 0,
                .count = count > 0 ? count : 0};
    }

  private:
    CK_INLINE int taps_within(int distance) const {
        return distance > 0 ? dilation.quotient(distance - 1) + 1 : 0;
    }
};

/// The index of a window that lies wholly in the padding. Its maximum is minus infinity.
inline constexpr int kNoIndex = -1;

bool writes_nothing(const Window& window);

/// Visits the tensors of a valid `window`.
void for_each_tensor(Window& window, const TensorVisitor& visit);

/// One line for a log.
std::string describe(const Window& window);

}  // namespace ck::core

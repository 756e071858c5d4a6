// A convolution as kernels see it: a matmul that finds the rows of one factor through a window.
//
// A pixel is one position of one image, and pixels count through W, H, D and then N. Every tensor
// is a matrix for each group. Those of x and y are pixels x channels. That of w is K x C for each
// tap, and taps count through X, Y and then Z. The core copies any tensor that does not lie so.
#pragma once

#include "ck/core/convolution.hpp"
#include "core/arithmetic.hpp"
#include "core/matmul/problem.hpp"

namespace ck::core {

using Direction = Convolution::Direction;
inline constexpr int kSpatialRank = Convolution::kSpatialRank;

/// Position o of y and tap t meet position o `step` + t `dilation` - `left_pad` of x. Where that
/// lies outside x, the value is zero.
struct WindowAxis {
    int x_length;
    int y_length;
    int taps;
    int step;
    int dilation;  ///< 1 if `taps` is.
    int left_pad;
};

struct Geometry {
    int groups;
    int images;
    int c;                          ///< Channels of x in one group.
    int k;                          ///< Channels of y in one group.
    WindowAxis axes[kSpatialRank];  ///< D, H and W.

    CK_INLINE constexpr int product_of(int WindowAxis::* member) const {
        return axes[0].*member * axes[1].*member * axes[2].*member;
    }
    CK_INLINE constexpr int taps() const { return product_of(&WindowAxis::taps); }
    CK_INLINE constexpr int x_pixels() const { return images * product_of(&WindowAxis::x_length); }
    CK_INLINE constexpr int y_pixels() const { return images * product_of(&WindowAxis::y_length); }
};

/// No size is 0. Each count of pixels, taps x C, taps x K, and each position in the padded x fits
/// in an int. The matrices of `matmul` are these, and its inner batch is the groups:
///
///                    m          n         k          A              B
///     forward        y pixels   K         C          x pixels x C   tap 0 of w, as C x K
///     backward data  x pixels   C         K          y pixels x K   tap 0 of w, as K x C
///     backward weight K         taps x C  y pixels   K x y pixels   x pixels x C
///
/// E and the Ds are m x n, and they, the types and the epilogue are as `simplify` leaves a
/// matmul's. In A, B and E, neighbouring channels are neighbours in memory: C for x and w, and K
/// for y. That stride is 1 even for one channel. Any other stride may be 0 or unaligned, and a D
/// may be E.
struct ImplicitMatmul {
    using Types = Convolution::Types;

    Direction direction;
    Geometry geometry;
    Matmul matmul;
    /// From one tap of B to the next, where B is w.
    long_index_t tap_stride;
};

using ConvolutionKernel = Kernel<ImplicitMatmul>;
using ConvolutionKernels = Kernels<ImplicitMatmul>;

/// The positions of E along one axis that meet the same taps. For each j below `length`, E's
/// position `e_first + j e_step` sums over each u below `taps`: A's position
/// `a_first + j a_step + u a_tap_step`, or zero outside A, times tap `first_tap + u tap_step`.
struct Phase {
    int length;  ///< At least 1.
    int taps;    ///< May be 0.
    int e_first;
    int a_first;
    int first_tap;
};

/// One axis of a forward or backward-data convolution. Forward has one phase. Backward data has one
/// for each remainder of x's positions by the step, so that no work goes to the zeros between y's.
struct PhasedAxis {
    int phases;
    int a_length;
    int e_length;
    int e_step;
    int a_step;
    int a_tap_step;  ///< Positive.
    int tap_step;    ///< Negative for backward data.

    PhasedAxis() = default;
    PhasedAxis(const WindowAxis& window, Direction direction);

    /// No phase is longer, and none is more than 1 shorter.
    CK_INLINE constexpr int longest() const { return (e_length - 1) / e_step + 1; }

    CK_INLINE constexpr Phase phase(int index) const {
        if (e_step == 1) return only_;
        return strided_phase(index);
    }

  private:
    /// Tap t meets x's position i if the step divides i + left_pad - t dilation.
    CK_INLINE constexpr Phase strided_phase(int index) const {
        const int length = (e_length - 1 - index) / e_step + 1;
        const int padded = index + left_pad_;
        const int spacing = -tap_step;
        const int common = e_step / spacing;
        const auto least =
            static_cast<int>(long_index_t{padded / common} * inverse_dilation_ % spacing);
        if (padded % common != 0 || least >= taps_) return {length, 0, index, 0, 0};
        const int taps = (taps_ - 1 - least) / spacing + 1;
        const int last = least + (taps - 1) * spacing;
        return {length, taps, index, (padded - last * a_tap_step * common) / e_step, last};
    }

    Phase only_;
    int taps_;
    int left_pad_;
    int inverse_dilation_;  ///< Of `a_tap_step`, modulo `-tap_step`.
};

/// For forward and backward data. Phases count through W, H and then D.
struct PhasedAxes {
    PhasedAxis axes[kSpatialRank];

    PhasedAxes() = default;
    explicit PhasedAxes(const ImplicitMatmul& problem);

    CK_INLINE constexpr int phases() const {
        return axes[0].phases * axes[1].phases * axes[2].phases;
    }
};

/// The multiply-adds of all groups, padding included.
double multiply_adds(const ImplicitMatmul& problem);

/// What reading each tensor once and writing E moves.
double traffic_bytes(const ImplicitMatmul& problem);

/// Whether each group's channels of x and y follow the last group's, as in NHWGC, and so do those
/// of every D that is shaped like one of them and varies with the channel. The core offers every
/// grouped convolution in this form too, if need be through copies.
bool has_adjacent_groups(const ImplicitMatmul& problem);

}  // namespace ck::core

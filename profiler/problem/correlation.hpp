// The sums of products in a convolution, in any direction, found from the names of the axes.
#pragma once

#include "problem/pattern.hpp"

namespace ck::profiler {

/// The letters of the spatial axes, of which a tensor has the last one, two or three. The other
/// letters are g for the group, n for the image, c for x's channel and k for y's.
inline constexpr std::string_view kInputAxes = "dhw";
inline constexpr std::string_view kFilterAxes = "trs";
inline constexpr std::string_view kOutputAxes = "opq";

/// Position o of y and tap t of w meet position o `stride` + t `dilation` - `left_pad` of x.
struct SpatialAxis {
    long_index_t input = 1;
    long_index_t filter = 1;
    long_index_t stride = 1;
    long_index_t dilation = 1;
    long_index_t left_pad = 0;
    long_index_t right_pad = 0;

    /// How far the dilated filter can move along the padded input. Negative if it does not fit.
    long_index_t play() const {
        return input + left_pad + right_pad - (dilation * (filter - 1)) - 1;
    }
    long_index_t output() const { return (play() / stride) + 1; }
};

using SpatialAxes = std::vector<SpatialAxis>;

class Correlation {
  public:
    /// `a` and `b` are two of x, w and y, and `result_axes` are those of the third.
    Correlation(TensorSpec a, TensorSpec b, std::string result_axes, SpatialAxes spatial);

    /// The sum at `index` of the result.
    double at(const Pattern& a, const Pattern& b, const Extents& index) const;
    /// The same, of products that `product` forms from an offset in A and one in B.
    double sum(const Extents& index,
               const std::function<double(long_index_t, long_index_t)>& product) const;

  private:
    struct Offsets {
        long_index_t a;
        long_index_t b;
    };

    /// Where along one spatial axis A and B meet in the sum at `index`.
    std::vector<Offsets> meetings(std::size_t axis, const Extents& index) const;
    /// Where each run along the summed axis starts.
    std::vector<Offsets> starts_of(const Extents& index) const;

    TensorSpec a_;
    TensorSpec b_;
    std::string result_axes_;
    SpatialAxes spatial_;
    /// The one of n, k and c that the result lacks.
    char summed_axis_;
};

}  // namespace ck::profiler

// The convolution family. A convolution is a `Gemm` whose sums follow a window: A and B are two of
// the input x, the weights w and the output y, and E is the third.
#pragma once

#include "ops/gemm/gemm.hpp"
#include "problem/correlation.hpp"

namespace ck::profiler {

enum class Direction : std::uint8_t {
    Forward,         ///< A is x, B is w and E is y.
    BackwardData,    ///< A is y, B is w and E is x.
    BackwardWeight,  ///< A is y, B is x and E is w.
};

struct ConvolutionOp {
    /// What follows `grouped_conv_` or `conv2d_`.
    std::string name;
    std::string description;
    Direction direction;
    Signatures signatures;
    Epilogue epilogue{};
    std::string initial_type = "f16";
    /// As `GemmOp::extend`.
    void (*extend)(const Gemm&, Problem&) = nullptr;
};

std::vector<ConvolutionOp> convolutions();

/// With CK's arguments: any rank, lists for the spatial axes, and the channels of one group.
Op grouped_op(const ConvolutionOp& description);
/// With a square image and filter, a padding of half the filter, and the channels of all groups.
Op square_op(const ConvolutionOp& description);

/// From the arguments of a `grouped_op`. Throws if they describe no convolution.
SpatialAxes spatial_axes(const Arguments& arguments);

}  // namespace ck::profiler

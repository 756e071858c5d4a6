// A convolution's tensors as matrices.
#pragma once

#include <span>

#include "core/convolution/dimensions.hpp"
#include "core/limits.hpp"

namespace ck::core::dimensions {

using Input = Convolution::Tensor<const void*>;
using Output = Convolution::Tensor<void*>;

/// Dimensions that a kernel follows with one stride, the innermost first.
using Run = std::span<const Convolution::Dimension>;

inline constexpr std::array kChannels{kChannel};
inline constexpr std::array kGroups{kGroup};
inline constexpr std::array kItems{kItem};
inline constexpr std::array kPositions{kWidth, kHeight, kDepth};
inline constexpr std::array kPixels{kWidth, kHeight, kDepth, kItem};
inline constexpr std::array kFilter{kChannel, kWidth, kHeight, kDepth};

template <class Tensor>
long_index_t length_of(const Tensor& tensor, Run run) {
    long_index_t length = 1;
    for (const auto dimension : run) length *= tensor.lengths[dimension];
    return length;
}

/// Nothing if no one stride will do, or if it is too long for a matrix. 0 if the length is 1.
template <class Tensor>
std::optional<long_index_t> stride_of(const Tensor& tensor, Run run) {
    long_index_t stride = 0;
    long_index_t length = 1;
    for (const auto dimension : run) {
        if (tensor.lengths[dimension] == 1) continue;
        if (length == 1) stride = tensor.strides[dimension];
        if (stride > kMaxIndex && dimension != kGroup) return {};
        if (tensor.strides[dimension] != stride * length) return {};
        length *= tensor.lengths[dimension];
    }
    return stride;
}

template <class Pointer>
Matrix<Pointer> matrix_of(const Convolution::Tensor<Pointer>& tensor, Run rows, Run columns) {
    return {tensor.data,
            stride_of(tensor, rows).value_or(0),
            stride_of(tensor, columns).value_or(0),
            {0, tensor.strides[kGroup]}};
}

}  // namespace ck::core::dimensions

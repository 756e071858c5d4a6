// Host tensors of any rank, seen as rows: the elements that differ only in the reduced dimensions.
#pragma once

#include "ck/library/reference_tensor_operation/cpu/matmul_shape.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_operator.hpp"
#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"

namespace ck::tensor_operation::host {

/// Which dimensions of a tensor are reduced.
class ReducedDims {
  public:
    template <class Range>
    explicit ReducedDims(const Range& dims) : dims_(std::begin(dims), std::end(dims)) {}

    std::string refusal(const HostTensorDescriptor& x) const {
        for (const long_index_t dim : dims_) {
            const bool exists = dim >= 0 && dim < static_cast<long_index_t>(x.GetNumOfDimension());
            if (exists && std::count(dims_.begin(), dims_.end(), dim) == 1) continue;
            return "dimension " + std::to_string(dim) + " is reduced twice, or is not one of " +
                   describe("x", x);
        }
        return "";
    }

    HostTensorDescriptor reduced(const HostTensorDescriptor& x) const { return part_of(x, true); }
    HostTensorDescriptor kept(const HostTensorDescriptor& x) const { return part_of(x, false); }

    /// `part` has these dimensions of x. The result has all of them, with stride 0 for the others.
    HostTensorDescriptor broadcast(const HostTensorDescriptor& part,
                                   const HostTensorDescriptor& x) const {
        std::vector<std::size_t> strides(x.GetNumOfDimension());
        for (std::size_t dim = 0, next = 0; dim < strides.size(); ++dim) {
            if (has(dim)) strides[dim] = part.GetStrides()[next++];
        }
        return {x.GetLengths(), strides};
    }

  private:
    bool has(std::size_t dim) const {
        return std::count(dims_.begin(), dims_.end(), static_cast<long_index_t>(dim)) > 0;
    }

    HostTensorDescriptor part_of(const HostTensorDescriptor& x, bool is_reduced) const {
        std::vector<std::size_t> lengths;
        std::vector<std::size_t> strides;
        for (std::size_t dim = 0; dim < x.GetNumOfDimension(); ++dim) {
            if (has(dim) != is_reduced) continue;
            lengths.push_back(x.GetLengths()[dim]);
            strides.push_back(x.GetStrides()[dim]);
        }
        return {lengths, strides};
    }

    std::vector<long_index_t> dims_;
};

/// Of every element, with the last axis fastest.
inline std::vector<std::size_t> offsets_of(const HostTensorDescriptor& tensor) {
    return Axes(tensor, 0, tensor.GetNumOfDimension()).offsets;
}

struct Rows {
    Rows(const HostTensorDescriptor& tensor, const ReducedDims& dims)
        : starts(offsets_of(dims.kept(tensor))), columns(offsets_of(dims.reduced(tensor))) {}

    std::size_t offset(std::size_t row, std::size_t column) const {
        return starts[row] + columns[column];
    }

    template <class T>
    std::vector<double> values(const T* data, std::size_t row) const {
        std::vector<double> found(columns.size());
        for (std::size_t i = 0; i < found.size(); ++i)
            found[i] = type_convert<double>(data[offset(row, i)]);
        return found;
    }

    std::vector<std::size_t> starts;
    std::vector<std::size_t> columns;
};

/// y = alpha * value + beta * y, where y is not read if beta is 0.
template <class Y>
void blend(Y& y, double value, double alpha, double beta) {
    y = round_to<Y>(alpha * value + (beta == 0 ? 0 : beta * type_convert<double>(y)));
}

struct MeanAndVariance {
    explicit MeanAndVariance(const std::vector<double>& values) {
        const auto count = static_cast<double>(values.size());
        for (const double value : values) mean += value;
        mean /= count;
        for (const double value : values) variance += (value - mean) * (value - mean);
        variance /= count;
    }

    double mean = 0;
    double variance = 0;
};

}  // namespace ck::tensor_operation::host

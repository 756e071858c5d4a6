// The lengths and strides of a host tensor.
#pragma once

#include <initializer_list>
#include <ostream>

#include "ck/utility/type_convert.hpp"

namespace ck {

/// Prints the values of `range`, each converted to T, with `delimiter` between them.
template <class T, class Range>
std::ostream& LogRangeAsType(std::ostream& stream, const Range& range,
                             const std::string& delimiter) {
    // A stream takes no narrow float, and would print an 8-bit integer as a letter.
    using Printed = std::conditional_t<std::is_integral_v<T> && !is_same_v<T, bhalf_t>,
                                       std::conditional_t < sizeof(T) == 1, int, T>,
          double > ;
    const char* separator = "";
    for (const auto& value : range) {
        stream << separator << type_convert<Printed>(type_convert<T>(value));
        separator = delimiter.c_str();
    }
    return stream;
}

namespace utils {

template <class T>
using IfInteger = std::enable_if_t<std::is_convertible_v<T, long_index_t>, bool>;

/// Lengths or strides, from any range of integers or a braced list of mixed integer types.
struct Extents {
    struct Extent {
        template <class Integer, IfInteger<Integer> = true>
        Extent(Integer integer) : value(static_cast<long_index_t>(integer)) {}
        long_index_t value;
    };

    Extents(std::initializer_list<Extent> extents) {
        for (const Extent extent : extents) add(extent);
    }

    template <class Range, IfInteger<decltype(*std::begin(std::declval<const Range&>()))> = true>
    Extents(const Range& range) {
        for (const auto& extent : range) add(extent);
    }

    std::vector<std::size_t> values;

  private:
    void add(Extent extent) {
        if (extent.value < 0) {
            throw std::runtime_error("a tensor cannot have the length or stride " +
                                     std::to_string(extent.value));
        }
        values.push_back(static_cast<std::size_t>(extent.value));
    }
};

}  // namespace utils

/// Element (i, j, ...) is at `i * strides[0] + j * strides[1] + ...`.
class HostTensorDescriptor {
  public:
    HostTensorDescriptor() = default;

    /// Packed, with the last axis fastest.
    HostTensorDescriptor(utils::Extents lengths)
        : lengths_(std::move(lengths.values)), strides_(lengths_.size()) {
        std::size_t stride = 1;
        for (std::size_t axis = lengths_.size(); axis-- > 0;) {
            strides_[axis] = stride;
            stride = multiply_add(stride, lengths_[axis], 0);
        }
    }

    // A template, so that `HostTensorDescriptor{{n}, {1}}` stays a length and a stride.
    template <class Integer, utils::IfInteger<Integer> = true>
    HostTensorDescriptor(std::initializer_list<Integer> lengths)
        : HostTensorDescriptor(utils::Extents(lengths)) {}

    HostTensorDescriptor(utils::Extents lengths, utils::Extents strides)
        : lengths_(std::move(lengths.values)), strides_(std::move(strides.values)) {
        require_rank(strides_.size(), "strides");
    }

    const std::vector<std::size_t>& GetLengths() const { return lengths_; }
    const std::vector<std::size_t>& GetStrides() const { return strides_; }
    std::size_t GetNumOfDimension() const { return lengths_.size(); }

    /// How many elements there are. Not a size in bytes.
    std::size_t GetElementSize() const {
        std::size_t count = 1;
        for (const std::size_t length : lengths_) count = multiply_add(count, length, 0);
        return count;
    }

    /// How many elements lie from the first to the last, padding included.
    std::size_t GetElementSpaceSize() const {
        std::size_t space = 1;
        for (std::size_t axis = 0; axis < lengths_.size(); ++axis) {
            if (lengths_[axis] == 0) return 0;
            space = multiply_add(lengths_[axis] - 1, strides_[axis], space);
        }
        return space;
    }

    template <class... Indices>
    std::size_t GetOffsetFromMultiIndex(Indices... indices) const {
        return offset_of(
            std::array<std::size_t, sizeof...(Indices)>{static_cast<std::size_t>(indices)...});
    }
    std::size_t GetOffsetFromMultiIndex(const std::vector<std::size_t>& index) const {
        return offset_of(index);
    }

    friend std::ostream& operator<<(std::ostream& stream, const HostTensorDescriptor& descriptor) {
        stream << "dim " << descriptor.GetNumOfDimension() << ", lengths {";
        LogRangeAsType<std::size_t>(stream, descriptor.lengths_, ", ") << "}, strides {";
        return LogRangeAsType<std::size_t>(stream, descriptor.strides_, ", ") << "}";
    }

  private:
    static std::size_t multiply_add(std::size_t a, std::size_t b, std::size_t c) {
        std::size_t result = 0;
        if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result)) {
            throw std::runtime_error("the size of a tensor overflows std::size_t");
        }
        return result;
    }

    void require_rank(std::size_t count, const char* what) const {
        if (count != lengths_.size()) {
            throw std::runtime_error("a tensor of rank " + std::to_string(lengths_.size()) +
                                     " cannot take " + std::to_string(count) + " " + what);
        }
    }

    template <class Index>
    std::size_t offset_of(const Index& index) const {
        require_rank(index.size(), "indices");
        std::size_t offset = 0;
        const std::size_t* stride = strides_.data();
        for (const std::size_t position : index) offset += position * *stride++;
        return offset;
    }

    std::vector<std::size_t> lengths_;
    std::vector<std::size_t> strides_;
};

}  // namespace ck

// NOLINTBEGIN(misc-unused-using-decls): older clients omit `ck::`.
using ck::HostTensorDescriptor;
using ck::LogRangeAsType;
// NOLINTEND(misc-unused-using-decls)

// A tensor of any rank, whose axes have letters for names as in an einsum.
#pragma once

#include <span>

#include "problem/element.hpp"

namespace ck::profiler {

using core::ElementType;

using Extents = std::vector<long_index_t>;

struct TensorSpec {
    std::string name;
    ElementType type;
    /// A letter for each dimension. Tensors that share a letter share that index.
    std::string axes{};
    Extents lengths{};
    Extents strides{};
    /// The standard deviation of random reals in an input, chosen so that results fit their type.
    double deviation = 1;
    /// A coarser type that the op rounds these values to on the way, or `Other`.
    ElementType precision = ElementType::Other;
    /// How far past an aligned address it starts.
    int lead_bytes = 0;

    int element_bytes() const { return core::facts_of(type).bytes; }
    ElementType coarsest_type() const { return precision == ElementType::Other ? type : precision; }
    /// Whether its values have 8 bits by the time they are multiplied.
    bool is_narrow() const { return core::facts_of(coarsest_type()).bytes == 1; }
    bool is_float8() const { return is_narrow() && !is_integer(type); }
    long_index_t length(char axis) const { return lengths.at(axes.find(axis)); }
    /// 0 for an axis that the tensor lacks.
    long_index_t stride(char axis) const;
    long_index_t element_count() const;
    /// Elements from the first to the last in memory.
    long_index_t span() const;
    /// `index` has an entry for each of `index_axes`, which need not be the tensor's own.
    long_index_t offset(const Extents& index, std::string_view index_axes) const;
    long_index_t offset(const Extents& index) const { return offset(index, axes); }
    /// The index of element number `ordinal`, counting with the last dimension fastest.
    Extents index_of(long_index_t ordinal) const;

    /// Sets the strides so that there are no gaps. `order` lists the axes from the slowest to the
    /// fastest, and the tensor is broadcast along any that it leaves out.
    void pack(std::string_view order);
    /// Leaves `gap` unused elements before each next index along `axis` of a packed tensor.
    void spread(char axis, long_index_t gap);
};

/// A tensor without gaps, whose `axes` run from the slowest to the fastest.
TensorSpec packed_tensor(const char* name, ElementType type, const std::string& axes,
                         const Extents& lengths);

/// The least traffic that `tensor` needs: a broadcast element counts once.
double bytes_of(const TensorSpec& tensor);

}  // namespace ck::profiler

// A line is evenly spaced elements of a tensor, whose type is a run-time value.
#pragma once

#include "ck/core/element_type.hpp"

namespace ck::cpu {

/// How many elements a pass holds on its stack at a time.
inline constexpr int kPieceLength = 1024;

template <class Byte>
struct Line {
    Byte* data;
    core::ElementType type;
    long_index_t stride;

    /// The line that starts `offset` elements further on in memory.
    Line moved(long_index_t offset) const {
        return {data + offset * core::facts_of(type).bytes, type, stride};
    }
    Line from(long_index_t index) const { return moved(index * stride); }
};

using InputLine = Line<const std::byte>;
using OutputLine = Line<std::byte>;

inline InputLine line_at(const void* data, core::ElementType type, long_index_t stride = 1) {
    return {static_cast<const std::byte*>(data), type, stride};
}
inline OutputLine line_at(void* data, core::ElementType type, long_index_t stride = 1) {
    return {static_cast<std::byte*>(data), type, stride};
}

/// These convert as `round_to` does.
void read(const InputLine& line, float* values, int count);
void read(const InputLine& line, double* values, int count);
void write(const OutputLine& line, const float* values, int count);
void write(const OutputLine& line, const double* values, int count);

/// Copies the bits of `height` rows to `packed`. They are `width` long, and each starts one element
/// after the one before.
void pack_rows(const InputLine& first_row, int width, int height, std::byte* packed);

}  // namespace ck::cpu

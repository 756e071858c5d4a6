// An array whose element type is a run-time value, read and written by the scalar conversions.
#pragma once

#include <vector>

#include "ck/core/element_type.hpp"

namespace ck::cpu {

class Elements {
  public:
    /// Filled with junk.
    Elements(core::ElementType type, long_index_t count);

    /// Every code of a type of up to 16 bits.
    static Elements all_codes(core::ElementType type);
    /// Integers up to `most` in magnitude, times `step`.
    static Elements random(core::ElementType type, long_index_t count, int most, double step = 1);

    long_index_t size() const;
    void* data() { return bytes_.data(); }
    const void* data() const { return bytes_.data(); }

    double operator[](long_index_t index) const;
    void set(long_index_t index, double value);

    bool operator==(const Elements&) const = default;

  private:
    core::ElementType type_;
    std::vector<std::byte> bytes_;
};

}  // namespace ck::cpu

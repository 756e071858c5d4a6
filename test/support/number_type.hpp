// The element types under test as run-time values, so that test bodies need not be templates.
#pragma once

#include <cstring>

#include "ck/core/element_type.hpp"

namespace ck::test {

/// An element's bits.
using Code = std::uint64_t;

inline constexpr std::array kEveryType = [] {
    using enum core::ElementType;
    return std::array{F16, BF16, F32, F64, I8, I32, F8Ocp, BF8Ocp, F8Fnuz, BF8Fnuz};
}();

struct NumberType {
    core::ElementType id;
    const char* name;
    bool built;  ///< Whether DTYPES holds it.
    int bytes;
    /// Fills whatever a kernel must neither use nor write. It makes a NaN, or in an integer 0x55.
    std::byte poison;
    /// To nearest even. Integers and 8-bit floats saturate.
    Code (*encode)(double value);
    /// By code, for a type of one or two bytes.
    std::vector<float> values;

    bool is_integer() const { return id == core::ElementType::I8 || id == core::ElementType::I32; }

    double decode(Code code) const {
        if (bytes <= 2) return values[code];
        if (bytes == 8) return bit_cast<double>(code);
        const auto word = static_cast<std::uint32_t>(code);
        return is_integer() ? static_cast<double>(bit_cast<std::int32_t>(word))
                            : static_cast<double>(bit_cast<float>(word));
    }
    double nearest(double value) const { return decode(encode(value)); }

    Code load(const std::byte* address) const {
        Code code = 0;
        copy(&code, address);
        return code;
    }
    void store(std::byte* address, Code code) const { copy(address, &code); }

  private:
    // A copy of a constant size is one instruction.
    void copy(void* to, const void* from) const {
        switch (bytes) {
            case 1: std::memcpy(to, from, 1); break;
            case 2: std::memcpy(to, from, 2); break;
            case 4: std::memcpy(to, from, 4); break;
            default: std::memcpy(to, from, 8);
        }
    }
};

const NumberType& number_type(core::ElementType id);

inline const NumberType& f16() { return number_type(core::ElementType::F16); }
inline const NumberType& bf16() { return number_type(core::ElementType::BF16); }
inline const NumberType& f32() { return number_type(core::ElementType::F32); }
inline const NumberType& f64() { return number_type(core::ElementType::F64); }
inline const NumberType& i8() { return number_type(core::ElementType::I8); }
inline const NumberType& i32() { return number_type(core::ElementType::I32); }
inline const NumberType& f8() { return number_type(core::kElementType<f8_t>); }
inline const NumberType& bf8() { return number_type(core::kElementType<bf8_t>); }

}  // namespace ck::test

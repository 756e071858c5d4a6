// Element types as run-time values, which is how they cross into the library.
#pragma once

#include "ck/utility/data_type.hpp"

namespace ck::core {

enum class ElementType : std::uint8_t {
    Other,  ///< A C++ type for which no instance can exist.
    F16,
    BF16,
    F32,
    F64,
    I8,
    I32,
    F8Ocp,
    BF8Ocp,
    F8Fnuz,
    BF8Fnuz,
};

template <class T>
inline constexpr ElementType kElementType = is_same_v<T, half_t>         ? ElementType::F16
                                            : is_same_v<T, bhalf_t>      ? ElementType::BF16
                                            : is_same_v<T, float>        ? ElementType::F32
                                            : is_same_v<T, double>       ? ElementType::F64
                                            : is_same_v<T, std::int8_t>  ? ElementType::I8
                                            : is_same_v<T, std::int32_t> ? ElementType::I32
                                            : is_same_v<T, f8_ocp_t>     ? ElementType::F8Ocp
                                            : is_same_v<T, bf8_ocp_t>    ? ElementType::BF8Ocp
                                            : is_same_v<T, f8_fnuz_t>    ? ElementType::F8Fnuz
                                            : is_same_v<T, bf8_fnuz_t>   ? ElementType::BF8Fnuz
                                                                         : ElementType::Other;

struct ElementFacts {
    const char* name;
    int bytes;
};

constexpr ElementFacts facts_of(ElementType type) {
    switch (type) {
        case ElementType::F16: return {"f16", 2};
        case ElementType::BF16: return {"bf16", 2};
        case ElementType::F32: return {"f32", 4};
        case ElementType::F64: return {"f64", 8};
        case ElementType::I8: return {"i8", 1};
        case ElementType::I32: return {"i32", 4};
        case ElementType::F8Ocp: return {"f8_ocp", 1};
        case ElementType::BF8Ocp: return {"bf8_ocp", 1};
        case ElementType::F8Fnuz: return {"f8_fnuz", 1};
        case ElementType::BF8Fnuz: return {"bf8_fnuz", 1};
        case ElementType::Other: break;
    }
    return {"other", 1};
}

}  // namespace ck::core

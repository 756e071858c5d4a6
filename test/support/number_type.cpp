#include "support/number_type.hpp"

namespace ck::test {
namespace {

using core::ElementType;
using core::kElementType;

constexpr ElementType kBuilt[] = {
#ifdef CK_ENABLE_FP16
    ElementType::F16,
#endif
#ifdef CK_ENABLE_BF16
    ElementType::BF16,
#endif
#ifdef CK_ENABLE_FP32
    ElementType::F32,
#endif
#ifdef CK_ENABLE_FP64
    ElementType::F64,
#endif
#ifdef CK_ENABLE_INT8
    ElementType::I8,
#endif
#ifdef CK_ENABLE_FP8
    kElementType<f8_t>,
#endif
#ifdef CK_ENABLE_BF8
    kElementType<bf8_t>,
#endif
    ElementType::I32};

template <class T>
NumberType describe(const char* name, int poison, Code (*encode)(double)) {
    return {.id = kElementType<T>,
            .name = name,
            .built = std::ranges::count(kBuilt, kElementType<T>) > 0,
            .bytes = sizeof(T),
            .poison = static_cast<std::byte>(poison),
            .encode = encode,
            .values = {}};
}

template <class T, class Format = typename T::Format>
NumberType narrow_float(const char* name) {
    NumberType type =
        describe<T>(name, Format::kNaN == Format::kSign ? Format::kNaN : 0xFF,
                    [](double value) -> Code { return float_format::encode<Format>(value); });
    for (unsigned code = 0; code < 2 * Format::kSign; ++code) {
        type.values.push_back(float_format::decode<Format>(code));
    }
    return type;
}

template <class T, class Bits>
NumberType wide_float(const char* name) {
    return describe<T>(name, 0xFF,
                       [](double value) -> Code { return bit_cast<Bits>(static_cast<T>(value)); });
}

template <class T>
NumberType integer(const char* name) {
    NumberType type = describe<T>(name, 0x55, [](double value) -> Code {
        using Limits = std::numeric_limits<T>;
        const double nearest = std::clamp<double>(std::rint(value), Limits::min(), Limits::max());
        return std::isnan(value) ? 0 : bit_cast<std::make_unsigned_t<T>>(static_cast<T>(nearest));
    });
    for (int code = 0; sizeof(T) == 1 && code < 256; ++code) {
        type.values.push_back(static_cast<T>(code));
    }
    return type;
}

}  // namespace

const NumberType& number_type(ElementType id) {
    static const std::array kTypes{
        narrow_float<half_t, float_format::F16>("f16"),
        narrow_float<bhalf_t, float_format::BF16>("bf16"), wide_float<float, std::uint32_t>("f32"),
        wide_float<double, std::uint64_t>("f64"), integer<std::int8_t>("i8"),
        integer<std::int32_t>("i32"), narrow_float<f8_t>("f8"), narrow_float<bf8_t>("bf8"),
        // Two of these are the two above.
        narrow_float<f8_ocp_t>("f8_ocp"), narrow_float<bf8_ocp_t>("bf8_ocp"),
        narrow_float<f8_fnuz_t>("f8_fnuz"), narrow_float<bf8_fnuz_t>("bf8_fnuz")};
    return kTypes.at(std::ranges::find(kTypes, id, &NumberType::id) - kTypes.begin());
}

}  // namespace ck::test

#include "problem/element.hpp"

#include <cstring>

#include "ck/utility/type_convert.hpp"

namespace ck::profiler {
namespace {

/// For a type that has no infinity to overflow to.
template <class T>
Limits saturating(double tolerance) {
    return {.tolerance = tolerance, .largest = type_convert<double>(NumericLimits<T>::Max())};
}

/// Calls `visit(element, limits)` with an element of `type`. The 16-bit types get two units in the
/// last place, which covers the final rounding and a GPU's approximate tanh.
template <class Visit>
auto with_element(core::ElementType type, Visit visit) {
    using enum core::ElementType;
    switch (type) {
        case F16: return visit(half_t{}, Limits{0x1p-9});
        case BF16: return visit(bhalf_t{}, Limits{0x1p-6});
        case F32: return visit(float{}, Limits{1e-4});
        case F64: return visit(double{}, Limits{1e-12});
        case I8: return visit(std::int8_t{}, saturating<std::int8_t>(0x1p-10));
        case I32: return visit(std::int32_t{}, saturating<std::int32_t>(0));
        case F8Ocp: return visit(f8_ocp_t{}, saturating<f8_ocp_t>(0x1p-4));
        case BF8Ocp: return visit(bf8_ocp_t{}, saturating<bf8_ocp_t>(0x1p-3));
        case F8Fnuz: return visit(f8_fnuz_t{}, saturating<f8_fnuz_t>(0x1p-4));
        case BF8Fnuz: return visit(bf8_fnuz_t{}, saturating<bf8_fnuz_t>(0x1p-3));
        case Other: break;
    }
    throw std::runtime_error(std::string("cannot make data of type ") + core::facts_of(type).name);
}

}  // namespace

std::vector<std::byte> encode(core::ElementType type, std::span<const double> values) {
    return with_element(type, [&]<class T>(T element, Limits /*limits*/) {
        std::vector<std::byte> bytes(values.size() * sizeof(T));
        for (std::size_t i = 0; i < values.size(); ++i) {
            element = round_to<T>(values[i]);
            std::memcpy(&bytes[i * sizeof(T)], &element, sizeof(T));
        }
        return bytes;
    });
}

std::vector<double> decode(core::ElementType type, std::span<const std::byte> bytes) {
    return with_element(type, [&]<class T>(T element, Limits /*limits*/) {
        std::vector<double> values(bytes.size() / sizeof(T));
        for (std::size_t i = 0; i < values.size(); ++i) {
            std::memcpy(&element, &bytes[i * sizeof(T)], sizeof(T));
            values[i] = type_convert<double>(element);
        }
        return values;
    });
}

std::vector<double> rounded(core::ElementType type, std::span<const double> values) {
    return decode(type, encode(type, values));
}

Limits limits_of(core::ElementType type) {
    return with_element(type, [](auto /*element*/, Limits limits) { return limits; });
}

}  // namespace ck::profiler

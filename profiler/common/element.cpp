#include "common/element.hpp"

#include <cstring>

#include "ck/utility/type_convert.hpp"

namespace ck::profiler {
namespace {

/// Calls `visit(element, tolerance)` with an element of `type`. The 16-bit types get two units in
/// the last place, which covers the final rounding and a GPU's approximate tanh.
template <class Visit>
auto with_element(core::ElementType type, Visit visit) {
    switch (type) {
        case core::ElementType::F16: return visit(half_t{}, 0x1p-9);
        case core::ElementType::BF16: return visit(bhalf_t{}, 0x1p-6);
        case core::ElementType::F32: return visit(float{}, 1e-4);
        default: break;
    }
    throw std::runtime_error(std::string("cannot make data of type ") + core::facts_of(type).name);
}

}  // namespace

std::vector<std::byte> encode(core::ElementType type, std::span<const double> values) {
    return with_element(type, [&]<class T>(T element, double /*tolerance*/) {
        std::vector<std::byte> bytes(values.size() * sizeof(T));
        for (std::size_t i = 0; i < values.size(); ++i) {
            element = type_convert<T>(static_cast<float>(values[i]));
            std::memcpy(&bytes[i * sizeof(T)], &element, sizeof(T));
        }
        return bytes;
    });
}

std::vector<double> decode(core::ElementType type, std::span<const std::byte> bytes) {
    return with_element(type, [&]<class T>(T element, double /*tolerance*/) {
        std::vector<double> values(bytes.size() / sizeof(T));
        for (std::size_t i = 0; i < values.size(); ++i) {
            std::memcpy(&element, &bytes[i * sizeof(T)], sizeof(T));
            values[i] = type_convert<double>(element);
        }
        return values;
    });
}

double tolerance_of(core::ElementType type) {
    return with_element(type, [](auto /*element*/, double tolerance) { return tolerance; });
}

}  // namespace ck::profiler

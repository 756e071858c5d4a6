#include "elements.hpp"

#include <cstring>
#include <random>

#include "ck/utility/type_convert.hpp"
#include "core/with_type.hpp"

namespace ck::cpu {

Elements::Elements(core::ElementType type, long_index_t count)
    : type_(type), bytes_(count * facts_of(type).bytes, std::byte{0x55}) {}

Elements Elements::all_codes(core::ElementType type) {
    const std::size_t bytes = facts_of(type).bytes;
    Elements codes(type, 1 << 16);
    for (int code = 0; code < codes.size(); ++code)
        std::memcpy(&codes.bytes_[code * bytes], &code, bytes);
    return codes;
}

Elements Elements::random(core::ElementType type, long_index_t count, int most, double step) {
    Elements elements(type, count);
    std::minstd_rand generator(count);
    std::uniform_int_distribution<int> integer(-most, most);
    for (long_index_t i = 0; i < count; ++i) elements.set(i, integer(generator) * step);
    return elements;
}

long_index_t Elements::size() const { return std::ssize(bytes_) / facts_of(type_).bytes; }

double Elements::operator[](long_index_t index) const {
    double value = 0;
    core::with_type(type_, [&]<class T>(std::type_identity<T>) {
        value = type_convert<double>(static_cast<const T*>(data())[index]);
    });
    return value;
}

void Elements::set(long_index_t index, double value) {
    core::with_type(type_, [&]<class T>(std::type_identity<T>) {
        static_cast<T*>(data())[index] = round_to<T>(value);
    });
}

}  // namespace ck::cpu

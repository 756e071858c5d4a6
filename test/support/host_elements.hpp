// An array whose element type is a run-time value, read and written by the scalar conversions.
#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "ck/utility/type_convert.hpp"
#include "core/with_type.hpp"
#include "support/dice.hpp"

namespace ck::test {

/// Until they are set, the elements hold a guard pattern.
class HostElements {
  public:
    HostElements(core::ElementType type, long_index_t count)
        : type_(type), bytes_(count * element_bytes(), kGuard) {}

    /// Every code of a type of up to 16 bits.
    static HostElements all_codes(core::ElementType type) {
        HostElements codes(type, 1 << 16);
        for (int code = 0; code < codes.size(); ++code) codes.set_bits(code, code);
        return codes;
    }

    /// Integers up to `most` in magnitude, times `step`.
    static HostElements random(core::ElementType type, long_index_t count, int most,
                               double step = 1) {
        HostElements elements(type, count);
        Dice dice(count);
        for (long_index_t i = 0; i < count; ++i) {
            elements.set(i, step * (static_cast<double>(dice.bits() % (2L * most + 1)) - most));
        }
        return elements;
    }

    core::ElementType type() const { return type_; }
    long_index_t size() const { return std::ssize(bytes_) / element_bytes(); }
    void* data() { return bytes_.data(); }
    const void* data() const { return bytes_.data(); }

    double operator[](long_index_t index) const {
        double value = 0;
        core::with_type(type_, [&]<class T>(std::type_identity<T>) {
            value = type_convert<double>(static_cast<const T*>(data())[index]);
        });
        return value;
    }
    void set(long_index_t index, double value) {
        core::with_type(type_, [&]<class T>(std::type_identity<T>) {
            static_cast<T*>(data())[index] = round_to<T>(value);
        });
    }
    void set_bits(long_index_t index, std::uint64_t bits) {
        std::memcpy(&bytes_[index * element_bytes()], &bits, element_bytes());
    }

    bool operator==(const HostElements&) const = default;

    /// Whether every element has the bits that `expected` has there, or both are NaN.
    testing::AssertionResult equals(const HostElements& expected) const {
        const long_index_t bytes = element_bytes();
        for (long_index_t i = 0; i < size(); ++i) {
            if (std::memcmp(&bytes_[i * bytes], &expected.bytes_[i * bytes], bytes) == 0) continue;
            if (std::isnan((*this)[i]) && std::isnan(expected[i])) continue;
            return testing::AssertionFailure()
                   << "element " << i << " is " << (*this)[i] << ", not " << expected[i];
        }
        return testing::AssertionSuccess();
    }

  protected:
    long_index_t element_bytes() const { return core::facts_of(type_).bytes; }

  private:
    /// Far from 0 in every type, and never NaN.
    static constexpr std::byte kGuard{0x6B};

    core::ElementType type_;
    std::vector<std::byte> bytes_;
};

}  // namespace ck::test

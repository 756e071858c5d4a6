#include "support/number_type.hpp"

namespace ck::test {
namespace {

#ifdef CK_ENABLE_FP16
constexpr bool kF16Built = true;
#else
constexpr bool kF16Built = false;
#endif
#ifdef CK_ENABLE_BF16
constexpr bool kBf16Built = true;
#else
constexpr bool kBf16Built = false;
#endif

template <class Format>
NumberType describe(const char* name, bool built) {
    std::vector<float> values(1 << 16);
    for (unsigned code = 0; code < values.size(); ++code) {
        values[code] = float_format::decode<Format>(code);
    }
    return {name, built,
            [](double value) { return static_cast<Code>(float_format::encode<Format>(value)); },
            std::move(values)};
}

}  // namespace

const NumberType& f16() {
    static const NumberType kType = describe<float_format::F16>("f16", kF16Built);
    return kType;
}

const NumberType& bf16() {
    static const NumberType kType = describe<float_format::BF16>("bf16", kBf16Built);
    return kType;
}

}  // namespace ck::test

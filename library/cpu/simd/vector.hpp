// Vectors of sums, and their loads and stores from every element type. The guard below lets this
// file in once for each instruction set.
#if defined(CK_CPU_SIMD_VECTOR_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef CK_CPU_SIMD_VECTOR_HPP
#undef CK_CPU_SIMD_VECTOR_HPP
#else
#define CK_CPU_SIMD_VECTOR_HPP
#endif

#include <hwy/highway.h>

#include "ck/utility/type_convert.hpp"
#include "cpu/routines.hpp"

/// Arrays of vectors stay in registers only if every loop over them is unrolled. With a
/// sanitizer's check on every access, that only multiplies the build time.
#if HWY_IS_ASAN || defined(__SANITIZE_ADDRESS__)
#define CK_UNROLL_FULLY _Pragma("GCC unroll 1")
#else
#define CK_UNROLL_FULLY _Pragma("GCC unroll 32")
#endif

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Sum>
using Tag = hn::ScalableTag<Sum>;
template <class Sum>
using Vector = hn::Vec<Tag<Sum>>;
template <class Sum>
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag<Sum>()));

/// A tile of sums takes three quarters of the 32 or 16 vector registers.
inline constexpr int kTileRows = 6;
inline constexpr int kTileVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;
template <class Sum>
inline constexpr int kTileColumns = kTileVectors * kLanes<Sum>;

/// Where Highway has no instruction for f16, its version 1.0 truncates, and loses infinity and NaN.
inline constexpr bool kHasF16Instructions = HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;

/// Whether a masked load or store leaves the memory behind its other lanes alone.
inline constexpr bool kHasMaskedMemory = HWY_TARGET == HWY_AVX3 && !HWY_MEM_OPS_MIGHT_FAULT;

/// The bits of one vector's worth of `T`.
template <class T>
using Code = hwy::UnsignedFromSize<sizeof(T)>;
template <class T>
using CodeTag = hn::Rebind<Code<T>, Tag<SumOf<T>>>;
template <class T>
using Codes = hn::Vec<CodeTag<T>>;

/// In plain arithmetic: the compiler's own conversion is a slow call, and this is in inner loops.
HWY_INLINE Vector<float> decode_f16(Vector<std::int32_t> codes) {
    using F16 = float_format::F16;
    const Tag<float> floats;
    const Tag<std::int32_t> words;
    const auto magnitude = hn::And(codes, hn::Set(words, F16::kSign - 1));
    const auto finite = hn::Lt(magnitude, hn::Set(words, F16::kInfinity));
    // Moves the exponent to f32's bias, or from all ones to all ones.
    const auto shift = hn::IfThenElse(finite, hn::Set(words, (127 - F16::kBias) << 23),
                                      hn::Set(words, (255 - 31) << 23));
    const auto normal = hn::Add(hn::ShiftLeft<23 - F16::kMantissaBits>(magnitude), shift);
    const auto subnormal = hn::Mul(hn::ConvertTo(floats, magnitude), hn::Set(floats, 0x1p-24F));
    const auto bits = hn::IfThenElse(hn::Lt(magnitude, hn::Set(words, F16::kMinNormal)),
                                     hn::BitCast(words, subnormal), normal);
    return hn::BitCast(floats, hn::Or(bits, hn::ShiftLeft<16>(hn::Xor(codes, magnitude))));
}

template <class T, class Sum = SumOf<T>>
HWY_INLINE Vector<Sum> decode(Codes<T> codes) {
    const Tag<Sum> tag;
    if constexpr (std::is_same_v<T, Sum>) {
        return hn::BitCast(tag, codes);
    } else if constexpr (std::is_same_v<T, bhalf_t>) {
        return hn::BitCast(tag, hn::ShiftLeft<16>(hn::PromoteTo(CodeTag<Sum>(), codes)));
    } else if constexpr (kHasF16Instructions) {
        static_assert(std::is_same_v<T, half_t>);
        return hn::PromoteTo(tag, hn::BitCast(hn::Rebind<hwy::float16_t, Tag<Sum>>(), codes));
    } else {
        return decode_f16(hn::PromoteTo(hn::RebindToSigned<Tag<Sum>>(), codes));
    }
}

/// Rounds as `round_to` does.
template <class T, class Sum = SumOf<T>>
HWY_INLINE Codes<T> encode(Vector<SumOf<T>> vector) {
    const Tag<Sum> tag;
    if constexpr (std::is_same_v<T, Sum>) {
        return hn::BitCast(CodeTag<T>(), vector);
    } else if constexpr (std::is_same_v<T, bhalf_t>) {
        const CodeTag<Sum> words;
        const auto bits =
            hn::BitCast(words, hn::IfThenElse(hn::Eq(vector, vector), vector, hn::Set(tag, NAN)));
        const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 1));
        const auto rounded =
            hn::ShiftRight<16>(hn::Add(hn::Add(bits, hn::Set(words, 0x7FFF)), odd));
        return hn::DemoteTo(CodeTag<T>(), hn::BitCast(hn::RebindToSigned<Tag<Sum>>(), rounded));
    } else if constexpr (std::is_same_v<T, half_t> && kHasF16Instructions) {
        return hn::BitCast(CodeTag<T>(),
                           hn::DemoteTo(hn::Rebind<hwy::float16_t, Tag<Sum>>(), vector));
    } else {
        Sum values[kLanes<Sum>];
        Code<T> bits[kLanes<Sum>];
        hn::StoreU(vector, tag, values);
        for (int i = 0; i < kLanes<Sum>; ++i) bits[i] = bit_cast<Code<T>>(round_to<T>(values[i]));
        return hn::LoadU(CodeTag<T>(), bits);
    }
}

template <class T>
HWY_INLINE Vector<SumOf<T>> load(const T* from) {
    if constexpr (std::is_same_v<T, SumOf<T>>) {
        return hn::LoadU(Tag<T>(), from);
    } else {
        return decode<T>(hn::LoadU(CodeTag<T>(), reinterpret_cast<const Code<T>*>(from)));
    }
}

template <class T>
HWY_INLINE void store(Vector<SumOf<T>> vector, T* to) {
    if constexpr (std::is_same_v<T, SumOf<T>>) {
        hn::StoreU(vector, Tag<T>(), to);
    } else {
        hn::StoreU(encode<T>(vector), CodeTag<T>(), reinterpret_cast<Code<T>*>(to));
    }
}

template <class T>
HWY_NOINLINE Vector<SumOf<T>> gather(const T* from, long_index_t stride, int count) {
    Code<T> bits[kLanes<SumOf<T>>]{};
    for (int i = 0; i < count; ++i) bits[i] = bit_cast<Code<T>>(from[i * stride]);
    return decode<T>(hn::LoadU(CodeTag<T>(), bits));
}

template <class T>
HWY_NOINLINE void scatter(Vector<SumOf<T>> vector, T* to, long_index_t stride, int count) {
    Code<T> bits[kLanes<SumOf<T>>];
    hn::StoreU(encode<T>(vector), CodeTag<T>(), bits);
    for (int i = 0; i < count; ++i) to[i * stride] = bit_cast<T>(bits[i]);
}

/// Up to `count` lanes from elements `stride` apart, and zeros in the rest. No other is read.
template <class T>
HWY_INLINE Vector<SumOf<T>> load(const T* from, long_index_t stride, int count) {
    constexpr int kAll = kLanes<SumOf<T>>;
    const CodeTag<T> tag;
    const auto* codes = reinterpret_cast<const Code<T>*>(from);
    if (count >= kAll && stride == 1) return load(from);
    if (count >= kAll && stride == 0) return decode<T>(hn::Set(tag, bit_cast<Code<T>>(*from)));
    if constexpr (kHasMaskedMemory) {
        if (stride == 1) return decode<T>(hn::MaskedLoad(hn::FirstN(tag, count), tag, codes));
    }
    return gather(from, stride, std::min(count, kAll));
}

/// Writes up to `count` lanes to elements `stride` apart.
template <class T>
HWY_INLINE void store(Vector<SumOf<T>> vector, T* to, long_index_t stride, int count) {
    constexpr int kAll = kLanes<SumOf<T>>;
    const CodeTag<T> tag;
    auto* codes = reinterpret_cast<Code<T>*>(to);
    if (count >= kAll && stride == 1) return store(vector, to);
    if constexpr (kHasMaskedMemory) {
        if (stride == 1) {
            return hn::BlendedStore(encode<T>(vector), hn::FirstN(tag, count), tag, codes);
        }
    }
    scatter(vector, to, stride, std::min(count, kAll));
}

/// The even lanes, or the odd lanes, of `low` and then of `high`.
template <class Sum>
HWY_INLINE Vector<Sum> even_lanes(Vector<Sum> low, [[maybe_unused]] Vector<Sum> high) {
#if HWY_TARGET == HWY_SCALAR
    return low;
#else
    return hn::ConcatEven(Tag<Sum>(), high, low);
#endif
}

template <class Sum>
HWY_INLINE Vector<Sum> odd_lanes([[maybe_unused]] Vector<Sum> low, Vector<Sum> high) {
#if HWY_TARGET == HWY_SCALAR
    return high;
#else
    return hn::ConcatOdd(Tag<Sum>(), high, low);
#endif
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Vectors of sums, and their loads and stores from every element type. The guard below lets this
// file in once for each instruction set.
#if defined(CK_CPU_VECTOR_SIMD_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef CK_CPU_VECTOR_SIMD_HPP
#undef CK_CPU_VECTOR_SIMD_HPP
#else
#define CK_CPU_VECTOR_SIMD_HPP
#endif

#include <hwy/highway.h>

#include <bit>

#include "ck/utility/type_convert.hpp"
#include "cpu/blocks.hpp"

/// Arrays of vectors stay in registers only if every loop over them is unrolled. With a
/// sanitizer's check on every access, that only multiplies the build time.
#if HWY_IS_ASAN || defined(__SANITIZE_ADDRESS__)
#define CK_UNROLL_FULLY _Pragma("GCC unroll 1")
#else
#define CK_UNROLL_FULLY _Pragma("GCC unroll 32")
#endif
/// For a loop that is rarely hot, and would only add build time.
#define CK_KEEP_LOOP _Pragma("GCC unroll 1")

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

/// Where Highway has no instruction for a conversion, its version 1.0 rounds wrongly, and loses
/// f16's infinity and NaN.
inline constexpr bool kHasConversions = HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;

/// Whether `Max` and `Min` give their second operand if either is NaN, as x86's instructions do.
inline constexpr bool kMaxKeepsSecondNan = HWY_ARCH_X86 && kHasConversions;

/// Whether a masked load or store leaves the memory behind its other lanes alone.
inline constexpr bool kHasMaskedMemory = HWY_TARGET == HWY_AVX3 && !HWY_MEM_OPS_MIGHT_FAULT;

/// The bits of one vector's worth of `T`.
template <class T>
using Code = hwy::UnsignedFromSize<sizeof(T)>;
template <class T>
using CodeTag = hn::Rebind<Code<T>, Tag<SumOf<T>>>;
template <class T>
using Codes = hn::Vec<CodeTag<T>>;

using Words = Vector<std::int32_t>;

HWY_INLINE Words words_of(std::int32_t value) { return hn::Set(Tag<std::int32_t>(), value); }

/// Calls `body.operator()<T>()`, where T is `type`, if that is one of `Ts`. Returns whether it is.
template <class... Ts, class Body>
HWY_INLINE bool with_one_of(core::ElementType type, const Body& body) {
    return ((type == core::kElementType<Ts> && (body.template operator()<Ts>(), true)) || ...);
}

/// The fields of an f32.
inline constexpr int kMantissaBits = 23;
inline constexpr int kBias = 127;
inline constexpr int kInfinity = 0x7F800000;

constexpr float power_of_two(int exponent) {
    return std::bit_cast<float>((exponent + kBias) << kMantissaBits);
}

/// As `float_format::decode`, which is far too slow for an inner loop.
template <class F>
HWY_INLINE Vector<float> decode_format(Words codes) {
    const Tag<float> floats;
    const Words magnitude = hn::And(codes, words_of(F::kSign - 1));
    const Words normal = hn::Add(hn::ShiftLeft<kMantissaBits - F::kMantissaBits>(magnitude),
                                 words_of((kBias - F::kBias) << kMantissaBits));
    const auto subnormal = hn::Mul(hn::ConvertTo(floats, magnitude),
                                   hn::Set(floats, power_of_two(1 - F::kBias - F::kMantissaBits)));
    Words bits = hn::IfThenElse(hn::Lt(magnitude, words_of(F::kMinNormal)),
                                hn::BitCast(Tag<std::int32_t>(), subnormal), normal);
    if constexpr (F::kNaN == F::kSign) {
        bits = hn::IfThenElse(hn::Eq(codes, words_of(F::kNaN)), words_of(-1), bits);
    } else {
        // The mantissa then tells infinity from NaN.
        bits = hn::IfThenElse(hn::Gt(magnitude, words_of(F::kMax)),
                              hn::Or(bits, words_of(kInfinity)), bits);
    }
    const Words sign = hn::ShiftLeft<std::countl_zero(F::kSign)>(hn::Xor(codes, magnitude));
    return hn::BitCast(floats, hn::Or(bits, sign));
}

/// Drops the lowest `kBits`, to nearest even.
template <int kBits, class V>
HWY_INLINE V round_off(V bits) {
    const hn::DFromV<V> tag;
    const V odd = hn::And(hn::ShiftRight<kBits>(bits), hn::Set(tag, 1));
    return hn::ShiftRight<kBits>(hn::Add(hn::Add(bits, hn::Set(tag, (1 << (kBits - 1)) - 1)), odd));
}

/// As `float_format::encode`.
template <class F>
HWY_INLINE Words encode_format(Vector<float> values) {
    const Tag<float> floats;
    const Tag<std::int32_t> words;
    constexpr int kDropped = kMantissaBits - F::kMantissaBits;
    const Words magnitude = hn::BitCast(words, hn::Abs(values));
    const Words normal =
        hn::Sub(round_off<kDropped>(magnitude), words_of((kBias - F::kBias) << F::kMantissaBits));
    // The last place of this number is the format's least step, so adding it rounds.
    const auto rounder = hn::Set(floats, power_of_two(1 - F::kBias + kDropped));
    const Words subnormal =
        hn::Sub(hn::BitCast(words, hn::Add(hn::Abs(values), rounder)), hn::BitCast(words, rounder));
    const auto is_small = hn::Lt(magnitude, words_of((1 - F::kBias + kBias) << kMantissaBits));
    Words code = hn::IfThenElse(is_small, subnormal, hn::Min(normal, words_of(F::kOverflow)));
    if constexpr (F::kInfinity != 0) {
        code = hn::IfThenElse(hn::Eq(magnitude, words_of(kInfinity)), words_of(F::kInfinity), code);
    }
    Words sign = hn::And(hn::ShiftRight<31>(hn::BitCast(words, values)), words_of(F::kSign));
    if constexpr (F::kNaN == F::kSign) sign = hn::IfThenZeroElse(hn::Eq(code, words_of(0)), sign);
    return hn::IfThenElse(hn::Gt(magnitude, words_of(kInfinity)), words_of(F::kNaN),
                          hn::Or(code, sign));
}

/// For i8 and i32.
template <class T>
HWY_INLINE Words decode_integers(Codes<T> codes) {
    const auto values = hn::BitCast(hn::RebindToSigned<CodeTag<T>>(), codes);
    if constexpr (is_same_v<T, std::int32_t>) {
        return values;
    } else {
        return hn::PromoteTo(Tag<std::int32_t>(), values);
    }
}

template <class T, class Sum = SumOf<T>>
HWY_INLINE Vector<Sum> decode(Codes<T> codes) {
    const Tag<Sum> tag;
    if constexpr (is_same_v<T, Sum>) {
        return hn::BitCast(tag, codes);
    } else if constexpr (is_same_v<T, bhalf_t>) {
        return hn::BitCast(tag, hn::ShiftLeft<16>(hn::PromoteTo(CodeTag<Sum>(), codes)));
    } else if constexpr (std::is_integral_v<T>) {
        return hn::ConvertTo(tag, decode_integers<T>(codes));
    } else if constexpr (is_float8_v<T>) {
        return decode_format<typename T::Format>(hn::PromoteTo(Tag<std::int32_t>(), codes));
    } else if constexpr (kHasConversions) {
        static_assert(is_same_v<T, half_t>);
        return hn::PromoteTo(tag, hn::BitCast(hn::Rebind<hwy::float16_t, Tag<Sum>>(), codes));
    } else {
        return decode_format<float_format::F16>(hn::PromoteTo(Tag<std::int32_t>(), codes));
    }
}

/// Rounds as `round_to` does.
template <class T, class Sum = SumOf<T>>
HWY_INLINE Codes<T> encode(Vector<SumOf<T>> vector) {
    const Tag<Sum> tag;
    const CodeTag<T> codes;
    if constexpr (is_same_v<T, Sum>) {
        return hn::BitCast(codes, vector);
    } else if constexpr (is_same_v<T, bhalf_t>) {
        const auto bits = hn::BitCast(
            CodeTag<Sum>(), hn::IfThenElse(hn::Eq(vector, vector), vector, hn::Set(tag, NAN)));
        return hn::DemoteTo(codes, hn::BitCast(Tag<std::int32_t>(), round_off<16>(bits)));
    } else if constexpr (is_float8_v<T>) {
        return hn::DemoteTo(codes, encode_format<typename T::Format>(vector));
    } else if constexpr (!kHasConversions) {
        Sum values[kLanes<Sum>];
        Code<T> bits[kLanes<Sum>];
        hn::StoreU(vector, tag, values);
        for (int i = 0; i < kLanes<Sum>; ++i) bits[i] = bit_cast<Code<T>>(round_to<T>(values[i]));
        return hn::LoadU(codes, bits);
    } else if constexpr (is_same_v<T, half_t>) {
        return hn::BitCast(codes, hn::DemoteTo(hn::Rebind<hwy::float16_t, Tag<Sum>>(), vector));
    } else {
        const Words nearest = hn::NearestInt(hn::IfThenElseZero(hn::Eq(vector, vector), vector));
        if constexpr (is_same_v<T, std::int32_t>) {
            return hn::BitCast(codes, nearest);
        } else {
            return hn::BitCast(codes, hn::DemoteTo(hn::RebindToSigned<CodeTag<T>>(), nearest));
        }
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
HWY_NOINLINE Codes<T> gather(const T* from, long_index_t stride, int count) {
    Code<T> bits[kLanes<SumOf<T>>]{};
    for (int i = 0; i < count; ++i) bits[i] = bit_cast<Code<T>>(from[i * stride]);
    return hn::LoadU(CodeTag<T>(), bits);
}

template <class T>
HWY_NOINLINE void scatter(Codes<T> codes, T* to, long_index_t stride, int count) {
    Code<T> bits[kLanes<SumOf<T>>];
    hn::StoreU(codes, CodeTag<T>(), bits);
    for (int i = 0; i < count; ++i) to[i * stride] = bit_cast<T>(bits[i]);
}

/// Up to `count` lanes from elements `stride` apart, and zeros in the rest. No other is read.
template <class T>
HWY_INLINE Codes<T> load_codes(const T* from, long_index_t stride, int count) {
    constexpr int kAll = kLanes<SumOf<T>>;
    const CodeTag<T> tag;
    const auto* codes = reinterpret_cast<const Code<T>*>(from);
    if (count >= kAll && stride == 1) return hn::LoadU(tag, codes);
    if (count >= kAll && stride == 0) return hn::Set(tag, bit_cast<Code<T>>(*from));
    if constexpr (kHasMaskedMemory) {
        if (stride == 1) return hn::MaskedLoad(hn::FirstN(tag, count), tag, codes);
    }
    return gather(from, stride, std::min(count, kAll));
}

template <class T>
HWY_INLINE Vector<SumOf<T>> load(const T* from, long_index_t stride, int count) {
    return decode<T>(load_codes(from, stride, count));
}

/// As `load`, for an i8 or i32 that stays an integer.
template <class T>
HWY_INLINE Vector<Integer> load_integers(const T* from, long_index_t stride, int count) {
    return hn::BitCast(Tag<Integer>(), decode_integers<T>(load_codes(from, stride, count)));
}

/// Writes up to `count` lanes to elements `stride` apart.
template <class T>
HWY_INLINE void store_codes(Codes<T> bits, T* to, long_index_t stride, int count) {
    constexpr int kAll = kLanes<SumOf<T>>;
    const CodeTag<T> tag;
    auto* codes = reinterpret_cast<Code<T>*>(to);
    if (count >= kAll && stride == 1) return hn::StoreU(bits, tag, codes);
    if constexpr (kHasMaskedMemory) {
        if (stride == 1) return hn::BlendedStore(bits, hn::FirstN(tag, count), tag, codes);
    }
    scatter(bits, to, stride, std::min(count, kAll));
}

template <class T>
HWY_INLINE void store(Vector<SumOf<T>> vector, T* to, long_index_t stride, int count) {
    store_codes(encode<T>(vector), to, stride, count);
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

/// Each round moves one bit of a lane's index into its vector's index.
template <class Sum>
HWY_INLINE void transpose(Vector<Sum> (&square)[kLanes<Sum>]) {
    constexpr int kHalf = kLanes<Sum> / 2;
    CK_UNROLL_FULLY
    for (int bit = 1; bit < kLanes<Sum>; bit *= 2) {
        Vector<Sum> next[kLanes<Sum>];
        CK_UNROLL_FULLY
        for (int i = 0; i < kHalf; ++i) {
            next[i] = even_lanes<Sum>(square[2 * i], square[2 * i + 1]);
            next[kHalf + i] = odd_lanes<Sum>(square[2 * i], square[2 * i + 1]);
        }
        CK_UNROLL_FULLY
        for (int i = 0; i < kLanes<Sum>; ++i) square[i] = next[i];
    }
}

/// Writes the total of each vector's lanes, and junk up to the end of a vector. Each round merges
/// neighbouring lanes, and so fits two vectors into one.
template <class Sum, int kLanesLeft = kLanes<Sum>, int kCount, class Merge>
HWY_INLINE void merge_lanes(const Vector<Sum> (&vectors)[kCount], Sum* to, const Merge& merge) {
    if constexpr (kLanesLeft == 1) {
        CK_UNROLL_FULLY
        for (int i = 0; i < kCount; ++i) store(vectors[i], to + i * kLanes<Sum>);
    } else {
        constexpr int kPairs = (kCount + 1) / 2;
        Vector<Sum> pairs[kPairs];
        CK_UNROLL_FULLY
        for (int i = 0; i < kPairs; ++i) {
            const Vector<Sum> low = vectors[2 * i];
            const Vector<Sum> high = vectors[std::min(2 * i + 1, kCount - 1)];
            pairs[i] = merge(even_lanes<Sum>(low, high), odd_lanes<Sum>(low, high));
        }
        merge_lanes<Sum, kLanesLeft / 2>(pairs, to, merge);
    }
}

template <class Sum, int kCount>
HWY_INLINE void add_lanes(const Vector<Sum> (&vectors)[kCount], Sum* to) {
    merge_lanes(vectors, to, [](Vector<Sum> a, Vector<Sum> b) HWY_ATTR { return hn::Add(a, b); });
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

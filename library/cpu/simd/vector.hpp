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

/// Arrays of vectors stay in registers only if every loop over them is unrolled.
#define CK_UNROLL_FULLY _Pragma("GCC unroll 32")

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Sum>
using Tag = hn::ScalableTag<Sum>;
template <class Sum>
using Vector = hn::Vec<Tag<Sum>>;
template <class Sum>
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag<Sum>()));

/// Where Highway has no instruction for f16, its version 1.0 truncates, and loses infinity and NaN.
inline constexpr bool kHasF16Instructions = HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;

/// One vector's worth of `T`, widened.
template <class T>
HWY_INLINE Vector<SumOf<T>> load(const T* from) {
    using Sum = SumOf<T>;
    const Tag<Sum> tag;
    if constexpr (std::is_same_v<T, Sum>) {
        return hn::LoadU(tag, from);
    } else if constexpr (std::is_same_v<T, bhalf_t>) {
        const auto codes = hn::LoadU(hn::Rebind<T, Tag<Sum>>(), from);
        const auto bits = hn::PromoteTo(hn::RebindToUnsigned<Tag<Sum>>(), codes);
        return hn::BitCast(tag, hn::ShiftLeft<16>(bits));
    } else if constexpr (std::is_same_v<T, half_t> && kHasF16Instructions) {
        const hn::Rebind<hwy::float16_t, Tag<Sum>> halves;
        return hn::PromoteTo(tag, hn::LoadU(halves, reinterpret_cast<const hwy::float16_t*>(from)));
    } else {
        Sum values[kLanes<Sum>];
        for (int i = 0; i < kLanes<Sum>; ++i) values[i] = type_convert<Sum>(from[i]);
        return hn::LoadU(tag, values);
    }
}

/// Rounds as `round_to` does.
template <class T>
HWY_INLINE void store(Vector<SumOf<T>> vector, T* to) {
    using Sum = SumOf<T>;
    const Tag<Sum> tag;
    if constexpr (std::is_same_v<T, Sum>) {
        hn::StoreU(vector, tag, to);
    } else if constexpr (std::is_same_v<T, bhalf_t>) {
        const hn::RebindToUnsigned<Tag<Sum>> words;
        const hn::RebindToSigned<Tag<Sum>> signed_words;
        const hn::Rebind<T, Tag<Sum>> codes;
        const auto bits =
            hn::BitCast(words, hn::IfThenElse(hn::Eq(vector, vector), vector, hn::Set(tag, NAN)));
        const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 1));
        const auto rounded =
            hn::ShiftRight<16>(hn::Add(hn::Add(bits, hn::Set(words, 0x7FFF)), odd));
        hn::StoreU(hn::DemoteTo(codes, hn::BitCast(signed_words, rounded)), codes, to);
    } else if constexpr (std::is_same_v<T, half_t> && kHasF16Instructions) {
        const hn::Rebind<hwy::float16_t, Tag<Sum>> halves;
        hn::StoreU(hn::DemoteTo(halves, vector), halves, reinterpret_cast<hwy::float16_t*>(to));
    } else {
        Sum values[kLanes<Sum>];
        hn::StoreU(vector, tag, values);
        for (int i = 0; i < kLanes<Sum>; ++i) to[i] = round_to<T>(values[i]);
    }
}

/// Copies at most one vector's worth of elements, and touches no others.
template <class T>
HWY_INLINE void copy_some(const T* from, long_index_t from_stride, T* to, long_index_t to_stride,
                          int count) {
    for (int i = 0; i < count; ++i) to[i * to_stride] = from[i * from_stride];
}

/// The first `count` lanes from elements `stride` apart, and zeros in the others.
template <class T>
HWY_INLINE Vector<SumOf<T>> load(const T* from, long_index_t stride, int count) {
    constexpr int kCount = kLanes<SumOf<T>>;
    if (stride == 1 && count >= kCount) return load(from);
    T elements[kCount]{};
    copy_some(from, stride, elements, 1, std::min(count, kCount));
    return load(elements);
}

template <class T>
HWY_INLINE void store(Vector<SumOf<T>> vector, T* to, long_index_t stride, int count) {
    constexpr int kCount = kLanes<SumOf<T>>;
    if (stride == 1 && count >= kCount) return store(vector, to);
    T elements[kCount];
    store(vector, elements);
    copy_some(elements, 1, to, stride, std::min(count, kCount));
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

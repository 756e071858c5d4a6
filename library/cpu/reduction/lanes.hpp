// Loops over a piece of f32 in vectors. Included once for each instruction set.
#include "cpu/vector_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

using Floats = Vector<float>;
inline constexpr Tag<float> kTag{};
inline constexpr int kWidth = kLanes<float>;
/// The vectors whose totals do not wait for each other.
inline constexpr int kChains = 4;

struct AllLanes {
    static HWY_INLINE Floats get(const float* from) { return load(from); }
    static HWY_INLINE void put(Floats values, float* to) { store(values, to); }
    static HWY_INLINE Floats or_else(Floats values, Floats /*others*/) { return values; }
};
struct FirstLanes {
    int count;

    HWY_INLINE Floats get(const float* from) const { return load(from, 1, count); }
    HWY_INLINE void put(Floats values, float* to) const { store(values, to, 1, count); }
    HWY_INLINE Floats or_else(Floats values, Floats others) const {
        return hn::IfThenElse(hn::FirstN(kTag, count), values, others);
    }
};

/// Calls `use(index, lanes)`.
template <class Use>
HWY_INLINE void for_each_vector(int count, const Use& use, int first = 0) {
    CK_KEEP_LOOP
    for (; first + kWidth <= count; first += kWidth) use(first, AllLanes());
    if (first < count) use(first, FirstLanes{count - first});
}

/// Calls `use(index, lanes, chain)`.
template <class Use>
HWY_INLINE void in_chains(int count, const Use& use) {
    int first = 0;
    for (; first + kChains * kWidth <= count; first += kChains * kWidth) {
        CK_UNROLL_FULLY
        for (int chain = 0; chain < kChains; ++chain)
            use(first + chain * kWidth, AllLanes(), chain);
    }
    for_each_vector(count, [&](int i, auto lanes) HWY_ATTR { use(i, lanes, 0); }, first);
}

/// The compiler keeps the lanes in their registers.
template <class Function>
HWY_INLINE Floats in_each_lane(Floats values, Floats others, const Function& function) {
    HWY_ALIGN float lanes[kWidth];
    HWY_ALIGN float other_lanes[kWidth];
    hn::Store(values, kTag, lanes);
    hn::Store(others, kTag, other_lanes);
#pragma omp simd
    for (int i = 0; i < kWidth; ++i) lanes[i] = function(lanes[i], other_lanes[i]);
    return hn::Load(kTag, lanes);
}

template <class Function>
HWY_INLINE Floats in_each_lane(Floats values, const Function& function) {
    return in_each_lane(values, values,
                        [&](float x, float /*same*/) HWY_ATTR { return function(x); });
}

/// What follows a piece is mostly the next, and memory has nothing else to do meanwhile.
HWY_INLINE void fetch_early(const float* address) { __builtin_prefetch(address); }

/// A short row is normalised in less time than the next takes to arrive. The whole of a long one
/// would crowd the first cache.
HWY_INLINE int lead_for(int count) { return std::clamp(count, 512, 2048); }

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// Runs of any element type, which is a run-time value. Types of one size share their loads.
#pragma once

#include "core/with_type.hpp"
#include "gpu/epilogue/finish.hpp"

namespace ck::gpu {

/// Cuts `value` to an f32, whose last bit is set if any were lost. Rounding that to a type with at
/// least two bits fewer gives what rounding `value` would.
CK_DEVICE float rounded_to_odd(double value) {
    const auto nearest = static_cast<float>(value);
    const bool grew = fabs(double{nearest}) > fabs(value);
    const bool shrank = fabs(double{nearest}) < fabs(value);
    const std::uint32_t cut = bit_cast<std::uint32_t>(nearest) - (grew ? 1 : 0);
    return bit_cast<float>(cut | (grew || shrank ? 1 : 0));
}

/// `narrowed`, from f32 or f64 to any type.
template <class T, class Real>
CK_DEVICE Run<BitsOf<T>> rounded_run(const Real (&values)[kRunLength]) {
    if constexpr (is_same_v<Real, float> && sizeof(T) <= sizeof(float)) {
        return narrowed<T>(values);
    } else if constexpr (sizeof(T) < sizeof(float)) {
        float odd[kRunLength];
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) odd[i] = rounded_to_odd(values[i]);
        return narrowed<T>(odd);
    } else {
        Run<BitsOf<T>> run{};
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i)
            run.set(i, bit_cast<BitsOf<T>>(round_to<T>(values[i])));
        return run;
    }
}

/// What a `core::Copy` may do to values on their way.
template <class Real>
CK_DEVICE void round_and_negate(core::ElementType through, bool negated,
                                Real (&values)[kRunLength]) {
    if (through != core::ElementType::Other) {
        core::with_type(through, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
            widen<T>(rounded_run<T>(values), values);
        });
    }
    if (negated) {
        CK_UNROLL
        for (Real& value : values) value = -value;
    }
}

/// How many elements lie between the start of a chunk and `address`.
template <class Bits>
CK_DEVICE int lead_of(const Bits* address) {
    return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % kChunkBytes / sizeof(Bits));
}

/// `prefetch` for threads that take neighbouring pieces. It takes long for each lane, so only the
/// piece that starts a sector of the cache asks for it.
CK_DEVICE void prefetch_piece(const void* piece, unsigned bytes) {
    constexpr unsigned kSectorBytes = 32;
    if (reinterpret_cast<std::uintptr_t>(piece) % kSectorBytes < bytes) prefetch(piece);
}

/// A whole, contiguous run that is aligned only as its elements are. Eight of 16 bits take five
/// loads.
template <int kLength, class Bits>
CK_DEVICE Run<Bits, kLength> load_misaligned(const Bits* source) {
    if constexpr (sizeof(Bits) == 2 && kLength == kRunLength) {
        const bool is_odd = !is_aligned(source, sizeof(std::uint32_t));
        const Bits* even = source - (is_odd ? 1 : 0);
        std::uint32_t words[5]{};
        std::uint32_t first = 0;
        if (is_odd) first = load_global<Bits>(even + 1);
        if (!is_odd) words[0] = load_global<std::uint32_t>(even);
        CK_UNROLL
        for (std::ptrdiff_t i = 1; i < 4; ++i) words[i] = load_global<std::uint32_t>(even + 2 * i);
        if (is_odd) words[4] = load_global<Bits>(even + kRunLength);
        words[0] |= first << 16;
        Run<Bits> run;
        CK_UNROLL
        for (int i = 0; i < 4; ++i)
            run.words[i] = (std::uint64_t{words[i + 1]} << 32 | words[i]) >> (is_odd ? 16 : 0);
        return run;
    } else {
        return Run<Bits, kLength>::load(source, 1, kLength, Access::Elements);
    }
}

/// `core::with_type` for a `type` that is as large as `Bits`.
template <class Bits, class Use>
CK_DEVICE void with_type_of_size(core::ElementType type, const Use& use) {
    core::with_type(type, [&]<class T>(std::type_identity<T> tag) CK_INLINE_LAMBDA {
        if constexpr (sizeof(T) == sizeof(Bits)) use(tag);
    });
}

inline bool is_hot(core::ElementType type) {
    using enum core::ElementType;
    return type == F16 || type == BF16 || type == F32;
}

/// Calls `use(bits)` with an unsigned number as large as `type`, which `is_hot`.
template <class Use>
CK_DEVICE void with_hot_bits(core::ElementType type, const Use& use) {
    type == core::ElementType::F32 ? use(std::uint32_t{}) : use(std::uint16_t{});
}

/// `with_type_of_size` for such a type, with one branch at most.
template <class Bits, class Use>
CK_DEVICE void with_hot_type(core::ElementType type, const Use& use) {
    if constexpr (sizeof(Bits) == sizeof(float)) {
        use(std::type_identity<float>());
    } else {
        type == core::ElementType::F16 ? use(std::type_identity<half_t>())
                                       : use(std::type_identity<bhalf_t>());
    }
}

/// `widen` for such a type, and for runs of any length.
template <class Bits, int kLength>
CK_DEVICE void widen_hot(core::ElementType type, const Run<Bits, kLength>& run, float* values) {
    with_hot_type<Bits>(type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
        CK_UNROLL
        for (int i = 0; i < kLength; ++i) values[i] = type_convert<float>(bit_cast<T>(run[i]));
    });
}

/// `narrowed` likewise.
template <class Bits, int kLength>
CK_DEVICE Run<Bits, kLength> narrowed_hot(core::ElementType type, const float* values) {
    float padded[kRunLength]{};
    CK_UNROLL
    for (int i = 0; i < kLength; ++i) padded[i] = values[i];
    Run<Bits, kLength> run;
    with_hot_type<Bits>(type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
        const Run<Bits> whole = narrowed<T>(padded);
        CK_UNROLL
        for (int i = 0; i < run.kWords; ++i) run.words[i] = whole.words[i];
    });
    return run;
}

/// For an epilogue that reads no operand.
template <core::StepSet kSet = core::StepSet::Matmul, int kCount>
CK_DEVICE void apply_after(const core::Epilogue& after, float (&values)[kCount]) {
    CK_NO_UNROLL
    for (int index = 0; index < after.count; ++index) {
        const core::Step step = after.steps[index];
        if (core::reads_operand(step.kind)) continue;
        core::apply_any_step<FastMath, kSet>(step, values, [](float* d) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int i = 0; i < kCount; ++i) d[i] = 0;
        });
    }
}

}  // namespace ck::gpu

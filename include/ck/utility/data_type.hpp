// The element types of tensors, and their limits.
#pragma once

#include "ck/ck.hpp"
#include "ck/utility/float_format.hpp"

namespace ck {

#ifdef __CUDACC__
using half_t = __half;  // nvcc cannot compile _Float16 in device code.
#else
using half_t = _Float16;
#endif

/// The raw bits of a bfloat16. Casts and `+` are integer operations: use `type_convert`.
using bhalf_t = unsigned short;

/// The raw bits of an 8-bit float. Use `type_convert` for its value.
template <class F>
struct Float8 {
    using Format = F;
    std::uint8_t data;

    __host__ __device__ constexpr bool operator==(Float8 other) const { return data == other.data; }
    __host__ __device__ constexpr bool operator!=(Float8 other) const { return data != other.data; }
};

using f8_ocp_t = Float8<float_format::E4M3Ocp>;
using bf8_ocp_t = Float8<float_format::E5M2Ocp>;
using f8_fnuz_t = Float8<float_format::E4M3Fnuz>;
using bf8_fnuz_t = Float8<float_format::E5M2Fnuz>;

// f8_t and bf8_t are the pair that the build's GPU computes in.
#if CK_USE_OCP_FP8
#define CK_FP8_TYPE_OCP 1
#define CK_FP8_TYPE_FNUZ 0
using f8_t = f8_ocp_t;
using bf8_t = bf8_ocp_t;
#else
#define CK_FP8_TYPE_OCP 0
#define CK_FP8_TYPE_FNUZ 1
using f8_t = f8_fnuz_t;
using bf8_t = bf8_fnuz_t;
#endif

/// Sixteen bfloat16s. Some clients name it as an element type; it has no instances.
struct alignas(32) bhalf16_t {
    bhalf_t data[16];
};

template <class T>
inline constexpr bool is_float8_v = false;
template <class F>
inline constexpr bool is_float8_v<Float8<F>> = true;

/// As std::numeric_limits, for every element type: `Min` is the smallest positive normal value.
template <class T>
struct NumericLimits {
    __host__ __device__ static constexpr T Min() { return kMin; }
    __host__ __device__ static constexpr T Max() { return kMax; }
    __host__ __device__ static constexpr T Lowest() { return kLowest; }
    __host__ __device__ static constexpr T QuietNaN() { return kQuietNaN; }
    __host__ __device__ static constexpr T Infinity() { return kInfinity; }

  private:
    // Constants, because nvcc lets no device function call std::numeric_limits.
    static constexpr T kMin = std::numeric_limits<T>::min();
    static constexpr T kMax = std::numeric_limits<T>::max();
    static constexpr T kLowest = std::numeric_limits<T>::lowest();
    static constexpr T kQuietNaN = std::numeric_limits<T>::quiet_NaN();
    static constexpr T kInfinity = std::numeric_limits<T>::infinity();
};

namespace float_format {

template <class T, class F>
struct Limits {
    __host__ __device__ static constexpr T Min() { return from_code(F::kMinNormal); }
    __host__ __device__ static constexpr T Max() { return from_code(F::kMax); }
    __host__ __device__ static constexpr T Lowest() { return from_code(F::kSign | F::kMax); }
    __host__ __device__ static constexpr T QuietNaN() { return from_code(F::kNaN); }
    __host__ __device__ static constexpr T Infinity() {
        static_assert(F::kInfinity != 0, "this format has no infinity");
        return from_code(F::kInfinity);
    }

  private:
    __host__ __device__ static constexpr T from_code(unsigned code) {
        using Code = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;
        return bit_cast<T>(static_cast<Code>(code));
    }
};

}  // namespace float_format

template <>
struct NumericLimits<half_t> : float_format::Limits<half_t, float_format::F16> {};
template <>
struct NumericLimits<bhalf_t> : float_format::Limits<bhalf_t, float_format::BF16> {};
template <class F>
struct NumericLimits<Float8<F>> : float_format::Limits<Float8<F>, F> {};

}  // namespace ck

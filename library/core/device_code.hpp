// The keywords of the kernels' device code.
#pragma once

#include "ck/ck.hpp"

// CK_DEVICE is CK_INLINE for the device alone, and CK_NO_UNROLL the opposite of CK_UNROLL.
#ifdef CK_BACKEND_EMULATOR
#define CK_DEVICE inline
#define CK_INLINE_LAMBDA
#define CK_NO_UNROLL
#define CK_UNROLL_FOURFOLD
#else
#define CK_DEVICE __device__ inline __attribute__((always_inline))
#define CK_INLINE_LAMBDA __attribute__((always_inline))
#define CK_NO_UNROLL _Pragma("unroll 1")
#define CK_UNROLL_FOURFOLD _Pragma("unroll 4")
#endif

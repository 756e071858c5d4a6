// What a portable kernel needs from its compiler and runtime. Each platform gives:
//
//   Lds                    the block's shared memory, read and written at byte offsets
//   load_global, store_global    of up to 16 bytes; see `Figures::wide_alignment`
//   thread_index()         within the block
//   barrier()              waits for the block, and orders its LDS accesses
//   fast_exp2, fast_reciprocal
//   kRoundsInHardware<T, Value>  whether it has `rounded_word<T>(values)`, which fills 32 bits
//   launch_kernel(kernel, blocks, launch), kMaxArgumentBytes
//
// A kernel is a struct of its arguments, with the constants kThreads, kLdsBytes and kResidentBlocks
// (how many blocks a compute unit must be able to hold), and a member
// `template <class Chip> void run(long_index_t block, Lds lds) const`. A short pass over memory
// also has a true kIsPass. NVIDIA's compiler is then held to its resident blocks too, and from
// sm_90 on its launch overlaps the kernels before and after it.
#pragma once

#include "ck/config.h"

#ifdef CK_BACKEND_EMULATOR
#include "emulator/platform.hpp"
#else
#include "gpu/platform/hardware.hpp"
#endif

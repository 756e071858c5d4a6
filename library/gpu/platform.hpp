// What a portable kernel needs from its compiler and runtime. Each platform gives:
//
//   Lds                    the block's shared memory, read and written at byte offsets
//   load_global, store_global    of up to 16 bytes; see `Figures::wide_alignment`
//   as_constant(table)     for a table in global memory that no thread writes
//   pin(value)             on AMD, has it computed here, and hides what it is from the compiler
//   thread_index()         within the block
//   barrier()              waits for the block, and orders its LDS accesses
//   swap_lanes(word, distance)   the word of the lane whose index differs by that bit, below 32
//   prefetch(address)      asks for a line of global memory in the L2 cache, where that can be done
//   await_turn()           waits until the previous kernel in the stream has ended
//   admit_next()           lets the next kernel's blocks arrive, once all blocks have called it
//   fast_exp2, fast_reciprocal, fast_rsqrt
//   max_or_nan(a, b)       the larger, or a NaN if either is one
//   kRoundsInHardware<T, Value>  whether it has `rounded_word<T>(values)`, which fills 32 bits
//   launch_kernel(kernel, blocks, launch[, BlockShape]), kMaxArgumentBytes
//
// A kernel is a struct of its arguments, with the constants kThreads, kLdsBytes and kResidentBlocks
// (how many blocks a compute unit must be able to hold), and a member
// `template <class Chip> void run(long_index_t block, Lds lds) const`. A short pass over memory
// also has a true kIsPass. NVIDIA's compiler is then held to its resident blocks too, and from
// sm_90 on its launch overlaps the kernels before and after it.
// Its `warm_up(block)`, if it has one, runs before the previous kernel has ended, and may only
// prefetch.
// A kernel with a true kTakesOwnTurn overlaps likewise, and until it calls `await_turn` may only
// compute and prefetch.
// Another kernel may hold that compiler to a number of its own on sm_90, kSm90Blocks.
#pragma once

#include "ck/config.h"

#ifdef CK_BACKEND_EMULATOR
#include "emulator/platform.hpp"
#else
#include "gpu/platform/hardware.hpp"
#endif

// A chip layer is all that the kernels know of an architecture. Each presents its matrix
// instructions as one operation: a wave adds a 16 x kSliceK by kSliceK x 16 product to 16 x 16
// sums. In LDS both operands have rows along k, so a row of B there is a column of the sums.
//
//   kLanes               of a wave
//   kSliceK              the depth of that operation
//   kFragmentChunks      how many consecutive chunks of each operand a lane reads for it,
//   a_place, b_place     where in the 16 x kSliceK operand they start,
//   load_fragment        and the instruction that reads one
//   Sums, sum_place      a lane's share of the sums, and where each of them lies
//   multiply_add<T>      the operation
//   kMovesFirst          whether a slice's reads go before the last slice's product, into a second
//                        set of registers. If so, `keep_order` holds the compiler to that
//   uniform              tells the compiler that all lanes hold the same value
//   kCopiesToLds         whether it has the next three
//   start_copy           of a chunk, from global memory to LDS
//   await_copies<n>      ends a group of copies, and waits for all groups but the latest n
//   load_transposed_fragment    as `load_fragment`, but transposes each eight lanes' 8 x 8 elements
#pragma once

#include "ck/utility/data_type.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu {

inline constexpr int kFragmentRows = 16;

struct Place {
    int row;
    int column;
};

}  // namespace ck::gpu

// A chip layer is all that the kernels know of an architecture. It has:
//
//   kLanes               of a wave
//   uniform              tells the compiler that all lanes hold the same value
//   Multiplier<T>        how it multiplies factors of type T, or void if it cannot
//
// A multiplier presents the instructions for its type as one operation: a wave adds a 16 x kSliceK
// by kSliceK x 16 product to 16 x 16 sums. In LDS both operands have rows along k, so a row of B
// there is a column of the sums. Any order of k that A and B share gives the same sums, so a lane
// reads what lies together. Besides kLanes and uniform, a multiplier has:
//
//   kSliceK              the depth of that operation
//   Piece                consecutive elements along k, which a lane reads at once
//   kAPieces, kBPieces   how many pieces of each operand a lane reads,
//   a_place, b_place     where in the 16 x kSliceK operand each starts, which must be the place
//                        of piece 0 XOR that of lane 0,
//   load_piece           and the instruction that reads one
//   Sums, sum_place      a lane's share of the sums, and where each of them lies
//   multiply_add         the operation
//   kMovesFirst          whether a slice's reads go before the last slice's product, into a second
//                        set of registers. If so, `keep_order` holds the compiler to that
//   kHasSumPairs         whether a lane's sums 2i and 2i + 1 are neighbours in a row, and are wide
//                        enough to be written as they lie
//   kCopiesToLds         whether it has the next four
//   start_copy           of a chunk, from global memory to LDS
//   start_partial_copy   likewise, of its first bytes and then zeros
//   start_element_copy   of 4, 8 or 16 bytes likewise, or of zeros if the element does not exist
//   await_copies<n>      ends a group of copies, and waits for all groups but the latest n
//   kSquare              not 0 if it has `load_transposed_piece`, by which so many lanes together
//                        read a square of elements that lies with k and the rows exchanged
#pragma once

#include "ck/utility/data_type.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu {

inline constexpr int kFragmentRows = 16;

struct Place {
    int row;
    int column;
};

/// As `core::sum_type`.
template <class T>
using SumOf = std::conditional_t<is_same_v<T, double>, double,
                                 std::conditional_t<is_same_v<T, std::int8_t>, int, float>>;

template <class T, class... Types>
inline constexpr bool kIsAnyOf = (is_same_v<T, Types> || ...);

/// What most multipliers do: each operand is one piece, which goes through registers to LDS.
template <class Wave, class PieceType = Chunk>
struct PlainMultiplier : Wave {
    using Piece = PieceType;
    static constexpr int kAPieces = 1;
    static constexpr int kBPieces = 1;
    static constexpr bool kMovesFirst = false;
    static constexpr bool kHasSumPairs = false;
    static constexpr bool kCopiesToLds = false;
    static constexpr int kSquare = 0;

    static CK_DEVICE void keep_order() {}
    static CK_DEVICE Piece load_piece(Lds lds, int offset) { return lds.load<Piece>(offset); }
};

}  // namespace ck::gpu

// The instructions that span a wave. Their lane maps follow the vendors' descriptions, and share
// no code with the kernels' chip layers.
#pragma once

#include "ck/core/element_type.hpp"
#include "emulator/emulator.hpp"

#pragma GCC visibility push(default)
namespace ck::emulator {

enum class MatrixInstruction : std::uint8_t {
    Mfma16x16x4,
    Mfma16x16x4F64,
    Mfma16x16x16,
    Mfma16x16x16I8,
    Mfma16x16x32,
    WmmaGfx11,
    WmmaGfx12,
    WmmaGfx12Bytes,
    MmaM16N8K8F64,
    MmaM16N8K16,
    MmaM16N8K32,
};

/// `a` and `b` hold this lane's inputs of `type`, lowest bits first. The sums are f64 for f64, i32
/// for i8, and else f32.
void multiply_add(MatrixInstruction instruction, core::ElementType type, const void* a,
                  const void* b, void* sums);

/// The `value` of another lane.
int read_lane(int value, int lane);

/// The largest `value` of any lane.
int wave_max(int value);

/// What ldmatrix.x4, with or without .trans, does with the row that each lane has read.
using MatrixRow = std::array<std::uint16_t, 8>;
void distribute_matrices(MatrixRow& elements, bool transposed);

}  // namespace ck::emulator
#pragma GCC visibility pop

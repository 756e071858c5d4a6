// The compilers' builtins and PTX instructions that the chip layers call, under the same names.
#pragma once

#include <cstring>

#include "core/arithmetic.hpp"
#include "emulator/instructions.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu {

struct Lds {
    template <class Value>
    Value load(int offset) const {
        Value value{};
        emulator::read_lds(offset, &value, sizeof value);
        return value;
    }
    template <class Value>
    void store(int offset, Value value) const {
        emulator::write_lds(offset, &value, sizeof value);
    }
};

/// NVIDIA aligns an access to its size, and AMD not at all.
inline bool check_alignment(const void* address, std::size_t bytes) {
    const bool natural = emulator::settings().chip.family == emulator::Family::Nvidia;
    if (!natural || is_aligned(address, bytes)) return true;
    emulator::fault("an access to global memory is misaligned");
    return false;
}

template <class Value>
Value load_global(const void* source) {
    Value value{};
    if (check_alignment(source, sizeof value)) std::memcpy(&value, source, sizeof value);
    return value;
}

template <class Value>
void store_global(void* destination, Value value) {
    if (check_alignment(destination, sizeof value)) std::memcpy(destination, &value, sizeof value);
}

using Instruction = emulator::MatrixInstruction;

/// `Inputs` is the builtin's own type for a lane's factors of type `T`.
template <Instruction kInstruction, class T, class Inputs, class Sums>
struct MatrixBuiltin {
    /// MFMA's three modifiers are not modelled.
    Sums operator()(Inputs a, Inputs b, Sums sums, int cbsz = 0, int abid = 0, int blgp = 0) const {
        if ((cbsz | abid | blgp) != 0) emulator::fault("an MFMA modifier is not 0");
        emulator::multiply_add(kInstruction, core::kElementType<T>, &a, &b, &sums);
        return sums;
    }
};

template <Instruction kInstruction, class T, class Inputs, class Sum = float>
using MfmaBuiltin = MatrixBuiltin<kInstruction, T, Inputs, Vector<Sum, 4>>;
template <Instruction kInstruction, class T, class Inputs>
using WmmaBuiltin = MatrixBuiltin<kInstruction, T, Inputs, Vector<float, 8>>;

template <Instruction kInstruction, class Inputs>
struct IntegerWmmaBuiltin {
    using Sums = Vector<int, 8>;

    Sums operator()(bool a_signed, Inputs a, bool b_signed, Inputs b, Sums sums, bool clamp) const {
        if (!a_signed || !b_signed || clamp)
            emulator::fault("only signed sums that wrap are modelled");
        return MatrixBuiltin<kInstruction, std::int8_t, Inputs, Sums>{}(a, b, sums);
    }
};

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
inline constexpr MfmaBuiltin<Instruction::Mfma16x16x4, float, float>
    __builtin_amdgcn_mfma_f32_16x16x4f32;
inline constexpr MfmaBuiltin<Instruction::Mfma16x16x4F64, double, double, double>
    __builtin_amdgcn_mfma_f64_16x16x4f64;
inline constexpr MfmaBuiltin<Instruction::Mfma16x16x16, half_t, Vector<half_t, 4>>
    __builtin_amdgcn_mfma_f32_16x16x16f16;
inline constexpr MfmaBuiltin<Instruction::Mfma16x16x16, bhalf_t, Vector<short, 4>>
    __builtin_amdgcn_mfma_f32_16x16x16bf16_1k;
inline constexpr MfmaBuiltin<Instruction::Mfma16x16x16I8, std::int8_t, int, int>
    __builtin_amdgcn_mfma_i32_16x16x16i8;
inline constexpr MfmaBuiltin<Instruction::Mfma16x16x32, std::int8_t, long, int>
    __builtin_amdgcn_mfma_i32_16x16x32_i8;
inline constexpr MfmaBuiltin<Instruction::Mfma16x16x32, f8_fnuz_t, long>
    __builtin_amdgcn_mfma_f32_16x16x32_fp8_fp8;
inline constexpr MfmaBuiltin<Instruction::Mfma16x16x32, bf8_fnuz_t, long>
    __builtin_amdgcn_mfma_f32_16x16x32_bf8_bf8;
inline constexpr WmmaBuiltin<Instruction::WmmaGfx11, half_t, Vector<half_t, 16>>
    __builtin_amdgcn_wmma_f32_16x16x16_f16_w32;
inline constexpr WmmaBuiltin<Instruction::WmmaGfx11, bhalf_t, Vector<short, 16>>
    __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32;
inline constexpr IntegerWmmaBuiltin<Instruction::WmmaGfx11, Vector<int, 4>>
    __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32;
inline constexpr WmmaBuiltin<Instruction::WmmaGfx12, half_t, Vector<half_t, 8>>
    __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12;
inline constexpr WmmaBuiltin<Instruction::WmmaGfx12, bhalf_t, Vector<short, 8>>
    __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12;
inline constexpr WmmaBuiltin<Instruction::WmmaGfx12Bytes, f8_ocp_t, Vector<int, 2>>
    __builtin_amdgcn_wmma_f32_16x16x16_fp8_fp8_w32_gfx12;
inline constexpr WmmaBuiltin<Instruction::WmmaGfx12Bytes, bf8_ocp_t, Vector<int, 2>>
    __builtin_amdgcn_wmma_f32_16x16x16_bf8_bf8_w32_gfx12;
inline constexpr IntegerWmmaBuiltin<Instruction::WmmaGfx12Bytes, Vector<int, 2>>
    __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12;

inline int __builtin_amdgcn_readfirstlane(int value) { return emulator::read_lane(value, 0); }
inline void __builtin_amdgcn_sched_barrier(int /*mask*/) {}
inline int __reduce_max_sync(unsigned /*lanes*/, int value) { return emulator::wave_max(value); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

template <class T>
void pin(T& /*value*/) {}

struct SharedAddress {
    Lds lds;
    int offset;
};

inline SharedAddress shared_address(Lds lds, int offset) { return {lds, offset}; }

namespace ptx {

template <int kBytes>
void start_copy_or_zero(SharedAddress to, const void* from, bool reads) {
    using Bytes = std::array<std::byte, kBytes>;
    emulator::start_copy(to.offset, reads ? load_global<Bytes>(from) : Bytes{});
}

inline void start_whole_vector_copy(SharedAddress to, const void* from) {
    start_copy_or_zero<kChunkBytes>(to, from, true);
}

template <bool kThroughL1>
void start_vector_copy(SharedAddress to, const void* from, int bytes) {
    std::array<std::byte, kChunkBytes> chunk{};
    if (bytes < 0 || bytes > kChunkBytes) {
        emulator::fault("a copy reads more than it writes");
    } else if (bytes > 0 && check_alignment(from, kChunkBytes)) {
        std::memcpy(chunk.data(), from, bytes);
    }
    emulator::start_copy(to.offset, chunk);
}

inline void commit_copies() { emulator::commit_copies(); }

template <int kPending>
void wait_for_own_copies() {
    emulator::await_copies(kPending);
}

inline void load_matrices(std::uint32_t* pairs, SharedAddress row, bool transposed = false) {
    auto elements = row.lds.load<emulator::MatrixRow>(row.offset);
    emulator::distribute_matrices(elements, transposed);
    std::memcpy(pairs, &elements, kChunkBytes);
}

inline void load_transposed_matrices(std::uint32_t* pairs, SharedAddress row) {
    load_matrices(pairs, row, true);
}

template <class T, class Sum>
void mma_32_bytes(Chunk a, const std::uint32_t (&b)[2], Sum* sums) {
    emulator::multiply_add(sizeof(T) == 1 ? Instruction::MmaM16N8K32 : Instruction::MmaM16N8K16,
                           core::kElementType<T>, &a, &b, sums);
}

inline void mma_f64_m16n8k8(const double (&a)[4], const double (&b)[2], double* sums) {
    emulator::multiply_add(Instruction::MmaM16N8K8F64, core::ElementType::F64, &a, &b, sums);
}

}  // namespace ptx
}  // namespace ck::gpu

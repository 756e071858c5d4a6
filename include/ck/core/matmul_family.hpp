// The problems that are built on a `Matmul`. Each has a list of instances like `matmul_instances`.
#pragma once

#include "ck/core/matmul.hpp"

namespace ck::core {

/// Matmuls of their own sizes, strides and addresses, which one launch computes. All have the same
/// types and epilogue, and a batch of one.
struct GroupedMatmul {
    using Types = MatmulTypes;

    std::vector<Matmul> groups;
    /// What the adapter found wrong with the client's lists, if anything. It is the refusal.
    std::string fault{};
};

/// Planar complex matrices. `real` holds the real parts, and the imaginary parts have the same
/// strides. Its epilogue reads no operand, and runs on each part of the product.
struct ComplexMatmul {
    using Types = MatmulTypes;

    Matmul real;
    const void* a_imaginary;
    const void* b_imaginary;
    void* e_imaginary;
};

/// One index of a contraction, with its stride in each tensor. That is 0 where a tensor lacks it.
struct Mode {
    enum class Role : std::uint8_t { Batch, M, N, K };

    Role role;
    long_index_t length;
    long_index_t a;
    long_index_t b;
    long_index_t ds[kMaxOperands];
    long_index_t e;
};

/// A matmul whose batch, M, N and K each have any number of indices, with any strides.
struct Contraction {
    using Types = MatmulTypes;

    MatmulTypes types;
    std::vector<Mode> modes;
    const void* a;
    const void* b;
    const void* ds[kMaxOperands];
    void* e;
    Epilogue epilogue;
    /// What the adapter found wrong with the client's lists, if anything. It is the refusal.
    std::string fault{};
};

/// A matmul that also gives two f32 values for each row of E as it is stored: its sum and its sum
/// of squares, each over a divisor. Each output is packed, with m values for each place in the
/// batch.
struct ReducingMatmul {
    using Types = MatmulTypes;

    Matmul matmul;
    void* sums;
    void* squares;
    float sum_divisor;
    float square_divisor;
    /// What the adapter found wrong with the client's functors, if anything. It is the refusal.
    std::string fault{};
};

/// A matmul whose rows are normalised before they are rounded. With x the epilogue's result,
/// E = after((x - mean) / sqrt(variance + epsilon) * gamma + beta).
struct NormalizingMatmul {
    using Types = MatmulTypes;

    Matmul matmul;
    /// Packed, of length n, and f16, bf16 or f32.
    const void* gamma;
    const void* beta;
    ElementType gamma_type;
    ElementType beta_type;
    double epsilon;
    /// Reads no operand.
    Epilogue after;
};

CK_API std::vector<const Instance<GroupedMatmul>*> grouped_instances(const MatmulTypes& types);
CK_API std::vector<const Instance<ComplexMatmul>*> complex_instances(const MatmulTypes& types);
CK_API std::vector<const Instance<Contraction>*> contraction_instances(const MatmulTypes& types);
CK_API std::vector<const Instance<ReducingMatmul>*> reducing_instances(const MatmulTypes& types);
CK_API std::vector<const Instance<NormalizingMatmul>*> normalizing_instances(
    const MatmulTypes& types);

}  // namespace ck::core

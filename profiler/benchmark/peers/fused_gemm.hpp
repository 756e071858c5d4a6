// The ops that a BLAS-like library can run in one call.
#pragma once

#include "benchmark/workload_list.hpp"
#include "ops/gemm/gemm.hpp"

namespace ck::profiler {

/// What is done to the sums, in this order.
struct Fusion {
    bool scales = false;    ///< D0 is a factor for each column, and D1 for each row.
    bool bias = false;      ///< D0 is added to each row.
    bool residual = false;  ///< D1, which lies in memory as E does, is added.
    bool bilinear =
        false;  ///< The sums are scaled, and D0, which lies as E does, scaled and added.
    bool relu = false;
    bool gelu = false;  ///< The tanh form.

    bool operator==(const Fusion&) const = default;
};

/// Its tensors may have a batch axis g before their rows and columns.
struct FusedGemm {
    TensorSpec a;
    TensorSpec b;
    TensorSpec e;
    bool a_is_row_major;
    bool b_is_row_major;
    Fusion fusion;
};

inline std::optional<FusedGemm> as_fused_gemm(const Workload& workload, const Problem& problem) {
    static const std::map<std::string, Fusion> kFusions{
        {"gemm", {}},
        {"gemm_splitk", {}},
        {"gemm_universal", {}},
        {"gemm_streamk", {}},
        {"batched_gemm", {}},
        {"gemm_add", {.bias = true}},
        {"gemm_add_add", {.bias = true, .residual = true}},
        {"gemm_bilinear", {.bilinear = true}},
        {"gemm_add_relu", {.bias = true, .relu = true}},
        {"gemm_fastgelu", {.gelu = true}},
        {"gemm_add_fastgelu", {.bias = true, .gelu = true}},
        {"gemm_add_add_fastgelu", {.bias = true, .residual = true, .gelu = true}},
        {"gemm_multiply_multiply", {.scales = true}},
    };
    const auto fusion = kFusions.find(workload.op->name);
    if (fusion == kFusions.end()) return std::nullopt;
    return FusedGemm{.a = problem.inputs[0],
                     .b = problem.inputs[1],
                     .e = problem.outputs[0].tensor,
                     .a_is_row_major = a_is_row_major(workload.arguments),
                     .b_is_row_major = b_is_row_major(workload.arguments),
                     .fusion = fusion->second};
}

}  // namespace ck::profiler

// GEMM, alone or with FastGelu after up to two additions. Peers read this description too.
#pragma once

#include "ck/tensor_operation/gpu/element/composed_operation.hpp"
#include "common/op.hpp"

namespace ck::profiler {

using tensor_operation::element_wise::GeluForm;

/// The inputs are A, B and then the Ds. The Ds and E are row-major.
struct Gemm {
    ElementType type;
    bool a_is_row_major;
    bool b_is_row_major;
    index_t m;
    index_t n;
    index_t k;
    index_t stride_a;
    index_t stride_b;
    std::vector<index_t> stride_ds;
    index_t stride_e;
    bool has_gelu;
    GeluForm gelu_form;
};

class GemmProblem : public Problem {
  public:
    explicit GemmProblem(Gemm gemm) : gemm_(std::move(gemm)) {}

    const Gemm& gemm() const { return gemm_; }

    std::vector<TensorSpec> inputs() const override;
    TensorSpec output() const override;
    double flops() const override { return 2.0 * gemm_.m * gemm_.n * gemm_.k; }
    std::vector<Instance> instances() const override;
    double expected(std::span<const Pattern> inputs, const Extents& index) const override;
    std::string summary_heading() const override;

  private:
    Gemm gemm_;
};

void add_gemm_ops(std::vector<Op>& ops);

}  // namespace ck::profiler

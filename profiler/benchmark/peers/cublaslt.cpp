// cuBLASLt, which fuses a bias, a residual and the tanh form of GELU into its GEMM.
//
// Its matrices are column-major, and a row-major matrix is the column-major form of its transpose.
// So it computes E^T = B^T A^T: its A is our B, its B is our A, its C the residual and its D our E.
#include <cublasLt.h>

#include <numeric>

#include "benchmark/local_candidate.hpp"
#include "benchmark/peer.hpp"
#include "ops/gemm.hpp"

namespace ck::profiler {
namespace {

constexpr int kSuggestions = 16;
constexpr std::uint64_t kWorkspaceBytes = std::uint64_t{256} << 20;

void check(cublasStatus_t status, const char* what) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        throw std::runtime_error(std::string(what) + " failed: " + cublasLtGetStatusName(status));
    }
}

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cublasStatus_t (*)(Handle)>;

template <class Handle, class Create, class... Arguments>
Owned<Handle> make(cublasStatus_t (*destroy)(Handle), Create create, Arguments... arguments) {
    Handle handle = nullptr;
    check(create(&handle, arguments...), "creating a cuBLASLt object");
    return {handle, destroy};
}

/// The alignment that every column of a matrix has.
std::uint32_t alignment_of(std::int64_t stride_bytes) {
    return static_cast<std::uint32_t>(std::gcd(stride_bytes, std::int64_t{Buffers::kAlignment}));
}

/// One GEMM in cuBLASLt's terms. D0 is a bias and D1 a residual, as in every workload.
class Matmul {
  public:
    Matmul(cublasLtHandle_t library, const Gemm& gemm)
        : library_(library),
          gemm_(gemm),
          a_(gemm.b_is_row_major ? layout(gemm.n, gemm.k, gemm.stride_b)
                                 : layout(gemm.k, gemm.n, gemm.stride_b)),
          b_(gemm.a_is_row_major ? layout(gemm.k, gemm.m, gemm.stride_a)
                                 : layout(gemm.m, gemm.k, gemm.stride_a)),
          c_(layout(gemm.n, gemm.m, stride_c())),
          d_(layout(gemm.n, gemm.m, gemm.stride_e)) {
        set(CUBLASLT_MATMUL_DESC_TRANSA, gemm.b_is_row_major ? CUBLAS_OP_N : CUBLAS_OP_T);
        set(CUBLASLT_MATMUL_DESC_TRANSB, gemm.a_is_row_major ? CUBLAS_OP_N : CUBLAS_OP_T);
        if (gemm.has_gelu) {
            set(CUBLASLT_MATMUL_DESC_EPILOGUE,
                has_bias() ? CUBLASLT_EPILOGUE_GELU_BIAS : CUBLASLT_EPILOGUE_GELU);
        }
    }

    /// Best first, by cuBLASLt's own estimate. There may be none.
    std::vector<cublasLtMatmulHeuristicResult_t> suggestions(const Pointers& pointers) {
        const auto preference =
            make(cublasLtMatmulPreferenceDestroy, cublasLtMatmulPreferenceCreate);
        const auto prefer = [&](cublasLtMatmulPreferenceAttributes_t attribute, auto value) {
            check(cublasLtMatmulPreferenceSetAttribute(preference.get(), attribute, &value,
                                                       sizeof(value)),
                  "cublasLtMatmulPreferenceSetAttribute");
        };
        const std::int64_t bytes = core::facts_of(gemm_.type).bytes;
        prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, kWorkspaceBytes);
        prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignment_of(gemm_.stride_b * bytes));
        prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignment_of(gemm_.stride_a * bytes));
        prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment_of(stride_c() * bytes));
        prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignment_of(gemm_.stride_e * bytes));
        set_bias(pointers);  // The search reads its alignment.

        std::vector<cublasLtMatmulHeuristicResult_t> results(kSuggestions);
        int count = 0;
        const cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(
            library_, operation_.get(), a_.get(), b_.get(), c_.get(), d_.get(), preference.get(),
            kSuggestions, results.data(), &count);
        if (status == CUBLAS_STATUS_NOT_SUPPORTED) return {};
        check(status, "cublasLtMatmulAlgoGetHeuristic");
        results.resize(count);
        std::erase_if(results,
                      [](const auto& result) { return result.state != CUBLAS_STATUS_SUCCESS; });
        return results;
    }

    void enqueue(const cublasLtMatmulAlgo_t& algorithm, const Pointers& pointers, void* workspace,
                 hipStream_t stream) {
        const float alpha = 1;
        const float beta = has_residual() ? 1 : 0;
        const void* c = has_residual() ? pointers.inputs[3] : pointers.output;
        set_bias(pointers);
        check(cublasLtMatmul(library_, operation_.get(), &alpha, pointers.inputs[1], a_.get(),
                             pointers.inputs[0], b_.get(), &beta, c, c_.get(), pointers.output,
                             d_.get(), &algorithm, workspace, kWorkspaceBytes, stream),
              "cublasLtMatmul");
    }

  private:
    using Layout = Owned<cublasLtMatrixLayout_t>;

    bool has_bias() const { return !gemm_.stride_ds.empty(); }
    bool has_residual() const { return gemm_.stride_ds.size() > 1; }
    index_t stride_c() const { return has_residual() ? gemm_.stride_ds[1] : gemm_.stride_e; }

    Layout layout(index_t rows, index_t columns, index_t stride) const {
        const cudaDataType type = gemm_.type == ElementType::F16 ? CUDA_R_16F : CUDA_R_16BF;
        return make(cublasLtMatrixLayoutDestroy, cublasLtMatrixLayoutCreate, type, rows, columns,
                    stride);
    }

    template <class Value>
    void set(cublasLtMatmulDescAttributes_t attribute, Value value) {
        check(cublasLtMatmulDescSetAttribute(operation_.get(), attribute,
                                             static_cast<const void*>(&value), sizeof(Value)),
              "cublasLtMatmulDescSetAttribute");
    }

    void set_bias(const Pointers& pointers) {
        if (has_bias()) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, pointers.inputs[2]);
    }

    cublasLtHandle_t library_;
    Gemm gemm_;
    Owned<cublasLtMatmulDesc_t> operation_ =
        make(cublasLtMatmulDescDestroy, cublasLtMatmulDescCreate, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    Layout a_;
    Layout b_;
    Layout c_;
    Layout d_;
};

class CublasLtPeer final : public Peer {
  public:
    std::string name() const override { return "cublaslt"; }

    std::string description() override {
        return "cuBLASLt " + std::to_string(cublasLtGetVersion()) +
               ", fused, the fastest of its first " + std::to_string(kSuggestions) +
               " suggestions; - where it has none";
    }

    Candidates candidates(const Workload& /*workload*/, const Problem& problem,
                          const std::shared_ptr<Arena>& arena) override {
        const auto* gemm = dynamic_cast<const GemmProblem*>(&problem);
        if (gemm == nullptr) return {};
        const auto matmul = std::make_shared<Matmul>(library_.get(), gemm->gemm());
        Candidates result;
        for (const auto& suggestion : matmul->suggestions(arena->buffers.set(0))) {
            const auto call = [this, matmul, arena, suggestion](int set, hipStream_t stream) {
                matmul->enqueue(suggestion.algo, arena->buffers.set(set),
                                workspace_.GetDeviceBuffer(), stream);
            };
            result.push_back(make_local_candidate(
                name() + " suggestion " + std::to_string(result.size()), arena, call, kPeerSlack));
        }
        return result;
    }

  private:
    Owned<cublasLtHandle_t> library_ = make(cublasLtDestroy, cublasLtCreate);
    DeviceMem workspace_{kWorkspaceBytes};
};

}  // namespace

std::unique_ptr<Peer> make_cublaslt_peer() { return std::make_unique<CublasLtPeer>(); }

}  // namespace ck::profiler

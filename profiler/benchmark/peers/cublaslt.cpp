// cuBLASLt, which fuses a bias, a residual, an activation or 8-bit scales into its GEMM.
//
// Its matrices are column-major, and a row-major matrix is the column-major form of its transpose.
// So it computes E^T = B^T A^T: its A is our B, its B is our A, its C the residual and its D our E.
#include <cublasLt.h>

#include <numeric>

#include "benchmark/host/callers.hpp"
#include "benchmark/peers/fused_gemm.hpp"
#include "benchmark/peers/peer.hpp"
#include "benchmark/timing/local_candidate.hpp"
#include "common/text.hpp"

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

/// The alignment that every column of `matrix` has.
std::uint32_t alignment_of(const TensorSpec& matrix) {
    const long_index_t step = std::gcd(leading_stride(matrix), matrix.stride('g'));
    return static_cast<std::uint32_t>(std::gcd(step * matrix.element_bytes(), Buffers::kAlignment));
}

const std::map<ElementType, cudaDataType> kDataTypes{
    {ElementType::F16, CUDA_R_16F}, {ElementType::BF16, CUDA_R_16BF},
    {ElementType::F32, CUDA_R_32F}, {ElementType::F64, CUDA_R_64F},
    {ElementType::I8, CUDA_R_8I},   {ElementType::F8Ocp, CUDA_R_8F_E4M3},
    {ElementType::I32, CUDA_R_32I},
};

/// Whether cuBLASLt documents these types with this epilogue.
bool is_offered(const FusedGemm& gemm) {
    const ElementType type = gemm.a.type;
    if (!kDataTypes.contains(type) || gemm.b.type != type) return false;
    if (type == ElementType::F8Ocp) return true;
    if (gemm.fusion.scales || gemm.a.coarsest_type() != type) return false;
    return type != ElementType::I8 || gemm.fusion == Fusion{};
}

Owned<cublasLtMatmulDesc_t> make_operation(ElementType type, ElementType result) {
    const auto described = [](cublasComputeType_t sums, cudaDataType alpha_and_beta) {
        return make(cublasLtMatmulDescDestroy, cublasLtMatmulDescCreate, sums, alpha_and_beta);
    };
    if (type == ElementType::F64) return described(CUBLAS_COMPUTE_64F, CUDA_R_64F);
    if (result == ElementType::I32) return described(CUBLAS_COMPUTE_32I, CUDA_R_32I);
    // For f32 this is exact arithmetic: TF32 is another compute type.
    return described(type == ElementType::I8 ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F, CUDA_R_32F);
}

using Layout = Owned<cublasLtMatrixLayout_t>;

/// `matrix` as it lies in memory: a row of ours is a column to cuBLASLt.
Layout make_layout(const TensorSpec& matrix, bool is_row_major) {
    const auto rows = static_cast<std::uint64_t>(matrix.lengths.rbegin()[1]);
    const auto columns = static_cast<std::uint64_t>(matrix.lengths.back());
    Layout layout =
        make(cublasLtMatrixLayoutDestroy, cublasLtMatrixLayoutCreate, kDataTypes.at(matrix.type),
             is_row_major ? columns : rows, is_row_major ? rows : columns, leading_stride(matrix));
    const auto set = [&](cublasLtMatrixLayoutAttribute_t attribute, auto value) {
        check(cublasLtMatrixLayoutSetAttribute(layout.get(), attribute, &value, sizeof(value)),
              "cublasLtMatrixLayoutSetAttribute");
    };
    if (matrix.axes.starts_with('g')) {
        set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, static_cast<std::int32_t>(matrix.length('g')));
        set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, std::int64_t{matrix.stride('g')});
    }
    return layout;
}

/// C has the result's layout and type, but cannot be f8.
TensorSpec addend_for(TensorSpec result) {
    if (result.type == ElementType::F8Ocp) result.type = ElementType::BF16;
    return result;
}

cublasLtEpilogue_t epilogue_of(const Fusion& fusion) {
    if (fusion.gelu) return fusion.bias ? CUBLASLT_EPILOGUE_GELU_BIAS : CUBLASLT_EPILOGUE_GELU;
    if (fusion.relu) return fusion.bias ? CUBLASLT_EPILOGUE_RELU_BIAS : CUBLASLT_EPILOGUE_RELU;
    return fusion.bias ? CUBLASLT_EPILOGUE_BIAS : CUBLASLT_EPILOGUE_DEFAULT;
}

/// One GEMM in cuBLASLt's terms.
class Matmul {
  public:
    Matmul(cublasLtHandle_t library, const FusedGemm& gemm)
        : library_(library),
          gemm_(gemm),
          operation_(make_operation(gemm.a.type, gemm.e.type)),
          a_(make_layout(gemm.b, gemm.b_is_row_major)),
          b_(make_layout(gemm.a, gemm.a_is_row_major)),
          c_(make_layout(addend_for(gemm.e), true)),
          d_(make_layout(gemm.e, true)) {
        set(CUBLASLT_MATMUL_DESC_TRANSA, gemm.b_is_row_major ? CUBLAS_OP_N : CUBLAS_OP_T);
        set(CUBLASLT_MATMUL_DESC_TRANSB, gemm.a_is_row_major ? CUBLAS_OP_N : CUBLAS_OP_T);
        set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue_of(gemm.fusion));
        if (gemm.fusion.scales) {
            set(CUBLASLT_MATMUL_DESC_A_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
            set(CUBLASLT_MATMUL_DESC_B_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
        }
    }

    /// Best first, by cuBLASLt's own estimate. There may be none.
    std::vector<cublasLtMatmulHeuristicResult_t> suggestions(const Pointers& pointers,
                                                             int most = kSuggestions) {
        const auto preference =
            make(cublasLtMatmulPreferenceDestroy, cublasLtMatmulPreferenceCreate);
        const auto prefer = [&](cublasLtMatmulPreferenceAttributes_t attribute, auto value) {
            check(cublasLtMatmulPreferenceSetAttribute(preference.get(), attribute, &value,
                                                       sizeof(value)),
                  "cublasLtMatmulPreferenceSetAttribute");
        };
        prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, kWorkspaceBytes);
        prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignment_of(gemm_.b));
        prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignment_of(gemm_.a));
        prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment_of(gemm_.e));
        prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignment_of(gemm_.e));
        set_vectors(pointers);  // The search reads their alignment.

        std::vector<cublasLtMatmulHeuristicResult_t> results(most);
        int count = 0;
        const cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(
            library_, operation_.get(), a_.get(), b_.get(), c_.get(), d_.get(), preference.get(),
            most, results.data(), &count);
        if (status == CUBLAS_STATUS_NOT_SUPPORTED) return {};
        check(status, "cublasLtMatmulAlgoGetHeuristic");
        results.resize(count);
        std::erase_if(results,
                      [](const auto& result) { return result.state != CUBLAS_STATUS_SUCCESS; });
        return results;
    }

    void enqueue(const cublasLtMatmulAlgo_t& algorithm, const Pointers& pointers, void* workspace,
                 hipStream_t stream) {
        const Fusion& fusion = gemm_.fusion;
        const Scalar alpha = scalar(fusion.bilinear ? kFirstWeight : 1);
        const Scalar beta = scalar(fusion.bilinear ? kSecondWeight : fusion.residual ? 1 : 0);
        // Even if it is not read, C may be D only if their types agree.
        const void* unread = gemm_.e.type == ElementType::F8Ocp ? workspace : pointers.outputs[0];
        const void* c = fusion.bilinear || fusion.residual ? pointers.inputs.back() : unread;
        set_vectors(pointers);
        check(cublasLtMatmul(library_, operation_.get(), &alpha, pointers.inputs[1], a_.get(),
                             pointers.inputs[0], b_.get(), &beta, c, c_.get(), pointers.outputs[0],
                             d_.get(), &algorithm, workspace, kWorkspaceBytes, stream),
              "cublasLtMatmul");
    }

  private:
    union Scalar {
        float narrow;
        double wide;
        std::int32_t whole;
    };

    /// In the type of alpha and beta.
    Scalar scalar(float value) const {
        if (gemm_.e.type == ElementType::F64) return {.wide = value};
        if (gemm_.e.type == ElementType::I32) return {.whole = static_cast<std::int32_t>(value)};
        return {.narrow = value};
    }

    template <class Value>
    void set(cublasLtMatmulDescAttributes_t attribute, Value value) {
        check(cublasLtMatmulDescSetAttribute(operation_.get(), attribute,
                                             static_cast<const void*>(&value), sizeof(Value)),
              "cublasLtMatmulDescSetAttribute");
    }

    void set_vectors(const Pointers& pointers) {
        if (gemm_.fusion.bias) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, pointers.inputs[2]);
        if (gemm_.fusion.scales) {
            set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, pointers.inputs[2]);
            set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, pointers.inputs[3]);
        }
    }

    cublasLtHandle_t library_;
    FusedGemm gemm_;
    Owned<cublasLtMatmulDesc_t> operation_;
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

    Candidates candidates(const Workload& workload, const Problem& problem,
                          const std::shared_ptr<Arena>& arena) override {
        const std::optional<FusedGemm> gemm = as_fused_gemm(workload, problem);
        if (!gemm || !is_offered(*gemm)) return {};
        const auto matmul = std::make_shared<Matmul>(library_.get(), *gemm);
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

std::vector<Caller> cublaslt_callers(const Playground& playground) {
    const std::shared_ptr library = make(cublasLtDestroy, cublasLtCreate);
    const auto workspace = std::make_shared<DeviceMem>(kWorkspaceBytes);
    const Pointers pointers{.inputs = std::vector<const void*>(4, playground.in.GetDeviceBuffer()),
                            .outputs = {playground.out.GetDeviceBuffer()}};
    std::vector<Caller> callers;
    for (const std::string op : {"gemm_add_add_fastgelu", "gemm"}) {
        const auto prepare = [=](int m) -> Enqueue {
            const Workload workload =
                make_workload("", op, join_numbers(std::vector{m, kGemmWidth, kGemmWidth}, " "));
            const std::optional<FusedGemm> gemm = as_fused_gemm(workload, workload.problem());
            if (!gemm) throw std::runtime_error("cuBLASLt has no " + op);
            const auto matmul = std::make_shared<Matmul>(library.get(), *gemm);
            return
                [=, algorithm = matmul->suggestions(pointers, 1).at(0).algo](hipStream_t stream) {
                    matmul->enqueue(algorithm, pointers, workspace->GetDeviceBuffer(), stream);
                };
        };
        callers.push_back({"cuBLASLt " + op, prepare});
    }
    return callers;
}

}  // namespace ck::profiler

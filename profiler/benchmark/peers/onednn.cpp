// oneDNN's matmul with fused post-ops. Version 2.6 has no f16 on the CPU, so it runs the problem in
// f32, on data of its own.
#include <oneapi/dnnl/dnnl.hpp>

#include "benchmark/local_candidate.hpp"
#include "benchmark/peer.hpp"
#include "ops/gemm.hpp"

namespace ck::profiler {
namespace {

using Description = dnnl::memory::desc;

Description describe(const TensorSpec& tensor) {
    return {tensor.lengths, dnnl::memory::data_type::f32, tensor.strides};
}

/// One GEMM in oneDNN's terms. D0 is a bias and D1 a residual, as in every workload.
class Matmul {
  public:
    explicit Matmul(const GemmProblem& problem) {
        const Gemm& gemm = problem.gemm();
        std::vector<TensorSpec> inputs = problem.inputs();
        if (!gemm.stride_ds.empty()) {
            inputs[2].lengths = {1, gemm.n};
            inputs[2].strides = {gemm.n, 1};
        }
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            memory_[kInputRoles.at(i)] = {describe(inputs[i]), engine_, nullptr};
        }
        memory_[DNNL_ARG_DST] = {describe(problem.output()), engine_, nullptr};

        dnnl::post_ops steps;
        if (gemm.stride_ds.size() > 1) {
            steps.append_binary(dnnl::algorithm::binary_add, describe(inputs[3]));
        }
        if (gemm.has_gelu) steps.append_eltwise(1, dnnl::algorithm::eltwise_gelu_tanh, 0, 0);
        dnnl::primitive_attr attributes;
        attributes.set_post_ops(steps);

        const Description bias = gemm.stride_ds.empty() ? Description() : describe(inputs[2]);
        const dnnl::matmul::desc operation(describe(inputs[0]), describe(inputs[1]), bias,
                                           describe(problem.output()));
        primitive_ = dnnl::matmul({operation, attributes, engine_});
    }

    void run(const Pointers& pointers) {
        for (std::size_t i = 0; i < pointers.inputs.size(); ++i) {
            memory_[kInputRoles.at(i)].set_data_handle(const_cast<void*>(pointers.inputs[i]));
        }
        memory_[DNNL_ARG_DST].set_data_handle(pointers.output);
        primitive_.execute(stream_, memory_);
        stream_.wait();
    }

  private:
    static constexpr std::array kInputRoles{DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_BIAS,
                                            DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | DNNL_ARG_SRC_1};

    dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream_{engine_};
    std::unordered_map<int, dnnl::memory> memory_;
    dnnl::matmul primitive_;
};

class OneDnnPeer final : public Peer {
  public:
    std::string name() const override { return "onednn"; }

    std::string description() override {
        const dnnl::version_t* version = dnnl::version();
        return "oneDNN " + std::to_string(version->major) + "." + std::to_string(version->minor) +
               ", matmul with fused post-ops, in f32 whatever the row's type";
    }

    Candidates candidates(const Workload& /*workload*/, const Problem& problem,
                          const std::shared_ptr<Arena>& /*arena*/) override {
        const auto* original = dynamic_cast<const GemmProblem*>(&problem);
        if (original == nullptr) return {};
        Gemm gemm = original->gemm();
        gemm.type = ElementType::F32;
        const GemmProblem widened(gemm);

        const auto arena = std::make_shared<Arena>(widened);
        const auto matmul = std::make_shared<Matmul>(widened);
        const auto call = [matmul, arena](int set, hipStream_t /*stream*/) {
            matmul->run(arena->buffers.set(set));
        };
        Candidates result;
        result.push_back(make_local_candidate(name(), arena, call, kPeerSlack));
        return result;
    }
};

}  // namespace

std::unique_ptr<Peer> make_onednn_peer() { return std::make_unique<OneDnnPeer>(); }

}  // namespace ck::profiler

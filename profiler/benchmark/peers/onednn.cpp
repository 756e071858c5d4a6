// oneDNN's matmul with fused post-ops, and its sgemm. Version 2.6 has no f16 on the CPU, so it runs
// a problem of any other type in f32, on data of its own.
#include <oneapi/dnnl/dnnl.hpp>

#include "benchmark/peers/convolution.hpp"
#include "benchmark/peers/fused_gemm.hpp"
#include "benchmark/peers/onednn_convolution.hpp"
#include "benchmark/peers/onednn_pooling.hpp"
#include "benchmark/peers/onednn_rows.hpp"
#include "benchmark/peers/peer.hpp"
#include "benchmark/timing/local_candidate.hpp"

namespace ck::profiler {
namespace {

using Description = dnnl::memory::desc;

Description description_of(const TensorSpec& tensor) {
    return {tensor.lengths, dnnl::memory::data_type::f32, tensor.strides};
}

/// One GEMM in oneDNN's terms.
class Matmul {
  public:
    Matmul(const Problem& problem, const Fusion& fusion) {
        std::vector<TensorSpec> inputs = problem.inputs;
        if (fusion.bias) {
            inputs[2].lengths.front() = 1;
            inputs[2].pack("mn");
        }
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            memory_[kInputRoles.at(i)] = {description_of(inputs[i]), engine_, nullptr};
        }
        const Description output = description_of(problem.outputs.front().tensor);
        memory_[DNNL_ARG_DST] = {output, engine_, nullptr};

        dnnl::post_ops steps;
        if (fusion.residual)
            steps.append_binary(dnnl::algorithm::binary_add, description_of(inputs[3]));
        if (fusion.relu) steps.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0);
        if (fusion.gelu) steps.append_eltwise(1, dnnl::algorithm::eltwise_gelu_tanh, 0, 0);
        dnnl::primitive_attr attributes;
        attributes.set_post_ops(steps);

        const Description bias = fusion.bias ? description_of(inputs[2]) : Description();
        const dnnl::matmul::desc operation(description_of(inputs[0]), description_of(inputs[1]),
                                           bias, output);
        primitive_ = dnnl::matmul({operation, attributes, engine_});
    }

    void run(const Pointers& pointers) {
        for (std::size_t i = 0; i < pointers.inputs.size(); ++i) {
            memory_[kInputRoles.at(i)].set_data_handle(const_cast<void*>(pointers.inputs[i]));
        }
        memory_[DNNL_ARG_DST].set_data_handle(pointers.outputs[0]);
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

void sgemm(const FusedGemm& g, const Pointers& pointers) {
    const auto* a = static_cast<const float*>(pointers.inputs[0]);
    const auto* b = static_cast<const float*>(pointers.inputs[1]);
    dnnl::error::wrap_c_api(
        dnnl_sgemm(g.a_is_row_major ? 'N' : 'T', g.b_is_row_major ? 'N' : 'T', g.e.length('m'),
                   g.e.length('n'), g.a.length('k'), 1, a, leading_stride(g.a), b,
                   leading_stride(g.b), 0, static_cast<float*>(pointers.outputs[0]),
                   leading_stride(g.e)),
        "dnnl_sgemm failed");
}

class OneDnnPeer final : public Peer {
  public:
    explicit OneDnnPeer(Reordering reordering) : reordering_(reordering) {}

    std::string name() const override { return reorders_in_call() ? "onednn_reorder" : "onednn"; }

    std::string description() override {
        const dnnl::version_t* version = dnnl::version();
        return "oneDNN " + std::to_string(version->major) + "." + std::to_string(version->minor) +
               ", in f32 whatever the row's type; " +
               (reorders_in_call()
                    ? "convolutions only, whose weights it reorders in each call"
                    : "for a GEMM the faster of sgemm and matmul with fused post-ops; a "
                      "convolution's weights are reordered outside the timing");
    }

    Candidates candidates(const Workload& workload, const Problem& problem,
                          const std::shared_ptr<Arena>& shared_arena) override {
        const std::optional<FusedGemm> gemm = as_fused_gemm(workload, problem);
        const std::vector<std::string>& types = workload.op->parameter("type").words;
        const bool pools = is_onednn_pooling(workload.op->name);
        const bool is_row_op = is_onednn_row_op(workload.op->name);
        const bool convolves = is_onednn_convolution(plain_convolution_name(workload));
        const bool is_other =
            pools || is_row_op || (gemm && !gemm->fusion.scales && !gemm->fusion.bilinear);
        const bool is_offered = convolves || (is_other && !reorders_in_call());
        if (!is_offered || std::ranges::count(types, "f32") == 0) return {};
        Arguments arguments = workload.arguments;
        arguments["type"] = workload.op->parameter("type").parse("f32");
        const Problem widened = workload.op->make_problem(arguments);
        const auto arena =
            arguments == workload.arguments ? shared_arena : std::make_shared<Arena>(widened);

        Candidates result;
        const auto add = [&](const std::string& way,
                             const std::function<void(const Pointers&)>& run) {
            const auto call = [run, arena](int set, hipStream_t /*stream*/) {
                run(arena->buffers.set(set));
            };
            result.push_back(make_local_candidate(name() + " " + way, arena, call, kPeerSlack));
        };
        if (convolves) {
            add("convolution", onednn_convolution(plain_convolution_name(workload), widened,
                                                  arena->buffers, reordering_));
            return result;
        }
        if (pools) {
            add(workload.op->name, onednn_pooling(workload.op->name, widened));
            return result;
        }
        if (is_row_op) {
            add(workload.op->name, onednn_row_op(workload.op->name, widened));
            return result;
        }
        add("matmul",
            std::bind_front(&Matmul::run, std::make_shared<Matmul>(widened, gemm->fusion)));
        if (gemm->fusion == Fusion{} && gemm->e.axes == "mn")
            add("sgemm", std::bind_front(sgemm, *gemm));
        return result;
    }

  private:
    bool reorders_in_call() const { return reordering_ == Reordering::InEachCall; }

    Reordering reordering_;
};

}  // namespace

std::unique_ptr<Peer> make_onednn_peer() {
    return std::make_unique<OneDnnPeer>(Reordering::OutsideTheTiming);
}

std::unique_ptr<Peer> make_reordering_onednn_peer() {
    return std::make_unique<OneDnnPeer>(Reordering::InEachCall);
}

}  // namespace ck::profiler

#include "benchmark/local_candidate.hpp"

#include "ck/host_utility/hip_check_error.hpp"
#include "common/device.hpp"

namespace ck::profiler {
namespace {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, hipError_t (*)(Handle)>;

Owned<hipStream_t> make_stream() {
    hipStream_t stream = nullptr;
    HIP_CHECK_ERROR(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    return {stream, &hipStreamDestroy};
}

Owned<hipEvent_t> make_event() {
    hipEvent_t event = nullptr;
    HIP_CHECK_ERROR(hipEventCreate(&event));
    return {event, &hipEventDestroy};
}

/// A graph of the work that `enqueue` puts on `stream`.
Owned<hipGraphExec_t> capture(hipStream_t stream, const std::function<void()>& enqueue) {
    hipGraph_t graph = nullptr;
    HIP_CHECK_ERROR(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
    std::exception_ptr failure;
    try {
        enqueue();
    } catch (...) {
        failure = std::current_exception();  // The capture must end, or it spoils all later work.
    }
    const hipError_t ended = hipStreamEndCapture(stream, &graph);
    const Owned<hipGraph_t> owned_graph(graph, &hipGraphDestroy);
    if (failure) std::rethrow_exception(failure);
    hip_check_error(ended, "capturing a graph");

    hipGraphExec_t executable = nullptr;
    HIP_CHECK_ERROR(hipGraphInstantiateWithFlags(&executable, graph, 0));
    return {executable, &hipGraphExecDestroy};
}

class LocalCandidate final : public Candidate {
  public:
    LocalCandidate(std::string name, std::shared_ptr<Arena> arena, Call call, double slack)
        : Candidate(std::move(name)),
          arena_(std::move(arena)),
          call_(std::move(call)),
          slack_(slack) {}

  private:
    int calls_per_replay() const override { return arena_->calls_per_replay; }

    void poison_outputs() override {
        if (kOnGpu && !graph_) build_graph();  // First, so that the graph's own result is checked.
        arena_->buffers.poison_outputs();
        arena_->next_set = 0;
    }

    std::string fault() override { return arena_->verifier.fault(arena_->buffers, slack_); }

    double time_replays(int replays) override {
        replay();
        HIP_CHECK_ERROR(hipEventRecord(start_.get(), stream_.get()));
        for (int i = 0; i < replays; ++i) replay();
        HIP_CHECK_ERROR(hipEventRecord(stop_.get(), stream_.get()));
        HIP_CHECK_ERROR(hipEventSynchronize(stop_.get()));
        float milliseconds = 0;
        HIP_CHECK_ERROR(hipEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
        return 1000.0 * milliseconds;
    }

    void build_graph() {
        call_(0, stream_.get());  // Libraries load code and allocate in their first call.
        HIP_CHECK_ERROR(hipStreamSynchronize(stream_.get()));
        graph_ = capture(stream_.get(), [&] {
            for (int i = 0; i < calls_per_replay(); ++i) {
                call_(i % arena_->buffers.set_count(), stream_.get());
            }
        });
    }

    void replay() {
        if (graph_) {
            HIP_CHECK_ERROR(hipGraphLaunch(graph_.get(), stream_.get()));
        } else {
            call_(arena_->next_set, stream_.get());
            arena_->next_set = (arena_->next_set + 1) % arena_->buffers.set_count();
        }
    }

    std::shared_ptr<Arena> arena_;
    Call call_;
    double slack_;
    Owned<hipStream_t> stream_ = make_stream();
    Owned<hipEvent_t> start_ = make_event();
    Owned<hipEvent_t> stop_ = make_event();
    Owned<hipGraphExec_t> graph_{nullptr, &hipGraphExecDestroy};
};

}  // namespace

std::unique_ptr<Candidate> make_local_candidate(std::string name, std::shared_ptr<Arena> arena,
                                                Call call, double slack) {
    return std::make_unique<LocalCandidate>(std::move(name), std::move(arena), std::move(call),
                                            slack);
}

}  // namespace ck::profiler

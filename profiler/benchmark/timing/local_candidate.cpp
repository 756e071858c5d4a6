#include "benchmark/timing/local_candidate.hpp"

#include "ck/host_utility/hip_handles.hpp"
#include "common/device.hpp"

namespace ck::profiler {
namespace {

class LocalCandidate final : public Candidate {
  public:
    LocalCandidate(std::string name, std::shared_ptr<Arena> arena, Call call, double slack)
        : Candidate(std::move(name)),
          arena_(std::move(arena)),
          call_(std::move(call)),
          slack_(slack) {}

    std::vector<double> read_output(std::size_t number, const Extents& offsets) override {
        return arena_->buffers.read_output(number, offsets);
    }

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
        return microseconds_between(start_.get(), stop_.get());
    }

    void build_graph() {
        call_(0, stream_.get());  // Libraries load code and allocate in their first call.
        HIP_CHECK_ERROR(hipStreamSynchronize(stream_.get()));
        graph_ = capture_graph(stream_.get(), hipStreamCaptureModeRelaxed, [&] {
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
    HipHandle<hipStream_t> stream_ = make_stream();
    HipHandle<hipEvent_t> start_ = make_event();
    HipHandle<hipEvent_t> stop_ = make_event();
    HipHandle<hipGraphExec_t> graph_{nullptr, &hipGraphExecDestroy};
};

}  // namespace

std::unique_ptr<Candidate> make_local_candidate(std::string name, std::shared_ptr<Arena> arena,
                                                Call call, double slack) {
    return std::make_unique<LocalCandidate>(std::move(name), std::move(arena), std::move(call),
                                            slack);
}

std::unique_ptr<Candidate> make_instance_candidate(const std::shared_ptr<BoundInstance>& instance,
                                                   const std::shared_ptr<Arena>& arena) {
    if (!instance->refusal().empty()) throw std::runtime_error(instance->refusal());
    const auto call = [instance](int set, hipStream_t stream) { instance->run(set, {stream}); };
    return make_local_candidate(instance->kernel_name(), arena, call, 1);
}

}  // namespace ck::profiler

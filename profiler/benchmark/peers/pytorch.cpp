#include "benchmark/peers/pytorch.hpp"

#include <nlohmann/json.hpp>

#include "common/device.hpp"

namespace ck::profiler {
namespace {

using Json = nlohmann::json;

/// Calls methods of the class `Peer` in pytorch_peer.py.
struct Remote {
    std::string mode;
    std::shared_ptr<HelperProcess> helper;

    Json call(const char* method, const Json& arguments = Json::object()) const {
        const Json request{{"mode", mode}, {"method", method}, {"arguments", arguments}};
        const Json reply = Json::parse(helper->ask(request.dump()));
        if (reply.contains("error")) throw std::runtime_error(reply["error"].get<std::string>());
        return reply.at("result");
    }
};

/// Its inputs hold the arena's values, so the arena's verifier judges its output.
class PyTorchCandidate final : public Candidate {
  public:
    PyTorchCandidate(Remote remote, std::shared_ptr<Arena> arena)
        : Candidate(remote.mode), remote_(std::move(remote)), arena_(std::move(arena)) {}

  private:
    int calls_per_replay() const override { return arena_->calls_per_replay; }

    void poison_output() override { remote_.call("poison_output"); }

    std::string fault() override {
        const Json values = remote_.call("read_output", {{"offsets", arena_->verifier.offsets()}});
        return arena_->verifier.fault(values.get<std::vector<double>>(), kPeerSlack);
    }

    double time_replays(int replays) override {
        return remote_.call("time_replays", {{"replays", replays}}).get<double>();
    }

    Remote remote_;
    std::shared_ptr<Arena> arena_;
};

class PyTorchPeer final : public Peer {
  public:
    explicit PyTorchPeer(Remote remote) : remote_(std::move(remote)) {}

    std::string name() const override { return remote_.mode; }

    std::string description() override {
        return remote_.call("start", {{"device", kOnGpu ? "cuda" : "cpu"}}).get<std::string>();
    }

    Candidates candidates(const Workload& workload, const Problem& problem,
                          const std::shared_ptr<Arena>& arena) override {
        Json inputs = Json::array();
        for (const TensorSpec& tensor : problem.inputs()) {
            inputs.push_back({{"type", core::facts_of(tensor.type).name},
                              {"lengths", tensor.lengths},
                              {"strides", tensor.strides},
                              {"span", tensor.span()},
                              {"block", arena->buffers.patterns()[inputs.size()].block()}});
        }
        remote_.call("prepare", {{"op", workload.op->name},
                                 {"inputs", inputs},
                                 {"sets", arena->buffers.set_count()},
                                 {"calls", arena->calls_per_replay}});
        Candidates result;
        result.push_back(std::make_unique<PyTorchCandidate>(remote_, arena));
        return result;
    }

  private:
    Remote remote_;
};

}  // namespace

std::unique_ptr<Peer> make_pytorch_peer(std::string mode, std::shared_ptr<HelperProcess> helper) {
    return std::make_unique<PyTorchPeer>(
        Remote{.mode = std::move(mode), .helper = std::move(helper)});
}

}  // namespace ck::profiler

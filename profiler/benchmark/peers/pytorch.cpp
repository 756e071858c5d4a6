#include "benchmark/peers/pytorch.hpp"

#include <deque>
#include <nlohmann/json.hpp>
#include <thread>

#include "benchmark/peers/helper_process.hpp"
#include "common/device.hpp"
#include "problem/element.hpp"

namespace ck::profiler {
namespace {

using Json = nlohmann::json;

/// Each takes about 1 GB of the host's memory and of the device's, and seconds to start.
constexpr std::size_t kMostHelpers = 16;
constexpr std::size_t kLeastRowsForAHelper = 4;

/// Calls methods of the class `Helper` in pytorch_peer.py.
class Helper {
  public:
    explicit Helper(const PyTorchOptions& options)
        : process_({options.python, options.script, kOnGpu ? "cuda" : "cpu",
                    std::to_string(options.cudnn_engines)}) {}

    void begin(const char* method, const Json& arguments) {
        process_.tell(Json{{"method", method}, {"arguments", arguments}}.dump());
    }

    Json finish() {
        const Json reply = Json::parse(process_.hear());
        if (reply.contains("error")) throw std::runtime_error(reply["error"].get<std::string>());
        return reply.at("result");
    }

    Json call(const char* method, const Json& arguments = Json::object()) {
        begin(method, arguments);
        return finish();
    }

  private:
    HelperProcess process_;
};

/// Its inputs hold the arena's values, so the arena's verifier judges its outputs.
class PyTorchCandidate final : public Candidate {
  public:
    PyTorchCandidate(Helper& helper, const std::string& way, std::shared_ptr<Arena> arena)
        : Candidate(way), helper_(&helper), arena_(std::move(arena)) {}

    std::vector<double> read_output(std::size_t number, const Extents& offsets) override {
        return helper_
            ->call("read_output", {{"way", name()}, {"number", number}, {"offsets", offsets}})
            .get<std::vector<double>>();
    }

  private:
    int calls_per_replay() const override { return arena_->calls_per_replay; }

    void poison_outputs() override { helper_->call("poison_outputs", {{"way", name()}}); }

    std::string fault() override {
        return arena_->verifier.fault(std::bind_front(&Candidate::read_output, this), kPeerSlack);
    }

    double time_replays(int replays) override {
        return helper_->call("time_replays", {{"way", name()}, {"replays", replays}}).get<double>();
    }

    Helper* helper_;
    std::shared_ptr<Arena> arena_;
};

Json describe(const TensorSpec& tensor) {
    return {{"type", core::facts_of(tensor.type).name},
            {"precision", core::facts_of(tensor.coarsest_type()).name},
            {"axes", tensor.axes},
            {"lengths", tensor.lengths},
            {"strides", tensor.strides}};
}

Json describe(const Workload& workload, const Problem& problem) {
    Json row{{"op", workload.op->name}, {"constants", Json::object()}};
    for (const TensorSpec& input : problem.inputs) row["inputs"].push_back(describe(input));
    for (const Output& output : problem.outputs) row["outputs"].push_back(describe(output.tensor));
    for (const auto& [name, constant] : problem.constants) {
        row["constants"][name] =
            std::visit([](const auto& value) { return Json(value); }, constant);
    }
    return row;
}

std::string hexadecimal(const std::vector<std::byte>& bytes) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::string text;
    for (const std::byte byte : bytes) {
        text += kDigits[std::to_integer<std::size_t>(byte >> 4)];
        text += kDigits[std::to_integer<std::size_t>(byte) % 16];
    }
    return text;
}

class Helpers {
  public:
    /// Returns when each has compiled its share of `to_compile`.
    Helpers(const PyTorchOptions& options, const std::vector<Workload>& to_compile) {
        const std::size_t count =
            std::clamp<std::size_t>(std::min<std::size_t>(to_compile.size() / kLeastRowsForAHelper,
                                                          std::thread::hardware_concurrency()),
                                    1, kMostHelpers);
        std::vector<Json> shares(count, Json::array());
        for (const Workload& workload : to_compile) {
            try {
                const Json row = describe(workload, workload.problem());
                const std::size_t next = owners_.size() % count;
                if (owners_.emplace(row.dump(), next).second) shares[next].push_back(row);
            } catch (const std::runtime_error&) {
                continue;  // The row is reported in its turn.
            }
        }
        for (std::size_t i = 0; i < count; ++i) helpers_.emplace_back(options);
        for (std::size_t i = 0; i < count; ++i)
            helpers_[i].begin("rehearse", {{"rows", shares[i]}});
        for (Helper& helper : helpers_) helper.finish();
    }

    Helper& any() { return helpers_.front(); }

    /// The one that has compiled `row`, with a copy of the arena's inputs.
    Helper& loaded_with(const Json& row, const Problem& problem,
                        const std::shared_ptr<Arena>& arena) {
        if (loaded_arena_.lock() == arena) return helpers_[loaded_];
        helpers_[loaded_].call("unload");
        loaded_ = owners_[row.dump()];
        std::vector<std::string> blocks;
        for (const Pattern& pattern : arena->buffers.patterns())
            blocks.push_back(
                hexadecimal(encode(problem.inputs[blocks.size()].type, pattern.block())));
        helpers_[loaded_].call(
            "load", {{"row", row}, {"blocks", blocks}, {"sets", arena->buffers.set_count()}});
        loaded_arena_ = arena;
        return helpers_[loaded_];
    }

  private:
    std::deque<Helper> helpers_;
    std::map<std::string, std::size_t> owners_;
    std::size_t loaded_ = 0;
    std::weak_ptr<Arena> loaded_arena_;
};

class PyTorchPeer final : public Peer {
  public:
    PyTorchPeer(std::string mode, std::shared_ptr<Helpers> helpers)
        : mode_(std::move(mode)), helpers_(std::move(helpers)) {}

    std::string name() const override { return mode_; }

    std::string description() override {
        return helpers_->any().call("describe", {{"mode", mode_}}).get<std::string>();
    }

    Candidates candidates(const Workload& workload, const Problem& problem,
                          const std::shared_ptr<Arena>& arena) override {
        const Json row = describe(workload, problem);
        Helper& helper = helpers_->loaded_with(row, problem, arena);
        const Json ways = helper.call(
            "prepare", {{"mode", mode_}, {"row", row}, {"calls", arena->calls_per_replay}});
        Candidates result;
        for (const std::string& way : ways.get<std::vector<std::string>>())
            result.push_back(std::make_unique<PyTorchCandidate>(helper, way, arena));
        return result;
    }

  private:
    std::string mode_;
    std::shared_ptr<Helpers> helpers_;
};

}  // namespace

Peers make_pytorch_peers(const std::vector<std::string>& modes, const PyTorchOptions& options,
                         const std::vector<Workload>& workloads) {
    if (modes.empty()) return {};
    const bool compiles = std::ranges::count(modes, "compile") > 0;
    const auto helpers =
        std::make_shared<Helpers>(options, compiles ? workloads : std::vector<Workload>());
    Peers peers;
    for (const std::string& mode : modes)
        peers.push_back(std::make_unique<PyTorchPeer>(mode, helpers));
    return peers;
}

}  // namespace ck::profiler

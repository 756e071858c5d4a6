#include "benchmark/modes/agreement.hpp"

#include <numeric>

#include "benchmark/output.hpp"
#include "ck/core/tuning.hpp"
#include "harness/bound_instance.hpp"

namespace ck::profiler {
namespace {

/// One of the peer's outputs, in place of the host's formula.
class Answer {
  public:
    Answer(Output output, std::size_t number, Candidate& peer)
        : number_(number), values_(read_all(output.tensor, peer)), check_(check_for(output)) {}

    /// Throws if ours differs.
    void compare(const Buffers& buffers, Agreement& agreement) const {
        const Extents offsets = check_.offsets();
        const std::vector<double> ours = buffers.read_output(number_, offsets);
        for (std::size_t i = 0; i < ours.size(); ++i) {
            agreement.largest_difference =
                std::max(agreement.largest_difference, std::abs(ours[i] - values_[offsets[i]]));
        }
        const std::string fault = check_.fault(ours, kPeerSlack);
        if (!fault.empty()) throw std::runtime_error(fault);
    }

  private:
    std::vector<double> read_all(const TensorSpec& tensor, Candidate& peer) const {
        Extents offsets(tensor.span());
        std::iota(offsets.begin(), offsets.end(), 0);
        return peer.read_output(number_, offsets);
    }

    OutputCheck check_for(Output& output) const {
        output.expected = [&](Inputs /*inputs*/, const Run& run) {
            return run.map([&](const Extents& i) { return values_[output.tensor.offset(i)]; });
        };
        return {output, {}, {.samples = output.tensor.element_count()}};
    }

    std::size_t number_;
    std::vector<double> values_;
    OutputCheck check_;
};

void print_agreement_head(std::ostream& out, const std::string& device, Peer& peer) {
    print_device(out, device);
    out << "- " << peer.name() << ": " << peer.description() << '\n';
    print_head(out,
               {"class", "op", "shape", "instances", "elements", "largest difference", "result"});
}

void print_agreement(std::ostream& out, const Workload& workload, const Agreement& agreement) {
    print_line(
        out, {workload.group, workload.name, workload.shape(), std::to_string(agreement.instances),
              std::to_string(agreement.elements), fixed(agreement.largest_difference, 6),
              agreement.faults.empty() ? "agree" : "FAILED"});
}

}  // namespace

Agreement compare(const Workload& workload, const Problem& problem, Peer& peer,
                  const std::string& instance_filter) {
    const std::vector<Instance> instances = built_instances(problem);
    const auto arena = std::make_shared<Arena>(problem, 1);
    const Candidates ways = peer.candidates(workload, problem, arena);
    if (ways.empty()) throw std::runtime_error(peer.name() + " has no way to run it");
    ways.front()->qualify();

    Agreement agreement;
    std::vector<Answer> answers;
    for (const Output& output : problem.outputs) {
        answers.emplace_back(output, answers.size(), *ways.front());
        agreement.elements += output.tensor.element_count();
    }
    for (const Instance& instance : instances) {
        if (!instance.is_named_like(instance_filter)) continue;
        BoundInstance bound(instance, arena->buffers);
        if (!bound.refusal().empty()) continue;
        ++agreement.instances;
        try {
            arena->buffers.poison_outputs();
            bound.run(0, {});
            for (const Answer& answer : answers) answer.compare(arena->buffers, agreement);
        } catch (const std::exception& error) {
            agreement.faults.push_back(bound.name() + ": " + error.what());
        }
    }
    if (agreement.instances == 0) throw std::runtime_error("no chosen instance supports it");
    return agreement;
}

std::size_t compare_all(const std::vector<Workload>& workloads, const Peers& peers,
                        const std::string& instance_filter) {
    if (peers.empty()) throw std::runtime_error("--compare needs a peer");
    std::size_t faults = 0;
    for (const auto& peer : peers) {
        print_agreement_head(std::cout, core::device_name(), *peer);
        for (const Workload& workload : workloads) {
            Agreement agreement;
            try {
                agreement = compare(workload, workload.problem(), *peer, instance_filter);
            } catch (const std::exception& error) {
                agreement.faults.emplace_back(error.what());
            }
            print_agreement(std::cout, workload, agreement);
            faults += print_faults(workload, agreement.faults);
        }
    }
    return faults;
}

}  // namespace ck::profiler

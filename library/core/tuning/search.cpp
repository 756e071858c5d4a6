// Sets up a race of the kernels that support a problem, on stand-ins for the client's tensors.
#include <map>

#include "core/convolution/problem.hpp"
#include "core/map/map.hpp"
#include "core/map/window.hpp"
#include "core/matmul/family.hpp"
#include "core/reduction/problem.hpp"
#include "core/selection/selecting_instance.hpp"
#include "core/tuning/race.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

using Tensors = std::vector<TensorUse>;

Tensors inputs_of(Tensors tensors) {
    std::erase_if(tensors, std::mem_fn(&TensorUse::written));
    return tensors;
}

Tensors outputs_of(Tensors tensors) {
    std::erase_if(tensors, std::not_fn(&TensorUse::written));
    return tensors;
}

/// Room for sets of a problem's tensors. Every set has outputs of its own. The first reads the
/// client's inputs, and the others read copies, since the values affect the device's clock.
class Sets {
  public:
    Sets(const Tensors& tensors, const Plan& plan, const runtime::Device& device,
         hipStream_t stream)
        : output_bytes_(pitch_of(outputs_of(tensors))),
          input_bytes_(pitch_of(inputs_of(tensors))),
          count_(affordable_count(tensors.size(), plan, device)),
          stream_(stream),
          memory_(device, count_ * (output_bytes_ + input_bytes_) - input_bytes_, stream) {}

    int count() const { return count_; }

    /// Aims a copy of the problem at set number `set`.
    void place(int set, const Tensors& tensors) const {
        std::byte* start = memory_.data() + set * (output_bytes_ + input_bytes_);
        StandIns(outputs_of(tensors)).redirect(start);
        // On a host this maps the pages, which a timed call would otherwise pay for.
        HIP_CHECK_ERROR(hipMemsetAsync(start, 0, output_bytes_, stream_));
        if (set == 0) return;

        const Tensors inputs = inputs_of(tensors);
        std::vector<const void*> originals;
        for (const TensorUse& input : inputs) originals.push_back(*input.data);
        StandIns(inputs).redirect(start - input_bytes_);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            HIP_CHECK_ERROR(hipMemcpyAsync(const_cast<void*>(*inputs[i].data), originals[i],
                                           inputs[i].bytes, hipMemcpyDefault, stream_));
        }
    }

  private:
    static std::size_t pitch_of(const Tensors& tensors) {
        return round_up(StandIns(tensors).bytes(), runtime::kScratchAlignment);
    }

    /// Enough that the inputs fill the cache three times, if that takes little time and memory.
    int affordable_count(std::size_t tensors, const Plan& plan,
                         const runtime::Device& device) const {
        constexpr double kMostTensors = 2048;
        constexpr double kMostMicroseconds = 10'000;
        constexpr double kMostSets = 512;
        std::size_t free_bytes = 0;
        std::size_t total_bytes = 0;
        HIP_CHECK_ERROR(hipMemGetInfo(&free_bytes, &total_bytes));
        const auto real = [](std::size_t count) {
            return std::max(static_cast<double>(count), 1.0);
        };
        const double count = std::min({3 * real(device.cache_bytes) / real(input_bytes_) + 1,
                                       real(free_bytes) / 4 / real(input_bytes_ + output_bytes_),
                                       kMostMicroseconds / std::max(plan.microseconds, 1.0),
                                       kMostTensors / real(tensors), kMostSets});
        return std::max(static_cast<int>(count), 1);
    }

    std::size_t output_bytes_;
    std::size_t input_bytes_;
    int count_;
    hipStream_t stream_;
    runtime::Scratch memory_;
};

[[noreturn]] void fail_as_unsupported(const std::string& reasons) {
    throw std::runtime_error("no instance supports the problem: " + reasons);
}

/// The instances that gave each reason.
using Refusals = std::map<std::string, std::string>;

/// Sorts `entrants` by their estimates, and keeps those that the client has named.
void select(std::vector<Entrant>& entrants, const std::vector<std::string>& names,
            const std::string& first_instance, const Refusals& refusals) {
    const auto estimate = [](const Entrant& one) { return one.plan.microseconds; };
    if (!entrants.empty()) {
        // Of equal estimates, instance 0 takes the first.
        std::iter_swap(entrants.begin(), std::ranges::min_element(entrants, {}, estimate));
        std::ranges::sort(entrants.begin() + 1, entrants.end(), {}, estimate);
    }
    const auto is_named = [&](const std::string& name) {
        return std::ranges::count(names, name) > 0;
    };
    const std::string modelled =
        is_named(first_instance) && !entrants.empty() ? entrants.front().name : "";
    std::erase_if(entrants,
                  [&](const Entrant& one) { return !is_named(one.name) && one.name != modelled; });
    if (!entrants.empty()) return;

    std::string reasons = refusals.empty() ? "those given are for another op or other types" : "";
    for (const auto& [reason, refusers] : refusals)
        reasons += concat("\n ", refusers, ": ", reason);
    fail_as_unsupported(reasons);
}

/// Two searches at once would spoil each other's times.
std::mutex& search_mutex(const runtime::Device& device) {
    static auto& mutexes = *new std::array<std::mutex, runtime::kMaxDevices>;
    return mutexes.at(device.ordinal);
}

template <class Problem>
SearchResult search(const Problem& problem, const std::vector<std::string>& names,
                    hipStream_t client_stream) {
    Result<Problem> checked = simplify(problem);
    if (!checked) fail_as_unsupported(checked.refusal().reason);
    const Result<const runtime::Device*> device = runtime::current_device();
    if (!device) fail_as_unsupported(device.refusal().reason);
    if (writes_nothing(*checked)) return {};
    const auto instances = instances_for(problem);
    if (instances.empty()) fail_as_unsupported("the library was built without its types");

    // Simplified, a problem that reads its output has a pointer for each use.
    std::vector<Problem> placed{*std::move(checked)};
    std::vector<Entrant> entrants;
    Refusals refusals;
    const auto& first = static_cast<const SelectingInstance<Problem>&>(*instances.front());
    for (const auto& runner : first.kernels()) {
        if (const Result<Plan> plan = runner->plan(placed.front(), **device)) {
            entrants.push_back({runner->name(), *plan, [&](int set, const Launch& launch) {
                                    runner->launch(placed[set], launch);
                                }});
        } else if (std::ranges::count(names, runner->name()) > 0) {
            refusals[plan.refusal().reason] += " " + runner->name();
        }
    }
    select(entrants, names, first.name(), refusals);
    for (Problem given = problem; const TensorUse& tensor : tensors_of(given)) {
        require_address(tensor, "the search for the fastest instance");
    }

    hip_check_error(hipStreamSynchronize(client_stream), "waiting for the stream before a search");
    const std::scoped_lock lock(search_mutex(**device));
    const HipHandle<hipStream_t> stream = make_stream();
    const Sets sets(tensors_of(placed.front()), entrants.front().plan, **device, stream.get());
    placed.resize(sets.count(), Problem(placed.front()));
    for (int set = 0; set < sets.count(); ++set) sets.place(set, tensors_of(placed[set]));
    return race(entrants, {**device, stream.get(), sets.count()});
}

}  // namespace

SearchResult search_instances(const AnyProblem& problem, const std::vector<std::string>& names,
                              hipStream_t stream) {
    return std::visit([&](const auto& kind) { return search(kind, names, stream); }, problem);
}

}  // namespace ck::core

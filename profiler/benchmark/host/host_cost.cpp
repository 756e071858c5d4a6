#include "benchmark/host/host_cost.hpp"

#include <chrono>
#include <nlohmann/json.hpp>

#include "benchmark/output.hpp"
#include "benchmark/peers/helper_process.hpp"
#include "benchmark/timing/rounds.hpp"
#include "ck/core/tuning.hpp"
#include "ck/host_utility/hip_handles.hpp"
#include "common/device.hpp"

namespace ck::profiler {
namespace {

/// So few that the device's queue never fills. On the CPU a Run does the work.
constexpr int kCalls = kOnGpu ? 64 : 2;
constexpr int kRounds = kOnGpu ? 13 : 1;
static_assert(kUsualSize + (2 * kCalls * kRounds) <= kLargestSize);

double microseconds_for(const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
        .count();
}

/// The times of one caller's calls, round by round.
class Stopwatch {
  public:
    explicit Stopwatch(const Caller& caller) : caller_(&caller) {}

    void take_turn(hipStream_t stream) {
        for (const bool changes : {false, true}) {
            const auto size = [&] { return changes ? ++last_size_ : kUsualSize; };
            std::vector<Enqueue> calls(changes ? kCalls : 1);
            for (Enqueue& call : calls) call = caller_->prepare(size());
            calls.front()(stream);
            runs_.at(changes ? 1 : 0).push_back(microseconds_for([&] {
                for (int i = 0; i < kCalls; ++i) calls[changes ? i : 0](stream);
            }));
            HIP_CHECK_ERROR(hipStreamSynchronize(stream));
            if (!caller_->check) continue;
            checks_.at(changes ? 1 : 0).push_back(microseconds_for([&] {
                for (int i = 0; i < kCalls; ++i) caller_->check(size());
            }));
        }
    }

    HostCost cost() const {
        const auto medians = [](const Turns& turns) {
            return CallTimes{median(turns[0]) / kCalls, median(turns[1]) / kCalls};
        };
        return {.name = caller_->name,
                .run = medians(runs_),
                .check = caller_->check ? std::optional(medians(checks_)) : std::nullopt};
    }

  private:
    using Turns = std::array<std::vector<double>, 2>;

    const Caller* caller_;
    /// No size comes twice, so that no plan is remembered.
    int last_size_ = kUsualSize;
    Turns runs_;
    Turns checks_;
};

/// The milliseconds that each of the helper's first `steps` takes.
std::vector<double> time_first_runs(const std::string& program, std::size_t steps) {
    std::optional<HelperProcess> helper;
    std::vector<double> milliseconds;
    while (milliseconds.size() < steps) {
        milliseconds.push_back(microseconds_for([&] {
                                   if (!helper) helper.emplace(std::vector{program});
                                   helper->tell("");
                                   helper->hear();
                               }) /
                               1e3);
    }
    return milliseconds;
}

}  // namespace

HostReport measure_host(const std::string& first_runs, const Playground& playground,
                        const std::vector<Caller>& peers) {
    std::vector<Caller> callers = library_callers(playground);
    const std::vector<double> steps = time_first_runs(first_runs, 2 + callers.size());
    callers.insert(callers.end(), peers.begin(), peers.end());

    const HipHandle<hipStream_t> stream = make_stream();
    std::vector<Stopwatch> stopwatches(callers.begin(), callers.end());
    for (int round = 0; round < kRounds; ++round) {
        for (Stopwatch& stopwatch : stopwatches) stopwatch.take_turn(stream.get());
    }
    HostReport report{core::device_name(), steps[0], steps[1], {}};
    for (std::size_t step = 2; const Stopwatch& stopwatch : stopwatches) {
        HostCost& cost = report.costs.emplace_back(stopwatch.cost());
        if (step < steps.size()) cost.first_milliseconds = steps[step++];
    }
    return report;
}

void HostReport::print(std::ostream& out) const {
    print_device(out, device);
    out << "- Loading a client takes " << fixed(load_milliseconds, 1)
        << " ms, and creating the context " << fixed(context_milliseconds, 1)
        << " ms. The first calls follow in that process, in this order.\n"
        << "- Other times are medians in us: of an untimed Run, and of making and checking an "
           "argument.\n";
    print_head(out, {"op", "Run", "Run, new sizes", "check", "check, new sizes", "first call, ms"});
    for (const auto& [name, run, check, first] : costs) {
        print_line(out, {name, fixed(run.same, 2), fixed(run.changing, 2),
                         check ? fixed(check->same, 2) : "-",
                         check ? fixed(check->changing, 2) : "-", first ? fixed(*first, 1) : "-"});
    }
}

void HostReport::write_json(std::ostream& file) const {
    nlohmann::ordered_json json{{"device", device},
                                {"backend", CK_BACKEND_NAME},
                                {"load_ms", load_milliseconds},
                                {"context_ms", context_milliseconds}};
    for (const auto& [name, run, check, first] : costs) {
        nlohmann::ordered_json row{
            {"op", name}, {"run_us", run.same}, {"run_new_sizes_us", run.changing}};
        if (check) row.update({{"check_us", check->same}, {"check_new_sizes_us", check->changing}});
        if (first) row["first_call_ms"] = *first;
        json["rows"].push_back(row);
    }
    file << json.dump(1) << '\n';
}

}  // namespace ck::profiler

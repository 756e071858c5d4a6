#include "benchmark/modes/measure.hpp"

#include "benchmark/timing/glance.hpp"
#include "benchmark/timing/local_candidate.hpp"
#include "benchmark/timing/rounds.hpp"

namespace ck::profiler {
namespace {

constexpr int kScreeningRounds = 4;
// A first estimate may come from a fresh or a throttled card, which differ by up to a fifth.
constexpr double kShortlistMargin = 1.25;
constexpr std::size_t kShortlistLength = 5;
constexpr std::size_t kContenders = 4;

/// Those of `candidates` that give the right result, by rising estimate. The rest become faults.
std::vector<Candidate*> qualified(const Candidates& candidates, std::vector<std::string>& faults) {
    std::vector<Candidate*> right;
    for (const auto& candidate : candidates) {
        try {
            candidate->qualify();
            right.push_back(candidate.get());
        } catch (const std::exception& error) {
            faults.push_back(candidate->name() + ": " + error.what());
        }
    }
    std::ranges::sort(right, {}, &Candidate::estimate);
    return right;
}

std::vector<Candidate*> shortlist(std::vector<Candidate*> sorted) {
    while (sorted.size() > kShortlistLength ||
           (!sorted.empty() &&
            sorted.back()->estimate() > kShortlistMargin * sorted.front()->estimate())) {
        sorted.pop_back();
    }
    return sorted;
}

/// The few of `instances` that may be the fastest, and the one named `chosen`.
std::vector<Instance> contenders(const std::vector<Instance>& instances, const std::string& chosen,
                                 const Arena& arena, std::vector<std::string>& faults) {
    const std::vector<Glance> glances = glance_at(instances, arena, faults);
    std::vector<Instance> kept;
    for (const auto& [instance, microseconds] : glances) {
        const bool is_near = kept.size() < kContenders &&
                             microseconds <= kShortlistMargin * glances.front().microseconds;
        if (is_near || instance.op->GetTypeString() == chosen) kept.push_back(instance);
    }
    return kept;
}

/// Those who compete for one cell of the table.
struct Team {
    Timing* cell;
    Candidates members;
    Candidate* winner = nullptr;
};

/// Finds the winner of `team`, and returns the times of those who reached the rounds.
std::vector<Timing> screen(Team& team, bool keep_all, const Pace& pace,
                           std::vector<std::string>& faults) {
    std::vector<Candidate*> field = qualified(team.members, faults);
    if (field.empty()) {
        team.cell->failed = team.cell->failed || !team.members.empty();
        return {};
    }
    if (!keep_all) field = shortlist(field);
    team.winner = field.front();
    if (field.size() == 1 && !keep_all) return {};

    const std::vector<double> times = median_times(field, kScreeningRounds, pace);
    team.winner = field[std::ranges::min_element(times) - times.begin()];
    std::vector<Timing> timings;
    timings.reserve(field.size());
    for (std::size_t i = 0; i < field.size(); ++i) {
        timings.push_back({.name = field[i]->name(), .microseconds = times[i]});
    }
    std::ranges::sort(timings, {}, &Timing::microseconds);
    return timings;
}

/// The final rounds, in whole cycles of the turn order. Teams may share a winner.
void race(const std::vector<Team>& teams, const Pace& pace) {
    std::vector<Candidate*> finalists;
    for (const Team& team : teams) {
        if (team.winner != nullptr && std::ranges::count(finalists, team.winner) == 0) {
            finalists.push_back(team.winner);
        }
    }
    if (finalists.empty()) return;
    const int cycle = 2 * static_cast<int>(finalists.size());
    const std::vector<double> times =
        median_times(finalists, (pace.rounds + cycle - 1) / cycle * cycle, pace);
    for (const Team& team : teams) {
        if (team.winner == nullptr) continue;
        team.cell->microseconds =
            times[std::ranges::find(finalists, team.winner) - finalists.begin()];
    }
}

/// Instance 0 and the best instance.
std::vector<Team> our_teams(const std::vector<Instance>& instances,
                            const std::shared_ptr<Arena>& arena, const MeasureOptions& options,
                            bool is_brisk, Measurement& result) {
    const Pace& pace = is_brisk ? kBrisk : kThorough;
    const auto generic = std::make_shared<BoundInstance>(instances.front(), arena->buffers);
    std::vector<Team> teams(2);
    Team& first = teams[0] = {.cell = &result.first, .members = {}};
    Team& best = teams[1] = {.cell = &result.best, .members = {}};

    first.members.push_back(make_instance_candidate(generic, arena));
    result.first.name = generic->kernel_name();
    screen(first, false, pace, result.faults);

    std::vector<Instance> others(instances.begin() + 1, instances.end());
    std::erase_if(
        others, [&](const Instance& each) { return !each.is_named_like(options.instance_filter); });
    if (is_brisk) others = contenders(others, result.first.name, *arena, result.faults);
    for (const Instance& instance : others) {
        const auto bound = std::make_shared<BoundInstance>(instance, arena->buffers);
        if (bound->refusal().empty()) best.members.push_back(make_instance_candidate(bound, arena));
    }
    result.screened = screen(best, options.time_every_instance, pace, result.faults);
    if (best.winner != nullptr) result.best.name = best.winner->name();
    if (first.winner != nullptr && result.best.name == result.first.name) {
        best.winner = first.winner;
    }
    return teams;
}

}  // namespace

Measurement measure(const Workload& workload, const Problem& problem, const Peers& peers,
                    const MeasureOptions& options) {
    const std::vector<Instance> instances = built_instances(problem);
    require_named_like(instances, options.instance_filter);
    const bool is_brisk = peers.empty() && !options.time_every_instance;
    Pace pace = is_brisk ? kBrisk : kThorough;
    if (options.rounds > 0) pace.rounds = options.rounds;
    const auto arena = std::make_shared<Arena>(problem, pace);
    Measurement result;
    std::vector<Team> teams = our_teams(instances, arena, options, is_brisk, result);

    result.peers.resize(peers.size());
    for (std::size_t i = 0; i < peers.size(); ++i) {
        Team team{.cell = &result.peers[i], .members = {}};
        team.cell->name = peers[i]->name();
        try {
            team.members = peers[i]->candidates(workload, problem, arena);
        } catch (const std::exception& error) {
            result.faults.push_back(peers[i]->name() + ": " + error.what());
            team.cell->failed = true;
        }
        screen(team, false, pace, result.faults);
        teams.push_back(std::move(team));
    }
    race(teams, pace);

    // Screening is short, and the final rounds may show that instance 0 made the better choice.
    const Candidates& screened = teams[1].members;
    if (result.first.microseconds && result.first.microseconds < result.best.microseconds &&
        std::ranges::count(screened, result.first.name, &Candidate::name) > 0) {
        result.best = result.first;
    }
    return result;
}

}  // namespace ck::profiler

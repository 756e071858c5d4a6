// The field narrows in four stages, each of which spends longer on fewer entrants: the cost model,
// single calls, short turns and long turns.
#include "core/tuning/race.hpp"

#include <chrono>
#include <deque>

#include "core/selection/timing.hpp"
#include "runtime/head_start.hpp"

namespace ck::core {
namespace {

using namespace std::chrono_literals;

/// The cost model's errors are tens of percent.
constexpr double kModelMargin = 8;
constexpr double kCallMargin = 2;
/// What launching may add to a single call's time.
constexpr double kLaunchMicroseconds = 20;
/// A fresh card and one that has slowed under load differ by up to a fifth.
constexpr double kScreeningMargin = 1.25;
constexpr std::size_t kMostFinalists = 6;

/// Beyond this, neither a launch nor a stray delay matters.
constexpr double kLongMicroseconds = 5000;
/// A GPU's queue holds so many, even of several launches each.
constexpr double kMostQueuedCalls = 128;

double median(const std::vector<double>& turns) {
    std::vector<double> values = turns;
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double least(const std::vector<double>& values) { return std::ranges::min(values); }

struct Stage {
    int rounds;
    double turn_microseconds;
    double (*summary)(const std::vector<double>& turns);
};

/// One stray delay in so few turns must not put the best out.
constexpr Stage kScreening{.rounds = 2, .turn_microseconds = 500, .summary = least};
constexpr Stage kFinal{.rounds = 12, .turn_microseconds = 2000, .summary = median};
/// No pair of rounds starts after a stage has taken this long.
constexpr auto kStageLimit = 2s;

struct Contender {
    const Entrant& entrant;
    /// Of a call, by the last stage that it ran in.
    double microseconds = HUGE_VAL;
    std::vector<double> turns{};

    Timing timing() const { return {entrant.name, microseconds}; }
};

using Contenders = std::vector<Contender*>;

class Timer {
  public:
    Timer(const Track& track, std::size_t workspace_bytes)
        : track_(track), workspace_(track.device, workspace_bytes, track.stream) {}

    /// The least of a few calls, of which the first may have to load the kernel.
    void time_calls(Contender& contender) {
        for (int calls = 0; calls < (is_long(contender.microseconds) ? 2 : 3); ++calls) {
            stopwatch_.start();
            call(contender);
            contender.microseconds = std::min(contender.microseconds, 1000.0 * stopwatch_.stop());
        }
    }

    /// Every other round is in reverse, so that a drift in the clock favours nobody, and each pair
    /// starts with another contender.
    void run(const Stage& stage, Contenders order) {
        const auto deadline = std::chrono::steady_clock::now() + kStageLimit;
        for (int round = 0; round < stage.rounds; ++round) {
            for (Contender* contender : order) take_turn(*contender, stage.turn_microseconds);
            std::ranges::reverse(order);
            if (round % 2 == 0) continue;
            if (std::chrono::steady_clock::now() > deadline) break;
            std::rotate(order.begin(), order.begin() + 1, order.end());
        }
        for (Contender* contender : order) {
            contender->microseconds = stage.summary(std::exchange(contender->turns, {}));
        }
    }

  private:
    static bool is_long(double microseconds) { return microseconds > kLongMicroseconds; }

    void call(const Contender& contender) {
        contender.entrant.launch(
            next_set_, {track_.device, contender.entrant.plan, workspace_.data(), track_.stream});
        next_set_ = (next_set_ + 1) % track_.set_count;
    }

    void take_turn(Contender& contender, double turn_microseconds) {
        const double filling = std::ceil(turn_microseconds / std::max(contender.microseconds, 1.0));
        const auto calls =
            static_cast<int>(track_.device.is_host ? filling : std::min(filling, kMostQueuedCalls));
        runtime::with_head_start(track_.stream, [&] {
            // The device is then busy when the timed ones arrive.
            if (!is_long(contender.microseconds)) call(contender);
            stopwatch_.start();
            for (int i = 0; i < calls; ++i) call(contender);
        });
        contender.turns.push_back(1000.0 * stopwatch_.stop() / calls);
    }

    const Track& track_;
    runtime::Scratch workspace_;
    Stopwatch stopwatch_{track_.stream};
    int next_set_ = 0;
};

/// Sorts `field` from the fastest, and drops those that are far behind.
void narrow(Contenders& field, double margin, double allowance) {
    std::ranges::sort(field, {}, &Contender::microseconds);
    const double limit = margin * field.front()->microseconds + allowance;
    std::erase_if(field, [&](const Contender* one) { return one->microseconds > limit; });
}

}  // namespace

SearchResult race(const std::vector<Entrant>& entrants, const Track& track) {
    const double limit = kModelMargin * entrants.front().plan.microseconds + kLaunchMicroseconds;
    std::deque<Contender> contenders;
    Contenders field;
    std::size_t workspace_bytes = 0;
    for (const Entrant& entrant : entrants) {
        if (entrant.plan.microseconds > limit) break;
        field.push_back(&contenders.emplace_back(Contender{entrant}));
        workspace_bytes = std::max(workspace_bytes, entrant.plan.workspace_bytes);
    }
    Contender* const favourite = field.front();

    Timer timer(track, workspace_bytes);
    for (Contender* contender : field) timer.time_calls(*contender);
    narrow(field, kCallMargin, kLaunchMicroseconds);

    timer.run(kScreening, field);
    narrow(field, kScreeningMargin, 0);
    const bool favourite_is_close = std::ranges::count(field, favourite) > 0;
    field.resize(std::min(field.size(), kMostFinalists));
    if (favourite_is_close && std::ranges::count(field, favourite) == 0) field.push_back(favourite);

    if (field.size() > 1) timer.run(kFinal, field);
    const Contender* winner = std::ranges::min(field, {}, &Contender::microseconds);
    if (favourite_is_close && !beats_favourite(winner->microseconds, favourite->microseconds)) {
        winner = favourite;
    }
    return {.fastest = winner->timing(), .modelled = favourite->timing()};
}

}  // namespace ck::core

#include "benchmark/modes/agreement.hpp"
#include "benchmark/modes/report.hpp"
#include "benchmark/timing/local_candidate.hpp"
#include "benchmark/timing/rounds.hpp"
#include "harness/bound_instance.hpp"
#include "test/fakes.hpp"

namespace ck::profiler {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

/// Claims the given times for a call, one after another, and the last for ever.
class ScriptedCandidate final : public Candidate {
  public:
    explicit ScriptedCandidate(std::vector<double> times, std::string fault = "")
        : Candidate("scripted"), times_(std::move(times)), fault_(std::move(fault)) {}

    std::vector<double> read_output(std::size_t /*number*/, const Extents& offsets) override {
        return std::vector<double>(offsets.size());
    }

  private:
    int calls_per_replay() const override { return 8; }
    void poison_outputs() override {}
    std::string fault() override { return fault_; }
    double time_replays(int replays) override {
        return times_[std::min(turn_++, times_.size() - 1)] * replays * calls_per_replay();
    }

    std::vector<double> times_;
    std::string fault_;
    std::size_t turn_ = 0;
};

class ScriptedPeer final : public Peer {
  public:
    ScriptedPeer(std::string name, std::vector<ScriptedCandidate> ways)
        : name_(std::move(name)), ways_(std::move(ways)) {}

    std::string name() const override { return name_; }
    std::string description() override { return "a fake"; }
    Candidates candidates(const Workload& /*workload*/, const Problem& /*problem*/,
                          const std::shared_ptr<Arena>& /*arena*/) override {
        Candidates copies;
        for (const auto& way : ways_) copies.push_back(std::make_unique<ScriptedCandidate>(way));
        return copies;
    }

  private:
    std::string name_;
    std::vector<ScriptedCandidate> ways_;
};

void add_peer(Peers& peers, std::string name, std::vector<ScriptedCandidate> ways = {}) {
    peers.push_back(std::make_unique<ScriptedPeer>(std::move(name), std::move(ways)));
}

Workload workload_in(const std::string& group) {
    std::istringstream list("class\top\tshape\ttarget\n" + group + "\tgemm\t1 2 3\t2.05\n");
    return read_workloads(list, "list").front();
}

TEST(Rounds, FavourNoCandidate) {
    for (int count = 2; count <= 7; ++count) {
        std::map<std::pair<int, int>, int> places;
        std::map<std::pair<int, int>, int> neighbours;
        for (int round = 0; round < 2 * count; ++round) {
            const std::vector<int> order = turn_order(count, round);
            for (int place = 0; place < count; ++place) {
                ++places[{order[place], place}];
                if (place > 0) ++neighbours[{order[place - 1], order[place]}];
            }
        }
        EXPECT_THAT(places, Each(Pair(testing::_, 2))) << count << " candidates";
        EXPECT_THAT(neighbours, Each(Pair(testing::_, 2))) << count << " candidates";
    }
}

TEST(Rounds, GiveMedians) {
    ScriptedCandidate disturbed({10, 900, 12, 14});
    ScriptedCandidate steady({5});
    EXPECT_THAT(median_times({&disturbed, &steady}, 4), ElementsAre(13, 5));
}

using Measure = NeedsDevice;

TEST_F(Measure, RotatesOverMoreThanTheCacheHolds) {
    Arguments arguments = workload_in("any").arguments;
    arguments["m"] = arguments["n"] = arguments["k"] = 1000;  // 4 MB of inputs
    const Arena arena(workload_in("any").op->make_problem(arguments));
    EXPECT_EQ(arena.buffers.set_count(), 38);
    EXPECT_EQ(arena.calls_per_replay, test::kOnGpu ? 38 : 1);
}

TEST_F(Measure, LargeOutputsLimitTheSets) {
    Arguments arguments = workload_in("any").arguments;
    arguments["m"] = arguments["n"] = 1000;  // 12 KB of inputs, and 2 MB of output
    Pace pace = kBrisk;
    pace.most_bytes = 9e6;
    EXPECT_EQ(Arena(workload_in("any").op->make_problem(arguments), pace).buffers.set_count(), 4);
}

TEST_F(Measure, AWrongInstanceNeverWins) {
    const Problem problem = fake_problem({{"first"},
                                          {"idle", Flaw::WritesNothing},
                                          {"wrong", Flaw::SpoilsLastElement},
                                          {"picky", Flaw::Refuses},
                                          {"broken", Flaw::Throws},
                                          {"right"}});
    const Measurement result = measure(workload_in("any"), problem, {}, {.rounds = 1});
    EXPECT_EQ(result.first.name, "first");
    EXPECT_EQ(result.best.name, "right");
    EXPECT_GT(result.best.microseconds.value_or(0), 0);
    EXPECT_THAT(result.faults, ElementsAre(StartsWith("idle: "), HasSubstr("E[69][89]"),
                                           "broken: the launch failed"));
}

TEST_F(Measure, TheFilterLeavesInstanceZero) {
    const Problem problem = fake_problem({{"first"}, {"hopper"}, {"portable"}});
    const Measurement result =
        measure(workload_in("any"), problem, {},
                {.instance_filter = "port", .time_every_instance = true, .rounds = 1});
    EXPECT_TRUE(result.first.microseconds);
    EXPECT_THAT(result.screened, ElementsAre(testing::Field(&Timing::name, "portable")));
}

TEST_F(Measure, APeerGetsItsBestRightWay) {
    Peers peers;
    // The third has the best estimate of the right ones, but loses the screening rounds.
    add_peer(peers, "varied",
             {ScriptedCandidate({1}, "bad sum"), ScriptedCandidate({22, 20}),
              ScriptedCandidate({19, 21})});
    add_peer(peers, "absent");
    add_peer(peers, "wrong", {ScriptedCandidate({1}, "bad sign")});
    const Measurement result =
        measure(workload_in("any"), fake_problem({Fake{"first"}}), peers, {.rounds = 1});
    EXPECT_EQ(result.peers[0].microseconds, 20);
    EXPECT_FALSE(result.peers[1].microseconds || result.peers[1].failed);
    EXPECT_TRUE(result.peers[2].failed);
    EXPECT_THAT(result.faults, ElementsAre("scripted: bad sum", "scripted: bad sign"));
}

/// Runs the problem's first instance.
class MirrorPeer final : public Peer {
  public:
    std::string name() const override { return "mirror"; }
    std::string description() override { return "a fake"; }
    Candidates candidates(const Workload& /*workload*/, const Problem& problem,
                          const std::shared_ptr<Arena>& arena) override {
        const auto first = std::make_shared<BoundInstance>(problem.instances()[0], arena->buffers);
        const auto call = [first](int set, hipStream_t stream) { first->run(set, {stream}); };
        Candidates ways;
        ways.push_back(make_local_candidate(name(), arena, call, 1));
        return ways;
    }
};

using Compare = NeedsDevice;

TEST_F(Compare, NamesEachInstanceThatDiffersFromThePeer) {
    MirrorPeer peer;
    const Problem problem = fake_problem({{"right"},
                                          {"idle", Flaw::WritesNothing},
                                          {"wrong", Flaw::SpoilsLastElement},
                                          {"picky", Flaw::Refuses}});
    const Agreement all = compare(workload_in("any"), problem, peer, "");
    EXPECT_EQ(all.instances, 3);
    EXPECT_GT(all.largest_difference, 60000);
    EXPECT_THAT(all.faults,
                ElementsAre(StartsWith("idle: 6300 of 6300"), StartsWith("wrong: 1 of 6300")));

    const Agreement one = compare(workload_in("any"), problem, peer, "right");
    EXPECT_EQ(one.elements, 6300);
    EXPECT_EQ(one.largest_difference, 0);
    EXPECT_THAT(one.faults, ElementsAre());
}

TEST_F(Compare, NeverPassesOnNothing) {
    MirrorPeer peer;
    ScriptedPeer absent("absent", {});
    const Problem problem = fake_problem({{"right"}, {"picky", Flaw::Refuses}});
    const Problem wrong_peer = fake_problem({{"idle", Flaw::WritesNothing}});
    EXPECT_THROW(compare(workload_in("any"), problem, absent, ""), std::runtime_error);
    EXPECT_THROW(compare(workload_in("any"), problem, peer, "picky"), std::runtime_error);
    EXPECT_THROW(compare(workload_in("any"), wrong_peer, peer, ""), std::runtime_error);
}

TEST(BenchmarkReport, ShowsRatiosTargetsAndMeans) {
    Peers peers;
    add_peer(peers, "vendor");
    add_peer(peers, kEager);
    std::ostringstream out;
    BenchmarkReport report(out, "a card", peers);
    const auto add = [&](const std::string& group, double ours, const Timing& vendor) {
        Measurement measurement;
        measurement.first = {.name = "wide", .microseconds = ours};
        measurement.best = {.name = "tall", .microseconds = ours / 2};
        measurement.peers = {vendor, {.name = kEager, .microseconds = 80}};
        report.add({.workload = workload_in(group), .measurement = measurement});
    };
    add("large", 10, {.name = "vendor", .microseconds = 20});
    add("large", 40, {.name = "vendor", .microseconds = 20});
    add("odd", 10, {.name = "vendor", .microseconds = {}});
    add("odd", 10, {.name = "vendor", .microseconds = {}, .failed = true});
    report.print_means();
    report.print_losers([](const Workload& /*workload*/) { return 7.0; });

    for (const char* line : {
             "| large | gemm | 1x2x3 | 10.0 | 5.0 | 20.0 | 80.0 |",
             "| 2.00 | 4.00 | 8.00 | 2.05 met | wide | tall |",
             "| 40.0 | 20.0 | 20.0 | 80.0 | 0.50 | 1.00 | 2.00 | 2.05 missed |",
             "| 10.0 | 5.0 | - | 80.0 | 8.00 | 16.00 | 8.00 | 2.05 met |",
             "| 10.0 | 5.0 | FAILED | 80.0 | - | - | 8.00 | 2.05 |",
             "| large | 2 | 1.00 | 2.00 | 4.00 | 0.50 | 50.0 |",
             "| overall | 4 | 2.00 (of 3) | 4.00 (of 3) | 5.66 | 0.50 | 66.7 |",
             "- |\n| 0.50 | 40.0 | 20.0 vendor | 7.0 | wide | ckProfiler gemm --type f16",
         }) {
        EXPECT_THAT(out.str(), HasSubstr(line));
    }
    EXPECT_EQ(out.str().find("ckProfiler"), out.str().rfind("ckProfiler")) << "only one row loses";
}

TEST(BenchmarkReport, ComparesInstanceZeroWithTheBest) {
    std::ostringstream out;
    BenchmarkReport report(out, "a card", {});
    for (const double first : {10.0, 12.5, 64.0, 10.0}) {
        Measurement measurement;
        measurement.first.microseconds = first;
        measurement.best.microseconds = 10;
        report.add({.workload = workload_in("any"), .measurement = measurement});
    }
    report.add({.workload = workload_in("any"), .measurement = {}});
    report.print_choices();
    EXPECT_THAT(out.str(), HasSubstr("| overall | 4 | 1.682 | 75.0 | 6.40 | gemm 1x2x3 |"));
}

}  // namespace
}  // namespace ck::profiler

// The factory, selection and tuning from several threads at once, for ThreadSanitizer above all.
#include <latch>
#include <thread>

#include "core/tuning/file_format.hpp"
#include "samples.hpp"

namespace ck::test {
namespace {

using Threads = WithDevice;

TEST_F(Threads, ListChooseSearchRecordAndRunEveryKindTogether) {
    constexpr int kThreads = 3;
    const std::vector<AnyProblem> problems = samples();
    use_tuning_file(path_);
    std::latch all_ready(kThreads);
    const auto work = [&](std::size_t number) {
        all_ready.arrive_and_wait();
        for (std::size_t index = 0; index < problems.size(); ++index) {
            const Placed placed(problems[index]);
            const auto before = placed.bytes();
            const auto ask = [](const auto& kind) {
                EXPECT_EQ(instances_for(kind).at(0)->refusal(kind), "");
                for (const auto* instance : instances_for(kind)) instance->workspace_bytes(kind);
            };
            std::visit(ask, placed.problem);
            if (index % kThreads == number) {
                const auto found = search_instances(placed.problem, {"auto"}, nullptr);
                record_tuning(placed.problem, found.fastest);
                use_tuning_file(path_);
            }
            placed.run_instance_0();
            EXPECT_NE(placed.bytes(), before) << statement_of(placed.problem);
        }
    };
    std::array<std::jthread, kThreads> threads;
    for (std::size_t number = 0; number < kThreads; ++number) {
        threads.at(number) = std::jthread(work, number);
    }
    threads = {};
    EXPECT_EQ(entries_in(folder_.read("tuning.json")).size(), problems.size());
}

}  // namespace
}  // namespace ck::test

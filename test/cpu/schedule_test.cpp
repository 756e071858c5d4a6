// Threads share out tasks so that each runs once, however many threads come.
#include "cpu/schedule.hpp"

#include <gtest/gtest.h>

namespace ck::cpu {
namespace {

std::vector<int> runs_of_each(int tasks, int threads) {
    std::vector<int> runs(tasks);
    run_tasks(tasks, threads, [&](long_index_t task, int thread) {
        EXPECT_LT(thread, threads);
        ++std::atomic_ref(runs.at(task));
    });
    return runs;
}

class CpuSchedule : public testing::Test {
  protected:
    void SetUp() override { omp_set_num_threads(kMostThreads); }
    void TearDown() override { omp_set_num_threads(usual_threads_); }

    static void expect_each_task_runs_once() {
        for (const int threads : {1, 3, kMostThreads}) {
            for (const int tasks : {0, 1, 3, 4, kMostThreads, 1000}) {
                EXPECT_EQ(runs_of_each(tasks, threads), std::vector<int>(tasks, 1))
                    << threads << " threads";
            }
        }
    }

  private:
    /// More than there are ranges of tasks.
    static constexpr int kMostThreads = 70;
    int usual_threads_ = omp_get_max_threads();
};

TEST_F(CpuSchedule, EachTaskRunsOnce) { expect_each_task_runs_once(); }

TEST(CpuGrid, GivesEachThreadWholeBandsOfUnevenBlocks) {
    const Grid grid(Cut::to_fit(600, 6, 768), Cut::to_fit(320, 64, 256), 1, 2);
    ASSERT_EQ(grid.blocks(), 4);
    const auto area = [&](int index) { return grid.block(index).rows * grid.block(index).columns; };
    EXPECT_EQ(area(0) + area(1), area(2) + area(3));
}

// There the runtime gives fewer threads than were asked for.
TEST_F(CpuSchedule, EachTaskRunsOnceInsideAClientsParallelRegion) {
#pragma omp parallel num_threads(2)
    expect_each_task_runs_once();
}

}  // namespace
}  // namespace ck::cpu

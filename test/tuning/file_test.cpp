// The tuning file: its format, its writers, and how instance 0 follows it.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "core/fake_kernel.hpp"
#include "core/selection/selecting_instance.hpp"
#include "core/tuning/file_format.hpp"
#include "core/tuning/locked_file.hpp"
#include "samples.hpp"

namespace ck::test {
namespace {

namespace fs = std::filesystem;

const DeviceId kCard{"NVIDIA H100 80GB HBM3", "sm_90"};

TEST(Version1, OpensWholeAndItsKeysStillMatch) {
    const std::vector<FileEntry> entries = entries_in(version_1_file());
    const std::vector<AnyProblem> problems = samples();
    ASSERT_EQ(entries.size(), problems.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        EXPECT_EQ(entries[i].key, key_at(pointer_to(problems[i]))) << statement_of(problems[i]);
        EXPECT_EQ(entries[i].device, kCard);
        EXPECT_EQ(entries[i].instance, "instance_" + std::to_string(i));
    }
}

TEST(Version1, MayHaveAByteOrderMarkAndCrlf) {
    const std::string clean = version_1_file();
    const std::string saved = "\xEF\xBB\xBF" + replaced(clean, "\n", "\r\n");
    const AnyProblem problem = samples().front();
    EXPECT_EQ(with_entry(saved, kCard, problem, {"new"}),
              with_entry(clean, kCard, problem, {"new"}));
    for (const char* blank : {"", " \r\n", "\xEF\xBB\xBF"}) EXPECT_TRUE(entries_in(blank).empty());
}

TEST(Version1, InUtf16IsNamedAsThat) {
    for (const std::string& text : in_utf16(version_1_file())) {
        EXPECT_TRUE(throws([&] { entries_in(text); }, {"UTF-16", "UTF-8"}));
    }
}

TEST(Writers, InManyProcessesAndThreadsLoseNoEntry) {
    constexpr int kProcesses = 3;
    constexpr int kThreads = 2;
    constexpr int kEntries = 5;
    const Folder folder;
    const std::string path = folder / "tuning.json";
    fs::create_symlink(path, folder / "link");
    const auto write_entries = [&](int process, int thread) {
        for (int entry = 0; entry < kEntries; ++entry) {
            rewrite_file(thread == 0 ? path : folder / "link", [&](const std::string& old) {
                return with_entry(old, kCard, packed_matmul(process, thread, entry), {"any"});
            });
            if (entries_in(read_file(path)).empty()) std::abort();  // A reader saw half a write.
        }
    };
    for (int process = 0; process < kProcesses; ++process) {
        if (fork() != 0) continue;
        std::vector<std::jthread> threads;
        threads.reserve(kThreads);
        for (int thread = 0; thread < kThreads; ++thread)
            threads.emplace_back(write_entries, process, thread);
        threads.clear();
        _exit(0);
    }
    for (int status = 0; wait(&status) > 0;) EXPECT_EQ(status, 0);
    EXPECT_EQ(entries_in(read_file(path)).size(), kProcesses * kThreads * kEntries);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / ""), {}), 2);
}

/// Instance 0 of enough kernels that it remembers the cost model's choice, which is the first.
class TuningFile : public WithDevice {
  protected:
    static std::shared_ptr<FakeKernel<Matmul>> planning(const char* name,
                                                        const Result<Plan>& plan) {
        return fake<Matmul>(name, [=](const Matmul&) { return plan; });
    }

    /// The table remembers that a shape has been sized, so each test has its own.
    Matmul problem(std::size_t a_offset = 0) {
        Matmul matmul =
            packed_matmul(2, 2, testing::UnitTest::GetInstance()->current_test_info()->line());
        matmul.a.data = &memory_[a_offset];
        matmul.b.data = matmul.e.data = memory_.data();
        return matmul;
    }

    void record(const char* instance) {
        use_tuning_file(path_);
        record_tuning(problem(), {instance, 1.5});
    }

    /// Whether a run launches the greedy kernel in the client's workspace.
    bool runs_in_workspace(const Matmul& matmul) {
        greedy_->workspaces.clear();
        all_.run(matmul, memory_.data(), {});
        return greedy_->workspaces.at(0) == memory_.data();
    }

    alignas(runtime::kScratchAlignment) std::array<std::byte, 8192> memory_{};
    std::shared_ptr<FakeKernel<Matmul>> greedy_ =
        planning("greedy", Plan{.microseconds = 2, .workspace_bytes = 5000});
    SelectingInstance<Matmul> all_{
        "auto",
        takers_of(
            {}, MatmulKernels{planning("modelled", Plan{.microseconds = 1, .workspace_bytes = 100}),
                              greedy_, planning("refusing", Refusal{"it is too odd"}),
                              planning("slow", Plan{.microseconds = 3}),
                              planning("slower", Plan{.microseconds = 4})})};
};

TEST_F(TuningFile, DecidesForItsOwnProblemAndDeviceOnly) {
    EXPECT_EQ(all_.kernel_name(problem()), "modelled");
    record("greedy");
    EXPECT_EQ(all_.kernel_name(problem()), "greedy");
    EXPECT_EQ(all_.kernel_name(problem(16)), "greedy");
    EXPECT_EQ(all_.kernel_name(problem(4)), "modelled");
    EXPECT_EQ(all_.kernel_name(packed_matmul(2, 3, 4)), "modelled");

    const std::string text = folder_.read("tuning.json");
    for (const char* field : {"\"name\": \"", "\"architecture\": \""}) {
        use_tuning_file(
            folder_.write("other.json", replaced(text, field, std::string(field) + "x")));
        EXPECT_EQ(all_.kernel_name(problem()), "modelled");
    }
    use_tuning_file(path_);
    EXPECT_EQ(all_.kernel_name(problem()), "greedy");
    use_tuning_file("");
    EXPECT_EQ(all_.kernel_name(problem()), "modelled");
}

TEST_F(TuningFile, FallsBackFromAnInstanceThatIsGoneOrRefuses) {
    for (const char* instance : {"gone", "refusing"}) {
        record(instance);
        EXPECT_EQ(tuned_instance(problem()), instance);
        EXPECT_EQ(all_.kernel_name(problem()), "modelled");
        EXPECT_EQ(all_.refusal(problem()), "");
    }
    EXPECT_EQ(entries_in(folder_.read("tuning.json")).size(), 1U);
}

TEST_F(TuningFile, IsAllowedForByAWorkspaceSizedWithNullTensors) {
    use_tuning_file(path_);
    record_tuning(problem(4), {"greedy"});
    Matmul unplaced = problem();
    unplaced.a.data = unplaced.b.data = unplaced.e.data = nullptr;
    EXPECT_GE(all_.workspace_bytes(unplaced), 5000U);
    record_tuning(packed_matmul(1, 1, 1), {"greedy"});
    EXPECT_TRUE(runs_in_workspace(problem(4)));
}

TEST_F(TuningFile, NeverOverrunsAWorkspaceSizedBeforeTheEntry) {
    EXPECT_LT(all_.workspace_bytes(problem()), 5000U);
    record("greedy");
    EXPECT_FALSE(runs_in_workspace(problem()));
    // The client may still hold the first one.
    EXPECT_GE(all_.workspace_bytes(problem()), 5000U);
    EXPECT_FALSE(runs_in_workspace(problem()));
}

TEST_F(TuningFile, ThatIsDamagedOrNewerIsNamedAndNeverOverwritten) {
    record("greedy");
    const std::string good = folder_.read("tuning.json");
    const std::string twice = good + '\0' + good;
    for (const auto& [text, cause] : std::vector<std::pair<std::string, const char*>>{
             {good.substr(0, good.size() / 2), "line"},
             {"[1, 2]", "format"},
             {twice, "NUL"},
             {replaced(good, "\n}", R"(, "devices": []})"), "\"devices\" twice"},
             {replaced(good, "\"entries\"", R"("entries": [], "entries")"), "\"entries\" twice"},
             {replaced(good, "\"version\": 1", "\"version\": 2"), "version is 2"},
             {replaced(good, "\"version\": 1", "\"version\": \"1\""), "version"},
             {replaced(good, "\"greedy\"", "7"), "entry 1 of device 1"}}) {
        folder_.write("tuning.json", text);
        EXPECT_TRUE(throws([&] { use_tuning_file(path_); }, {path_, cause}));
        EXPECT_TRUE(throws([&] { record_tuning(problem(), {"modelled"}); }, {path_, cause}));
        EXPECT_EQ(folder_.read("tuning.json"), text);
        EXPECT_EQ(all_.kernel_name(problem()), "greedy");
    }
    EXPECT_TRUE(throws([&] { use_tuning_file(folder_ / ""); }, {"regular file"}));
    use_tuning_file(folder_ / "absent/tuning.json");
    EXPECT_TRUE(throws([&] { record_tuning(problem(), {"greedy"}); }, {"absent/tuning.json"}));
}

TEST_F(TuningFile, KeepsWhatItDoesNotKnow) {
    record("modelled");
    std::string text = folder_.read("tuning.json");
    text = replaced(text, "\"version\"", "\"owner\": \"Zoë\", \"version\"");
    text = replaced(text, "\"instance\"", "\"note\": [1], \"instance\"");
    text = replaced(text, "\"entries\": [",
                    R"("entries": [{"problem": "fft n=8", "instance": "radix_2"},)");
    text = replaced(
        text, "\"devices\": [",
        R"("devices": [{"name": "Other", "architecture": "gfx1", "fan": 3, "entries": []},)");
    folder_.write("tuning.json", text);
    record("greedy");
    EXPECT_TRUE(mentions(folder_.read("tuning.json"),
                         {"Zoë", "note", "fft n=8", "Other", "fan", "greedy"}));
    EXPECT_EQ(folder_.read("tuning.json").find("modelled"), std::string::npos);
}

TEST_F(TuningFile, IsWrittenThroughALinkAndKeepsItsPermissions) {
    fs::create_symlink("real.json", path_);
    record("modelled");
    const fs::perms permissions =
        fs::perms::owner_read | fs::perms::owner_write | fs::perms::others_read;
    fs::permissions(folder_ / "real.json", permissions);
    record("greedy");
    EXPECT_TRUE(fs::is_symlink(path_));
    EXPECT_EQ(fs::status(folder_ / "real.json").permissions(), permissions);
    EXPECT_TRUE(mentions(folder_.read("real.json"), {"greedy"}));
}

TEST_F(TuningFile, MayChangeWhileOtherThreadsConsultIt) {
    const Matmul matmul = problem();
    use_tuning_file(path_);
    std::jthread reader([&](const std::stop_token& token) {
        while (!token.stop_requested()) EXPECT_EQ(all_.refusal(matmul), "");
    });
    std::vector<std::jthread> writers;
    for (int m = 1; m <= 4; ++m)
        writers.emplace_back([m] { record_tuning(packed_matmul(m, 1, 1), {"greedy"}); });
    writers.clear();
    for (int m = 1; m <= 4; ++m) EXPECT_EQ(all_.kernel_name(packed_matmul(m, 1, 1)), "greedy");
}

}  // namespace
}  // namespace ck::test

// Log, tune and rerun, with real processes.
#include <sys/wait.h>

#include "ck/library/tensor_operation_instance/gpu/convolution_forward.hpp"
#include "ck/library/tensor_operation_instance/tuning.hpp"
#include "common/text.hpp"
#include "folder.hpp"
#include "ops/stated/stated.hpp"
#include "profile/command.hpp"
#include "support/device.hpp"
#include "support/messages.hpp"
#include "tune/tune.hpp"

namespace ck::test {
namespace {

using Lines = std::vector<std::string>;

const std::string kGemm = "ckProfiler gemm -m 8 -n 16 -k 24";
const std::string kStated = "ckProfiler problem matmul m=8 n=8 k=8 a=f16 b=f16 e=f16";

class Programs : public testing::Test {
  protected:
    void SetUp() override {
#ifndef CK_ENABLE_FP16
        GTEST_SKIP() << "f16 is not built";
#endif
        skip_without_device();
    }

    /// Runs a shell command in the folder, and returns its standard output.
    std::string run(const std::string& command, int status = 0) const {
        const std::string line = "cd '" + folder_ / "" + "' && PATH='" + bin_folder().string() +
                                 "':$PATH && { " + command + "\n} > out 2> err";
        EXPECT_EQ(WEXITSTATUS(std::system(line.c_str())), status)
            << command << '\n'
            << folder_.read("out") << errors();
        return folder_.read("out");
    }

    std::string errors() const { return folder_.read("err"); }
    Lines tuned(const std::string& file = "tuning.json") const {
        return values_of(folder_.read(file), "problem");
    }

    Folder folder_;
};

TEST_F(Programs, LogTuneAndRerun) {
    const std::string untuned = run("CK_LOG=0 tuning_client");
    EXPECT_EQ(errors().find("ckProfiler"), std::string::npos);
    run("CK_LOG=1 tuning_client 2> log");
    const Lines chosen = parts_after(folder_.read("log"), "  # ", "\n");
    ASSERT_EQ(chosen.size(), 2U);
    EXPECT_TRUE(untuned.starts_with(chosen[0] + "\n" + chosen[1] + "\n"));

    EXPECT_TRUE(
        mentions(run("ckProfiler tune log -o tuning.json"), {"[2/2] line 3", "2 problems"}));
    EXPECT_TRUE(mentions(errors(), {"2 lines of other output"}));
    EXPECT_EQ(errors().find('\r'), std::string::npos);
    EXPECT_EQ(tuned(), (Lines{"matmul m=8 n=40 k=32 a=f16 b=f16 e=f16 a.strides=64,1",
                              "matmul m=24 n=40 k=32 a=f16 b=f16 e=f16 a.strides=64,1 a.align=2"}));
    const std::string file = folder_.read("tuning.json");
    const Lines winners = values_of(file, "instance");
    EXPECT_TRUE(
        run("CK_TUNING_FILE=tuning.json tuning_client").starts_with(profiler::join(winners, "\n")));
    EXPECT_TRUE(
        mentions(run("CK_TUNING_FILE=tuning.json ckProfiler tune log --missing"), {"0 problems"}));

    // The winners may be the cost model's own choices.
    const auto second = std::get<core::Matmul>(core::parse_statement(tuned()[1]));
    std::string other;
    for (const auto* one : core::instances_for(second)) {
        if (one->refusal(second).empty() && one->name() != chosen[1]) other = one->name();
    }
    folder_.write("edited.json", replaced(file, '"' + winners[1] + '"', '"' + other + '"'));
    EXPECT_TRUE(run("CK_TUNING_FILE=edited.json tuning_client").ends_with("\n" + other + "\n"));

    const std::string pasted =
        "ckProfiler " + parts_after(folder_.read("log"), "ckProfiler ", "\n").at(1);
    EXPECT_TRUE(mentions(run(pasted), {chosen[1], other}));
}

TEST_F(Programs, ADamagedFileIsNamedAndLeftAlone) {
    folder_.write("bad.json", "{\"format\": ");
    const std::string untuned = run("CK_TUNING_FILE=missing.json tuning_client");
    EXPECT_EQ(errors().find("missing.json"), std::string::npos);
    EXPECT_EQ(run("CK_TUNING_FILE=bad.json tuning_client"), untuned);
    EXPECT_EQ(parts_after(errors(), "bad.json", "\n").size(), 1U);
    EXPECT_EQ(run("echo " + kGemm + " | ckProfiler tune - -o bad.json", 1), "");
    EXPECT_TRUE(mentions(errors(), {"bad.json", "damaged"}));
    EXPECT_EQ(folder_.read("bad.json"), "{\"format\": ");
}

TEST_F(Programs, AListAsPeopleSaveItReadsLikeACleanOneEvenAtTheSameTime) {
    const std::string softmax = "ckProfiler softmax 1 1 2 0 1 --length 4 25 --reduce 1";
    folder_.write("clean", kGemm + "\n" + softmax + "\n");
    folder_.write("saved", "\xEF\xBB\xBF# Mine\r\n\r\n  bin/" + kGemm + "\t# first\r\n# " +
                               kStated + "\r\n" + kGemm + "\r\n" + softmax);
    folder_.write("third", kStated);
    run("ckProfiler tune clean -o clean.json && ckProfiler tune saved -o saved.json");
    EXPECT_EQ(tuned("clean.json").size(), 2U);
    EXPECT_EQ(tuned("saved.json"), tuned("clean.json"));

    run("ckProfiler tune clean & ckProfiler tune third && wait $!");
    EXPECT_EQ(tuned().size(), 3U);
}

TEST_F(Programs, BadLinesAreNamedBeforeAnyTimingAndNeverReachAShell) {
    folder_.write("list", profiler::join(
                              {kStated, "", "ckProfiller gemm", "ckProfiler gem", kGemm + " --fast",
                               kGemm + "; touch made", kGemm + " $(touch made)"},
                              "\n"));
    EXPECT_EQ(run("ckProfiler tune list", 1), "");
    EXPECT_EQ(parts_after(errors(), "list, line ", ":"), (Lines{"3", "4", "5", "6", "7"}));

    folder_.write("log", profiler::join({"noise", kStated + "  # any", kStated + " a.strides=-8,1",
                                         kStated + " x"},
                                        "\n"));
    EXPECT_EQ(run("ckProfiler tune log", 1), "");
    EXPECT_TRUE(mentions(errors(), {"log, line 3: the stride of A is -8", "log, line 4"}));
    run("ckProfiler tune /dev/null", 1);
    run("ckProfiler tune absent", 1);
    EXPECT_FALSE(std::filesystem::exists(folder_ / "made"));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "tuning.json"));
}

TEST_F(Programs, EveryKindOfProblemIsCheckedAndLogsAsItWasStated) {
    for (const std::string& statement : values_of(version_1_file(), "problem")) {
        run("CK_LOG=1 ckProfiler problem " + statement + " --time no");
        EXPECT_EQ(parts_after(errors(), "ckProfiler problem ", "#"), Lines{statement + "  "});
    }
}

TEST_F(Programs, NoReportOverwritesTheTuningFile) {
    run("echo " + kGemm + " | ckProfiler tune - && ln tuning.json link");
    const std::string file = folder_.read("tuning.json");
    for (const std::string& command :
         {"tuning.json " + kGemm + " --json tuning.json", "link " + kGemm + " --html tuning.json",
          "absent " + kGemm + " --csv ./absent",
          std::string("tuning.json ckBenchmark --draw gemm=1 --peers none --json link")}) {
        EXPECT_EQ(run("CK_TUNING_FILE=" + command, 1), "");
        EXPECT_TRUE(mentions(errors(), {"would overwrite the tuning file"}));
    }
    EXPECT_EQ(folder_.read("tuning.json"), file);
    EXPECT_FALSE(std::filesystem::exists(folder_ / "absent"));
}

TEST_F(Programs, EqualProblemsShareAnEntry) {
    const std::string conv = "ckProfiler conv2d_fwd -n 1 -c 4 -k 4 --size 4 --layout ";
    run("echo " + conv + "ng | ckProfiler tune -");
    EXPECT_TRUE(mentions(run("echo " + conv + "gn | ckProfiler tune - --missing"), {"0 problems"}));

    namespace device = tensor_operation::device;
    using namespace tensor_layout::convolution;
    using Pass = tensor_operation::element_wise::PassThrough;
    using Ungrouped =
        device::DeviceConvFwd<2, NHWC, KYXC, NHWK, half_t, half_t, half_t, Pass, Pass, Pass>;
    const auto ops = device::instance::DeviceOperationInstanceFactory<Ungrouped>::GetInstances();
    const auto argument =
        ops.at(0)->MakeArgumentPointer(nullptr, nullptr, nullptr, 1, 4, 4, {4, 4}, {3, 3}, {4, 4},
                                       {1, 1}, {1, 1}, {1, 1}, {1, 1}, {}, {}, {});
    EXPECT_EQ(core::tuning_key(device::instance::problem_in(argument.get())),
              core::tuning_key(core::parse_statement(tuned().at(0))));
}

TEST_F(Programs, CommentsAreNeverTunedAndQuotesHoldWordsTogether) {
    const std::string logged = kStated + "  # any";
    folder_.write("list", profiler::join({kGemm + " # was: " + kStated, kGemm + " # was: " + logged,
                                          "### " + logged,
                                          kGemm + R"( --html "Jo's #1" --csv 'a b' --json c\ d)"},
                                         "\n"));
    run("ckProfiler tune list");
    EXPECT_TRUE(mentions(errors(), {"1 line of other output", "line 3"}));
    ASSERT_EQ(tuned().size(), 1U);
    EXPECT_TRUE(tuned()[0].starts_with("matmul m=8 n=16 k=24"));

    folder_.write("list", "ckProfiller gemm # was: " + kStated + "\n" + kGemm + " --csv Jo's");
    run("ckProfiler tune list", 1);
    EXPECT_TRUE(mentions(errors(), {"line 1: it starts with", "line 2: a quote"}));
}

TEST_F(Programs, LinesHaveTheNumbersThatAnEditorShows) {
    folder_.write("log", "can't\r\r\n#  50%\r## 100%\r" + kStated + "  # any\n" + kGemm);
    EXPECT_TRUE(mentions(run("ckProfiler tune log"), {"[1/2] line 2", "[2/2] line 3"}));
    folder_.write("list", "# Mine\r\r" + kGemm + "\r");
    EXPECT_TRUE(mentions(run("ckProfiler tune list"), {"[1/1] line 3"}));
    folder_.write("rows", "class\top\tshape\r\r\na\tgemm\t1 2\r\r\n");
    run("ckBenchmark rows --dry-run", 1);
    EXPECT_TRUE(mentions(errors(), {"rows:2:"}));
}

TEST_F(Programs, MistakesWithFilesAreNamed) {
    for (const std::string& text : in_utf16(kGemm + "\r\n")) {
        folder_.write("list", text);
        run("ckProfiler tune list", 1);
        EXPECT_TRUE(mentions(errors(), {"UTF-16", "UTF-8"}));
    }
    folder_.write("list", kGemm);
    for (const auto& [command, cause] : std::vector<std::pair<std::string, const char*>>{
             {"ckProfiler tune list -o --missing", "a path must follow"},
             {"ckProfiler tune list -o -", "a path must follow"},
             {"ckBenchmark --dry-run --json -", "a path must follow"},
             {"ckProfiler tune .", "is a folder"},
             {kGemm + " --print yes --json -", "--print"},
             {kGemm + " --format ck > /dev/full", "standard output"},
             {"ckBenchmark --dry-run > /dev/full", "standard output"}}) {
        EXPECT_EQ(run(command, 1), "");
        EXPECT_TRUE(mentions(errors(), {cause}));
    }
}

TEST_F(Programs, ListKnowsAnOpsAlias) {
    EXPECT_TRUE(mentions(run("ckProfiler list layernorm_fwd"), {"\nlayernorm "}));
}

TEST_F(Programs, ANormalizedRowOfOneValueIsChecked) {
    EXPECT_TRUE(mentions(run("ckProfiler problem normalizing_matmul m=4 n=1 k=8 a=f16 b=f16 e=f16 "
                             "gamma=f16 beta=f16 epsilon=1e-05 --time no"),
                         {"all its 4 elements"}));
}

/// Runs nothing, so its outputs stay as poison.
struct IdleInvoker final : profiler::BaseInvoker {};

TEST_F(Programs, AWrongInstanceNeverWins) {
    profiler::Problem problem =
        profiler::read_problem(profiler::stated_op(), {"matmul m=64 n=64 k=64 a=f16 b=f16 e=f16"});
    std::vector<profiler::Instance> instances = problem.instances();
    problem.instances = [&] { return instances; };
    // With instance 0, the last two.
    instances.erase(instances.begin() + 1, instances.end() - 2);
    for (const int wrong : {1, 2}) {
        auto invoker = std::exchange(instances[wrong].invoker, std::make_shared<IdleInvoker>());
        EXPECT_EQ(profiler::find_fastest_right(problem).result.fastest.instance,
                  instances[3 - wrong].op->GetTypeString());
        instances[wrong].invoker = invoker;
    }
    instances[1].invoker = instances[2].invoker = std::make_shared<IdleInvoker>();
    const profiler::Tuned tuned = profiler::find_fastest_right(problem);
    EXPECT_EQ(tuned.result.fastest.instance, "");
    EXPECT_EQ(tuned.faults.size(), 2U);
}

}  // namespace
}  // namespace ck::test

// Both programs, run as a user runs them.
#include <sys/wait.h>

#include <iterator>

#include "common/text.hpp"
#include "test/fakes.hpp"

namespace ck::profiler {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

struct Exit {
    int status;
    std::string output;  ///< Both streams.
};

/// Runs a shell command in the folder of the programs.
Exit run(const std::string& command) {
    FILE* pipe = popen(("cd '" CK_BIN_DIR "' && " + command + " 2>&1").c_str(), "r");
    if (pipe == nullptr) throw std::runtime_error("cannot run " + command);
    std::string output;
    for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
    const int status = pclose(pipe);
    return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1, .output = output};
}

std::string output_of(const std::string& command) {
    const Exit outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.output;
    return outcome.output;
}

void expect_error(const std::string& command, const std::string& message) {
    const Exit outcome = run(command);
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_THAT(outcome.output, HasSubstr(message)) << command;
}

/// The summary, as CK's scripts split it.
std::vector<std::string> summary_fields(const std::string& output,
                                        const char* start = "Best Perf") {
    std::istringstream summary(output.substr(output.find(start)));
    return {std::istream_iterator<std::string>(summary), {}};
}

using Profiler = NeedsDevice;

TEST_F(Profiler, TakesCksFormsOfTheReductions) {
    const auto fields =
        summary_fields(output_of("./ckProfiler reduce -D 3,4,5,6 -R 0,1,3 -O 3 -I 1 -S 2,0.5 -v 1 "
                                 "--half --warmup 0 --iterations 1 2 1"));
    ASSERT_GE(fields.size(), 6U);
    EXPECT_EQ(fields[5], "GB/s,");
    EXPECT_THAT(output_of("./ckProfiler softmax 1 1 2 0 1 --length 8 4 25 --stride 128 32 1 "
                          "--reduce 2 --beta 2 --warmup 0 --iterations 1"),
                HasSubstr("Best Perf for datatype = f16_f16, length = 8,4,25, stride = 128,32,1, "
                          "reduce dims 2, alpha = 1, beta = 2, "));
    EXPECT_THAT(
        output_of(
            "./ckProfiler layernorm_fwd 0 1 2 0 1 --length 2 3 4 5 --warmup 0 --iterations 1"),
        HasSubstr("best perf = "));

    expect_error("./ckProfiler softmax --length 8 4 --reduce 2", "dimension 2");
    expect_error("./ckProfiler softmax --length 8 4.5", "4.50");
    expect_error("./ckProfiler reduce -O add -I 1", "indices");
}

TEST_F(Profiler, PrintsCksGemmSummary) {
    const auto fields =
        summary_fields(output_of("./ckProfiler gemm 1 1 1 1 0 1 65 66 67 -1 70 -1 1 2"));
    ASSERT_GE(fields.size(), 38U);
    EXPECT_EQ(join({fields.begin(), fields.begin() + 31}, " "),
              "Best Perf for datatype = f16 ALayout = RowMajor BLayout = ColumnMajor M = 65 N = 66 "
              "K = 67 StrideA = 67 StrideB = 70 StrideC = 66 :");
    EXPECT_NEAR(std::stod(fields[31]) * std::stod(fields[33]) * 1e9, 2 * 65 * 66 * 67, 20);
    EXPECT_EQ(fields[34], "TFlops,");
}

TEST_F(Profiler, PrintsCksFusedSummary) {
    const auto fields = summary_fields(
        output_of("./ckProfiler gemm_add_add_fastgelu 1 0 1 2 0 1 33 20 9 -1 -1 0 24 21"));
    ASSERT_GE(fields.size(), 9U);
    EXPECT_NEAR(std::stod(fields[2]) * std::stod(fields[4]) * 1e9, 2 * 33 * 20 * 9, 1);
}

TEST_F(Profiler, TakesCksFormOfTheBatchedGemm) {
    // B serves the whole batch, and the three outputs lie side by side.
    const auto fields = summary_fields(
        output_of("./ckProfiler batched_gemm 1 1 1 2 0 1  33 20 9  10 -1 60  400 0 20  3"));
    ASSERT_GE(fields.size(), 9U);
    EXPECT_NEAR(std::stod(fields[2]) * std::stod(fields[4]) * 1e9, 2 * 3 * 33 * 20 * 9, 1);
}

TEST_F(Profiler, TakesCksFormOfTheGroupedGemm) {
    const std::string form =
        "./ckProfiler grouped_gemm 1 1 1 2 0 1  0,5,7,2,3  8,16,9,4,1  4,8,11,3,6  "
        "4,8,12,3,6  4,9,11,3,6  8,16,10,4,1";
    for (const auto& [more, parts] : {std::pair{"", "1"}, {" 2", "2"}, {" 3 1 2", "3"}}) {
        const std::string output = output_of(form + more);
        EXPECT_THAT(output, HasSubstr("checking 63 of the 63 elements of E2\n"));
        EXPECT_THAT(output, testing::EndsWith(std::string(", KBatch = ") + parts + "\n"));
        const auto fields = summary_fields(output);
        EXPECT_NEAR(std::stod(fields[2]) * std::stod(fields[4]) * 1e9, 2 * (640 + 693 + 24 + 18),
                    1);
    }
}

TEST_F(Profiler, NamedFlagsGiveARanking) {
    const std::string output =
        output_of("./ckProfiler gemm -m 65 -n 66 -k 67 --stride-b 70 --iterations 2");
    EXPECT_THAT(output, testing::StartsWith(
                            "gemm --type f16 --layout rc -m 65 -n 66 -k 67 --stride-b 70\n"));
    EXPECT_THAT(output, ContainsRegex("\n +1 +[0-9.]+ [um]s +1.00 +[0-9.]+ +[0-9.]+ +[0-9.]+% "));
    EXPECT_THAT(output, HasSubstr("checked against f64 at all its 4290 elements"));
    EXPECT_THAT(output, testing::Not(HasSubstr("Perf")));
}

/// Runs `commands` in an empty folder, with `$gemm` for a small problem.
std::string in_scratch(const std::string& commands) {
    return R"(gemm="$PWD/ckProfiler gemm -m 8 -n 8 -k 8 --time no" && folder=$(mktemp -d) && )"
           R"(trap 'rm -r "$folder"' EXIT && cd "$folder" && { )" +
           commands + "; }";
}

TEST_F(Profiler, WritesItsFiles) {
    EXPECT_THAT(
        output_of(in_scratch(
            "seq 9999 > a && $gemm --json a --csv b --html c > /dev/null && head -qn1 a b c")),
        testing::MatchesRegex("\\{\nrank,index,.*\n<!DOCTYPE html>\n"));
    EXPECT_EQ(
        output_of(in_scratch("echo old > log && $gemm --csv /dev/stdout >> log && head -n1 log")),
        "old\n");
    EXPECT_THAT(output_of(in_scratch("$gemm --format ck --csv -")), testing::StartsWith("rank,"));
}

TEST_F(Profiler, ARunWithoutResultsLeavesFilesAsTheyWere) {
    EXPECT_THAT(output_of(in_scratch(
                    "echo old > a; $gemm --json a --csv b --instances nonesuch; ls; cat a")),
                testing::EndsWith("in its name\na\nold\n"));
    EXPECT_EQ(run(in_scratch("$gemm --format ck --html no/folder")).output,
              "ckProfiler: cannot write no/folder: No such file or directory\n");
    expect_error(in_scratch("$gemm --json a --csv ./a"), "two reports would be written to ./a");
    expect_error(in_scratch("$gemm --json /dev/full"), "cannot write /dev/full");
}

TEST_F(Profiler, TakesCksFormsOfTheConvolutions) {
    // G 2, N 3, K 4 and C 5. The outputs are 5, 5 x 4 and 5 x 4 x 3.
    for (const auto& [arguments, taps_by_pixels, ending] : {
             std::tuple{"fwd 1 2 1 1 2 0 1  1 2 3 4 5  3 9 2 1 1 1", 3 * 5, "\n$"},
             {"bwd_data 1 0 1 1 0 1  2 2 3 4 5  3 2 9 6 2 1 1 2 1 0 1 0", 6 * 20, "\n$"},
             {"bwd_weight 1 2 1 2 0 1  3 2 3 4 5  3 2 1 9 6 3 2 1 1 1 2 1 1 0 0 1 0 0  2", 6 * 60,
              ", SplitK 2\n$"},
         }) {
        const std::string output =
            output_of(std::string("./ckProfiler grouped_conv_") + arguments + " --iterations 1");
        ASSERT_THAT(
            output,
            ContainsRegex(std::string("\nBest configuration parameters:\nname: [^\n]+\navg_time: "
                                      "[-+.e0-9]+\ntflops: [-+.e0-9]+\nGB/s: [-+.e0-9]+") +
                          ending));
        const auto fields = summary_fields(output, "avg_time:");
        EXPECT_NEAR(std::stod(fields[1]) * std::stod(fields[3]) * 1e9, 2 * 120 * taps_by_pixels, 2);
    }
}

TEST_F(Profiler, GivesAConvolutionsListsDefaults) {
    // The padding of 2 x (5 / 2) keeps the size, and the stride halves the height: 5 x 9 pixels.
    EXPECT_THAT(output_of("./ckProfiler grouped_conv_fwd -n 1 -k 2 -c 3 --filter 5 --dilation 2 "
                          "--input 10 9 --stride 2,1 --time no --format ck"),
                HasSubstr("checking 90 of the 90 elements of Y"));
}

TEST_F(Profiler, VerifiesEveryOutputByDefault) {
    EXPECT_THAT(output_of("./ckProfiler batched_gemm_reduce --batch 2 -m 37 -n 41 -k 43 --layout "
                          "cr --stride-a 40 --time no --format ck"),
                ContainsRegex("checking 3034 of the 3034 elements of C\n"
                              "checking 74 of the 74 elements of Mean\n"
                              "checking 74 of the 74 elements of MeanSquare\n.*Correct: "));
}

TEST_F(Profiler, PrintsTensors) {
    const std::string output = output_of("./ckProfiler gemm 1 1 1 1 1 0 1 1 3 -1 -1 -1");
    const auto values_of = [&](const std::string& heading) {
        std::string text = output.substr(output.find(heading) + heading.size());
        std::ranges::replace(text, ',', ' ');
        std::istringstream numbers(text);
        return std::vector<int>(std::istream_iterator<int>(numbers), {});
    };
    const std::vector<int> a = values_of("A:");
    const std::vector<int> b = values_of("B:");
    EXPECT_EQ(values_of("C:").at(0),
              (a.at(0) * b.at(0)) + (a.at(1) * b.at(1)) + (a.at(2) * b.at(2)));
}

TEST_F(Profiler, RefusesWhatCannotRun) {
    expect_error("./ckProfiler gemm -m 2147483647 -n 2147483647 -k 2147483647", "GB of memory");
#ifndef CK_ENABLE_FP64
    expect_error("./ckProfiler gemm --type f64", "this build has no f64");
#endif
    expect_error("./ckProfiler gemm --instances nonesuch", "no instance has 'nonesuch'");
}

TEST(ProfilerArguments, BadOnesAreNamed) {
    expect_error("./ckProfiler", "gemm_add_add_fastgelu");
    expect_error("./ckProfiler gemv", "gemv");
    expect_error("./ckProfiler gemm 1 1 1", "was given 3 positional arguments");
    expect_error("./ckProfiler gemm 1 4 1 1 0 1 8 8 8 -1 -1 -1", "layout is '4'");
    expect_error("./ckProfiler gemm 1 1 1 1 0 1 8 8 8 -1 -1 -1 -m 9", "m was given both");
    expect_error("./ckProfiler gemm -m 1e3", "m is '1e3'");
    expect_error("./ckProfiler gemm -n 0", "n is '0'");
    expect_error("./ckProfiler gemm -k 4294967297", "k is '4294967297'");
    expect_error("./ckProfiler gemm_fastgelu --gelu erf", "must be tanh, sigmoid");
    expect_error("./ckProfiler gemm_fastgelu --stride-e 5", "would overlap");
    expect_error("./ckProfiler cgemm --type f64", "type is 'f64', but must be f32, f16, bf16, i8");
    expect_error("./ckProfiler cgemm 1 1", "not expected");
    expect_error("./ckProfiler grouped_gemm --ms 4,5 --ks 8", "ks has 1 values, but ms has 2");
    expect_error("./ckProfiler grouped_gemm --ms 4,-5", "m is '-5'");
    expect_error("./ckProfiler grouped_gemm --ms 0,0", "nothing to time");
    expect_error("./ckProfiler batched_gemm --batch-stride-c 300", "outputs would overlap");
    expect_error("./ckProfiler list gemv", "no op has 'gemv'");
    expect_error("./ckProfiler grouped_gemm --groups 2000000000", "from 1 to 65536");
    expect_error("./ckProfiler batched_gemm -m 65536 -k 65536", "a batch stride of A would be");
    expect_error("./ckProfiler batched_gemm -m 1 --stride-c 5", "would overlap");
    expect_error("./ckProfiler contraction_scale --m0 2000000000 --m1 2000000000",
                 "A would have more than");
    expect_error("./ckProfiler gemm_add_add_reduce --stride-d0 -1", "stride-d0 must be 0");
}

TEST(ProfilerArguments, BadConvolutionsAreNamed) {
    const std::string forward = "./ckProfiler grouped_conv_fwd ";
    expect_error(forward + "1 1 0 1 2 0 1  2 1 1 1 1  3 9 1 1 1 1",
                 "18 positional arguments, but takes none or: type layout index verify init print "
                 "time rank groups n k c filter... input...");
    expect_error(forward + "1 1 0 1 2 0 1  4 1 1 1 1", "rank is '4'");
    expect_error(forward + "1 1 0 1 2 0 1  1 1 1 1 1  3 9 0 1 1 1", "stride holds 0");
    expect_error(forward + "1 1 0 1 2 0 1  1 1 1 1 1  3 9 1 1 1 1 --input 9",
                 "input was given both");
    expect_error(forward + "--input 8 9 10", "input has 3 values, but rank is 2");
    expect_error(forward + "--filter 2.5", "filter holds 2.50");
    expect_error(forward + "--input 4 --filter 7 --left-pad 0", "than the padded input by 3");
    expect_error("./ckProfiler conv2d_bwd_data -c 10 --groups 4",
                 "c is 10, but must be a multiple");
}

TEST(ProfilerArguments, HelpGivesThePositionalForm) {
    EXPECT_THAT(output_of("./ckProfiler gemm --help"),
                HasSubstr("type layout verify init print time m n k stride-a stride-b stride-c "
                          "[warmup iterations]"));
}

constexpr const char* kHideDevices = "CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 ";

TEST(WithoutDevice, ListWorks) {
    const std::string output = output_of(std::string(kHideDevices) + "./ckProfiler list");
    EXPECT_THAT(output, HasSubstr("back end: " CK_BACKEND_NAME));
#ifdef CK_ENABLE_FP16
    EXPECT_THAT(
        output,
        ContainsRegex("gemm_add_add_fastgelu [^\n]*f16[^\n]*, layouts rr rc cr cc\n.*    1: "));
#endif
}

TEST(WithoutDevice, RunsSaySo) {
    if (!test::kOnGpu) GTEST_SKIP() << "the CPU is always there";
    expect_error(std::string(kHideDevices) + "./ckProfiler gemm", "no device was found");
    expect_error(std::string(kHideDevices) + "./ckBenchmark", "no device was found");
}

TEST(BenchmarkArguments, ChooseWorkloads) {
    EXPECT_EQ(
        output_of(
            "./ckBenchmark workloads.tsv --dry-run --class Skinny --op gemm_bf16 --layout rc,cr"),
        "skinny\tgemm_bf16\t16x7168x2048\t1.00\nskinny\tgemm_bf16\t16x7168x2048 cr\t1.00\n");
    EXPECT_THAT(output_of("./ckBenchmark workloads_cpu.tsv --dry-run"), HasSubstr("unaligned"));
    EXPECT_THAT(output_of("./ckBenchmark workloads_family.tsv --dry-run"),
                HasSubstr("grouped_gemm"));
    EXPECT_THAT(output_of("./ckBenchmark workloads.tsv --dry-run --skip-op gemm_bf16"),
                testing::AllOf(HasSubstr("gemm_fp32"), testing::Not(HasSubstr("gemm_bf16"))));
    EXPECT_EQ(output_of("./ckBenchmark workloads_resnet.tsv --dry-run --class bwd_data --shape "
                        "128x3x224x64x7x2x1 --type bf16,0"),
              "bwd_data\tconv2d_bwd_data_bf16\t128x3x224x64x7x2x1\t-\n"
              "bwd_data\tconv2d_bwd_data_f32\t128x3x224x64x7x2x1\t-\n");
    expect_error("./ckBenchmark workloads.tsv --op gemm_bf16 --skip-op gemm_bf16",
                 "leaves no workload");
    expect_error("./ckBenchmark --class large,lage", "--class lage matches no workload");
}

TEST(BenchmarkArguments, ASeedDecidesTheDraw) {
    const auto draw = [](const std::string& flags) {
        return output_of("./ckBenchmark --commands --draw " + flags);
    };
    const std::string both = draw("gemm=200,conv=50 --seed 7");
    EXPECT_EQ(std::ranges::count(both, '\n'), 250);
    EXPECT_EQ(both, draw("gemm=200 --seed 7") + draw("conv=50 --seed 7"));
    EXPECT_NE(both, draw("gemm=200,conv=50 --seed 8"));
    for (const char* part :
         {" -m 1 ", "--layout cc", "--type f32", "bwd_data", "bwd_weight", " -c 3 "})
        EXPECT_THAT(both, HasSubstr(part));
    expect_error("./ckBenchmark --draw pool=3", "takes gemm=COUNT");
    expect_error("./ckBenchmark --draw gemm=0", "the count of gemm is '0'");
}

class Benchmark : public NeedsDevice {
  protected:
    /// The command for small workloads of several ops, in every layout.
    static std::string command(const std::string& flags) {
        return "printf 'class\\top\\tshape\\tlayout\\n"
               "a\\tgemm\\t32 40 48\\trr\\n"
               "a\\tgemm_fastgelu\\t32 40 48\\tcc\\n"
               "b\\tgemm_add_fastgelu\\t32 40 48\\tcr\\n"
               "c\\tbatched_gemm_permute\\t2 3 32 40 48\\n"
               "c\\tgrouped_gemm_fp16\\t3 32 40 48\\n"
               "c\\tcgemm\\t32 40 48\\n"
               "d\\tconv2d_fwd_add_bias_relu\\t2 16 9 24 3 2 2\\n"
               "c\\tgemm_reduce\\t32 40 48\\n"
               "b\\tgemm_add_add_fastgelu\\t33 41 49\\trc\\n' | ./ckBenchmark /dev/stdin --rounds "
               "1 " +
               flags;
    }

    static bool has_pytorch() {
        const std::string device = test::kOnGpu ? "cuda" : "cpu";
        return run("python3 -c \"import torch; torch.zeros(1, device='" + device + "')\"").status ==
               0;
    }
};

TEST_F(Benchmark, RunsWithItsLinkedPeers) {
    const std::string output = output_of(command("--all-instances"));
    EXPECT_THAT(output,
                ContainsRegex("\\| b \\| gemm_add_add_fastgelu \\| 33x41x49( \\| [0-9.]+){2} "));
    EXPECT_THAT(output, HasSubstr("| us | gemm 32x40x48 rr |"));
}

TEST_F(Benchmark, WritesJson) {
    const std::string output = output_of(command("--op gemm --peers none --json /dev/stdout"));
    EXPECT_THAT(output,
                ContainsRegex("\"shape\": \"32x40x48 rr\".*\"instance_0\": .*\"us\": [0-9]"));
    expect_error(command("--peers none --json /dev/null/results.json"), "cannot write");
}

TEST_F(Benchmark, TimesTheNeighboursOfEachRow) {
    const std::string list =
        R"(printf 'class\top\tshape\na\tgemm\t32 40 48\n' | ./ckBenchmark /dev/stdin )";
    const std::string output = output_of(list + "--cliffs --json /dev/stdout");
    EXPECT_THAT(output, ContainsRegex("\\| a \\| gemm \\| 32x40x48 \\| [0-9.]+ \\| 15 \\|"));
    EXPECT_THAT(output, ContainsRegex("-k 48 --offset 1\",[^}]*\"us\": [0-9.]*[1-9]"));
    expect_error(list + "--cliffs --peers all", "excludes");
}

TEST_F(Benchmark, TimesTheHost) {
    const std::string output = output_of("./ckBenchmark --host --json /dev/stdout");
    for (const std::string op :
         {"gemm", "grouped_gemm of 64", "conv2d_bwd_weight", "broadcast_add"})
        EXPECT_THAT(output, ContainsRegex("\\| " + op + "( \\| [0-9.]+){5} \\|"));
    EXPECT_THAT(output, ContainsRegex("\"load_ms\": [0-9.]*[1-9]"));
    expect_error("./ckBenchmark --host --draw all=3", "excludes");
    expect_error("./ckFirstRuns < /dev/null", "only `ckBenchmark --host` can run this");
}

TEST_F(Benchmark, RefusesBadArguments) {
    expect_error(command("--peers none --instances nonesuch"), "no instance has 'nonesuch'");
    expect_error(command("--rounds 0"), "--rounds");
    expect_error(R"(list=$(mktemp) && trap 'rm "$list"' EXIT && cp workloads_cpu.tsv "$list" && )"
                 R"(./ckBenchmark "$list" --json "$list")",
                 "would overwrite the workload list");
}

TEST_F(Benchmark, RunsWithPyTorch) {
    if (!has_pytorch()) GTEST_SKIP() << "python3 has no PyTorch for this device";
    EXPECT_THAT(output_of(command("--peers eager,compile")),
                ContainsRegex("\\| overall \\| 9( \\| [0-9.]+){4} \\|"));
}

TEST_F(Benchmark, PyTorchRunsEveryDrawnRow) {
    if (!has_pytorch()) GTEST_SKIP() << "python3 has no PyTorch for this device";
    EXPECT_THAT(output_of("./ckBenchmark --draw all=40 --peers eager --instances auto --rounds 1"),
                ContainsRegex("\\| overall \\| 40 \\| [0-9.]+ \\|"));
}

TEST_F(Benchmark, ConvolutionsAgreeWithCudnn) {
#ifndef CK_BACKEND_CUDA
    GTEST_SKIP() << "cuDNN needs the cuda back end";
#endif
    if (!has_pytorch()) GTEST_SKIP() << "python3 has no PyTorch, through which cuDNN is called";
    EXPECT_THAT(output_of("./ckBenchmark workloads_geometries.tsv --compare --peers cudnn"),
                ContainsRegex("grouped_conv_bwd_weight [^\n]* agree "));
}

TEST_F(Benchmark, APeerThatCannotRunIsAnError) {
    expect_error(command("--peers mkl"), "this build has no peer 'mkl'");
    expect_error(command("--peers none --compare"), "--compare needs a peer");
    expect_error(command("--peers eager --python ./no-python"), "cannot start ./no-python");
    expect_error(command("--peers eager --python false"), "has ended");
}

}  // namespace
}  // namespace ck::profiler

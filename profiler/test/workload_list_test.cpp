#include "benchmark/workload_list.hpp"

#include <gmock/gmock.h>

namespace ck::profiler {
namespace {

std::vector<Workload> read(const std::string& text) {
    std::istringstream list(text);
    return read_workloads(list, "list");
}

TEST(WorkloadList, ReadsEveryOrdinarySpelling) {
    for (const char* text : {
             "class\top\tshape\ttarget\nlarge\tgemm_bf16\t3 4 5\t1.25\n",
             "class\top\tshape\ttarget\nlarge\tgemm_bf16\t3 4 5\t1.25",
             "class\top\tshape\ttarget\r\n\r\nlarge\tgemm_bf16\t3 4 5\t1.25\r\n",
             "class\top\tshape\ttarget\rlarge\tgemm_bf16\t3 4 5\t1.25\r",
             "\uFEFFclass\top\tshape\ttarget\nlarge\tgemm_bf16\t3 4 5\t1.25\n",
             "#title\n\nclass\top\tshape\ttarget\n\t\nlarge\tgemm_bf16\t3 4 5\t1.25 # why",
             "Class\tOP\tShape\tTarget\nLarge\tGEMM_BF16\t3X4x5\t1.25\n",
             "class \t op\tshape\ttarget\t\n\"large\"\t gemm_bf16 \t\"3  4 5\"\t1.25\t\n",
             "target\tshape\tnote\top\tclass\n1.25\t3 4 5\tfast\tgemm_bf16\tlarge\n",
         }) {
        SCOPED_TRACE(text);
        const std::vector<Workload> workloads = read(text);
        ASSERT_EQ(workloads.size(), 1U);
        EXPECT_EQ(workloads[0].group, "large");
        EXPECT_EQ(workloads[0].op->name, "gemm");
        EXPECT_EQ(workloads[0].arguments.at("type"), 2);
        EXPECT_EQ(workloads[0].shape(), "3x4x5");
        EXPECT_EQ(workloads[0].target, 1.25);
    }
}

TEST(WorkloadList, TargetAndLayoutAreOptional) {
    const std::vector<Workload> workloads = read(
        "class\top\tshape\ttarget\tlayout\na\tgemm_fp16\t1 2 3\na\tgemm_fastgelu\t1 2 3\t\tCR\n");
    EXPECT_EQ(workloads.at(0).arguments.at("type"), 1);
    EXPECT_EQ(workloads.at(0).arguments.at("layout"), 1);
    EXPECT_EQ(workloads.at(0).target, std::nullopt);
    EXPECT_EQ(workloads.at(1).shape(), "1x2x3 cr");
}

TEST(WorkloadList, ATypeMayStandAnywhereInTheOp) {
    for (const auto& [name, op, type] :
         {std::tuple{"gemm_fp8_multiply_multiply", "gemm_multiply_multiply", "f8"},
          {"gemm_int8_requant", "gemm_requant", "i8"},
          {"gemm_add_bf16_int8_bf16", "gemm_add", "bf16_i8_bf16"},
          {"gemm_splitk_f16_as_f8", "gemm_splitk", "f16_as_f8"}}) {
        const Workload row = read(std::string("class\top\tshape\na\t") + name + "\t1 2 3").front();
        EXPECT_EQ(row.op->name, op);
        EXPECT_EQ(row.op->parameter("type").spell(row.arguments.at("type")), type);
    }
}

TEST(WorkloadList, AConvolutionHasAValueOfEachListForEachAxis) {
    const Workload row =
        read("class\top\tshape\na\tgrouped_conv_fwd\t2 3 4 5 6  3 1  8 9  2 1  1 1  1 0  2 0")
            .front();
    EXPECT_EQ(row.arguments.at("c"), 6);
    EXPECT_THAT(row.arguments.list("input"), testing::ElementsAre(8, 9));
    EXPECT_EQ(row.shape(), "2x3x4x5x6x3x1x8x9x2x1x1x1x1x0x2x0");
}

void expect_bad_list(const std::string& text, const std::string& message) {
    EXPECT_THAT([&] { read(text); },
                testing::ThrowsMessage<std::runtime_error>(testing::StartsWith(message)));
}

TEST(WorkloadList, NamesTheBadLine) {
    const std::string head = "# title\r\nclass\top\tshape\ttarget\tlayout\r\n\r\n";
    expect_bad_list(head + "a\tgemv\t1 2 3", "list:4: op is 'gemv'");
    expect_bad_list(head + "a\tcgemm_fp64\t1 2 3", "list:4: type is 'f64'");
    expect_bad_list(head + "a\tbatched_gemm\t1 2 3",
                    "list:4: shape is '1 2 3', but must be batch m n k");
    expect_bad_list(head + "a\tgemm\t1 2", "list:4: shape is '1 2', but must be m n k");
    expect_bad_list(
        head + "a\tgrouped_conv_fwd\t2 1 1 1 1 3 9 1 1 1 1",
        "list:4: shape is '2 1 1 1 1 3 9 1 1 1 1', but must be rank groups n k c filter...");
    expect_bad_list(head + "a\tgemm\t1 0 3", "list:4: n is '0'");
    expect_bad_list(head + "a\tgemm\t1 2 4,096", "list:4: k is '4,096'");
    expect_bad_list(head + "a\tgemm\t2147483648 2 3", "list:4: m is '2147483648'");
    expect_bad_list(head + "a\tgemm\t1 2 3\t1,25", "list:4: target is '1,25'");
    expect_bad_list(head + "a\tgemm\t1 2 3\tnan", "list:4: target is 'nan'");
    expect_bad_list(head + "a\tgemm\t1 2 3\t#N/A", "list:4: target is '#n/a'");
    expect_bad_list(head + "a\tgemm\t1 2 3\t1\tnt", "list:4: layout is 'nt'");
    expect_bad_list(head + "a\tgemm\t1 2 3\t1\trc\t7", "list:4: it has 6 columns");
    expect_bad_list(head + "a gemm 1 2 3", "list:4: it has no op; columns are separated by tabs");
    expect_bad_list("class,op,shape\n", "list:1: the header needs one 'class' column");
    expect_bad_list(head, "list holds no workloads");
}

}  // namespace
}  // namespace ck::profiler

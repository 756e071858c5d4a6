#include "benchmark/modes/cliffs.hpp"

#include <gmock/gmock.h>

namespace ck::profiler {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> shapes_around(const std::string& op, const std::string& shape) {
    std::vector<std::string> shapes;
    for (const Neighbour& each : neighbours_of(make_workload("any", op, shape)))
        shapes.push_back(each.workload.shape() + (each.limit > 10 ? ", tenfold" : ""));
    return shapes;
}

TEST(Neighbours, OfAGemmHaveEachSizeStrideAndLayout) {
    // A second row would double the work, and there is none below the first.
    EXPECT_THAT(
        shapes_around("gemm", "1 64 32"),
        ElementsAre("10x64x32, tenfold", "1x65x32", "1x63x32", "1x640x32, tenfold", "1x64x33",
                    "1x64x31", "1x64x320, tenfold", "1x64x32 gap=16", "1x64x32 gap=1",
                    "1x64x32 offset=1", "1x64x32 rr", "1x64x32 cr", "1x64x32 cc"));
}

TEST(Neighbours, OfAConvolutionAreOfItsKind) {
    const auto sized = [](const std::string& shape) {
        std::vector<std::string> shapes = shapes_around("conv2d_fwd", shape);
        std::erase_if(shapes, [](const std::string& each) {
            return each.find(' ') != std::string::npos && !each.ends_with("tenfold");
        });
        return shapes;
    };
    EXPECT_THAT(
        sized("1 32 20 32 3 1 32"),
        ElementsAre("10x32x20x32x3x1x32, tenfold", "1x33x20x33x3x1x33", "1x31x20x31x3x1x31",
                    "1x320x20x320x3x1x320, tenfold", "1x32x21x32x3x1x32", "1x32x19x32x3x1x32"));
    EXPECT_THAT(sized("1 32 20 32 3 1 4"), testing::Not(testing::Contains(HasSubstr("33"))));
}

TEST(Neighbours, GapsAndOffsetsReachTheTensors) {
    const auto problem = [](const std::string& op, const std::string& shape, const char* layout) {
        Workload workload = make_workload("any", op, shape, layout);
        workload.arguments["gap"] = 3;
        workload.arguments["offset"] = 1;
        return workload.problem();
    };
    const Problem gemm = problem("gemm_add_fp32", "4 5 6", "cr");
    EXPECT_THAT(gemm.inputs[0].strides, ElementsAre(1, 7));
    EXPECT_THAT(gemm.inputs[2].strides, ElementsAre(0, 1));
    EXPECT_THAT(gemm.outputs[0].tensor.strides, ElementsAre(8, 1));
    EXPECT_EQ(gemm.inputs[2].lead_bytes, 4);
    EXPECT_EQ(gemm.outputs[0].tensor.lead_bytes, 4);
    EXPECT_THAT(problem("conv2d_fwd", "2 8 5 8 3 1 2", "ng").inputs[0].strides,
                ElementsAre(275, 55, 11, 4, 1));
    EXPECT_THAT(problem("conv2d_fwd", "2 8 5 8 3 1 2", "ngc").inputs[0].strides,
                ElementsAre(224, 5, 1, 112, 28));
    EXPECT_THAT(problem("groupnorm", "2 3 4 5", "").inputs[0].strides,
                ElementsAre(207, 69, 23, 5, 1));
}

TEST(CliffReport, ListsOnlyCliffsFromTheSteepest) {
    const Workload friendly = make_workload("any", "softmax", "8 16");
    std::ostringstream out;
    CliffReport report(out, "a card");
    report.add({friendly,
                "held",
                {{{"n + 1", friendly, 1.5}, "odd", 16, 10},
                 {{"n - 1", friendly, 1.5}, "odd", 15, 10},
                 {{"n x 10", friendly, 11}, "long", 109, 10},
                 {{"misaligned", friendly, 1.5}, "slow", 30, 10},
                 {{"odd strides", friendly, 1.5}, "", 0, 0, "it was wrong"}}});
    report.print_cliffs();
    EXPECT_THAT(out.str(), HasSubstr("| any | softmax | 8x16 | 10.0 | 5 | 2 | misaligned: 3.00 |"));
    EXPECT_THAT(
        out.str(),
        testing::EndsWith(
            "| 3.00 | misaligned | 30.0 | 10.0 | slow | ckProfiler softmax --type f16 -m 8 -n 16 "
            "|\n"
            "| 1.60 | n + 1 | 16.0 | 10.0 | odd | ckProfiler softmax --type f16 -m 8 -n 16 |\n"));
}

}  // namespace
}  // namespace ck::profiler

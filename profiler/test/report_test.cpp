// The table, the files and the page, from results and limits that are made up here.
#include "profile/reports/report.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

namespace ck::profiler {
namespace {

using testing::HasSubstr;
using testing::Not;

/// At the limits, its arithmetic takes 0.02 ms and its traffic 0.004.
Report report_of(std::vector<Result> instances) {
    for (std::size_t i = 0; i < instances.size(); ++i) instances[i].index = i;
    return {.results = {.title = "gemm -m 8", .flops = 2e9, .bytes = 4e6, .instances = instances},
            .device = "a card",
            .arithmetic = {100, "as printed"},
            .memory = {1000, "as measured"}};
}

Report mixed_report() {
    return report_of({{"auto", Outcome::Right, 0.05, "", "wide"},
                      {"wrong", Outcome::Failed, 0.001, "C[0] is 3"},
                      {"picky", Outcome::Refused, 0, "M is 8"},
                      {"tall", Outcome::Right, 0.04},
                      {"odd", Outcome::Refused, 0, "K is 7"},
                      {"odder", Outcome::Refused, 0, "K is 7"},
                      {"slow", Outcome::Right, 2.5}});
}

std::string written(void (*write)(std::ostream&, const Report&), const Report& report) {
    std::ostringstream out;
    write(out, report);
    return out.str();
}

TEST(Reports, TheTableRanksTheRightAndGroupsTheRest) {
    EXPECT_EQ(written(write_table, mixed_report()), R"(gemm -m 8
2.00 GFLOP and 4.00 MB on a card ()" CK_BACKEND_NAME R"( back end)

Rank     Time  x best  TFLOP/s  GB/s  Of limit  Index  Instance
   1  40.0 us    1.00     50.0   100       50%      3  tall
   2  50.0 us    1.25     40.0  80.0       40%      0  auto (chose wide)
   3  2.50 ms   62.50    0.800  1.60      0.8%      6  slow

1 instance FAILED:
  C[0] is 3
      wrong

3 instances refused:
  K is 7
      odd  odder
  M is 8
      picky

Arithmetic bounds this problem: at the limit it would take 20.0 us.
Arithmetic limit: 100 TFLOP/s, as printed.
Memory limit: 1000 GB/s, as measured.
)");
}

TEST(Reports, TheShareIsOfTheLimitThatBinds) {
    Report report = mixed_report();
    const Result best = report.timed().front();
    report.memory.value = 125;
    EXPECT_TRUE(report.is_bound_by_memory());
    EXPECT_EQ(report.describe_share(best), "80%");

    report.memory.value = 50;
    EXPECT_THAT(written(write_table, report), HasSubstr("A share can pass 100%"));

    report.memory.value = 125;
    report.arithmetic = {};
    EXPECT_EQ(report.describe_share(best), "-");
    EXPECT_THAT(written(write_html, report), Not(HasSubstr("<svg")));

    report.results.flops = 0;
    EXPECT_EQ(report.describe_share(best), "80%");
    EXPECT_THAT(written(write_table, report), Not(HasSubstr("FLOP")));
}

TEST(Reports, TakeThePeaksOfAKnownCardFromItsDataSheet) {
    EXPECT_EQ(arithmetic_peak("NVIDIA H200", core::ElementType::BF16).value, 989);
    EXPECT_EQ(arithmetic_peak("NVIDIA H200", core::ElementType::F8Ocp).value, 1979);
    EXPECT_EQ(arithmetic_peak("NVIDIA H200", core::ElementType::F32).value, 67);
    EXPECT_THAT(memory_peak("NVIDIA H200").source, HasSubstr("published"));
}

TEST(Reports, JsonGivesAFailureNoFigures) {
    const auto json = nlohmann::json::parse(written(write_json, mixed_report()));
    EXPECT_EQ(json["best"], "tall");
    EXPECT_DOUBLE_EQ(json["instances"][0]["share_of_limit"].get<double>(), 0.5);
    EXPECT_EQ(json["instances"][3]["outcome"], "failed");
    EXPECT_TRUE(json["instances"][3]["milliseconds"].is_null());

    const Report failure = report_of({{"wrong", Outcome::Failed, 1, "\xFF"}});
    EXPECT_TRUE(nlohmann::json::parse(written(write_json, failure))["best"].is_null());
}

TEST(Reports, TextStaysTextInASpreadsheet) {
    const Report report = report_of(
        {{"a-b", Outcome::Right, 0.5}, {"=1+1", Outcome::Refused, 0, " -1 is \"odd\",\nvery"}});
    EXPECT_EQ(
        written(write_csv, report),
        R"(rank,index,instance,chose,outcome,milliseconds,tflops,gb_per_second,share_of_limit,reason,problem,device
1,0,"a-b",,"right",0.5,4.0,8.0,0.04,,"gemm -m 8","a card"
,1,"'=1+1",,"refused",,,,,"' -1 is ""odd"",
very","gemm -m 8","a card"
)");
}

TEST(Reports, TextStaysTextOnThePage) {
    const std::string text = "<i>";
    Report report = report_of({{text, Outcome::Right, 1, "", text},
                               {text, Outcome::Right},
                               {text, Outcome::Failed, 0, text},
                               {text, Outcome::Refused, 0, text}});
    report.results.title = report.device = report.memory.source = text;
    report.results.notes = {text};
    EXPECT_THAT(written(write_html, report),
                testing::AllOf(Not(HasSubstr(text)), HasSubstr("&#60;i&#62;")));
}

TEST(Reports, TheRooflinePlacesOnlyTheRankedInstances) {
    // Both axes are logarithmic: 1 to 10000 FLOP per byte and 0.1 to 1000 TFLOP/s.
    Report report = mixed_report();
    report.results.bytes = 2e6;
    report.arithmetic.value = 200;
    report.memory.value = 10'000;
    const std::string page = written(write_html, report);
    EXPECT_THAT(page,
                HasSubstr("<circle class='best' cx='75.00%' cy='32.53%' r='7'><title>1. tall"));
    EXPECT_THAT(page, HasSubstr("<title>3. slow"));
    EXPECT_THAT(page, Not(HasSubstr("<title>4.")));
}

}  // namespace
}  // namespace ck::profiler

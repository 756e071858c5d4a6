// The report for a browser.
#include "common/text.hpp"
#include "profile/reports/markup.hpp"

namespace ck::profiler {
namespace {

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2130; --soft: #5a6478;
  --rule: #e1e4eb; --blue: #2f66d0; --green: #0b7a54; --red: #b3261e; --alarm: #fdeeed }
@media (prefers-color-scheme: dark) {
  :root { --page: #11141a; --card: #1a1f28; --ink: #e6e9f0; --soft: #9aa4b8;
    --rule: #2d3441; --blue: #74a3ff; --green: #45d19c; --red: #ff968c; --alarm: #33201f }
}
* { box-sizing: border-box }
body { margin: 0 auto; max-width: 62rem; padding: 2rem 1.25rem 3rem; background: var(--page);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
h1 { margin: 0; font-size: 1.7rem; line-height: 1.25; overflow-wrap: anywhere }
h2 { margin: 0 0 .6rem; font-size: 1.1rem }
p { margin: .4rem 0 }
code { font: .87em ui-monospace, monospace; overflow-wrap: anywhere }
code span { display: inline-block }
.chose { color: var(--soft); font-size: .87em; font-weight: 400 }
.chose code { font-size: 1em }
section { margin-top: 1rem; padding: 1rem 1.25rem; background: var(--card);
  border: 1px solid var(--rule); border-radius: .6rem }
.soft, small, th, li { color: var(--soft) }
small { display: block; font-size: .82rem }
.alarm { background: var(--alarm); border-color: var(--red) }
.alarm h2 { color: var(--red) }
.fastest h2 > code { font-size: 1.2rem; color: var(--green) }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(7rem, 1fr)); gap: .75rem }
.tiles b { font-size: 1.6rem; line-height: 1.3; white-space: nowrap }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .35rem 0 .35rem 1rem; text-align: right; white-space: nowrap }
th { font-size: .82rem; font-weight: 600 }
td { border-top: 1px solid var(--rule) }
tr > :first-child { padding-left: 0; color: var(--soft) }
.name { width: 100%; text-align: left; white-space: normal }
.bar { height: 5px; min-width: 2px; margin-top: 3px; border-radius: 3px; background: var(--blue) }
tbody tr:first-child { font-weight: 700 }
tbody tr:first-child .bar { background: var(--green) }
figure { margin: 0; padding: 2.2rem 1.2rem 3rem 3rem }
figure > svg { display: block; width: 100%; height: 19rem; overflow: visible }
text { fill: var(--soft); font-size: 12px }
.middle { text-anchor: middle }
.end { text-anchor: end }
.limit, .winner { font-weight: 700; stroke: var(--card); stroke-width: 3; paint-order: stroke }
.limit { fill: var(--ink) }
.winner, .best { fill: var(--green) }
polygon { fill: var(--blue); opacity: .07 }
.grid { stroke: var(--rule) }
.roof { stroke: var(--ink); stroke-width: 2; stroke-linecap: round }
.guide { stroke: var(--soft); stroke-dasharray: 3 4 }
circle { stroke: var(--card) }
.other { fill: var(--blue); fill-opacity: .75 }
dl, dd, ul { margin: 0 }
dt { overflow-wrap: anywhere }
dd + dt { margin-top: .6rem; padding-top: .6rem; border-top: 1px solid var(--rule) }
dd code { display: inline-block; margin-right: .9rem; color: var(--soft) }
ul { padding-left: 1.1rem; font-size: .9rem }
@media (max-width: 42rem) {
  body { padding: 1.25rem .6rem }
  h1 { font-size: 1.35rem }
  section { padding: .8rem .75rem }
  th, td { padding-left: .6rem }
  .wide { display: none }
}
</style>
)";

/// `content` is markup.
std::string element(const std::string& tag, const std::string& content,
                    const std::string& style = "") {
    return "<" + tag + (style.empty() ? "" : " class='" + style + "'") + ">" + content + "</" +
           tag + ">";
}

constexpr const char* kMicroseconds = "µs";

/// A name, which may break after its underscores.
std::string breakable(const std::string& name) { return join(split(escaped(name), '_'), "_<wbr>"); }
std::string code(const std::string& name) { return element("code", breakable(name)); }

/// It breaks between flags, and not within one.
std::string command_line(const std::string& title) {
    std::string markup = "<span>ckProfiler";
    for (const std::string& word : split(title, ' '))
        markup += (word.starts_with('-') ? "</span> <span>" : " ") + escaped(word);
    return element("code", markup + "</span>");
}

std::string time_of(const Result& result) {
    return Report::describe_time(result.milliseconds, kMicroseconds);
}

std::string name_of(const Result& result) {
    return code(result.name) +
           (result.chose.empty() ? ""
                                 : " " + element("span", "chose " + code(result.chose), "chose"));
}

void write_fastest(std::ostream& out, const Report& report, const Result& best) {
    const auto tile = [&](const char* label, const std::string& value) {
        out << element("div", element("small", label) + element("b", value));
    };
    out << "<section class='fastest'>"
        << element("small", best.outcome == Outcome::Right ? "Fastest right instance"
                                                           : "Fastest instance, unchecked")
        << element("h2", name_of(best)) << "<div class='tiles'>";
    tile("Time", time_of(best));
    if (report.results.flops > 0) tile("TFLOP/s", significant(report.results.tflops(best), 3));
    tile("GB/s", significant(report.results.gb_per_second(best), 3));
    if (report.has_limit()) {
        tile(report.is_bound_by_memory() ? "Of the memory limit" : "Of the arithmetic limit",
             report.describe_share(best));
    }
    out << "</div></section>\n";
}

void write_html_ranking(std::ostream& out, const Report& report, const std::vector<Result>& timed) {
    const Results& results = report.results;
    // A narrow window drops the wide columns.
    const auto row = [&](const char* tag, const std::array<std::string, 8>& cells) {
        const auto& [rank, name, index, time, ratio, tflops, gb_per_second, share] = cells;
        out << "<tr>" << element(tag, rank) << element(tag, name, "name")
            << element(tag, index, "wide") << element(tag, time) << element(tag, ratio, "wide")
            << (results.flops > 0 ? element(tag, tflops, "wide") : "")
            << element(tag, gb_per_second, "wide") << element(tag, share) << "</tr>\n";
    };
    out << "<section><h2>Ranking</h2><table><thead>";
    row("th", {"#", "Instance", "Index", "Time", "&times; best", "TFLOP/s", "GB/s", "Of limit"});
    out << "</thead><tbody>\n";
    std::size_t rank = 0;
    for (const Result& result : timed) {
        const double ratio = result.milliseconds / timed.front().milliseconds;
        row("td", {std::to_string(++rank),
                   name_of(result) + "<div class='bar' style='width:" + fixed(100 / ratio, 1) +
                       "%'></div>",
                   std::to_string(result.index), time_of(result), fixed(ratio, 2),
                   significant(results.tflops(result), 3),
                   significant(results.gb_per_second(result), 3), report.describe_share(result)});
    }
    out << "</tbody></table></section>\n";
}

void write_groups(std::ostream& out, const char* style, const std::string& heading,
                  const std::vector<SharedReason>& groups) {
    if (groups.empty()) return;
    out << "<section class='" << style << "'>" << element("h2", heading) << "<dl>\n";
    for (const auto& [reason, names] : groups) {
        out << element("dt", escaped(reason)) << "<dd>";
        for (const std::string& name : names) out << code(name) << ' ';
        out << "</dd>\n";
    }
    out << "</dl></section>\n";
}

void write_reasons(std::ostream& out, const Report& report, Outcome outcome) {
    const bool is_failure = outcome == Outcome::Failed;
    const std::size_t count = report.results.with(outcome).size();
    write_groups(out, is_failure || count == report.results.instances.size() ? "alarm" : "",
                 counted(count, "instance") + (is_failure ? " failed" : " refused"),
                 report.reasons(outcome));
}

void write_html_untimed(std::ostream& out, const std::vector<Result>& finishers) {
    SharedReason group{.reason = "These have no rank.", .names = {}};
    for (const Result& result : finishers) {
        if (!result.is_ranked()) group.names.push_back(result.name);
    }
    if (!group.names.empty())
        write_groups(out, "", counted(group.names.size(), "instance") + " ran without timing",
                     {group});
}

}  // namespace

std::string escaped(std::string_view text) {
    std::string markup;
    for (const char letter : text) {
        const bool is_special = std::string_view("<>&'\"").find(letter) != std::string_view::npos;
        markup += is_special ? "&#" + std::to_string(letter) + ";" : std::string(1, letter);
    }
    return markup;
}

void write_html(std::ostream& out, const Report& report) {
    const Results& results = report.results;
    const std::vector<Result> timed = report.timed();
    out << kHead << element("title", escaped(results.title)) << "\n<body><header>"
        << element("h1", breakable(split(results.title, ' ').front()))
        << element("p", command_line(results.title))
        << element("p", escaped(report.describe_work()), "soft") << "</header>\n<main>\n";
    write_reasons(out, report, Outcome::Failed);
    if (!timed.empty()) {
        write_fastest(out, report, timed.front());
        write_html_ranking(out, report, timed);
    }
    if (!timed.empty() && results.flops > 0 && report.has_limit()) {
        out << "<section><h2>Roofline</h2><p class='soft'>The solid line is the device's limit. "
               "Each "
               "dot is an instance, and the large one is the fastest.</p><figure>\n";
        write_roofline(out, report);
        out << "</figure></section>\n";
    }
    write_html_untimed(out, report.finishers());
    write_reasons(out, report, Outcome::Refused);
    if (const std::vector<std::string> notes = report.notes(kMicroseconds); !notes.empty()) {
        out << "<section><h2>How it was measured</h2><ul>\n";
        for (const std::string& note : notes) out << element("li", escaped(note)) << '\n';
        out << "</ul></section>\n";
    }
    out << "</main></body></html>\n";
}

}  // namespace ck::profiler

// ckProfiler: a command for each op, and a few that serve them all.
#include <CLI/CLI.hpp>
#include <iostream>

#include "common/output.hpp"
#include "profile/command.hpp"
#include "profile/list.hpp"
#include "tune/tune.hpp"

int main(int argc, char** argv) try {
    CLI::App app("Checks and times every instance of an op on one problem.", "ckProfiler");
    app.footer(
        "Example: ckProfiler gemm_add_add_fastgelu -m 384 -n 3072 -k 768 --html report.html\n"
        "`ckProfiler <op> --help` lists an op's arguments.");
    app.get_formatter()->column_width(46);
    app.require_subcommand(0, 1);
    for (const auto& op : ck::profiler::all_ops()) ck::profiler::add_command(app, op);
    ck::profiler::add_tuning_commands(app);

    std::string filter;
    CLI::App* list = app.add_subcommand("list", "Print the instances that are built");
    list->footer("")->add_option("op", filter, "Only ops whose name holds this");
    list->callback([&] { ck::profiler::list_instances(std::cout, filter); });
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 1;  // CK's profiler has no other codes.
    }
    ck::profiler::flush_standard_output();
    if (!app.get_subcommands().empty()) return 0;
    std::cerr << app.help();
    return 1;
} catch (const std::exception& error) {
    std::cerr << "ckProfiler: " << error.what() << '\n';
    return 1;
}

// `ckProfiler tune`: replays a list of commands into a tuning file.
#pragma once

#include "ck/core/tuning.hpp"
#include "problem/problem.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace ck::profiler {

struct Tuned {
    core::AnyProblem problem;
    /// With no name if every instance was wrong.
    core::SearchResult result{};
    /// Of the instances that would have won, had they been right.
    std::vector<std::string> faults{};
};

/// The fastest instance whose result is right.
Tuned find_fastest_right(const Problem& problem);

/// Adds `problem` and `tune`.
void add_tuning_commands(CLI::App& app);

}  // namespace ck::profiler

// A list of ckProfiler's command lines: a log, or one that a person has written.
#pragma once

#include <istream>

#include "problem/problem.hpp"

namespace ck::profiler {

struct ListedProblem {
    std::size_t line;
    Problem problem;
    /// Whether the tuning file in use has an entry for it.
    bool is_tuned;
};

struct CommandList {
    /// The first of those that would share an entry of a tuning file.
    std::vector<ListedProblem> problems;
    /// The lines that were taken for a program's other output.
    std::vector<std::size_t> other_lines;
};

/// Runs nothing. Throws, with the number of each bad line, unless all are good and there is one.
CommandList read_command_list(std::istream& file, const std::string& file_name);

}  // namespace ck::profiler

// An op's command line, which has named flags and perhaps CK's positional form.
#pragma once

#include "ops/op.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace ck::profiler {

/// Reads the words after the op's name as its command does, and runs and writes nothing. Throws
/// `std::runtime_error`, naming the cause, if they state no problem.
Problem read_problem(const Op& op, const std::vector<std::string>& words);

/// A subcommand that profiles `op`, which must outlive `app`.
void add_command(CLI::App& app, const Op& op);

}  // namespace ck::profiler

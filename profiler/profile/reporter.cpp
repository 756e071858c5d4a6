#include "profile/reporter.hpp"

#include <filesystem>

#include "common/output.hpp"
#include "profile/reports/report.hpp"

namespace ck::profiler {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const std::string& path) {
    throw std::runtime_error("cannot write " + path + ": " +
                             std::generic_category().message(errno));
}

bool is_absent(const std::string& path) {
    std::error_code ignored;
    return fs::symlink_status(path, ignored).type() == fs::file_type::not_found;
}

/// A file that the shell has redirected a stream to may be a log, and holds the table.
bool is_standard_stream(const std::string& path) {
    std::error_code ignored;
    return fs::equivalent(path, "/dev/stdout", ignored) ||
           fs::equivalent(path, "/dev/stderr", ignored);
}

}  // namespace

Reporter::File::File(std::string path, Writer writer)
    : path_(std::move(path)),
      writer_(writer),
      is_placeholder_(is_absent(path_)),
      stream_(path_, std::ios::app) {
    if (!stream_) fail_to_write(path_);
}

Reporter::File::~File() {
    std::error_code ignored;
    if (is_placeholder_) fs::remove(path_, ignored);
}

void Reporter::File::write(const Report& report) {
    if (fs::is_regular_file(path_) && !is_standard_stream(path_)) fs::resize_file(path_, 0);
    writer_(stream_, report);
    if (!stream_.flush()) fail_to_write(path_);
    is_placeholder_ = false;
}

Reporter::Reporter(const ReportPaths& paths, std::ostream& terminal) : terminal_(&terminal) {
    for (const auto& [path, writer] :
         {std::pair{paths.json, &write_json}, {paths.csv, &write_csv}, {paths.html, &write_html}}) {
        bool is_taken = path == "-" && in_place_of_table_ != nullptr;
        for (const File& file : files_) {
            std::error_code absent;
            is_taken = is_taken || fs::equivalent(path, file.path(), absent);
        }
        if (is_taken) throw std::runtime_error("two reports would be written to " + path);
        if (path == "-") {
            in_place_of_table_ = writer;
        } else if (!path.empty()) {
            require_not_tuning_file(path);
            files_.emplace_back(path, writer);
        }
    }
}

void Reporter::present(const Results& results) {
    deliver(results, in_place_of_table_ != nullptr ? in_place_of_table_ : write_table);
}

void Reporter::write_files(const Results& results) { deliver(results, in_place_of_table_); }

void Reporter::deliver(const Results& results, Writer to_terminal) {
    if (to_terminal == nullptr && files_.empty()) return;
    const Report report = make_report(results);
    if (to_terminal != nullptr) to_terminal(*terminal_, report);
    if (!terminal_->flush()) fail_to_write("the standard output");
    for (File& file : files_) file.write(report);
}

}  // namespace ck::profiler

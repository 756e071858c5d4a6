#include "program.hpp"

#include <cctype>
#include <charconv>

namespace example {

int fail(const std::exception& error) {
    const auto* exit = dynamic_cast<const Exit*>(&error);
    const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::fflush(stdout);
    std::fprintf(stderr, "error: %s\n", out_of_memory ? "out of host memory" : error.what());
    return exit != nullptr ? exit->status : kFailed;
}

CommandLine::CommandLine(int argc, char** argv, const std::string& synopsis)
    : usage_("usage: " + std::string(argv[0]) + " " + synopsis), words_(argv + 1, argv + argc) {
    for (const std::string& word : words_) {
        if (word == "-h" || word == "--help") {
            std::puts(usage_.c_str());
            std::exit(EXIT_SUCCESS);
        }
    }
}

std::vector<ck::index_t> CommandLine::take_sizes(const std::vector<std::string>& names,
                                                 std::vector<ck::index_t> defaults) {
    if (next_ == words_.size() || std::isalpha(static_cast<unsigned char>(words_[next_][0]))) {
        return defaults;
    }
    std::vector<ck::index_t> sizes;
    sizes.reserve(names.size());
    for (const std::string& name : names) sizes.push_back(take_size(name));
    return sizes;
}

ck::index_t CommandLine::take_size(const std::string& name) {
    if (next_ == words_.size()) reject(name + " is missing");
    const std::string& word = words_[next_++];
    const char* end = word.data() + word.size();
    ck::index_t size = 0;
    if (std::from_chars(word.data(), end, size).ptr != end || size < 1) {
        reject(name + " is '" + word + "', but must be an integer from 1 to 2147483647");
    }
    return size;
}

std::string CommandLine::take_choice(const std::string& name,
                                     const std::vector<std::string>& choices) {
    if (next_ == words_.size()) return choices.front();
    const std::string& word = words_[next_++];
    if (std::find(choices.begin(), choices.end(), word) == choices.end()) {
        reject("'" + word + "' is not a " + name);
    }
    return word;
}

void CommandLine::expect_end() const {
    if (next_ < words_.size()) reject("unexpected argument '" + words_[next_] + "'");
}

void CommandLine::reject(const std::string& reason) const {
    throw Exit(kBadArguments, reason + "\n" + usage_);
}

void require_device(const std::vector<std::string>& instances) {
    if (instances.empty()) {
        throw Exit(kCannotRun, "the library has no instances for these types: check its DTYPES");
    }
    std::printf("Found %zu instances on the %s back end\n", instances.size(), CK_BACKEND_NAME);

    int devices = 0;
    const hipError_t status = hipGetDeviceCount(&devices);
    if (status == hipSuccess && devices > 0) return;
    for (const std::string& instance : instances) std::printf("  %s\n", instance.c_str());
    throw Exit(kCannotRun, std::string("no device was found: ") + hipGetErrorString(status));
}

}  // namespace example

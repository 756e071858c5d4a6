#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace ck::test {

inline std::string contents_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

/// The folder of the running program, wherever it has been copied to.
inline std::filesystem::path bin_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

/// The build copies version1.json beside the programs.
inline std::string version_1_file() {
    return contents_of(bin_folder() / "test_tuning_version1.json");
}

/// The rest of each line that holds `start`, up to any of `ends`.
inline std::vector<std::string> parts_after(const std::string& text, const std::string& start,
                                            const char* ends) {
    std::vector<std::string> parts;
    for (auto at = text.find(start); at != std::string::npos; at = text.find(start, at)) {
        at += start.size();
        parts.push_back(text.substr(at, text.find_first_of(ends, at) - at));
    }
    return parts;
}

inline std::vector<std::string> values_of(const std::string& json, const std::string& field) {
    return parts_after(json, '"' + field + "\": \"", "\"");
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// ASCII text in each byte order, with a mark and without.
inline std::vector<std::string> in_utf16(const std::string& text) {
    std::string little;
    std::string big;
    for (const char letter : text) {
        little += {letter, '\0'};
        big += {'\0', letter};
    }
    return {little, big, "\xFF\xFE" + little, "\xFE\xFF" + big};
}

/// A new, empty folder, which goes when this does.
class Folder {
  public:
    Folder() : path_(testing::TempDir() + "ck_tuning_XXXXXX") {
        if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { std::filesystem::remove_all(path_); }

    std::string operator/(const std::string& name) const { return path_ + "/" + name; }
    std::string read(const std::string& name) const { return contents_of(*this / name); }
    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& text) const {
        std::ofstream(*this / name) << text;
        return *this / name;
    }

  private:
    std::string path_;
};

}  // namespace ck::test

#include "core/tuning/file_format.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "runtime/text.hpp"

namespace ck::core {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kFormat = "ck_instances tuning";
constexpr int kVersion = 1;
/// Ours have 5 levels. Copying or writing a value takes a frame of the stack for each.
constexpr int kMostLevels = 100;

[[noreturn]] void fail_as_damaged(const std::string& reason) {
    throw std::runtime_error("it is damaged, or is not a tuning file: " + reason);
}

const Json& member(const Json& owner, const std::string& owner_name, const char* name,
                   Json::value_t type) {
    if (!owner.contains(name) || owner[name].type() != type) {
        fail_as_damaged(concat(owner_name, " has no ", Json(type).type_name(), " \"", name, "\""));
    }
    return owner[name];
}

void check_structure(const Json& file) {
    using Type = Json::value_t;
    if (member(file, "it", "format", Type::string) != kFormat) {
        fail_as_damaged("its format is " + file["format"].dump());
    }
    const auto version = member(file, "it", "version", Type::number_unsigned).get<std::uint64_t>();
    if (version == 0) fail_as_damaged("its version is 0");
    if (version > kVersion) {
        throw std::runtime_error(concat("its version is ", version,
                                        ", but this release reads none newer than ", kVersion));
    }
    for (int device_number = 0; const Json& device : member(file, "it", "devices", Type::array)) {
        const std::string device_name = concat("device ", ++device_number);
        member(device, device_name, "name", Type::string);
        member(device, device_name, "architecture", Type::string);
        const Json& entries = member(device, device_name, "entries", Type::array);
        for (int number = 0; const Json& entry : entries) {
            const std::string name = "entry " + std::to_string(++number) + " of " + device_name;
            member(entry, name, "problem", Type::string);
            member(entry, name, "instance", Type::string);
        }
    }
}

/// The parser would keep only the last of a repeated name, and takes any depth.
void check_names_and_depth(const std::string& text) {
    using Event = Json::parse_event_t;
    std::vector<std::set<std::string>> open_objects;
    std::ignore = Json::parse(text, [&](int depth, Event event, const Json& name) {
        if (depth > kMostLevels)
            fail_as_damaged(concat("it nests more than ", kMostLevels, " deep"));
        if (event == Event::object_start) open_objects.emplace_back();
        if (event == Event::object_end) open_objects.pop_back();
        if (event == Event::key && !open_objects.back().insert(name.get<std::string>()).second) {
            fail_as_damaged("an object has " + name.dump() + " twice");
        }
        return event != Event::object_end;  // To keep them would take quadratic time.
    });
}

Json parse(const std::string& text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
        std::ranges::count(text.substr(0, 2), '\0') == 1) {
        throw std::runtime_error("it is UTF-16, and must be saved as UTF-8");
    }
    // The parser would take it for the end.
    if (const std::size_t nul = text.find('\0'); nul != std::string::npos) {
        fail_as_damaged(concat("byte ", nul + 1, " is NUL"));
    }
    const std::size_t start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    if (text.find_first_not_of(" \t\r\n", start) == std::string::npos) {
        return {{"format", kFormat}, {"version", kVersion}, {"devices", Json::array()}};
    }
    try {
        check_names_and_depth(text);
        Json file = Json::parse(text);
        check_structure(file);
        return file;
    } catch (const Json::exception& error) {
        const std::string message = error.what();
        fail_as_damaged(message.substr(message.find("] ") + 2));
    }
}

DeviceId id_of(const Json& device) {
    return {device["name"].get<std::string>(), device["architecture"].get<std::string>()};
}

/// None for a problem that a later release has written, with kinds or fields that this one lacks.
std::optional<ProblemKey> key_of(const Json& entry) {
    try {
        const AnyProblem problem = parse_statement(entry["problem"].get_ref<const std::string&>());
        return key_at(pointer_to(problem));
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

/// The last item that matches, since a later entry overrides an earlier one.
Json* find_last(Json& list, const std::function<bool(const Json&)>& matches) {
    for (std::size_t i = list.size(); i-- > 0;) {
        if (matches(list[i])) return &list[i];
    }
    return nullptr;
}

}  // namespace

std::vector<FileEntry> entries_in(const std::string& text) {
    const Json file = parse(text);
    std::vector<FileEntry> entries;
    for (const Json& device : file["devices"]) {
        for (const Json& entry : device["entries"]) {
            if (const std::optional<ProblemKey> key = key_of(entry)) {
                entries.push_back({id_of(device), *key, entry["instance"].get<std::string>()});
            }
        }
    }
    return entries;
}

std::string with_entry(const std::string& text, const DeviceId& device, const AnyProblem& problem,
                       const Timing& fastest) {
    Json file = parse(text);
    Json* section =
        find_last(file["devices"], [&](const Json& one) { return id_of(one) == device; });
    if (section == nullptr) {
        section = &file["devices"].emplace_back(Json{{"name", device.name},
                                                     {"architecture", device.architecture},
                                                     {"entries", Json::array()}});
    }
    Json& entries = (*section)["entries"];
    const ProblemKey key = key_at(pointer_to(problem));
    Json* entry = find_last(entries, [&](const Json& one) { return key_of(one) == key; });
    if (entry == nullptr) entry = &entries.emplace_back();
    (*entry)["problem"] = statement_of(problem);
    (*entry)["instance"] = fastest.instance;
    (*entry)["microseconds"] = std::round(fastest.microseconds * 100) / 100;
    return file.dump(2) + "\n";
}

}  // namespace ck::core

#include "profile/list.hpp"

#include "common/text.hpp"
#include "ops/op.hpp"

namespace ck::profiler {
namespace {

using Names = std::vector<std::string>;

/// The ops and layouts that share one list of instances.
struct Family {
    Names instances;
    /// By op and type.
    std::map<std::string, std::map<std::string, Names>> layouts;
};

Names instance_names(const Op& op, index_t type, index_t layout) {
    Arguments arguments = op.initial_arguments();
    arguments["type"] = type;
    arguments["layout"] = layout;
    Names names;
    for (const Instance& instance : op.make_problem(arguments).instances()) {
        names.push_back(instance.op->GetTypeString());
    }
    return names;
}

void add_op(const Op& op, std::vector<Family>& families) {
    const Names& types = op.parameter("type").words;
    const Names& layouts = op.parameter("layout").words;
    for (index_t type = 0; type < std::ssize(types); ++type) {
        for (index_t layout = 0; layout < std::ssize(layouts); ++layout) {
            const Names names = instance_names(op, type, layout);
            if (names.empty()) continue;
            auto family = std::ranges::find(families, names, &Family::instances);
            if (family == families.end()) family = families.insert(family, {names, {}});
            family->layouts[op.name][types[type]].push_back(layouts[layout]);
        }
    }
}

}  // namespace

void list_instances(std::ostream& out, const std::string& filter) {
    const std::string targets = CK_GPU_TARGETS;
    out << "back end: " CK_BACKEND_NAME << (targets.empty() ? "" : " for " + targets) << '\n';
    std::vector<Family> families;
    std::vector<Op> ops = all_ops();
    std::erase_if(ops, [&](const Op& op) {
        return op.name.find(filter) == std::string::npos &&
               op.alias.find(filter) == std::string::npos;
    });
    if (ops.empty()) throw std::runtime_error("no op has '" + filter + "' in its name");
    for (const Op& op : ops) add_op(op, families);
    if (families.empty()) out << "no instances are built\n";
    for (const Family& family : families) {
        out << '\n';
        for (const auto& [op, layouts_by_type] : family.layouts) {
            std::map<Names, Names> types_by_layouts;
            for (const auto& [type, layouts] : layouts_by_type)
                types_by_layouts[layouts].push_back(type);
            for (const auto& [layouts, types] : types_by_layouts)
                out << op << ' ' << join(types, " ") << ", layouts " << join(layouts, " ") << '\n';
        }
        for (std::size_t i = 0; i < family.instances.size(); ++i) {
            out << "    " << i << ": " << family.instances[i] << '\n';
        }
    }
}

}  // namespace ck::profiler

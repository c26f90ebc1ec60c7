#include <algorithm>
#include <array>
#include <cstdint>
#include <sstream>

#include "semantics/scoop/eiffel/syntax.hpp"
#include "semantics/scoop/model/adaptations.hpp"
#include "semantics/scoop/report/configuration.hpp"

namespace graft::scoop {
namespace {

enum class Names : std::uint8_t { classes, features, features_with_blocks };

struct NameList {
    const char* parameter;
    Names kind;
    std::size_t most_groups;
};

constexpr std::array name_lists{
    NameList{"shared_nodes", Names::classes, SIZE_MAX}, NameList{"bounded_classes", Names::classes, 1},
    NameList{"exclusive_features", Names::features, 2}, NameList{"exclusive_blocks", Names::features_with_blocks, 2},
    NameList{"observed_features", Names::features, 1}};

using Group = std::vector<std::string>;

std::string in_eiffel_case(const std::string& name, Names kind) {
    const std::size_t feature = kind == Names::classes ? name.size() : name.find('.') + 1;
    return eiffel::upper_case(name.substr(0, feature)) + eiffel::lower_case(name.substr(feature));
}

std::vector<Group> groups_of(std::string text, Names kind) {
    std::ranges::replace(text, ',', ' ');
    std::vector<Group> groups;
    std::istringstream parts(text);
    for (std::string part; std::getline(parts, part, '/');) {
        Group group;
        std::istringstream names(part);
        for (std::string name; names >> name;) {
            group.push_back(in_eiffel_case(name, kind));
        }
        if (!group.empty()) {
            groups.push_back(std::move(group));
        }
    }
    return groups;
}

std::vector<Group> groups_of(const Parameters& parameters, const NameList& list) {
    const auto given = parameters.find(list.parameter);
    return given == parameters.end() ? std::vector<Group>{} : groups_of(given->second, list.kind);
}

std::vector<std::string> names_in(HostGraph graph, Names kind) {
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        graph.nodes[node].name = std::to_string(node);
    }
    const Configuration program(graph);
    std::vector<std::string> names;
    if (kind == Names::classes) {
        for (const std::string& node : program.of_type("Class")) {
            names.push_back(program.get(node, {"name"}));
        }
        return names;
    }
    for (const std::string& node : program.of_type(kind == Names::features ? "Routine" : "Enter")) {
        const std::string routine = kind == Names::features ? node : program.get(node, {"routine"});
        names.push_back(program.get(routine, {"name"}));
        names.push_back(program.get(routine, {"class", "name"}) + "." + names.back());
    }
    return names;
}

void check_list(const NameList& list, const std::vector<Group>& groups, const HostGraph& program) {
    const std::string heading = std::string(list.parameter) + ": ";
    if (groups.size() > list.most_groups) {
        throw InputError(Place{}, heading + "this has too many groups; separate the names in one group with commas");
    }
    constexpr std::array lacks{"uses no class '", "calls no feature '", "has no block in a feature '"};
    const std::vector<std::string> known = names_in(program, list.kind);
    Group seen;
    for (const Group& group : groups) {
        for (const std::string& name : group) {
            if (std::ranges::count(known, name) == 0) {
                std::string message = heading + "the program " + lacks.at(static_cast<std::size_t>(list.kind));
                throw InputError(Place{}, message.append(name).append("'").append(did_you_mean(name, known)));
            }
            if (list.kind == Names::classes && std::ranges::count(seen, name) != 0) {
                throw InputError(Place{}, heading + name + " is named twice");
            }
            seen.push_back(name);
        }
    }
}

}  // namespace

Parameters spelt_for_rules(Parameters parameters) {
    for (const NameList& list : name_lists) {
        if (!parameters.contains(list.parameter)) {
            continue;
        }
        std::string text;
        for (const Group& group : groups_of(parameters, list)) {
            for (const std::string& name : group) {
                text += " " + name;
            }
            text += " /";
        }
        parameters[list.parameter] = text;
    }
    return parameters;
}

void check_names(const Parameters& parameters, const Reading& model, const HostGraph& program) {
    bool excludes = false;
    for (const NameList& list : name_lists) {
        const std::vector<Group> groups = groups_of(parameters, list);
        if (!groups.empty() && model.used_overrides.contains(list.parameter)) {
            check_list(list, groups, program);
            excludes = excludes || std::string_view(list.parameter).starts_with("exclusive");
        }
    }
    const auto is_bare_exclusion = [&](const ModuleInfo& module) {
        return module.name == "scoop.exclusion" && module.file.starts_with('<') &&
               std::ranges::count(model.modules, module.root, &ModuleInfo::root) == 1;
    };
    if (!excludes && std::ranges::any_of(model.modules, is_bare_exclusion)) {
        throw InputError(Place{},
                         "scoop.exclusion needs --set exclusive_features=NAME,... or --set exclusive_blocks=NAME,...");
    }
}

}  // namespace graft::scoop

#include <algorithm>
#include <array>
#include <utility>

#include "graft/rules/check.hpp"
#include "graft/rules/merging.hpp"
#include "graft/rules/printer.hpp"
#include "graft/rules/reader.hpp"
#include "graft/semantics/scoop/embedded.hpp"
#include "graft/semantics/scoop/scoop.hpp"

namespace graft::scoop {
namespace {

RuleModule shipped(std::string_view name, std::string_view alias, std::string_view summary) {
    return {name, alias, summary, embedded(std::string(name) + ".graft")};
}

std::string source_name(std::string_view module) {
    return "<" + std::string(module) + ">";
}

std::optional<SourceFile> shipped_source(const std::string& name) {
    const RuleModule* module = find_shipped(name);
    return module == nullptr ? std::nullopt : std::optional(SourceFile(source_name(module->name), module->text));
}

SourceFile model_source(const std::string& semantics) {
    const RuleModule* module = find_shipped(semantics);
    if (module != nullptr && !module->alias.empty()) {
        return shipped_source(semantics).value();
    }
    if (!std::filesystem::exists(semantics) && std::filesystem::path(semantics).extension() != ".graft") {
        std::string names;
        for (const RuleModule& model : shipped_modules()) {
            names += model.alias.empty() ? "" : std::string(model.alias) + ", ";
        }
        throw InputError(Place{},
                         "'" + semantics + "' is no execution model for SCOOP; use " + names + "or a .graft file");
    }
    return SourceFile::read(semantics);
}

Grammar read_with_shipped(const std::vector<SourceFile>& roots) {
    return read_modules(roots, {.resolver = shipped_source}).grammar;
}

/// The text of all that makes steps, without what only observes them.
std::string behaviour_of(Grammar grammar) {
    std::erase_if(grammar.rules, [](const Rule& rule) { return rule.role != Role::step; });
    grammar.mergeable.clear();
    return print_grammar(grammar);
}

/// A shipped model brings its `merge` declaration, unless an added module changes how it moves.
Grammar read_model(const ModelOptions& options) {
    std::vector<SourceFile> roots{model_source(options.semantics)};
    for (const std::filesystem::path& file : options.with) {
        roots.push_back(SourceFile::read(file));
    }
    if (roots.front().is_on_disk()) {
        return read_with_shipped(roots);
    }
    roots.push_back(shipped_source("scoop.merged").value());
    Grammar grammar = read_with_shipped(roots);
    if (options.with.empty() || behaviour_of(grammar) == behaviour_of(read_with_shipped({roots.front()}))) {
        return grammar;
    }
    roots.pop_back();
    return read_with_shipped(roots);
}

void check_start(const HostGraph& start, const Grammar& grammar) {
    if (std::ranges::count(start.nodes, "Root", &HostNode::type) != 1) {
        throw InputError(Place{}, "the start graph is not that of a SCOOP program: it must have one node of type Root");
    }
    if (std::vector<Diagnostic> errors = check_graph(start, grammar.types); !errors.empty()) {
        throw InputError(std::move(errors));
    }
}

}  // namespace

std::span<const RuleModule> shipped_modules() {
    static const std::array modules{
        shipped("scoop.rq", "rq", "SCOOP with one locked request queue per handler"),
        shipped("scoop.qoq", "qoq", "SCOOP with a queue of private subqueues per handler"),
        shipped("scoop.core", "", "blocks, wait conditions, separate calls, errors, and the points that a model fills"),
        shipped("scoop.sequential", "", "what a handler does with its own frames and objects"),
        shipped("scoop.configuration", "", "the types of handlers, frames and objects, and garbage collection"),
        shipped("scoop.program", "", "the types of an Eiffel program's graph"),
        shipped("scoop.merged", "", "the declaration that only reservations need to branch"),
    };
    return modules;
}

const RuleModule* find_shipped(std::string_view name) {
    for (const RuleModule& module : shipped_modules()) {
        if (!name.empty() && (module.name == name || module.alias == name)) {
            return &module;
        }
    }
    return nullptr;
}

bool is_scoop(const Grammar& grammar) {
    return std::ranges::all_of(std::array{"Root", "Handler", "Frame", "Reservation"}, [&](const char* type) {
        return std::ranges::count(grammar.types.nodes, type, &NodeType::name) == 1;
    });
}

Model assemble(HostGraph start, const ModelOptions& options) {
    Grammar grammar = read_model(options);
    if (!is_scoop(grammar)) {
        throw InputError(Place{std::make_shared<const std::string>(options.semantics)},
                         "an execution model for SCOOP must import scoop.core; 'graft semantics show rq' prints one");
    }
    check_start(start, grammar);
    grammar.start = std::move(start);

    // What `scoop.core` itself declares is merged at every granularity.
    const auto is_action = [](const std::string& name) { return name != "collect" && name != "private_step"; };
    if (options.fine_steps) {
        std::erase_if(grammar.mergeable, is_action);
    }
    Model model{{}, std::ranges::any_of(grammar.mergeable, is_action), {}};
    if (model.merges_steps) {
        model.assumptions.emplace_back("merged steps");
    }
    const auto is_shipped = [](const Rule& rule) {
        return rule.place.file && *rule.place.file == source_name("scoop.core");
    };
    model.grammar = resolve_steps(std::move(grammar), false, is_shipped);
    return model;
}

}  // namespace graft::scoop

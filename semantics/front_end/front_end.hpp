#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/lts/observation.hpp"
#include "analysis/narration.hpp"
#include "analysis/temporal/vocabulary.hpp"
#include "base/source.hpp"
#include "report/html/language.hpp"
#include "rules/grammar.hpp"

namespace graft {

/// `NAME=VALUE`, or `NAME+=VALUE`.
struct Assignment {
    std::string name;
    std::string value;
    bool appends = false;
};

/// Which behaviour of a system of named components is meant. By default it is the global one.
struct SystemOptions {
    std::vector<std::string> partial;  ///< Components.
    std::vector<std::string> ports;
    std::string view;       ///< A port.
    bool symmetry = false;  ///< Names do not tell components apart.

    [[nodiscard]] bool selects_part() const { return !partial.empty() || !ports.empty() || !view.empty(); }
};

/// What the user asks to be loaded.
struct ModelRequest {
    std::filesystem::path input;
    std::string semantics;                    ///< A shipped name or a file. Empty: the input's own, or the default.
    std::vector<std::filesystem::path> with;  ///< Further modules.
    std::vector<std::string> start;           ///< Start graphs by name or path.
    std::optional<HostGraph> start_graph;     ///< If set, it stands for the graph that `input` would give.
    std::vector<Assignment> assignments;
    std::optional<std::filesystem::path> properties_file;  ///< Of a GROOVE grammar, in place of its own.
    std::vector<std::string> error_rules;  ///< Ordinary rules that the caller is going to treat as error rules.
    bool fine_steps = false;
    SystemOptions system;
    /// Set if behaviour is going to be observed: the words of `--observe`, or none for the language's default.
    std::optional<std::vector<std::string>> observe;
    std::optional<temporal::Question> check;  ///< Set if temporal properties are going to be checked.
};

/// A grammar that is ready for the engine, and how to talk about it.
struct LoadedModel {
    Grammar grammar;
    std::string semantics;                 ///< The one chosen, if there was a choice.
    std::vector<std::string> assumptions;  ///< What a verdict must name, a phrase each.
    Narration (*narrate)(const Grammar& grammar, const Finding& finding) = nullptr;  ///< Null: by the rules.
    bool heeds_system_options = false;
    std::string start_name = "start";
    std::string exploration_strategy;            ///< GROOVE's property of that name.
    std::vector<std::filesystem::path> sources;  ///< Files read that neither the request nor a rule's place names.
    std::optional<Observation> observation;      ///< What `ModelRequest::observe` comes to.
    bool heeds_symmetry = false;                 ///< Even if it heeds no other system option.
    Gauge gauge;                                 ///< For a search of all states.
    temporal::Vocabulary vocabulary;             ///< What `ModelRequest::check` comes to.
    std::string how_to_shrink;                   ///< Advice for a search that reaches a limit.
    std::vector<std::string> warnings;           ///< Beside the grammar's own.

    // The workbench sets these.
    ModelRequest request;
    std::set<std::filesystem::path> files;  ///< All that were read.
};

struct RuleModule {
    std::string_view name;   ///< As `import` spells it.
    std::string_view alias;  ///< As `--semantics` spells it. Empty if the module is not a semantics by itself.
    std::string_view summary;
    std::string_view text;
};

/// By its name or alias; null if there is none.
const RuleModule* find_module(std::span<const RuleModule> modules, std::string_view name);
/// The text of that module, as the file `<NAME>`.
std::optional<SourceFile> module_source(std::span<const RuleModule> modules, std::string_view name);

/// Whether a type of the grammar declares that field, which shows what modules the grammar is built on.
bool declares_field(const Grammar& grammar, std::string_view type, std::string_view label);

/// A language: how its programs become start graphs, and the rule modules that run them.
struct FrontEnd {
    std::string_view inputs;  ///< For messages: `a SCOOP program (...)`.
    bool (*reads)(const std::filesystem::path& input);
    /// Whether a grammar is built on this language's modules.
    bool (*owns)(const Grammar& grammar);
    /// Throws `InputError`, also for a part of the request that the language has no use for.
    LoadedModel (*load)(const ModelRequest& request);
    /// A finding with an empty `rule` is a run that ends in no error: only its steps are wanted.
    Narration (*narrate)(const Grammar& grammar, const Finding& finding);
    std::vector<RuleModule> modules;
    /// For a language with observations of its own, in place of `load` if `request.observe` is set. It merges no step
    /// that is observed, and sets `observation` unless a general one applies. Without it, steps are fine.
    LoadedModel (*load_observed)(const ModelRequest& request) = nullptr;
    LanguagePage page;
};

/// Throws `InputError` about a file as a whole.
[[noreturn]] void refuse_file(const std::filesystem::path& file, const std::string& message);

/// With its dot and in lower case, also for a folder that is written with a final slash.
std::string extension_of(const std::filesystem::path& path);

}  // namespace graft

#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/lts/observation.hpp"
#include "analysis/narration.hpp"
#include "analysis/run.hpp"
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

/// What the user asks to be loaded.
struct ModelRequest {
    std::filesystem::path input;
    /// A shipped name or a file. Empty: the input's own, or the default. The workbench also takes `NAME+FILE...`.
    std::string semantics;
    std::vector<std::filesystem::path> with;  ///< Further modules.
    std::vector<std::string> start;           ///< Start graphs by name or path.
    std::optional<HostGraph> start_graph;     ///< If set, it stands for the graph that `input` would give.
    std::vector<Assignment> assignments;
    std::optional<std::filesystem::path> properties_file;  ///< Of a GROOVE grammar, in place of its own.
    std::vector<std::string> error_rules;  ///< Ordinary rules that the caller is going to treat as error rules.
    bool fine_steps = false;
    bool symmetry = false;  ///< Names do not tell the parts of the model apart.
    /// The values of each `LanguageOption` that is given. A flag has an empty one.
    std::map<std::string, std::vector<std::string>> options;
    /// Set if behaviour is going to be observed: the words of `--observe`, or none for the language's default.
    std::optional<std::vector<std::string>> observe;
    std::optional<temporal::Question> check;  ///< Set if temporal properties are going to be checked.
    std::string format;                       ///< As in `FrontEnd::formats`. Empty: the input's name tells.
};

/// A finding with an empty `rule` is a run that ends in no error: only its steps are wanted.
using NarrationFunction = std::function<Narration(const Grammar& grammar, const Finding& finding)>;

/// A grammar that is ready for the engine, and how to talk about it.
struct LoadedModel {
    Grammar grammar;
    std::string semantics;  ///< The one chosen, if there was a choice.
    std::vector<Assumption> assumptions;
    NarrationFunction narrate;  ///< Empty: by the rules.
    std::string start_name = "start";
    std::string exploration_strategy;            ///< GROOVE's property of that name.
    std::vector<std::filesystem::path> sources;  ///< Files read that neither the request nor a rule's place names.
    std::optional<Observation> observation;      ///< What `ModelRequest::observe` comes to.
    bool heeds_symmetry = false;                 ///< Otherwise `ModelRequest::symmetry` is refused.
    Gauge gauge;                                 ///< For a search of all states.
    temporal::Vocabulary vocabulary;             ///< What `ModelRequest::check` comes to.
    std::string how_to_shrink;                   ///< Advice for a search that reaches a limit.
    std::vector<std::string> warnings;           ///< Beside the grammar's own.
    std::vector<std::string>
        unsupported;  ///< What the input uses and graft lacks, reached or not, each with its place.
    /// Errors that stop nobody and stay in the state once they are there, so that a random run may go on past them.
    std::set<std::string> lasting_errors;
    /// Errors that no rule defines and no single state has, but that `search` can find.
    std::set<std::string> search_errors;
    /// If set, it stands for `explore`. It needs all transitions in one process, because of this option.
    std::function<Exploration(const Machine& machine, ExploreOptions options)> search;
    std::string search_option;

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

/// An option of the command line that only some inputs take.
struct LanguageOption {
    std::string name;   ///< With its dashes.
    std::string value;  ///< What the help calls its value. Empty for a flag.
    std::string help;
    std::string command;  ///< Empty: every command that loads a model.
};

/// What a language adds to the help of a command; the program's own is that of the empty name.
struct LanguageHelp {
    std::string command;
    std::string text;      ///< Whole lines, as are
    std::string examples;  ///< these.
};

struct CommandContext;

/// A command that only one language has. If a general command has its name, it takes that over for one input alone.
struct LanguageCommand {
    std::string name;
    std::string summary;
    std::vector<LanguageOption> options;
    std::string output_formats;  ///< Beside those of reports, each followed by a blank.
    /// See command.hpp.
    std::function<void(const CommandContext& context)> run;
};

/// A language: how its programs become start graphs, and the rule modules that run them. Only `formats`, `inputs` and
/// `load` are required.
struct FrontEnd {
    std::vector<std::string> formats;  ///< Its names for `--format`, and the root elements of its XML files.
    std::string inputs;                ///< For messages: `a SCOOP program (...)`.
    std::function<bool(const std::filesystem::path& input)> reads;
    /// Whether a grammar is built on this language's modules.
    std::function<bool(const Grammar& grammar)> owns;
    /// Throws `InputError`, also for a part of the request that the language has no use for.
    std::function<LoadedModel(const ModelRequest& request)> load;
    NarrationFunction narrate;
    std::vector<RuleModule> modules;
    /// If `request.observe` is set, `load` merges no step that is observed, and sets `observation` unless a general one
    /// applies. Without this, steps are then fine.
    bool has_observations = false;
    LanguagePage page;
    /// DOT text that shows a program better than its start graph does.
    std::function<std::string(const ModelRequest& request)> draw;
    std::vector<LanguageOption> options;
    std::vector<LanguageCommand> commands;
    std::vector<LanguageHelp> help;
};

/// For `FrontEnd::reads`. They have their dots.
std::function<bool(const std::filesystem::path&)> has_extension(std::set<std::string> extensions);

/// Throws `InputError` about the request, and no file.
[[noreturn]] void refuse_usage(const std::string& message);
/// Throws `InputError` about a file as a whole.
[[noreturn]] void refuse_file(const std::filesystem::path& file, const std::string& message);

std::vector<std::string> split(const std::string& text, char separator);

/// With its dot and in lower case, also for a folder that is written with a final slash.
std::string extension_of(const std::filesystem::path& path);

}  // namespace graft

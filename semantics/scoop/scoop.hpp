#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/narration.hpp"
#include "analysis/temporal/vocabulary.hpp"
#include "semantics/front_end/module_library.hpp"

/// SCOOP: Eiffel programs as start graphs, and the rule modules that run them. Bad input throws `InputError`.
namespace graft::scoop {

/// `{NAME, VALUE}` for a constant of the root class, or `{CLASS.NAME, VALUE}`; letter case is ignored.
using Overrides = std::vector<std::pair<std::string, std::string>>;

using Files = std::vector<std::filesystem::path>;

/// Whether `path` is an `.ecf` file or a folder that holds one, or holds `.e` files.
bool is_program(const std::filesystem::path& path);

/// The start graph of a program. An override that names no constant is refused. `classes` are `.e` files, or folders
/// of them, that add to the program's classes or replace them.
HostGraph load_program(const std::filesystem::path& path, const Overrides& overrides = {}, const Files& classes = {});

Files source_files(const std::filesystem::path& path, const Overrides& overrides, const Files& classes);
bool has_root_constant(const std::filesystem::path& path, const Overrides& overrides, const Files& classes,
                       const std::string& name);

EmbeddedFiles embedded;
const ModuleLibrary& library();

/// What places in the Eiffel library have instead of a file name.
inline constexpr std::string_view library_name = "<library>";

/// What a comparison of behaviour sees.
struct Observed {
    bool calls = false;                 ///< The start of each separate call.
    std::vector<std::string> features;  ///< The start of these: `name` or `CLASS.name`.
    bool output = false;
    bool labels = false;  ///< Each step that has a label and a handler, as in a trace.
    bool rules = false;   ///< The name of the rule of each such step.
};

struct ModelOptions {
    std::string semantics = "qoq";                  ///< A shipped execution model, or the path of a `.graft` file.
    std::vector<std::filesystem::path> with;        ///< Further modules: shipped names or files.
    bool fine_steps = false;                        ///< Merge nothing, even where the execution model allows it.
    std::map<std::string, std::string> parameters;  ///< Values for `param`s. Other names are left unused.
    std::optional<Observed> observation;
    /// Those of the formulas, if the search is to be reduced. Fewer steps are then visible.
    std::vector<temporal::Atom> atoms;
};

struct Model {
    Grammar grammar;            ///< Ready for the engine and for the writers.
    bool merges_steps = false;  ///< Off if the steps are fine, by request or for want of a `merge`.
    std::vector<Assumption> assumptions;
    std::string how_to_shrink;             ///< Names the constants that may decide the program's size.
    std::vector<std::string> unsupported;  ///< What the program uses and graft lacks, each with a place.
    std::set<std::string> lasting_errors;  ///< Those of exceptions that are lost, which stop nobody.
};

/// The modules of an execution model, with those that the program needs, as one grammar without a start graph.
Reading read_model(const ModelOptions& options, const HostGraph& program = {});

/// Puts a start graph, from `load_program` or from a file that holds one, under an execution model.
Model assemble(HostGraph start, const ModelOptions& options = {});
/// `modules` were read for no particular program, and are read again only if this one needs more.
Model assemble(HostGraph start, const ModelOptions& options, Reading modules);

/// Whether a grammar is built on `scoop.core`, so that `describe` applies to its findings.
bool is_scoop(const Grammar& grammar);

/// A finding in the program's own terms: `PHILOSOPHER#1  philosopher.e:31  reserves FORK#1`.
/// The `Finding::messages` of the five local errors each start with their place, as in `account.e:12: ...`.
Narration describe(const Grammar& grammar, const Finding& finding);

}  // namespace graft::scoop

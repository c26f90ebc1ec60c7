#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graft/engine/explore.hpp"
#include "graft/rules/grammar.hpp"

/// SCOOP: Eiffel programs as start graphs, and the rule modules that run them. Bad input throws `InputError`.
namespace graft::scoop {

/// `{NAME, VALUE}` for a constant of the root class, or `{CLASS.NAME, VALUE}`; letter case is ignored.
using Overrides = std::vector<std::pair<std::string, std::string>>;

/// Whether `path` is an `.ecf` file or a folder that holds one, or holds `.e` files.
bool is_program(const std::filesystem::path& path);

/// The start graph of a program. An override that names no constant is refused.
HostGraph load_program(const std::filesystem::path& path, const Overrides& overrides = {});

struct ShippedModule {
    std::string_view name;     ///< As `import` spells it: `scoop.rq`.
    std::string_view alias;    ///< As `--semantics` spells it: `rq`. Empty if it is not an execution model.
    std::string_view summary;  ///< One line.
    std::string_view text;
};

std::span<const ShippedModule> shipped_modules();

/// The module with this name or alias, or null.
const ShippedModule* find_shipped(std::string_view name);

struct ModelOptions {
    std::string semantics = "qoq";            ///< A shipped execution model, or the path of a `.graft` file.
    std::vector<std::filesystem::path> with;  ///< Further modules.
    bool fine_steps = false;                  ///< Merge nothing, even where the execution model allows it.
};

struct Model {
    Grammar grammar;                       ///< Ready for the engine and for the writers.
    bool merges_steps = false;             ///< Off if the steps are fine, by request or for want of a `merge`.
    std::vector<std::string> assumptions;  ///< What a verdict must name, a phrase each.
};

/// Puts a start graph, from `load_program` or from a file that holds one, under an execution model.
Model assemble(HostGraph start, const ModelOptions& options = {});

/// Whether a grammar is built on `scoop.core`, so that `describe` applies to its findings.
bool is_scoop(const Grammar& grammar);

struct TraceLine {
    std::size_t step = 0;  ///< The transition, counted from 1. A merged step may have several lines.
    std::string who;       ///< `PHILOSOPHER#1`
    std::string where;     ///< `philosopher.e:31`, or empty.
    std::string what;      ///< `reserves FORK#1`
};

/// A finding in the program's own terms.
struct Description {
    std::vector<TraceLine> lines;
    std::string explanation;        ///< One or more lines, with no final line end.
    std::string place;              ///< `account.e:12` for a failed assertion or call; otherwise empty.
    std::vector<Binding> bindings;  ///< Those of the error's match, with handlers and objects named as in `lines`.
};

/// The `Finding::messages` of the five local errors each start with their place, as in `account.e:12: ...`.
Description describe(const Grammar& grammar, const Finding& finding);

}  // namespace graft::scoop

#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "rules/grammar.hpp"

namespace graft {

struct ConcreteSyntax;

struct ReadOptions {
    /// Finds an imported module, such as `scoop.core`, that is not beside the importing file.
    std::function<std::optional<SourceFile>(const std::string& module)> resolver;
    /// New values for `param` constants and settings, as the user typed them. Other names are left unused.
    std::map<std::string, std::string> overrides;
    /// The start graph to take. By default it is the one without a name, or else the first.
    std::optional<std::string> start;
    /// A test of the first root. Its start graph and its `apply` then replace the grammar's start graph and control.
    std::optional<std::string> test;
};

struct ModuleInfo {
    std::string name;
    std::string file;      ///< As in the `Place` of each of its rules, procedures and types.
    std::size_t root = 0;  ///< The first root that is this module or imports it.
};

struct Reading {
    Grammar grammar;
    std::vector<ModuleInfo> modules;  ///< Each after those it imports.
    std::set<std::string> used_overrides;
    std::vector<std::string> overridable;  ///< The names of all `param` constants and settings.
    std::vector<std::string> start_names;
    std::shared_ptr<const ConcreteSyntax> syntax;  ///< Null unless some module has a `syntax` block.
    std::vector<HostGraph> expected_results;       ///< Of `ReadOptions::test`.
};

/// Merges `.graft` modules, and those they import, into one checked grammar, named after the first.
/// Throws `InputError` with all their errors. Nothing but `Grammar::start` refers to the start graph, so a front
/// end may replace it.
Reading read_modules(const std::vector<SourceFile>& roots, const ReadOptions& options = {});

/// Like `read_modules`, on top of a grammar from elsewhere, whose types, rules and procedures the modules may use
/// and override.
Reading add_modules(Grammar base, const std::vector<SourceFile>& roots, const ReadOptions& options = {});

}  // namespace graft

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rules/grammar.hpp"

namespace graft {

/// Changes one key of a grammar's `system.properties`.
struct PropertyOverride {
    std::string key;
    std::string value;
    bool append = false;  ///< `KEY+=VALUE`: adds to the space-separated list that the key holds.
};

struct GpsOptions {
    /// The start graphs, each a name within the grammar or the path of a file; several are joined at the nodes that
    /// share an `id:`. With none, the grammar's own choice.
    std::vector<std::string> start;
    /// Takes the place of `start`. It is checked against the grammar's types.
    std::optional<HostGraph> start_graph;
    /// Read in place of the grammar's `system.properties`.
    std::optional<std::filesystem::path> properties_file;
    std::vector<PropertyOverride> overrides;
    /// Also translates the disabled rules, into `GpsGrammar::disabled_rules`.
    bool with_disabled_rules = false;
    /// The texts of the grammar's files, by their paths within it. If set, nothing is read from the disk.
    const std::map<std::string, std::string>* files = nullptr;
};

struct GpsGrammar {
    Grammar grammar;
    std::string start_name;  ///< The start graphs' names, joined by `_`.
    /// The property `explorationStrategy` as written, such as `bfs final 0`; empty if it is not set.
    std::string exploration_strategy;
    /// On request: those of the disabled rules that are well-formed.
    std::vector<Rule> disabled_rules;
};

/// Reads a GROOVE grammar from a `.gps` folder, or from a zip file that holds one.
/// Throws `InputError` with everything that is wrong with it.
GpsGrammar read_gps(const std::filesystem::path& path, const GpsOptions& options = {});

/// Reads a graph in GROOVE's notation from a `.gst` or `.gxl` file. Throws `InputError`.
HostGraph read_host_graph(const std::filesystem::path& path);

}  // namespace graft

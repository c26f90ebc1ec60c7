#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "gxl/read/labels/problems.hpp"
#include "gxl/read/read.hpp"
#include "gxl/read/storage/store.hpp"

namespace graft::groove {

struct Property {
    std::string value;
    Place place;
};

using PropertyMap = std::map<std::string, Property, std::less<>>;

/// Reads the format of Java's `Properties`. Any line is a key with a value, and a later one replaces an earlier.
PropertyMap parse_property_file(const SourceFile& file);

/// The names that a key lists.
struct NameList {
    std::vector<std::string> names;
    Place place;
};

/// What a grammar's `system.properties` says, with GROOVE's defaults.
struct Properties {
    Settings settings;
    bool injective = false;
    bool check_dangling = false;
    bool check_creator_edges = false;
    bool rhs_is_nac = false;
    bool store_out_parameters = false;
    std::string value_oracle;
    std::string exploration_strategy;

    NameList start_graphs;
    NameList control_programs;
    NameList type_graphs;

    std::map<std::string, bool> rule_enabling;
    Place rule_enabling_place;
    std::map<std::string, std::optional<Policy>> action_policies;  ///< Empty: the rule is off.
    Place action_policy_place;
};

Properties read_properties(const Store& store, const GpsOptions& options, Diagnostics& problems);

}  // namespace graft::groove

#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rules/grammar.hpp"

namespace graft::gps_writer {

/// Hands out identifiers that differ from each other and from GROOVE's keywords.
class Identifiers {
public:
    /// `wish` itself if it is free and of ASCII letters, digits and underscores; otherwise something like it.
    std::string fresh(std::string_view wish);
    void reserve(const std::string& name) { taken_.insert(name); }

private:
    std::set<std::string> taken_;
    std::size_t serial_ = 1;
};

/// Throws `Inexpressible` for a label or type that GROOVE cannot spell. A graph alone is not renamed, since the
/// rules that will run on it are not at hand.
void check_spellable(const HostGraph& graph);

/// Renames the labels and types that GROOVE cannot spell where they stand, with a warning for each.
void rename_labels(Grammar& grammar, std::vector<std::string>& warnings);

/// Gives each rule and procedure a name that the control language can call and that is safe as a path, also where
/// file names ignore case. The dots in a rule's name are GROOVE's packages.
void rename_actions(Grammar& grammar, std::vector<std::string>& warnings);

std::string fresh_type_name(const TypeGraph& types, std::string_view wish);

/// Like `wish`, but no rule or procedure has it.
std::string fresh_action_name(const Grammar& grammar, std::string_view wish);

}  // namespace graft::gps_writer

#pragma once

// The parts of `print_grammar`.

#include <map>
#include <string>

#include "rules/grammar.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft::print {

/// What `x.label` will mean when the text is read.
class Fields {
public:
    explicit Fields(const Grammar& grammar);

    /// Null if it would be refused.
    [[nodiscard]] const EdgeType* find(const std::string& type, const std::string& label) const;
    /// The labels that an untyped grammar uses only for attributes of one sort.
    [[nodiscard]] const std::map<std::string, EdgeType>& attributes() const { return attributes_; }

private:
    TypeHierarchy hierarchy_;
    std::map<std::string, EdgeType> attributes_;
    EdgeType untyped_flag_;
};

std::string rule_text(const Rule& rule, const Fields& fields);
/// `default_group` is what `any` stands for.
std::string procedure_text(const Procedure& procedure, const Statement& default_group);
std::string main_text(const Procedure& main, const Statement& default_group);
std::string start_text(const HostGraph& graph);

}  // namespace graft::print

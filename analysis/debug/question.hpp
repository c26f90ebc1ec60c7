#pragma once

#include "analysis/debug/probe.hpp"

namespace graft::debug {

/// What the user wants explained.
class Question {
public:
    /// `subject` names a rule, a recipe, a step such as `eat(kant)`, or the thing that a rule's steps are labelled
    /// after. Each of `assignments` is `VARIABLE=VALUE`. Throws `InputError`.
    Question(const Grammar& grammar, const Probe& probe, const std::string& subject,
             const std::vector<std::string>& assignments);

    /// A rule, narrowed to the matches that are meant.
    struct Target {
        Rule rule;
        Match fixed;
    };

    [[nodiscard]] const std::string& subject() const { return subject_; }
    /// Empty for a procedure.
    [[nodiscard]] const std::vector<Target>& targets() const { return targets_; }
    [[nodiscard]] const Procedure* procedure() const { return procedure_; }

    /// The target that a rule of the grammar belongs to. In a procedure, that is any rule.
    [[nodiscard]] std::optional<Target> target_of(const std::string& rule) const;
    /// Whether the application is one of those that are meant, as far as its label and named variables tell.
    [[nodiscard]] bool covers(const Application& application) const;

private:
    void add_by_name(const std::string& name);
    void add_by_arguments();
    void add_by_label();
    [[nodiscard]] bool assign(Target& target) const;
    [[nodiscard]] Image image_of(const Variable& variable, const std::string& text) const;

    const Grammar& grammar_;
    const Probe& probe_;
    std::string subject_;
    std::vector<std::pair<std::string, std::string>> assignments_;
    std::vector<Target> targets_;
    const Procedure* procedure_ = nullptr;
    bool is_label_ = false;
};

/// The grammar's first rule of that name. Null if there is none.
const Rule* rule_named(const Grammar& grammar, std::string_view name);

}  // namespace graft::debug

#pragma once

#include <array>
#include <string>

#include "semantics/promela/lowering/schema.hpp"

namespace graft::promela {

struct WrittenRules {
    std::string text;
    int first_line = 0;            ///< Of the first rule.
    std::map<int, Place> origins;  ///< What each rule stands for, by how many lines after that it starts.

    [[nodiscard]] std::optional<Place> origin_of(int line) const;
};

/// Writes a model as a `.graft` module that imports `promela.core`.
class RuleWriter {
public:
    explicit RuleWriter(Schema& schema) : schema_(schema) {}

    /// Adds a condition that matches where the expression is true, and returns its name. A state in which the
    /// expression is undefined has an error, unless `undefined` is given: that takes the names of conditions for those
    /// states.
    std::string add_condition(const Expr& expr, std::vector<std::string>* undefined = nullptr);
    /// Adds the steps, the types and the start graph. Throws `InputError` if there would be too many rules.
    WrittenRules finish() &&;

private:
    /// How far a rule has come from the position where it starts.
    struct Progress {
        Actor origin;
        bool needs_timeout = false;
        std::set<std::pair<ProctypeId, PointId>> passed;
        std::size_t alternatives = 1;
    };

    void append(const std::string& rule, const Place& origin);
    [[nodiscard]] Draft draft_at(const Actor& position);
    [[nodiscard]] bool reads_timeout(const Actor& position, const Move* move) const;
    void add_steps(const Actor& position);
    void add_priority_tests(ProctypeId proctype);
    void add_monitor_end();
    [[nodiscard]] std::vector<Draft> steps_from(const Draft& draft, bool timeout);
    void extend(Draft draft, Progress progress);
    void add_rule(Draft draft, const Progress& progress, bool moves = true);
    [[nodiscard]] std::string name_at(const Actor& position, std::string_view suffix = "");
    [[nodiscard]] std::string priority(bool needs_timeout) const;
    [[nodiscard]] std::string recipes() const;
    [[nodiscard]] std::string scheduler() const;

    Schema& schema_;
    Namer names_;
    std::string rules_;
    int lines_ = 0;
    std::map<int, Place> origins_;
    /// The rules that a step can start with.
    struct FirstRules {
        std::vector<std::string> priority_tests;
        std::vector<std::string> whole_steps;
        std::vector<std::string> openers;  ///< Of an exclusive run.
    };
    std::array<FirstRules, 2> first_rules_;  ///< By whether they need `timeout`.
    /// The rules that go on with an exclusive run, and those that end it.
    std::vector<std::string> continuations_;
    std::vector<std::string> closers_;
    int conditions_ = 0;
};

}  // namespace graft::promela

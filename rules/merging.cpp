#include "rules/merging.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "rules/model/default_control.hpp"
#include "rules/model/traversal.hpp"

namespace graft {
namespace {

using Steps = Statement::Steps;

bool has_restricted_call(const Statement& statement) {
    return statement.steps != Steps::all || std::ranges::any_of(statement.children, has_restricted_call);
}

bool has_restricted_calls(const Grammar& grammar) {
    return (grammar.main && has_restricted_call(grammar.main->body)) ||
           std::ranges::any_of(grammar.procedures, has_restricted_call, &Procedure::body);
}

/// The names that a statement calls, also through procedures, and whether one of those calls is `merged`.
struct Reach {
    void add(const Grammar& grammar, const Statement& whole) {
        for_each_statement(whole, [&](const Statement& call) {
            has_merged_call |= call.steps == Steps::merged;
            const auto callee = std::ranges::find(grammar.procedures, call.callee, &Procedure::name);
            if (names.insert(call.callee).second && callee != grammar.procedures.end()) {
                add(grammar, callee->body);
            }
        });
    }

    std::set<std::string> names;
    bool has_merged_call = false;
};

void mark_epilogues(Grammar& grammar) {
    for (Procedure& procedure : grammar.procedures) {
        if (std::ranges::count(grammar.mergeable, procedure.name) != 0) {
            Reach reach;
            reach.add(grammar, procedure.body);
            procedure.is_promised_to_commute = reach.has_merged_call;
        }
    }
}

/// Takes out of `mergeable` what no `merged` call can come to, with a warning.
void drop_idle_merges(Grammar& grammar) {
    Reach reach;
    const auto add_merged_calls = [&](const Procedure& procedure) {
        for_each_statement(procedure.body, [&](const Statement& call) {
            if (call.steps != Steps::all) {
                reach.add(grammar, call);
            }
        });
        if (procedure.is_promised_to_commute) {
            reach.names.insert(procedure.name);
        }
    };
    std::ranges::for_each(grammar.procedures, add_merged_calls);
    if (grammar.main) {
        add_merged_calls(*grammar.main);
    }
    for (std::string& name : std::exchange(grammar.mergeable, {})) {
        if (reach.names.contains(name)) {
            grammar.mergeable.push_back(std::move(name));
        } else {
            grammar.warnings.push_back("'merge " + name + "' does nothing, as no call with 'merged' leads to " + name +
                                       "; check and compare reduce without it");
        }
    }
}

/// Some of the runs of a statement. Without a statement, there are none.
struct Runs {
    std::optional<Statement> statement;
    bool is_all = false;
};

class StepResolver {
public:
    StepResolver(const Grammar& grammar, const Visibility& visibility)
        : visibility_(visibility), mergeable_(grammar.mergeable.begin(), grammar.mergeable.end()) {
        for (const Rule& rule : grammar.rules) {
            rules_.emplace(rule.name, &rule);
        }
        for (const Procedure& procedure : grammar.procedures) {
            add(procedure);
        }
    }

    /// Rewrites the control program, and returns what the grammar must have in addition to its rules.
    std::pair<std::vector<Rule>, std::vector<Procedure>> run(Procedure& main) {
        main.body = or_halt(resolve(main.body, false));
        std::vector<Procedure> possible;
        // Resolving one procedure may add others.
        for (std::size_t k = 0; k < procedures_.size(); ++k) {  // NOLINT(modernize-loop-convert)
            if (can_run(procedures_[k])) {
                possible.push_back(procedures_[k]);
            }
        }
        return {std::move(new_rules_), std::move(possible)};
    }

    [[nodiscard]] bool has_merged_a_step() const { return has_merged_a_step_; }

private:
    void add(Procedure procedure) {
        Procedure& added = procedures_.emplace_back(std::move(procedure));
        by_name_[added.name] = &added;
    }

    [[nodiscard]] std::string variant_name(std::string name, Steps steps) {
        name += steps == Steps::merged ? "_merged" : "_visible";
        while (rules_.contains(name) || by_name_.contains(name) || !new_names_.insert(name).second) {
            name += '_';
        }
        return name;
    }

    const Visibility::Verdict& verdict(const Rule& rule) {
        const auto found = verdicts_.find(&rule);
        return found != verdicts_.end() ? found->second : verdicts_.emplace(&rule, visibility_.of(rule)).first->second;
    }

    /// Whether every step that the statement can take is merged.
    bool is_merged(const Statement& statement, bool allowed, std::set<std::string>& seen) {
        if (statement.kind != Statement::Kind::call) {
            return std::ranges::all_of(statement.children,
                                       [&](const Statement& child) { return is_merged(child, allowed, seen); });
        }
        allowed = allowed || mergeable_.contains(statement.callee);
        if (const auto rule = rules_.find(statement.callee); rule != rules_.end()) {
            return allowed && !verdict(*rule->second).always && verdict(*rule->second).guards.empty();
        }
        const auto procedure = by_name_.find(statement.callee);
        return procedure != by_name_.end() && (!seen.insert(statement.callee + (allowed ? "+" : "-")).second ||
                                               is_merged(procedure->second->body, allowed, seen));
    }

    bool is_merged(const Statement& statement, bool allowed) {
        std::set<std::string> seen;
        return is_merged(statement, allowed, seen);
    }

    static Runs all_if(bool wanted, const Statement& statement) { return wanted ? Runs{statement, true} : Runs{}; }

    /// The runs that are, or are not, merged. Only a run's first rule can be split, so one whose later rules may be
    /// visible counts as visible.
    Runs restrict_to(Steps steps, const Statement& statement, bool allowed) {
        if (is_merged(statement, allowed)) {
            return all_if(steps == Steps::merged, statement);
        }
        if (statement.kind == Statement::Kind::call) {
            return restrict_call(steps, statement, allowed || mergeable_.contains(statement.callee));
        }
        if (statement.kind == Statement::Kind::choice) {
            return restrict_choice(steps, statement, allowed);
        }
        const auto is_merged_too = [&](const Statement& child) { return is_merged(child, allowed); };
        if (statement.kind != Statement::Kind::sequence ||
            !std::all_of(statement.children.begin() + 1, statement.children.end(), is_merged_too)) {
            return all_if(steps == Steps::unmerged, statement);
        }
        Runs runs = restrict_to(steps, statement.children.front(), allowed);
        if (runs.statement) {
            Statement sequence = statement;
            sequence.children.front() = std::move(*runs.statement);
            runs.statement = std::move(sequence);
        }
        return runs;
    }

    Runs restrict_choice(Steps steps, const Statement& choice, bool allowed) {
        Statement kept{.kind = Statement::Kind::choice, .place = choice.place};
        bool is_all = true;
        for (const Statement& child : choice.children) {
            Runs runs = restrict_to(steps, child, allowed);
            is_all = is_all && runs.is_all;
            if (runs.statement) {
                kept.children.push_back(std::move(*runs.statement));
            }
        }
        return kept.children.empty() ? Runs{} : Runs{std::move(kept), is_all};
    }

    Runs restrict_call(Steps steps, Statement call, bool allowed) {
        // A procedure that calls itself finds this first answer: visible as a whole.
        const auto [entry, is_new] =
            variants_.try_emplace({call.callee, steps, allowed}, steps == Steps::merged ? "" : call.callee);
        if (const auto rule = rules_.find(call.callee); is_new && rule != rules_.end()) {
            if (allowed && !verdict(*rule->second).always) {
                entry->second = split(*rule->second, steps);
            }
        } else if (is_new && by_name_.contains(call.callee)) {
            Procedure variant = *by_name_.at(call.callee);
            Runs runs = restrict_to(steps, variant.body, allowed);
            entry->second = !runs.statement ? "" : runs.is_all ? call.callee : variant_name(call.callee, steps);
            if (runs.statement && !runs.is_all) {
                variant.name = entry->second;
                variant.body = std::move(*runs.statement);
                add(std::move(variant));
            }
        }
        const bool is_all = std::exchange(call.callee, entry->second) == entry->second;
        return entry->second.empty() ? Runs{} : Runs{std::move(call), is_all};
    }

    std::string split(const Rule& original, Steps steps) {
        Rule& rule = new_rules_.emplace_back(original);
        rule.name = variant_name(original.name, steps);
        rule.variables = verdict(original).variables;
        std::vector<Level> guards = verdict(original).guards;
        if (steps == Steps::unmerged && guards.size() > 1) {
            guards = {Level{.quantifier = Quantifier::any_of, .children = std::move(guards)}};
        }
        for (Level& guard : guards) {
            guard.quantifier = steps == Steps::merged ? Quantifier::none : guard.quantifier;
            rule.top.children.push_back(std::move(guard));
        }
        return rule.name;
    }

    static Statement or_halt(std::optional<Statement> statement) {
        return statement ? std::move(*statement) : Statement{.kind = Statement::Kind::halt};
    }

    bool can_run(Procedure& procedure) {
        const auto [entry, is_new] = can_run_.try_emplace(&procedure, true);
        if (is_new) {
            std::optional<Statement> body = resolve(procedure.body, procedure.kind == Procedure::Kind::recipe);
            entry->second = body.has_value();
            procedure.body = or_halt(std::move(body));
        }
        return entry->second;
    }

    std::optional<Statement> resolve_call(Statement call) {
        if (const Steps steps = std::exchange(call.steps, Steps::all); steps != Steps::all) {
            std::optional<Statement> restricted = restrict_to(steps, call, false).statement;
            has_merged_a_step_ |= restricted && steps == Steps::merged;
            return restricted ? resolve_call(std::move(*restricted)) : std::nullopt;
        }
        const auto procedure = by_name_.find(call.callee);
        return procedure == by_name_.end() || can_run(*procedure->second) ? std::optional(std::move(call))
                                                                          : std::nullopt;
    }

    /// Without restricted calls, and without the parts that can then never start. Empty if nothing is left.
    std::optional<Statement> resolve(Statement statement, bool is_transaction) {
        using Kind = Statement::Kind;
        if (statement.kind == Kind::call) {
            return resolve_call(std::move(statement));
        }
        std::vector<std::optional<Statement>> parts;
        for (Statement& child : std::exchange(statement.children, {})) {
            parts.push_back(resolve(std::move(child), is_transaction));
        }
        const bool is_choice = statement.kind == Kind::choice || statement.kind == Kind::group;
        if (!is_choice && !parts.empty() && !parts.front()) {
            return without_start(statement.kind, std::move(parts));
        }
        for (std::optional<Statement>& part : parts) {
            if (!part && is_transaction && statement.kind == Kind::sequence) {
                return std::nullopt;
            }
            if (part || !is_choice) {
                statement.children.push_back(or_halt(std::move(part)));
            }
        }
        return statement.children.empty() && !parts.empty() ? std::nullopt : std::optional(std::move(statement));
    }

    /// What is left of a statement whose first part can never start.
    static std::optional<Statement> without_start(Statement::Kind kind, std::vector<std::optional<Statement>> parts) {
        switch (kind) {
            case Statement::Kind::try_else:
            case Statement::Kind::if_else:
                return std::move(parts.back());
            case Statement::Kind::while_do:
            case Statement::Kind::alap:
            case Statement::Kind::star:
                return Statement{};
            case Statement::Kind::until_do:
                return Statement{
                    .children = {{Statement::Kind::star, {or_halt(std::move(parts.back()))}}, or_halt({})}};
            default:
                return std::nullopt;
        }
    }

    const Visibility& visibility_;
    std::set<std::string> mergeable_;
    std::map<std::string, const Rule*> rules_;
    std::deque<Procedure> procedures_;
    std::map<std::string, Procedure*> by_name_;
    std::map<const Rule*, Visibility::Verdict> verdicts_;
    /// The callee that stands for some steps of another; empty if there are none.
    std::map<std::tuple<std::string, Steps, bool>, std::string> variants_;
    std::map<const Procedure*, bool> can_run_;
    std::set<std::string> new_names_;
    std::vector<Rule> new_rules_;
    bool has_merged_a_step_ = false;
};

}  // namespace

bool merges_steps(const Grammar& grammar) {
    return !grammar.mergeable.empty() && has_restricted_calls(grammar);
}

void drop_confluence(Grammar& grammar) {
    for (Procedure& procedure : grammar.procedures) {
        procedure.confluent = procedure.is_trusted = false;
    }
}

std::vector<std::string> confluence_assumptions(const Grammar& grammar) {
    std::string trusted;
    std::string sampled;
    for (const Procedure& procedure : grammar.procedures) {
        std::string& names = procedure.is_trusted || !grammar.settings.checks_confluence ? trusted : sampled;
        names += procedure.confluent ? (names.empty() ? "" : ", ") + procedure.name : "";
    }
    std::vector<std::string> assumptions;
    if (!trusted.empty()) {
        assumptions.push_back("confluent, unchecked: " + trusted + " (--steps fine follows every order)");
    }
    if (!sampled.empty()) {
        assumptions.push_back("confluent, where there are so many orders that only a sample is compared: " + sampled +
                              " (--steps fine follows every order)");
    }
    return assumptions;
}

Grammar resolve_steps(Grammar grammar, bool fine, const Vouched& vouched) {
    if (fine) {
        drop_confluence(grammar);
    }
    mark_epilogues(grammar);
    drop_idle_merges(grammar);
    if (!has_restricted_calls(grammar)) {
        return grammar;
    }
    if (fine) {
        grammar.mergeable.clear();
        std::ranges::for_each(grammar.procedures,
                              [](Procedure& procedure) { procedure.is_promised_to_commute = false; });
    }
    Visibility visibility(grammar, vouched.private_paths);
    for (Rule& rule : grammar.rules) {
        // Merging keeps the states in which nothing can move.
        if (rule.role == Role::step || rule.only_when_stuck || grammar.mergeable.empty() ||
            (vouched.is_covered && vouched.is_covered(rule))) {
            continue;
        }
        const bool both_ways =
            rule.role == Role::condition || rule.policy == Policy::remove || rule.policy == Policy::ignore;
        visibility.observe(rule, both_ways || rule.role != Role::invariant, both_ways || rule.role == Role::invariant);
        rule.policy = rule.policy == Policy::stop && !both_ways ? Policy::report : rule.policy;
    }
    Procedure main = grammar.main ? *grammar.main : default_main(grammar);
    StepResolver resolver(grammar, visibility);
    auto [rules, procedures] = resolver.run(main);
    if (!grammar.mergeable.empty() && !resolver.has_merged_a_step()) {
        grammar.warnings.emplace_back(
            "'merge' does nothing, as each step that it names could hide a match of an error rule or a condition, or "
            "comes before a step that it does not name");
    }
    std::ranges::move(rules, std::back_inserter(grammar.rules));
    grammar.procedures = std::move(procedures);
    grammar.main = std::move(main);
    grammar.mergeable.clear();
    return grammar;
}

}  // namespace graft

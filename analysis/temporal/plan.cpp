#include "analysis/temporal/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/temporal/parser.hpp"
#include "base/source.hpp"

namespace graft::temporal {
namespace {

void collect_atoms(const Formula& formula, std::set<std::string>& seen, std::vector<Atom>& atoms) {
    if (formula.kind == Formula::Kind::atom && seen.insert(formula.atom).second) {
        atoms.push_back({formula.atom, formula.place});
    }
    for (const Formula& operand : formula.operands) {
        collect_atoms(operand, seen, atoms);
    }
}

/// Whether the formula may have to be true, or false, for the whole to be violated.
struct Sought {
    bool truth = false;
    bool falsehood = false;
};

/// Whether showing what is sought never takes an infinite path, or counting steps.
bool takes_only_reaching(const Formula& formula, Sought sought) {
    using enum Formula::Kind;
    const Formula::Kind kind = formula.kind;
    if (kind == all_paths || kind == some_path) {
        const Formula& path = formula.operands.front();
        const bool must_end = path.kind == eventually || path.kind == until;
        return path.kind != next && must_end == (kind == some_path) &&
               std::ranges::all_of(path.operands, [](const Formula& part) { return takes_only_reaching(part, {}); });
    }
    const bool is_endless = kind == eventually || kind == until ? sought.falsehood : is_future(kind) && sought.truth;
    if (kind == next || kind == previous || kind == weak_previous || is_endless) {
        return false;
    }
    return std::ranges::all_of(formula.operands, [&](const Formula& operand) {
        const bool flips = kind == negation || (kind == implication && &operand == formula.operands.data());
        const Sought inside = flips ? Sought{sought.falsehood, sought.truth} : sought;
        return takes_only_reaching(operand, kind == equivalence ? Sought{true, true} : inside);
    });
}

bool has_operator(const Formula& formula, bool (*is_sought)(Formula::Kind)) {
    return is_sought(formula.kind) || std::ranges::any_of(formula.operands, [&](const Formula& operand) {
               return has_operator(operand, is_sought);
           });
}

/// Whether two systems that have the same runs up to stuttering agree on the property.
bool ignores_stuttering(const Property& property) {
    using enum Formula::Kind;
    const auto* formula = std::get_if<Formula>(&property.body);
    const auto counts_steps = [](Formula::Kind kind) {
        return kind == next || kind == previous || kind == weak_previous;
    };
    if (formula == nullptr || has_operator(*formula, counts_steps)) {
        return false;
    }
    // CTL sees branching, unless it has just one path quantifier, on the outside.
    const auto quantifies = [](Formula::Kind kind) { return kind == all_paths || kind == some_path; };
    while (formula->kind == negation) {
        formula = formula->operands.data();
    }
    return !has_operator(quantifies(formula->kind) ? formula->operands.front() : *formula, quantifies);
}

/// These errors say that some processes cannot move. The others go on, so the search does too.
bool names_a_standstill(std::string_view error) {
    return error == "deadlock" || error == "stuck" || error == "invalid_end";
}

/// An error that no match on the graph alone can show.
bool is_error_of_state(const Grammar& grammar, const std::string& name) {
    const auto is_named = [&](const Rule& rule) { return rule.name == name; };
    if (std::ranges::any_of(grammar.rules, is_named)) {
        return std::ranges::any_of(grammar.rules,
                                   [&](const Rule& rule) { return is_named(rule) && rule.only_when_stuck; });
    }
    return name == "deadlock" && grammar.settings.deadlock_policy != Policy::ignore;
}

Preserved::Fairness fairness_of(const Plan& plan) {
    const Fairness& asked = plan.fairness;
    if (asked.empty()) {
        return {};
    }
    const auto actions_of = [patterns = plan.fair_patterns, name_step = plan.name_step](const StepKind& kind) {
        const StepNames names = name_step ? name_step(kind.label) : StepNames{};
        std::string text;
        for (const Plan::FairPattern& pattern : patterns) {
            for (const std::string& instance : pattern.instances(kind, names)) {
                text += instance + '\0';
            }
            text += '\n';
        }
        return text;
    };
    // A language may name other processes than the rules do.
    const bool covers_owners = (asked.weak_processes || asked.strong_processes) && !plan.name_step;
    return {actions_of, covers_owners, covers_owners && !asked.strong_processes && plan.fair_patterns.size() == 1};
}

class Planner {
public:
    Planner(const Grammar& grammar, const Vocabulary& vocabulary, Plan& plan)
        : grammar_(grammar), vocabulary_(vocabulary), plan_(plan), resolver_(grammar, vocabulary, plan.needs) {}

    void add_atom(const Atom& atom, bool allows_unused_rules) {
        plan_.atom_numbers.emplace(atom.text, plan_.atoms.size());
        const auto listed = vocabulary_.conditions.find(atom.text);
        const Atom name{listed != vocabulary_.conditions.end() ? listed->second : atom.text, atom.place};
        if (const auto* mark = std::ranges::find(mark_names, name.text); mark != mark_names.end()) {
            plan_.atoms.emplace_back(static_cast<Mark>(mark - mark_names.begin()));
        } else if (is_error_of_state(grammar_, name.text)) {
            plan_.atoms.emplace_back(NamedError{name.text});
        } else if (std::optional<Pattern> condition = resolver_.condition(name)) {
            const Role role = std::ranges::find(grammar_.rules, condition->call.head, &Rule::name)->role;
            plan_.has_only_conditions &= role == Role::condition;
            plan_.atoms.emplace_back(std::move(*condition));
            return;
        } else if (std::optional<Pattern> steps = resolver_.steps(name, allows_unused_rules)) {
            plan_.atoms.emplace_back(std::move(*steps));
        } else {
            refuse_atom(atom);
        }
        plan_.has_only_conditions = false;
    }

    void add_fair_actions(const std::vector<std::string>& names, bool is_strong) {
        const Place place{std::make_shared<const std::string>(is_strong ? "--strong-fair" : "--weak-fair")};
        for (const std::string& name : names) {
            std::optional<Pattern> steps = resolver_.steps({name, place}, false);
            if (!steps) {
                throw InputError(place, fmt::format("there is no action '{}'{}", name,
                                                    did_you_mean(Call(name).head, resolver_.step_names())));
            }
            plan_.fair_patterns.push_back({std::move(steps), is_strong});
        }
    }

    void add_fair_processes(bool is_strong) {
        if (!resolver_.tell_processes_apart()) {
            throw InputError({},
                             "this model has no processes to be fair to: name actions with --weak-fair or "
                             "--strong-fair, or give the rules an owner with 'by'");
        }
        plan_.fair_patterns.push_back({{}, is_strong});
    }

    [[nodiscard]] bool is_called(const std::string& rule) const { return resolver_.is_called(rule); }

private:
    [[noreturn]] void refuse_atom(const Atom& atom) const {
        std::vector<std::string> names = resolver_.step_names();
        names.insert(names.begin(), vocabulary_.atom_names.begin(), vocabulary_.atom_names.end());
        names.insert(names.end(), mark_names.begin(), mark_names.end());
        for (const Rule& rule : grammar_.rules) {
            if (rule.role != Role::step) {
                names.push_back(rule.name);
            }
        }
        throw InputError(atom.place,
                         fmt::format("there is no {} '{}'{}",
                                     vocabulary_.atoms_are.empty() ? "rule or condition" : vocabulary_.atoms_are,
                                     atom.text, did_you_mean(Call(atom.text).head, names)));
    }

    const Grammar& grammar_;
    const Vocabulary& vocabulary_;
    Plan& plan_;
    NameResolver resolver_;
};

}  // namespace

std::vector<std::string> Plan::FairPattern::instances(const StepKind& kind, const StepNames& names) const {
    if (steps) {
        return steps->instances(kind, names.actions);
    }
    const bool has_owner = !kind.owner.empty() && kind.owner != "_";
    return names.processes.empty() && has_owner ? std::vector{kind.owner} : names.processes;
}

std::vector<Atom> atoms_of(const std::vector<Property>& properties) {
    std::set<std::string> seen;
    std::vector<Atom> atoms;
    for (const Property& property : properties) {
        if (const auto* formula = std::get_if<Formula>(&property.body)) {
            collect_atoms(*formula, seen, atoms);
            continue;
        }
        for (const NeverClaim::State& state : std::get<NeverClaim>(property.body).states) {
            for (const NeverClaim::Move& move : state.moves) {
                collect_atoms(move.guard, seen, atoms);
            }
        }
    }
    return atoms;
}

bool is_blind_to_merging(const Property& property) {
    const auto* formula = std::get_if<Formula>(&property.body);
    return formula != nullptr && takes_only_reaching(*formula, {.falsehood = true});
}

void watch_distance(Plan& plan, const Grammar& grammar, const std::string& condition) {
    const auto rule = std::ranges::find(grammar.rules, condition, &Rule::name);
    const bool has_parameter = rule != grammar.rules.end() && rule->role != Role::step && !rule->parameters.empty();
    const Variable* const first = has_parameter ? &rule->variables[rule->parameters.front().variable] : nullptr;
    if (first == nullptr || first->kind != Variable::Kind::value || first->sort != Sort::integer) {
        throw InputError({std::make_shared<const std::string>("--distance")},
                         fmt::format("there is no condition '{}' whose first parameter is an int", condition));
    }
    plan.needs.watched_rules.insert(condition);
}

std::optional<Preserved> preserved_for(const Plan& plan) {
    if (plan.is_grooves) {
        return {};
    }
    if (plan.properties.empty()) {
        return Preserved{};
    }
    bool reads_steps = !std::ranges::all_of(plan.properties, ignores_stuttering);
    bool reads_errors = plan.decides_errors;
    for (const auto& atom : plan.atoms) {
        const auto* pattern = std::get_if<Pattern>(&atom);
        const auto* mark = std::get_if<Mark>(&atom);
        if (mark != nullptr && *mark == Mark::start) {
            return {};
        }
        reads_steps |= pattern != nullptr && pattern->reads != Pattern::Reads::matches;
        reads_errors |= pattern == nullptr && (mark == nullptr || *mark != Mark::dead);
    }
    return Preserved{.errors = reads_errors ? Preserved::Errors::some : Preserved::Errors::stopping,
                     .runs = reads_steps ? Preserved::Runs::exactly : Preserved::Runs::up_to_stuttering,
                     .fairness = fairness_of(plan)};
}

bool cuts_runs_short(const Grammar& grammar, std::string_view error) {
    const auto is_named = [&](const Rule& rule) { return rule.name == error && rule.role != Role::step; };
    if (std::ranges::none_of(grammar.rules, is_named)) {
        return error == "type" ? grammar.settings.type_policy != Policy::report : !names_a_standstill(error);
    }
    return std::ranges::any_of(grammar.rules, [&](const Rule& rule) {
        return is_named(rule) && rule.role != Role::condition && rule.policy == Policy::stop && !rule.only_when_stuck;
    });
}

Plan make_plan(Grammar& grammar, const Vocabulary& vocabulary, std::vector<Property> properties, Fairness fairness,
               bool is_grooves) {
    Plan plan{.properties = std::move(properties), .fairness = std::move(fairness), .name_step = vocabulary.name_step};
    plan.is_grooves = is_grooves;
    Planner planner(grammar, vocabulary, plan);
    Diagnostics problems;
    for (const Atom& atom : atoms_of(plan.properties)) {
        try {
            planner.add_atom(atom, is_grooves);
        } catch (const InputError& error) {
            problems.add(error.diagnostics());
        }
    }
    problems.throw_if_any();
    planner.add_fair_actions(plan.fairness.weak, false);
    planner.add_fair_actions(plan.fairness.strong, true);
    if (plan.fairness.weak_processes || plan.fairness.strong_processes) {
        planner.add_fair_processes(plan.fairness.strong_processes);
    }

    grammar.settings.symmetry &= !plan.needs.identities;
    for (Rule& rule : grammar.rules) {
        if (rule.role == Role::condition && !is_grooves && !plan.properties.empty() && !planner.is_called(rule.name)) {
            rule.role = Role::error;
            rule.policy = Policy::ignore;
        }
        if (names_a_standstill(rule.name) && rule.policy == Policy::stop && !is_grooves && !plan.properties.empty()) {
            rule.policy = Policy::report;
        }
    }
    return plan;
}

}  // namespace graft::temporal

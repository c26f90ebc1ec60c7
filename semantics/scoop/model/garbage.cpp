#include <set>
#include <string>

#include "rules/model/traversal.hpp"
#include "rules/visibility.hpp"
#include "semantics/scoop/model/adaptations.hpp"

namespace graft::scoop {
namespace {

void add_callees(const Grammar& grammar, const std::string& name, std::set<std::string>& callees) {
    if (!callees.insert(name).second) {
        return;
    }
    for (const Procedure& procedure : grammar.procedures) {
        if (procedure.name == name) {
            for_each_statement(procedure.body, [&](const Statement& statement) {
                if (statement.kind == Statement::Kind::call) {
                    add_callees(grammar, statement.callee, callees);
                }
            });
        }
    }
}

}  // namespace

void spare_observed_garbage(Grammar& grammar, const std::function<bool(const Rule&)>& is_shipped) {
    Visibility visibility(grammar);
    for (const Rule& rule : grammar.rules) {
        // Collecting must neither spoil a match nor make one, as it would for a rule that forbids an object.
        if (rule.role != Role::step && !is_shipped(rule)) {
            visibility.observe(rule, true, true);
        }
    }
    std::set<std::string> collectors;
    add_callees(grammar, "collect", collectors);
    for (Rule& rule : grammar.rules) {
        if (!collectors.contains(rule.name)) {
            continue;
        }
        Visibility::Verdict verdict = visibility.of(rule);
        rule.variables = std::move(verdict.variables);
        if (verdict.always) {
            rule.top.tests.push_back(Expression::of_constant(false));
        }
        for (Level& guard : verdict.guards) {
            guard.quantifier = Quantifier::none;
            rule.top.children.push_back(std::move(guard));
        }
    }
}

}  // namespace graft::scoop

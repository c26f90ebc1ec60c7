#include "analysis/debug/partial_match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analysis/debug/clauses.hpp"
#include "analysis/debug/evidence.hpp"
#include "analysis/narration.hpp"
#include "base/containers.hpp"

namespace graft {

std::size_t PartialMatch::count(CheckedClause::Status status) const {
    return std::ranges::count(clauses, status, &CheckedClause::status);
}

namespace debug {
namespace {

using Status = CheckedClause::Status;

/// Each failed clause costs a few more calls of the matcher, and a reader mostly looks at the first.
constexpr std::size_t most_failures_per_level = 8;

void add_part(Level& pattern, const Level& part) {
    append(pattern.variables, part.variables);
    append(pattern.edges, part.edges);
    append(pattern.paths, part.paths);
    append(pattern.tests, part.tests);
    append(pattern.children, part.children);
    append(pattern.erased_nodes, part.erased_nodes);
}

/// Some clauses, with a match of them all.
struct MatchedPart {
    Level pattern;
    Match fixed;
    bool injective = false;
    Match match;
};

class PartialMatcher {
public:
    PartialMatcher(const Grammar& grammar, const Rule& rule, const Probe& probe)
        : original_(rule), rule_(effectless(grammar, rule)), reader_(rule_, grammar.types), probe_(probe) {}

    PartialMatch run(const Match& fixed) {
        std::vector<VariableId> first;
        MatchedPart matched{.fixed = fixed};
        for (const auto& [id, image] : fixed) {
            if (rule_.variables[id].kind == Variable::Kind::node) {
                first.push_back(id);
            } else {
                matched.match[id] = image;
            }
        }
        std::vector<Clause> clauses = reader_.clauses(rule_.top, bound_in(matched.match), first);
        matched.injective = rule_.injective && std::ranges::count(clauses, Clause::Kind::distinct, &Clause::kind) == 0;
        if (original_.forbids_dangling && !original_.top.erased_nodes.empty()) {
            clauses.push_back({Clause::Kind::dangling,
                               {.erased_nodes = original_.top.erased_nodes},
                               {rule_.top.variables.begin(), rule_.top.variables.end()}});
        }
        return examine(clauses, std::move(matched), {});
    }

private:
    static Rule effectless(const Grammar& grammar, Rule rule) {
        rule.top = without_effects(std::move(rule.top), !grammar.settings.strict);
        return rule;
    }

    static Variables bound_in(const Match& match) {
        Variables bound;
        for (const auto& entry : match) {
            bound.insert(entry.first);
        }
        return bound;
    }

    [[nodiscard]] std::optional<MatchedPart> extended(MatchedPart matched,
                                                      std::span<const Clause* const> clauses) const {
        for (const Clause* clause : clauses) {
            add_part(matched.pattern, clause->part);
            matched.injective |= clause->kind == Clause::Kind::distinct;
        }
        std::optional<Match> match = probe_.find(rule_, matched.pattern, matched.fixed, matched.injective);
        if (!match) {
            return {};
        }
        matched.match = std::move(*match);
        return matched;
    }

    /// Adds the longest prefix of the clauses that can hold, found by bisection, and returns its length.
    std::size_t extend(MatchedPart& matched, std::span<const Clause* const> clauses) const {
        const MatchedPart start = matched;
        std::size_t holding = 0;
        for (std::size_t failing = clauses.size() + 1, length = clauses.size(); holding + 1 < failing;
             length = (holding + failing) / 2) {
            if (std::optional<MatchedPart> longer = extended(start, clauses.first(length))) {
                matched = std::move(*longer);
                holding = length;
            } else {
                failing = length;
            }
        }
        return holding;
    }

    /// The start for an inner level: it fixes each variable that the outer level has matched.
    [[nodiscard]] MatchedPart inner_start(const MatchedPart& outer) const {
        MatchedPart matched{.fixed = outer.match, .injective = rule_.injective, .match = outer.match};
        for (const auto& entry : outer.match) {
            matched.pattern.variables.push_back(entry.first);
        }
        // A label cannot be fixed as a constant, so the edges that bind one stay.
        matched.pattern.edges = outer.pattern.edges;
        matched.pattern.paths = outer.pattern.paths;
        return matched;
    }

    [[nodiscard]] std::vector<Binding> bindings(const Match& match, const Variables& hidden) const {
        std::vector<Binding> named;
        for (const auto& [id, image] : match) {
            if (!hidden.contains(id)) {
                named.push_back({reader_.name(id), image});
            }
        }
        return named;
    }

    PartialMatch examine(const std::vector<Clause>& clauses, MatchedPart matched, const Variables& outer) {
        std::vector<Status> statuses(clauses.size(), Status::untried);
        std::size_t next = 0;
        bool has_equal_nodes = false;
        for (std::size_t failures = 0; next < clauses.size() && failures < most_failures_per_level; ++failures) {
            Variables bound = bound_in(matched.match);
            std::vector<const Clause*> ready;
            for (const Clause& clause : std::span(clauses).subspan(next)) {
                // What an inner level means depends on the outer nodes' being distinct.
                if (std::ranges::includes(bound, clause.needs) &&
                    (clause.kind != Clause::Kind::dangling || failures == 0) &&
                    (clause.part.children.empty() || !has_equal_nodes)) {
                    ready.push_back(&clause);
                    bound.insert(clause.binds.begin(), clause.binds.end());
                }
            }
            const std::size_t holding = extend(matched, ready);
            for (std::size_t index = 0; index <= holding && index < ready.size(); ++index) {
                statuses[ready[index] - clauses.data()] = index < holding ? Status::holds : Status::fails;
            }
            has_equal_nodes |= holding < ready.size() && ready[holding]->kind == Clause::Kind::distinct;
            next = holding < ready.size() ? ready[holding] - clauses.data() + 1 : clauses.size();
        }

        PartialMatch result{bindings(matched.match, outer), {}};
        for (std::size_t index = 0; index < clauses.size(); ++index) {
            if (statuses[index] == Status::fails) {
                result.clauses.push_back(failure(clauses[index], matched));
            } else if (!clauses[index].is_implied) {
                result.clauses.push_back({statuses[index], reader_.text(clauses[index])});
            }
        }
        return result;
    }

    PartialMatch examine_inner(const Level& level, const MatchedPart& outer) {
        const Variables bound = bound_in(outer.match);
        if (level.quantifier == Quantifier::exists || level.quantifier == Quantifier::forall_nonempty) {
            return examine(reader_.clauses(level, bound), inner_start(outer), bound);
        }
        return examine(reader_.clauses({.children = {level}}, bound), inner_start(outer), bound);
    }

    CheckedClause failure(const Clause& clause, const MatchedPart& matched) {
        CheckedClause checked{Status::fails, reader_.text(clause)};
        if (clause.part.children.empty()) {
            Match known = matched.match;
            known.insert(matched.fixed.begin(), matched.fixed.end());
            checked.reason = evidence_against(clause, original_, known, probe_);
            return checked;
        }
        const Level& level = clause.part.children.front();
        if (level.quantifier == Quantifier::any_of || is_disjunction(level)) {
            for (Level alternative : level.children) {
                alternative.quantifier = is_disjunction(level) ? Quantifier::exists : alternative.quantifier;
                checked.parts.push_back(examine_inner(alternative, matched));
            }
            checked.reason = "No alternative holds.";
        } else if (level.quantifier == Quantifier::exists) {
            checked.parts.push_back(examine_inner(level, matched));
        } else if (level.quantifier == Quantifier::none) {
            checked.reason = witness(level, matched);
        } else {
            refute_universal(level, matched, checked);
        }
        return checked;
    }

    static std::vector<const Clause*> addresses(const std::vector<Clause>& clauses) {
        std::vector<const Clause*> all(clauses.size());
        std::ranges::transform(clauses, all.begin(), [](const Clause& clause) { return &clause; });
        return all;
    }

    std::string witness(const Level& negation, const MatchedPart& matched) {
        const std::vector<Clause> clauses = reader_.clauses(negation, bound_in(matched.match));
        const std::optional<MatchedPart> found = extended(inner_start(matched), addresses(clauses));
        return found ? evidence_for(clauses, rule_, found->match) : "";
    }

    /// Finds a match of the level of which its inner levels do not hold.
    void refute_universal(const Level& level, const MatchedPart& matched, CheckedClause& checked) {
        const Variables bound = bound_in(matched.match);
        std::vector<Clause> selection = reader_.clauses(level, bound);
        Level demands{.quantifier = Quantifier::none};
        for (const Clause& clause : selection) {
            if (clause.kind == Clause::Kind::level) {
                add_part(demands, clause.part);
            }
        }
        std::erase_if(selection, [](const Clause& clause) { return clause.kind == Clause::Kind::level; });
        selection.push_back({Clause::Kind::negation, {.children = {demands}}});
        if (const std::optional<MatchedPart> found = extended(inner_start(matched), addresses(selection))) {
            const std::vector<Binding> own = bindings(found->match, bound);
            checked.reason = own.empty() ? "" : "It fails for " + graft::to_string(own) + ".";
            demands.quantifier = Quantifier::exists;
            checked.parts.push_back(examine_inner(demands, *found));
            return;
        }
        if (level.quantifier == Quantifier::forall_nonempty) {
            if (PartialMatch inner = examine_inner(level, matched); !inner.is_whole()) {
                checked.reason = "It has no match.";
                checked.parts.push_back(std::move(inner));
                return;
            }
        }
        checked.reason = "What it collects is undefined, or differs from the value that the variable has already.";
    }

    const Rule& original_;
    Rule rule_;
    RuleReader reader_;
    const Probe& probe_;
};

}  // namespace

PartialMatch match_partly(const Grammar& grammar, const Rule& rule, const Probe& probe, const Match& fixed) {
    return PartialMatcher(grammar, rule, probe).run(fixed);
}

}  // namespace debug
}  // namespace graft

#include "rules/visibility.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "rules/model/traversal.hpp"

namespace graft {
namespace {

bool among(const std::vector<VariableId>& variables, VariableId variable) {
    return std::ranges::find(variables, variable) != variables.end();
}

bool labels_may_agree(const LabelPattern& a, const LabelPattern& b) {
    const auto is_open = [](const LabelPattern& label) { return label.negated || label.names.empty(); };
    return a.kind == b.kind &&
           (is_open(a) || is_open(b) || std::ranges::find_first_of(a.names, b.names) != a.names.end());
}

std::optional<VariableId> target_node(const Edge& edge, const std::vector<Variable>& variables) {
    const bool is_node = edge.target && edge.target->kind == Expression::Kind::variable &&
                         variables[edge.target->variable].kind == Variable::Kind::node;
    return is_node ? std::optional(edge.target->variable) : std::nullopt;
}

std::optional<Sort> sort_of_plain_target(const Edge& edge, const std::vector<Variable>& variables) {
    if (!edge.target || edge.target->kind == Expression::Kind::operation) {
        return {};
    }
    if (edge.target->kind == Expression::Kind::constant) {
        return sort_of(edge.target->constant);
    }
    const Variable& variable = variables[edge.target->variable];
    return variable.kind == Variable::Kind::value ? std::optional(variable.sort) : std::nullopt;
}

/// The ends of the edges with that label which leave one of the nodes. It appends those edges to `followed`.
std::set<VariableId> follow(const std::set<VariableId>& nodes, const std::string& label, const std::vector<Edge>& edges,
                            std::vector<const Edge*>& followed) {
    std::set<VariableId> ends;
    for (const Edge& edge : edges) {
        if (nodes.contains(edge.source) && edge.label.is_plain() && edge.label.names.front() == label) {
            followed.push_back(&edge);
            if (edge.target && edge.target->kind == Expression::Kind::variable) {
                ends.insert(edge.target->variable);
            }
        }
    }
    return ends;
}

/// Copies parts of a pattern into a guard, with variables of its own. What it cannot copy it leaves out, which only
/// makes the guard match more often.
class PatternCopy {
public:
    PatternCopy(const std::vector<Variable>& from, std::vector<Variable>& to, Level& guard)
        : from_(from), to_(to), guard_(guard) {}

    void identify(VariableId original, VariableId copy) { copies_[original] = copy; }
    [[nodiscard]] bool has(VariableId original) const { return copies_.contains(original); }

    VariableId variable(VariableId original) {
        const auto [found, is_new] = copies_.try_emplace(original, static_cast<VariableId>(to_.size()));
        if (is_new) {
            to_.push_back(from_[original]);
            to_.back().name.clear();
            guard_.variables.push_back(found->second);
        }
        return found->second;
    }

    void edge(const Edge& original) {
        if (original.label.variable) {
            return;
        }
        if (original.target && original.target->kind == Expression::Kind::variable) {
            variable(original.target->variable);
        }
        const std::optional<Expression> target = original.target ? expression(*original.target) : std::nullopt;
        if (target.has_value() == original.target.has_value()) {
            guard_.edges.push_back({variable(original.source), original.label, target, false});
        }
    }

    void tests(const std::vector<Expression>& originals) {
        while (std::ranges::any_of(originals, [&](const Expression& test) { return takes_definition(test); })) {
        }
        for (const Expression& original : originals) {
            if (std::optional<Expression> copy = expression(original)) {
                guard_.tests.push_back(std::move(*copy));
            }
        }
    }

private:
    /// If the test defines a value, as `let` does, from what has been copied, then that value is copied too.
    bool takes_definition(const Expression& test) {
        if (test.kind != Expression::Kind::operation || test.op != Operator::equal) {
            return false;
        }
        const Expression& name = test.operands.front();
        if (name.kind != Expression::Kind::variable || from_[name.variable].kind != Variable::Kind::value ||
            has(name.variable) || !expression(test.operands.back())) {
            return false;
        }
        variable(name.variable);
        return true;
    }

    /// A call is not copied, since a function may read parts of the graph that change later.
    [[nodiscard]] std::optional<Expression> expression(Expression copy) const {
        if (copy.is_call()) {
            return {};
        }
        if (copy.kind == Expression::Kind::variable) {
            return has(copy.variable) ? std::optional(Expression::of_variable(copies_.at(copy.variable)))
                                      : std::nullopt;
        }
        for (Expression& operand : copy.operands) {
            std::optional<Expression> renamed = expression(operand);
            if (!renamed) {
                return std::nullopt;
            }
            operand = std::move(*renamed);
        }
        return copy;
    }

    const std::vector<Variable>& from_;
    std::vector<Variable>& to_;
    Level& guard_;
    std::map<VariableId, VariableId> copies_;
};

}  // namespace

/// Sets one rule's effects against every reading.
class Visibility::Judge {
public:
    Judge(const Visibility& visibility, const Rule& rule)
        : visibility_(visibility), rule_(rule), verdict_{false, {}, rule.variables} {}

    Verdict run() && {
        visit(rule_.top);
        return std::move(verdict_);
    }

private:
    void visit(const Level& level) {
        levels_.push_back(&level);
        for (const CreatedNode& node : level.created_nodes) {
            created_.push_back(node.variable);
        }
        for (const Reading& reading : visibility_.readings_) {
            verdict_.always = verdict_.always || !level.mergers.empty();
            if (reading.polarity.needed) {
                judge_deletions(level, reading);
            }
            if (reading.polarity.forbidden) {
                judge_creations(level, reading);
            }
        }
        for (const Level& child : level.children) {
            visit(child);
        }
        levels_.pop_back();
    }

    [[nodiscard]] bool may_be(VariableId own, const Reading& reading, VariableId theirs) const {
        const Variable& read = reading.variables[theirs];
        return read.kind == Variable::Kind::node && visibility_.types_.overlap(rule_.variables[own].type, read.type);
    }

    [[nodiscard]] bool may_be(const Edge& own, const Reading& reading, const Edge& theirs) const {
        const std::optional<VariableId> own_target = target_node(own, rule_.variables);
        const std::optional<VariableId> their_target = target_node(theirs, reading.variables);
        return labels_may_agree(own.label, theirs.label) && may_be(own.source, reading, theirs.source) &&
               (!own_target || !their_target || may_be(*own_target, reading, *their_target));
    }

    static std::span<const Edge> own_edges(const Reading& reading) {
        return std::span(reading.edges).subspan(reading.first_own_edge);
    }

    static std::vector<const Edge*> edges_at(const Reading& reading, VariableId node) {
        std::vector<const Edge*> edges;
        for (const Edge& edge : reading.edges) {
            if (edge.label.kind != LabelKind::type &&
                (edge.source == node || target_node(edge, reading.variables) == node)) {
                edges.push_back(&edge);
            }
        }
        return edges;
    }

    void judge_deletions(const Level& level, const Reading& reading) {
        // A step that would later attach an edge to the node does not commute with its deletion, so there is none.
        for (const VariableId erased : level.erased_nodes) {
            for (const VariableId read : reading.own_variables) {
                if (may_be(erased, reading, read)) {
                    add_guard(erased, reading, read, edges_at(reading, read));
                }
            }
        }
        for (const Edge& erased : level.edges) {
            for (const Edge& read : own_edges(reading)) {
                if (erased.erased && may_be(erased, reading, read)) {
                    add_guard(erased.source, reading, read.source, {&read});
                }
            }
        }
    }

    void judge_creations(const Level& level, const Reading& reading) {
        for (const CreatedNode& created : level.created_nodes) {
            for (const VariableId read : reading.own_variables) {
                const bool fits = created.type_variable || may_be(created.variable, reading, read);
                verdict_.always = verdict_.always || (fits && edges_at(reading, read).empty());
            }
        }
        for (const Edge& created : level.created_edges) {
            for (const Edge& read : own_edges(reading)) {
                if (!may_be(created, reading, read)) {
                    continue;
                }
                if (!among(created_, created.source)) {
                    add_guard(created.source, reading, read.source, {}, values_to_agree(created, reading, read));
                } else if (among(reading.own_variables, read.source) &&
                           may_match_at_once(created.source, reading, read.source)) {
                    verdict_.always = true;
                }
            }
        }
    }

    /// Whether the rule gives the node that it creates all the edges that the reading asks of `read`. If not, a later
    /// step must add one, and is judged for that. Only what is observed both ways needs so fine a judgement.
    [[nodiscard]] bool may_match_at_once(VariableId own, const Reading& reading, VariableId read,
                                         std::vector<VariableId> assumed = {}) const {
        std::vector<VariableId> new_nodes;
        std::vector<const Edge*> new_edges;
        for_each_level(rule_.top, [&](const Level& level) {
            std::ranges::transform(level.created_nodes, std::back_inserter(new_nodes), &CreatedNode::variable);
            std::ranges::for_each(level.created_edges, [&](const Edge& edge) { new_edges.push_back(&edge); });
        });
        if (!reading.polarity.needed || !among(new_nodes, own) || among(assumed, read)) {
            return true;
        }
        assumed.push_back(read);
        return std::ranges::all_of(edges_at(reading, read), [&](const Edge* wanted) {
            const std::optional<VariableId> wanted_target = target_node(*wanted, reading.variables);
            return std::ranges::any_of(new_edges, [&](const Edge* made) {
                const std::optional<VariableId> target = target_node(*made, rule_.variables);
                return may_be(*made, reading, *wanted) &&
                       (wanted->source == read ? made->source == own : target == own || !target) &&
                       may_match_at_once(made->source, reading, wanted->source, assumed) &&
                       (!target || !wanted_target || may_match_at_once(*target, reading, *wanted_target, assumed));
            });
        });
    }

    /// The guard's copy of `node`, after it has matched the rule's levels down to the current one.
    VariableId copy_levels(VariableId node, Level& guard) {
        PatternCopy copy(rule_.variables, verdict_.variables, guard);
        for (const VariableId variable : rule_.top.variables) {
            copy.identify(variable, variable);
        }
        for (const Level* level : std::span(levels_).subspan(1)) {
            for (const Edge& edge : level->edges) {
                copy.edge(edge);
            }
            copy.tests(level->tests);
        }
        return copy.variable(node);
    }

    /// The reading's edges that lie on a private path if its node `read` is `own`, and that the rule does not create.
    [[nodiscard]] std::vector<const Edge*> private_edges(VariableId own, const Reading& reading,
                                                         VariableId read) const {
        std::vector<const Edge*> edges;
        for (const LabelPath& path : rule_.parameters.empty() ? std::vector<LabelPath>() : visibility_.private_paths_) {
            std::vector<const Edge*> matched;
            std::set<VariableId> of_rule{rule_.parameters.front().variable};
            std::set<VariableId> of_reading;
            for (const std::string& label : path) {
                of_rule = follow(of_rule, label, rule_.top.edges, matched);
                of_reading = follow(of_reading, label, reading.edges, edges);
                if (of_rule.contains(own)) {
                    of_reading.insert(read);
                }
            }
        }
        std::erase_if(edges, [&](const Edge* edge) {
            return any_level(rule_.top, [&](const Level& level) {
                return std::ranges::any_of(level.created_edges,
                                           [&](const Edge& created) { return may_be(created, reading, *edge); });
            });
        });
        return edges;
    }

    /// The value of an edge that the rule creates, and that of the reading's edge which it may be.
    struct Values {
        Expression created;
        Expression read;
    };

    /// Empty unless both are constants or variables that `==` compares as edges do.
    [[nodiscard]] std::optional<Values> values_to_agree(const Edge& created, const Reading& reading,
                                                        const Edge& read) const {
        const std::optional<Sort> sort = sort_of_plain_target(created, rule_.variables);
        const bool is_comparable = sort && sort != Sort::real &&
                                   sort == sort_of_plain_target(read, reading.variables) &&
                                   (created.target->kind == Expression::Kind::constant ||
                                    among(rule_.top.variables, created.target->variable));
        return is_comparable ? std::optional(Values{*created.target, *read.target}) : std::nullopt;
    }

    /// The step is visible where `own` can be the reading's node `read`, which has the edges `present`.
    void add_guard(VariableId own, const Reading& reading, VariableId read, std::vector<const Edge*> present,
                   const std::optional<Values>& values = {}) {
        Level guard;
        const VariableId node = copy_levels(own, guard);
        PatternCopy copy(reading.variables, verdict_.variables, guard);
        if (visibility_.types_.is_subtype(rule_.variables[own].type, reading.variables[read].type)) {
            copy.identify(read, node);
        } else {
            const Expression narrowed = Expression::of_variable(copy.variable(read));
            guard.tests.push_back(Expression::of_operation(Operator::equal, {narrowed, Expression::of_variable(node)}));
        }
        if (values) {
            const bool is_variable = values->read.kind == Expression::Kind::variable;
            const Expression wanted =
                is_variable ? Expression::of_variable(copy.variable(values->read.variable)) : values->read;
            guard.tests.push_back(Expression::of_operation(Operator::equal, {wanted, values->created}));
        }
        const std::vector<const Edge*> unshared = private_edges(own, reading, read);
        const auto is_next = [&](const Edge& edge) {
            return copy.has(edge.source) && std::ranges::count(present, &edge) == 0 &&
                   (visibility_.is_innate(reading.variables[edge.source].type, edge.label) ||
                    std::ranges::count(unshared, &edge) != 0);
        };
        for (std::size_t copied = 0; copied <= present.size(); ++copied) {
            if (copied == present.size()) {
                const auto next = std::ranges::find_if(reading.edges, is_next);
                if (next == reading.edges.end()) {
                    break;
                }
                present.push_back(&*next);
            }
            copy.edge(*present[copied]);
        }
        copy.tests(reading.tests);
        const bool is_empty = guard.variables.empty() && guard.edges.empty() && guard.tests.empty();
        // In an injective rule, a node of the guard could not be one that the step has matched.
        const bool is_too_narrow = rule_.injective && std::ranges::any_of(guard.variables, [&](VariableId variable) {
                                       return verdict_.variables[variable].kind == Variable::Kind::node;
                                   });
        verdict_.always = verdict_.always || is_empty || is_too_narrow;
        verdict_.guards.push_back(std::move(guard));
    }

    const Visibility& visibility_;
    const Rule& rule_;
    Verdict verdict_;
    std::vector<const Level*> levels_;
    std::vector<VariableId> created_;
};

Visibility::Visibility(const Grammar& grammar, std::vector<LabelPath> private_paths)
    : types_(grammar.types), functions_(grammar.functions), private_paths_(std::move(private_paths)) {
    for (const Rule& rule : grammar.rules) {
        note_creations(rule, rule.top, {});
    }
}

void Visibility::note_creations(const Rule& rule, const Level& level, std::vector<VariableId> created) {
    merges_nodes_ = merges_nodes_ || !level.mergers.empty();
    for (const CreatedNode& node : level.created_nodes) {
        created.push_back(node.variable);
    }
    for (const Edge& edge : level.created_edges) {
        if (!among(created, edge.source)) {
            added_later_.emplace_back(rule.variables[edge.source].type, edge.label);
        }
    }
    for (const Level& child : level.children) {
        note_creations(rule, child, created);
    }
}

bool Visibility::is_innate(const std::string& source_type, const LabelPattern& label) const {
    return !merges_nodes_ && std::ranges::none_of(added_later_, [&](const auto& added) {
        return labels_may_agree(added.second, label) && types_.overlap(added.first, source_type);
    });
}

void Visibility::observe(const Rule& observer, bool keeps_matches, bool keeps_failures) {
    read(observer.top, {.variables = observer.variables}, {keeps_matches, keeps_failures});
    for (const Rule* function : called_cases(observer, functions_)) {
        read(function->top, {.variables = function->variables}, {true, true});
    }
}

/// `polarity` says whether the level's holding is needed or forbidden.
void Visibility::read(const Level& level, Reading around, Polarity polarity) {
    const Polarity opposite{polarity.forbidden, polarity.needed};
    Polarity of_pattern =
        level.quantifier == Quantifier::none || level.quantifier == Quantifier::forall ? opposite : polarity;
    Polarity of_demands = level.quantifier == Quantifier::none ? opposite : polarity;
    if (!level.aggregates.empty() || level.quantifier == Quantifier::forall_nonempty) {
        of_pattern = of_demands = {true, true};
    }

    Reading reading = std::move(around);
    reading.own_variables = level.variables;
    reading.first_own_edge = reading.edges.size();
    reading.edges.insert(reading.edges.end(), level.edges.begin(), level.edges.end());
    reading.tests.insert(reading.tests.end(), level.tests.begin(), level.tests.end());
    reading.polarity = of_pattern;
    readings_.push_back(reading);
    for (const PathEdge& path : level.paths) {
        read(path.path, of_pattern);
    }
    for (const Level& child : level.children) {
        read(child, reading, child.quantifier == Quantifier::none ? of_pattern : of_demands);
    }
}

/// Each label of a path is read as an edge on its own, between any nodes that can have it.
void Visibility::read(const Path& path, Polarity polarity) {
    for (const Path& operand : path.operands) {
        read(operand, polarity);
    }
    if (path.kind != Path::Kind::label || path.label.kind == LabelKind::type) {
        return;
    }
    const auto add = [&](const std::string& source, const Variable& target) {
        Reading reading{{{.type = source}}, {0}, {{0, path.label, std::nullopt, false}}, 0, {}, polarity};
        if (path.label.kind == LabelKind::edge) {
            reading.variables.push_back(target);
            reading.own_variables.push_back(1);
            reading.edges.front().target = Expression::of_variable(1);
        }
        readings_.push_back(std::move(reading));
    };
    if (!types_.is_typed() || !path.label.is_plain()) {
        // The path may end in a value of any sort, so no guard can stand for the edge.
        add("", {});
        readings_.back().edges.front().label.variable = 0;
        return;
    }
    for (const EdgeType* field : types_.fields(path.label.names.front())) {
        const auto* node = std::get_if<std::string>(&field->target);
        const auto* sort = std::get_if<Sort>(&field->target);
        if ((node != nullptr || sort != nullptr) == (path.label.kind == LabelKind::edge)) {
            add(field->source, sort != nullptr ? Variable{.kind = Variable::Kind::value, .sort = *sort}
                                               : Variable{.type = node != nullptr ? *node : ""});
        }
    }
}

Visibility::Verdict Visibility::of(const Rule& rule) const {
    return Judge(*this, rule).run();
}

}  // namespace graft

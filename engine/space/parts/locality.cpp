#include "engine/space/parts/locality.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "rules/model/default_control.hpp"

namespace graft::engine {
namespace {

/// Decides whether the patterns of one rule stay within a part.
class RuleLocality {
public:
    RuleLocality(const Program& program, const TypeSet& active, const Rule& rule)
        : program_(program), active_(active), rule_(rule) {}

    /// With these variables in the part already.
    [[nodiscard]] bool is_local_from(const Level& level, const std::vector<VariableId>& given) const {
        Anchored anchored(rule_.variables.size());
        for (VariableId variable = 0; variable < anchored.size(); ++variable) {
            anchored[variable] = !is_node(variable) || !types_of(variable).intersects(active_);
        }
        for (const VariableId variable : given) {
            anchored[variable] = true;
        }
        return is_local(level, std::move(anchored));
    }

    /// In whichever part one of the level's own variables lies.
    [[nodiscard]] bool is_local_anywhere(const Level& level) const {
        return is_local_from(level, {}) || std::ranges::any_of(level.variables, [&](VariableId root) {
                   return is_node(root) && types_of(root).is_subset_of(active_) && is_local_from(level, {root});
               });
    }

private:
    /// By variable: it is no active node, or one of the part.
    using Anchored = std::vector<bool>;
    /// The types at which a path can be. An active node that is reached from an inert one, or from a value, is far: it
    /// may lie in any part.
    struct Reach {
        TypeSet near;
        TypeSet far;
        bool near_value = false;
        bool far_value = false;

        bool operator==(const Reach&) const = default;
        void add(const Reach& other) {
            *this = {near | other.near, far | other.far, near_value || other.near_value, far_value || other.far_value};
        }
    };

    [[nodiscard]] bool is_node(VariableId variable) const {
        return rule_.variables[variable].kind == Variable::Kind::node;
    }
    [[nodiscard]] TypeSet no_types() const { return TypeSet(active_.size()); }
    [[nodiscard]] TypeSet types_of(VariableId variable) const {
        return is_node(variable) ? program_.vocabulary.types_of(rule_.variables[variable]) : no_types();
    }

    /// No edge leads from an inert node to an active one.
    [[nodiscard]] Reach along(const LabelFootprint& label, const Reach& from, bool backwards) const {
        const TypeSet& starts = backwards ? label.targets : label.sources;
        const TypeSet& ends = backwards ? label.sources : label.targets;
        const bool has_values = (label.target_tags & ~tag_bit(Tag::node)) != 0;
        const bool from_active = (from.near & active_).intersects(starts);
        const bool from_shared =
            (from.near - active_).intersects(starts) || (backwards && has_values && from.near_value);
        const bool from_far = from.far.intersects(starts) || (backwards && has_values && from.far_value);
        Reach to{no_types(), no_types(), !backwards && has_values && (from_active || from_shared),
                 !backwards && has_values && from_far};
        if (from_active) {
            to.near |= backwards ? ends & active_ : ends;
        }
        if (from_shared) {
            to.near |= ends - active_;
            to.far |= backwards ? ends & active_ : no_types();
        }
        if (from_far) {  // What comes after a node of another part depends on that part, even if it is inert.
            to.far |= ends;
        }
        return to;
    }

    [[nodiscard]] Reach along(const Path& path, Reach from, bool backwards) const {
        Reach to{no_types(), no_types()};
        switch (path.kind) {
            case Path::Kind::empty:
                return from;
            case Path::Kind::label:
                if (path.label.kind != LabelKind::edge) {
                    return from;
                }
                for (LabelId label = 0; label < program_.vocabulary.label_count(); ++label) {
                    const bool is_named =
                        std::ranges::count(path.label.names, program_.vocabulary.label_name(label)) != 0;
                    if (is_named != path.label.negated && !program_.vocabulary.is_flag(label)) {
                        to.add(along(program_.footprint.labels[label], from, backwards));
                    }
                }
                return to;
            case Path::Kind::sequence:
                for (std::size_t index = 0; index < path.operands.size(); ++index) {
                    from = along(path.operands[backwards ? path.operands.size() - 1 - index : index], from, backwards);
                }
                return from;
            case Path::Kind::choice:
                for (const Path& operand : path.operands) {
                    to.add(along(operand, from, backwards));
                }
                return to;
            case Path::Kind::inverse:
                return along(path.operands.front(), from, !backwards);
            case Path::Kind::star:
            case Path::Kind::plus:
                break;
        }
        to = path.kind == Path::Kind::star ? from : along(path.operands.front(), from, backwards);
        for (Reach before{no_types(), no_types()}; before != to;) {
            before = to;
            to.add(along(path.operands.front(), to, backwards));
        }
        return to;
    }

    /// Whether every such path from an anchored node stays within its part. One that ends in a value is not trusted.
    [[nodiscard]] bool stays_near(const Path& path, VariableId from, VariableId to, bool backwards) const {
        return is_node(from) && is_node(to) &&
               !along(path, {types_of(from), no_types()}, backwards).far.intersects(types_of(to));
    }

    [[nodiscard]] bool mentions_only(const Anchored& anchored, const Expression& expression) const {
        bool is_anchored = true;
        for_each_subterm(expression, [&](const Expression& part) {
            is_anchored &= part.kind != Expression::Kind::variable || anchored[part.variable];
        });
        return is_anchored;
    }

    /// Anchors what the level's edges, paths and equations tie to anchored variables. False if that adds none.
    bool spread(const Level& level, Anchored& anchored) const {
        const Anchored before = anchored;
        const auto tie = [&](const Path& path, VariableId source, VariableId target) {
            anchored[target] = anchored[target] || (anchored[source] && stays_near(path, source, target, false));
            anchored[source] = anchored[source] || (anchored[target] && stays_near(path, target, source, true));
        };
        for (const Edge& edge : level.edges) {
            if (edge.target && edge.target->kind == Expression::Kind::variable) {
                tie({Path::Kind::label, edge.label}, edge.source, edge.target->variable);
            }
        }
        for (const PathEdge& edge : level.paths) {
            tie(edge.path, edge.source, edge.target);
        }
        for (const Expression& test : level.tests) {
            const bool is_equation = test.kind == Expression::Kind::operation && test.op == Operator::equal;
            for (std::size_t side = 0; is_equation && side < 2; ++side) {
                if (const Expression& bound = test.operands[side];
                    bound.kind == Expression::Kind::variable && mentions_only(anchored, test.operands[1 - side])) {
                    anchored[bound.variable] = true;
                }
            }
        }
        return anchored != before;
    }

    [[nodiscard]] bool is_local(const Level& level, Anchored anchored) const {
        while (spread(level, anchored)) {
        }
        const auto is_local_path = [&](const PathEdge& edge) {
            return stays_near(edge.path, edge.source, edge.target, false) ||
                   stays_near(edge.path, edge.target, edge.source, true);
        };
        for (const CreatedNode& node : level.created_nodes) {
            anchored[node.variable] = true;
        }
        return std::ranges::all_of(level.variables, [&](VariableId variable) -> bool { return anchored[variable]; }) &&
               std::ranges::all_of(level.paths, is_local_path) &&
               std::ranges::all_of(level.children, [&](const Level& child) { return is_local(child, anchored); });
    }

    const Program& program_;
    const TypeSet& active_;
    const Rule& rule_;
};

class GrammarLocality {
public:
    explicit GrammarLocality(const Program& program) : program_(program), grammar_(program.grammar) {
        result_.active_types = program.footprint.created_types | program.footprint.removed_types;
        for (const LabelFootprint& label : program.footprint.labels) {
            result_.active_types |= label.changed_on;
        }
        for (const Rule& rule : grammar_.rules) {
            rules_.emplace(rule.name, &rule);
        }
        for (const Procedure& procedure : grammar_.procedures) {
            procedures_.emplace(procedure.name, &procedure);
        }
    }

    std::optional<Locality> run() && {
        const Statement main = grammar_.main ? grammar_.main->body : default_main(grammar_).body;
        const Statement& loop = unwrapped(main);
        const bool is_free_loop = (loop.kind == Statement::Kind::alap || loop.kind == Statement::Kind::star) &&
                                  offers_local_steps(loop.children.front());
        const auto is_local_case = [&](const Rule& function) {
            return locality_of(function).is_local_from(function.top, parameters_of(function));
        };
        if (is_free_loop && keeps_parts_apart() && std::ranges::all_of(grammar_.functions, is_local_case) &&
            std::ranges::all_of(grammar_.rules, [&](const Rule& rule) { return is_local_if_error(rule); })) {
            return std::move(result_);
        }
        return {};
    }

private:
    static const Statement& unwrapped(const Statement& statement) {
        const bool only_wraps = statement.kind == Statement::Kind::sequence && statement.children.size() == 1;
        return only_wraps ? unwrapped(statement.children.front()) : statement;
    }

    static std::vector<VariableId> parameters_of(const Rule& rule) {
        std::vector<VariableId> variables(rule.parameters.size());
        std::ranges::transform(rule.parameters, variables.begin(), &Parameter::variable);
        return variables;
    }

    [[nodiscard]] RuleLocality locality_of(const Rule& rule) const { return {program_, result_.active_types, rule}; }

    /// An inert node must not lead into a part, nor count the edges that the parts have to it.
    [[nodiscard]] bool keeps_parts_apart() const {
        const TypeSet& active = result_.active_types;
        const Vocabulary& vocabulary = program_.vocabulary;
        const auto leads_into_part = [&](const SourcedEdge& edge) {
            return !active[program_.start.types[edge.source]] && is_node(end_of(edge.edge)) &&
                   active[program_.start.types[end_of(edge.edge)]];
        };
        const auto counts_parts = [&](const EdgeType& field) {
            const auto* target = std::get_if<std::string>(&field.target);
            return field.incoming != Multiplicity{} &&
                   vocabulary.subtypes(vocabulary.type(field.source)).intersects(active) &&
                   (target == nullptr || !vocabulary.subtypes(vocabulary.type(*target)).is_subset_of(active));
        };
        return grammar_.settings.strict && grammar_.settings.type_policy != Policy::remove &&
               std::ranges::none_of(program_.start.edges, leads_into_part) &&
               std::ranges::none_of(grammar_.types.edges, counts_parts);
    }

    /// An invariant is violated only if no part matches it, and a state that is removed holds up every part.
    [[nodiscard]] bool is_local_if_error(const Rule& rule) const {
        if (rule.role == Role::step || rule.only_when_stuck ||
            (rule.role == Role::error && rule.policy == Policy::ignore)) {
            return true;
        }
        // A condition is no error, but it can meet an undefined operation.
        return (rule.role == Role::condition || (rule.role != Role::invariant && rule.policy != Policy::remove)) &&
               locality_of(rule).is_local_anywhere(rule.top);
    }

    [[nodiscard]] int priority_of(const Statement& call) const {
        const auto rule = rules_.find(call.callee);
        return rule != rules_.end() ? rule->second->priority : procedures_.at(call.callee)->priority;
    }

    /// Whether each of the children can be taken whatever the others can do.
    [[nodiscard]] bool is_free_choice(const Statement& statement) const {
        return statement.kind == Statement::Kind::choice ||
               (statement.kind == Statement::Kind::group &&
                std::ranges::all_of(statement.children, [&](const Statement& call) {
                    return priority_of(call) == priority_of(statement.children.front());
                }));
    }

    /// Whether this is a choice of single steps that leave nothing behind in the control program.
    bool offers_local_steps(const Statement& wrapped) {
        const Statement& statement = unwrapped(wrapped);
        if (statement.kind != Statement::Kind::call) {
            return is_free_choice(statement) && std::ranges::all_of(statement.children, [&](const Statement& child) {
                       return offers_local_steps(child);
                   });
        }
        const auto is_constant = [](const Argument& argument) {
            return argument.kind == Argument::Kind::ignored || argument.value.kind == Expression::Kind::constant;
        };
        const auto procedure = procedures_.find(statement.callee);
        if (procedure != procedures_.end() && procedure->second->kind == Procedure::Kind::function) {
            return procedure->second->parameters.empty() && offering_.insert(statement.callee).second &&
                   offers_local_steps(procedure->second->body);
        }
        return std::ranges::all_of(statement.arguments, is_constant) && is_local(statement, true);
    }

    /// Only the first rule of a step may choose a part. The later ones get their nodes from it, as arguments.
    bool is_local(const Statement& statement, bool is_first) {
        if (statement.kind == Statement::Kind::call) {
            if (const auto procedure = procedures_.find(statement.callee); procedure != procedures_.end()) {
                return !visited_.emplace(statement.callee, is_first).second ||
                       is_local(procedure->second->body, is_first);
            }
            return is_local_call(statement, is_first);
        }
        return std::ranges::all_of(statement.children, [&](const Statement& child) {
            const bool starts_sequence =
                statement.kind == Statement::Kind::sequence && &child == statement.children.data();
            return is_local(child, is_first && (starts_sequence || is_free_choice(statement)));
        });
    }

    bool is_local_call(const Statement& call, bool is_first) {
        const Rule& rule = *rules_.at(call.callee);
        const RuleLocality locality = locality_of(rule);
        std::vector<VariableId> given;
        for (std::size_t index = 0; index < call.arguments.size(); ++index) {
            const VariableId variable = rule.parameters[index].variable;
            if (call.arguments[index].kind == Argument::Kind::in &&
                rule.variables[variable].kind == Variable::Kind::node) {
                given.push_back(variable);
            }
        }
        if (is_first && given.empty()) {
            return locality.is_local_anywhere(rule.top);
        }
        if (is_sweep(rule) && !program_.layout.is_flat &&
            std::ranges::all_of(rule.top.children,
                                [&](const Level& child) { return locality.is_local_anywhere(child); })) {
            result_.relies_on_sweeps = true;
            return true;
        }
        return locality.is_local_from(rule.top, given);
    }

    const Program& program_;
    const Grammar& grammar_;
    std::map<std::string_view, const Rule*> rules_;
    std::map<std::string_view, const Procedure*> procedures_;
    std::set<std::string> offering_;
    std::set<std::pair<std::string, bool>> visited_;
    Locality result_;
};

}  // namespace

std::optional<Locality> find_locality(const Program& program) {
    return GrammarLocality(program).run();
}

}  // namespace graft::engine

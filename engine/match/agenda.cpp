#include "engine/match/agenda.hpp"

#include <algorithm>

namespace graft::engine {
namespace {

constexpr double test_cost = 0;
constexpr double negation_cost = 1.1;
/// It comes after the attributes of the nodes that are known, whose tests may make it needless.
constexpr double look_up_cost = 0.15;
constexpr double path_cost = 6;
/// A call comes after the clauses that may guard its recursion.
constexpr double call_cost = 1e6;
/// Above this cost, an item waits until all the level's nodes are bound.
constexpr double deferred_cost = 1e9;

const LabelPattern* pattern_with(const Path& path, VariableId variable) {
    if (path.label.variable == variable) {
        return &path.label;
    }
    for (const Path& operand : path.operands) {
        if (const LabelPattern* found = pattern_with(operand, variable)) {
            return found;
        }
    }
    return nullptr;
}

}  // namespace

Agenda::Agenda(const PlanContext& context, const Rule& rule, const Level& level,
               const std::vector<const Level*>& children, const PlanWriter& writer)
    : context_(context),
      rule_(rule),
      level_(level),
      writer_(writer),
      is_rooted_(&level == &rule.top &&
                 std::ranges::any_of(level.variables, [&](VariableId variable) { return writer.is_bound(variable); })) {
    for (const Edge& edge : level.edges) {
        entries_.push_back({&edge, {}});
    }
    for (const PathEdge& edge : level.paths) {
        add_variables(edge.path, entries_.emplace_back(Entry{&edge, {}}).needs);
    }
    for (const Expression& test : level.tests) {
        add_test(test);
    }
    for (const Level* child : children) {
        VariableSet& needs = entries_.emplace_back(Entry{child, outer_variables(*child, rule)}).needs;
        const bool has_nodes = !child->variables.empty() || !child->children.empty();
        for (const VariableId variable : level.variables) {
            if (rule.injective && has_nodes && rule.variables[variable].kind == Variable::Kind::node) {
                needs.insert(variable);
            }
        }
    }
}

void Agenda::add_test(const Expression& test) {
    if (test.kind == Expression::Kind::operation && test.op == Operator::logical_and) {
        for (const Expression& operand : test.operands) {
            add_test(operand);
        }
    } else {
        entries_.push_back({&test, {}});
    }
}

std::optional<Agenda::Item> Agenda::next() {
    auto best = entries_.end();
    double lowest = 0;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
        if (const std::optional<double> price = cost(*entry); price && (best == entries_.end() || *price < lowest)) {
            best = entry;
            lowest = *price;
        }
    }
    if (best == entries_.end() || lowest >= deferred_cost) {
        if (const std::optional<Item> scan = best_scan()) {
            return scan;
        }
    }
    if (best != entries_.end()) {
        const Item item = best->item;
        entries_.erase(best);
        return item;
    }
    if (!entries_.empty()) {
        throw InputError(level_.place.file ? level_.place : rule_.place,
                         "rule " + rule_.name + " uses a value that nothing determines");
    }
    return {};
}

std::optional<double> Agenda::cost(const Entry& entry) const {
    if (!std::ranges::all_of(entry.needs, [&](VariableId variable) { return writer_.is_bound(variable); })) {
        return {};
    }
    if (const auto* edge = std::get_if<const Edge*>(&entry.item)) {
        return cost(**edge);
    }
    if (const auto* path = std::get_if<const PathEdge*>(&entry.item)) {
        const bool has_end = writer_.is_bound((*path)->source) || writer_.is_bound((*path)->target);
        return has_end ? std::optional(path_cost) : std::nullopt;
    }
    if (const auto* level = std::get_if<const Level*>(&entry.item)) {
        if ((*level)->quantifier == Quantifier::none) {
            const bool is_simple = (*level)->variables.empty() && (*level)->paths.empty() && (*level)->children.empty();
            return is_simple && !is_rooted_ ? test_cost : negation_cost;
        }
        return has_effects(**level) ? 2 * deferred_cost : deferred_cost;
    }
    const Expression& test = *std::get<const Expression*>(entry.item);
    if (test.kind == Expression::Kind::operation && test.op == Operator::within && !writer_.is_bound(test)) {
        // A choice from a range comes last, as anything else may yet determine the variable.
        const bool is_choice = test.operands[0].kind == Expression::Kind::variable &&
                               writer_.is_bound(test.operands[1]) && writer_.is_bound(test.operands[2]);
        return is_choice ? std::optional(1.5 * deferred_cost) : std::nullopt;
    }
    bool has_call = false;
    for_each_subterm(test, [&](const Expression& part) { has_call |= part.is_call(); });
    const auto assigns = [&](const Expression& left, const Expression& right) {
        return left.kind == Expression::Kind::variable && writer_.is_bound(right) && !is_matched_real(left.variable);
    };
    const bool is_ready =
        writer_.is_bound(test) ||
        (test.kind == Expression::Kind::operation && test.op == Operator::equal &&
         (assigns(test.operands[0], test.operands[1]) || assigns(test.operands[1], test.operands[0])));
    return is_ready ? std::optional(has_call ? call_cost : test_cost) : std::nullopt;
}

/// Reals can be equal without being one word, so an equality must not choose the word that an edge has to lead to.
bool Agenda::is_matched_real(VariableId variable) const {
    const Variable& declared = rule_.variables[variable];
    if (declared.kind != Variable::Kind::value || declared.sort != Sort::real ||
        context_.grammar.settings.reals == Reals::mixed) {
        return false;
    }
    return std::ranges::count(level_.edges, std::optional(Expression::of_variable(variable)), &Edge::target) != 0 ||
           std::ranges::count(level_.paths, variable, &PathEdge::target) != 0 ||
           std::ranges::any_of(level_.children,
                               [&](const Level& child) { return aggregate_results(child).contains(variable); });
}

std::optional<double> Agenda::cost(const Edge& edge) const {
    const bool has_source = writer_.is_bound(edge.source);
    const bool has_target = !edge.target || writer_.is_bound(*edge.target);
    if (has_source && has_target) {
        return edge.label.is_plain() ? test_cost : 1;
    }
    if (const std::optional<NodeTable> table = has_target ? writer_.table_for(edge) : std::nullopt) {
        return table->nodes_per_key + look_up_cost;
    }
    if (!edge.target || edge.target->kind != Expression::Kind::variable) {
        return {};
    }
    if (has_source) {
        const double candidates = fan(edge, false);
        return is_rooted_ && candidates < 2 ? 1 : candidates;
    }
    if (has_target && rule_.variables[edge.target->variable].kind == Variable::Kind::node) {
        return std::max(fan(edge, true), is_rooted_ ? 2.0 : 0.0);
    }
    return {};
}

double Agenda::population(const TypeSet& types) const {
    double count = 0;
    for_each_member(types, [&](TypeId type) {
        count += static_cast<double>(context_.footprint.start_nodes[type]) +
                 (context_.footprint.created_types.test(type) ? 4 : 0);
    });
    return count;
}

/// How many edges of this label a node at the near end has, on average.
double Agenda::fan(const Edge& edge, bool backwards) const {
    if (!edge.label.is_plain() || edge.label.kind == LabelKind::type) {
        return edge.label.kind == LabelKind::type ? 1 : 4;
    }
    const LabelId id = context_.vocabulary.label(edge.label.kind, edge.label.names[0]);
    const LabelFootprint& label = context_.footprint.labels[id];
    double fan =
        static_cast<double>(label.start_edges) / std::max(1.0, population(backwards ? label.targets : label.sources));
    if (label.multiplies) {
        const bool only_grows = !label.erased && !label.targets.intersects(context_.footprint.removed_types) &&
                                !label.sources.intersects(context_.footprint.removed_types);
        fan = only_grows ? 2 * fan + 1 : std::max(fan, 0.4);
    }
    if (context_.layout.labels[id].bit != 0) {
        return std::min(fan, label.erased ? 0.5 : 1.0);
    }
    return backwards ? 1.2 * fan : fan;
}

std::optional<Agenda::Item> Agenda::best_scan() const {
    std::optional<Item> best;
    double lowest = 0;
    for (const VariableId variable : level_.variables) {
        if (writer_.is_bound(variable) || rule_.variables[variable].kind != Variable::Kind::node) {
            continue;
        }
        double survivors = 1;
        for (const Edge& edge : level_.edges) {
            if (edge.source == variable) {
                survivors *= std::min(1.0, fan(edge, false));
            } else if (edge.target == Expression::of_variable(variable)) {
                survivors *= std::min(1.0, fan(edge, true));
            }
        }
        constexpr double rejection_cost = 0.15;
        const double price = population(writer_.types_of(variable)) * (rejection_cost + survivors);
        if (!best || price < lowest) {
            best = NodeScan{variable};
            lowest = price;
        }
    }
    if (best) {
        return best;
    }
    for (const VariableId variable : level_.variables) {
        for (const PathEdge& edge : level_.paths) {
            if (const LabelPattern* pattern =
                    writer_.is_bound(variable) ? nullptr : pattern_with(edge.path, variable)) {
                return LabelScan{pattern};
            }
        }
    }
    return {};
}

}  // namespace graft::engine

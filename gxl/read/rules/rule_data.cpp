#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "gxl/read/graphs/typing.hpp"
#include "gxl/read/labels/signatures.hpp"
#include "gxl/read/labels/text.hpp"
#include "gxl/read/rules/rule_stages.hpp"

namespace graft::groove {

namespace {

bool is_constant_term(std::string_view text) {
    try {
        return parse_term(text).kind == Term::Kind::constant;
    } catch (const Malformed&) {
        return false;  // It is reported when the value is translated.
    }
}

/// Translates one label at a time; `label_` is the one at hand.
class RuleDataTranslator {
public:
    RuleDataTranslator(RuleGraph& graph, const Typing& typing, Diagnostics& problems)
        : graph_(graph),
          typing_(typing),
          problems_(problems),
          scope_{[this](const Term& name) { return sort_of_name(name); },
                 [this](const Term& name, Sort sort) { return Expression::of_variable(read_name(name, sort)); },
                 [this](const Signature& signature, std::vector<Expression> operands) {
                     return call(signature, std::move(operands));
                 }} {}

    /// The order is GROOVE's, and decides which labels share the edge that reads a field.
    void translate() {
        index_edges();
        for (DataLabel value : graph_.node_values) {
            value.use = node(value.origin->source).use;
            value.level = node(value.origin->source).level;
            translate(value, &RuleDataTranslator::add_node_value);
        }
        translate_all(Aspect::let, &RuleDataTranslator::add_assignment);
        translate_all(Aspect::test, &RuleDataTranslator::add_test);
        translate_all(Aspect::argument, &RuleDataTranslator::add_argument);
        translate_all(Aspect::sort, &RuleDataTranslator::add_sorted);
        translate_all(Aspect::none, &RuleDataTranslator::add_count);
        translate_all(Aspect::nested, &RuleDataTranslator::add_count);
    }

private:
    using Step = void (RuleDataTranslator::*)();
    using Field = std::tuple<VariableId, std::string, Sort>;

    void translate(const DataLabel& label, Step step) {
        label_ = label;
        graph_.source->check(problems_, *label.origin, [&] { (this->*step)(); });
    }

    void translate_all(Aspect aspect, Step step) {
        for (const DataLabel& label : graph_.data_edges) {
            if (label.label.aspect == aspect) {
                translate(label, step);
            }
        }
    }

    [[nodiscard]] const RuleNode& node(VariableId index) const { return graph_.nodes[index]; }
    [[nodiscard]] VariableId self() const { return label_.origin->source; }
    [[nodiscard]] bool in_embargo() const { return label_.use == Use::embargo; }

    void index_edges() {
        std::vector<bool> is_computed(graph_.nodes.size());
        for (const DataLabel& value : graph_.node_values) {
            is_computed[value.origin->source] = !is_constant_term(value.label.text);
        }
        for (std::size_t index = 0; index < graph_.edges.size(); ++index) {
            const RuleEdge& edge = graph_.edges[index];
            const LabelPattern& label = edge.label.path.label;
            if (!edge.label.is_single() || !label.is_plain()) {
                continue;
            }
            if (label.kind == LabelKind::type) {
                types_.emplace(edge.source, label.names.front());
            } else if (node(edge.target).kind == RuleNode::Kind::value && is_matched(edge.use) &&
                       !is_computed[edge.target] && edge.level == node(edge.source).level) {
                fields_.emplace(Field{edge.source, label.names.front(), node(edge.target).sort}, index);
            }
        }
    }

    VariableId add_value(Sort sort, LevelId level, bool is_embargo) {
        return graph_.add_node({.kind = RuleNode::Kind::value,
                                .use = is_embargo ? Use::embargo : Use::reader,
                                .sort = sort,
                                .level = level,
                                .origin = node(self()).origin});
    }

    std::size_t add_field_edge(VariableId owner, const std::string& field, VariableId value, Use use) {
        const RegularLabel label{path_of(LabelPattern::named(LabelKind::edge, field))};
        const LevelId level = graph_.deeper(node(owner).level, node(value).level);
        graph_.edges.push_back({owner, value, label, use, level, label_.origin});
        return graph_.edges.size() - 1;
    }

    [[nodiscard]] LevelId level_of(const Expression& expression, LevelId level) const {
        for_each_mention(
            expression, [&](const Expression& mention) { level = graph_.deeper(level, node(mention.variable).level); });
        return level;
    }

    void constrain(std::optional<VariableId> defines, Expression expression, LevelId level) {
        level = level_of(expression, level);
        for_each_mention(expression, [&](const Expression& mention) {
            if (node(mention.variable).use == Use::embargo && !in_embargo()) {
                throw Malformed("it uses a 'not:' node outside its negative condition");
            }
        });
        graph_.constraints.push_back({defines, std::move(expression), level, in_embargo(), label_.origin});
    }

    VariableId value_of(SortedExpression value) {
        if (value.expression.kind == Expression::Kind::variable) {
            return value.expression.variable;
        }
        const LevelId level = level_of(value.expression, label_.level);
        const VariableId result = add_value(value.sort, level, in_embargo());
        constrain(result, std::move(value.expression), level);
        return result;
    }

    /// The value node that a name without an owner stands for, if it is not a field.
    [[nodiscard]] std::optional<VariableId> value_named(const Term& name) const {
        const auto found = graph_.ids.find(name.name);
        const bool is_value =
            name.owner.empty() && found != graph_.ids.end() && node(found->second).kind == RuleNode::Kind::value;
        return is_value ? std::optional(found->second) : std::nullopt;
    }

    [[nodiscard]] VariableId owner_of(const Term& name) const {
        if (name.owner.empty() || name.owner == "self") {
            return self();
        }
        const auto found = graph_.ids.find(name.owner);
        if (found == graph_.ids.end()) {
            throw Malformed(fmt::format("no node is named '{}'", name.owner));
        }
        return found->second;
    }

    [[nodiscard]] std::optional<Sort> sort_of_field(VariableId owner, const std::string& field) const {
        if (node(owner).kind == RuleNode::Kind::quantifier) {
            return Sort::integer;
        }
        const auto type = types_.find(owner);
        return type == types_.end() ? std::nullopt : typing_.field_sort(type->second, field);
    }

    [[nodiscard]] std::optional<Sort> sort_of_name(const Term& name) const {
        const std::optional<VariableId> value = value_named(name);
        return value ? node(*value).sort : sort_of_field(owner_of(name), name.name);
    }

    VariableId read_name(const Term& name, Sort sort) {
        if (const std::optional<VariableId> value = value_named(name)) {
            return *value;
        }
        const VariableId owner = owner_of(name);
        if (node(owner).kind == RuleNode::Kind::quantifier && name.name == "count") {
            return count_of(node(owner).level);
        }
        if (node(owner).kind != RuleNode::Kind::plain) {
            throw Malformed(fmt::format("'{}' is neither a named value nor a field of a node", name.name));
        }
        if (is_created(node(owner).use)) {
            throw Malformed(fmt::format("the field '{}' is read on a node that is only being created", name.name));
        }
        return graph_.edges[field_edge(owner, name.name, sort)].target;
    }

    /// The edge that reads a field; labels share it unless it is part of a negative condition or a named level.
    std::size_t field_edge(VariableId owner, const std::string& field, Sort sort) {
        const Field key{owner, field, sort};
        if (const auto found = fields_.find(key); found != fields_.end()) {
            return found->second;
        }
        const bool is_embargo = in_embargo() || node(owner).use == Use::embargo;
        const bool is_local = is_embargo || !label_.label.level.empty();
        const LevelId level = is_local ? graph_.deeper(node(owner).level, label_.level) : node(owner).level;
        if (const auto found = local_fields_.find({key, label_.origin}); found != local_fields_.end()) {
            return found->second;
        }
        const std::size_t edge = add_field_edge(owner, field, add_value(sort, level, is_embargo),
                                                is_embargo ? Use::embargo : node(owner).use);
        (is_local ? local_fields_[{key, label_.origin}] : fields_[key]) = edge;
        return edge;
    }

    VariableId add_fold(LevelId level, Operator op, Expression operand, Sort sort) {
        if (!is_universal(graph_.levels[level].quantifier)) {
            throw Malformed("counts and set operators range over the matches of a 'forall:' or 'forallx:' level");
        }
        const bool may_be_empty = op == Operator::add || op == Operator::multiply;
        if (!may_be_empty && graph_.levels[level].quantifier != Quantifier::forall_nonempty) {
            throw Malformed("this set operator needs the non-vacuous quantifier 'forallx:'");
        }
        const VariableId result = add_value(sort, graph_.levels[level].parent, false);
        graph_.folds.push_back({level, {result, op, std::move(operand)}});
        return result;
    }

    VariableId count_of(LevelId level) {
        if (!counts_.contains(level)) {
            counts_[level] = add_fold(level, Operator::add, Expression::of_constant(std::int64_t{1}), Sort::integer);
        }
        return counts_[level];
    }

    Expression call(const Signature& signature, std::vector<Expression> operands) {
        if (signature.is_fold && operands.size() == 1) {
            const LevelId level = level_of(operands.front(), 0);
            return fold(signature, std::move(operands.front()), level);
        }
        // GROOVE evaluates every operand, so one that is undefined must not be skipped.
        for (std::size_t i = 0; i < operands.size() && is_lazy(signature.op); ++i) {
            if (is_partial(operands[i])) {
                const Sort sort = signature.operands[signature.is_fold ? 0 : i];
                operands[i] = Expression::of_variable(value_of({std::move(operands[i]), sort}));
            }
        }
        return apply_signature(signature, std::move(operands));
    }

    Expression fold(const Signature& signature, Expression operand, LevelId level) {
        if (in_embargo()) {
            throw Malformed("a set operator in a negative condition is not supported");
        }
        return Expression::of_variable(add_fold(level, signature.op, std::move(operand), signature.result));
    }

    void add_node_value() {
        const Term term = parse_term(label_.label.text);
        constrain(self(), translate_term(term, label_.label.sort, scope_).expression, label_.level);
    }

    void require_plain_self() const {
        if (node(self()).kind != RuleNode::Kind::plain) {
            throw Malformed("only a plain node has fields");
        }
    }

    /// Without a prefix, `let:` replaces the field's value. With one, it is an edge to the value.
    void add_assignment() {
        require_plain_self();
        if (in_embargo()) {
            throw Malformed("an assignment cannot be part of a negative condition; use 'test:'");
        }
        const auto [field, term] = parse_assignment(label_.label.text);
        SortedExpression value = translate_term(term, sort_of_field(self(), field), scope_);
        const Sort sort = value.sort;
        const bool replaces = label_.use == Use::reader;
        const std::size_t edge =
            add_field_edge(self(), field, value_of(std::move(value)), replaces ? Use::creator : label_.use);
        graph_.edges[edge].level = graph_.deeper(graph_.edges[edge].level, label_.level);
        if (replaces) {
            erase_field(field_edge(self(), field, sort));
        }
    }

    void erase_field(std::size_t edge) {
        if (graph_.edges[edge].level != label_.level) {
            RuleEdge copy = graph_.edges[edge];
            copy.level = label_.level;
            edge = graph_.edges.size();
            graph_.edges.push_back(std::move(copy));
        }
        graph_.edges[edge].use = Use::eraser;
    }

    void add_test() {
        if (label_.use == Use::eraser && node(self()).use != Use::eraser) {
            throw Malformed("a test cannot be deleted");
        }
        const bool is_negated = in_embargo() && node(self()).use != Use::embargo;
        label_.use = is_negated ? Use::reader : label_.use;
        Expression test = translate_term(parse_test(label_.label.text), Sort::boolean, scope_).expression;
        if (is_negated) {
            test = Expression::of_operation(Operator::logical_not, {std::move(test)});
            graph_.warnings.push_back(fmt::format(
                "'{}' negates its test here; GROOVE 7.5.3 negates it twice, so write 'test:!(...)' to suit both",
                label_.origin->label));
        }
        // `x == 1` reads best, and matches fastest, as an edge to 1. Reals are equal only approximately.
        if (test.kind == Expression::Kind::operation && test.op == Operator::equal &&
            test.operands[0].kind == Expression::Kind::variable && node(test.operands[0].variable).sort != Sort::real) {
            const VariableId field = test.operands[0].variable;
            constrain(field, std::move(test.operands[1]), level_of(test.operands[0], label_.level));
        } else {
            constrain(std::nullopt, std::move(test), label_.level);
        }
    }

    void add_argument() {
        const auto position = to_number<std::uint32_t>(label_.label.text);
        if (!position || node(label_.origin->target).kind != RuleNode::Kind::value) {
            throw Malformed("an argument needs a number and must lead to a value");
        }
        if (!arguments_[self()].emplace(*position, label_.origin->target).second) {
            throw Malformed("the product node already has this argument");
        }
    }

    void add_sorted() {
        if (node(self()).kind == RuleNode::Kind::product) {
            add_operator();
            return;
        }
        require_plain_self();
        if (is_created(label_.use)) {
            throw Malformed("a field needs a value to be created; use 'let:'");
        }
        const VariableId value = add_value(label_.label.sort, label_.level, in_embargo());
        add_field_edge(self(), std::string(label_.label.text), value, label_.use);
    }

    [[nodiscard]] std::vector<Expression> operands_for(const Signature& signature) {
        const std::map<std::uint32_t, VariableId>& arguments = arguments_[self()];
        std::vector<Expression> operands;
        for (const Sort sort : signature.operands) {
            const auto argument = arguments.find(static_cast<std::uint32_t>(operands.size()));
            if (argument == arguments.end() || node(argument->second).sort != sort) {
                throw Malformed(fmt::format("it needs an 'arg:{}' of sort {}", operands.size(), name_of(sort)));
            }
            operands.push_back(Expression::of_variable(argument->second));
        }
        if (arguments.size() != operands.size()) {
            throw Malformed(fmt::format("it takes {} arguments, not {}", operands.size(), arguments.size()));
        }
        return operands;
    }

    void add_operator() {
        const Signature* signature = find_signature(label_.label.sort, label_.label.text);
        if (signature == nullptr) {
            throw Malformed(fmt::format("unknown operator '{}'", label_.label.text));
        }
        const VariableId target = label_.origin->target;
        if (node(target).kind != RuleNode::Kind::value || node(target).sort != signature->result) {
            throw Malformed(fmt::format("it must lead to a value of sort {}", name_of(signature->result)));
        }
        if (label_.use != Use::reader && !in_embargo()) {
            throw Malformed("an operator cannot be created or deleted");
        }
        std::vector<Expression> operands = operands_for(*signature);
        if (signature->is_fold) {
            const LevelId level = level_of(operands.front(), node(self()).level);
            bind_fold(target, fold(*signature, std::move(operands.front()), level), level);
        } else {
            constrain(target, apply_signature(*signature, std::move(operands)), label_.level);
        }
    }

    void add_count() {
        const VariableId target = label_.origin->target;
        if (node(target).kind != RuleNode::Kind::value || node(target).sort != Sort::integer) {
            throw Malformed("it must lead to a value of sort int");
        }
        label_.use = node(target).use;
        const LevelId level = node(self()).level;
        if (!counted_.insert(level).second) {
            throw Malformed("the quantifier already has a count");
        }
        bind_fold(target, Expression::of_variable(count_of(level)), level);
    }

    void bind_fold(VariableId target, Expression result, LevelId level) {
        const LevelId outside = graph_.levels[level].parent;
        if (!graph_.encloses(node(target).level, outside)) {
            throw Malformed("its result must lie outside the quantifier");
        }
        constrain(target, std::move(result), outside);
    }

    RuleGraph& graph_;
    const Typing& typing_;
    Diagnostics& problems_;
    TermScope scope_;
    DataLabel label_;
    std::map<VariableId, std::string> types_;
    std::map<Field, std::size_t> fields_;
    std::map<std::pair<Field, const GxlEdge*>, std::size_t> local_fields_;
    std::map<LevelId, VariableId> counts_;
    std::set<LevelId> counted_;
    std::map<VariableId, std::map<std::uint32_t, VariableId>> arguments_;
};

}  // namespace

void add_rule_data(RuleGraph& graph, const Typing& typing, Diagnostics& problems) {
    RuleDataTranslator(graph, typing, problems).translate();
}

}  // namespace graft::groove

#include "engine/step/state_renderer.hpp"

#include <array>
#include <charconv>
#include <unordered_set>

namespace graft::engine {

void StateRenderer::choose_start_names() {
    named_per_type_.assign(program_.layout.type_count, 0);
    std::unordered_set<std::string_view> taken;
    for (const NodeIndex index : program_.layout.start_index) {
        const std::string& own = program_.grammar.start.node(index).name;
        // A name with '#' could be one that is handed out later.
        keeps_name_.push_back(!own.empty() && own.find('#') == std::string::npos && taken.insert(own).second);
    }
}

void StateRenderer::name_new_nodes() {
    if (named_per_type_.empty()) {
        choose_start_names();
    }
    for (auto node = static_cast<NodeId>(names_.size()); node < workspace_.graph.node_bound(); ++node) {
        const TypeId type = workspace_.graph.type(node);
        names_.push_back({type, node < keeps_name_.size() && keeps_name_[node] ? 0 : ++named_per_type_[type]});
    }
}

void StateRenderer::forget_names(NodeId bound) {
    for (; names_.size() > bound; names_.pop_back()) {
        named_per_type_[names_.back().type] -= names_.back().ordinal != 0 ? 1 : 0;
    }
}

std::string StateRenderer::name(NodeId node) const {
    if (namer_) {
        return namer_(node);
    }
    if (node >= names_.size()) {
        return "n" + std::to_string(node);
    }
    if (names_[node].ordinal == 0) {
        return program_.grammar.start.node(program_.layout.start_index[node]).name;
    }
    const std::string& type = program_.vocabulary.type_name(names_[node].type);
    return (type.empty() ? "node" : type) + "#" + std::to_string(names_[node].ordinal);
}

std::string StateRenderer::text(Word word) const {
    switch (tag_of(word)) {
        case Tag::node:
            return name(node_of(word));
        case Tag::label:
            return label_in(word) < max_labels ? program_.vocabulary.label_name(label_in(word))
                                               : program_.vocabulary.type_name(type_in(word));
        case Tag::special:
            return word == undefined ? "undefined" : "_";
        default:
            return to_text(workspace_.graph.values().value(word));
    }
}

/// The same as appending `text(word)`, without copies for what labels mostly show.
void StateRenderer::spell(Word word) {
    if (tag_of(word) == Tag::small_integer) {
        std::array<char, 24> digits{};
        spelling_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), integer_of(word)).ptr);
    } else if (tag_of(word) == Tag::string) {
        spelling_ += workspace_.graph.values().string(word);
    } else {
        spelling_ += text(word);
    }
}

Value StateRenderer::value(Word word) const {
    return tag_of(word) >= Tag::label ? Value(text(word)) : workspace_.graph.values().value(word);
}

std::string StateRenderer::text(std::span<const TermId> parts, std::span<const Word> variables) {
    if (parts.empty()) {
        return {};
    }
    workspace_.evaluator.load(variables);
    spelling_.clear();
    for (const TermId part : parts) {
        spell(workspace_.evaluator.value(part));
    }
    return spelling_;
}

std::variant<NodeName, Value> StateRenderer::node_or_value(Word word) const {
    if (word == nothing || is_node(word)) {
        return NodeName{word == nothing ? "" : text(word)};
    }
    return value(word);
}

HostGraph StateRenderer::graph() const {
    const WorkGraph& work = workspace_.graph;
    HostGraph graph;
    std::vector<NodeIndex> index(work.node_bound());
    for (NodeId node = 0; node < work.node_bound(); ++node) {
        if (work.is_alive(node)) {
            index[node] = graph.add_node(program_.vocabulary.type_name(work.type(node)), name(node));
        }
    }
    const auto add_edge = [&](NodeId source, Word edge) {
        const std::string& label = program_.vocabulary.label_name(label_of(edge));
        if (is_node(end_of(edge))) {
            graph.add_edge(index[source], label, index[node_of(edge)]);
        } else if (end_of(edge) == nowhere) {
            graph.add_flag(index[source], label);
        } else if (label_of(edge) != Vocabulary::identity_label) {
            graph.add_attribute(index[source], label, value(end_of(edge)));
        }
        return false;
    };
    for (NodeId node = 0; node < work.node_bound(); ++node) {
        if (work.is_alive(node)) {
            work.any_edge(node, false, [&](Word edge) { return add_edge(node, edge); });
        }
    }
    return graph;
}

std::string StateRenderer::label(const Successor& successor) {
    const EventStack& events = workspace_.events;
    return label(successor.action, events.rule_code(*successor.first_event).rule,
                 events.variables(*successor.first_event), successor.arguments);
}

std::string StateRenderer::label(ActionId action, ActionId first_rule, std::span<const Word> variables,
                                 std::span<const Word> arguments) {
    if (action != first_rule && !program_.texts[action].label.empty()) {
        return text(program_.texts[action].label, arguments);
    }
    if (!program_.texts[first_rule].label.empty()) {
        return text(program_.texts[first_rule].label, variables);
    }
    if (!program_.grammar.settings.label_arguments || arguments.empty()) {
        return program_.action_name(action);
    }
    spelling_ = program_.action_name(action);
    for (const Word& argument : arguments) {
        spelling_ += &argument == arguments.data() ? '(' : ',';
        if (tag_of(argument) == Tag::string) {
            spelling_ += this->argument(argument);
        } else {
            spell(argument);
        }
    }
    return spelling_ += ')';
}

std::string StateRenderer::argument(Word word) const {
    return tag_of(word) == Tag::string ? to_literal(workspace_.graph.values().value(word)) : text(word);
}

std::string StateRenderer::output(ActionId rule, std::span<const Word> variables) {
    return text(program_.texts[rule].output, variables);
}

Application StateRenderer::application(ActionId rule, std::span<const Word> variables) {
    const Rule& declared = program_.grammar.rules[rule];
    std::vector<Word> arguments;
    for (const Parameter& parameter : declared.parameters) {
        arguments.push_back(variables[parameter.variable]);
    }
    Application application{
        .rule = declared.name, .label = label(rule, rule, variables, arguments), .output = output(rule, variables)};
    application.bindings.reserve(
        std::ranges::count_if(declared.variables, [](const Variable& variable) { return !variable.name.empty(); }));
    for (VariableId variable = 0; variable < variables.size(); ++variable) {
        const Word word = variables[variable];
        const std::string& called = declared.variables[variable].name;
        if (word == nothing || called.empty()) {
            continue;
        }
        application.bindings.push_back({called, node_or_value(word)});
    }
    if (declared.owner && is_node(variables[*declared.owner])) {
        application.owner = NodeName{text(variables[*declared.owner])};
    }
    return application;
}

Application StateRenderer::application(const StateError& error) {
    if (error.rule && error.text.empty()) {
        return application(*error.rule, error.variables);
    }
    return {.rule = program_.error_names[error.error],
            .label = (error.node == nothing ? "" : text(error.node)) + error.text};
}

std::optional<std::string> StateRenderer::lasting_message(const StateError& error) {
    if (!error.rule || !error.text.empty() || program_.texts[*error.rule].label.empty()) {
        return {};
    }
    const std::vector<TermId>& parts = program_.texts[*error.rule].label;
    workspace_.evaluator.load(error.variables);
    if (std::ranges::any_of(parts, [&](TermId part) { return is_node(workspace_.evaluator.value(part)); })) {
        return {};
    }
    return text(parts, error.variables);
}

}  // namespace graft::engine

#include "engine/space/step_classifier.hpp"

#include <algorithm>

#include "engine/step/numbering.hpp"

namespace graft::engine {

KindNumber KindTable::add(KindRecord& record) {
    const auto [entry, is_new] = numbers_.try_emplace(record.kind, static_cast<KindNumber>(kinds_.size()));
    if (is_new) {
        kinds_.push_back(record.kind);
    }
    return record.number = entry->second;
}

StepClassifier::StepClassifier(Stepper& stepper, bool with_names)
    : stepper_(stepper),
      workspace_(stepper.workspace()),
      program_(workspace_.program),
      renderer_(workspace_, [this](NodeId node) { return name(node); }),
      with_names_(with_names),
      named_permanent_(program_.grammar.settings.symmetry ? 0 : program_.layout.permanent),
      nameless_(3 * program_.action_count()),
      recent_(with_names ? std::size_t{1} << recent_bits : 0) {
    const std::vector<Rule>& rules = program_.grammar.rules;
    for (const auto& [called, plan] : program_.watched) {
        const auto rule = std::ranges::find(rules, called, &Rule::name);
        watched_.push_back(
            {static_cast<ActionId>(rule - rules.begin()), plan, with_names && !rule->parameters.empty()});
    }
}

void StepClassifier::prepare(std::vector<std::string>& newcomers) {
    if (program_.grammar.settings.symmetry) {
        return;
    }
    const std::vector<Newcomer> numbered = number_new_nodes(workspace_, stepper_.control());
    for (const auto [type, identity] : numbered) {
        newcomers.push_back(name(type, identity));
    }
    if (!numbered.empty()) {
        stepper_.load(std::string(workspace_.key(stepper_.control())));
    }
    note_identities();
}

void StepClassifier::note_identities() {
    identities_.clear();
    if (!with_names_ || program_.grammar.settings.symmetry) {
        return;
    }
    const WorkGraph& graph = workspace_.graph;
    for (NodeId node = program_.layout.permanent; node < graph.node_bound(); ++node) {
        identities_.push_back(graph.is_alive(node) ? Identity{graph.type(node), identity_of(graph, node)} : Identity{});
    }
}

void StepClassifier::add_matches(std::vector<KindRecord*>& matches) {
    EventStack& events = workspace_.events;
    for (const Watched& watched : watched_) {
        const EventStack::Mark mark = events.mark();
        workspace_.matcher.find(watched.plan,
                                {.first_only = !watched.with_arguments, .with_variables = watched.with_arguments});
        if (!watched.with_arguments && events.size() != mark.events) {
            matches.push_back(nameless(StepKind::Role::match, watched.rule));
        }
        for (std::size_t index = mark.events; watched.with_arguments && index < events.size(); ++index) {
            const Event& event = events[index];
            arguments_.clear();
            for (const Parameter& parameter : program_.grammar.rules[events.rule_code(event).rule].parameters) {
                arguments_.push_back(events.variables(event)[parameter.variable]);
            }
            matches.push_back(named(StepKind::Role::match, watched.rule, event, arguments_));
        }
        events.release(mark);
    }
}

/// Equal keys give equal texts.
inline void StepClassifier::add_to_key(Word word) {
    if (is_node(word) ? word < named_permanent_ : !workspace_.graph.values().is_local(word)) [[likely]] {
        push(word);
    } else {
        spell_into_key(word);
    }
}

void StepClassifier::spell_into_key(Word word) {
    if (!is_node(word)) {
        const std::string_view bytes = workspace_.graph.values().bytes(word);
        push(~Word{0} - bytes.size());
        std::ranges::for_each(bytes, [&](char byte) { push(static_cast<Word>(byte)); });
    } else if (const std::size_t index = word - program_.layout.permanent;
               index < identities_.size() && identities_[index].number) {
        push(~Word{0});
        push(identities_[index].type);
        push(static_cast<Word>(*identities_[index].number));
    } else {
        push(nothing);
    }
}

KindRecord* StepClassifier::named(StepKind::Role role, ActionId action, const Event& event,
                                  std::span<const Word> arguments) {
    const ActionId rule = workspace_.events.rule_code(event).rule;
    const std::span<const Word> variables = workspace_.events.variables(event);
    const Rule& declared = program_.grammar.rules[rule];
    key_size_ = hash_ = 0;
    push(Word{action} << 32U | Word{rule} << 2U | static_cast<Word>(role));
    for (std::size_t part = 0; part < declared.label.size(); ++part) {
        if (declared.label[part].kind == Expression::Kind::variable) {
            add_to_key(variables[declared.label[part].variable]);
        } else if (declared.label[part].kind == Expression::Kind::operation) {
            workspace_.evaluator.load(variables);
            add_to_key(workspace_.evaluator.value(program_.texts[rule].label[part]));
        }
    }
    for (const Word argument : arguments) {
        add_to_key(argument);
    }
    if (declared.owner) {
        add_to_key(variables[*declared.owner]);
    }

    const std::span<const Word> key(key_.data(), key_size_);
    const Named::value_type*& recent = recent_[hash_ >> (64 - recent_bits)];
    if (recent == nullptr || !std::ranges::equal(recent->first, key, std::equal_to<Word>())) [[unlikely]] {
        const auto [entry, is_new] = named_.try_emplace({key.begin(), key.end()});
        entry->second = is_new ? describe(role, action, rule, variables, arguments) : entry->second;
        recent = &*entry;
    }
    return recent->second;
}

KindRecord* StepClassifier::describe(StepKind::Role role, ActionId action, ActionId rule,
                                     std::span<const Word> variables, std::span<const Word> arguments) {
    const std::optional<VariableId> owner = program_.grammar.rules[rule].owner;
    StepKind kind{role, program_.action_name(action), renderer_.label(action, rule, variables, arguments)};
    for (const Word argument : arguments) {
        kind.arguments.push_back(renderer_.argument(argument));
    }
    kind.owner = owner ? renderer_.argument(variables[*owner]) : "";
    return &records_.emplace_back(KindRecord{std::move(kind)});
}

std::string StepClassifier::name(NodeId node) const {
    const Layout& layout = program_.layout;
    if (program_.grammar.settings.symmetry) {
        return "_";
    }
    if (node < layout.permanent) {
        return name(layout.start_types[node], std::int64_t{node} - layout.permanent);
    }
    const std::size_t index = node - layout.permanent;
    return index < identities_.size() && identities_[index].number
               ? name(identities_[index].type, *identities_[index].number)
               : "_";
}

std::string StepClassifier::name(TypeId type, std::int64_t identity) const {
    const Layout& layout = program_.layout;
    const std::string& type_name = program_.vocabulary.type_name(type);
    const std::string kind = type_name.empty() ? "node" : type_name;
    if (const std::int64_t first = first_created_identity(layout); identity >= first) {
        return kind + "#" + std::to_string(identity - first + 1);
    }
    const auto node = static_cast<NodeId>(identity + layout.permanent);
    return renderer_.keeps_name(node) ? program_.grammar.start.node(layout.start_index[node]).name
                                      : kind + "#start" + std::to_string(node + 1);
}

}  // namespace graft::engine

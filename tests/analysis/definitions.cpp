#include "definitions.hpp"

#include <algorithm>
#include <utility>

namespace graft::definitions {
namespace {

using Predicate = std::function<bool(StateNumber)>;
const std::array<std::string, 3> alphabet{"tau", "a", "b"};

bool anywhere(StateNumber /*state*/) {
    return true;
}

bool some(const States& states, const Predicate& holds) {
    return std::any_of(states.begin(), states.end(), holds);
}

States step(const Lts& lts, const States& states, const std::string& label) {
    States targets;
    for (const StateNumber state : states) {
        for (const Move& move : lts.from(state)) {
            if (lts.labels[move.label] == label) {
                targets.insert(move.target);
            }
        }
    }
    return targets;
}

/// What silent paths reach on which every state is `within`.
States silently(const Lts& lts, States states, const Predicate& within = anywhere) {
    States reached;
    while (!states.empty()) {
        std::erase_if(states, [&](StateNumber state) { return !within(state) || !reached.insert(state).second; });
        states = step(lts, states, "tau");
    }
    return reached;
}

States weak_step(const Lts& lts, const States& states, const std::string& label) {
    const States before = silently(lts, states);
    return label == "tau" ? before : silently(lts, step(lts, before, label));
}

/// Silent steps `within`, and then the label, which may be left out if it is silent.
States branching_step(const Lts& lts, StateNumber state, const Predicate& within, const std::string& label) {
    States before = silently(lts, {state}, within);
    States after = step(lts, before, label);
    if (label == "tau") {
        after.merge(before);
    }
    return after;
}

bool diverges(const Lts& lts, StateNumber state, const Predicate& within) {
    return some(silently(lts, {state}, within),
                [&](StateNumber on) { return silently(lts, step(lts, {on}, "tau"), within).contains(on); });
}

States initial(const Lts& lts, Equivalence under) {
    const States states(lts.initial.begin(), lts.initial.end());
    return under == Equivalence::trace || under == Equivalence::strong ? states : silently(lts, states);
}

States after(const Lts& lts, const States& states, const std::string& label, Equivalence under) {
    const bool is_strong = under == Equivalence::trace || under == Equivalence::strong;
    return is_strong ? step(lts, states, label) : weak_step(lts, states, label);
}

bool can_refuse(const Lts& lts, const States& states, std::vector<std::string> labels) {
    labels.emplace_back("tau");
    return some(states, [&](StateNumber state) {
        return std::all_of(labels.begin(), labels.end(),
                           [&](const std::string& label) { return step(lts, {state}, label).empty(); });
    });
}

bool holds(const Lts& lts, const ModalFormula::Part& part, const std::vector<States>& truth, StateNumber state) {
    const auto operand = [&](std::size_t number) -> Predicate {
        return [&, number](StateNumber other) { return truth[part.operands[number]].contains(other); };
    };
    switch (part.kind) {
        case ModalFormula::Kind::all:
            break;
        case ModalFormula::Kind::negation:
            return !operand(0)(state);
        case ModalFormula::Kind::step:
            return some(step(lts, {state}, part.label), operand(0));
        case ModalFormula::Kind::weak_step:
            return some(weak_step(lts, {state}, part.label), operand(0));
        case ModalFormula::Kind::until:
            return some(branching_step(lts, state, operand(0), part.label), operand(1));
        case ModalFormula::Kind::diverges:
            return diverges(lts, state, operand(0));
    }
    return std::all_of(part.operands.begin(), part.operands.end(),
                       [&](std::uint32_t number) { return truth[number].contains(state); });
}

}  // namespace

Lts random_system(std::mt19937& random, unsigned most_states) {
    const unsigned states = 1 + random() % most_states;
    const unsigned labels = 2 + random() % 2;
    const unsigned backward_share = random() % 4;
    LtsBuilder builder;
    for (unsigned count = random() % 8 == 0 ? 2 : 1; count > 0; --count) {
        builder.add_initial(count - 1);
    }
    for (StateNumber state = 0; state < states; ++state) {
        for (unsigned count = 1 + random() % 3; count > 0; --count) {
            const StateNumber target = random() % 8 < backward_share ? random() % states : state + 1 + random() % 3;
            builder.add(state, builder.label(alphabet[random() % labels]), target);
        }
    }
    return builder.build();
}

Lts variation(std::mt19937& random, const Lts& lts) {
    LtsBuilder builder;
    const auto copy = [&](StateNumber state) -> StateNumber { return 2 * state + (random() % 4 == 0 ? 1 : 0); };
    for (const StateNumber state : lts.initial) {
        builder.add_initial(copy(state));
    }
    for (StateNumber state = 0; state < 2 * lts.states(); ++state) {
        if (state % 2 == 1 && random() % 2 == 0) {
            builder.add(state, tau, state - random() % 8 % 2);
        }
        for (const Move& move : lts.from(state / 2)) {
            const LabelNumber label = builder.label(lts.labels[move.label]);
            if (state % 2 == 0 || random() % 4 != 0) {
                builder.add(state, label, copy(move.target));
            }
            for (const Move& silent : lts.from(move.target, tau)) {
                if (random() % 6 == 0) {
                    builder.add(state, label, copy(silent.target));
                }
            }
        }
    }
    return builder.build();
}

/// Starts from the full relation, and keeps two states related while each can do what the other can.
std::vector<std::vector<bool>> bisimilarity(const Lts& lts, Equivalence under) {
    std::vector<std::vector<bool>> related(lts.states(), std::vector<bool>(lts.states(), true));
    const auto abilities = [&](StateNumber state) {
        const Predicate alike = [&](StateNumber other) -> bool { return related[state][other]; };
        std::set<std::pair<std::string, std::vector<bool>>> can{{"", related[state]}};
        for (const std::string& label : alphabet) {
            const States targets = under == Equivalence::strong ? step(lts, {state}, label)
                                   : under == Equivalence::weak ? weak_step(lts, {state}, label)
                                                                : branching_step(lts, state, alike, label);
            for (const StateNumber target : targets) {
                can.emplace(label, related[target]);
            }
        }
        if (under == Equivalence::divergence_branching && diverges(lts, state, alike)) {
            can.emplace("diverges", related[state]);
        }
        return can;
    };
    while (true) {
        std::vector<decltype(abilities(0))> all;
        for (StateNumber state = 0; state < lts.states(); ++state) {
            all.push_back(abilities(state));
        }
        const auto before = related;
        for (StateNumber one = 0; one < lts.states(); ++one) {
            for (StateNumber other = 0; other < lts.states(); ++other) {
                related[one][other] = all[one] == all[other];
            }
        }
        if (related == before) {
            return related;
        }
    }
}

bool bisimilar(const Lts& left, const Lts& right, Equivalence under) {
    Lts both{{alphabet.begin(), alphabet.end()}};
    for (const Lts* side : {&left, &right}) {
        const StateNumber offset = both.states();
        for (StateNumber state = 0; state < side->states(); ++state) {
            for (const Move& move : side->from(state)) {
                const auto label = std::ranges::find(alphabet, side->labels[move.label]) - alphabet.begin();
                both.moves.push_back({static_cast<LabelNumber>(label), offset + move.target});
            }
            both.close_state();
        }
    }
    const auto related = bisimilarity(both, under);
    std::set<std::vector<bool>> left_classes;
    std::set<std::vector<bool>> right_classes;
    for (const StateNumber state : left.initial) {
        left_classes.insert(related[state]);
    }
    for (const StateNumber state : right.initial) {
        right_classes.insert(related[left.states() + state]);
    }
    return left_classes == right_classes;
}

std::optional<std::size_t> shortest_excess(const Lts& left, const Lts& right, Equivalence under) {
    const std::vector<std::vector<std::string>> refusals{{}, {"a"}, {"b"}, {"a", "b"}};
    std::vector<std::pair<States, States>> level{{initial(left, under), initial(right, under)}};
    std::set<std::pair<States, States>> seen;
    for (std::size_t length = 0; !level.empty(); ++length) {
        for (const auto& pair : std::exchange(level, {})) {
            if (pair.first.empty() || !seen.insert(pair).second) {
                continue;
            }
            const auto only_left = [&](const std::vector<std::string>& labels) {
                return can_refuse(left, pair.first, labels) && !can_refuse(right, pair.second, labels);
            };
            if (pair.second.empty() || (under == Equivalence::failures && std::ranges::any_of(refusals, only_left))) {
                return length;
            }
            for (const std::string& label : std::span(alphabet).subspan(under == Equivalence::trace ? 0 : 1)) {
                level.emplace_back(after(left, pair.first, label, under), after(right, pair.second, label, under));
            }
        }
    }
    return std::nullopt;
}

bool shows(const Lts& lts, const Witness& witness, Equivalence under) {
    if (witness.kind != Witness::Kind::formula) {
        States states = initial(lts, under);
        for (const std::string& label : witness.trace) {
            states = after(lts, states, label, under);
        }
        return witness.kind == Witness::Kind::trace ? !states.empty() : can_refuse(lts, states, witness.refused);
    }
    std::vector<States> truth;
    for (const ModalFormula::Part& part : witness.formula.parts) {
        States where;
        for (StateNumber state = 0; state < lts.states(); ++state) {
            if (holds(lts, part, truth, state)) {
                where.insert(state);
            }
        }
        truth.push_back(std::move(where));
    }
    return std::ranges::any_of(lts.initial, [&](StateNumber state) { return truth.back().contains(state); });
}

}  // namespace graft::definitions

#include "semantics/declared/text/automaton.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>

namespace graft::declared {
namespace {

using StateList = std::vector<StateId>;

struct Fragment {
    StateList first;
    StateList last;
    bool is_optional = true;
};

void add_states(StateList& states, const StateList& more) {
    std::ranges::copy_if(more, std::back_inserter(states),
                         [&](StateId state) { return std::ranges::count(states, state) == 0; });
}

class PositionBuilder {
public:
    PositionBuilder(std::vector<ParserState>& states, ProductionId production)
        : states_(states), production_(production) {}

    Fragment build(const Item& item, const Item* row = nullptr) {
        switch (item.kind) {
            case Item::Kind::layout:
                return {};
            case Item::Kind::sequence: {
                Fragment whole;
                for (const Item& part : item.parts) {
                    whole = concatenation(std::move(whole), build(part));
                }
                return whole;
            }
            case Item::Kind::choice: {
                Fragment whole{.is_optional = false};
                for (const Item& part : item.parts) {
                    const Fragment option = build(part);
                    add_states(whole.first, option.first);
                    add_states(whole.last, option.last);
                    whole.is_optional |= option.is_optional;
                }
                return whole;
            }
            case Item::Kind::repeat:
            case Item::Kind::row:
                return repetition(item);
            default: {
                states_.push_back({production_, &item, row});
                const auto state = static_cast<StateId>(states_.size() - 1);
                return {{state}, {state}, false};
            }
        }
    }

    Fragment concatenation(Fragment left, const Fragment& right) {
        connect(left, right);
        if (left.is_optional) {
            add_states(left.first, right.first);
        }
        if (!right.is_optional) {
            left.last.clear();
        }
        add_states(left.last, right.last);
        left.is_optional &= right.is_optional;
        return left;
    }

private:
    void connect(const Fragment& from, const Fragment& to) {
        for (const StateId state : from.last) {
            add_states(states_[state].successors, to.first);
        }
    }

    /// `x (separator x)*`, in which both `x` have the same states.
    Fragment repetition(const Item& item) {
        const Item* row = item.kind == Item::Kind::row ? &item : nullptr;
        Fragment element = build(item.parts.front(), row);
        element.is_optional |= row != nullptr;
        if (item.may_repeat || row != nullptr) {
            Fragment more = concatenation(item.parts.size() == 1 ? Fragment{} : build(item.parts.back(), row), element);
            connect(more, more);
            more.is_optional = true;
            element = concatenation(std::move(element), more);
        }
        element.is_optional |= item.may_be_absent;
        return element;
    }

    std::vector<ParserState>& states_;
    ProductionId production_;
};

/// The least solution of the usual equations for FIRST and FOLLOW.
void find_lookaheads(const Syntax& syntax, std::vector<ParserState>& states) {
    using Terminals = boost::dynamic_bitset<>;
    const std::size_t may_end = syntax.lexicon.size();  // The extra bit of a state from which the production can end.
    std::vector<Terminals> first(states.size(), Terminals(may_end + 1));
    std::vector<Terminals> follow(syntax.productions.size(), Terminals(may_end + 1));
    bool has_grown = true;
    const auto extend = [&](Terminals& set, const Terminals& more) {
        has_grown |= !more.is_subset_of(set);
        set |= more;
    };
    const auto followed_by = [&](Terminals set, const Terminals& after) {
        return set.test_set(may_end, false) ? set | after : set;
    };
    for (const ProductionId root : syntax.nonterminals.front()) {
        follow[root].set(Lexicon::end);
    }
    while (std::exchange(has_grown, false)) {
        for (auto id = static_cast<StateId>(states.size()); id-- != 0;) {
            Terminals found = Terminals(may_end + 1).set(may_end, states[id].is_final);
            for (const StateId next : states[id].successors) {
                const Item& item = *states[next].item;
                if (!item.is_phrase()) {
                    found.set(item.terminal);
                    continue;
                }
                const Terminals after = followed_by(first[next], follow[states[id].production]);
                for (const ProductionId member : syntax.nonterminals[item.nonterminal]) {
                    found |= followed_by(first[member], first[next]);
                    extend(follow[member], after);
                }
            }
            extend(first[id], found);
        }
    }
    for (StateId id = 0; id < states.size(); ++id) {
        const Terminals all = followed_by(first[id], follow[states[id].production]);
        for (std::size_t terminal = all.find_first(); terminal != Terminals::npos; terminal = all.find_next(terminal)) {
            states[id].lookahead.push_back(static_cast<TerminalId>(terminal));
        }
    }
}

}  // namespace

ParserAutomaton::ParserAutomaton(const Syntax& syntax) : states(syntax.productions.size()) {
    for (ProductionId id = 0; id < syntax.productions.size(); ++id) {
        states[id].production = id;
        PositionBuilder builder(states, id);
        const Fragment whole = builder.concatenation({{id}, {id}, false}, builder.build(syntax.productions[id].body));
        for (const StateId state : whole.last) {
            states[state].is_final = true;
        }
    }
    for (const std::vector<ProductionId>& nonterminal : syntax.nonterminals) {
        members.emplace_back(syntax.productions.size());
        for (const ProductionId id : nonterminal) {
            members.back()[id] = true;
        }
    }
    find_lookaheads(syntax, states);
}

}  // namespace graft::declared

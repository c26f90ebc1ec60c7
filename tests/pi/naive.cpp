#include "naive.hpp"

#include <algorithm>
#include <set>
#include <vector>

namespace graft::pi::naive {
namespace {

bool binds(const Node& node) {
    return node.kind == Node::input || node.kind == Node::restriction;
}

std::set<Name> free_names(const Term& term) {
    if (!term) {
        return {};
    }
    std::set<Name> names = free_names(term->first);
    names.merge(free_names(term->second));
    names.insert({term->a, term->b});
    names.erase(binds(*term) ? term->b : 0);
    names.erase(0);
    return names;
}

struct Transition {
    enum Kind { tau, input, output, bound_output };

    Kind kind;
    Name channel;
    Name object;
    Term next;
};
using Transitions = std::vector<Transition>;

void add_communications(const Transitions& senders, const Transitions& receivers, Transitions& all) {
    for (const Transition& sent : senders) {
        for (const Transition& received : receivers) {
            if (sent.kind >= Transition::output && received.kind == Transition::input &&
                sent.channel == received.channel) {
                const Term both =
                    join(Node::parallel, sent.next, substituted(received.next, received.object, sent.object));
                all.push_back({Transition::tau, 0, 0,
                               sent.kind == Transition::output ? both : make(Node::restriction, 0, sent.object, both)});
            }
        }
    }
}

Transitions beside(Transitions moves, const Term& other) {
    for (Transition& move : moves) {
        move.next = join(Node::parallel, move.next, other);
    }
    return moves;
}

Transitions operator+(Transitions some, const Transitions& more) {
    some.insert(some.end(), more.begin(), more.end());
    return some;
}

Transitions transitions(const Term& term) {
    Transitions all;
    switch (term->kind) {
        case Node::nil:
            return {};
        case Node::tau:
            return {{Transition::tau, 0, 0, term->first}};
        case Node::input:
        case Node::output:
            return {
                {term->kind == Node::input ? Transition::input : Transition::output, term->a, term->b, term->first}};
        case Node::match:
        case Node::mismatch:
            return (term->a == term->b) == (term->kind == Node::match) ? transitions(term->first) : all;
        case Node::sum:
            return transitions(term->first) + transitions(term->second);
        case Node::parallel: {
            const Transitions left = transitions(term->first);
            const Transitions right = transitions(term->second);
            add_communications(left, right, all);
            add_communications(right, left, all);
            return all + beside(left, term->second) + beside(right, term->first);
        }
        case Node::replication: {
            const Transitions moves = transitions(copy_of(term->first));
            add_communications(moves, transitions(copy_of(term->first)), all);
            return beside(all + moves, term);
        }
        case Node::restriction:
            break;
    }
    for (const Transition& move : transitions(term->first)) {
        if (move.channel != term->b && move.kind == Transition::output && move.object == term->b) {
            all.push_back({Transition::bound_output, move.channel, move.object, move.next});
        } else if (move.channel != term->b) {
            all.push_back({move.kind, move.channel, move.object, make(Node::restriction, 0, term->b, move.next)});
        }
    }
    return all;
}

class Bisimilarity {
public:
    explicit Bisimilarity(const Equivalence& equivalence) : kind_(equivalence) {}

    [[nodiscard]] bool holds(const Term& p, const Term& q, int rounds) const {
        return rounds == 0 || (simulates(p, q, rounds - 1) && simulates(q, p, rounds - 1));
    }

private:
    /// `=>`
    [[nodiscard]] std::vector<Term> silently(const Term& term) const {
        std::vector reached{term};
        for (std::size_t next = 0; kind_.is_weak && next < reached.size(); ++next) {
            for (const Transition& move : transitions(reached[next])) {
                if (move.kind == Transition::tau) {
                    reached.push_back(move.next);
                }
            }
        }
        return reached;
    }

    /// `=> -action->`, with `bound` for the action's bound name.
    [[nodiscard]] std::vector<Term> answers(const Term& term, const Transition& action, Name bound) const {
        if (kind_.is_weak && action.kind == Transition::tau) {
            return {term};
        }
        std::vector<Term> found;
        for (const Term& before : silently(term)) {
            for (const Transition& move : transitions(before)) {
                if (move.kind == action.kind && move.channel == action.channel &&
                    (bound != 0 || move.object == action.object)) {
                    found.push_back(bound != 0 ? substituted(move.next, move.object, bound) : move.next);
                }
            }
        }
        return found;
    }

    [[nodiscard]] bool simulates(const Term& p, const Term& q, int rounds) const {
        return std::ranges::all_of(transitions(p), [&](const Transition& move) {
            const Name x = move.kind == Transition::input || move.kind == Transition::bound_output ? new_name() : 0;
            const Term next = x != 0 ? substituted(move.next, move.object, x) : move.next;
            const std::vector<Term> candidates = answers(q, move, x);
            std::set<Name> received;
            if (move.kind == Transition::input && kind_.input != Equivalence::Input::ground) {
                received = free_names(join(Node::parallel, p, q));
            }
            received.insert(x);
            const auto fits = [&](const Term& candidate, Name y) {
                return std::ranges::any_of(silently(substituted(candidate, x, y)), [&](const Term& end) {
                    return holds(substituted(next, x, y), end, rounds);
                });
            };
            if (kind_.input == Equivalence::Input::late) {
                return std::ranges::any_of(candidates, [&](const Term& candidate) {
                    return std::ranges::all_of(received, [&](Name y) { return fits(candidate, y); });
                });
            }
            return std::ranges::all_of(received, [&](Name y) {
                return std::ranges::any_of(candidates, [&](const Term& candidate) { return fits(candidate, y); });
            });
        });
    }

    Equivalence kind_;
};

/// For each partition: the last open name stays by itself, or joins a name that has.
bool holds_under_all_substitutions(const Bisimilarity& relation, const Term& p, const Term& q, int rounds,
                                   std::vector<Name> open, std::vector<Name> kept) {
    if (open.empty()) {
        return relation.holds(p, q, rounds);
    }
    const Name name = open.back();
    open.pop_back();
    const bool holds_if_joined = std::ranges::all_of(kept, [&](Name other) {
        return holds_under_all_substitutions(relation, substituted(p, name, other), substituted(q, name, other), rounds,
                                             open, kept);
    });
    kept.push_back(name);
    return holds_if_joined && holds_under_all_substitutions(relation, p, q, rounds, open, kept);
}

}  // namespace

Name new_name() {
    static Name last = 26;
    return ++last;
}

Term make(Node::Kind kind, Name a, Name b, Term first, Term second) {
    return std::make_shared<const Node>(Node{kind, a, b, std::move(first), std::move(second)});
}

Term substituted(const Term& term, Name from, Name to) {
    if (!term || from == to) {
        return term;
    }
    Term first = substituted(term->first, from, to);
    Term second = substituted(term->second, from, to);
    if (term->a != from && term->b != from && first == term->first && second == term->second) {
        return term;
    }
    return make(term->kind, term->a == from ? to : term->a, term->b == from ? to : term->b, std::move(first),
                std::move(second));
}

Term copy_of(const Term& term) {
    if (!term) {
        return term;
    }
    const Term copy = make(term->kind, term->a, term->b, copy_of(term->first), copy_of(term->second));
    return binds(*term) ? substituted(copy, term->b, new_name()) : copy;
}

std::string text(const Term& term) {
    const auto spelled = [](Name name) {
        return name <= 26 ? std::string(1, static_cast<char>('a' + name - 1)) : 'x' + std::to_string(name);
    };
    const std::string a = spelled(term->a);
    const std::string b = spelled(term->b);
    switch (term->kind) {
        case Node::nil:
            return "0";
        case Node::tau:
            return "_t." + text(term->first);
        case Node::input:
            return a + '(' + b + ")." + text(term->first);
        case Node::output:
            return a + '<' + b + ">." + text(term->first);
        case Node::match:
        case Node::mismatch:
            return '[' + a + (term->kind == Node::match ? '=' : '#') + b + ']' + text(term->first);
        case Node::sum:
        case Node::parallel:
            return '(' + text(term->first) + (term->kind == Node::sum ? " + " : " | ") + text(term->second) + ')';
        case Node::restriction:
            return '^' + b + ' ' + text(term->first);
        case Node::replication:
            break;
    }
    return '!' + text(term->first);
}

bool are_equivalent(const Term& left, const Term& right, const Equivalence& equivalence, int rounds) {
    const std::set<Name> names =
        equivalence.is_congruence ? free_names(join(Node::parallel, left, right)) : std::set<Name>();
    return holds_under_all_substitutions(Bisimilarity(equivalence), left, right, rounds, {names.begin(), names.end()},
                                         {});
}

}  // namespace graft::pi::naive

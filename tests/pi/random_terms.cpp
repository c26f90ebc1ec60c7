#include "random_terms.hpp"

namespace graft::pi::naive {
namespace {

Term then(const Node& prefix, const Term& next) {
    return copy_of(make(prefix.kind, prefix.a, prefix.b, next));
}

Term plus(const Term& left, const Term& right) {
    return copy_of(join(Node::sum, left, right));
}

}  // namespace

Node RandomTerms::prefix(Scope& scope) {
    const Node::Kind kind = random_.pick({Node::tau, Node::input, Node::input, Node::output, Node::output});
    if (kind == Node::tau) {
        return {kind};
    }
    const Name channel = random_.pick(scope);
    return {kind, channel, kind == Node::input ? scope.emplace_back(new_name()) : random_.pick(scope)};
}

Term RandomTerms::perhaps_tested(const Term& prefixed, const Scope& scope) {
    if (!random_.chance(20)) {
        return prefixed;
    }
    const Node::Kind kind = random_.pick({Node::match, Node::mismatch});
    return make(kind, scope.back(), random_.pick(scope), prefixed);
}

Term RandomTerms::sum(std::size_t size, const Scope& scope) {
    if (size == 0) {
        return make(Node::nil);
    }
    if (size > 1 && random_.chance(35)) {
        const Term first = sum(1, scope);
        return plus(first, sum(size - 1, scope));
    }
    Scope inner = scope;
    const Node first = prefix(inner);
    return perhaps_tested(then(first, process(size - 1, inner)), scope);
}

Term RandomTerms::process(std::size_t size, const Scope& scope) {
    if (size > 0 && replicates_ && random_.chance(25)) {
        return join(Node::replication, process(size, scope));
    }
    if (size > 0 && random_.chance(20)) {
        Scope inner = scope;
        inner.push_back(new_name());
        return make(Node::restriction, 0, inner.back(), process(size, inner));
    }
    if (size > 1 && random_.chance(35)) {
        const Term first = process(1, scope);
        return join(Node::parallel, first, process(size - 1, scope));
    }
    return sum(size, scope);
}

RandomTerms::Pair RandomTerms::near_core(const Scope& scope) {
    Scope inner = scope;
    const Node first = prefix(inner);
    const Term p = sum(1, inner);
    const Term q = sum(random_.below(2), inner);
    const Node silent{Node::tau};
    const Name other = random_.pick(scope);
    switch (random_.below(9)) {
        case 0:
            return {then(first, p), then(first, then(silent, p))};
        case 1:
            return {then(first, plus(p, q)), plus(then(first, p), then(first, q))};
        case 2:
            return {then(first, plus(p, then(silent, q))), plus(then(first, plus(p, then(silent, q))), then(first, q))};
        case 3: {
            const Node second = prefix(inner = scope);
            const Term nil = make(Node::nil);
            return {join(Node::parallel, then(first, nil), then(second, nil)),
                    plus(then(first, then(second, nil)), then(second, then(first, nil)))};
        }
        case 4:
            return {then(first, p), then(first, make(Node::mismatch, inner.back(), other, p))};
        case 5:
            return {then(first, q), then(first, plus(q, make(Node::match, inner.back(), other, p)))};
        case 6:
            return {then(first, plus(p, q)), plus(then(first, plus(q, p)), then(first, plus(p, q)))};
        default: {
            const Node input{Node::input, random_.pick(scope), (inner = scope).emplace_back(new_name())};
            const Term body = sum(1, inner);
            const Term either = plus(then(input, body), then(input, make(Node::nil)));
            Term third = then(input, make(Node::match, input.b, other, body));
            third = random_.chance(30) ? make(Node::match, scope.front(), scope.back(), third) : third;
            return {either, plus(either, third)};
        }
    }
}

RandomTerms::Pair RandomTerms::near_pair(std::size_t depth, const Scope& scope) {
    if (depth == 0) {
        return near_core(scope);
    }
    Scope inner = scope;
    const std::size_t context = random_.below(replicates_ ? 5 : 3);
    Node around{Node::replication};
    if (context == 0) {
        around = prefix(inner);
    } else if (context == 1) {
        around = {Node::restriction, 0, inner.emplace_back(new_name())};
    } else if (context == 2) {
        around = {.kind = Node::parallel, .second = process(random_.between(1, 2), scope)};
    }
    const auto [left, right] = near_pair(depth - 1, inner);
    return {copy_of(make(around.kind, around.a, around.b, left, around.second)),
            copy_of(make(around.kind, around.a, around.b, right, around.second))};
}

}  // namespace graft::pi::naive

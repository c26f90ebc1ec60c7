// The pi-calculus on terms, straight from the late rules and the definitions of the equivalences. It shares nothing
// with the product but the names of the ten.

#pragma once

#include <memory>
#include <string>

#include "semantics/pi/equivalence.hpp"

namespace graft::pi::naive {

/// Each binder has a name of its own, which is free nowhere, so substitution captures nothing.
using Name = int;
Name new_name();

struct Node;
using Term = std::shared_ptr<const Node>;

struct Node {
    enum Kind { nil, tau, input, output, match, mismatch, sum, parallel, restriction, replication };

    Kind kind = nil;
    Name a = 0;  ///< A channel, or the left of a test.
    Name b = 0;  ///< An object, a binder, or the right of a test.
    Term first;
    Term second;
};

Term make(Node::Kind kind, Name a = 0, Name b = 0, Term first = {}, Term second = {});
inline Term join(Node::Kind kind, Term first, Term second = {}) {
    return make(kind, 0, 0, std::move(first), std::move(second));
}

Term substituted(const Term& term, Name from, Name to);
/// The same term with new binders.
Term copy_of(const Term& term);
/// In PiET's syntax.
std::string text(const Term& term);

/// Whether no play of at most `rounds` rounds tells them apart. A weak equivalence needs terms without replication.
bool are_equivalent(const Term& left, const Term& right, const Equivalence& equivalence, int rounds = 1000);

}  // namespace graft::pi::naive

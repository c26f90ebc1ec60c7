#include "analysis/temporal/ctl/terms.hpp"

namespace graft::temporal {

CtlTerms::Id CtlTerms::add(const Formula& formula) {
    using Kind = Formula::Kind;
    if (formula.kind == Kind::some_path || formula.kind == Kind::all_paths) {
        const Formula& path = formula.operands.front();
        const std::vector<Id> parts = add_all(path.operands);
        return formula.kind == Kind::some_path ? some_path(path.kind, parts)
                                               : negation(some_path_against(path.kind, parts));
    }
    const std::vector<Id> parts = add_all(formula.operands);
    switch (formula.kind) {
        case Kind::truth:
        case Kind::conjunction:
            return terms_.add({Op::all, parts});
        case Kind::falsity:
        case Kind::disjunction:
            return any(parts);
        case Kind::atom:
            return terms_.add({Op::atom, {}, plan_.atom_numbers.at(formula.atom)});
        case Kind::negation:
            return negation(parts[0]);
        case Kind::implication:
            return any({negation(parts[0]), parts[1]});
        case Kind::equivalence:
            return any({terms_.add({Op::all, parts}), negation(any(parts))});
        default:
            throw InputError(formula.place, "this is no formula of CTL");
    }
}

CtlTerms::Id CtlTerms::some_path(Formula::Kind kind, const std::vector<Id>& parts) {
    switch (kind) {
        case Formula::Kind::next:
            return terms_.add({Op::next, parts});
        case Formula::Kind::eventually:
            return terms_.add({Op::until, {terms_.add({Op::all}), parts[0]}});
        case Formula::Kind::always:
            return terms_.add({Op::always, parts});
        case Formula::Kind::until:
            return terms_.add({Op::until, parts});
        case Formula::Kind::weak_until:
            return any({terms_.add({Op::until, parts}), terms_.add({Op::always, {parts[0]}})});
        default:
            return some_path(Formula::Kind::weak_until, {parts[1], terms_.add({Op::all, parts})});
    }
}

/// Some path makes the operator false.
CtlTerms::Id CtlTerms::some_path_against(Formula::Kind kind, const std::vector<Id>& parts) {
    const Id first = negation(parts.front());
    const Id last = negation(parts.back());
    switch (kind) {
        case Formula::Kind::next:
            return some_path(Formula::Kind::next, {last});
        case Formula::Kind::eventually:
            return some_path(Formula::Kind::always, {last});
        case Formula::Kind::always:
            return some_path(Formula::Kind::eventually, {last});
        case Formula::Kind::until:
            return some_path(Formula::Kind::release, {first, last});
        case Formula::Kind::weak_until:
            return some_path(Formula::Kind::until, {last, terms_.add({Op::all, {first, last}})});
        default:
            return some_path(Formula::Kind::until, {first, last});
    }
}

std::vector<CtlTerms::Id> CtlTerms::add_all(const std::vector<Formula>& formulas) {
    std::vector<Id> ids;
    ids.reserve(formulas.size());
    for (const Formula& formula : formulas) {
        ids.push_back(add(formula));
    }
    return ids;
}

CtlTerms::Id CtlTerms::negation(Id id) {
    return (*this)[id].op == Op::negation ? (*this)[id].operands.front() : terms_.add({Op::negation, {id}});
}

CtlTerms::Id CtlTerms::any(std::vector<Id> parts) {
    for (Id& part : parts) {
        part = negation(part);
    }
    return negation(terms_.add({Op::all, std::move(parts)}));
}

}  // namespace graft::temporal

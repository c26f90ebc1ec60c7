#include "analysis/temporal/ltl/normal_form.hpp"

#include "analysis/lts/sequence_table.hpp"

namespace graft::temporal {

NormalForms::Id NormalForms::add(const Formula& formula, bool positive) {
    const auto known = translated_.find({&formula, positive});
    return known != translated_.end()
               ? known->second
               : translated_.emplace(std::pair{&formula, positive}, translate(formula, positive)).first->second;
}

NormalForms::Id NormalForms::translate(const Formula& formula, bool positive) {
    using Kind = Formula::Kind;
    const auto dual = [&](auto if_positive, auto if_negative) { return positive ? if_positive : if_negative; };
    const Op all = dual(Op::all, Op::any);
    const Op any = dual(Op::any, Op::all);
    const Op until = dual(Op::until, Op::release);
    const Op release = dual(Op::release, Op::until);
    const Id truth = dual(truth_, falsity_);
    const Id falsity = dual(falsity_, truth_);
    const auto negated = [&](std::size_t index) { return add(formula.operands[index], !positive); };
    std::vector<Id> parts;
    for (const Formula& operand : formula.operands) {
        parts.push_back(add(operand, positive));
    }
    switch (formula.kind) {
        case Kind::truth:
        case Kind::conjunction:
            return junction(all, parts);
        case Kind::falsity:
        case Kind::disjunction:
            return junction(any, parts);
        case Kind::atom:
            return terms_.add({dual(Op::atom, Op::not_atom), {}, plan_.atom_numbers.at(formula.atom)});
        case Kind::negation:
            return negated(0);
        case Kind::implication:
            return junction(any, {negated(0), parts[1]});
        case Kind::equivalence:
            return junction(any, {junction(all, parts), junction(all, {negated(0), negated(1)})});
        case Kind::next:
            return future(Op::next, parts);
        case Kind::eventually:
            return future(until, {truth, parts[0]});
        case Kind::always:
            return future(release, {falsity, parts[0]});
        case Kind::until:
            return future(until, parts);
        case Kind::release:
            return future(release, parts);
        case Kind::weak_until:
            return future(release, {parts[1], junction(any, parts)});
        case Kind::previous:
            return terms_.add({dual(Op::previous, Op::weak_previous), parts});
        case Kind::weak_previous:
            return terms_.add({dual(Op::weak_previous, Op::previous), parts});
        case Kind::once:
            return past(dual(Op::since, Op::trigger), truth, parts[0]);
        case Kind::historically:
            return past(dual(Op::trigger, Op::since), falsity, parts[0]);
        case Kind::since:
            return past(dual(Op::since, Op::trigger), parts[0], parts[1]);
        case Kind::all_paths:
        case Kind::some_path:
            break;
    }
    throw InputError(formula.place, "LTL has no path quantifiers");
}

NormalForms::Id NormalForms::junction(Op op, const std::vector<Id>& operands) {
    const Id decisive = op == Op::all ? falsity_ : truth_;
    std::vector<Id> flat;
    for (const Id operand : operands) {
        const Term& term = (*this)[operand];
        if (operand == decisive) {
            return decisive;
        }
        if (term.op == op) {
            flat.insert(flat.end(), term.operands.begin(), term.operands.end());
        } else {
            flat.push_back(operand);
        }
    }
    lts::make_set(flat);
    return flat.size() == 1 ? flat.front() : terms_.add({op, std::move(flat)});
}

NormalForms::Id NormalForms::future(Op op, std::vector<Id> operands) {
    const Id last = operands.back();
    const bool repeats = op != Op::next && (*this)[last].op == op && (*this)[last].operands.front() == operands.front();
    return last == truth_ || last == falsity_ || repeats ? last : terms_.add({op, std::move(operands)});
}

NormalForms::Id NormalForms::past(Op op, Id left, Id right) {
    const Id id = terms_.add({op, {left, right}});
    terms_.add({op == Op::since ? Op::previous : Op::weak_previous, {id}});
    return id;
}

}  // namespace graft::temporal

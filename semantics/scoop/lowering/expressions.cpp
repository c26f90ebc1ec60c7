#include <algorithm>
#include <array>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {
namespace {

bool is_one_of(const std::string& name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

bool is_connective(const Term& term) {
    return (term.kind == Term::Kind::unary && term.name == "not") ||
           (term.kind == Term::Kind::binary && is_one_of(term.name, {"and", "or", "implies"}));
}

bool is_comparison(const Term& term) {
    return term.kind == Term::Kind::binary && is_one_of(term.name, {"=", "/=", "~", "/~", "xor", "<", "<=", ">", ">="});
}

}  // namespace

Compiler::Operand Compiler::value(const Term& term, const Type* wanted) {
    Operand operand;
    if (!unless_unsupported([&] { operand = evaluate(term, wanted); })) {
        return {program_.add("Variable"), universe_.unknown_type()};
    }
    return operand;
}

/// For a use that cannot be checked without the value's type.
Compiler::Operand Compiler::known_value(const Term& term) {
    const Operand operand = value(term);
    if (operand.type.is_unknown()) {
        throw Unsupported(term.place, "");
    }
    return operand;
}

Compiler::Operand Compiler::evaluate(const Term& term, const Type* wanted) {
    switch (term.kind) {
        case Term::Kind::integer:
        case Term::Kind::boolean:
        case Term::Kind::character:
        case Term::Kind::real:
            return literal(term);
        case Term::Kind::void_value:
            return constant(term.place, 0, {});
        case Term::Kind::string:
            return text(term.name, term.place);
        case Term::Kind::current:
            return current(term.place);
        case Term::Kind::name:
        case Term::Kind::call:
        case Term::Kind::precursor:
            if (const std::optional<Operand> result = call(term)) {
                return *result;
            }
            throw InputError(term.place, "this calls a procedure, so it has no value");
        case Term::Kind::old:
            if (const auto saved = old_values_.find(&term); saved != old_values_.end()) {
                return load(saved->second, term.place);
            }
            throw InputError(term.place, "'old' may stand only in a postcondition, and not inside another 'old'");
        case Term::Kind::unary:
        case Term::Kind::binary:
            return is_connective(term) || is_comparison(term) ? truth_value(condition(term), term.place)
                                                              : arithmetic(term);
        case Term::Kind::object_test:
        case Term::Kind::for_all:
        case Term::Kind::for_some:
            return truth_value(condition(term), term.place);
        case Term::Kind::creation:
            return create(term, nullptr);
        case Term::Kind::array:
            return manifest_array(term, wanted);
        case Term::Kind::tuple:
            return tuple_of(values(term.operands), term.place);
        case Term::Kind::conditional:
            return conditional(term, wanted);
        case Term::Kind::type:
            return type_object(*universe_.resolve(term.type.value(), context_).base, term.place);
        case Term::Kind::unsupported:
            throw Unsupported(term.place, term.name);
        case Term::Kind::agent:
            return agent(term);
        case Term::Kind::placeholder:
            break;
    }
    throw InputError(term.place, "'?' may stand only among the arguments of an agent");
}

Compiler::Operand Compiler::value_for(const Term& term, const Type& wanted) {
    return attach(value(term, &wanted), wanted, term.place);
}

Compiler::Operand Compiler::constant(const Place& place, std::int64_t number, const Type& type) {
    return {flow_.yield("Constant", place, {{"number", number}, {"object", program_.initial(type)}}), type};
}

Node Compiler::load(Node variable, const Place& place) {
    return flow_.yield("Load", place, {{"variable", variable}});
}

Compiler::Operand Compiler::load(const Operand& operand, const Place& place) {
    return {load(operand.variable, place), operand.type, operand.is_controlled};
}

void Compiler::store(Node variable, Node value, const Place& place) {
    flow_.emit("Store", place, {{"variable", variable}, {"operand", value}});
}

void Compiler::forget(Node variable, const Place& place) {
    flow_.emit("Forget", place, {{"variable", variable}});
}

Compiler::Operand Compiler::current(const Place& place) {
    return self_ ? load(*self_, place) : host(place);
}

Compiler::Operand Compiler::host(const Place& place) {
    return {flow_.yield("LoadCurrent", place), {routine_.host}};
}

const Compiler::Entity* Compiler::find_entity(const Term& term) const {
    for (const auto* entities : {&scope_, &test_locals_}) {
        if (const auto found = entities->find(term.name); term.kind == Term::Kind::name && found != entities->end()) {
            return &found->second;
        }
    }
    return nullptr;
}

Compiler::Operand Compiler::conditional(const Term& term, const Type* wanted) {
    const Exits no = flow_.follow(condition(term.operands[0]));
    assume(term.operands[0], true);
    const Operand first = value(term.operands[1], wanted);
    const Exits done = flow_.close();
    flow_.open(no);
    assume(term.operands[0], false);
    const Operand second = value(term.operands[2], wanted);
    flow_.emit("Load", term.place, {{"variable", second.variable}, {"result", first.variable}});
    forget(second.variable, term.place);
    flow_.open(done);
    return {first.variable, common_type({first, second})};
}

Type Compiler::common_type(const std::vector<Operand>& operands) {
    Type common;
    for (const Operand& operand : operands) {
        const ClassType* base = operand.type.base;
        if (operand.type.is_unknown()) {
            return operand.type;
        }
        if (common.is_number() && operand.type.is_number()) {
            const bool is_wider = operand.type.is("REAL_64") || (operand.type.is_real() && common.is_integer()) ||
                                  (common.is_integer() && base->range.bits > common.base->range.bits);
            common.base = is_wider ? base : common.base;
        } else if (common.base == nullptr || (base != nullptr && universe_.conforms(*common.base, *base))) {
            common.base = base;
        } else if (base != nullptr && !universe_.conforms(*base, *common.base)) {
            common.base = universe_.library_type("ANY").base;
        }
        common.is_separate = common.is_separate || operand.type.is_separate;
    }
    return common.base == nullptr ? universe_.library_type("ANY") : common;
}

Compiler::Operand Compiler::truth_value(const Fork& fork, const Place& place) {
    const Exits no = flow_.follow(fork);
    const Operand result = constant(place, 1, boolean_);
    const Exits done = flow_.close();
    flow_.open(no);
    flow_.emit("Constant", place,
               {{"number", std::int64_t{0}}, {"object", program_.initial(boolean_)}, {"result", result.variable}});
    flow_.open(done);
    return result;
}

Fork Compiler::condition(const Term& term) {
    Fork fork;
    unless_unsupported([&] { fork = decide(term); });
    return fork;
}

Fork Compiler::decide(const Term& term) {
    if (is_connective(term)) {
        return connective(term);
    }
    if (is_comparison(term)) {
        return comparison(term);
    }
    if (term.kind == Term::Kind::object_test) {
        return object_test(term);
    }
    if (term.kind == Term::Kind::for_all || term.kind == Term::Kind::for_some) {
        return quantifier(term);
    }
    return is_true(value_for(term, boolean_), term.place);
}

Fork Compiler::is_true(const Operand& operand, const Place& place) {
    return flow_.branch("IfTrue", place, {{"operand", operand.variable}});
}

Fork Compiler::connective(const Term& term) {
    Fork left = condition(term.operands.front());
    if (term.name == "not") {
        return std::move(left).negated();
    }
    const Exits decided = flow_.follow(term.name == "or" ? std::move(left).negated() : std::move(left));
    assume(term.operands.front(), term.name != "or");
    Fork right = condition(term.operands.back());
    Exits& outcome = term.name == "and" ? right.no : right.yes;
    outcome = merged(std::move(outcome), decided);
    return right;
}

Fork Compiler::less(Node left, Node right, const Place& place) {
    return flow_.branch("IfLess", place, {{"left", left}, {"right", right}});
}

Fork Compiler::equal(Node left, Node right, const Place& place) {
    return flow_.branch("IfEqual", place, {{"left", left}, {"right", right}});
}

Fork Compiler::comparison(const Term& term) {
    const std::string& op = term.name;
    const Place& place = term.place;
    const bool is_order = is_one_of(op, {"<", "<=", ">", ">="});
    Operand left = op == "xor" ? value_for(term.operands[0], boolean_)
                   : is_order  ? call_target(term.operands[0])
                               : value(term.operands[0]);
    if (is_order && !left.type.is_basic()) {
        return is_true(operator_call(left, term), place);
    }
    Operand right = value(term.operands[1]);
    if (left.type.is_number() && right.type.is_number()) {
        if (const std::optional<Type> type = balanced(left, right)) {
            left = as_number(left, *type, place);
            right = as_number(right, *type, place);
        }
    } else if (is_order || op == "xor") {
        check_attachment(right, left.type, term.operands[1].place);
    }
    Fork fork;
    if (is_order) {
        fork = op == ">" || op == "<=" ? is_below(right, left, place) : is_below(left, right, place);
    } else if (op.ends_with('~') && !left.type.is_basic()) {
        if (!in_library() && (left.type.is_separate || right.type.is_separate)) {
            throw Unsupported(place, "'" + op + "' on a separate object");
        }
        fork = is_true(call_helper("_equal", {left.variable, right.variable}, place), place);
    } else {
        fork = identical(left, right, place);
    }
    return is_one_of(op, {"=", "~", "<", ">"}) ? std::move(fork) : std::move(fork).negated();
}

/// Several object tests may use one name. It now means the one that has succeeded if `condition` has that truth.
void Compiler::assume(const Term& condition, bool truth) {
    if (const auto test = tests_.find(&condition); test != tests_.end() && truth) {
        test_locals_[condition.name] = test->second;
    } else if (is_connective(condition) && condition.name == "not") {
        assume(condition.operands.front(), !truth);
    } else if (is_connective(condition) && truth == (condition.name == "and")) {
        assume(condition.operands.front(), condition.name != "or");
        assume(condition.operands.back(), truth);
    }
}

}  // namespace graft::eiffel

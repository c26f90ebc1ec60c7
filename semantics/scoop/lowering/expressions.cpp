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
            return is_connective(term) || is_comparison(term) ? truth_value(term) : arithmetic(term);
        case Term::Kind::object_test:
        case Term::Kind::for_all:
        case Term::Kind::for_some:
            return truth_value(term);
        case Term::Kind::creation:
            return create(term, nullptr);
        case Term::Kind::array:
            return manifest_array(term, wanted);
        case Term::Kind::tuple:
            return tuple_of(values(term.operands), term.place);
        case Term::Kind::conditional:
            return conditional(term, wanted);
        case Term::Kind::type:
            refuse(term.place, "a type in braces as an expression");
        case Term::Kind::agent:
            return agent(term);
        case Term::Kind::placeholder:
            break;
    }
    throw InputError(term.place, "'?' may stand only among the arguments of an agent");
}

Compiler::Operand Compiler::value_for(const Term& term, const Type& wanted) {
    const Operand operand = value(term, &wanted);
    check_attachment(operand, wanted, term.place);
    return operand;
}

/// Actual generics are not compared.
void Compiler::check_attachment(const Operand& source, const Type& target, const Place& place) const {
    if (in_library()) {
        return;
    }
    const Type& type = source.type;
    const bool converts = type.is_integer() && target.is_number();
    const bool fits = type.base == nullptr
                          ? !target.is_basic()
                          : converts || (target.base != nullptr && type.base->of->conforms_to(*target.base->of));
    if (fits && type.is_basic() && !target.is_basic() && !target.is("ANY")) {
        refuse(place, "a value of type " + type.name() + " in an entity of type " + target.name());
    }
    if (!fits || (type.is_separate && !target.is_separate)) {
        throw InputError(place, "expected " + target.name() + ", found " + type.name());
    }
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
        if (common.is_number() && operand.type.is_number()) {
            const bool is_wider =
                operand.type.is("REAL") || (common.is_integer() && base->range.bits > common.base->range.bits);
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

Compiler::Operand Compiler::truth_value(const Term& term) {
    const Exits no = flow_.follow(condition(term));
    const Operand result = constant(term.place, 1, boolean_);
    const Exits done = flow_.close();
    flow_.open(no);
    flow_.emit("Constant", term.place,
               {{"number", std::int64_t{0}}, {"object", program_.initial(boolean_)}, {"result", result.variable}});
    flow_.open(done);
    return result;
}

Fork Compiler::condition(const Term& term) {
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
    const Operand left = op == "xor" ? value_for(term.operands[0], boolean_)
                         : is_order  ? call_target(term.operands[0])
                                     : value(term.operands[0]);
    if (is_order && !left.type.is_basic()) {
        return is_true(operator_call(left, term), place);
    }
    const Operand right = value(term.operands[1]);
    if ((is_order || op == "xor") && !(left.type.is_number() && right.type.is_number())) {
        check_attachment(right, left.type, term.operands[1].place);
    }
    Fork fork;
    if (is_order) {
        fork = op == ">" || op == "<=" ? is_below(right, left, place) : is_below(left, right, place);
    } else if (op.ends_with('~') && !left.type.is_basic()) {
        if (!in_library() && (left.type.is_separate || right.type.is_separate)) {
            refuse(place, "'" + op + "' on a separate object");
        }
        fork = is_true(call_helper("_equal", {left.variable, right.variable}, place), place);
    } else {
        fork = equal(left.variable, right.variable, place);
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

Fork Compiler::object_test(const Term& term) {
    const Place& place = term.place;
    Operand tested = value(term.operands.front());
    const Type wanted = term.type ? universe_.resolve(*term.type, context_) : tested.type;
    if (!term.name.empty()) {
        const Node local = add_local(term.name, wanted);
        store(local, tested.variable, place);
        if (scope_.contains(term.name)) {
            throw InputError(place, "the name '" + term.name + "' is already in use here");
        }
        test_locals_[term.name] = tests_[&term] = {{local, wanted, tested.is_controlled}};
        tested.variable = load(local, place);
    }
    if (!term.type ||
        (tested.type.is_basic() && wanted.base != nullptr && tested.type.base->of->descends_from(*wanted.base->of))) {
        return equal(tested.variable, constant(place, 0, {}).variable, place).negated();
    }
    const bool may_be_basic = tested.type.is("ANY");
    if (may_be_basic && wanted.is_basic()) {
        if (!in_library() && wanted.is_number() && !wanted.is("INTEGER")) {
            refuse(place, "a test for the type " + wanted.name() + " on a value of type ANY");
        }
        return wanted.is("REAL")
                   ? flow_.branch("IfBasic", place, {{"operand", tested.variable}})
                   : flow_.branch("IfKind", place, {{"operand", tested.variable}, {"kind", program_.initial(wanted)}});
    }
    Exits basic;
    if (may_be_basic && wanted.is("ANY")) {
        const Exits object = flow_.follow(flow_.branch("IfBasic", place, {{"operand", load(tested.variable, place)}}));
        forget(tested.variable, place);
        basic = flow_.close();
        flow_.open(object);
    }
    Fork fork =
        flow_.branch("IfInstance", place, {{"operand", tested.variable}, {"must_be_local", !wanted.is_separate}});
    program_.accept_instances(fork.yes.front().first, *wanted.base);
    fork.yes = merged(std::move(fork.yes), basic);
    return fork;
}

}  // namespace graft::eiffel

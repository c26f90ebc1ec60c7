#include <algorithm>
#include <array>

#include "graft/semantics/scoop/eiffel/tokens.hpp"
#include "graft/semantics/scoop/lowering/compiler.hpp"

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
            return constant(term.place, term.number, integer_);
        case Term::Kind::boolean:
            return constant(term.place, term.number, boolean_);
        case Term::Kind::character:
            return constant(term.place, term.number, universe_.library_type("CHARACTER"));
        case Term::Kind::void_value:
            return constant(term.place, 0, {});
        case Term::Kind::string: {
            const Type string = universe_.library_type("STRING");
            return {flow_.yield("New", term.place, {{"class", program_.created(*string.base)}}), string};
        }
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
            return truth_value(term);
        case Term::Kind::creation:
            return create(term, nullptr);
        case Term::Kind::array:
            return manifest_array(term, wanted);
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
    const bool fits = type.base == nullptr ? !target.is_basic()
                                           : target.base != nullptr && type.base->of->descends_from(*target.base->of);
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
    return {flow_.yield("LoadCurrent", place), {job_.type}};
}

const Compiler::Entity* Compiler::find_entity(const Term& term) const {
    const auto found = term.kind == Term::Kind::name ? scope_.find(term.name) : scope_.end();
    return found == scope_.end() ? nullptr : &found->second;
}

Compiler::Operand Compiler::entity_value(const Entity& entity, const Place& place) {
    if (!entity.structure) {
        return load(entity.value, place);
    }
    const Operand structure = load(*entity.structure, place);
    const Node index = load(entity.value.variable, place);
    return apply(structure, structure.type.base->of->feature("_at", place), {index}, "qualified", place).value();
}

Node Compiler::calculate(const std::string& op, Node left, Node right, const Place& place) {
    return flow_.yield("Arithmetic", place, {{"operator", op}, {"left", left}, {"right", right}});
}

Compiler::Operand Compiler::arithmetic(const Term& term) {
    const Place& place = term.place;
    if (term.name == "/" || term.name == "|..|") {
        refuse(place,
               term.name == "/" ? "real division '/' (integer division is '//')" : "an interval outside 'across'");
    }
    const Operand left = term.kind == Term::Kind::unary ? constant(place, 0, integer_) : value(term.operands.front());
    if (!left.type.is_basic()) {
        return qualified_call(left, term.name, std::span(term.operands).subspan(1), place).value();
    }
    check_attachment(left, integer_, place);
    const Node right = integer(term.operands.back());
    if (is_one_of(term.name, {"+", "-", "*"})) {
        return {calculate(term.name, left.variable, right, place), integer_};
    }
    if (term.operands.back().kind != Term::Kind::integer || term.operands.back().number == 0) {
        const Node divisor = load(right, place);
        Exits zero = flow_.follow(flow_.branch("IfTrue", place, {{"operand", divisor}}));
        flow_.fail(std::move(zero), place, "precondition", "division by zero");
    }
    return {
        flow_.yield("Division", place, {{"remainder", term.name != "//"}, {"left", left.variable}, {"right", right}}),
        integer_};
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
    return flow_.branch("IfTrue", term.place, {{"operand", value_for(term, boolean_).variable}});
}

Fork Compiler::connective(const Term& term) {
    Fork left = condition(term.operands.front());
    if (term.name == "not") {
        return std::move(left).negated();
    }
    const Exits decided = flow_.follow(term.name == "or" ? std::move(left).negated() : std::move(left));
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
    const Operand left = op == "xor" ? value_for(term.operands[0], boolean_) : value(term.operands[0]);
    const bool is_identity = op == "=" || op == "/=";
    if (!is_identity && !left.type.is_basic()) {
        refuse(term.place, "'" + op + "' on " + left.type.name() + " objects");
    }
    const Node right = (is_identity ? value(term.operands[1]) : value_for(term.operands[1], left.type)).variable;
    Fork fork = is_one_of(op, {"<", ">="})   ? less(left.variable, right, term.place)
                : is_one_of(op, {">", "<="}) ? less(right, left.variable, term.place)
                                             : equal(left.variable, right, term.place);
    return is_one_of(op, {"=", "~", "<", ">"}) ? std::move(fork) : std::move(fork).negated();
}

Fork Compiler::object_test(const Term& term) {
    const Place& place = term.place;
    Operand tested = value(term.operands.front());
    const Type wanted = term.type ? universe_.resolve(*term.type, context_) : tested.type;
    if (!term.name.empty()) {
        const Node local = add_local(term.name, wanted);
        store(local, tested.variable, place);
        scope_[term.name] = {{local, wanted, tested.is_controlled}};
        tested.variable = load(local, place);
    }
    if (!term.type ||
        (tested.type.is_basic() && wanted.base != nullptr && tested.type.base->of->descends_from(*wanted.base->of))) {
        return equal(tested.variable, constant(place, 0, {}).variable, place).negated();
    }
    const bool may_be_basic = tested.type.base != nullptr && tested.type.base->of->parent == nullptr;
    if (may_be_basic && wanted.is_basic()) {
        refuse(place, "a test for the basic type " + wanted.name() + " on a value of type ANY");
    }
    Exits basic;
    if (may_be_basic && wanted.base->of->parent == nullptr) {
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

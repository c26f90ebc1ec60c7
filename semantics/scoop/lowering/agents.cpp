#include <algorithm>

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {

Type Compiler::agent_type(const Type& target, const AgentSite& site) {
    const FeatureText& text = *site.feature->text;
    std::vector<Type> open;
    for (std::size_t k = 0; k < site.is_open.size(); ++k) {
        if (site.is_open[k]) {
            open.push_back(k == 0 ? target : type_in(target, *site.feature, text.formals[k - 1].type));
        }
    }
    std::vector<Type> generics{universe_.library_type("TUPLE", std::move(open))};
    const Type result = text.result ? type_in(target, *site.feature, *text.result) : Type{};
    const char* kind = !text.result ? "PROCEDURE" : result.is("BOOLEAN") ? "PREDICATE" : "FUNCTION";
    if (text.result && !result.is("BOOLEAN")) {
        generics.push_back(result);
    }
    return {&program_.agent_type(*universe_.library_type(kind, std::move(generics)).base, site), target.is_separate};
}

/// An agent belongs to the handler of its target.
Compiler::Operand Compiler::agent(const Term& term) {
    const Place& place = term.place;
    const Term& call = term.operands.front();
    const bool is_qualified = call.kind == Term::Kind::call;
    const bool has_open_target = is_qualified && call.operands.front().kind == Term::Kind::type;
    const Operand target = has_open_target
                               ? Operand{{}, universe_.resolve(call.operands.front().type.value(), context_)}
                           : is_qualified ? value(call.operands.front())
                                          : current(place);
    if (target.type.base == nullptr || target.type.is_basic() || (has_open_target && target.type.is_separate)) {
        throw Unsupported(place, "an agent on a target of type " + target.type.name());
    }
    check_callable(target, call.name, call.place);
    const Feature& feature =
        is_qualified ? target.type.base->of->feature(call.name, call.place) : context_.feature(call.name, call.place);
    const std::span<const Term> arguments = std::span(call.operands).subspan(is_qualified ? 1 : 0);
    if (!arguments.empty()) {
        check_argument_count(feature, arguments.size(), call.place);
    }

    AgentSite site{&feature, {has_open_target}, place};
    std::vector<Node> operands{target.variable};
    for (std::size_t k = 0; k < feature.text->formals.size(); ++k) {
        site.is_open.push_back(arguments.empty() || arguments[k].kind == Term::Kind::placeholder);
        operands.push_back(site.is_open.back() ? Node{} : actual(target.type, feature, k, arguments[k]));
    }
    std::vector<Node> closed;
    for (std::size_t k = 1; k < operands.size(); ++k) {
        if (!site.is_open[k]) {
            closed.push_back(operands[k]);
        }
    }
    detach_for(target, closed, place);
    Operand object{{}, agent_type(target.type, site), target.type.is_separate};
    if (target.type.is_separate) {
        const Node copy = load(target.variable, place);
        const Exits attached = flow_.follow(equal(copy, constant(place, 0, {}).variable, place));
        emit_call(program_.called(feature), load(target.variable, place), {}, "qualified", place, std::nullopt);
        flow_.open(attached);
        object.variable = flow_.yield("NewBeside", place,
                                      {{"class", program_.created(*object.type.base)}, {"neighbour", target.variable}});
    } else {
        object.variable = new_object(object.type, place).variable;
    }
    for (std::size_t k = 0; k < operands.size(); ++k) {
        if (!site.is_open[k]) {
            fill(object, static_cast<std::int64_t>(k), operands[k], place);
        }
    }
    return object;
}

/// `call (x, y)` is short for `call ([x, y])`.
Node Compiler::agent_operands(const Type& agent, std::span<const Term> arguments, const Place& place) {
    std::vector<Operand> given;
    given.reserve(arguments.size());
    for (const Term& argument : arguments) {
        given.push_back(known_value(argument));
    }
    const std::vector<Type>& wanted = agent.base->generics.front().base->generics;
    const bool is_whole =
        given.size() == 1 && (given[0].type.is("TUPLE") || (given[0].type.base == nullptr && wanted.empty()));
    const Operand tuple = is_whole ? given[0] : tuple_of(given, place);
    const std::size_t count = tuple.type.base == nullptr ? 0 : tuple.type.base->generics.size();
    if (count < wanted.size() || (!is_whole && count > wanted.size())) {
        throw InputError(place, "this agent has " + std::to_string(wanted.size()) + " open operand(s), not " +
                                    std::to_string(count));
    }
    for (std::size_t k = 0; k < wanted.size(); ++k) {
        const Type& item = tuple.type.base->generics[k];
        check_attachment({{}, item.is("NONE") ? Type{} : item}, wanted[k], place);
    }
    return tuple.variable;
}

/// The body of `_invoke (operands)`: a qualified call of the agent's feature.
void Compiler::compile_agent(const AgentSite& site) {
    const Place& place = site.place;
    declare_signature();
    const Feature& item = universe_.find({"TUPLE"}, true).feature("item", place);
    std::vector<Node> operands;
    std::int64_t open = 0;
    for (const bool is_open : site.is_open) {
        const Node index = constant(place, is_open ? ++open : std::ssize(operands), integer_).variable;
        if (is_open) {
            operands.push_back(program_.add("Variable"));
            emit_call(program_.called(item), load(formals_.front().variable, place), {index}, "qualified", place,
                      operands.back());
        } else {
            operands.push_back(flow_.yield("ReadElement", place, {{"index", index}, {"object", program_.initial({})}}));
        }
        // The routine gets copies of expanded arguments, but works on the agent's own target.
        if (operands.size() > 1 && !program_.facts().expanded_types.empty()) {
            flow_.emit("Detach", place, {{"operand", operands.back()}});
        }
    }
    flow_.emit("Lap", place);
    const std::optional<Node> result =
        site.feature->text->result ? std::optional(program_.add("Variable")) : std::nullopt;
    emit_call(program_.called(*site.feature), operands.front(), {operands.begin() + 1, operands.end()}, "qualified",
              place, result);
    if (result) {
        store(result_.value().variable, *result, place);
    }
    flow_.emit("Return", place);
}

}  // namespace graft::eiffel

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {

Compiler::Compiler(ProgramGraph& program, const RoutineInstance& instance)
    : program_(program),
      universe_(program.universe()),
      routine_(instance),
      flow_(program, instance.routine),
      context_{instance.type, instance.type->of},
      integer_(universe_.library_type("INTEGER")),
      boolean_(universe_.library_type("BOOLEAN")) {}

void Compiler::compile() {
    const AgentSite* site = program_.agent_site(*routine_.type);
    unless_unsupported([&] {
        if (routine_.feature == nullptr) {
            compile_invariant();
        } else if (site != nullptr && routine_.feature->name == "_invoke") {
            compile_agent(*site);
        } else if (routine_.feature->text->kind == FeatureText::Kind::attribute ||
                   routine_.feature->text->kind == FeatureText::Kind::constant) {
            compile_getter();
        } else {
            compile_routine();
        }
    });
}

bool Compiler::unless_unsupported(const std::function<void()>& work) {
    const auto first = static_cast<Node>(program_.graph().nodes.size());
    const bool was_in_assertion = in_assertion_;
    try {
        work();
        return true;
    } catch (const Unsupported& lack) {
        stop(flow_.abandon(first), lack);
    } catch (const InputError& error) {
        // A library is valid Eiffel, so it must rely on something in which graft's classes differ from EiffelBase.
        if (!context_.written_in->text->is_imported) {
            throw;
        }
        const Diagnostic& cause = error.diagnostics().front();
        stop(flow_.abandon(first), {{std::make_shared<const std::string>(cause.file), cause.line, cause.column},
                                    "a library's code: " + cause.message});
    }
    in_assertion_ = was_in_assertion;
    return false;
}

void Compiler::stop(Exits exits, const Unsupported& lack) {
    if (!in_library()) {
        universe_.note_lack(lack);
    }
    flow_.stop(std::move(exits), lack.place, lack.construct);
}

void Compiler::compile_routine() {
    const FeatureText& text = *routine_.feature->text;
    declare_signature();
    initialise_attributes(text.name.place);
    check_invariant(true, text.name.place);
    std::optional<Block> block;
    if (!separate_formals_.empty()) {
        block = enter_block(separate_formals_, text.name.place);
    }
    check_precondition(block);
    save_old_values();
    flow_.emit("Begin", text.name.place);
    declare_locals();
    open_rescue(block);
    compile_body();
    flow_.emit("End", text.end);
    check_postcondition();
    // A rescue clause covers the invariant, and still has the block.
    if (rescue_) {
        check_invariant(false, text.end);
        flow_.cover(std::nullopt);
    }
    if (block) {
        flow_.emit("Leave", text.end, {{"block", block->enter}});
    }
    if (!rescue_) {
        check_invariant(false, text.end);
    }
    flow_.emit("Return", text.end);
    compile_rescue();
}

/// Reading an attribute or a constant checks no invariant.
void Compiler::compile_getter() {
    const Name& name = routine_.feature->text->name;
    flow_.emit("Begin", name.place);
    const Operand result = value({Term::Kind::name, name.place, routine_.feature->name});
    flow_.emit("End", name.place);
    program_.link(routine_.routine, {{"result", result.variable}});
    flow_.emit("Return", name.place);
}

void Compiler::compile_invariant() {
    for (const Class* ancestor : routine_.type->of->ancestors) {
        context_.written_in = ancestor;
        demand(ancestor->text->invariant, failure::invariant, "invariant");
    }
    flow_.emit("Return", routine_.type->of->text->name.place);
}

void Compiler::declare_locals() {
    read_as(*routine_.feature);
    if (result_) {
        initialise_local(*result_, routine_.feature->text->name.place);
    }
    for (const Declaration& local : routine_.feature->text->locals) {
        const Type type = universe_.resolve(local.type, context_);
        const Operand variable{add_local(local.name.text, type), type};
        declare(local.name, {variable, true});
        initialise_local(variable, local.name.place);
    }
    body_scope_ = scope_;
}

void Compiler::compile_body() {
    const FeatureText& text = *routine_.feature->text;
    if (text.kind == FeatureText::Kind::external || text.kind == FeatureText::Kind::built_in) {
        const std::string kind = text.kind == FeatureText::Kind::external ? "the external routine '" : "the feature '";
        stop(flow_.close(),
             {text.name.place, kind + text.name.text + "' of class " + routine_.feature->written_in->name()});
    }
    const bool is_once = text.kind == FeatureText::Kind::once;
    const Exits later_calls = is_once ? begin_once() : Exits{};
    if (text.rescue) {
        body_start_ = flow_.emit("Lap", text.name.place);
    }
    compile(text.body);
    if (is_once) {
        end_once(later_calls);
    }
}

void Compiler::declare_signature() {
    const Feature& feature = *routine_.feature;
    for (const Declaration& formal : feature.text->formals) {
        const Type type = type_in({routine_.type}, feature, formal.type);
        const Node variable =
            program_.add("Variable", {{"name", formal.name.text}, {"position", std::ssize(formals_) + 1}});
        program_.link(routine_.routine, {{"formal", variable}});
        formals_.push_back({variable, type, type.is_marked});
        if (type.is_marked) {
            separate_formals_.push_back(variable);
        }
    }
    if (routine_.type->is_basic) {
        self_ = {program_.add("Variable", {{"name", std::string("Current")}, {"position", std::ssize(formals_) + 1}}),
                 {routine_.type}};
        program_.link(routine_.routine, {{"formal", self_->variable}});
    }
    if (feature.text->result) {
        const Type type = type_in({routine_.type}, feature, *feature.text->result);
        result_ = {add_local("Result", type), type};
        program_.link(routine_.routine, {{"result", result_->variable}});
    }
}

/// Each version of a routine has its own names for the formals and for the features of its class.
void Compiler::read_as(const Feature& version) {
    context_ = {routine_.type, version.written_in, version.text};
    scope_.clear();
    test_locals_.clear();
    for (std::size_t k = 0; k < formals_.size(); ++k) {
        declare(version.text->formals[k].name, {formals_[k]});
    }
    if (result_) {
        scope_["result"] = {*result_, true};
    }
}

void Compiler::declare(const Name& name, const Entity& entity) {
    if (!scope_.emplace(name.text, entity).second) {
        throw InputError(name.place, "the name '" + name.text + "' is already in use here");
    }
}

Node Compiler::add_local(const std::string& name, const Type& type) {
    const Node variable = program_.add("Variable", {{"initial", program_.initial(type)}});
    if (!name.empty()) {
        program_.link(variable, {{"name", name}});
    }
    program_.link(routine_.routine, {{"local", variable}});
    return variable;
}

Compiler::Block Compiler::enter_block(const std::vector<Node>& controlled, const Place& place) {
    const Node want = flow_.emit("Want", place);
    for (const Node variable : controlled) {
        program_.link(want, {{"controls", variable}});
    }
    return {want, flow_.emit("Enter", place, {{"routine", routine_.routine}}), std::nullopt};
}

}  // namespace graft::eiffel

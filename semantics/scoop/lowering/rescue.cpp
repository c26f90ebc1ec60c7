// Rescue clauses, and once routines, which remember a failure as they remember a result.

#include "semantics/scoop/lowering/compiler.hpp"

namespace graft::eiffel {

/// The class's own version of `default_rescue`, if this routine is one for which it stands in.
const Feature* Compiler::default_rescue() const {
    if (in_library() || routine_.feature->text->rescue) {
        return nullptr;
    }
    const Feature& version = routine_.type->of->version_of(universe_.find({"ANY"}, true).feature("default_rescue", {}));
    return version.written_in->is("ANY") || version.seed() == routine_.feature->seed() ? nullptr : &version;
}

void Compiler::open_rescue(const std::optional<Block>& block) {
    const FeatureText& text = *routine_.feature->text;
    const bool has_clause = text.rescue || default_rescue() != nullptr;
    program_.found().has_rescue = program_.found().has_rescue || has_clause;
    const bool is_string_constant = text.value.kind == Term::Kind::string;
    if (text.kind == FeatureText::Kind::once && program_.facts().has_rescue && !in_library() && !is_string_constant) {
        in_once_body_ = add_local("", boolean_);
    }
    if (has_clause || in_once_body_) {
        rescue_ = flow_.add("Rescue", text.rescue && !text.rescue->empty() ? text.rescue->front().place : text.end);
        if (block) {
            program_.link(*rescue_, {{"keeps", block->enter}});
        }
        flow_.cover(rescue_);
    }
}

void Compiler::compile_rescue() {
    if (!rescue_) {
        return;
    }
    const FeatureText& text = *routine_.feature->text;
    read_as(*routine_.feature);
    scope_ = body_scope_;
    flow_.close();
    flow_.open({{*rescue_, "next"}});
    if (text.rescue) {
        in_rescue_ = true;
        compile(*text.rescue);
    } else if (const Feature* stand_in = default_rescue()) {
        apply(current(text.end), *stand_in, {}, "unqualified", text.end);
    }
    if (in_once_body_) {
        const Exits elsewhere = flow_.follow(is_true({load(*in_once_body_, text.end)}, text.end));
        const Node code = flow_.yield("ExceptionCode", text.end, {{"object", program_.failed_once()}});
        store(once_result_.value(), code, text.end);
        remember_once(text.end);
        flow_.open(elsewhere);
    }
    flow_.emit("Reraise", text.end);
}

void Compiler::compile_retry(const Place& place) {
    if (!in_rescue_) {
        throw InputError(place, "'retry' may stand only in a rescue clause");
    }
    flow_.emit("Retry", place);
    flow_.jump(body_start_.value());
}

/// Returns the exits of the calls after the first.
Exits Compiler::begin_once() {
    const FeatureText& text = *routine_.feature->text;
    const Place& place = text.name.place;
    if (text.once_key == FeatureText::OnceKey::process && result_ && !result_->type.is_separate &&
        !result_->type.is_basic() && !result_->type.is_expanded() && !result_->type.is_missing()) {
        throw InputError(place, "all handlers share the result of '" + text.name.text +
                                    "', so its type must be separate or expanded (rule VFFD(8))");
    }
    once_result_ = result_ ? result_->variable : add_local("", boolean_);
    const Fork first = flow_.branch(text.once_key == FeatureText::OnceKey::thread ? "IfFirstCall" : "IfFirstKeyedCall",
                                    place, {{"once", program_.once(*routine_.feature)}, {"variable", *once_result_}});
    if (text.once_key == FeatureText::OnceKey::object) {
        program_.graph().add_flag(first.no.front().first, "per_object");
    }
    Exits later_calls = flow_.follow(first);
    if (in_once_body_) {
        store(*in_once_body_, constant(place, 1, boolean_).variable, place);
    }
    return later_calls;
}

void Compiler::end_once(const Exits& later_calls) {
    const Place& place = routine_.feature->text->name.place;
    if (in_once_body_) {
        store(*in_once_body_, constant(place, 0, boolean_).variable, place);
    }
    const Exits first_call = flow_.close();
    flow_.open(later_calls);
    if (in_once_body_) {
        // The routine's own clause has had its turn, so this exception goes to the caller.
        flow_.cover(std::nullopt);
        const Exits sound = flow_.follow(is_kind(load(once_result_.value(), place), program_.failed_once(), place));
        const Node code = convert({load(once_result_.value(), place), integer_}, integer_, place).variable;
        forget(call_helper("_raise_again", {code}, place).variable, place);
        flow_.open(sound);
        flow_.cover(rescue_);
    }
    // The shared result of an expanded type lies on the handler of the first caller.
    if (result_ && routine_.feature->text->once_key == FeatureText::OnceKey::process &&
        may_be_expanded(result_->type)) {
        detach_if_foreign(result_->variable, place);
    }
    flow_.open(first_call);
}

void Compiler::remember_once(const Place& place) {
    const bool is_keyed = routine_.feature->text->once_key != FeatureText::OnceKey::thread;
    flow_.emit(is_keyed ? "RememberKeyed" : "Remember", place,
               {{"once", program_.once(*routine_.feature)}, {"variable", once_result_.value()}});
}

}  // namespace graft::eiffel

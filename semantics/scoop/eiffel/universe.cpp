#include "graft/semantics/scoop/eiffel/universe.hpp"

#include <algorithm>

#include "graft/rules/source.hpp"
#include "graft/semantics/scoop/eiffel/tokens.hpp"

namespace graft::eiffel {
namespace {

constexpr int max_generic_depth = 8;

/// The library class that stands for a name: all integers are one class, and so are all strings.
std::string library_name(const std::string& name) {
    static const std::map<std::string_view, std::vector<std::string_view>> synonyms{
        {"INTEGER", {"INTEGER_32", "INTEGER_64", "NATURAL", "NATURAL_32", "NATURAL_64"}},
        {"CHARACTER", {"CHARACTER_8", "CHARACTER_32"}},
        {"STRING", {"STRING_8", "STRING_32", "READABLE_STRING_8", "READABLE_STRING_32", "READABLE_STRING_GENERAL"}},
        {"ARGUMENTS", {"ARGUMENTS_32"}},
    };
    for (const auto& [standard, others] : synonyms) {
        if (std::ranges::find(others, name) != others.end()) {
            return std::string(standard);
        }
    }
    return name;
}

template <typename Map>
void add_public_keys(const Map& map, std::vector<std::string>& keys) {
    for (const auto& [key, value] : map) {
        if (!key.starts_with('_')) {
            keys.push_back(key);
        }
    }
}

void inherit_features(Class& heir) {
    std::map<std::string, const Name*> new_names;
    for (const Renaming& renaming : heir.text->renamings) {
        new_names[heir.parent->feature(renaming.from.text, renaming.from.place).name] = &renaming.to;
    }
    for (auto [name, feature] : heir.parent->features) {
        const auto renamed = new_names.find(name);
        feature.name = renamed == new_names.end() ? name : renamed->second->text;
        if (!heir.features.emplace(feature.name, feature).second) {
            throw InputError(heir.text->name.place,
                             "class " + heir.name() + " inherits two features named '" + feature.name + "'");
        }
    }
    for (const Name& name : heir.text->redefinitions) {
        static_cast<void>(heir.feature(name.text, name.place));
    }
}

void declare_features(Class& owner) {
    for (const FeatureText& text : owner.text->features) {
        Feature& feature = owner.features[text.name.text];
        if (feature.written_in == &owner) {
            throw InputError(text.name.place, "class " + owner.name() + " declares '" + text.name.text + "' twice");
        }
        const Feature* precursor = feature.seed == nullptr ? nullptr : owner.parent->by_seed.at(feature.seed);
        if (precursor != nullptr && (precursor->text->formals.size() != text.formals.size() ||
                                     precursor->text->result.has_value() != text.result.has_value())) {
            throw InputError(text.name.place, "'" + text.name.text + "' does not have the signature that it has in " +
                                                  precursor->written_in->name());
        }
        feature = {text.name.text, &text, &owner, precursor, precursor == nullptr ? &text : precursor->seed};
    }
    for (const auto& [name, feature] : owner.features) {
        owner.by_seed[feature.seed] = &feature;
    }
}

}  // namespace

bool Class::descends_from(const Class& ancestor) const {
    return this == &ancestor || (parent != nullptr && parent->descends_from(ancestor));
}

bool Class::has_invariant() const {
    return !text->invariant.empty() || (parent != nullptr && parent->has_invariant());
}

const Feature& Class::feature(const std::string& name, const Place& place) const {
    if (const auto found = features.find(name); found != features.end()) {
        return found->second;
    }
    for (const auto& [own_name, feature] : features) {
        if (feature.seed->alias == name) {
            return feature;
        }
    }
    std::vector<std::string> names;
    add_public_keys(features, names);
    throw InputError(place, (text->is_library ? "unknown or unsupported feature '" : "unknown feature '") + name +
                                "' of class " + this->name() + did_you_mean(name, names));
}

bool Type::is_basic() const {
    return base != nullptr && base->is_basic;
}

std::string Type::name() const {
    return base == nullptr ? "Void" : (is_separate ? "separate " : "") + base->name;
}

const Feature& Context::feature(const std::string& name, const Place& place) const {
    return *current->of->by_seed.at(written_in->feature(name, place).seed);
}

Universe::Universe(std::vector<ClassText> texts) : texts_(std::move(texts)) {
    for (const ClassText& text : texts_) {
        const auto [first, is_new] = (text.is_library ? library_ : program_).emplace(text.name.text, &text);
        if (!is_new) {
            throw InputError(text.name.place,
                             "class " + text.name.text + " is also declared in " + *first->second->name.place.file);
        }
    }
}

const Class& Universe::find(const Name& name, bool from_library) {
    if (const auto own = program_.find(name.text); own != program_.end() && !from_library) {
        return class_of(*own->second);
    }
    if (const auto shipped = library_.find(library_name(name.text)); shipped != library_.end()) {
        return class_of(*shipped->second);
    }
    if (name.text.starts_with("REAL") || name.text == "DOUBLE") {
        refuse(name.place, "a real number (" + name.text + ")");
    }
    std::vector<std::string> names;
    add_public_keys(program_, names);
    add_public_keys(library_, names);
    throw InputError(name.place, "unknown class " + name.text +
                                     ": it is neither in the program nor in graft's library" +
                                     did_you_mean(name.text, names));
}

const Class& Universe::class_of(const ClassText& text) {
    if (const auto known = classes_.find(&text); known != classes_.end()) {
        return known->second;
    }
    if (std::ranges::find(unfinished_, &text) != unfinished_.end() || std::ssize(unfinished_) > max_nesting) {
        throw InputError(text.name.place, "class " + text.name.text + " inherits from itself, or through more than " +
                                              std::to_string(max_nesting) + " classes");
    }
    unfinished_.push_back(&text);
    try {
        const bool is_any = text.is_library && text.name.text == "ANY";
        const Class* parent = is_any        ? nullptr
                              : text.parent ? &find(text.parent->name, text.is_library)
                                            : &find({"ANY"}, true);
        Class& made = classes_[&text] = {&text, parent, {}, {}};
        if (parent != nullptr) {
            inherit_features(made);
        }
        declare_features(made);
        unfinished_.pop_back();
        return made;
    } catch (const InputError&) {
        classes_.erase(&text);
        unfinished_.pop_back();
        throw;
    }
}

Type Universe::type(const Class& of, std::vector<Type> generics, const Place& place) {
    if (generics.size() != of.text->generics.size()) {
        throw InputError(place, "class " + of.name() + " takes " + std::to_string(of.text->generics.size()) +
                                    " generic parameter(s), not " + std::to_string(generics.size()));
    }
    ClassType made{&of, {}, of.name(), false, 0};
    made.is_basic =
        of.text->is_library && (of.name() == "INTEGER" || of.name() == "BOOLEAN" || of.name() == "CHARACTER");
    for (Type& generic : generics) {
        generic.is_marked = false;
        made.name +=
            (&generic == &generics.front() ? " [" : ", ") + generic.name() + (&generic == &generics.back() ? "]" : "");
        made.depth = std::max(made.depth, generic.base->depth + 1);
    }
    if (made.depth > max_generic_depth) {
        refuse(place, "generic types nested more than " + std::to_string(max_generic_depth) + " deep");
    }
    made.generics = generics;
    return {&types_.try_emplace({&of, std::move(generics)}, std::move(made)).first->second};
}

Type Universe::library_type(const std::string& name, std::vector<Type> generics) {
    return type(find({name}, true), std::move(generics), {});
}

Type Universe::some_type(const Class& of) {
    const Type any = library_type("ANY");
    const Type loose = type(of, std::vector<Type>(of.text->generics.size(), any), {});
    std::vector<Type> generics;
    for (const FormalGeneric& generic : of.text->generics) {
        generics.push_back(generic.constraint ? Type{resolve(*generic.constraint, {loose.base, &of}).base} : any);
    }
    return type(of, std::move(generics), {});
}

const ClassType& Universe::as_ancestor(const ClassType& type, const Class& ancestor) {
    if (type.of == &ancestor) {
        return type;
    }
    const auto& parent = type.of->text->parent;
    return parent ? as_ancestor(*resolve(*parent, {&type, type.of}).base, ancestor) : *library_type("ANY").base;
}

bool Universe::conforms(const ClassType& type, const ClassType& ancestor) {
    return type.of->descends_from(*ancestor.of) &&
           std::ranges::equal(as_ancestor(type, *ancestor.of).generics, ancestor.generics,
                              [&](const Type& a, const Type& b) {
                                  return (!a.is_separate || b.is_separate) && conforms(*a.base, *b.base);
                              });
}

std::int64_t Universe::value_of(const FeatureText& constant) const {
    const auto found = overridden_.find(&constant);
    return found == overridden_.end() ? constant.value.number : found->second;
}

Type Universe::resolve_anchor(const Name& anchor, const Context& context, int depth) {
    if (depth > max_nesting) {
        throw InputError(anchor.place, "the anchor '" + anchor.text + "' depends on itself");
    }
    if (anchor.text == "current") {
        return {context.current};
    }
    if (context.routine != nullptr) {
        for (const Declaration& formal : context.routine->formals) {
            if (formal.name.text == anchor.text) {
                return resolve(formal.type, context, depth + 1);
            }
        }
    }
    const Feature& feature = context.feature(anchor.text, anchor.place);
    if (!feature.text->result) {
        throw InputError(anchor.place, "the anchor '" + anchor.text + "' is a procedure and has no type");
    }
    return resolve(*feature.text->result, {context.current, feature.written_in, feature.text}, depth + 1);
}

Type Universe::resolve_class(const TypeText& text, const Context& context, int depth) {
    const std::vector<FormalGeneric>& formals = context.written_in->text->generics;
    for (std::size_t k = 0; k < formals.size(); ++k) {
        if (formals[k].name.text == text.name.text) {
            return as_ancestor(*context.current, *context.written_in).generics[k];
        }
    }
    const Class& of = find(text.name, context.written_in->text->is_library);
    std::vector<Type> generics;
    generics.reserve(text.generics.size());
    for (const TypeText& generic : text.generics) {
        generics.push_back(resolve(generic, context, depth + 1));
    }
    return type(of, std::move(generics), text.name.place);
}

Type Universe::resolve(const TypeText& text, const Context& context, int depth) {
    Type type = text.is_anchored ? resolve_anchor(text.name, context, depth) : resolve_class(text, context, depth);
    if (text.is_separate && !type.is_basic()) {
        type.is_separate = type.is_marked = true;
    }
    return type;
}

}  // namespace graft::eiffel

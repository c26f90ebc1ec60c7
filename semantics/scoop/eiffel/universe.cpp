#include "semantics/scoop/eiffel/universe.hpp"

#include <algorithm>

#include "base/parsing/nesting.hpp"
#include "base/source.hpp"

namespace graft::eiffel {
namespace {

constexpr int max_generic_depth = 8;
// Inheritance and generics multiply what a text says.
constexpr std::size_t most_features = 1'000'000;
constexpr std::size_t most_derivations = 10'000;

/// The library class that stands for a name: all strings are one class, and so are all characters.
std::string library_name(const std::string& name) {
    static const std::map<std::string_view, std::vector<std::string_view>> synonyms{
        {"INTEGER", {"INTEGER_32"}},
        {"NATURAL", {"NATURAL_32"}},
        {"REAL_32", {"REAL"}},
        {"REAL_64", {"DOUBLE"}},
        {"CHARACTER", {"CHARACTER_8", "CHARACTER_32"}},
        {"STRING",
         {"STRING_8", "STRING_32", "READABLE_STRING_8", "READABLE_STRING_32", "READABLE_STRING_GENERAL",
          "STRING_GENERAL", "IMMUTABLE_STRING_8", "IMMUTABLE_STRING_32"}},
        {"EXCEPTION_MANAGER", {"ISE_EXCEPTION_MANAGER"}},
        {"ARGUMENTS", {"ARGUMENTS_32"}},
    };
    for (const auto& [standard, others] : synonyms) {
        if (std::ranges::find(others, name) != others.end()) {
            return std::string(standard);
        }
    }
    return name;
}

IntegerRange range_of(const Class& of) {
    const std::string& name = of.name();
    if (!of.text->is_library || (!name.starts_with("INTEGER") && !name.starts_with("NATURAL")) ||
        name == "INTEGER_INTERVAL") {
        return {};
    }
    const std::size_t size = name.find('_');
    return {size == std::string::npos ? 32 : std::stoi(name.substr(size + 1)), name.starts_with("INTEGER")};
}

}  // namespace

bool Type::is_integer() const {
    return base != nullptr && base->range.bits != 0;
}

bool Type::is(std::string_view library_class) const {
    return base != nullptr && base->of->is(library_class);
}

bool Type::is_basic() const {
    return base != nullptr && base->is_basic;
}

bool Type::is_expanded() const {
    return base != nullptr && base->is_expanded;
}

bool Type::is_missing() const {
    return base != nullptr && base->of->text->is_missing;
}

bool Type::is_unknown() const {
    return is_missing() && base->of->name() == unknown_class;
}

std::string Type::name() const {
    return base == nullptr ? "Void" : (is_separate ? "separate " : "") + base->name;
}

const Feature& Context::feature(const std::string& name, const Place& place) const {
    const Feature& written = written_in->feature(name, place);
    return current->of == written_in ? written : current->of->version_of(written);
}

Universe::Universe(std::vector<ClassText> texts, std::map<std::string, std::string> mappings)
    : texts_(std::move(texts)), mappings_(std::move(mappings)) {
    for (const ClassText& text : texts_) {
        const auto [first, is_new] = (text.is_library ? library_ : program_).emplace(text.name.text, &text);
        if (!is_new) {
            throw InputError(text.name.place,
                             "class " + text.name.text + " is also declared in " + *first->second->name.place.file);
        }
    }
}

const ClassText* Universe::declaration_of(const std::string& name, bool from_library) const {
    const auto mapping = mappings_.find(name);
    const std::string& meant = from_library || mapping == mappings_.end() ? name : mapping->second;
    if (const auto own = program_.find(meant); own != program_.end() && !from_library) {
        return own->second;
    }
    const auto shipped = library_.find(library_name(meant));
    return shipped == library_.end() ? nullptr : shipped->second;
}

std::string Universe::why_missing(const std::string& name) const {
    std::vector<std::string> names;
    add_public_keys(program_, names);
    add_public_keys(library_, names);
    return "class " + name + ", which is neither in the program nor in graft's library" + did_you_mean(name, names);
}

const Class& Universe::stand_in(const std::string& name, const Place& place) {
    return class_of(missing_.try_emplace(name, ClassText{.name = {name, place}, .is_missing = true}).first->second);
}

const Class& Universe::find(const Name& name, bool from_library) {
    if (const ClassText* text = declaration_of(name.text, from_library)) {
        return class_of(*text);
    }
    if (name.text != unknown_class && !missing_.contains(name.text)) {
        note_lack({name.place, "the " + why_missing(name.text)});
    }
    return stand_in(name.text, name.place);
}

const Class& Universe::find_declared(const Name& name) {
    if (const ClassText* text = declaration_of(name.text, false)) {
        return class_of(*text);
    }
    throw InputError(name.place, "unknown " + why_missing(name.text));
}

void Universe::note_lack(const Unsupported& lack) {
    if (!lack.construct.empty()) {
        lacks_.emplace(lack.construct, lack.place);
    }
}

const Class& Universe::class_of(const ClassText& text) {
    if (const auto known = classes_.find(&text); known != classes_.end()) {
        return known->second;
    }
    if (std::ranges::find(unfinished_, &text) != unfinished_.end() || std::ssize(unfinished_) > nesting_limit) {
        throw InputError(text.name.place, "class " + text.name.text + " inherits from itself, or through more than " +
                                              std::to_string(nesting_limit) + " classes");
    }
    unfinished_.push_back(&text);
    try {
        std::vector<const Class*> parents;
        for (const Parent& parent : text.parents) {
            parents.push_back(&find(parent.type.name, text.is_library));
        }
        if (parents.empty() && (!text.is_library || text.name.text != "ANY")) {
            parents.push_back(&find({"ANY"}, true));
        }
        Class& made = classes_[&text] = {&text, std::move(parents)};
        gather_features(made);
        check_size(made);
        unfinished_.pop_back();
        return made;
    } catch (const InputError&) {
        classes_.erase(&text);
        unfinished_.pop_back();
        throw;
    }
}

void Universe::check_size(const Class& made) {
    const Name& name = made.text->name;
    if (std::ssize(made.ancestors) - 1 > nesting_limit) {
        throw InputError(name.place, "class " + name.text + " inherits from more than " +
                                         std::to_string(nesting_limit) + " classes");
    }
    feature_count_ += made.features.size();
    if (feature_count_ > most_features) {
        throw InputError(name.place, "with those that they inherit, the classes have more than " +
                                         std::to_string(most_features) + " features");
    }
}

Type Universe::type(const Class& of, std::vector<Type> generics, const Place& place, std::vector<std::string> labels) {
    if (of.text->is_missing || of.is("TYPE")) {
        generics.clear();
    } else if (generics.size() != of.text->generics.size() && !of.is("TUPLE")) {
        throw InputError(place, "class " + of.name() + " takes " + std::to_string(of.text->generics.size()) +
                                    " generic parameter(s), not " + std::to_string(generics.size()));
    }
    ClassType made{&of, {}, of.name(), false, 0, range_of(of), labels};
    made.is_basic = made.range.bits != 0 || of.is("BOOLEAN") || of.is("CHARACTER") || of.is("REAL_32") ||
                    of.is("REAL_64") || of.is("POINTER") || of.is("TYPE");
    made.is_expanded = of.text->is_expanded;
    for (Type& generic : generics) {
        generic.is_marked = false;
        made.name +=
            (&generic == &generics.front() ? " [" : ", ") + generic.name() + (&generic == &generics.back() ? "]" : "");
        made.depth = std::max(made.depth, generic.base->depth + 1);
        made.size += generic.base->size;
        check_type_size(made.size, place);
    }
    if (made.depth > max_generic_depth) {
        throw InputError(place, "generic types nested more than " + std::to_string(max_generic_depth) + " deep");
    }
    made.generics = generics;
    const auto [entry, is_new] = types_.try_emplace({&of, std::move(generics), std::move(labels)}, std::move(made));
    if (is_new && entry->second.depth > 0 && ++derivations_ > most_derivations) {
        throw InputError(place.file ? place : of.text->name.place,
                         "the program derives more than " + std::to_string(most_derivations) + " generic types");
    }
    return {&entry->second};
}

const ClassType& Universe::expanded(const ClassType& type) {
    const auto [entry, is_new] = expanded_types_.try_emplace(&type, type);
    if (is_new) {
        entry->second.name = "expanded " + type.name;
        entry->second.is_expanded = true;
    }
    return entry->second;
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
    for (std::size_t k = 0; k < type.of->text->parents.size(); ++k) {
        if (type.of->parents[k]->descends_from(ancestor)) {
            return as_ancestor(*resolve(type.of->text->parents[k].type, {&type, type.of}).base, ancestor);
        }
    }
    return *library_type("ANY").base;
}

bool Universe::conforms(const ClassType& type, const ClassType& ancestor) {
    if (!type.of->conforms_to(*ancestor.of)) {
        return false;
    }
    // A tuple may have more items than are asked for.
    const std::vector<Type>& own = as_ancestor(type, *ancestor.of).generics;
    return own.size() >= ancestor.generics.size() &&
           std::equal(ancestor.generics.begin(), ancestor.generics.end(), own.begin(),
                      [&](const Type& wanted, const Type& given) {
                          return (!given.is_separate || wanted.is_separate) && conforms(*given.base, *wanted.base);
                      });
}

const Term& Universe::value_of(const FeatureText& constant) const {
    const auto found = overridden_.find(&constant);
    return found == overridden_.end() ? constant.value : found->second;
}

Type Universe::resolve_anchor(const Name& anchor, const Context& context) {
    if (depth_ > nesting_limit) {
        throw InputError(anchor.place, "the anchor '" + anchor.text + "' depends on itself, or on more than " +
                                           std::to_string(nesting_limit) + " others in a row");
    }
    if (anchor.text == "current") {
        return {context.current};
    }
    if (context.routine != nullptr) {
        for (const Declaration& formal : context.routine->formals) {
            if (formal.name.text == anchor.text) {
                return resolve(formal.type, context);
            }
        }
    }
    return type_of_query(*context.current, context.feature(anchor.text, anchor.place), anchor.place);
}

Type Universe::type_of_query(const ClassType& type, const Feature& feature, const Place& place) {
    if (!feature.text->result) {
        throw InputError(place, "the anchor '" + feature.name + "' is a procedure and has no type");
    }
    // An anchor may name the one before it twice, so that the work would double with each.
    if (!query_types_.contains({&type, &feature})) {
        query_types_.emplace(std::pair{&type, &feature},
                             resolve(*feature.text->result, {&type, feature.written_in, feature.text}));
    }
    return query_types_.at({&type, &feature});
}

/// `PROCEDURE [A, B]` is short for `PROCEDURE [TUPLE [A, B]]`, which older programs write `PROCEDURE [ANY, TUPLE [A,
/// B]]`.
void Universe::gather_operands(const Class& agent, std::vector<Type>& generics) {
    if (agent.is("FUNCTION") && generics.empty()) {
        return;
    }
    const auto results = generics.end() - (agent.is("FUNCTION") ? 1 : 0);
    const std::vector<Type> operands(generics.begin(), results);
    const bool is_tuple = !operands.empty() && operands.size() <= 2 && operands.back().is("TUPLE");
    const Type tuple = is_tuple ? operands.back() : library_type("TUPLE", operands);
    generics.insert(generics.erase(generics.begin(), results), tuple);
}

Type Universe::resolve_class(const TypeText& text, const Context& context) {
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
        generics.push_back(resolve(generic, context));
    }
    if (of.text->is_library && of.descends_from(find({"ROUTINE"}, true))) {
        gather_operands(of, generics);
    }
    return type(of, std::move(generics), text.name.place, text.labels);
}

Type Universe::resolve(const TypeText& text, const Context& context) {
    const Nesting nesting(depth_, text.name.place, 2 * nesting_limit);
    Type type;
    try {
        type = !text.is_anchored       ? resolve_class(text, context)
               : text.generics.empty() ? resolve_anchor(text.name, context)
                                       : resolve(text.generics.front(), context);
        for (std::size_t k = 0; text.is_anchored && k < text.labels.size(); ++k) {
            type = type_of_query(*type.base, type.base->of->feature(text.labels[k], text.name.place), text.name.place);
        }
    } catch (const Unsupported& lack) {
        note_lack(lack);
        // An entity of this type can be reached, so its class is not the unknown one, whose uses cannot.
        type = lack.construct.empty()
                   ? unknown_type()
                   : this->type(stand_in("like " + (text.labels.empty() ? text.name.text : text.labels.back()),
                                         text.name.place),
                                {}, {});
    }
    if (text.is_expanded && !type.is_basic() && !type.is_expanded()) {
        type = {&expanded(*type.base)};
    }
    if (text.is_separate && !type.is_basic() && !type.is_expanded()) {
        type.is_separate = type.is_marked = true;
    }
    return type;
}

}  // namespace graft::eiffel

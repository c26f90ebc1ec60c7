#include <algorithm>
#include <iterator>
#include <utility>

#include "semantics/scoop/eiffel/parser.hpp"

namespace graft::eiffel {
namespace {

/// Returns whether they say `once_status: global`, the older spelling of `once ("PROCESS")`.
bool skip_notes(Tokens& tokens) {
    if (!tokens.accept("note") && !tokens.accept("indexing")) {
        return false;
    }
    const auto at_value = [&] {
        const Token::Kind kind = tokens.peek().kind;
        return (kind != Token::Kind::keyword && kind != Token::Kind::end) || tokens.at("true") || tokens.at("false");
    };
    bool is_global = false;
    for (; at_value(); tokens.take()) {
        is_global = is_global || (tokens.at("once_status") && lower_case(tokens.peek(2).text) == "global");
    }
    return is_global;
}

void skip_obsolete(Tokens& tokens) {
    if (tokens.accept("obsolete")) {
        tokens.take();
    }
}

void skip_clients(Tokens& tokens) {
    if (tokens.accept("{")) {
        while (tokens.at_name() || tokens.at(",")) {
            tokens.take();
        }
        tokens.expect("}");
    }
}

std::vector<Name> parse_names(Tokens& tokens) {
    std::vector<Name> names;
    do {
        names.push_back(tokens.name("a name"));
    } while (tokens.accept(","));
    return names;
}

std::vector<Declaration> parse_declarations(Tokens& tokens) {
    std::vector<Declaration> declarations;
    for (tokens.skip_semicolons(); tokens.at_name(); tokens.skip_semicolons()) {
        std::vector<Name> names = parse_names(tokens);
        tokens.expect(":");
        const TypeText type = parse_type(tokens);
        for (Name& name : names) {
            declarations.push_back({std::move(name), type});
        }
    }
    return declarations;
}

void parse_once_keys(Tokens& tokens, FeatureText& feature) {
    using Key = FeatureText::OnceKey;
    if (!tokens.at("(") || !tokens.at(Token::Kind::string, 1)) {
        return;
    }
    do {
        tokens.take();
        const Token& key = tokens.expect(Token::Kind::string, "a key in quotes");
        const std::string word = upper_case(key.text);
        if (word != "THREAD" && word != "OBJECT" && word != "PROCESS") {
            throw InputError(key.place, R"(the key of a once routine is "THREAD", "OBJECT" or "PROCESS")");
        }
        feature.once_key = word == "OBJECT" ? Key::object : word == "PROCESS" ? Key::process : Key::thread;
    } while (tokens.at(","));
    tokens.expect(")");
}

void parse_body(Tokens& tokens, FeatureText& feature) {
    using Kind = FeatureText::Kind;
    if (tokens.accept("deferred")) {
        feature.kind = Kind::deferred;
        return;
    }
    if (tokens.accept("external")) {
        feature.kind = tokens.is_library() ? Kind::built_in : Kind::external;
        feature.value.name = tokens.expect(Token::Kind::string, "a language in quotes").text;
        if (tokens.accept("alias")) {
            tokens.expect(Token::Kind::string, "a name in quotes");
        }
        return;
    }
    if (feature.result && feature.formals.empty() && tokens.accept("attribute")) {
        feature.kind = Kind::attribute;
    } else if (tokens.accept("once")) {
        feature.kind = Kind::once;
        parse_once_keys(tokens, feature);
    } else {
        feature.kind = Kind::routine;
        tokens.expect("do");
    }
    feature.body = parse_compound(tokens);
}

/// Adds a feature that no text can name to the class that is being read, and returns its name.
std::string add_hidden_feature(Tokens& tokens, FeatureText feature, const std::string& what, const Place& place) {
    const std::string file = place.file->substr(place.file->rfind('/') + 1);
    feature.name = {what + " at " + file + ":" + std::to_string(place.line) + ":" + std::to_string(place.column),
                    place};
    return tokens.hidden_features().emplace_back(std::move(feature)).name.text;
}

void parse_routine(Tokens& tokens, FeatureText& feature) {
    skip_obsolete(tokens);
    if (skip_notes(tokens)) {
        feature.once_key = FeatureText::OnceKey::process;
    }
    if (tokens.accept("require")) {
        feature.weakens_precondition = tokens.accept("else");
        feature.precondition = parse_assertion(tokens);
    }
    if (tokens.accept("local")) {
        feature.locals = parse_declarations(tokens);
    }
    parse_body(tokens, feature);
    if (tokens.accept("ensure")) {
        tokens.accept("then");
        feature.postcondition = parse_assertion(tokens);
        while (tokens.accept("class")) {
            feature.is_instance_free = true;
            std::ranges::move(parse_assertion(tokens), std::back_inserter(feature.postcondition));
        }
    }
    if (tokens.accept("rescue")) {
        feature.rescue = parse_compound(tokens);
    }
    feature.end = tokens.place();
    tokens.expect("end");
}

/// A string constant is one object per handler, like the result of a once function.
void define_constant(FeatureText& feature, Term value) {
    feature.value = std::move(value);
    const Term::Kind kind = feature.value.kind;
    if (kind == Term::Kind::string) {
        const Place& place = feature.value.place;
        feature.kind = FeatureText::Kind::once;
        feature.is_instance_free = true;
        feature.body.push_back(
            {Instruction::Kind::assignment, place, place, {{Term::Kind::name, place, "result"}, feature.value}});
    } else if (kind == Term::Kind::integer || kind == Term::Kind::boolean || kind == Term::Kind::character ||
               kind == Term::Kind::real) {
        feature.kind = FeatureText::Kind::constant;
    } else {
        throw InputError(feature.value.place, "the value of a constant must be a literal");
    }
}

/// A `note` after an attribute is the attribute's own only if a body follows.
bool at_routine(const Tokens& tokens) {
    std::size_t ahead = 0;
    if (tokens.at("note")) {
        do {
            ++ahead;
        } while (!tokens.at(Token::Kind::keyword, ahead) && !tokens.at(Token::Kind::end, ahead));
    }
    for (const char* word : {"obsolete", "require", "local", "do", "once", "deferred", "external", "attribute"}) {
        if (tokens.at(word, ahead)) {
            return true;
        }
    }
    return false;
}

/// The operators after `alias`. Their mark `convert` is not needed: a call tries to convert its target anyway.
std::set<std::string> parse_aliases(Tokens& tokens) {
    std::set<std::string> aliases;
    while (tokens.accept("alias")) {
        aliases.insert(lower_case(tokens.expect(Token::Kind::string, "an operator in quotes").text));
        tokens.accept("convert");
    }
    return aliases;
}

void parse_signature(Tokens& tokens, FeatureText& feature) {
    if (tokens.accept("(")) {
        feature.formals = parse_declarations(tokens);
        tokens.expect(")");
    }
    if (tokens.accept(":")) {
        feature.result = parse_type(tokens);
        if (tokens.at("assign") && tokens.at(Token::Kind::word, 1)) {
            tokens.take();
            feature.assigner = tokens.take().text;
        }
    }
}

void parse_feature(Tokens& tokens, ClassText& text) {
    std::vector<std::pair<Name, std::set<std::string>>> names;
    do {
        tokens.accept("frozen");
        Name name = tokens.name("a feature name");
        names.emplace_back(std::move(name), parse_aliases(tokens));
    } while (tokens.accept(","));

    FeatureText feature{.end = names.front().first.place};
    parse_signature(tokens, feature);
    // Older programs write `is` before a routine's body and before a constant's value.
    const bool has_is = tokens.at("is") && !tokens.at(":", 1) && !tokens.at("(", 1) && !tokens.at(",", 1);
    if (has_is) {
        tokens.take();
    }
    if (feature.result && feature.formals.empty() && (has_is ? !at_routine(tokens) : tokens.accept("="))) {
        define_constant(feature, parse_term(tokens));
    } else if (at_routine(tokens) || !feature.result || !feature.formals.empty()) {
        constexpr std::size_t most_synonyms = 100;  // Each gets a copy of the text.
        if (names.size() > most_synonyms) {
            throw InputError(feature.end, "a routine has at most " + std::to_string(most_synonyms) + " names");
        }
        parse_routine(tokens, feature);
    }
    if (feature.kind == FeatureText::Kind::attribute && !feature.body.empty()) {
        FeatureText body = feature;
        body.kind = FeatureText::Kind::routine;
        feature.initialiser =
            add_hidden_feature(tokens, std::move(body), "the attribute's body", names.front().first.place);
    }
    for (auto& [name, aliases] : names) {
        feature.name = std::move(name);
        feature.aliases = std::move(aliases);
        text.features.push_back(feature);
    }
}

std::vector<Renaming> parse_renamings(Tokens& tokens) {
    std::vector<Renaming> renamings;
    for (bool more = tokens.accept("rename"); more; more = tokens.accept(",")) {
        Name from = tokens.name("a feature name");
        tokens.expect("as");
        renamings.push_back({std::move(from), tokens.name("the feature's new name"), parse_aliases(tokens)});
    }
    return renamings;
}

/// A constraint serves only to check a class that the root does not use: one that it uses has its actual generics.
/// So where there are several, or features are renamed, any feature may be called.
TypeText parse_constraints(Tokens& tokens) {
    const Place place = tokens.place();
    const bool are_several = tokens.accept("{");
    TypeText constraint;
    do {
        constraint = parse_type(tokens);
        if (!parse_renamings(tokens).empty()) {
            tokens.expect("end");
            constraint = {{unknown_class, place}};
        }
    } while (are_several && tokens.accept(","));
    if (are_several) {
        tokens.expect("}");
    }
    return are_several ? TypeText{{unknown_class, place}} : constraint;
}

void parse_formal_generics(Tokens& tokens, ClassText& text) {
    do {
        tokens.accept("frozen");
        tokens.accept("expanded");
        FormalGeneric& generic = text.generics.emplace_back(FormalGeneric{tokens.name("a formal generic"), {}});
        generic.name.text = upper_case(generic.name.text);
        if (tokens.accept("->")) {
            generic.constraint = parse_constraints(tokens);
            if (tokens.accept("create")) {
                parse_names(tokens);
                tokens.expect("end");
            }
        }
    } while (tokens.accept(","));
    tokens.expect("]");
}

void skip_exports(Tokens& tokens) {
    for (tokens.skip_semicolons(); tokens.at("{"); tokens.skip_semicolons()) {
        skip_clients(tokens);
        if (tokens.at_name()) {
            parse_names(tokens);
        }
    }
}

Parent parse_parent(Tokens& tokens, bool conforms) {
    Parent parent{parse_type(tokens), conforms};
    const std::size_t begin = tokens.position();
    parent.renamings = parse_renamings(tokens);
    if (tokens.accept("export")) {
        skip_exports(tokens);
    }
    const auto names_after = [&](const char* keyword) {
        return tokens.accept(keyword) && tokens.at_name() ? parse_names(tokens) : std::vector<Name>{};
    };
    parent.undefinitions = names_after("undefine");
    parent.redefinitions = names_after("redefine");
    parent.selections = names_after("select");
    if (tokens.position() > begin) {
        tokens.expect("end");
    } else if (tokens.at("end") && (tokens.at(Token::Kind::word, 1) || tokens.at("create", 1) ||
                                    tokens.at("feature", 1) || tokens.at("end", 1))) {
        tokens.take();
    }
    return parent;
}

void parse_parents(Tokens& tokens, ClassText& text) {
    while (tokens.accept("inherit")) {
        const bool conforms = !tokens.at("{");
        skip_clients(tokens);
        for (; tokens.at_name(); tokens.skip_semicolons()) {
            text.parents.push_back(parse_parent(tokens, conforms));
        }
    }
}

Conversion parse_conversion(Tokens& tokens) {
    Conversion conversion{tokens.name("a feature name"), tokens.accept("(")};
    if (!conversion.is_creation) {
        tokens.expect(":");
    }
    tokens.expect("{");
    do {
        conversion.types.push_back(parse_type(tokens));
    } while (tokens.accept(","));
    tokens.expect("}");
    if (conversion.is_creation) {
        tokens.expect(")");
    }
    return conversion;
}

ClassText parse_class(Tokens& tokens) {
    ClassText text{.is_library = tokens.is_library()};
    skip_notes(tokens);
    tokens.accept("frozen");
    text.is_expanded = tokens.accept("expanded");
    text.is_once = tokens.accept("once");
    text.is_deferred = tokens.accept("deferred");
    tokens.expect("class");
    text.name = tokens.name("the name of the class");
    text.name.text = upper_case(text.name.text);
    if (tokens.accept("[")) {
        parse_formal_generics(tokens, text);
    }
    skip_obsolete(tokens);
    parse_parents(tokens, text);
    while (tokens.accept("create")) {
        std::vector<Name>& creators = text.creators ? *text.creators : text.creators.emplace();
        skip_clients(tokens);
        for (Name& name : tokens.at_name() ? parse_names(tokens) : std::vector<Name>{}) {
            creators.push_back(std::move(name));
        }
    }
    for (bool more = tokens.accept("convert"); more; more = tokens.accept(",")) {
        text.conversions.push_back(parse_conversion(tokens));
    }
    while (tokens.accept("feature")) {
        skip_clients(tokens);
        for (tokens.skip_semicolons(); tokens.at_name() || tokens.at("frozen"); tokens.skip_semicolons()) {
            parse_feature(tokens, text);
        }
    }
    skip_notes(tokens);
    if (tokens.accept("invariant")) {
        text.invariant = parse_assertion(tokens);
    }
    skip_notes(tokens);
    tokens.expect("end");
    for (FeatureText& routine : std::exchange(tokens.hidden_features(), {})) {
        text.features.push_back(std::move(routine));
    }
    return text;
}

}  // namespace

std::string parse_inline_agent(Tokens& tokens) {
    const Place place = tokens.place();
    FeatureText routine;
    parse_signature(tokens, routine);
    if (!at_routine(tokens) || tokens.at("deferred") || tokens.at("attribute")) {
        tokens.expected("the body of the inline agent");
    }
    parse_routine(tokens, routine);
    return add_hidden_feature(tokens, std::move(routine), "the inline agent", place);
}

std::string parse_once_string(Tokens& tokens) {
    const Token& string = tokens.expect(Token::Kind::string, "a string after 'once'");
    FeatureText constant{.result = TypeText{{"STRING", string.place}}, .end = string.place};
    define_constant(constant, {Term::Kind::string, string.place, string.text});
    return add_hidden_feature(tokens, std::move(constant), "the once string", string.place);
}

std::vector<ClassText> parse_classes(Tokens tokens) {
    std::vector<ClassText> classes;
    do {
        classes.push_back(parse_class(tokens));
    } while (tokens.at("class") || tokens.at("class", 1) || tokens.at("class", 2) || tokens.at("note"));
    if (!tokens.at_end()) {
        tokens.expected("the end of the file after class " + classes.back().name.text);
    }
    return classes;
}

}  // namespace graft::eiffel

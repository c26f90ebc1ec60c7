#include <algorithm>
#include <iterator>
#include <utility>

#include "semantics/scoop/eiffel/parser.hpp"

namespace graft::eiffel {
namespace {

void skip_notes(Tokens& tokens) {
    if (!tokens.accept("note") && !tokens.accept("indexing")) {
        return;
    }
    const auto at_value = [&] {
        const Token::Kind kind = tokens.peek().kind;
        return (kind != Token::Kind::keyword && kind != Token::Kind::end) || tokens.at("true") || tokens.at("false");
    };
    while (at_value()) {
        tokens.take();
    }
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

void parse_body(Tokens& tokens, FeatureText& feature) {
    const Place place = tokens.place();
    if (tokens.accept("deferred")) {
        feature.kind = FeatureText::Kind::deferred;
    } else if (tokens.accept("external")) {
        if (!tokens.is_library()) {
            refuse(place, "'external'");
        }
        feature.kind = FeatureText::Kind::built_in;
        feature.value.name = tokens.take().text;
    } else if (tokens.accept("attribute")) {
        if (!tokens.at("end") || feature.precondition || !feature.result || !feature.formals.empty()) {
            refuse(place, "an attribute with a body or a contract");
        }
    } else {
        feature.kind = tokens.at("once") ? FeatureText::Kind::once : FeatureText::Kind::routine;
        if (!tokens.accept("once")) {
            tokens.expect("do");
        } else if (tokens.at("(") && tokens.at(Token::Kind::string, 1)) {
            tokens.take();
            if (lower_case(tokens.take().text) != "thread" || !tokens.accept(")")) {
                refuse(place, "'once' with a key other than \"THREAD\"");
            }
        }
        feature.body = parse_compound(tokens);
    }
}

void parse_routine(Tokens& tokens, FeatureText& feature) {
    skip_obsolete(tokens);
    skip_notes(tokens);
    if (tokens.accept("require")) {
        tokens.accept("else");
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
    tokens.refuse_if("rescue", "'rescue'");
    feature.end = tokens.place();
    tokens.expect("end");
}

/// A string constant is one object per handler, like the result of a once function.
void parse_constant(Tokens& tokens, FeatureText& feature) {
    feature.value = parse_term(tokens);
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

/// The operator after `alias`, if there is one.
std::string parse_alias(Tokens& tokens) {
    if (!tokens.accept("alias")) {
        return "";
    }
    std::string alias = lower_case(tokens.expect(Token::Kind::string, "an operator in quotes").text);
    tokens.refuse_if("alias", "several aliases of one feature");
    tokens.refuse_if("convert", "'convert'");
    return alias;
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
    std::vector<std::pair<Name, std::string>> names;
    do {
        tokens.accept("frozen");
        Name name = tokens.name("a feature name");
        names.emplace_back(std::move(name), parse_alias(tokens));
    } while (tokens.accept(","));

    FeatureText feature{.end = names.front().first.place};
    parse_signature(tokens, feature);
    // Older programs write `is` before a routine's body and before a constant's value.
    const bool has_is = tokens.at("is") && !tokens.at(":", 1) && !tokens.at("(", 1) && !tokens.at(",", 1);
    if (has_is) {
        tokens.take();
    }
    if (feature.result && feature.formals.empty() && (has_is ? !at_routine(tokens) : tokens.accept("="))) {
        parse_constant(tokens, feature);
    } else if (at_routine(tokens) || !feature.result || !feature.formals.empty()) {
        constexpr std::size_t most_synonyms = 100;  // Each gets a copy of the text.
        if (names.size() > most_synonyms) {
            throw InputError(feature.end, "a routine has at most " + std::to_string(most_synonyms) + " names");
        }
        parse_routine(tokens, feature);
    }
    for (auto& [name, alias] : names) {
        feature.name = std::move(name);
        feature.alias = std::move(alias);
        text.features.push_back(feature);
    }
}

void parse_formal_generics(Tokens& tokens, ClassText& text) {
    do {
        FormalGeneric& generic = text.generics.emplace_back(FormalGeneric{tokens.name("a formal generic"), {}});
        generic.name.text = upper_case(generic.name.text);
        if (tokens.accept("->")) {
            tokens.refuse_if("{", "several constraints on one formal generic");
            generic.constraint = parse_type(tokens);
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
    if (tokens.accept("rename")) {
        do {
            Name from = tokens.name("a feature name");
            tokens.expect("as");
            parent.renamings.push_back({std::move(from), tokens.name("the feature's new name"), parse_alias(tokens)});
        } while (tokens.accept(","));
    }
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

ClassText parse_class(Tokens& tokens) {
    ClassText text{.is_library = tokens.is_library()};
    skip_notes(tokens);
    tokens.accept("frozen");
    tokens.refuse_if("expanded", "an expanded class");
    tokens.refuse_if("once", "a once class");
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
    tokens.refuse_if("convert", "'convert'");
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
    for (FeatureText& routine : std::exchange(tokens.inline_agents(), {})) {
        text.features.push_back(std::move(routine));
    }
    return text;
}

}  // namespace

std::string parse_inline_agent(Tokens& tokens) {
    const Place place = tokens.place();
    const std::string file = place.file->substr(place.file->rfind('/') + 1);
    FeatureText routine{
        .name = {"the inline agent at " + file + ":" + std::to_string(place.line) + ":" + std::to_string(place.column),
                 place}};
    parse_signature(tokens, routine);
    if (!at_routine(tokens) || tokens.at("deferred") || tokens.at("attribute")) {
        tokens.expected("the body of the inline agent");
    }
    parse_routine(tokens, routine);
    return tokens.inline_agents().emplace_back(std::move(routine)).name.text;
}

std::vector<ClassText> parse_classes(const SourceFile& source, bool is_library) {
    Tokens tokens(source, is_library);
    std::vector<ClassText> classes;
    do {
        classes.push_back(parse_class(tokens));
    } while (tokens.at("class") || tokens.at("class", 1) || tokens.at("note"));
    if (!tokens.at_end()) {
        tokens.expected("the end of the file after class " + classes.back().name.text);
    }
    return classes;
}

}  // namespace graft::eiffel

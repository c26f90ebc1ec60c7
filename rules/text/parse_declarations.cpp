#include <charconv>

#include "rules/text/parser.hpp"
#include "rules/text/words.hpp"

namespace graft::text {
namespace {

constexpr Words<Declaration::Kind, 28> declaration_words{{{
    {"module", Declaration::Kind::module},       {"import", Declaration::Kind::import},
    {"type", Declaration::Kind::type},           {"extend", Declaration::Kind::extension},
    {"attribute", Declaration::Kind::attribute}, {"param", Declaration::Kind::param},
    {"setting", Declaration::Kind::setting},     {"path", Declaration::Kind::path},
    {"pattern", Declaration::Kind::pattern},     {"rule", Declaration::Kind::rule},
    {"condition", Declaration::Kind::rule},      {"forbidden", Declaration::Kind::rule},
    {"invariant", Declaration::Kind::rule},      {"error", Declaration::Kind::rule},
    {"function", Declaration::Kind::procedure},  {"recipe", Declaration::Kind::procedure},
    {"control", Declaration::Kind::control},     {"initial", Declaration::Kind::initial},
    {"merge", Declaration::Kind::merge},         {"start", Declaration::Kind::start},
    {"def", Declaration::Kind::function},        {"enum", Declaration::Kind::enumeration},
    {"garbage", Declaration::Kind::garbage},     {"outcome", Declaration::Kind::rule},
    {"syntax", Declaration::Kind::syntax},       {"elaborate", Declaration::Kind::elaboration},
    {"search", Declaration::Kind::search},       {"test", Declaration::Kind::test},
}}};

template <typename Integer>
Integer parse_small_integer(Cursor& in) {
    const std::string sign = std::is_signed_v<Integer> && in.accept("-") ? "-" : "";
    const Token& digits = in.expect(Token::Kind::integer, "a number");
    const std::string text = sign + digits.text;
    Integer value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) {
        throw InputError(digits.place, "this number is too large");
    }
    return value;
}

Multiplicity parse_multiplicity(Cursor& in, Multiplicity otherwise) {
    if (in.accept_on_line("?")) {
        return {0, 1};
    }
    if (in.continues("*") || in.continues("+")) {
        return {in.take().text == "+" ? 1U : 0U, std::nullopt};
    }
    if (!in.accept_on_line("[")) {
        return otherwise;
    }
    const auto lower = parse_small_integer<std::uint32_t>(in);
    Multiplicity result{lower, lower};
    if (in.accept("..")) {
        result.upper.reset();
        if (!in.accept("*")) {
            result.upper = parse_small_integer<std::uint32_t>(in);
        }
    }
    in.expect("]");
    return result;
}

/// A word that modifies the type after it, and is not itself the name of a type.
bool accept_field_modifier(Cursor& in, std::string_view word) {
    const bool bounds_incoming = in.at("in", 1) && in.at("[", 2);
    return in.at_name(NameUse::label, 1) && !in.peek(1).starts_line && !bounds_incoming && in.accept(word);
}

FieldSyntax parse_field(Cursor& in) {
    FieldSyntax field{.edge = {.place = in.place()}};
    field.edge.label = in.name("a field");
    in.expect(":");
    field.edge.is_abstract = accept_field_modifier(in, "abstract");
    field.edge.is_containment = accept_field_modifier(in, "part");
    const Place place = in.place();
    const bool is_flag = in.accept("flag");
    field.target = is_flag ? TypeSyntax{.kind = TypeSyntax::Kind::flag, .place = place} : parse_type(in);
    if (in.accept_on_line("(")) {
        for (const std::string_view after : {"..", ")"}) {
            field.range.push_back(parse_expression(in));
            in.expect(after);
        }
    }
    field.edge.outgoing = parse_multiplicity(in, is_flag ? Multiplicity{} : Multiplicity{1, 1});
    if (in.accept_on_line("in")) {
        if (!in.at("[")) {
            in.expected("a multiplicity such as [0..1]");
        }
        field.edge.incoming = parse_multiplicity(in, {});
    }
    return field;
}

void parse_names(Cursor& in, std::vector<Term>& names, std::string_view what, NameUse use) {
    do {
        names.push_back(parse_name(in, what, use));
    } while (in.accept(","));
}

void parse_type_body(Cursor& in, Declaration& type) {
    if (in.continues("extends") || in.continues("<")) {
        in.expected("':' before a supertype");
    }
    if (in.accept_on_line(":")) {
        parse_names(in, type.terms, "a supertype", NameUse::type);
    }
    if (in.at("{")) {
        in.block([&] { type.fields.push_back(parse_field(in)); }, ",");
    }
}

ParameterSyntax parse_parameter(Cursor& in) {
    ParameterSyntax parameter;
    if ((in.at("in") || in.at("out")) && in.at_name(NameUse::label, 1)) {
        parameter.direction = in.take().text == "in" ? Direction::in : Direction::out;
    }
    parameter.place = in.place();
    parameter.name = in.accept("$") ? "$" + in.name("a label variable") : in.name("a parameter", NameUse::variable);
    if (in.accept(":")) {
        parameter.type = parse_type(in);
    }
    return parameter;
}

bool parse_rule_option(Cursor& in, Declaration& declaration) {
    Rule& rule = declaration.rule;
    if (in.at(Token::Kind::string)) {
        declaration.label = parse_template(in);
    } else if (in.accept("by")) {
        declaration.owner = parse_field_chain(in);
    } else if (in.accept("prints")) {
        declaration.output = parse_template(in);
    } else if (in.accept("priority")) {
        rule.priority = parse_small_integer<int>(in);
    } else if (in.accept("injective")) {
        rule.injective = true;
    } else if (in.accept("observable")) {
        rule.is_observable = true;
    } else if (in.accept("no_dangling")) {
        rule.forbids_dangling = true;
    } else if (in.accept("anchor")) {
        do {
            declaration.anchors.push_back(in.at("$") ? parse_expression(in) : parse_field_chain(in));
        } while (in.accept(","));
    } else if (in.accept("policy")) {
        const std::optional<Policy> policy = policy_words.meaning(in.peek().text);
        if (!policy) {
            in.expected(policy_words.listing());
        }
        in.take();
        rule.policy = *policy;
    } else if (in.accept("when")) {
        in.expect("stuck");
        rule.only_when_stuck = true;
    } else {
        return false;
    }
    return true;
}

bool parse_procedure_option(Cursor& in, Declaration& declaration) {
    Procedure& procedure = declaration.procedure;
    if (in.at(Token::Kind::string) && procedure.kind == Procedure::Kind::recipe) {
        declaration.label = parse_template(in);
    } else if (in.accept("priority")) {
        procedure.priority = parse_small_integer<int>(in);
    } else if (in.accept("confluent")) {
        procedure.confluent = true;
        procedure.is_trusted = in.accept("trusted");
    } else {
        return false;
    }
    return true;
}

/// The parameters, options and body of a rule, pattern or procedure.
void parse_callable(Cursor& in, Declaration& declaration) {
    if (in.accept_on_line("(")) {
        in.list([&] { declaration.parameters.push_back(parse_parameter(in)); }, ")");
    }
    const bool is_procedure = declaration.kind == Declaration::Kind::procedure;
    for (bool more = declaration.kind != Declaration::Kind::pattern; more;) {
        more = is_procedure ? parse_procedure_option(in, declaration) : parse_rule_option(in, declaration);
    }
    declaration.has_body = in.at("{") || !declaration.is_open;
    if (!declaration.has_body) {
        return;
    }
    if (!in.at("{") && in.at(Token::Kind::word)) {
        const std::vector<std::string> options{"by",     "prints", "priority", "injective", "no_dangling",
                                               "anchor", "policy", "when",     "confluent", "observable"};
        in.expected("'{'", did_you_mean(in.peek().text, options));
    }
    if (is_procedure) {
        declaration.statement = parse_statements(in);
    } else {
        declaration.terms = parse_clauses(in);
    }
}

/// `(parameters): type = result when { clauses }`
void parse_function_case(Cursor& in, Declaration& declaration) {
    in.expect("(");
    in.list(
        [&] {
            ParameterSyntax& parameter = declaration.parameters.emplace_back(parse_parameter(in));
            if (parameter.direction || parameter.type.kind == TypeSyntax::Kind::missing) {
                throw InputError(parameter.place, "a parameter of a 'def' has a type and no direction");
            }
            parameter.direction = Direction::in;
        },
        ")");
    in.expect(":", "; a 'def' names the type of its result");
    declaration.result_type = parse_type(in);
    declaration.rule.role = Role::condition;
    declaration.has_body = in.at("=") || !declaration.is_open;
    if (declaration.has_body) {
        in.expect("=");
        declaration.result = parse_expression(in);
        if (in.accept("when")) {
            declaration.terms = parse_clauses(in);
        }
    }
}

/// `"text" { clauses }`, whose clauses are optional.
void parse_outcome(Cursor& in, Declaration& declaration) {
    declaration.label = parse_template(in);
    if (in.at("{")) {
        declaration.terms = parse_clauses(in);
    }
}

void parse_members(Cursor& in, Declaration& enumeration) {
    in.block([&] { enumeration.terms.push_back(parse_name(in, "a member", NameUse::variable)); }, ",");
    if (enumeration.terms.empty()) {
        throw InputError(enumeration.place, "an enumeration needs a member");
    }
}

void parse_declared_name(Cursor& in, Declaration& declaration) {
    using enum Declaration::Kind;
    const Declaration::Kind kind = declaration.kind;
    if (kind == control || kind == merge || kind == garbage || kind == syntax || kind == elaboration ||
        kind == search || declaration.rule.gives_outcome || (kind == start && in.at("{"))) {
        return;
    }
    if (kind == extension) {
        in.expect("type");
    }
    declaration.place = in.place();
    declaration.names_file = (kind == import || kind == test) && in.at(Token::Kind::string);
    NameUse use = kind == type || kind == extension || kind == enumeration ? NameUse::type : NameUse::label;
    use = kind == param || kind == pattern || kind == function ? NameUse::variable : use;
    declaration.name = declaration.names_file ? in.take().text : in.name("a name", use);
    while ((kind == module || kind == import) && in.accept_on_line(".")) {
        declaration.name += "." + in.name("a name");
    }
}

void parse_declared_body(Cursor& in, Declaration& declaration) {
    using enum Declaration::Kind;
    declaration.has_body = true;
    switch (declaration.kind) {
        case type:
        case extension:
            return parse_type_body(in, declaration);
        case attribute:
            in.expect(":");
            return declaration.fields.push_back({.target = parse_type(in)});
        case param:
            in.expect("=");
            return declaration.terms.push_back(parse_expression(in));
        case setting:
            in.expect("=");
            return declaration.terms.push_back(parse_name(in, "the setting's value", NameUse::label));
        case path:
            declaration.has_body = in.at("=") || !declaration.is_open;
            if (declaration.has_body) {
                in.expect("=");
                declaration.terms.push_back(parse_path(in));
            }
            return;
        case pattern:
        case rule:
        case procedure:
            return declaration.rule.gives_outcome ? parse_outcome(in, declaration) : parse_callable(in, declaration);
        case function:
            return parse_function_case(in, declaration);
        case enumeration:
            return parse_members(in, declaration);
        case garbage:
            return parse_names(in, declaration.terms, "a type", NameUse::type);
        case syntax:
        case search:
            return parse_syntax_block(in, declaration);
        case test:
            return parse_test_block(in, declaration);
        case elaboration:
        case control:
            declaration.statement = parse_statements(in);
            return;
        case merge:
            return parse_names(in, declaration.terms, "a rule or procedure", NameUse::label);
        case start:
            declaration.terms = parse_clauses(in);
            return;
        default:
            return;
    }
}

void check_modifiers(const Cursor& in, const Declaration& declaration) {
    using enum Declaration::Kind;
    const Declaration::Kind kind = declaration.kind;
    const bool is_plug_in = (kind == rule && declaration.rule.role == Role::step) || kind == procedure ||
                            kind == pattern || kind == path || kind == function;
    const bool is_replaceable =
        is_plug_in || kind == rule || kind == param || kind == control || kind == initial || kind == start;
    if (declaration.is_open && !is_plug_in) {
        in.diagnostics().error(declaration.place, "only a rule, function, recipe, pattern, path or def can be open");
    }
    if (declaration.is_override && !is_replaceable) {
        in.diagnostics().error(declaration.place, "this cannot be overridden");
    }
    if (declaration.is_abstract && kind != type) {
        in.diagnostics().error(declaration.place, "only a type can be abstract");
    }
}

Declaration parse_declaration_head(Cursor& in) {
    Declaration declaration;
    if (in.at(Token::Kind::documentation)) {
        declaration.documentation = in.take().text;
    }
    declaration.is_open = in.accept("open");
    declaration.is_override = !declaration.is_open && in.accept("override");
    declaration.is_abstract = in.accept("abstract");
    declaration.place = in.place();
    const std::string& word = in.peek().text;
    const std::optional<Declaration::Kind> kind = declaration_words.meaning(word);
    if (!kind || !in.at(Token::Kind::word)) {
        std::vector<std::string> words{"open", "override", "abstract"};
        for (const auto& entry : declaration_words.entries) {
            words.emplace_back(entry.first);
        }
        in.expected("a declaration", did_you_mean(word, words));
    }
    in.take();
    declaration.kind = *kind;
    declaration.rule.role = role_words.meaning(word).value_or(Role::step);
    if (word == "outcome") {
        declaration.name = word;
        declaration.rule = {
            .role = Role::error, .policy = Policy::ignore, .only_when_stuck = true, .gives_outcome = true};
    }
    declaration.procedure.kind = word == "recipe" ? Procedure::Kind::recipe : Procedure::Kind::function;
    check_modifiers(in, declaration);
    parse_declared_name(in, declaration);
    return declaration;
}

}  // namespace

Module parse_module(const SourceFile& source, Diagnostics& diagnostics) {
    Cursor in(source.text(), source.place(1, 1), diagnostics);
    Module result;
    in.top_level([&] {
        const std::size_t failures = in.failures();
        Declaration declaration = parse_declaration_head(in);
        parse_declared_body(in, declaration);
        declaration.has_syntax_error = in.failures() > failures;
        result.declarations.push_back(std::move(declaration));
    });
    result.unparsed_names = in.unparsed_names();
    return result;
}

}  // namespace graft::text

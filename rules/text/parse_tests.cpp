#include <algorithm>

#include "rules/text/parser.hpp"

namespace graft {
namespace text {
namespace {

std::string parse_quoted_text(Cursor& in) {
    return in.expect(Token::Kind::string, "a text in quotes").text;
}

/// `a.b`, or any text in quotes.
std::string parse_dotted_name(Cursor& in) {
    std::string name = in.at(Token::Kind::string) ? in.take().text : in.name("a name");
    while (in.accept_on_line(".")) {
        name += "." + in.name("a name");
    }
    return name;
}

/// `none`, or items between commas.
void parse_texts(Cursor& in, std::string (*item)(Cursor&), const std::function<void(std::string)>& add) {
    for (bool more = !in.accept("none"); more; more = in.accept_on_line(",")) {
        add(item(in));
    }
}

void parse_text_set(Cursor& in, std::string (*item)(Cursor&), std::set<std::string>& texts) {
    parse_texts(in, item, [&](std::string text) { texts.insert(std::move(text)); });
}

bool parse_test_input(Cursor& in, Declaration& declaration) {
    Expectation& test = *declaration.test;
    if (in.accept("start")) {
        if (in.at("{")) {
            declaration.terms = parse_clauses(in);
            declaration.has_start = true;
        } else {
            test.start = in.name("a start graph");
        }
    } else if (in.accept("program")) {
        test.program = parse_quoted_text(in);
    } else if (in.accept("source")) {
        parse_texts(in, parse_quoted_text,
                    [&](const std::string& line) { test.source = test.source.value_or("") + line + "\n"; });
    } else if (in.accept("under")) {
        parse_texts(in, parse_dotted_name, [&](std::string name) { test.semantics.push_back(std::move(name)); });
    } else if (in.accept("set")) {
        std::string name = parse_dotted_name(in);
        in.expect("=");
        const std::string sign = in.accept("-") ? "-" : "";
        test.settings.emplace_back(std::move(name), sign + in.take().text);
    } else if (in.accept("apply")) {
        declaration.applied = parse_control_statement(in);
        test.applies = true;
    } else {
        return false;
    }
    return true;
}

void parse_test_expectation(Cursor& in, Declaration& declaration) {
    Expectation& test = *declaration.test;
    if (in.accept("result")) {
        test.expects_results = true;
        if (!in.accept("none")) {
            Declaration result{.kind = Declaration::Kind::start, .place = in.place()};
            result.terms = parse_clauses(in);
            declaration.parts.push_back(std::move(result));
        }
    } else if (in.accept("errors")) {
        parse_text_set(in, parse_dotted_name, test.errors ? *test.errors : test.errors.emplace());
    } else if (in.accept("outcomes")) {
        parse_text_set(in, parse_quoted_text, test.outcomes ? *test.outcomes : test.outcomes.emplace());
    } else if (in.accept("allows")) {
        parse_text_set(in, parse_quoted_text, test.allowed_outcomes);
    } else if (in.accept("forbids")) {
        parse_text_set(in, parse_quoted_text, test.forbidden_outcomes);
    } else if (in.accept("states")) {
        test.states = in.expect(Token::Kind::integer, "a number").number();
    } else {
        in.expected("start, program, source, under, set, apply, result, errors, outcomes, allows, forbids or states");
    }
}

}  // namespace

void parse_test_block(Cursor& in, Declaration& declaration) {
    declaration.test = std::make_shared<Expectation>(Expectation{.name = declaration.name, .place = declaration.place});
    const std::size_t failures = in.failures();
    in.block([&] {
        if (!parse_test_input(in, declaration)) {
            parse_test_expectation(in, declaration);
        }
    });
    const Expectation& test = *declaration.test;
    const auto require = [&](bool holds, const std::string& message) {
        if (!holds && in.failures() == failures) {
            in.diagnostics().error(declaration.place, message);
        }
    };
    const bool has_program = !test.program.empty() || test.source;
    require(!(has_program && declaration.has_start) && (test.start.empty() || !(test.source || declaration.has_start)),
            "a test has one start graph or one program");
    require(!has_program || !(declaration.applied || test.expects_results),
            "'apply' and 'result' are for start graphs, not programs");
    require(test.expects_results || test.errors || test.outcomes || test.states || !test.allowed_outcomes.empty() ||
                !test.forbidden_outcomes.empty(),
            "this test expects nothing; give it a result, errors, outcomes or a number of states");
}

}  // namespace text

std::vector<Expectation> read_expectations(const SourceFile& source) {
    Diagnostics diagnostics(most_text_errors);
    diagnostics.add_source(source);
    std::vector<Expectation> tests;
    for (const text::Declaration& declaration : text::parse_module(source, diagnostics).declarations) {
        if (declaration.kind == text::Declaration::Kind::test) {
            if (std::ranges::count(tests, declaration.name, &Expectation::name) != 0) {
                diagnostics.error(declaration.place, "there is already a test named '" + declaration.name + "'");
            }
            tests.push_back(*declaration.test);
        }
    }
    diagnostics.throw_if_any();
    return tests;
}

}  // namespace graft

#include <fmt/core.h>

#include <boost/algorithm/string/join.hpp>

#include "gxl/write/expressions.hpp"
#include "gxl/write/names.hpp"
#include "gxl/write/notation.hpp"
#include "gxl/write/stages.hpp"
#include "gxl/write/traversal.hpp"

namespace graft::gps_writer {
namespace {

class ProcedurePrinter {
public:
    explicit ProcedurePrinter(const Procedure& procedure) : procedure_(procedure) {
        Identifiers identifiers;
        for (const Variable& variable : procedure.variables) {
            names_.push_back(identifiers.fresh(variable.name));
        }
    }

    std::string declaration() {
        const bool is_recipe = procedure_.kind == Procedure::Kind::recipe;
        std::vector<std::string> parameters;
        for (const Parameter& parameter : procedure_.parameters) {
            parameters.push_back((parameter.direction == Direction::out ? "out " : "") + typed(parameter.variable));
        }
        line(fmt::format(
            "{} {}({}){} {{", is_recipe ? "recipe" : "function", procedure_.name, boost::join(parameters, ", "),
            is_recipe && procedure_.priority != 0 ? fmt::format(" priority {}", procedure_.priority) : ""));
        ++depth_;
        return body() + "}\n\n";
    }

    std::string body() {
        for (VariableId variable = 0; variable < names_.size(); ++variable) {
            if (!holds(procedure_.parameters, variable, &Parameter::variable)) {
                line(typed(variable) + ';');
            }
        }
        if (does_nothing(procedure_.body)) {
            line("{}");
        }
        print(procedure_.body);
        return std::move(text_);
    }

private:
    void line(const std::string& text) { text_ += std::string(4 * depth_, ' ') + text + '\n'; }

    [[nodiscard]] std::string typed(VariableId id) const {
        const Variable& variable = procedure_.variables[id];
        return (variable.kind == Variable::Kind::node ? "node" : sort_keyword(variable.sort)) + ' ' + names_[id];
    }

    /// Prints `opening`, then the statement one level deeper.
    void part(const std::string& opening, const Statement& statement) {
        line(opening);
        ++depth_;
        print(statement);
        --depth_;
    }

    void block(const std::string& opening, const Statement& statement) {
        part(opening + " {", statement);
        line("}");
    }

    void two_blocks(const std::string& opening, const Statement& first, const Statement& otherwise) {
        part(opening + " {", first);
        if (!does_nothing(otherwise)) {
            part("} else {", otherwise);
        }
        line("}");
    }

    void print(const Statement& statement) {
        const std::vector<Statement>& children = statement.children;
        switch (statement.kind) {
            case StatementKind::sequence:
                std::ranges::for_each(children, [&](const Statement& child) { print(child); });
                return;
            case StatementKind::call:
                return line(call_text(statement) + ';');
            case StatementKind::group:
            case StatementKind::choice:
                return print_choice(children);
            case StatementKind::try_else:
                return two_blocks("try", children[0], children[1]);
            case StatementKind::if_else:
            case StatementKind::while_do:
            case StatementKind::until_do:
                return print_conditional(statement);
            case StatementKind::alap:
                return block("alap", children[0]);
            case StatementKind::star:
                return line('(' + condition_text(children[0]) + ")*;");
            case StatementKind::atomic:
                part("<", children[0]);
                return line(">");
            case StatementKind::halt:
                return line("halt");
        }
    }

    void print_choice(const std::vector<Statement>& options) {
        if (options.size() < 2) {
            return options.empty() ? line("halt") : print(options.front());
        }
        for (const Statement& option : options) {
            part(&option == &options.front() ? "choice {" : "} or {", option);
        }
        line("}");
    }

    [[nodiscard]] std::string condition_text(const Statement& condition) const {
        if (condition.kind == StatementKind::call) {
            return call_text(condition);
        }
        std::vector<std::string> options;
        for (const Statement& option : condition.children) {
            options.push_back(condition_text(option));
        }
        return does_nothing(condition) ? "true" : boost::join(options, " | ");
    }

    void print_conditional(const Statement& statement) {
        const std::vector<Statement>& children = statement.children;
        const std::string condition = " (" + condition_text(children[0]) + ')';
        if (statement.kind == StatementKind::if_else) {
            two_blocks("if" + condition, children[1], children[2]);
        } else {
            block((statement.kind == StatementKind::while_do ? "while" : "until") + condition, children[1]);
        }
    }

    [[nodiscard]] std::string call_text(const Statement& statement) const {
        if (statement.steps != Statement::Steps::all) {
            throw Inexpressible("a call that is restricted to merged or unmerged steps");
        }
        std::vector<std::string> arguments;
        for (const auto& [kind, value] : statement.arguments) {
            arguments.push_back(
                kind == Argument::Kind::ignored ? "_" : (kind == Argument::Kind::out ? "out " : "") + term(value));
        }
        return statement.callee + (arguments.empty() ? "" : '(' + boost::join(arguments, ", ") + ')');
    }

    [[nodiscard]] std::string term(const Expression& written) const {
        const Expression expression =
            written.kind == Expression::Kind::operation ? with_known_operator(written, procedure_.variables) : written;
        if (expression.kind != Expression::Kind::operation) {
            return is_variable(expression) ? names_[expression.variable] : literal_text(expression.constant);
        }
        // GROOVE 7.5.3 parses such an argument, but crashes when it runs the call.
        if (mentions(expression, [](VariableId) { return true; })) {
            throw Inexpressible("an argument that is computed from a variable");
        }
        std::vector<std::string> operands;
        for (const Expression& operand : expression.operands) {
            operands.push_back(term(operand));
        }
        // `or` is a keyword here.
        return expression.op == Operator::logical_or
                   ? fmt::format("not(and(not({}), not({})))", operands[0], operands[1])
                   : fmt::format("{}({})", operator_name(expression.op), boost::join(operands, ", "));
    }

    const Procedure& procedure_;
    std::vector<std::string> names_;
    std::string text_;
    std::size_t depth_ = 0;
};

}  // namespace

std::string procedure_text(const Procedure& procedure) {
    return ProcedurePrinter(procedure).declaration();
}

std::string main_text(const Procedure& main) {
    return ProcedurePrinter(main).body();
}

}  // namespace graft::gps_writer

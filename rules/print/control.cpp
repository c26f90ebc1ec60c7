#include <algorithm>

#include "rules/print/expressions.hpp"
#include "rules/print/layout.hpp"
#include "rules/print/print.hpp"
#include "rules/text/names.hpp"
#include "rules/text/words.hpp"

namespace graft::print {
namespace {

/// The statements that make up a sequence or choice, however it is nested.
void flatten(const Statement& statement, Statement::Kind kind, std::vector<const Statement*>& parts) {
    const bool is_wrapper = statement.children.size() == 1 &&
                            (statement.kind == Statement::Kind::sequence || statement.kind == Statement::Kind::choice);
    if (statement.kind != kind && !is_wrapper) {
        return parts.push_back(&statement);
    }
    for (const Statement& child : statement.children) {
        flatten(child, kind, parts);
    }
}

std::vector<const Statement*> parts_of(const Statement& statement, Statement::Kind kind) {
    std::vector<const Statement*> parts;
    flatten(statement, kind, parts);
    return parts;
}

class ProcedurePrinter {
public:
    ProcedurePrinter(const Procedure& procedure, const Statement& default_group)
        : procedure_(procedure), default_group_(default_group) {
        Names names;
        for (const Variable& variable : procedure.variables) {
            const bool keeps_name = !variable.name.empty() && names.claim(variable.name);
            names_.push_back(
                text::spell(keeps_name ? variable.name : names.after(variable.name), text::NameUse::variable));
        }
    }

    [[nodiscard]] std::string head() const {
        Items parameters;
        for (const Parameter& parameter : procedure_.parameters) {
            parameters.push_back((parameter.direction == Direction::out ? "out " : "") + names_[parameter.variable] +
                                 ": " + type_text(procedure_.variables[parameter.variable]));
        }
        return (procedure_.kind == Procedure::Kind::recipe ? "recipe " : "function ") + text::spell(procedure_.name) +
               (parameters.empty() ? "" : "(" + joined(parameters, ", ") + ")") +
               (procedure_.label.empty()
                    ? ""
                    : " " + template_text(procedure_.label, [&](VariableId id, bool) { return names_[id]; })) +
               (procedure_.priority == 0 ? "" : " priority " + std::to_string(procedure_.priority)) +
               (procedure_.confluent ? " confluent" : "") + (procedure_.is_trusted ? " trusted" : "");
    }

    [[nodiscard]] std::string block(const Statement& statement) const {
        Items items;
        for (const Statement* part : parts_of(statement, Statement::Kind::sequence)) {
            items.push_back(choice(*part));
        }
        return braced(items);
    }

private:
    [[nodiscard]] std::string choice(const Statement& statement) const {
        constexpr std::size_t widest_line = 90;
        Items options;
        for (const Statement* option : parts_of(statement, Statement::Kind::choice)) {
            // An `else` could otherwise seem to belong to the whole choice.
            const bool stands_alone = option == &statement || (option->kind != Statement::Kind::if_else &&
                                                               option->kind != Statement::Kind::try_else);
            options.push_back(stands_alone ? single(*option) : block(*option));
        }
        const std::string line = joined(options, " or ");
        return options.empty() ? "halt" : (line.size() <= widest_line ? line : joined(options, "\nor "));
    }

    [[nodiscard]] std::string call_text(const Statement& statement) const {
        Items arguments;
        for (const Argument& argument : statement.arguments) {
            arguments.emplace_back(argument.kind == Argument::Kind::out ? "out " : "");
            arguments.back() += argument.kind == Argument::Kind::ignored
                                    ? "_"
                                    : expression_text(argument.value, [&](VariableId id, bool) { return names_[id]; });
        }
        const std::string steps = statement.steps == Statement::Steps::merged ? "merged " : "unmerged ";
        return (statement.steps == Statement::Steps::all ? "" : steps) +
               text::spell(statement.callee, text::NameUse::action) +
               (arguments.empty() ? "" : "(" + joined(arguments, ", ") + ")");
    }

    [[nodiscard]] std::string group_text(const Statement& statement) const {
        const auto calls = [&](const Statement& whole) {
            Items items;
            for (const Statement& child : whole.children) {
                items.push_back(call_text(child));
            }
            return items;
        };
        const Items members = calls(statement);
        const bool is_default = members.size() == default_group_.children.size() && members == calls(default_group_);
        return is_default ? "any" : "any " + braced(members, ", ");
    }

    [[nodiscard]] std::string condition(const Statement& statement) const {
        const std::vector<const Statement*> steps = parts_of(statement, Statement::Kind::sequence);
        const auto is_call = [](const Statement* option) { return option->kind == Statement::Kind::call; };
        const bool is_plain =
            steps.size() == 1 && std::ranges::all_of(parts_of(*steps[0], Statement::Kind::choice), is_call);
        return is_plain ? choice(*steps[0]) : block(statement);
    }

    [[nodiscard]] std::string single(const Statement& statement) const {
        using enum Statement::Kind;
        if (statement.kind == sequence) {
            return parts_of(statement, sequence).empty() ? "skip" : block(statement);
        }
        if (statement.kind == halt) {
            return "halt";
        }
        if (statement.kind == Statement::Kind::call || statement.kind == Statement::Kind::group) {
            return statement.kind == Statement::Kind::call ? call_text(statement) : group_text(statement);
        }
        const bool has_condition =
            statement.kind == if_else || statement.kind == while_do || statement.kind == until_do;
        std::string text = text::compound_words.word(statement.kind) + " ";
        text += has_condition ? condition(statement.children.front()) + " " : "";
        text += block(statement.children[has_condition ? 1 : 0]);
        if ((statement.kind == if_else || statement.kind == try_else) &&
            !parts_of(statement.children.back(), sequence).empty()) {
            text += " else " + block(statement.children.back());
        }
        return text;
    }

    const Procedure& procedure_;
    const Statement& default_group_;
    Items names_;
};

}  // namespace

std::string procedure_text(const Procedure& procedure, const Statement& default_group) {
    const ProcedurePrinter printer(procedure, default_group);
    return documentation_text(procedure.documentation) + printer.head() + " " + printer.block(procedure.body);
}

std::string main_text(const Procedure& main, const Statement& default_group) {
    return documentation_text(main.documentation) + "control " + ProcedurePrinter(main, default_group).block(main.body);
}

}  // namespace graft::print

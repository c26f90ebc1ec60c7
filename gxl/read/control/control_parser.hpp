#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/parsing/token.hpp"
#include "base/source.hpp"
#include "rules/model/control.hpp"

namespace graft::groove {

/// The type of a control variable: a sort, or else `node`.
using ControlType = std::optional<Sort>;

struct ControlName {
    std::string name;
    Place place;
};

/// A statement as it is written.
struct ControlStatement {
    Statement::Kind kind = Statement::Kind::sequence;
    std::vector<ControlStatement> children;
    bool is_block = false;  ///< Declarations inside it end with it.

    std::string callee;                                 ///< A qualified name; it may end in `any` or `other`.
    bool is_group = false;                              ///< It does, and not in back quotes.
    std::optional<std::vector<ControlName>> arguments;  ///< The text of each.
    std::vector<ControlName> targets;                   ///< What is declared, or assigned with `:=`.
    std::optional<ControlType> declares;
    Place place;
};

struct ControlParameter {
    ControlName name;
    ControlType type;
    Direction direction = Direction::in;
};

struct ControlProcedure {
    ControlName name;
    Procedure::Kind kind = Procedure::Kind::function;
    std::vector<ControlParameter> parameters;
    int priority = 0;
    ControlStatement body;
};

struct ControlProgram {
    std::string name;
    std::string package;  ///< With its last dot; empty at the top.
    std::vector<ControlName> imports;
    std::vector<ControlProcedure> procedures;
    ControlStatement main;
};

/// Parses the control program of that qualified name. Throws `InputError` with its syntax errors.
ControlProgram parse_control(const SourceFile& file, const std::string& name);

/// The part of a qualified name up to and including its last dot.
inline std::string package_of(const std::string& name) {
    return name.substr(0, name.rfind('.') + 1);
}

/// The tokens of a control program, which refer to its text. A string keeps its quotes. Throws `InputError`.
std::vector<Token> control_tokens(const SourceFile& file);

}  // namespace graft::groove

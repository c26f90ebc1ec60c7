#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/source.hpp"

/// A `.is` file before its loops are unrolled. The source must outlive the tree.
namespace graft::interaction::syntax {

struct Operation {
    // clang-format off
    enum class Kind : std::uint8_t {
        number, variable, add, subtract, multiply, divide, modulo,
        equal, not_equal, less, less_equal, greater, greater_equal,
    };
    // clang-format on

    Kind kind = Kind::number;
    /// A number's value, or a variable's position among the parameters and then the enclosing loops.
    std::int64_t operand = 0;
    Place place;
};

/// In postfix order, so that a long sum is not a deep tree.
using Formula = std::vector<Operation>;

struct Name {
    std::string_view stem;
    std::vector<Formula> indices;
    Place place;
};

struct Item {
    // clang-format off
    enum class Kind : std::uint8_t {
        loop, choice, component, interaction, member, port, action, protocol, init, move,
    };
    // clang-format on

    Kind kind = Kind::loop;
    Place place;
    std::vector<Name> names;        ///< In the order written.
    std::vector<Formula> formulas;  ///< A loop's bounds, or a choice's condition.
    std::vector<Item> body;
    std::vector<Item> otherwise;
};

struct Constant {
    std::string_view name;
    Formula value;
};

struct File {
    std::vector<Constant> parameters;
    std::vector<Item> items;
};

/// Throws `InputError` at the first mistake.
File parse(const SourceFile& source);

}  // namespace graft::interaction::syntax

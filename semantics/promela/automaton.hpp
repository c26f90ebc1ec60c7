// A proctype as a state machine: its control points, and the statements that each offers.

#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/promela/program.hpp"

namespace graft::promela {

using PointId = std::size_t;

struct Move {
    const Statement* statement = nullptr;  ///< A jump here, or the end of an `if` or `do`, does nothing.
    PointId target = 0;
    bool stays_alone = false;  ///< It stays inside an `atomic` or `d_step`.
    /// The earlier moves of its point that take precedence: it is an `else`, in a `d_step`, or has an escape.
    std::vector<std::size_t> blockers;
    std::vector<std::string> labels;  ///< Those passed on the way from the point to the statement.
};

struct Point {
    std::vector<Move> moves;
    std::set<std::string> labels;
    bool is_closing_brace = false;
    bool is_in_d_step = false;
    int entries = 0;      ///< The moves that lead here.
    int spin_number = 0;  ///< What `pc_value` gives.
    Place place;

    /// Whether it offers a statement that is always executable, which an `else` also counts as.
    [[nodiscard]] bool has_unconditional_move() const;
    [[nodiscard]] bool is_valid_end() const { return is_closing_brace || has_label_starting("end"); }
    [[nodiscard]] bool has_label_starting(std::string_view prefix) const;
};

/// The points that the text of the body can reach; the first is the start. It refers to the body's statements.
using Automaton = std::vector<Point>;

/// Like `automata_of`, it throws `InputError` for a bad jump.
Automaton automaton_of(const Proctype& claim);

/// One for each proctype.
std::vector<Automaton> automata_of(const Program& program);

}  // namespace graft::promela

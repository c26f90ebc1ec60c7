#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/explore.hpp"

namespace graft {

struct StateMarks {
    bool is_initial = false;
    bool is_open = false;  ///< Its transitions are not all known.
    bool is_final = false;
    bool is_result = false;
    std::span<const std::string_view> errors;
};

/// The labels of the loops by which GXL and `.aut` files mark states. An empty one is left out.
struct MarkLabels {
    std::string initial;
    std::string open;
    std::string final;
    std::string result;
    std::string error;           ///< The error's name is appended.
    std::string number;          ///< Each `#` stands for the state's number.
    std::string silent = "tau";  ///< How a `.aut` file spells the label `tau`.
};

/// Writes a state space as it is found. A transition may name states that are yet to come.
class StateSpaceWriter {
public:
    virtual ~StateSpaceWriter() = default;

    virtual void state(StateNumber number, const StateMarks& marks) = 0;
    virtual void transition(StateNumber source, std::string_view label, StateNumber target) = 0;
    virtual void finish() = 0;
};

/// GROOVE's format, in GROOVE's layout of lines.
std::unique_ptr<StateSpaceWriter> gxl_writer(std::ostream& out, std::string_view name, MarkLabels labels);

enum class AutQuotes : std::uint8_t {
    always,         ///< What every reader accepts. A double quote within a label becomes a single one.
    around_commas,  ///< As GROOVE writes.
};

/// The Aldebaran format. It has one initial state, so several get a common root with a step `start` to each.
/// The file is read back at the end, as the counts come first.
std::unique_ptr<StateSpaceWriter> aut_writer(std::iostream& file, MarkLabels labels, AutQuotes quotes);

std::unique_ptr<StateSpaceWriter> dot_writer(std::ostream& out, std::string_view name);

}  // namespace graft

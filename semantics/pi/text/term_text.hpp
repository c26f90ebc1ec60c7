#pragma once

#include <optional>
#include <string>
#include <vector>

#include "semantics/pi/program.hpp"

namespace graft::pi {

/// A term in PiET's syntax, with `$N` for each name. The first names are the term's free slots.
struct TermText {
    std::string text;                    ///< A long one ends in `...`.
    std::vector<std::string> spellings;  ///< What the source calls each name.
};

TermText text_of(const Program& program, TermId term);

/// The one sum or replication that an agent is, if it is one.
std::optional<Part> sole_part(const Program& program, const Agent& agent);

/// That part's term as a call of the agent. Nothing if the agent has a parameter that it does not use.
std::optional<TermText> text_as_call(const Program& program, const std::string& agent);

}  // namespace graft::pi

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/explore.hpp"

namespace graft {

struct TraceLine {
    std::size_t step = 0;  ///< The transition, counted from 1. A step may have several lines.
    std::string who;       ///< The process that moves, if the semantics has processes.
    std::string where;     ///< Its place in the source, if there is one.
    std::string what;
};

/// A finding in the terms of the user's language.
struct Narration {
    std::vector<TraceLine> lines;
    std::string explanation;  ///< What is wrong in the last state: any number of lines, with no final line end.
    std::string place;        ///< Where in the source, if at one place.
    std::vector<Binding> bindings;
};

/// A finding in the terms of its rules, for a grammar that has no language of its own.
Narration narrate(const Finding& finding);
/// Appends the lines by which that tells one step.
void add_lines(const Step& step, std::size_t number, std::vector<TraceLine>& lines);

/// `p = Phil#1, meals = 3`
std::string to_string(const std::vector<Binding>& bindings);

}  // namespace graft

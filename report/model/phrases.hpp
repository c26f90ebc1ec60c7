#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/model/report.hpp"

/// The pieces that the text reports share.
namespace graft::phrases {

/// `1 state`, `2 states`
std::string counted(std::uint64_t count, std::string_view noun);

/// `a`, `a and b`, `a, b and c`
std::string listed(const std::vector<std::string>& names, std::string_view conjunction = "and");

/// The numbered steps, then what is wrong at their end.
std::string trace(const Narration& narration, bool whole = false);

/// The rest of the line that announces an error, and its trace.
std::string shortest_trace(const Narration& narration);

/// One line for each item.
std::string notes(std::string_view heading, const std::vector<std::string>& items);

/// What was left unchecked, assumed, warned of and written.
std::string small_print(const Run& run, const ReportContext& context);

std::string statistics(const Exploration& exploration, const Costs& costs);

}  // namespace graft::phrases

#pragma once

#include <set>

#include "report/html/page.hpp"
#include "report/json/json_parts.hpp"

/// The data that the page's scripts read. A budget is a rough number of bytes.
namespace graft::html {

/// The scripts and styles, with `data_mark` where the data goes.
std::string_view page_template();
inline constexpr std::string_view data_mark = "@DATA@";

/// With an ellipsis in place of all that is beyond `most` bytes.
std::string shortened(std::string_view text, std::size_t most = 300);

/// Adds the names of the rules that it mentions to `rules`.
Json playback_json(const ShownModel& model, const ShownRun& run, const Limits& limits, std::size_t budget,
                   std::set<std::string>& rules);

/// Null unless the state space is small enough to draw.
Json space_json(const ShownModel& model, const Limits& limits, std::size_t budget);
Json space_json(const Lts& lts);

/// States per depth, and transitions per rule. Adds the names of the rules that it lists to `rules`.
Json profile_json(const ShownModel& model, std::set<std::string>& rules);

}  // namespace graft::html

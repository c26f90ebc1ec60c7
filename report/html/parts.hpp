#pragma once

#include <set>

#include "report/html/page.hpp"
#include "report/model/builder.hpp"

/// The data that the page's scripts read. A budget is a rough number of bytes.
namespace graft::html {

/// What all parts of one page are made with.
struct PageScope {
    const std::vector<LanguagePage>& languages;
    Limits limits;  ///< For replaying runs.
};

/// With an ellipsis in place of all that is beyond `most` bytes.
std::string shortened(std::string_view text, std::size_t most = 300);

/// Adds the names of the rules that it mentions to `rules`.
Json playback_json(const ShownModel& model, const ShownRun& run, const PageScope& scope, std::size_t budget,
                   std::set<std::string>& rules);

Json space_json(const ShownModel& model, const StateSample& sample, const PageScope& scope, std::size_t budget);
/// Null unless it is small enough to draw.
Json space_json(const Lts& lts);

/// States per depth, and transitions per rule. Adds the names of the rules that it lists to `rules`.
Json profile_json(const ShownModel& model, std::set<std::string>& rules);

}  // namespace graft::html

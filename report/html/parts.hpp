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

/// Each frame takes time in the size of the whole graph, so a part of the page reads at most so many nodes and edges.
inline constexpr std::size_t most_elements_read = 5'000'000;

/// The page for some data.
std::string page_text(const Json& data, const std::vector<LanguagePage>& languages);

Json match_json(const Application& application);
Json line_json(const TraceLine& line);

/// A model with one run, of which only the last step has its matches, its rules and the states around it. Nothing is
/// replayed for it, so a long run costs little more than a short one.
Json live_model_json(const ShownModel& model, const HostGraph& graph_before,
                     const std::vector<LanguagePage>& languages);
Json live_playback_json(const ShownModel& model, const HostGraph& graph_before,
                        const std::vector<LanguagePage>& languages, std::set<std::string>& rules);

/// A match lists only named variables, and GROOVE's rules seldom name theirs. This gives such rules names for their
/// nodes, and takes the runs again. Empty if there is no need, or if the runs do not come out the same.
std::optional<ShownModel> with_named_nodes(const ShownModel& model, const Limits& limits);

/// Adds the names of the rules that it mentions to `rules`.
Json playback_json(const ShownModel& model, const ShownRun& run, const PageScope& scope, std::size_t budget,
                   std::set<std::string>& rules);

Json space_json(const ShownModel& model, const StateSample& sample, const PageScope& scope, std::size_t budget,
                std::set<std::string>& rules);
/// Null unless it is small enough to draw.
Json space_json(const Lts& lts);

/// States per depth, and transitions per rule. Adds the names of the rules that it lists to `rules`.
Json profile_json(const ShownModel& model, std::set<std::string>& rules);

}  // namespace graft::html

#include "report/model/critical_pair.hpp"

#include <sstream>

#include "report/model/builder.hpp"
#include "report/text/graph_text.hpp"
#include "rules/print/print.hpp"

namespace graft {
namespace {

/// Deletions and then creations, as a rule writes them.
std::vector<std::string> changes_between(const HostGraph& before, const HostGraph& after) {
    std::vector<std::string> changes;
    std::istringstream lines(change_text(before, after));
    for (std::string line; std::getline(lines >> std::ws, line);) {
        changes.push_back(line);
    }
    return changes;
}

std::string listed_changes(const std::vector<std::string>& changes) {
    return changes.empty() ? "no change" : fmt::format("{}", fmt::join(changes, "; "));
}

void add_pair(ReportBuilder& report, const CriticalPair& pair, Json& json) {
    const auto& [first, second] = pair.sides;
    const bool are_alike = first.action == second.action;
    const std::array<std::string, 2> names{(are_alike ? "the first " : "") + first.action,
                                           (are_alike ? "the second " : "") + second.action};
    const bool has_results = !first.disables_other && !second.disables_other;
    const std::string cause = has_results                                     ? "their two orders end differently"
                              : first.disables_other && second.disables_other ? "each disables the other"
                              : first.disables_other                          ? names[0] + " disables " + names[1]
                                                                              : names[1] + " disables " + names[0];
    report.say("{} and {} do not commute: {}.", first.action, second.action, cause);
    report.blank_line();
    report.say("The smallest graph that shows it{}:", pair.is_from_search ? ", cut out of a reachable state" : "");
    std::string graph = print::start_text(pair.graph);
    json.update({{"cause", cause}, {"graph", graph}, {"steps", Json::array()}});
    report.say("{}", graph);
    for (std::size_t index = 0; index < 2; ++index) {
        const CriticalPair::Side& side = pair.sides.at(index);
        const std::vector<std::string> changes = changes_between(pair.graph, side.after);
        Json& step = json["steps"].emplace_back(Json{{"action", side.action},
                                                     {"bindings", bindings_json(side.match.bindings)},
                                                     {"changes", changes},
                                                     {"disables_other", side.disables_other}});
        report.blank_line();
        report.say("{}{}{}", side.action, side.match.bindings.empty() ? "" : ", with ", to_string(side.match.bindings));
        report.say("  does: {}", listed_changes(changes));
        if (side.disables_other) {
            report.say("  and then {} does not apply", names.at(1 - index));
        } else {
            const std::vector<std::string> both = changes_between(pair.graph, side.after_both);
            step["changes_of_both"] = both;
            report.say("  with {} after it: {}", names.at(1 - index), listed_changes(both));
        }
    }
}

}  // namespace

Report report_of(const Interference& interference, const ReportContext& context) {
    ReportBuilder report(context);
    const auto& [left, right] = interference.actions;
    const bool is_known = interference.pair || interference.are_disjoint;
    Json json{{"input", context.input},
              {"subject", left},
              {"against", right},
              {"commute", is_known ? Json(interference.are_disjoint) : Json()}};
    if (interference.pair) {
        add_pair(report, *interference.pair, json);
    } else if (interference.are_disjoint) {
        report.say("{} and {} commute: neither changes a label or a type of node that the other uses.", left, right);
    } else {
        report.say("{} and {} commute on {} of their patterns and on {}. That is no proof.", left, right,
                   phrases::counted(interference.overlaps, "overlap"),
                   phrases::counted(interference.states, "reachable state"));
    }
    return report.finish(interference.pair ? Verdict::finding
                         : is_known        ? Verdict::clean
                                           : Verdict::unknown,
                         std::move(json));
}

}  // namespace graft

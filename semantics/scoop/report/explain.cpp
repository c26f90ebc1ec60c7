#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <deque>
#include <map>

#include "semantics/scoop/report/configuration.hpp"

namespace graft::scoop {
namespace {

constexpr int most_calls_shown = 12;

std::string where_is(const Configuration& state, const std::string& handler) {
    return state.has(handler, "top") ? " at " + state.place(state.get(handler, {"top"})) : "";
}

std::string sorted_lines(std::vector<std::string> lines) {
    std::ranges::sort(lines);
    return boost::join(lines, "\n");
}

}  // namespace

std::vector<Wait> waits_of(const Configuration& state, const std::string& handler) {
    std::vector<Wait> waits;
    const auto add = [&](const std::string& other, const std::string& phrase) {
        waits.push_back({other, phrase + state.name(other)});
    };
    for (const std::string& request : state.of_type("Request")) {
        if (state.has(handler, "top") && state.get(request, {"caller"}) == state.get(handler, {"top"})) {
            add(state.get(request, {"current", "handler"}),
                "waits for the reply to '" + state.get(request, {"routine", "name"}) + "' from ");
        }
    }
    for (const std::string& wanted : state.all(handler, "wants")) {
        const std::string owner = state.get(wanted, {"locked_by"});
        if (!owner.empty()) {
            add(owner, owner == wanted ? "waits for the end of the creation of "
                                       : "waits for " + state.name(wanted) + ", held by ");
        }
    }
    for (const std::string& region : state.all(handler, "wants_region")) {
        if (const std::string holder = state.get(region, {"region_holder"}); !holder.empty()) {
            add(holder, holder == region ? "waits for the end of the creation of "
                                         : "waits for the passive region " + state.name(region) + ", held by ");
        }
    }
    if (const std::string at = state.get(handler, {"top", "at"}); state.type(at) == "IfFirstKeyedCall") {
        for (const std::string& result : state.of_type("ProcessResult")) {
            if (state.get(result, {"result_of"}) == state.get(at, {"once"}) && state.has(result, "computed_by")) {
                add(state.get(result, {"computed_by", "handler"}),
                    "waits for the once routine '" + state.get(at, {"once", "name"}) + "', run by ");
            }
        }
    }
    for (const std::string& needed : state.all(handler, "needs")) {
        for (const std::string& owner : state.of_type("Handler")) {
            const auto is_on_that_node = [&](const std::string& other) {
                return state.get(other, {"node"}) == state.get(needed, {"node"});
            };
            if (std::ranges::any_of(state.all(owner, "prelocks"), is_on_that_node)) {
                add(owner, "waits for the node of " + state.name(needed) + ", prelocked by ");
            }
        }
    }
    const std::string subqueue = state.get(handler, {"first"});
    if (state.has(handler, "idle") && state.has(subqueue, "empty") && state.has(subqueue, "owner")) {
        add(state.get(subqueue, {"owner"}), "waits for the end of the block of ");
    }
    return waits;
}

std::string explain_deadlock(const Configuration& configuration, const std::string& handler) {
    std::map<std::string, std::string> sentences{{handler, configuration.name(handler) + " "}};
    for (std::deque<std::string> queue{handler}; !queue.empty(); queue.pop_front()) {
        for (const Wait& wait : waits_of(configuration, queue.front())) {
            const std::string sentence = sentences[queue.front()] + wait.phrase;
            if (wait.handler == handler) {
                return sentence + ".";
            }
            if (sentences.emplace(wait.handler, sentence + ", which ").second) {
                queue.push_back(wait.handler);
            }
        }
    }
    return configuration.name(handler) + where_is(configuration, handler) + " waits, through others, for itself.";
}

std::string explain_stuck(const Configuration& configuration) {
    std::vector<std::string> lines;
    for (const std::string& handler : configuration.of_type("Handler")) {
        const std::string subject = configuration.name(handler) + where_is(configuration, handler);
        std::string watched;
        for (const std::string& other : configuration.all(handler, "watches")) {
            watched += (watched.empty() ? "" : " or ") + configuration.name(other);
        }
        const std::vector<Wait> waits = waits_of(configuration, handler);
        if (!watched.empty()) {
            lines.push_back(subject + " sleeps on a wait condition of '" +
                                configuration.get(handler, {"top", "routine", "name"}) +
                                "' until " += watched + " changes.");
        } else if (!waits.empty() || configuration.has(handler, "top")) {
            lines.push_back(subject + " " + (waits.empty() ? "cannot go on" : waits.front().phrase) + ".");
        }
    }
    return "Nobody can move, and work is left.\n" + sorted_lines(std::move(lines));
}

std::string explain_failure(const Configuration& configuration, const std::string& handler,
                            const std::string& message) {
    std::string frame = configuration.get(handler, {"top"});
    std::string text = configuration.name(handler) + where_is(configuration, handler) + ": " + message + ".";
    for (int shown = 0; !frame.empty() && shown <= most_calls_shown; frame = configuration.get(frame, {"caller"})) {
        const std::string place = configuration.get(frame, {"at", "place"});
        if (!is_in_library(place)) {
            text += ++shown > most_calls_shown ? "\n  ..." : "\n  in " + configuration.name(frame) + ", " + place;
        }
    }
    return text;
}

std::string explain_divergence(const Configuration& configuration) {
    std::vector<std::string> lines;
    for (const std::string& handler : configuration.of_type("Handler")) {
        if (configuration.type(configuration.get(handler, {"top", "at"})) == "Lap") {
            lines.push_back(configuration.name(handler) + " is in a loop" + where_is(configuration, handler) + ".");
        }
    }
    return "A handler runs for ever without reserving anything.\n" + sorted_lines(std::move(lines));
}

}  // namespace graft::scoop

#include "semantics/scoop/report/handlers.hpp"

#include <algorithm>
#include <set>

#include "semantics/scoop/report/configuration.hpp"

namespace graft::scoop {
namespace {

/// The nodes from `node` on along `label`. A changed module might close a circle.
std::vector<std::string> chain_from(const Configuration& state, std::string node, std::string_view label) {
    std::vector<std::string> chain;
    for (std::set<std::string> seen; !node.empty() && seen.insert(node).second; node = state.get(node, {label})) {
        chain.push_back(node);
    }
    return chain;
}

std::vector<HandlerState::InboxItem> inbox_of(const Configuration& state, const std::string& handler) {
    std::vector<HandlerState::InboxItem> inbox;
    std::set<std::string> listed;
    const auto list = [&](const std::string& request) {
        listed.insert(request);
        inbox.back().requests.push_back(state.get(request, {"routine", "name"}));
    };
    for (const std::string& item : chain_from(state, state.get(handler, {"first"}), "behind")) {
        inbox.push_back({state.type(item) != "Request", state.name(state.get(item, {"owner"}))});
        if (inbox.back().is_subqueue) {
            std::ranges::for_each(chain_from(state, state.get(item, {"first"}), "behind"), list);
        } else {
            list(item);
        }
    }
    // An execution model may keep its requests in something other than a queue.
    for (const std::string& request : state.of_type("Request")) {
        if (!state.has(request, "handler") && state.get(request, {"current", "handler"}) == handler &&
            !listed.contains(request)) {
            inbox.emplace_back();
            list(request);
        }
    }
    return inbox;
}

std::vector<std::string> basic_fields(const Configuration& state, const std::string& handler) {
    std::vector<std::string> fields;
    for (const std::string& object : state.of_type("Object")) {
        if (state.get(object, {"handler"}) != handler ||
            state.get(object, {"class"}) != state.get(handler, {"class"})) {
            continue;
        }
        for (const std::string& cell : state.all(object, "cell")) {
            const std::string kind = state.get(cell, {"object", "kind"});
            const std::string number = state.get(cell, {"number"});
            if (state.type(cell) == "Field" && (kind == "INTEGER" || kind == "BOOLEAN")) {
                const std::string value = kind == "INTEGER" ? number : number == "0" ? "False" : "True";
                fields.push_back(state.get(cell, {"attribute", "name"}) + " = " + value);
            }
        }
        break;
    }
    std::ranges::sort(fields);
    return fields;
}

}  // namespace

void HandlerWatch::follow(const Step& step) {
    for (const Application& application : step.applications) {
        if (makes_handler(application)) {
            created_.emplace_back(bound_to(application, "s"), bound_to(application, "c"));
        }
    }
}

std::vector<HandlerState> HandlerWatch::handlers(const HostGraph& graph) const {
    Configuration state(graph);
    for (const auto& [handler, class_node] : created_) {
        state.name_handler(handler, class_node);
    }
    std::vector<HandlerState> all;
    for (const std::string& node : state.of_type("Handler")) {
        HandlerState handler{.node = node,
                             .name = state.name(node),
                             .inbox = inbox_of(state, node),
                             .fields = basic_fields(state, node),
                             .locked_by = state.name(state.get(node, {"locked_by"})),
                             .waits = waits_of(state, node)};
        for (const std::string& frame : chain_from(state, state.get(node, {"top"}), "below")) {
            handler.stack.push_back({state.get(frame, {"routine", "name"}), state.place(frame)});
        }
        for (const std::string& watched : state.all(node, "watches")) {
            handler.watches.push_back(state.name(watched));
        }
        for (Wait& wait : handler.waits) {
            wait.handler = state.name(wait.handler);
        }
        all.push_back(std::move(handler));
    }
    return all;
}

}  // namespace graft::scoop

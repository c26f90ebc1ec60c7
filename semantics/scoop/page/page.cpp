// Handlers as a programmer thinks of them, for `handlers_view.js`.

#include "semantics/scoop/page/page.hpp"

#include <algorithm>
#include <set>

#include "report/model/builder.hpp"
#include "semantics/scoop/report/configuration.hpp"
#include "semantics/scoop/scoop.hpp"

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

/// Each item is a private subqueue, which has an owner while it is open, or one request of a shared queue.
Json inbox_of(const Configuration& state, const std::string& handler) {
    Json inbox = Json::array();
    std::set<std::string> listed;
    const auto add = [&](bool is_subqueue, const std::string& owner, const std::vector<std::string>& requests) {
        listed.insert(requests.begin(), requests.end());
        const auto routine = [&](const std::string& request) { return state.get(request, {"routine", "name"}); };
        inbox.push_back({{"is_subqueue", is_subqueue}, {"owner", owner}, {"requests", list_of(requests, routine)}});
    };
    for (const std::string& item : chain_from(state, state.get(handler, {"first"}), "behind")) {
        const bool is_subqueue = state.type(item) != "Request";
        add(is_subqueue, state.name(state.get(item, {"owner"})),
            is_subqueue ? chain_from(state, state.get(item, {"first"}), "behind") : std::vector{item});
    }
    // An execution model may keep its requests in something other than a queue.
    for (const std::string& request : state.of_type("Request")) {
        if (!state.has(request, "handler") && state.get(request, {"current", "handler"}) == handler &&
            !listed.contains(request)) {
            add(false, "", {request});
        }
    }
    return inbox;
}

/// `count = 3`, of the object for which the handler was made.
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

std::string handler_text(const Configuration& state, const std::string& handler) {
    const auto name = [&](const std::string& node) { return state.name(node); };
    const auto call = [&](const std::string& frame) -> Json {
        return {{"routine", state.get(frame, {"routine", "name"})}, {"place", state.place(frame)}};
    };
    const auto wait = [&](const Wait& edge) -> Json {
        return {{"process", name(edge.handler)}, {"phrase", edge.phrase}};
    };
    const std::string top = state.get(handler, {"top"});
    Json json{{"node", handler},
              {"name", name(handler)},
              {"fields", basic_fields(state, handler)},
              {"locked_by", name(state.get(handler, {"locked_by"}))},
              {"watches", list_of(state.all(handler, "watches"), name)},
              {"stack", list_of(chain_from(state, top, "below"), call)},
              {"inbox", inbox_of(state, handler)},
              {"waits", list_of(waits_of(state, handler), wait)}};
    set_unless_empty(json, "place", state.place(top));
    return compact(json);
}

class HandlerDescriber final : public ProcessDescriber {
public:
    /// A handler's name depends on those before it.
    void follow(const Step& step) override {
        for (const Application& application : step.applications) {
            if (makes_handler(application)) {
                created_.emplace_back(bound_to(application, "s"), bound_to(application, "c"));
            }
        }
    }

    [[nodiscard]] std::vector<std::string> describe(const HostGraph& graph) const override {
        Configuration state(graph);
        for (const auto& [handler, class_node] : created_) {
            state.name_handler(handler, class_node);
        }
        std::vector<std::string> handlers = state.of_type("Handler");
        for (std::string& handler : handlers) {
            handler = handler_text(state, handler);
        }
        return handlers;
    }

private:
    std::vector<std::pair<std::string, std::string>> created_;  ///< The nodes of a handler and of its class.
};

}  // namespace

LanguagePage page() {
    return {{"handlers_view.js", "scoop.css"}, embedded, [](const Grammar& grammar) {
                return std::unique_ptr<ProcessDescriber>(is_scoop(grammar) ? std::make_unique<HandlerDescriber>()
                                                                           : nullptr);
            }};
}

}  // namespace graft::scoop

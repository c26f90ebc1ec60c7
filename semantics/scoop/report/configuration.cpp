#include "semantics/scoop/report/configuration.hpp"

#include "semantics/scoop/scoop.hpp"

namespace graft::scoop {

bool is_in_library(std::string_view place) {
    return place.starts_with(library_name);
}

Configuration::Configuration(const HostGraph& graph) : graph_(graph) {
    for (const NodeIndex node : graph_.nodes()) {
        nodes_[graph_[node].name] = node;
    }
}

std::vector<std::string> Configuration::all(const std::string& node, std::string_view label) const {
    std::vector<std::string> targets;
    const auto entry = nodes_.find(node);
    if (entry == nodes_.end()) {
        return targets;
    }
    for (const HostEdge* edge : graph_.edges(entry->second)) {
        if (edge->label == label) {
            const auto* target = std::get_if<NodeIndex>(&edge->target);
            const auto* value = std::get_if<Value>(&edge->target);
            targets.push_back(target != nullptr ? graph_[*target].name : value != nullptr ? to_text(*value) : "");
        }
    }
    return targets;
}

std::string Configuration::get(std::string node, std::initializer_list<std::string_view> labels) const {
    for (const std::string_view label : labels) {
        const std::vector<std::string> targets = all(node, label);
        node = targets.empty() ? "" : targets.front();
    }
    return node;
}

std::string Configuration::type(const std::string& node) const {
    const auto entry = nodes_.find(node);
    return entry == nodes_.end() ? "" : graph_[entry->second].type;
}

std::vector<std::string> Configuration::of_type(std::string_view type) const {
    std::vector<std::string> names;
    for (const NodeIndex node : graph_.nodes(type)) {
        if (graph_[node].type == type) {
            names.push_back(graph_[node].name);
        }
    }
    return names;
}

void Configuration::name_handler(const std::string& handler, const std::string& class_node) {
    const std::string class_name = get(class_node, {"name"});
    handler_names_[handler] = class_name + "#" + std::to_string(++handlers_per_class_[class_name]);
}

std::string Configuration::name(const std::string& node) const {
    if (const auto handler = handler_names_.find(node); handler != handler_names_.end()) {
        return handler->second;
    }
    const std::string kind = type(node);
    if (kind == "Object") {
        return get(node, {"class", "name"}) + " object of " + name(get(node, {"handler"}));
    }
    if (kind == "Frame" || kind == "Request") {
        return get(node, {"routine", "name"}) + " on " + name(get(node, {"current", "handler"}));
    }
    if (kind == "Reservation") {
        return name(get(node, {"client"})) + "'s reservation of " + name(get(node, {"supplier"}));
    }
    if (kind == "Field") {
        return "the field " + get(node, {"attribute", "name"});
    }
    if (kind == "Routine") {
        return get(node, {"class", "name"}) + "." + get(node, {"name"});
    }
    return has(node, "place") ? get(node, {"place"}) : has(node, "name") ? get(node, {"name"}) : node;
}

std::string Configuration::with_names(std::string text) const {
    constexpr std::string_view prefix = "Handler#";
    for (std::size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at + 1)) {
        const std::size_t length = text.find_first_not_of("0123456789", at + prefix.size()) - at;
        text.replace(at, length, name(text.substr(at, length)));
    }
    return text;
}

std::string Configuration::place(std::string frame) const {
    while (is_in_library(get(frame, {"at", "place"})) && has(frame, "caller")) {
        frame = get(frame, {"caller"});
    }
    return get(frame, {"at", "place"});
}

}  // namespace graft::scoop

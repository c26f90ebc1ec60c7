#include "semantics/promela/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "semantics/promela/lowering/schema.hpp"

namespace graft::promela {

std::string Snapshot::Node::text(const std::string& field) const {
    const auto found = attributes.find(field);
    return found == attributes.end() ? "" : to_text(found->second);
}

std::int64_t Snapshot::Node::number(const std::string& field) const {
    const auto found = attributes.find(field);
    const auto* value = found == attributes.end() ? nullptr : std::get_if<std::int64_t>(&found->second);
    return value == nullptr ? 0 : *value;
}

Snapshot::Snapshot(const HostGraph& graph) {
    for (const HostNode& node : graph.nodes) {
        nodes_.push_back({node.name, node.type});
    }
    for (const HostEdge& edge : graph.edges) {
        Node& source = nodes_[static_cast<std::size_t>(edge.source)];
        if (const auto* value = std::get_if<Value>(&edge.target)) {
            source.attributes.emplace(edge.label, *value);
        } else if (const auto* target = std::get_if<NodeIndex>(&edge.target)) {
            source.links.emplace(edge.label, static_cast<std::size_t>(*target));
        }
    }
    for (const Node& node : nodes_) {
        if (node.type == "Legend") {
            legends_.emplace(std::pair{node.text("holder"), node.text("field")}, &node);
        } else if (node.type.starts_with("chan_") && node.number("id") != 0) {
            channels_.emplace(node.number("id"), &node);
        } else if (node.type.starts_with("proc_") && node.number("pc") != 0) {
            processes_.emplace(node.number("pid"), &node);
        }
    }
}

std::string Snapshot::name_of(const Node& process) {
    return process.number("pc") == 0 ? "" : fmt::format("{}[{}]", process.text("proctype"), process.number("pid"));
}

std::string Snapshot::process(const std::string& node) const {
    const auto found = std::ranges::find_if(processes_, [&](const auto& entry) { return entry.second->name == node; });
    return found == processes_.end() ? "" : name_of(*found->second);
}

std::string Snapshot::owner_of(const Node& part) const {
    return part.links.contains("owner") ? name_of(nodes_[part.links.at("owner")]) : "";
}

std::string Snapshot::shown(const Node& node, const std::string& field) const {
    const std::int64_t value = node.number(field);
    const auto legend = legends_.find({node.type, field});
    if (legend != legends_.end() && legend->second->text("is_channel") == "true" && channels_.contains(value)) {
        const Node& channel = *channels_.at(value);
        return (channel.links.contains("owner") ? owner_of(channel) + ":" : "") + channel.text("name");
    }
    if (legend != legends_.end()) {
        std::istringstream names(legend->second->text("names"));
        std::int64_t number = 0;
        for (std::string name; names >> name;) {
            if (++number == value) {
                return name;
            }
        }
    }
    return node.text(field);
}

std::map<std::string, Snapshot::Entry> Snapshot::values() const {
    std::map<std::string, Entry> entries;
    const auto add = [&](const std::string& owner, const std::string& name, const std::string& kind,
                         std::string value) {
        entries[fmt::format("{} {} {}", owner, name, kind)] = {owner, as_written(name), std::move(value)};
    };
    std::map<const Node*, std::map<std::int64_t, std::string>> messages;
    for (const Node& node : nodes_) {
        const bool is_process = node.type.starts_with("proc_") && node.number("pc") != 0;
        const bool exists = !node.links.contains("owner") || !owner_of(node).empty();
        if (is_process || node.type == "Globals") {
            for (const auto& [field, value] : node.attributes) {
                const bool is_internal = is_process
                                             ? field == "proctype" || field == "rank" || field == "pid" || field == "pc"
                                             : field.starts_with("_nr_") || field == "_fault" || field == "_event" ||
                                                   field == "_last" || field == "_top_priority";
                if (!is_internal) {
                    add(is_process ? name_of(node) : "", field, "", shown(node, field));
                }
            }
        } else if (node.type.starts_with("array_") && exists) {
            add(owner_of(node), node.text("name"), node.type, shown(node, "value"));
        } else if (node.links.contains("of") && node.number("index") < nodes_[node.links.at("of")].number("len")) {
            std::vector<std::string> fields;
            while (node.attributes.contains(message_field(fields.size()))) {
                fields.push_back(shown(node, message_field(fields.size())));
            }
            messages[&nodes_[node.links.at("of")]][node.number("index")] = fmt::format("[{}]", fmt::join(fields, ","));
        }
    }
    for (const auto& [id, channel] : channels_) {
        std::string buffer;
        for (const auto& [index, message] : messages[channel]) {
            buffer += message;
        }
        add(owner_of(*channel), channel->text("name"), channel->type, buffer.empty() ? "[]" : buffer);
    }
    return entries;
}

std::vector<std::string> Snapshot::whereabouts() const {
    std::vector<std::string> lines;
    for (const auto& entry : processes_) {
        const Node& process = *entry.second;
        const auto point = std::ranges::find_if(nodes_, [&](const Node& node) {
            return node.type == "Point" && node.number("number") == process.number("pc") &&
                   node.text("proctype") == process.text("proctype");
        });
        if (point == nodes_.end()) {
            continue;
        }
        lines.push_back(point->text("offers").empty()
                            ? name_of(process) + " has finished"
                            : fmt::format("{} waits at {}{}: {}", name_of(process), point->text("place"),
                                          point->text("is_valid_end") == "true" ? ", a valid end" : "",
                                          point->text("offers")));
    }
    return lines;
}

std::string Snapshot::place_of_fault() const {
    const auto globals = std::ranges::find(nodes_, "Globals", &Node::type);
    const auto fault = std::ranges::find_if(nodes_, [&](const Node& node) {
        return (node.type == "Assertion" || node.type == "Mistake") && globals != nodes_.end() &&
               node.number("number") == globals->number("_fault");
    });
    return fault == nodes_.end() ? "" : fault->text("place");
}

}  // namespace graft::promela

#include "semantics/promela/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "semantics/promela/lowering/schema.hpp"

namespace graft::promela {

Snapshot::Snapshot(HostGraph graph) : graph_(std::move(graph)) {
    for (const NodeIndex node : fields_.nodes()) {
        if (const std::string& type = fields_[node].type; type == "Legend") {
            legends_.emplace(std::pair{fields_.text(node, "holder"), fields_.text(node, "field")}, node);
        } else if (type.starts_with("chan_") && fields_.number(node, "id") != 0) {
            channels_.emplace(fields_.number(node, "id"), node);
        } else if (type.starts_with("proc_") && fields_.number(node, "pc") != 0) {
            processes_.emplace(fields_.number(node, "pid"), node);
        }
    }
}

std::string Snapshot::name_of(NodeIndex process) const {
    return fields_.number(process, "pc") == 0
               ? ""
               : fmt::format("{}[{}]", fields_.text(process, "proctype"), fields_.number(process, "pid"));
}

std::string Snapshot::process(const std::string& node) const {
    const auto found =
        std::ranges::find_if(processes_, [&](const auto& entry) { return fields_[entry.second].name == node; });
    return found == processes_.end() ? "" : name_of(found->second);
}

std::string Snapshot::owner_of(NodeIndex part) const {
    return fields_.has(part, "owner") ? name_of(fields_.targets(part, "owner").at(0)) : "";
}

std::string Snapshot::shown(NodeIndex node, const std::string& field) const {
    const std::int64_t value = fields_.number(node, field);
    const auto legend = legends_.find({fields_[node].type, field});
    if (legend != legends_.end() && fields_.text(legend->second, "is_channel") == "true" && channels_.contains(value)) {
        const NodeIndex channel = channels_.at(value);
        return (fields_.has(channel, "owner") ? owner_of(channel) + ":" : "") + fields_.text(channel, "name");
    }
    std::istringstream names(legend != legends_.end() ? fields_.text(legend->second, "names") : "");
    std::int64_t number = 0;
    for (std::string name; names >> name;) {
        if (++number == value) {
            return name;
        }
    }
    return fields_.text(node, field);
}

std::map<std::string, Snapshot::Entry> Snapshot::values() const {
    static const std::set<std::string_view> of_processes{"proctype", "rank", "pid", "pc"};
    static const std::set<std::string_view> of_globals{"_fault", "_event", "_last", "_top_priority"};
    std::map<std::string, Entry> entries;
    const auto add = [&](const std::string& owner, const std::string& name, const std::string& kind,
                         std::string value) {
        entries[fmt::format("{} {} {}", owner, name, kind)] = {owner, as_written(name), std::move(value)};
    };
    std::map<NodeIndex, std::map<std::int64_t, std::string>> messages;
    for (const NodeIndex node : fields_.nodes()) {
        const std::string& type = fields_[node].type;
        const bool is_process = type.starts_with("proc_") && fields_.number(node, "pc") != 0;
        const std::vector<NodeIndex> channel = fields_.targets(node, "of");
        if (is_process || type == "Globals") {
            for (const HostEdge* edge : fields_.edges(node)) {
                const std::string& field = edge->label;
                if (!(is_process ? of_processes.contains(field)
                                 : field.starts_with("_nr_") || of_globals.contains(field))) {
                    add(is_process ? name_of(node) : "", field, "", shown(node, field));
                }
            }
        } else if (type.starts_with("array_") && (!fields_.has(node, "owner") || !owner_of(node).empty())) {
            add(owner_of(node), fields_.text(node, "name"), type, shown(node, "value"));
        } else if (!channel.empty() && fields_.number(node, "index") < fields_.number(channel.front(), "len")) {
            std::vector<std::string> message;
            while (fields_.has(node, message_field(message.size()))) {
                message.push_back(shown(node, message_field(message.size())));
            }
            messages[channel.front()][fields_.number(node, "index")] = fmt::format("[{}]", fmt::join(message, ","));
        }
    }
    for (const auto& [id, channel] : channels_) {
        std::string buffer;
        for (const auto& [index, message] : messages[channel]) {
            buffer += message;
        }
        add(owner_of(channel), fields_.text(channel, "name"), fields_[channel].type, buffer.empty() ? "[]" : buffer);
    }
    return entries;
}

std::vector<Snapshot::Position> Snapshot::positions() const {
    const std::vector<NodeIndex> points = fields_.nodes("Point");
    std::vector<Position> positions;
    for (const auto& entry : processes_) {
        const NodeIndex process = entry.second;
        const auto point = std::ranges::find_if(points, [&](NodeIndex node) {
            return fields_.number(node, "number") == fields_.number(process, "pc") &&
                   fields_.text(node, "proctype") == fields_.text(process, "proctype");
        });
        if (point == points.end()) {
            positions.push_back({.node = fields_[process].name, .process = name_of(process), .is_at_rest = false});
        } else {
            positions.push_back({fields_[process].name, name_of(process), fields_.text(*point, "place"),
                                 fields_.text(*point, "offers"), fields_.text(*point, "labels"),
                                 fields_.text(*point, "is_valid_end") == "true"});
        }
    }
    return positions;
}

std::vector<std::string> Snapshot::whereabouts() const {
    std::vector<std::string> lines;
    for (const auto& [node, process, place, offers, labels, is_valid_end, is_at_rest] : positions()) {
        if (!is_at_rest) {
            continue;
        }
        lines.push_back(offers.empty() ? process + " has finished"
                                       : fmt::format("{} waits at {}{}: {}", process, place,
                                                     is_valid_end ? ", a valid end" : "", offers));
    }
    return lines;
}

std::string Snapshot::place_of_fault() const {
    for (const NodeIndex globals : fields_.nodes("Globals")) {
        for (const NodeIndex node : fields_.nodes()) {
            if ((fields_[node].type == "Assertion" || fields_[node].type == "Mistake") &&
                fields_.number(node, "number") == fields_.number(globals, "_fault")) {
                return fields_.text(node, "place");
            }
        }
    }
    return "";
}

}  // namespace graft::promela

#include "semantics/interaction/selection.hpp"

#include <fmt/format.h>

#include "base/containers.hpp"
#include "semantics/interaction/behaviours.hpp"
#include "semantics/interaction/text/name_table.hpp"

namespace graft::interaction {
namespace {

/// Finds what the options name.
class Directory {
public:
    explicit Directory(const System& system) {
        for (Index component = 0; component < system.components.size(); ++component) {
            components_.add(system.components[component].name);
            for (Index port = 0; port < system.components[component].ports.size(); ++port) {
                ports_.add(system.name(port_ids_.emplace_back(PortId{component, port})));
            }
        }
    }

    [[nodiscard]] Index component(const std::string& name) const { return find(components_, "component", name); }
    [[nodiscard]] PortId port(const std::string& name) const { return port_ids_[find(ports_, "port", name)]; }

private:
    static Index find(const NameTable& table, std::string_view kind, const std::string& name) {
        if (const std::optional<Index> found = table.find(name)) {
            return *found;
        }
        const bool lacks_colon = kind == "port" && name.find(':') == std::string::npos;
        throw InputError(Place{},
                         fmt::format("there is no {} '{}'{}", kind, name,
                                     lacks_colon ? "; a port is written COMPONENT:PORT" : table.suggestion_for(name)));
    }

    NameTable components_;
    NameTable ports_;
    std::vector<PortId> port_ids_;
};

Selection select_components(const System& system, const std::vector<std::string>& names) {
    const Directory directory(system);
    std::vector<Index> components;
    std::ranges::transform(names, std::back_inserter(components),
                           [&](const std::string& name) { return directory.component(name); });
    sort_distinct(components);
    return {.cut = cut_to_components(system, components),
            .assumption = fmt::format("the partial behaviour of {}: the other components agree to everything",
                                      fmt::join(names, ", "))};
}

Selection select_ports(const System& system, const std::vector<std::string>& names) {
    const Directory directory(system);
    std::vector<PortId> ports;
    std::ranges::transform(names, std::back_inserter(ports),
                           [&](const std::string& name) { return directory.port(name); });
    sort_distinct(ports);
    const Behaviours behaviours({.threads = 1});
    std::vector<Automaton> protocols;
    for (const PortId id : ports) {
        const Component& component = system.components[id.component];
        const Port& port = system.port(id);
        const Lts protocol = port.protocol ? lts_of(*port.protocol, component, port)
                                           : view_of(behaviours.local(component), component, port);
        protocols.push_back(minimal_protocol(protocol, component, port, {}));
    }
    return {cut_to_ports(system, ports, std::move(protocols)), "interaction.ports",
            fmt::format("the port behaviour of {}: the other ports agree to everything", fmt::join(names, ", "))};
}

Selection select_unchecked(const System& system, const SystemOptions& options) {
    if (!options.view.empty()) {
        return {view_through(system, Directory(system).port(options.view)), "interaction.view",
                fmt::format("the view through {}: all that the component offers is accepted", options.view)};
    }
    if (!options.ports.empty()) {
        return select_ports(system, options.ports);
    }
    return options.partial.empty() ? Selection{} : select_components(system, options.partial);
}

}  // namespace

Selection select_behaviour(const System& system, const SystemOptions& options) {
    if (std::ranges::count(std::array{options.partial.empty(), options.ports.empty(), options.view.empty()}, false) >
        1) {
        throw InputError(Place{}, "--partial, --ports and --view each select a behaviour, so give only one");
    }
    Selection selection = select_unchecked(system, options);
    for (const Component& component : selection.cut ? selection.cut->components : system.components) {
        if (component.is_grey_box()) {
            throw InputError(component.place,
                             fmt::format("the component '{}' has no 'init': it is a grey box, with protocols but no "
                                         "behaviour to explore; use 'graft ports', --ports, or --partial without it",
                                         component.name));
        }
    }
    return selection;
}

}  // namespace graft::interaction

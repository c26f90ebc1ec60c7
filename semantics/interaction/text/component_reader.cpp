#include <fmt/core.h>

#include "base/containers.hpp"
#include "semantics/interaction/text/unroller.hpp"

namespace graft::interaction {
namespace {

using syntax::Item;

/// An automaton whose labels cannot be resolved yet, since a port may be declared after the steps that use it.
struct Sketch {
    struct Label {
        std::string name;
        Place place;
    };

    std::string name;
    Place place;
    NameTable states;
    Automaton automaton;
    std::vector<Label> labels;  ///< One for each move.
};

class ComponentReader {
public:
    ComponentReader(Unroller& unroller, std::string name) : unroller_(unroller) {
        declared_.component.name = std::move(name);
    }

    DeclaredComponent read(const Item& declaration) {
        unroller_.unroll(declaration.body, [&](const Item& part) {
            if (part.kind == Item::Kind::port) {
                read_port(part);
            } else if (part.kind == Item::Kind::protocol) {
                Sketch& protocol = protocols_.emplace_back(Sketch{unroller_.spell(part.names[0]), part.names[0].place});
                unroller_.unroll(part.body, [&](const Item& move) { read_move(move, protocol); });
            } else {
                read_move(part, behaviour_);
            }
        });
        declared_.component.behaviour =
            resolve(behaviour_, [&](const Sketch::Label& label) { return action_of(label); });
        for (Sketch& protocol : protocols_) {
            attach(protocol);
        }
        require_start(declaration.names.front().place);
        return std::move(declared_);
    }

private:
    template <class... Arguments>
    void error(const Place& place, fmt::format_string<const Arguments&...> format, const Arguments&... arguments) {
        unroller_.error(place, [&] { return fmt::format(format, arguments...); });
    }

    [[nodiscard]] const std::string& name() const { return declared_.component.name; }

    void read_port(const Item& item) {
        Component& component = declared_.component;
        const Place& place = item.names.front().place;
        const std::string port_name = unroller_.spell(item.names.front());
        const auto [port, is_new] = ports_.add(port_name);
        if (!is_new) {
            error(place, "the port '{}' of '{}' is declared twice", port_name, name());
            return;
        }
        component.ports.push_back({port_name, static_cast<Index>(component.actions.size())});
        bool is_empty = true;
        unroller_.unroll(item.body, [&, port = port](const Item& action) {
            is_empty = false;
            read_action(action, port);
        });
        if (is_empty) {
            error(place, "the port '{}' of '{}' has an empty alphabet", port_name, name());
        }
    }

    void read_action(const Item& item, Index port) {
        Component& component = declared_.component;
        const std::string action_name = unroller_.spell(item.names.front());
        if (action_name == "tau") {
            error(item.place, "an action cannot be named 'tau', which is the silent label");
            return;
        }
        const auto [action, is_new] = declared_.actions.add(action_name);
        if (is_new) {
            component.actions.push_back({action_name, port});
            declared_.action_places.push_back(item.place);
            ++component.ports[port].action_count;
        } else if (component.actions[action].port != port) {
            error(item.place, "the action '{}' of '{}' is in two ports, '{}' and '{}'", action_name, name(),
                  component.ports[component.actions[action].port].name, component.ports[port].name);
        }
    }

    void read_move(const Item& item, Sketch& sketch) {
        const auto state = [&](const syntax::Name& written) {
            return sketch.states.add(unroller_.spell(written)).first;
        };
        if (item.kind == Item::Kind::init) {
            sketch.automaton.initial.push_back(state(item.names.front()));
        } else {
            sketch.automaton.moves.push_back({state(item.names[0]), 0, state(item.names[2])});
            sketch.labels.push_back({unroller_.spell(item.names[1]), item.names[1].place});
        }
    }

    static Automaton resolve(Sketch& sketch, const auto& action_for) {
        Automaton automaton = std::move(sketch.automaton);
        for (std::size_t move = 0; move < automaton.moves.size(); ++move) {
            automaton.moves[move].action = action_for(sketch.labels[move]);
        }
        automaton.states = sketch.states.names();
        sort_distinct(automaton.initial);
        sort_distinct(automaton.moves);
        return automaton;
    }

    Index action_of(const Sketch::Label& label) {
        const std::optional<Index> action = declared_.actions.find(label.name);
        if (label.name == "tau") {
            error(label.place, "'tau' is allowed in protocols only; internal work is an action that interacts alone");
        } else if (!action) {
            unroller_.error(label.place, [&] {
                return fmt::format("the label '{}' is in no port of '{}'{}", label.name, name(),
                                   declared_.actions.suggestion_for(label.name));
            });
        }
        return action.value_or(silent);
    }

    void attach(Sketch& protocol) {
        const std::optional<Index> found = ports_.find(protocol.name);
        if (!found) {
            unroller_.error(protocol.place, [&] {
                return fmt::format("this is a protocol for an unknown port: '{}' has no port '{}'{}", name(),
                                   protocol.name, ports_.suggestion_for(protocol.name));
            });
            return;
        }
        Port& port = declared_.component.ports[*found];
        if (port.protocol) {
            error(protocol.place, "the protocol of '{}:{}' is declared twice", name(), port.name);
        } else if (protocol.automaton.initial.empty()) {
            error(protocol.place, "the protocol of '{}:{}' has no 'init'", name(), port.name);
        }
        port.protocol = resolve(protocol, [&](const Sketch::Label& label) {
            const Index action = declared_.actions.find(label.name).value_or(silent);
            if (label.name != "tau" && !port.has(action)) {
                error(label.place, "the label '{}' is outside the alphabet of '{}:{}'", label.name, name(), port.name);
            }
            return port.has(action) ? action - port.first_action : silent;
        });
    }

    void require_start(const Place& place) {
        const Component& component = declared_.component;
        if (!component.behaviour.initial.empty()) {
            return;
        }
        const auto bare = std::ranges::find_if(component.ports, [](const Port& port) { return !port.protocol; });
        if (!component.behaviour.moves.empty() || protocols_.empty()) {
            error(place, "the component '{}' has no 'init'", name());
        } else if (bare != component.ports.end()) {
            error(place, "the component '{}' has no 'init'; as a grey box, it needs a protocol for its port '{}'",
                  name(), bare->name);
        }
    }

    Unroller& unroller_;
    DeclaredComponent declared_;
    NameTable ports_;
    Sketch behaviour_;
    std::vector<Sketch> protocols_;
};

}  // namespace

DeclaredComponent read_component(Unroller& unroller, const syntax::Item& declaration, std::string name) {
    return ComponentReader(unroller, std::move(name)).read(declaration);
}

}  // namespace graft::interaction

#include <fmt/core.h>

#include <charconv>
#include <map>

#include "base/containers.hpp"
#include "semantics/interaction/text/text.hpp"
#include "semantics/interaction/text/unroller.hpp"

namespace graft::interaction {
namespace {

class SystemReader {
public:
    explicit SystemReader(const SourceFile& source)
        : source_(source), file_(syntax::parse(source)), unroller_(source) {}

    System read(std::span<const Assignment> values) {
        define_parameters(values);
        unroller_.rehearse(file_.items);
        // An interaction may come before its components.
        for (const auto kind : {syntax::Item::Kind::component, syntax::Item::Kind::interaction}) {
            unroller_.unroll(file_.items, [&](const syntax::Item& item) {
                if (item.kind == kind) {
                    kind == syntax::Item::Kind::component ? add_component(item) : add_interaction(item);
                }
            });
        }
        if (components_.empty()) {
            unroller_.error(source_.place(1, 1), [] { return "the system has no component"; });
        }
        unroller_.throw_if_any();
        require_all_actions_used();
        unroller_.throw_if_any();
        for (DeclaredComponent& declared : components_) {
            system_.components.push_back(std::move(declared.component));
        }
        sort_distinct(system_.interactions);
        return std::move(system_);
    }

private:
    void define_parameters(std::span<const Assignment> values) {
        NameTable parameters;
        for (const syntax::Constant& parameter : file_.parameters) {
            parameters.add(std::string(parameter.name));
        }
        std::map<std::string_view, std::int64_t> given;
        for (const auto& [name, text, appends] : values) {
            if (!parameters.find(name)) {
                refuse_file(source_.name(),
                            fmt::format("--set: there is no parameter '{}'{}", name, parameters.suggestion_for(name)));
            }
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), given[name]);
            if (appends || error != std::errc{} || end != text.data() + text.size()) {
                refuse_file(source_.name(),
                            fmt::format("--set: the parameter '{0}' takes a 64-bit integer, as in {0}=5, "
                                        "not {0}{1}={2}",
                                        name, appends ? "+" : "", text));
            }
        }
        for (const syntax::Constant& parameter : file_.parameters) {
            const auto value = given.find(parameter.name);
            unroller_.define(value != given.end() ? value->second : unroller_.evaluate(parameter.value));
        }
    }

    void add_component(const syntax::Item& item) {
        const Place& place = item.names.front().place;
        const std::string name = unroller_.spell(item.names.front());
        if (!names_.add(name).second) {
            unroller_.error(place, [&] { return fmt::format("the component '{}' is declared twice", name); });
            return;
        }
        Component& component = components_.emplace_back(read_component(unroller_, item, name)).component;
        if (component.is_grey_box()) {
            component.place = place;
        }
    }

    std::optional<Member> resolve(const syntax::Item& member) {
        const std::string component_name = unroller_.spell(member.names.front());
        const std::string action_name = unroller_.spell(member.names.back());
        const std::optional<Index> component = names_.find(component_name);
        if (!component) {
            unroller_.error(member.place, [&] {
                return fmt::format("unknown action '{0}.{1}': there is no component '{0}'{2}", component_name,
                                   action_name, names_.suggestion_for(component_name));
            });
            return {};
        }
        const NameTable& actions = components_[*component].actions;
        const std::optional<Index> action = actions.find(action_name);
        if (!action) {
            unroller_.error(member.names.back().place, [&] {
                return fmt::format("unknown action '{0}.{1}': no port of '{0}' has it{2}", component_name, action_name,
                                   actions.suggestion_for(action_name));
            });
            return {};
        }
        return Member{*component, *action};
    }

    void add_interaction(const syntax::Item& item) {
        std::map<Index, Index> actions;
        bool is_empty = true;
        unroller_.unroll(item.body, [&](const syntax::Item& written) {
            is_empty = false;
            const std::optional<Member> member = resolve(written);
            if (member && actions.try_emplace(member->component, member->action).first->second != member->action) {
                const Component& owner = components_[member->component].component;
                unroller_.error(written.place, [&] {
                    return fmt::format("the interaction has two actions of '{}': '{}' and '{}'", owner.name,
                                       owner.actions[actions[member->component]].name,
                                       owner.actions[member->action].name);
                });
            }
        });
        if (is_empty) {
            unroller_.error(item.place, [] { return "the interaction is empty"; });
        }
        Interaction& interaction = system_.interactions.emplace_back();
        for (const auto& [component, action] : actions) {
            interaction.push_back({component, action});
        }
    }

    void require_all_actions_used() {
        std::vector<Member> used;
        for (const Interaction& interaction : system_.interactions) {
            used.insert(used.end(), interaction.begin(), interaction.end());
        }
        sort_distinct(used);
        for (Index index = 0; index < components_.size(); ++index) {
            const Component& component = components_[index].component;
            for (Index action = 0; action < component.actions.size(); ++action) {
                if (!std::ranges::binary_search(used, Member{index, action})) {
                    unroller_.error(components_[index].action_places[action], [&] {
                        return fmt::format(
                            "the action '{0}.{1}' is in no interaction; if it needs no partner, add "
                            "'interaction {{ {0}.{1} }}'",
                            component.name, component.actions[action].name);
                    });
                }
            }
        }
    }

    const SourceFile& source_;
    const syntax::File file_;
    Unroller unroller_;
    NameTable names_;
    std::vector<DeclaredComponent> components_;
    System system_;
};

}  // namespace

System read_system(const SourceFile& source, std::span<const Assignment> values) {
    return SystemReader(source).read(values);
}

}  // namespace graft::interaction

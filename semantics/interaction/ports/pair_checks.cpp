#include <fmt/core.h>

#include <map>

#include "base/containers.hpp"
#include "semantics/interaction/describe.hpp"
#include "semantics/interaction/ports/checks.hpp"
#include "semantics/interaction/ports/shapes.hpp"

namespace graft::interaction {
namespace {

/// Compatibility can take exponential time, and the proof must not wait for it.
constexpr std::uint64_t most_sets_for_compatibility = 100'000;

struct PairOutcomes {
    Outcome liveness;
    Fit fit;
};

/// The interactions cut down to the two ports. It takes time in their alphabets and joint interactions alone.
std::vector<Interaction> pair_interactions(const Checks& checks, const Link& link) {
    std::vector<Interaction> cuts;
    cuts.reserve(link.joint.size());
    for (const auto& [left, right] : link.joint) {
        cuts.push_back({{0, left}, {1, right}});
    }
    for (const Index side : {0U, 1U}) {
        const PortId id = side == 0 ? link.left : link.right;
        const Port& port = checks.system.port(id);
        std::vector<Index> joint_uses(port.action_count);
        for (const auto& [left, right] : link.joint) {
            ++joint_uses[side == 0 ? left : right];
        }
        for (Index action = 0; action < port.action_count; ++action) {
            const Index uses = checks.proof.communication.uses[id.component][port.first_action + action].interactions;
            if (joint_uses[action] < uses) {
                cuts.push_back({{side, action}});
            }
        }
    }
    sort_distinct(cuts);
    return cuts;
}

std::optional<Index> protocol_number(const Proof& proof, PortId port) {
    return proof.protocol_of[port.component][port.port];
}

Shape pair_shape(const Checks& checks, const Link& link) {
    Shape shape;
    for (const PortId port : {link.left, link.right}) {
        shape.add(protocol_number(checks.proof, port).value_or(UINT32_MAX));
    }
    for (const Interaction& interaction : pair_interactions(checks, link)) {
        shape.add(interaction.size());
        for (const auto [side, action] : interaction) {
            shape.add(side);
            shape.add(action);
        }
    }
    return shape;
}

std::string pair_name(const System& system, const Link& link) {
    return fmt::format("{} and {}", system.name(link.left), system.name(link.right));
}

Evidence deadlock_evidence(const Finding& deadlock, std::string pair) {
    Evidence evidence{std::move(pair), "Their port behaviour has a deadlock."};
    for (const Step& step : deadlock.trace.steps) {
        evidence.trace.push_back(step.label);
    }
    for (const Whereabouts& where : whereabouts(deadlock.graph)) {
        evidence.details.push_back(to_string(where));
    }
    return evidence;
}

/// One port's protocol, and the port behaviour with only that port's actions visible.
class Projection {
public:
    Projection(const System& pair, const Lts& together, Index side) {
        const Component& port = pair.components[side];
        alone_ = lts_of(port.behaviour, port, port.ports.front());
        std::map<std::string, std::string> seen_as;
        for (const Interaction& interaction : pair.interactions) {
            const auto own = std::ranges::find(interaction, side, &Member::component);
            seen_as[pair.name(interaction)] = own == interaction.end() ? "tau" : pair.name(*own);
        }
        with_partner_ = relabel(together, [&](std::string_view label) { return seen_as.at(std::string(label)); });
    }

    [[nodiscard]] bool is_unchanged(Equivalence under, const Effort& effort) const {
        return equivalent(alone_, with_partner_, under, effort);
    }

private:
    Lts alone_;
    Lts with_partner_;
};

void measure_fit(const System& pair, const Lts& together, Effort effort, Fit& fit) {
    const Projection left(pair, together, 0);
    const Projection right(pair, together, 1);
    try {
        fit.right_is_neutral = left.is_unchanged(Equivalence::weak, effort);
        fit.left_is_neutral = right.is_unchanged(Equivalence::weak, effort);
        effort.limits.max_states = most_sets_for_compatibility;
        fit.are_compatible = (*fit.right_is_neutral || left.is_unchanged(Equivalence::weak_trace, effort)) &&
                             (*fit.left_is_neutral || right.is_unchanged(Equivalence::weak_trace, effort));
    } catch (const Stopped&) {
        fit.are_compatible.reset();  // No premise depends on the answers that are missing.
    }
}

PairOutcomes check_pair(Checks& checks, const Link& link) {
    System pair{{}, pair_interactions(checks, link)};
    for (const PortId port : {link.left, link.right}) {
        const std::optional<Index> protocol = protocol_number(checks.proof, port);
        if (!protocol) {
            return {};
        }
        pair.components.push_back(as_component(checks.system, port, checks.proof.protocols[*protocol]));
    }
    PairOutcomes outcomes;
    checks.attempt([&] {
        const ExploredLts explored = checks.behaviours.of_protocols(pair);
        const std::vector<Finding>& deadlocks = explored.exploration.errors;
        outcomes = {{.is_checked = true}, {explored.exploration.states, !deadlocks.empty()}};
        if (!deadlocks.empty()) {
            outcomes.liveness.failure = deadlock_evidence(deadlocks.front(), pair_name(checks.system, link));
        }
        measure_fit(pair, explored.lts.value(), checks.behaviours.effort(), outcomes.fit);
    });
    return outcomes;
}

}  // namespace

std::size_t check_pairs(Checks& checks) {
    Proof& proof = checks.proof;
    if (proof.communication.is_abridged) {
        proof.premises[pairs_live].unchecked.push_back(
            fmt::format("any pair, since the interactions connect more than {}", most_further_links));
        return 0;
    }
    const std::vector<Link>& links = proof.communication.links;
    ShapeGroups shapes;
    for (Index link = 0; link < links.size(); ++link) {
        shapes.add(pair_shape(checks, links[link]), link);
    }
    const std::vector<std::vector<Index>>& groups = shapes.groups;
    std::vector<PairOutcomes> outcomes =
        map_in_parallel(groups.size(), [&](std::size_t group) { return check_pair(checks, links[groups[group][0]]); });
    proof.fits.resize(links.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
        checks.enter(pairs_live, std::move(outcomes[group].liveness), groups[group],
                     [&](Index link) { return pair_name(checks.system, links[link]); });
        for (const Index link : groups[group]) {
            proof.fits[link] = outcomes[group].fit;
        }
    }
    return groups.size();
}

}  // namespace graft::interaction

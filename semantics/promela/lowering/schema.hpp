// How a model lies in the graph: the names of its types and fields, and the numbers of its control points and faults.

#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "semantics/promela/bounds/bounds.hpp"
#include "semantics/promela/lowering/draft.hpp"

namespace graft::promela {

/// Hands out each name once.
class Namer {
public:
    explicit Namer(const std::vector<std::string>& reserved = {});
    /// `wish`, or that with `'` and a number.
    std::string unique(const std::string& wish);

private:
    std::map<std::string, int> uses_;
};

/// The values of variables, each repeated over its cells.
using Valuation = std::map<VariableId, std::vector<Term>>;

class Schema {
public:
    /// Throws `InputError` if a state would be too large.
    explicit Schema(const Program& model);

    [[nodiscard]] std::string process_type(ProctypeId proctype) const;
    /// The field of `Globals` that counts the live processes of a proctype that is `run`.
    [[nodiscard]] const std::string& count_field(ProctypeId proctype) const { return count_fields_[proctype]; }
    /// The field of a number, or the type of an array's cells.
    [[nodiscard]] const std::string& home_of(VariableId variable) const { return homes_[variable]; }
    [[nodiscard]] std::string channel_type(ChannelId channel) const { return "chan_" + channel_names_[channel]; }
    [[nodiscard]] std::string slot_type(ChannelId channel) const { return "slot_" + channel_names_[channel]; }

    /// Whether all processes of the proctype have their nodes in the start graph.
    [[nodiscard]] bool is_preallocated(ProctypeId proctype) const {
        return bounds.populations[proctype].most.has_value();
    }
    /// Whether no rule writes the variable.
    [[nodiscard]] bool is_static(VariableId variable) const;
    /// How many nodes a rule may have to choose from.
    [[nodiscard]] std::int64_t instances(std::optional<ProctypeId> proctype) const;
    [[nodiscard]] std::int64_t channels_among(const std::vector<VariableId>& variables) const;

    /// The fields of `Globals` that only some models need, each with its highest value. They start at 0.
    [[nodiscard]] std::vector<std::pair<std::string, std::int64_t>> optional_fields() const;
    /// The points where a process can stand while others move.
    [[nodiscard]] std::vector<PointId> resting_points(ProctypeId proctype) const;

    /// The receives that can take a message from a rendezvous channel.
    [[nodiscard]] const std::vector<std::pair<Actor, const Move*>>& receivers(ChannelId channel) const {
        return receivers_[channel];
    }

    /// The `pc` of a process that stands there. The first call for a position lists it.
    int number_of(const Actor& actor);
    int number_of(const Fault& fault);
    /// Where a process stands after a fault.
    int number_of_failure(ProctypeId proctype);
    [[nodiscard]] const std::vector<Actor>& positions() const { return positions_; }

    /// The clauses that declare a holder's node, which has `type` and `fields` and gets its numbers, and its parts.
    [[nodiscard]] std::vector<std::string> nodes_of(const std::string& holder, const std::string& type,
                                                    std::vector<std::string> fields, const Valuation& values) const;
    /// These two come last, when all numbers are handed out.
    [[nodiscard]] std::string types() const;
    [[nodiscard]] std::vector<std::string> tables() const;

    const Program& program;
    const std::vector<Automaton> automata;
    const Bounds bounds;
    /// Of the `trace` or `notrace` block; otherwise empty. The field `_event` holds its current point, or its size once
    /// a `notrace` block can no longer be matched.
    const Automaton monitor;

private:
    void require_small_state() const;
    void find_receivers(ProctypeId proctype);
    [[nodiscard]] std::vector<std::string> fields_of(const std::vector<VariableId>& variables) const;
    void add_channel_nodes(const std::string& node, const std::string& common, ChannelId channel,
                           const std::string& owner, std::vector<std::string>& nodes) const;
    [[nodiscard]] std::vector<std::string> legends() const;

    std::vector<std::string> homes_;
    std::vector<std::string> count_fields_;
    std::vector<std::string> channel_names_;
    std::vector<std::map<std::pair<PointId, bool>, int>> numbers_;
    std::vector<std::vector<std::pair<Actor, const Move*>>> receivers_;
    std::vector<Actor> positions_;
    std::map<Fault, int> faults_;
};

/// The field of a slot.
std::string message_field(std::size_t index);

}  // namespace graft::promela

// What can be said of a model's states without running it: the ranges of its variables, which channels they can
// name, and how many processes there can be. The ranges let the engine pack states and spare the rules most checks;
// the numbers of processes let the start graph hold a node for each. Nothing here decides a verdict.

#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "semantics/promela/automaton.hpp"
#include "semantics/promela/bounds/interval.hpp"

namespace graft::promela {

/// What a variable or a field of a message can hold.
struct Contents {
    Interval range;
    std::set<ChannelId> channels;
    bool has_plain_numbers = false;  ///< Other than 0, and not copied from a channel's declaration.
};

/// Ranges that are tighter, at one control point, than those of all states.
using Facts = std::map<VariableId, Interval>;

/// Of one process, whose control points each have a fact about each of them.
inline constexpr std::size_t most_kept_variables = 64;

struct Population {
    bool is_run = false;               ///< Some `run` names the proctype.
    std::optional<std::int64_t> most;  ///< Empty: no bound is known.
};

struct Bounds {
    std::vector<Contents> variables;
    std::vector<std::vector<Contents>> fields;  ///< By channel.
    std::vector<bool> is_assigned;              ///< By variable: by a statement.
    /// By variable: the one process that can change it, if it is no array. Facts about it last from step to step.
    std::vector<std::optional<ProctypeId>> keeper;
    /// The hidden variables whose values never last from one step to the next, so that no state needs to hold them.
    std::set<VariableId> scratch;

    std::vector<Population> populations;
    /// One more than can be alive means that there is no bound.
    std::int64_t most_processes = most_alive + 1;
    std::int64_t most_channels = most_alive + 1;

    std::vector<std::vector<std::optional<Facts>>> facts;  ///< By proctype and point; empty where no process comes.
    std::unordered_set<const Move*> possible_moves;
    std::unordered_map<const Expr*, Interval> evaluated;  ///< Wherever the model evaluates the expression.
};

Bounds bounds_of(const Program& program, const std::vector<Automaton>& automata);

/// Sets `is_assigned`, `keeper`, and which proctypes are run.
void find_keepers(const Program& program, Bounds& bounds);

/// Whether the process that makes a move also makes the next one, whatever the state is.
bool keeps_control(const Program& program, ProctypeId process, const Automaton& automaton, const Move& move);

std::set<VariableId> scratch_variables(const Program& program, const std::vector<Automaton>& automata);

/// Sets the populations, and the numbers of processes and channels, from the facts.
void count_processes(const Program& program, const std::vector<Automaton>& automata, Bounds& bounds);

/// Evaluates expressions to intervals.
class Estimator {
public:
    /// `record`, if given, takes the range of each part that is evaluated.
    Estimator(const Program& program, const Bounds& bounds, std::optional<ProctypeId> process,
              std::unordered_map<const Expr*, Interval>* record = nullptr)
        : program_(program), bounds_(bounds), process_(process), record_(record) {}

    Interval range(const Expr& expr, const Facts& facts = {}) const;
    /// The facts that hold if the expression has that truth value; empty if it cannot.
    [[nodiscard]] std::optional<Facts> assuming(const Expr& expr, bool truth, Facts facts) const;
    [[nodiscard]] Contents contents(const Expr& expr, const Facts& facts = {}) const;
    /// The kinds of channel that a variable can name.
    [[nodiscard]] std::set<ChannelId> channels(const Expr& variable) const;
    [[nodiscard]] Interval pids(ProctypeId proctype) const;

private:
    [[nodiscard]] Interval unrecorded_range(const Expr& expr, const Facts& facts) const;
    [[nodiscard]] Interval range_of_operation(const Expr& expr, const Facts& facts) const;
    [[nodiscard]] Estimator without_record() const { return {program_, bounds_, process_}; }

    const Program& program_;
    const Bounds& bounds_;
    std::optional<ProctypeId> process_;
    std::unordered_map<const Expr*, Interval>* record_;
};

}  // namespace graft::promela

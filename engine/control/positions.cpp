#include "engine/control/positions.hpp"

#include <algorithm>
#include <tuple>

#include "engine/match/rule_facts.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t max_positions = 200'000;
constexpr std::size_t max_verdicts_in_a_row = 20'000;
constexpr PositionId no_position = ~0U;

VariableSet argument_variables(const Call& call, Argument::Kind kind) {
    VariableSet variables;
    for (const Argument& argument : call.arguments) {
        if (argument.kind == kind) {
            add_variables(argument.value, variables);
        }
    }
    return variables;
}

class PositionFinder {
public:
    PositionFinder(const Grammar& grammar, std::span<const Procedure* const> procedures, ProcessAlgebra& algebra)
        : grammar_(grammar),
          procedures_(procedures),
          algebra_(algebra),
          has_properties_(
              std::ranges::any_of(grammar.rules, [](const Rule& rule) { return rule.role != Role::step; })) {}

    Positions find() {
        for (std::uint32_t procedure = 0; procedure < procedures_.size(); ++procedure) {
            const ProcessId body =
                is_main(procedure) ? algebra_.translate(procedures_[procedure]->body) : algebra_.body(procedure);
            found_.starts.push_back(position_of({procedure, body, no_position, {}, true}));
        }
        for (PositionId next = 0; next < found_.all.size(); ++next) {
            expand(next);
        }
        spread_variables();
        merge_equivalent();
        spread_variables();
        return std::move(found_);
    }

private:
    struct Key {
        std::uint32_t procedure;
        ProcessId process;
        PositionId verdict_of;
        VariableSet just_bound;
        bool may_be_start;

        auto operator<=>(const Key&) const = default;
    };

    [[nodiscard]] bool is_main(std::uint32_t procedure) const { return procedure >= grammar_.procedures.size(); }

    PositionId position_of(const Key& key) {
        const auto [place, is_new] = ids_.try_emplace(key, keys_.size());
        if (is_new) {
            if (keys_.size() == max_positions) {
                refuse(key.procedure);
            }
            keys_.push_back(&place->first);
            found_.all.push_back({.procedure = key.procedure,
                                  .status = algebra_.status(key.process),
                                  .transience = algebra_.transience(key.process),
                                  .variables = key.just_bound});
        }
        return place->second;
    }

    [[noreturn]] void refuse(std::uint32_t procedure) const {
        throw InputError(
            procedures_[procedure]->place,
            "the control program has too many positions; can a procedure call itself without applying a rule?");
    }

    /// Where properties are tested, a procedure's start differs from a later return to the same term.
    [[nodiscard]] bool may_be_start(std::uint32_t procedure) const { return is_main(procedure) || !has_properties_; }

    PositionId after_verdict(PositionId source, ProcessId process) {
        const Key& from = *keys_[source];
        std::size_t verdicts = 0;
        for (PositionId earlier = source; earlier != no_position; earlier = keys_[earlier]->verdict_of) {
            if (keys_[earlier]->process == process) {  // A loop that applies no rule.
                process = algebra_.will_succeed(process) ? algebra_.translate({})
                                                         : algebra_.dead(algebra_.transience(process));
            }
            if (++verdicts > max_verdicts_in_a_row) {
                refuse(from.procedure);
            }
        }
        return position_of({from.procedure, process, source, from.just_bound, may_be_start(from.procedure)});
    }

    void expand(PositionId id) {
        if (found_.all[id].status != Status::trial) {
            return;
        }
        const ProcessAttempt& attempt = algebra_.attempt(keys_[id]->process);
        std::set<Derivation> seen;
        for (const Derivation& derivation : attempt.derivations) {
            if (!seen.insert(derivation).second) {
                continue;
            }
            std::vector<Switch> switches;
            PositionId source = id;
            for (const Hop& hop : derivation) {
                const Call& call = algebra_.call(hop.call);
                const std::uint32_t procedure = keys_[source]->procedure;
                const PositionId target =
                    position_of({procedure, hop.next, no_position, argument_variables(call, Argument::Kind::out),
                                 may_be_start(procedure)});
                switches.push_back({source, hop.call, hop.transience, target});
                if (call.callee >= grammar_.rules.size()) {
                    source = found_.starts[call.callee - grammar_.rules.size()];
                }
            }
            if (attempt.on_success != attempt.on_failure || !repeats_property(switches.front())) {
                found_.all[id].calls.push_back(std::move(switches));
            }
        }
        const PositionId on_success = after_verdict(id, attempt.on_success);
        const PositionId on_failure = after_verdict(id, attempt.on_failure);
        found_.all[id].on_success = on_success;
        found_.all[id].on_failure = on_failure;
    }

    /// A call of a condition that comes back to its position is the loop that the condition adds anyway.
    [[nodiscard]] bool repeats_property(const Switch& hop) const {
        const Call& call = algebra_.call(hop.call);
        return hop.source == hop.target && call.callee < grammar_.rules.size() &&
               grammar_.rules[call.callee].role != Role::step && tests_properties(hop.source) &&
               std::ranges::all_of(call.arguments, [](const Argument& argument) { return argument == Argument{}; });
    }

    bool add_variables_to(PositionId id, const VariableSet& variables) {
        Position& position = found_.all[id];
        const std::size_t before = position.variables.size();
        if (position.status != Status::dead) {
            position.variables.insert(variables.begin(), variables.end());
        }
        return position.variables.size() != before;
    }

    /// What the position needs itself, and what its calls leave for the positions after them.
    void add_own_variables(PositionId id) {
        const Position& position = found_.all[id];
        if (position.status == Status::final) {
            for (const Parameter& parameter : procedures_[position.procedure]->parameters) {
                if (parameter.direction == Direction::out) {
                    add_variables_to(id, {parameter.variable});
                }
            }
        }
        for (const std::vector<Switch>& switches : position.calls) {
            const Call& call = algebra_.call(switches.front().call);
            add_variables_to(id, argument_variables(call, Argument::Kind::in));
            add_variables_to(switches.front().target, argument_variables(call, Argument::Kind::out));
        }
    }

    bool pull_variables_back(PositionId id) {
        const Position& position = found_.all[id];
        if (position.status != Status::trial) {
            return false;
        }
        VariableSet needed = found_.all[position.on_success].variables;
        needed.merge(VariableSet(found_.all[position.on_failure].variables));
        for (const std::vector<Switch>& switches : position.calls) {
            std::ranges::set_difference(found_.all[switches.front().target].variables,
                                        argument_variables(algebra_.call(switches.front().call), Argument::Kind::out),
                                        std::inserter(needed, needed.end()));
        }
        return add_variables_to(id, needed);
    }

    void spread_variables() {
        const auto count = static_cast<PositionId>(found_.all.size());
        for (PositionId id = 0; id < count; ++id) {
            add_own_variables(id);
        }
        for (bool changed = true; changed;) {
            changed = false;
            for (PositionId id = count; id-- > 0;) {
                changed |= pull_variables_back(id);
            }
        }
        for (bool changed = true; changed;) {  // A verdict drops nothing.
            changed = false;
            for (const Position& position : found_.all) {
                if (position.status == Status::trial) {
                    changed |= add_variables_to(position.on_success, position.variables);
                    changed |= add_variables_to(position.on_failure, position.variables);
                }
            }
        }
    }

    /// The first position outside atomic blocks after a step. Such a position equals no other.
    [[nodiscard]] bool tests_properties(PositionId id) const {
        const Position& position = found_.all[id];
        const bool is_border = id == found_.starts[position.procedure] || position.status == Status::final;
        if (!has_properties_ || position.transience != 0 || (is_border && !is_main(position.procedure))) {
            return false;
        }
        for (PositionId earlier = keys_[id]->verdict_of; earlier != no_position; earlier = keys_[earlier]->verdict_of) {
            if (found_.all[earlier].transience == 0) {
                return false;
            }
        }
        return true;
    }

    /// Positions are equivalent if they make the same calls with the same continuations, and their verdicts lead to
    /// equivalent positions. A verdict always leads to a later position, so one pass from the back decides.
    void merge_equivalent() {
        using Signature = std::tuple<std::uint32_t, Status, std::uint32_t, VariableSet, std::vector<std::uint32_t>>;
        std::map<Signature, PositionId> classes;
        std::vector<PositionId> class_of(found_.all.size());
        std::vector<PositionId> representative;
        for (auto id = static_cast<PositionId>(found_.all.size()); id-- > 0;) {
            const Position& position = found_.all[id];
            std::vector<std::uint32_t> behaviour{tests_properties(id) ? id : no_position};
            for (const std::vector<Switch>& switches : position.calls) {
                for (const Switch& hop : switches) {
                    behaviour.insert(behaviour.end(), {hop.call, hop.target});
                }
            }
            if (position.status == Status::trial) {
                behaviour.insert(behaviour.end(), {class_of[position.on_success], class_of[position.on_failure]});
            }
            class_of[id] = classes
                               .try_emplace({position.procedure, position.status, position.transience,
                                             position.variables, behaviour},
                                            classes.size())
                               .first->second;
            representative.resize(classes.size());
            representative[class_of[id]] = id;
        }

        std::vector<Position> merged;
        for (const PositionId id : representative) {
            Position& position = merged.emplace_back(std::move(found_.all[id]));
            position.variables.clear();
            position.on_success = class_of[position.on_success];
            position.on_failure = class_of[position.on_failure];
            for (std::vector<Switch>& switches : position.calls) {
                for (Switch& hop : switches) {
                    hop.source = class_of[hop.source];
                    hop.target = class_of[hop.target];
                }
            }
        }
        found_.all = std::move(merged);
        for (PositionId& start : found_.starts) {
            start = class_of[start];
        }
    }

    const Grammar& grammar_;
    std::span<const Procedure* const> procedures_;
    ProcessAlgebra& algebra_;
    bool has_properties_;
    std::map<Key, PositionId> ids_;
    std::vector<const Key*> keys_;
    Positions found_;
};

}  // namespace

Positions find_positions(const Grammar& grammar, std::span<const Procedure* const> procedures,
                         ProcessAlgebra& algebra) {
    return PositionFinder(grammar, procedures, algebra).find();
}

}  // namespace graft::engine

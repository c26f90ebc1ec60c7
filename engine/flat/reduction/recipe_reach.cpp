#include "engine/flat/reduction/recipe_reach.hpp"

#include <set>

#include "engine/program.hpp"

namespace graft::engine {
namespace {

/// Beyond this, a recipe is taken to reach all its commands.
constexpr std::size_t most_recipe_nodes = 20'000;

/// The positions inside a recipe that follow this one without a step. Any call may be the one that returns.
std::vector<PositionId> positions_after(const Automaton& automaton, PositionId position) {
    const Location& location = automaton.locations[position];
    std::vector<PositionId> next;
    if (location.status == Status::trial) {
        next = {location.on_success, location.on_failure};
    }
    for (const CallSite& site : automaton.sites) {
        if (location.status == Status::final && site.resume != automaton.start) {
            next.push_back(site.resume);
        }
    }
    return next;
}

class RecipeExplorer {
public:
    RecipeExplorer(const Program& program, const GuardedCommands& all, const std::vector<CommandId>& outer_commands)
        : program_(program), automaton_(*program.automaton), all_(all), is_followed_(all.fields.size()) {
        for (const Command& command : all.commands) {
            if (const std::optional<Guard> point = all.point_of(command)) {
                is_followed_[point->field] = true;
            }
        }
        for (CellId cell = 0; cell < program.layout.cells.all().size(); ++cell) {
            outside_.emplace(cell, program.layout.cells[cell].start);
        }
        std::ranges::for_each(outer_commands, [&](CommandId id) { add_outside(all.commands[id]); });
    }

    void run(std::vector<RecipeStart>& starts) {
        for (std::size_t known = 0; known != outside_.size();) {
            known = outside_.size();
            open_to_all_.clear();
            std::ranges::for_each(starts, [&](RecipeStart& start) { explore(start); });
        }
    }

    [[nodiscard]] std::vector<Guard> inner_guards() const {
        std::vector<Guard> guards;
        for (const Command& command : all_.commands) {
            std::ranges::copy_if(command.guards, std::back_inserter(guards),
                                 [&](const Guard& guard) { return is_inner(guard); });
        }
        sort_distinct(guards);
        return guards;
    }

private:
    /// The followed cells whose values this run of the recipe has settled.
    using Values = std::map<FieldId, Word>;
    using Node = std::pair<PositionId, Values>;
    using Calls = std::vector<GuardedCommands::Call>;

    void add_outside(const Command& command) {
        for (const Update& update : command.updates) {
            if (is_followed_[update.field]) {
                outside_.emplace(update.field, update.values.lowest);
            }
        }
    }

    /// Whether it holds only inside recipes.
    [[nodiscard]] bool is_inner(const Guard& guard) const {
        return is_followed_[guard.field] && guard.values.span == 0 &&
               !outside_.contains({guard.field, guard.values.lowest});
    }

    /// Empty if the command cannot apply.
    [[nodiscard]] std::optional<Values> after(const Command& command, Values values) const {
        for (const Guard& guard : command.guards) {
            const auto known = values.find(guard.field);
            if (known != values.end() ? !guard.values.contains(known->second) : is_inner(guard)) {
                return {};
            }
        }
        for (const Update& update : command.updates) {
            if (is_followed_[update.field]) {
                values[update.field] = update.values.lowest;
            }
        }
        return values;
    }

    /// A safe over-estimate of the position's calls that can apply.
    Calls candidates(PositionId position, const Values& values) {
        const auto [open, is_new] = open_to_all_.try_emplace(position);
        const Calls& calls = all_.of_plan.at(automaton_.locations[position].plan);
        const bool needs_index = indexed_.insert(position).second;
        for (std::size_t index = 0; is_new && index < calls.size(); ++index) {
            const std::optional<Guard> point = all_.point_of(all_.commands[calls[index].command]);
            if (!point || !is_inner(*point)) {
                open->second.push_back(calls[index]);
            }
            if (point && needs_index) {
                at_point_[{position, *point}].push_back(calls[index]);
            }
        }
        Calls found = open->second;
        for (const auto& [field, value] : values) {
            if (const auto listed = at_point_.find({position, {field, {value}}}); listed != at_point_.end()) {
                append(found, listed->second);
            }
        }
        return found;
    }

    void explore(RecipeStart& start) {
        start.later_commands.clear();
        std::set<Node> seen;
        std::vector<const Node*> open;
        const auto visit = [&](PositionId position, std::optional<Values> values) {
            if (const auto [node, is_new] =
                    values ? seen.emplace(position, std::move(*values)) : std::pair(seen.end(), false);
                is_new) {
                open.push_back(&*node);
            }
            return values.has_value();
        };
        visit(start.step->target, after(all_.commands[start.command], {}));
        while (!open.empty() && seen.size() < most_recipe_nodes) {
            const auto& [position, values] = *open.back();
            open.pop_back();
            const Location& location = automaton_.locations[position];
            if (location.status == Status::final) {
                outside_.insert(values.begin(), values.end());
            }
            for (const PositionId next : positions_after(automaton_, position)) {
                visit(next, values);
            }
            for (const auto [call, command] : candidates(position, values)) {
                if (visit(location.steps[call].target, after(all_.commands[command], values))) {
                    start.later_commands.push_back(command);
                }
            }
        }
        if (!open.empty()) {
            start.later_commands = commands_after(program_, all_, *start.step);
            add_outside(all_.commands[start.command]);
            std::ranges::for_each(start.later_commands, [&](CommandId id) { add_outside(all_.commands[id]); });
        }
        sort_distinct(start.later_commands);
    }

    const Program& program_;
    const Automaton& automaton_;
    const GuardedCommands& all_;
    std::vector<bool> is_followed_;
    std::set<std::pair<FieldId, Word>> outside_;  ///< The values that followed cells can have between recipes.
    std::map<PositionId, Calls> open_to_all_;     ///< The calls that need no value from inside a recipe.
    std::set<PositionId> indexed_;
    std::map<std::pair<PositionId, Guard>, Calls> at_point_;
};

}  // namespace

std::vector<CommandId> commands_after(const Program& program, const GuardedCommands& all, const ControlStep& step) {
    std::vector<CommandId> commands;
    std::set<PositionId> seen;
    for (std::vector<PositionId> open{step.target}; !open.empty();) {
        const PositionId position = open.back();
        open.pop_back();
        if (seen.insert(position).second) {
            const Location& location = program.automaton->locations[position];
            append(open, positions_after(*program.automaton, position));
            std::ranges::transform(location.steps, std::back_inserter(open), &ControlStep::target);
            std::ranges::transform(all.of_plan.at(location.plan), std::back_inserter(commands),
                                   &GuardedCommands::Call::command);
        }
    }
    sort_distinct(commands);
    return commands;
}

std::vector<Guard> find_later_commands(const Program& program, const GuardedCommands& all,
                                       const std::vector<CommandId>& outer_commands, std::vector<RecipeStart>& starts) {
    if (starts.empty()) {
        return {};
    }
    RecipeExplorer explorer(program, all, outer_commands);
    explorer.run(starts);
    return explorer.inner_guards();
}

}  // namespace graft::engine

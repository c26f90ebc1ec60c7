#include "engine/flat/reduction/dead_cells.hpp"

#include <boost/dynamic_bitset.hpp>
#include <numeric>

namespace graft::engine {
namespace {

/// Of a counter's values times its local cells.
constexpr std::size_t largest_liveness_table = 4'000'000;

/// For each command, the fields whose values can make a difference to what is observed.
std::vector<FieldSet> find_uses(const GuardedCommands& all, std::vector<bool>& is_relevant) {
    std::vector<FieldSet> uses;
    std::vector<std::vector<std::pair<CommandId, const Update*>>> assignments(all.fields.size());
    std::vector<FieldId> open;
    for (FieldId id = 0; id < all.fields.size(); ++id) {
        const Field& field = all.fields[id];
        if (field.kind != Field::Kind::cell || (field.values == any_integer && !field.is_unbounded_counter)) {
            open.push_back(id);
        }
    }
    for (const Command& command : all.commands) {
        FieldSet used = command.is_exact ? command.tested : command.reads;
        append(used, command.shown);
        std::ranges::transform(command.guards, std::back_inserter(used), &Guard::field);
        for (const Update& update : command.updates) {
            assignments[update.field].emplace_back(uses.size(), &update);
        }
        append(open, used);
        uses.push_back(std::move(used));
    }
    while (!open.empty()) {
        const FieldId field = open.back();
        open.pop_back();
        if (!is_relevant[field]) {
            is_relevant[field] = true;
            for (const auto& [command, update] : assignments[field]) {
                append(uses[command], update->reads);
                append(open, update->reads);
            }
        }
    }
    std::ranges::for_each(uses, sort_distinct<FieldId>);
    return uses;
}

/// For each field, the enumerated cells of which all its users need one value.
std::vector<FieldSet> find_counters(const GuardedCommands& all, const std::vector<FieldSet>& uses) {
    std::vector<FieldSet> counters(all.fields.size());
    std::vector<bool> is_used(all.fields.size());
    for (CommandId id = 0; id < uses.size(); ++id) {
        FieldSet needed;
        for (const Guard& guard : all.commands[id].guards) {
            if (guard.values.span == 0 && all.fields[guard.field].enumerated) {
                needed.push_back(guard.field);
            }
        }
        for (const FieldId field : uses[id]) {
            counters[field] = is_used[field] ? std::move(counters[field]) : needed;
            is_used[field] = true;
            std::erase_if(counters[field], [&](FieldId counter) { return counter == field || !has(needed, counter); });
        }
    }
    return counters;
}

/// `commands` are all that test or write the counter, and `locals` is sorted.
std::vector<std::vector<CellId>> find_dead(const GuardedCommands& all, const std::vector<FieldSet>& uses,
                                           CellId counter, const std::vector<CommandId>& commands,
                                           const FieldSet& locals) {
    using Bits = boost::dynamic_bitset<>;
    const auto bits_of = [&](const auto& items, const auto& field_of) {
        Bits bits(locals.size());
        for (const auto& item : items) {
            if (const auto found = std::ranges::lower_bound(locals, field_of(item));
                found != locals.end() && *found == field_of(item)) {
                bits.set(static_cast<std::size_t>(found - locals.begin()));
            }
        }
        return bits;
    };
    const WordRange values = all.fields[counter].enumerated.value();
    // One more point stands for all: it has the commands that assign the counter without needing one value of it.
    const std::size_t anywhere = values.span + 1;
    std::vector<Bits> live(anywhere + 1, Bits(locals.size()));
    std::vector<std::vector<std::pair<std::size_t, Bits>>> sources(anywhere + 1);
    for (std::size_t point = 0; point < anywhere; ++point) {
        sources[anywhere].emplace_back(point, Bits(locals.size()));
    }
    for (const CommandId id : commands) {
        const Command& command = all.commands[id];
        const std::optional<Word> needed = command.value_of(counter);
        if (needed && !values.contains(*needed)) {
            continue;
        }
        const std::size_t from = needed ? *needed - values.lowest : anywhere;
        live[from] |= bits_of(uses[id], std::identity{});
        if (const Update* move = command.update_of(counter)) {
            sources[move->values.lowest - values.lowest].emplace_back(
                from, bits_of(command.updates, [](const Update& update) { return update.field; }));
        }
    }
    std::vector<std::size_t> open(live.size());
    std::iota(open.begin(), open.end(), 0);
    while (!open.empty()) {
        const std::size_t point = open.back();
        open.pop_back();
        for (const auto& [from, assigned] : sources[point]) {
            if (const Bits needed = live[point] - assigned; !needed.is_subset_of(live[from])) {
                live[from] |= needed;
                open.push_back(from);
            }
        }
    }
    std::vector<std::vector<CellId>> dead(anywhere);
    for (std::size_t point = 0; point < anywhere; ++point) {
        for (std::size_t index = 0; index < locals.size(); ++index) {
            if (!live[point][index]) {
                dead[point].push_back(locals[index]);
            }
        }
    }
    return dead;
}

}  // namespace

DeadCells::DeadCells(const GuardedCommands& all, const Cells& cells) : of_cell(cells.all().size()) {
    std::vector<bool> is_relevant(all.fields.size());
    const std::vector<FieldSet> uses = find_uses(all, is_relevant);
    const std::vector<FieldSet> counters = find_counters(all, uses);
    std::vector<bool> is_written(all.fields.size());
    for (const Command& command : all.commands) {
        std::ranges::for_each(command.writes, [&](FieldId field) { is_written[field] = true; });
    }
    const auto rank = [&](FieldId field) { return all.fields[field].moves; };
    std::map<CellId, FieldSet> locals;
    for (CellId cell = 0; cell < of_cell.size(); ++cell) {
        const Field& field = all.fields[cell];
        if (!is_written[cell] || (field.values == any_integer && !field.is_unbounded_counter)) {
            continue;
        }
        if (!is_relevant[cell]) {
            of_cell[cell].counter = always;
            roots.push_back(cell);
        } else if (!counters[cell].empty()) {
            locals[std::ranges::max(counters[cell], {}, rank)].push_back(cell);
        }
    }
    std::map<CellId, std::vector<CommandId>> users;
    for (CommandId id = 0; id < all.commands.size(); ++id) {
        for (const FieldSet* fields : {&all.commands[id].reads, &all.commands[id].writes}) {
            std::ranges::for_each(*fields, [&](FieldId field) {
                if (locals.contains(field) && (users[field].empty() || users[field].back() != id)) {
                    users[field].push_back(id);
                }
            });
        }
    }
    for (auto& [counter, own] : locals) {
        // Resetting a counter would change which of its own locals are dead.
        std::erase_if(own, [&](CellId cell) { return locals.contains(cell); });
        const WordRange values = all.fields[counter].enumerated.value();
        if (!own.empty() && (values.span + 1) * own.size() <= largest_liveness_table) {
            of_cell[counter] = {never, values.lowest, find_dead(all, uses, counter, users[counter], own)};
            std::ranges::for_each(own, [&, id = counter](CellId cell) { of_cell[cell].counter = id; });
            roots.push_back(counter);
        }
    }
}

void DeadCells::reset_after(CellId changed, Word old, WorkGraph& graph, IndexSet* reads) const {
    const auto note_read = [&](CellId cell) { reads != nullptr ? reads->add(cell) : void(); };
    const CellId counter = of_cell[changed].counter;
    if (counter == never) {
        for (const CellId dead : dead_under(changed, graph.cell(changed))) {
            const bool may_matter = reads != nullptr || graph.cell(dead) != graph.layout().cells[dead].start;
            if (may_matter && !std::ranges::binary_search(dead_under(changed, old), dead)) {
                note_read(dead);
                reset(dead, graph);
            }
        }
        return;
    }
    if (counter != always) {
        note_read(counter);
    }
    if (counter == always || std::ranges::binary_search(dead_under(counter, graph.cell(counter)), changed)) {
        reset(changed, graph);
    }
}

void DeadCells::reset_all(WorkGraph& graph) const {
    std::ranges::for_each(roots, [&](CellId root) { reset_after(root, nothing, graph, nullptr); });
}

}  // namespace graft::engine

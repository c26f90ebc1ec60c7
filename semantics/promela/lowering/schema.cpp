#include "semantics/promela/lowering/schema.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace graft::promela {
namespace {

/// `ring.slot[].from` gives `ring_slot_from`.
std::string identifier_of(std::string name) {
    std::erase_if(name, [](char letter) { return letter == '[' || letter == ']'; });
    std::ranges::replace(name, '.', '_');
    return name;
}

std::string ranged(const std::string& field, const Interval& range) {
    const Interval all = range.with(Interval::of(0));
    return fmt::format("{}: int({}..{})", field, all.low, all.high);
}

std::string type_line(const std::string& head, const std::vector<std::string>& fields) {
    return fields.empty() ? head + "\n" : fmt::format("{} {{ {} }}\n", head, fmt::join(fields, ", "));
}

std::string string_literal(std::string_view text) {
    return quoted_text(text, '"');
}

Automaton monitor_of(const Program& program) {
    Automaton monitor = program.monitor ? automaton_of(*program.monitor) : Automaton();
    for (const Point& point : monitor) {
        for (const Move& move : point.moves) {
            if (!move.statement->communicates() || !move.blockers.empty()) {
                throw InputError(move.statement->place, fmt::format("each step of a '{}' block is a send or a receive",
                                                                    program.monitor->name));
            }
        }
    }
    return monitor;
}

}  // namespace

Namer::Namer(const std::vector<std::string>& reserved) {
    for (const std::string& name : reserved) {
        unique(name);
    }
}

std::string Namer::unique(const std::string& wish) {
    const int use = ++uses_[wish];
    return use == 1 ? wish : fmt::format("{}'{}", wish, use);
}

std::string message_field(std::size_t index) {
    return fmt::format("field{}", index + 1);
}

Schema::Schema(const Program& model)
    : program(model),
      automata(automata_of(model)),
      bounds(bounds_of(model, automata)),
      monitor(monitor_of(model)),
      numbers_(automata.size()) {
    require_small_state();
    Namer types;
    Namer channels;
    Namer globals({"_nr_pr", "_nr_qs", "_fault", "_event", "_top_priority"});
    std::vector<Namer> locals(automata.size(), Namer({"proctype", "rank", "pid", "pc"}));
    for (const Proctype& proctype : program.proctypes) {
        count_fields_.push_back(globals.unique("_nr_" + proctype.name));
    }
    for (const Variable& variable : program.variables) {
        const std::string name = variable.sizes.empty()
                                     ? (variable.owner ? locals[*variable.owner] : globals).unique(variable.name)
                                     : types.unique("array_" + identifier_of(variable.name));
        homes_.push_back(name.find('.') == std::string::npos ? name : quoted_text(name, '`'));
    }
    for (const Channel& channel : program.channels) {
        channel_names_.push_back(channels.unique(identifier_of(program.variables[channel.variable].name)));
    }
    receivers_.resize(program.channels.size());
    for (ProctypeId proctype = 0; proctype < automata.size(); ++proctype) {
        find_receivers(proctype);
    }
}

void Schema::find_receivers(ProctypeId proctype) {
    for (PointId point = 0; point < automata[proctype].size(); ++point) {
        for (const Move& move : automata[proctype][point].moves) {
            if (move.statement->kind == Statement::Kind::receive && bounds.possible_moves.contains(&move) &&
                !automata[proctype][point].is_in_d_step) {
                for (const ChannelId channel : Estimator(program, bounds, proctype).channels(move.statement->channel)) {
                    receivers_[channel].emplace_back(Actor{proctype, "", point}, &move);
                }
            }
        }
    }
}

void Schema::require_small_state() const {
    std::int64_t cells = 0;
    for (const Variable& variable : program.variables) {
        const Channel none;
        const Channel& channel = variable.channel ? program.channels[*variable.channel] : none;
        const std::int64_t copies = variable.owner && !is_preallocated(*variable.owner) ? 1 : instances(variable.owner);
        cells += copies * variable.cells() * (1 + channel.capacity * std::ssize(channel.fields));
        require_few_cells(cells, variable.place);
    }
}

std::string Schema::process_type(ProctypeId proctype) const {
    return "proc_" + program.proctypes[proctype].name;
}

bool Schema::is_static(VariableId variable) const {
    const std::optional<ProctypeId> owner = program.variables[variable].owner;
    return !bounds.is_assigned[variable] && !(owner && bounds.populations[*owner].is_run);
}

std::int64_t Schema::instances(std::optional<ProctypeId> proctype) const {
    return proctype ? bounds.populations[*proctype].most.value_or(most_alive) : 1;
}

std::int64_t Schema::channels_among(const std::vector<VariableId>& variables) const {
    std::int64_t count = 0;
    for (const VariableId variable : variables) {
        count += program.variables[variable].channel ? program.variables[variable].cells() : 0;
    }
    return count;
}

std::vector<std::pair<std::string, std::int64_t>> Schema::optional_fields() const {
    std::vector<std::pair<std::string, std::int64_t>> fields;
    if (program.reads_last_mover) {
        fields.emplace_back("_last", std::min(bounds.most_processes, most_alive));
    }
    if (program.has_priorities()) {
        fields.emplace_back("_top_priority", Scalar().highest());
    }
    if (program.monitor) {
        fields.emplace_back("_event", std::ssize(monitor));
    }
    return fields;
}

std::vector<PointId> Schema::resting_points(ProctypeId proctype) const {
    std::vector<PointId> points;
    for (PointId point = 0; point < automata[proctype].size(); ++point) {
        if (!automata[proctype][point].is_in_d_step && bounds.facts[proctype][point]) {
            points.push_back(point);
        }
    }
    return points;
}

int Schema::number_of(const Actor& actor) {
    auto& numbers = numbers_[actor.proctype];
    const auto [entry, is_new] = numbers.emplace(std::pair{actor.point, actor.is_alone}, numbers.size() + 1);
    if (is_new) {
        positions_.push_back(actor);
    }
    return entry->second;
}

int Schema::number_of(const Fault& fault) {
    return faults_.emplace(fault, faults_.size() + 1).first->second;
}

int Schema::number_of_failure(ProctypeId proctype) {
    auto& numbers = numbers_[proctype];
    return numbers.emplace(std::pair{automata[proctype].size(), false}, numbers.size() + 1).first->second;
}

std::vector<std::string> Schema::nodes_of(const std::string& holder, const std::string& type,
                                          std::vector<std::string> fields, const Valuation& values) const {
    std::vector<std::string> nodes(1);
    for (const auto& [id, terms] : values) {
        const Variable& variable = program.variables[id];
        const std::string owner = variable.owner ? "owner = " + holder + ", " : "";
        for (std::int64_t cell = 0; cell < variable.cells(); ++cell) {
            const std::string& value = terms[static_cast<std::size_t>(cell) % terms.size()].text;
            const std::string common =
                fmt::format("{}index = {}, name = {}", owner, cell, string_literal(variable.name_of_cell(cell)));
            const auto node_name = [&](const std::string& part_type) {
                return fmt::format("`{}{}[{}]`", variable.owner ? holder + "." : "", part_type, cell);
            };
            if (variable.sizes.empty()) {
                fields.push_back(fmt::format("{} = {}", homes_[id], value));
            } else {
                nodes.push_back(
                    fmt::format("{}: {} {{ {}, value = {} }}", node_name(homes_[id]), homes_[id], common, value));
            }
            if (variable.channel) {
                add_channel_nodes(node_name(channel_type(*variable.channel)), common + ", id = " + value,
                                  *variable.channel, owner, nodes);
            }
        }
    }
    nodes.front() = fmt::format("{}: {} {{ {} }}", holder, type, fmt::join(fields, ", "));
    return nodes;
}

void Schema::add_channel_nodes(const std::string& node, const std::string& common, ChannelId channel,
                               const std::string& owner, std::vector<std::string>& nodes) const {
    nodes.push_back(fmt::format("{}: {} {{ {}, len = 0 }}", node, channel_type(channel), common));
    std::string zeros;
    for (std::size_t field = 0; field < program.channels[channel].fields.size(); ++field) {
        zeros += fmt::format(", {} = 0", message_field(field));
    }
    const auto slot_name = [&](std::int64_t slot) {
        return fmt::format("{}.{}`", node.substr(0, node.size() - 1), slot);
    };
    const std::int64_t capacity = program.channels[channel].capacity;
    for (std::int64_t slot = 0; slot < capacity; ++slot) {
        nodes.push_back(fmt::format("{}: {} {{ {}index = {}, of = {}{}{} }}", slot_name(slot), slot_type(channel),
                                    owner, slot, node, slot + 1 < capacity ? ", next = " + slot_name(slot + 1) : "",
                                    zeros));
    }
}

std::vector<std::string> Schema::fields_of(const std::vector<VariableId>& variables) const {
    std::vector<std::string> fields;
    for (const VariableId variable : variables) {
        if (program.variables[variable].sizes.empty()) {
            fields.push_back(ranged(homes_[variable], bounds.variables[variable].range));
        }
    }
    return fields;
}

std::string Schema::types() const {
    std::string lines;
    std::vector<std::string> globals = fields_of(program.globals);
    std::size_t last_point = 0;
    for (ProctypeId proctype = 0; proctype < automata.size(); ++proctype) {
        lines += type_line(fmt::format("type {}: Process", process_type(proctype)),
                           fields_of(program.proctypes[proctype].locals));
        if (bounds.populations[proctype].is_run) {
            globals.push_back(ranged(count_field(proctype), Interval::of(instances(proctype))));
        }
        last_point = std::max(last_point, numbers_[proctype].size());
    }
    for (const auto& [field, highest] : optional_fields()) {
        globals.push_back(ranged(field, Interval::of(highest)));
    }
    lines += globals.empty() ? "" : type_line("extend type Globals", globals);
    for (VariableId variable = 0; variable < homes_.size(); ++variable) {
        if (!program.variables[variable].sizes.empty()) {
            lines += type_line(fmt::format("type {}: Cell", homes_[variable]),
                               {ranged("value", bounds.variables[variable].range)});
        }
    }
    std::int64_t largest_capacity = 0;
    for (ChannelId channel = 0; channel < program.channels.size(); ++channel) {
        std::vector<std::string> fields;
        for (const Contents& contents : bounds.fields[channel]) {
            fields.push_back(ranged(message_field(fields.size()), contents.range));
        }
        lines += fmt::format("type {}: Channel\n", channel_type(channel));
        lines += type_line(fmt::format("type {}: Slot", slot_type(channel)), fields);
        largest_capacity = std::max(largest_capacity, program.channels[channel].capacity);
    }
    return fmt::format(
        "override param most_processes = {}\noverride param most_channels = {}\noverride param largest_capacity = {}\n"
        "override param last_point = {}\noverride param last_fault = {}\n{}",
        std::min(bounds.most_processes, most_alive), std::min(bounds.most_channels, most_alive), largest_capacity,
        last_point, faults_.size(), lines);
}

std::vector<std::string> Schema::legends() const {
    std::vector<std::string> nodes;
    const auto add = [&](const std::string& holder, std::string field, const Scalar& type) {
        std::erase(field, '`');
        if (type.is_channel || type.mtype) {
            nodes.push_back(fmt::format(
                R"(:Legend {{ holder = "{}", field = "{}", is_channel = {}, names = "{}" }})", holder, field,
                type.is_channel, fmt::join(type.mtype ? program.mtypes[*type.mtype].values : Mtype().values, " ")));
        }
    };
    for (VariableId id = 0; id < homes_.size(); ++id) {
        const Variable& variable = program.variables[id];
        if (variable.sizes.empty()) {
            add(variable.owner ? process_type(*variable.owner) : "Globals", homes_[id], variable.type);
        } else {
            add(homes_[id], "value", variable.type);
        }
    }
    for (ChannelId channel = 0; channel < program.channels.size(); ++channel) {
        for (std::size_t field = 0; field < program.channels[channel].fields.size(); ++field) {
            add(slot_type(channel), message_field(field), program.channels[channel].fields[field]);
        }
    }
    return nodes;
}

std::vector<std::string> Schema::tables() const {
    std::vector<std::string> nodes = legends();
    for (const Actor& position : positions_) {
        const Point& point = automata[position.proctype][position.point];
        std::vector<std::string> offers;
        for (const Move& move : point.moves) {
            offers.push_back(move.statement->text);
        }
        if (!position.is_alone) {
            nodes.push_back(fmt::format(
                R"(:Point {{ proctype = "{}", number = {}, place = {}, offers = {}, is_valid_end = {}, labels = "{}" }})",
                program.proctypes[position.proctype].name, numbers_[position.proctype].at({position.point, false}),
                string_literal(short_place(point.place)), string_literal(fmt::to_string(fmt::join(offers, " :: "))),
                point.is_valid_end(), fmt::join(point.labels, ", ")));
        }
    }
    for (const auto& [fault, number] : faults_) {
        nodes.push_back(fmt::format(":{} {{ number = {}, place = {}, message = {} }}",
                                    fault.is_assertion ? "Assertion" : "Mistake", number, string_literal(fault.place),
                                    string_literal(fault.message)));
    }
    return nodes;
}

}  // namespace graft::promela

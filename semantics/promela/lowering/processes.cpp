// How processes come and go.

#include <fmt/format.h>

#include <algorithm>

#include "semantics/promela/lowering/translator.hpp"

namespace graft::promela {
namespace {

Term plus(const Term& term, std::int64_t number) {
    return apply(number < 0 ? Operator::subtract : Operator::add, term, Term::of(std::abs(number)));
}

Term element_at(const Term& index, std::span<const Term> values, std::int64_t first) {
    if (values.size() == 1) {
        return values.front();
    }
    const std::size_t half = values.size() / 2;
    const std::int64_t middle = first + static_cast<std::int64_t>(half);
    return choose(apply(Operator::less, index, Term::of(middle)), element_at(index, values.first(half), first),
                  element_at(index, values.subspan(half), middle));
}

}  // namespace

void Translator::initialise(const std::vector<VariableId>& variables, Term& last_channel) {
    for (const VariableId id : variables) {
        const Variable& variable = program().variables[id];
        if (newborn_.contains(id)) {
            continue;
        }
        std::vector<Term> values;
        for (const Expr& initial : variable.initial) {
            values.push_back(schema_.bounds.scratch.contains(id)
                                 ? Term::of(0)
                                 : truncated(value(initial), range_of(initial), variable.type));
        }
        for (std::int64_t cell = 0; variable.channel && cell < variable.cells(); ++cell) {
            values.push_back(plus(last_channel, cell + 1));
        }
        last_channel = variable.channel ? values.back() : last_channel;
        newborn_[id] = values.empty() ? std::vector{Term::of(0)} : std::move(values);
    }
}

Term Translator::read_newborn(const Expr& variable, const Term& when) {
    const Term cell = cell_index(variable, when);
    const std::vector<Term>& values = newborn_.at(variable.variable);
    return element_at(apply(Operator::modulo, cell, Term::of(std::ssize(values))), values, 0);
}

std::vector<std::string> Translator::process_nodes(const std::string& node, ProctypeId proctype, const Term& rank,
                                                   const Term& pid, int pc, const Valuation& values) const {
    return schema_.nodes_of(node, schema_.process_type(proctype),
                            {fmt::format(R"(proctype = "{}", rank = {}, pid = {}, pc = {})",
                                         program().proctypes[proctype].name, rank.text, pid.text, pc)},
                            values);
}

std::vector<std::string> Translator::start_nodes() {
    std::int64_t processes = 0;
    Term channels = Term::of(0);
    draft_.write(global("_nr_pr"), Term::of(0));
    initialise(program().globals, channels);
    const Valuation globals = newborn_;

    std::vector<std::string> nodes;
    std::vector<std::string> counts{"_fault = 0"};
    for (const auto& [field, highest] : schema_.optional_fields()) {
        counts.push_back(field + " = 0");
    }
    const auto require_known = [&] {
        for (const auto& [id, values] : newborn_) {
            const Variable& variable = program().variables[id];
            if (!outcomes_.empty()) {
                throw InputError(
                    {variable.place.file},
                    fmt::format("{}: {}, in an initial value", outcomes_[0].fault->place, outcomes_[0].fault->message));
            }
            if (!std::ranges::all_of(values, [](const Term& value) { return value.constant.has_value(); })) {
                throw InputError(variable.place, "this initial value cannot be computed before the model starts");
            }
            if (variable.channel && values.back().constant > most_alive) {
                throw InputError(variable.place, fmt::format("there are more than {} channels", most_alive));
            }
        }
    };
    require_known();
    for (ProctypeId id = 0; id < program().proctypes.size(); ++id) {
        const Proctype& proctype = program().proctypes[id];
        for (std::int64_t rank = 0; rank < schema_.bounds.populations[id].most.value_or(proctype.active); ++rank) {
            const bool is_active = rank < proctype.active;
            const Term pid = Term::of(is_active ? processes++ : 0);
            Valuation values;
            if (is_active) {
                draft_.write(global("_nr_pr"), Term::of(processes));
                newborn_pid_ = {id, pid};
                initialise(proctype.locals, channels);
                require_known();
            }
            for (const VariableId local : proctype.locals) {
                values[local] = is_active ? std::move(newborn_.extract(local).mapped()) : std::vector{Term::of(0)};
            }
            std::ranges::move(process_nodes(fmt::format("{}'{}", proctype.name, rank), id, Term::of(rank), pid,
                                            is_active ? schema_.number_of(Actor{id}) : 0, values),
                              std::back_inserter(nodes));
        }
        if (schema_.bounds.populations[id].is_run) {
            counts.push_back(fmt::format("{} = {}", schema_.count_field(id), proctype.active));
        }
    }
    counts.push_back(fmt::format("_nr_pr = {}, _nr_qs = {}", processes, channels.text));
    std::ranges::move(schema_.nodes_of("globals", "Globals", counts, globals), std::back_inserter(nodes));
    return nodes;
}

void Translator::run(const Statement& statement) {
    const ProctypeId id = statement.proctype;
    const Proctype& proctype = program().proctypes[id];
    draft_.is_stale |= !draft_.started.insert(id).second;

    Valuation arguments;
    auto argument = statement.values.begin();
    for (const VariableId parameter : std::span(proctype.locals).first(proctype.parameters)) {
        const Variable& variable = program().variables[parameter];
        for (std::int64_t cell = 0; cell < variable.cells(); ++cell, ++argument) {
            arguments[parameter].push_back(truncated(value(*argument), range_of(*argument), variable.type));
        }
    }
    const Term pid = draft_.read(global("_nr_pr"));
    const Term rank = draft_.read(global(schema_.count_field(id)));
    Term last_channel = draft_.read(global("_nr_qs"));
    const std::int64_t channels = schema_.channels_among(proctype.locals);
    if (schema_.bounds.most_processes > most_alive) {
        fail_if(equal(pid, Term::of(most_alive)), statement.place, fmt::format("more than {} processes", most_alive));
    }
    if (schema_.bounds.most_channels > most_alive && channels > 0) {
        fail_if(apply(Operator::greater, last_channel, Term::of(most_alive - channels)), statement.place,
                fmt::format("more than {} channels", most_alive));
    }
    draft_.write(global("_nr_pr"), plus(pid, 1));
    draft_.write(global(schema_.count_field(id)), plus(rank, 1));

    newborn_ = std::move(arguments);
    newborn_pid_ = {id, pid};
    initialise(proctype.locals, last_channel);
    newborn_pid_.reset();
    const Valuation values = std::exchange(newborn_, {});
    if (channels > 0) {
        draft_.write(global("_nr_qs"), last_channel);
    }
    for (const VariableId local : proctype.locals) {
        if (const std::optional<ChannelId> channel = program().variables[local].channel) {
            draft_.changed_channels.insert(*channel);
        }
    }
    for (const Expr& target : statement.targets) {
        assign(target, pid, estimator().pids(id));
    }

    const std::string node = draft_.fresh_name("n");
    const int pc = schema_.number_of(Actor{id});
    if (schema_.is_preallocated(id)) {
        // The node and its channels are always free here. The tests say so to a reduction, which would otherwise take
        // each step of the process to conflict with this one.
        for (const VariableId local : proctype.locals) {
            if (const std::optional<ChannelId> channel = program().variables[local].channel) {
                draft_.match(fmt::format("not {{ {0}_channel: {1} -owner-> {0}; {0}_channel.id != 0 }}", node,
                                         schema_.channel_type(*channel)));
            }
        }
        draft_.match(fmt::format("{0}: {1}; {0}.rank == {2}; {0}.pc == 0", node, schema_.process_type(id), rank.text));
        draft_.weigh(schema_.instances(id));
        draft_.change(fmt::format("{0}.pid := {1}; {0}.pc := {2}", node, pid.text, pc));
        return fill(node, values);
    }
    for (const std::string& clause : process_nodes(node, id, rank, pid, pc, values)) {
        draft_.change("+ " + clause);
    }
}

/// The nodes hold zeros.
void Translator::fill(const std::string& node, const Valuation& values) {
    for (const auto& [id, terms] : values) {
        const Variable& variable = program().variables[id];
        const std::string& home = schema_.home_of(id);
        for (std::size_t index = 0; index < terms.size(); ++index) {
            if (terms[index].is_zero()) {
                continue;
            }
            draft_.change(variable.sizes.empty()
                              ? fmt::format("{}.{} := {}", node, home, terms[index].text)
                              : fmt::format("forall {{ e: {} -owner-> {}; e.index % {} == {}; e.value := {} }}", home,
                                            node, terms.size(), index, terms[index].text));
        }
        if (variable.channel) {
            draft_.change(fmt::format("forall {{ c: {} -owner-> {}; c.id := {} + c.index }}",
                                      schema_.channel_type(*variable.channel), node, terms.front().text));
        }
    }
}

void Translator::clear(const std::string& node, const std::vector<VariableId>& variables) {
    for (const VariableId id : variables) {
        const Variable& variable = program().variables[id];
        if (!schema_.is_static(id)) {
            draft_.change(variable.sizes.empty()
                              ? fmt::format("{}.{} := 0", node, schema_.home_of(id))
                              : fmt::format("forall {{ e: {} -owner-> {}; e.value := 0 }}", schema_.home_of(id), node));
        }
        if (!variable.channel) {
            continue;
        }
        const Channel& channel = program().channels[*variable.channel];
        draft_.change(fmt::format("forall {{ c: {} -owner-> {}; c.id := 0{} }}",
                                  schema_.channel_type(*variable.channel), node,
                                  channel.capacity > 0 ? "; c.len := 0" : ""));
        for (std::size_t field = 0; channel.capacity > 0 && field < channel.fields.size(); ++field) {
            draft_.change(fmt::format("forall {{ s: {} -owner-> {}; s.{} := 0 }}", schema_.slot_type(*variable.channel),
                                      node, message_field(field)));
        }
    }
}

void Translator::require_youngest() {
    draft_.require(equal(draft_.read(global("_nr_pr")), plus(own_pid(), 1)));
}

void Translator::remove() {
    const ProctypeId id = draft_.mover.proctype;
    const std::string node = draft_.mover.node;
    const Proctype& proctype = program().proctypes[id];
    const auto count_down = [&](const std::string& field, std::int64_t by) {
        draft_.write(global(field), plus(draft_.read(global(field)), -by));
    };
    draft_.require(may_move());
    introduce({});
    tell(point().place, "ends");
    require_youngest();
    record_mover();
    count_down("_nr_pr", 1);
    if (const std::int64_t channels = schema_.channels_among(proctype.locals); channels > 0) {
        count_down("_nr_qs", channels);
    }
    const bool is_run = schema_.bounds.populations[id].is_run;
    if (is_run) {
        count_down(schema_.count_field(id), 1);
    }
    if (schema_.is_preallocated(id)) {
        draft_.change(is_run ? fmt::format("{0}.pc := 0; {0}.pid := 0", node) : node + ".pc := 0");
        clear(node, proctype.locals);
    } else {
        draft_.change(fmt::format("- {0}; forall {{ x: Part -owner-> {0}; - x }}", node));
    }
    deliver();
}

}  // namespace graft::promela

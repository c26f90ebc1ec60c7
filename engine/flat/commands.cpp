#include "engine/flat/commands.hpp"

#include <bit>
#include <cassert>
#include <limits>

#include "engine/flat/access_finder.hpp"
#include "engine/program.hpp"
#include "rules/model/traversal.hpp"

namespace graft::engine {
namespace {

/// Terms share their parts but are evaluated as trees, so putting one into another must stop somewhere.
constexpr std::size_t largest_inlined_term = 400;
/// In such steps, a counter needs more of them to overflow than any search takes.
constexpr std::int64_t largest_counter_offset = 1 << 20;
constexpr Word widest_enumeration = 1U << 16U;
constexpr WordRange modest_integers{integer_word(-(1 << 30)), 1U << 31U};

class CommandReader {
public:
    CommandReader(const Program& program, GuardedCommands& all)
        : program_(program), code_(program.code), all_(all), access_(program, all.fields) {}

    /// Empty if the guards contradict each other.
    std::optional<Command> read(const Plan& plan) {
        const RuleCode& rule = code_.rules[plan.back().op.sub];
        command_ = {.rule = rule.rule, .rule_code = plan.back().op.sub, .plan = &plan};
        computed_.clear();
        assignments_.clear();
        candidates_.clear();
        access_.reads.clear();
        access_.writes.clear();
        if (!read_guards(plan)) {
            return {};
        }
        for (const Instruction& instruction : plan) {
            if (!is_guard(instruction.op) && !read_exactly(instruction.op)) {
                command_.is_exact = false;
                access_.add(instruction, candidates_);
            }
        }
        for (std::span<const Register> records = rule.inner_records; !records.empty();) {
            const Effect& effect = code_.effects[code_.constant_in(records.back())];
            read_effect(effect, records.last(effect.width + 1));
            records = records.first(records.size() - effect.width - 1);
        }
        read_effect(code_.effects[rule.top_effect], rule.top_record);
        sort_distinct(access_.writes);
        for (const auto& [field, assignment] : assignments_) {
            add_update(field, assignment);
        }
        finish_sets(rule);
        return std::move(command_);
    }

private:
    /// What the effects do to a field that is known at load time.
    struct Assignment {
        bool erases = false;
        std::vector<Register> targets;
    };

    [[nodiscard]] bool is_cell(Register source) const { return source < 0 && !code_.is_constant(source); }
    [[nodiscard]] bool is_guard(const Op& op) const {
        return (op.code == Opcode::within && is_cell(op.a)) || (op.code == Opcode::bits && code_.is_constant(op.a));
    }
    [[nodiscard]] TermBounds bounds(TermId term) const {
        return bounds_of(term, command_, all_, program_.grammar.settings.algebra);
    }

    bool read_guards(const Plan& plan) {
        std::map<FieldId, std::vector<WordRange>> tests;
        for (const auto& [op, subplans] : plan) {
            if (is_guard(op) && op.code == Opcode::within) {
                tests[code_.cell_in(op.a)].push_back({op.set, op.clear});
                continue;
            }
            for (std::uint64_t rest = is_guard(op) ? op.set | op.clear : 0; rest != 0; rest &= rest - 1) {
                const auto bit = static_cast<std::size_t>(std::countr_zero(rest));
                const std::optional<FieldId> flag =
                    access_.field_of(node_of(code_.constant_in(op.a)), program_.layout.bit_labels[bit]);
                tests[flag.value()].push_back({boolean_word((op.set >> bit & 1U) != 0)});
            }
        }
        for (const auto& [field, ranges] : tests) {
            WordRange values = all_.fields[field].values;
            for (const WordRange range : ranges) {
                if (!values.meets(range)) {
                    return false;
                }
                values = values.narrowed(range);
            }
            command_.guards.push_back({field, values});
            for (const WordRange range : ranges) {
                if (!range.covers(values)) {
                    command_.guards.push_back({field, range});
                }
            }
        }
        return true;
    }

    /// What a register holds, as a term over cells.
    std::optional<TermId> term_in(Register source) {
        const auto known = computed_.find(source);
        return source < 0 ? all_.code.terms.add({.source = source})
                          : (known != computed_.end() ? std::optional(known->second) : std::nullopt);
    }

    std::optional<TermId> inlined(TermId id) {
        Term term = code_.terms[id];
        if (term.arity == 0) {
            const std::optional<TermId> value = term_in(term.source);
            return term.source < 0 || (value && size_of(*value) <= largest_inlined_term) ? value : std::nullopt;
        }
        for (std::size_t index = 0; index < term.arity; ++index) {
            const std::optional<TermId> operand = inlined(term.operands[index]);
            if (!operand) {
                return {};
            }
            term.operands[index] = *operand;
        }
        return all_.code.terms.add(term);
    }

    [[nodiscard]] std::size_t size_of(TermId id) const {
        const Term& term = all_.code.terms[id];
        std::size_t size = 1;
        for (std::size_t index = 0; index < term.arity; ++index) {
            size += size_of(term.operands[index]);
        }
        return size;
    }

    void add_reads(TermId id, FieldSet& fields) const {
        const Term& term = all_.code.terms[id];
        if (term.arity == 0 && is_cell(term.source)) {
            fields.push_back(code_.cell_in(term.source));
        }
        for (std::size_t index = 0; index < term.arity; ++index) {
            add_reads(term.operands[index], fields);
        }
    }

    bool add_condition(std::optional<TermId> term, WordRange values) {
        if (term) {
            command_.conditions.push_back({*term, values, bounds(*term).is_defined});
        }
        return term.has_value();
    }

    /// Words compare as their values do, unless they are reals.
    bool add_comparison(Operator op, Register left, Register right) {
        const std::optional<TermId> first = term_in(left);
        const std::optional<TermId> second = term_in(right);
        const auto is_plain = [&](std::optional<TermId> side) {
            return side && bounds(*side).values.highest() <= boolean_word(true);
        };
        return is_plain(first) && is_plain(second) &&
               add_condition(all_.code.terms.add({.arity = 2, .op = op, .operands = {*first, *second}}),
                             {boolean_word(true)});
    }

    /// False if the operation cannot be put as a condition or an update.
    bool read_exactly(const Op& op) {
        switch (op.code) {
            case Opcode::compute: {
                const std::optional<TermId> term = inlined(op.index);
                if (term) {
                    computed_[op.b] = *term;
                }
                return term.has_value();
            }
            case Opcode::holds:
                return add_condition(inlined(op.index), {boolean_word(true)});
            case Opcode::within:
                return add_condition(term_in(op.a), {op.set, op.clear});
            case Opcode::same:
                return add_comparison(Operator::equal, op.a, op.b);
            case Opcode::differ:
                return add_comparison(Operator::not_equal, op.a, op.b);
            case Opcode::below:
                return add_comparison(op.set == 0 ? Operator::less : Operator::less_equal, op.a, op.b);
            case Opcode::has_tag: {
                const std::optional<TermId> term = term_in(op.a);
                const WordRange values = term ? bounds(*term).values : any_word;
                return tag_of(values.lowest) == tag_of(values.highest()) &&
                       (tag_bit(tag_of(values.lowest)) & op.set) != 0;
            }
            case Opcode::record:
                read_effect(code_.effects[op.sub], code_.register_lists[op.index]);
                return true;
            default:
                return op.code == Opcode::emit;
        }
    }

    void read_effect(const Effect& effect, std::span<const Register> record) {
        for (const bool creates : {false, true}) {
            for (const Effect::EdgeChange& change : creates ? effect.created_edges : effect.erased_edges) {
                assert(change.source >= 0 && change.target >= 0);  // Flat graphs create no nodes.
                const Register source = record[static_cast<std::size_t>(change.source)];
                const std::optional<FieldId> field =
                    code_.is_constant(source) && !change.has_label_slot
                        ? access_.field_of(node_of(code_.constant_in(source)), change.label)
                        : std::nullopt;
                if (!field || all_.fields[*field].kind == Field::Kind::edges) {
                    command_.is_exact = false;
                    access_.add(change, creates, record, candidates_);
                } else if (creates) {
                    assignments_[*field].targets.push_back(record[static_cast<std::size_t>(change.target)]);
                } else {
                    assignments_[*field].erases = true;
                }
            }
        }
    }

    void add_update(FieldId field, Assignment assignment) {
        sort_distinct(assignment.targets);
        const bool is_known = !has(access_.writes, field);
        if (all_.fields[field].kind == Field::Kind::flag && is_known) {
            command_.updates.push_back({.field = field, .values = {boolean_word(!assignment.targets.empty())}});
            return;
        }
        if (all_.fields[field].kind == Field::Kind::cell && is_known) {
            const Cell& cell = program_.layout.cells[field];
            const bool makes_room = assignment.erases || !all_.values_before(command_, field).meets(cell.values);
            if (assignment.targets.empty() && cell.is_optional) {
                command_.updates.push_back({.field = field, .values = {nothing}});
                return;
            }
            if (const auto term =
                    assignment.targets.size() == 1 && makes_room ? term_in(assignment.targets[0]) : std::nullopt) {
                return add_update(field, *term);
            }
        }
        command_.is_exact = false;
        command_.writes.push_back(field);
        for (const Register target : assignment.targets) {
            if (is_cell(target)) {
                access_.reads.push_back(code_.cell_in(target));
            }
        }
    }

    /// The constant that a term adds to the cell.
    [[nodiscard]] std::optional<std::int64_t> offset_in(TermId id, FieldId field) const {
        const Term& term = all_.code.terms[id];
        if (term.arity == 0) {
            return term.source == code_.register_of(field) ? std::optional<std::int64_t>(0) : std::nullopt;
        }
        const bool is_sum = term.op == Operator::add || term.op == Operator::subtract;
        const std::optional<std::int64_t> inner = is_sum ? offset_in(term.operands[0], field) : std::nullopt;
        const std::optional<std::int64_t> addend = inner ? small_constant(term.operands[1]) : std::nullopt;
        return addend ? std::optional(*inner + (term.op == Operator::add ? *addend : -*addend)) : std::nullopt;
    }

    [[nodiscard]] std::optional<std::int64_t> small_constant(TermId id) const {
        const Term& term = all_.code.terms[id];
        const Word word = term.arity == 0 && code_.is_constant(term.source) ? code_.constant_in(term.source) : nothing;
        return tag_of(word) == Tag::small_integer && std::abs(integer_of(word)) <= largest_counter_offset
                   ? std::optional(integer_of(word))
                   : std::nullopt;
    }

    void add_update(FieldId field, TermId id) {
        const Cell& cell = program_.layout.cells[field];
        const TermBounds result = bounds(id);
        const WordRange before = all_.values_before(command_, field);
        const WordRange admitted = all_.fields[field].values == any_integer ? any_integer : cell.values;
        Update update{.field = field,
                      .kind = Update::Kind::term,
                      .values = result.values,
                      .term = id,
                      .is_safe = result.is_defined && admitted.covers(result.values)};
        const Term term = all_.code.terms[id];
        const std::optional<std::int64_t> offset = any_integer.covers(before) ? offset_in(id, field) : std::nullopt;
        if (offset == 0 || (term.arity == 0 && term.source == code_.register_of(field))) {
            return;
        }
        if (update.is_safe && result.values.span == 0) {
            update.kind = Update::Kind::constant;
        } else if (offset &&
                   (admitted == any_integer || (update.is_safe && result.values.span == before.span &&
                                                result.values.lowest == before.lowest + static_cast<Word>(*offset)))) {
            update.kind = Update::Kind::offset;  // Whether an unbounded one is safe is settled at the end.
            update.offset = *offset;
        } else if (offset && update.is_safe && program_.grammar.settings.algebra == Algebra::int32) {
            update.kind = Update::Kind::rotation;
            update.offset = *offset;
            update.modulus = std::int64_t{1} << 32U;
        } else if (update.is_safe && term.arity == 2 && term.op == Operator::modulo) {
            read_rotation(term, before, update);
        }
        if (update.kind != Update::Kind::constant) {
            add_reads(id, update.reads);
            sort_distinct(update.reads);
        }
        command_.updates.push_back(std::move(update));
    }

    void read_rotation(const Term& remainder, WordRange before, Update& update) const {
        const std::optional<std::int64_t> offset = offset_in(remainder.operands[0], update.field);
        const std::int64_t modulus = small_constant(remainder.operands[1]).value_or(0);
        if (offset && *offset >= 0 && modulus > 0 &&
            WordRange::between(integer_word(0), integer_word(modulus - 1)).covers(before)) {
            update.kind = Update::Kind::rotation;
            update.offset = *offset;
            update.modulus = modulus;
        }
    }

    void finish_sets(const RuleCode& compiled) {
        Command& command = command_;
        for (const auto& [held, term] : computed_) {
            const auto is_assigned = [&, id = term](const Update& update) {
                return update.kind != Update::Kind::constant && update.term == id;
            };
            if (!command.is_exact) {
                add_reads(term, command.tested);
            } else if (!bounds(term).is_defined && std::ranges::none_of(command.updates, is_assigned)) {
                command.conditions.push_back({term, WordRange::between(0, nothing - 1)});
            }
        }
        for (Condition& condition : command.conditions) {
            add_reads(condition.term, condition.reads);
            sort_distinct(condition.reads);
            append(command.tested, condition.reads);
        }
        append(command.tested, access_.reads);
        append(command.writes, access_.writes);
        // Whether an edge fits its cell depends on what the cell holds.
        std::ranges::copy_if(command.writes, std::back_inserter(command.reads),
                             [&](FieldId field) { return all_.fields[field].kind == Field::Kind::cell; });
        for (const Update& update : command.updates) {
            command.writes.push_back(update.field);
            append(command.reads, update.reads);
        }
        append(command.reads, command.tested);
        std::ranges::transform(command.guards, std::back_inserter(command.reads), &Guard::field);

        const Rule& rule = program_.grammar.rules[command.rule];
        const auto show = [&](VariableId variable) {
            if (const std::optional<TermId> term = term_in(compiled.variables[variable])) {
                add_reads(*term, command.shown);
            }
        };
        for (const Expression& part : rule.label) {
            for_each_variable(part, show);
        }
        std::ranges::for_each(rule.parameters, show, &Parameter::variable);
        if (rule.owner) {
            show(*rule.owner);
        }
        for (FieldSet* fields : {&command.tested, &command.reads, &command.writes, &command.shown}) {
            sort_distinct(*fields);
        }
    }

    const Program& program_;
    const Code& code_;
    GuardedCommands& all_;
    AccessFinder access_;

    // Of the plan under way.
    Command command_;
    std::map<Register, TermId> computed_;
    std::map<FieldId, Assignment> assignments_;
    AccessFinder::Candidates candidates_;
};

/// Finds the counters and the enumerated cells, from what all the commands assign.
void classify_cells(GuardedCommands& all, const Program& program) {
    const Cells& cells = program.layout.cells;
    for (CellId id = 0; id < cells.all().size(); ++id) {
        all.fields[id].is_unbounded_counter =
            all.fields[id].values == any_integer && modest_integers.contains(cells[id].start);
        all.fields[id].enumerated = WordRange{cells[id].start};
    }
    for (const Command& command : all.commands) {
        for (const FieldId id : command.writes) {
            Field& field = all.fields[id];
            const Update* update = command.update_of(id);
            const bool is_constant = update != nullptr && update->kind == Update::Kind::constant;
            field.is_unbounded_counter &= is_constant || (update != nullptr && update->kind == Update::Kind::offset);
            if (is_constant && field.enumerated) {
                field.enumerated = WordRange::between(std::min(field.enumerated->lowest, update->values.lowest),
                                                      std::max(field.enumerated->highest(), update->values.lowest));
            }
            if (!is_constant || (field.enumerated && field.enumerated->span >= widest_enumeration)) {
                field.enumerated.reset();
            }
        }
    }
    std::vector<std::size_t> readers(all.fields.size(), 1);
    std::vector<std::size_t> movers(all.fields.size());
    for (Command& command : all.commands) {
        for (const FieldId id : command.reads) {
            readers[id] += command.writes.empty() ? 0 : 1;
            movers[id] += command.value_of(id) && command.update_of(id) != nullptr ? 1 : 0;
            all.fields[id].moves = static_cast<std::uint32_t>(1024 * movers[id] / readers[id]);
        }
        for (Update& update : command.updates) {
            if (update.kind == Update::Kind::offset && all.fields[update.field].is_unbounded_counter) {
                update.is_safe = true;
            } else if (update.kind == Update::Kind::offset && update.values == any_integer) {
                update.kind = Update::Kind::term;
            }
            if (!update.is_safe) {  // It may have no value.
                append(command.tested, update.reads);
                sort_distinct(command.tested);
            }
        }
    }
}

/// The specialiser drops the tests that no value of 32 bits can pass. Only large numbers give rise to those.
bool has_large_numbers(const Program& program) {
    const auto is_large = [](Word word) {
        return tag_of(word) == Tag::large_integer ||
               (tag_of(word) == Tag::small_integer && !modest_integers.contains(word));
    };
    bool found = std::ranges::any_of(program.layout.cells.all(), [&](const Cell& cell) {
        return cell.has_declared_range && (is_large(cell.values.lowest) || is_large(cell.values.highest()));
    });
    for (std::size_t index = 0; index < program.code.constants.size(); ++index) {
        found |= is_large(program.code.constants[index]);
    }
    return found;
}

}  // namespace

std::optional<GuardedCommands> guarded_commands(const Program& program) {
    if (!program.layout.is_flat || program.grammar.settings.algebra == Algebra::point) {
        return {};
    }
    GuardedCommands all;
    all.code.cells = program.code.cells;
    all.code.constants = program.code.constants;
    // A cell holds only 32 bits, but where no range is declared, the commands are right for larger values too.
    const bool can_outgrow = program.grammar.settings.algebra != Algebra::int32 && !has_large_numbers(program);
    for (const Cell& cell : program.layout.cells.all()) {
        const bool is_unbounded =
            can_outgrow && !cell.has_declared_range && !cell.is_optional && any_integer.covers(cell.values);
        const WordRange values = cell.is_optional ? WordRange::between(cell.values.lowest, nothing) : cell.values;
        all.fields.push_back({.node = cell.node, .values = is_unbounded ? any_integer : values});
    }
    CommandReader reader(program, all);
    std::map<const std::vector<Plan>*, std::vector<CommandId>> known;
    try {
        for (const auto& [address, calls] : program.code.residuals) {
            std::vector<GuardedCommands::Call>& listed = all.of_plan[address];
            for (std::uint32_t call = 0; call < calls.size(); ++call) {
                const auto [entry, is_new] = known.try_emplace(calls[call].get());
                for (std::size_t index = 0; is_new && index < calls[call]->size(); ++index) {
                    if (std::optional<Command> command = reader.read((*calls[call])[index])) {
                        entry->second.push_back(static_cast<CommandId>(all.commands.size()));
                        all.commands.push_back(std::move(*command));
                    }
                }
                for (const CommandId command : entry->second) {
                    listed.push_back({call, command});
                }
            }
        }
    } catch (const AccessFinder::TooLarge&) {
        return {};
    }
    classify_cells(all, program);
    return all;
}

bool GuardedCommands::may_enable(const Command& command, const Guard& guard) const {
    const WordRange before = values_before(command, guard.field);
    const Update* update = command.update_of(guard.field);
    if (update == nullptr || guard.values.covers(before)) {
        return update == nullptr && has(command.writes, guard.field) && !guard.values.covers(before);
    }
    if (update->kind != Update::Kind::offset) {
        return update->values.meets(guard.values);
    }
    const WordRange origins{guard.values.lowest - static_cast<Word>(update->offset), guard.values.span};
    return before.meets(origins) && !guard.values.covers(before.narrowed(origins));
}

std::optional<Guard> GuardedCommands::point_of(const Command& command) const {
    std::optional<Guard> point;
    const auto rank = [&](const Guard& guard) { return fields[guard.field].moves; };
    for (const Guard& guard : command.guards) {
        if (guard.values.span == 0 && fields[guard.field].enumerated && (!point || rank(guard) > rank(*point))) {
            point = guard;
        }
    }
    return point;
}

bool overlap(const FieldSet& left, const FieldSet& right) {
    const FieldSet& shorter = left.size() < right.size() ? left : right;
    const FieldSet& longer = left.size() < right.size() ? right : left;
    return std::ranges::any_of(shorter, [&](FieldId field) { return has(longer, field); });
}

bool exclude_each_other(const std::vector<Guard>& left, const std::vector<Guard>& right) {
    auto first = right.begin();
    for (const Guard& guard : left) {
        while (first != right.end() && first->field < guard.field) {
            ++first;
        }
        for (auto other = first; other != right.end() && other->field == guard.field; ++other) {
            if (!guard.values.meets(other->values)) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace graft::engine

#include "semantics/declared/text/syntax.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <set>

#include "base/source.hpp"
#include "rules/operators.hpp"

namespace graft::declared {
namespace {

std::string in_quotes(std::string_view name) {
    return "'" + std::string(name) + "'";
}

bool is_optional(const Item& item, const std::vector<bool>& is_nullable) {
    const auto holds = [&](const Item& part) { return is_optional(part, is_nullable); };
    switch (item.kind) {
        case Item::Kind::sequence:
            return std::ranges::all_of(item.parts, holds);
        case Item::Kind::choice:
            return std::ranges::any_of(item.parts, holds);
        case Item::Kind::repeat:
            return item.may_be_absent || holds(item.parts.front());
        default:
            return item.kind == Item::Kind::layout || item.kind == Item::Kind::row ||
                   (item.is_phrase() && !is_nullable.empty() && is_nullable[item.nonterminal]);
    }
}

/// Adds the phrases that can stand first, or last, in the item.
void add_outer_operands(Item& item, bool is_last, std::vector<Item*>& operands) {
    if (item.is_phrase()) {
        operands.push_back(&item);
    }
    for (std::size_t index = 0; index < item.parts.size() && item.kind != Item::Kind::row; ++index) {
        Item& part = item.parts[is_last ? item.parts.size() - 1 - index : index];
        add_outer_operands(part, is_last, operands);
        if (item.kind == Item::Kind::sequence && !is_optional(part, {})) {
            return;
        }
    }
}

std::vector<Item*> outer_operands(Form& production, bool is_last) {
    std::vector<Item*> operands;
    add_outer_operands(production.body, is_last, operands);
    return operands;
}

/// How often the item can fill the field: 0, 1, or 2 for more.
int most_occurrences(const Item& item, const std::string& field) {
    int count = item.fills_node() && item.field == field ? 1 : 0;
    for (std::size_t index = 0; index < item.parts.size() && item.kind != Item::Kind::row; ++index) {
        const int inner = most_occurrences(item.parts[index], field);
        count = item.kind == Item::Kind::choice ? std::max(count, inner) : count + inner;
    }
    return std::min(2, item.may_repeat ? 2 * count : count);
}

class SyntaxChecker {
public:
    SyntaxChecker(const ConcreteSyntax& declared, Syntax& syntax)
        : declared_(declared), syntax_(syntax), hierarchy_(syntax.hierarchy), lexicon_(syntax.lexicon) {}

    void run() {
        for (const TokenDefinition& token : declared_.tokens) {
            flaws_.attempt([&] { lexicon_.add_token(token); });
        }
        for (const Production& production : declared_.productions) {
            flaws_.attempt([&] { add(production); });
        }
        for (const NameScope& scope : declared_.scopes) {
            flaws_.attempt([&] { add(scope); });
        }
        flaws_.throw_if_any();
        for (const auto& [text, place] : declared_.newline_texts) {
            lexicon_.allow_newline_for(text, place);
        }
        nonterminal(syntax_.productions_of(syntax_.productions.front().type));
        for (Form& production : syntax_.productions) {
            for_each_item(production.body, [&](const Item& item) {
                if (item.kind == Item::Kind::own_name) {
                    syntax_.named_types.try_emplace(production.type, NamedType{scope_of(production.type), &item});
                }
            });
        }
        for (Form& production : syntax_.productions) {
            for_each_item(production.body, [&](Item& item) { flaws_.attempt([&] { link(item); }); });
        }
        for (const std::vector<PriorityLevel>& chain : declared_.priorities) {
            flaws_.attempt([&] { apply_priorities(chain); });
        }
        flaws_.throw_if_any();
        check_empty_phrases();
        flaws_.throw_if_any();
    }

private:
    const NodeType& type_named(const std::string& name, const Place& place) const {
        const NodeType* type = hierarchy_.find(name);
        if (type == nullptr) {
            throw InputError(place, "unknown type " + in_quotes(name) + did_you_mean(name, hierarchy_.type_names()));
        }
        return *type;
    }

    const EdgeType& field_named(const std::string& type, const std::string& label, const Place& place) const {
        const EdgeType* field = hierarchy_.field(type, label);
        if (field == nullptr) {
            std::vector<std::string> names = hierarchy_.field_names(type);
            std::ranges::move(lexicon_.token_names(), std::back_inserter(names));
            throw InputError(place, in_quotes(type) + " has no field " + in_quotes(label) +
                                        (hierarchy_.find(label) != nullptr
                                             ? "; a production names the fields that it fills, not their types"
                                             : did_you_mean(label, names)));
        }
        return *field;
    }

    void add(const Production& production) {
        const NodeType& type = type_named(production.type, production.place);
        Form form{production.type, resolve(production.body, production.type), false, production.place};
        int fillers = 0;
        for_each_item(form.body, [&](const Item& item) {
            form.is_bracket |= item.kind == Item::Kind::inner;
            fillers += item.fills_node() ? 1 : 0;
        });
        if (form.is_bracket &&
            (fillers != 1 || std::ranges::count(form.body.parts, Item::Kind::inner, &Item::kind) != 1)) {
            throw InputError(form.place,
                             "'_' stands once in a production that fills no field, as in 'Expr = \"(\" _ \")\"'");
        }
        if (type.is_abstract && !form.is_bracket) {
            throw InputError(form.place,
                             in_quotes(type.name) + " is abstract; give a production to each of its subtypes");
        }
        mark_lists(form.body, form);
        syntax_.productions.push_back(std::move(form));
    }

    /// An implicit type without a production is written as its name alone.
    void add(const NameScope& scope) {
        const NodeType& type = type_named(scope.type, scope.place);
        if (!scope.scope.empty()) {
            type_named(scope.scope, scope.place);
        }
        if (scope.is_implicit && type.is_abstract) {
            throw InputError(scope.place, in_quotes(type.name) + " is abstract, so a mention cannot create it");
        }
        if (scope.is_implicit && std::ranges::count(declared_.productions, scope.type, &Production::type) == 0) {
            const bool has_name = hierarchy_.field(scope.type, "name") != nullptr;
            add(Production{scope.type,
                           {.kind = SyntaxItem::Kind::name, .field = has_name ? "name" : "", .place = scope.place},
                           scope.place});
        }
    }

    [[nodiscard]] NameScope scope_of(const std::string& type) const {
        const auto found = std::ranges::find_if(declared_.scopes, [&](const NameScope& scope) {
            return scope.is_implicit ? scope.type == type : hierarchy_.is_subtype(type, scope.type);
        });
        return found == declared_.scopes.end() ? NameScope{type} : *found;
    }

    void mark_lists(Item& item, const Form& form) {
        if (item.fills_node() && !item.field.empty() && most_occurrences(form.body, item.field) > 1) {
            mark_list(item, form.type);
        }
        if (item.kind != Item::Kind::row) {
            std::ranges::for_each(item.parts, [&](Item& part) { mark_lists(part, form); });
        }
    }

    void mark_list(Item& item, const std::string& owner) {
        const EdgeType& field = *hierarchy_.field(owner, item.field);
        item.is_unordered = field.outgoing.upper != 1U;
        item.is_chained = !item.is_unordered;
        const auto* element = std::get_if<std::string>(&field.target);
        const EdgeType* next = element != nullptr ? hierarchy_.field(*element, successor_field) : nullptr;
        const auto* successor = next != nullptr ? std::get_if<std::string>(&next->target) : nullptr;
        if (item.is_chained &&
            (item.kind != Item::Kind::child || successor == nullptr || !hierarchy_.is_subtype(*element, *successor))) {
            throw InputError(
                item.place,
                in_quotes(item.field) +
                    " holds one thing but is read several times; declare it with '*' if their order does not matter" +
                    (item.kind == Item::Kind::child
                         ? ", or give " + in_quotes(*element) + " the field 'next: " + *element + "?'"
                         : ""));
        }
    }

    Item literal(const std::string& text, const Place& place) {
        const std::string word = boost::trim_copy(text, std::locale::classic());
        return {.kind = word.empty() ? Item::Kind::layout : Item::Kind::literal,
                .text = text,
                .terminal = word.empty() ? 0 : lexicon_.add_literal(word),
                .place = place};
    }

    Item constant(const std::string& field, const std::string& text, std::optional<Value> value, const Place& place) {
        Item item = literal(text, place);
        if (item.kind == Item::Kind::layout) {
            throw InputError(place, "a field cannot be filled by an empty text");
        }
        item.kind = Item::Kind::constant;
        item.field = field;
        item.constant = std::move(value);
        return item;
    }

    Item resolve(const SyntaxItem& given, const std::string& type) {
        Item item{.may_be_absent = given.may_be_absent, .may_repeat = given.may_repeat, .place = given.place};
        switch (given.kind) {
            case SyntaxItem::Kind::literal:
                return literal(given.text.value(), given.place);
            case SyntaxItem::Kind::word:
                return word(given, type);
            case SyntaxItem::Kind::name:
                return name(given, type);
            case SyntaxItem::Kind::inner:
                return {.kind = Item::Kind::inner, .type = type, .place = given.place};
            case SyntaxItem::Kind::row:
                return row(given, type);
            default:
                item.kind = given.kind == SyntaxItem::Kind::sequence ? Item::Kind::sequence
                            : given.kind == SyntaxItem::Kind::choice ? Item::Kind::choice
                                                                     : Item::Kind::repeat;
                for (const SyntaxItem& part : given.parts) {
                    flaws_.attempt([&] { item.parts.push_back(resolve(part, type)); });
                }
                return item;
        }
    }

    [[nodiscard]] TerminalId token_named(const std::string& name, const Place& place) const {
        const std::optional<TerminalId> token = lexicon_.find_token(name);
        if (!token) {
            throw InputError(place, "unknown token " + in_quotes(name) + did_you_mean(name, lexicon_.token_names()));
        }
        return *token;
    }

    [[nodiscard]] std::string narrowed(const std::string& target, const SyntaxItem& given) const {
        if (!given.form.empty() && !hierarchy_.is_subtype(type_named(given.form, given.place).name, target)) {
            throw InputError(given.place, in_quotes(given.form) + " is not a subtype of " + in_quotes(target));
        }
        return given.form.empty() ? target : given.form;
    }

    [[nodiscard]] Item value(Item::Kind kind, const SyntaxItem& given, Sort sort) const {
        const TerminalId usual =
            sort == Sort::integer ? Lexicon::integer : (sort == Sort::real ? Lexicon::real : Lexicon::name);
        return {.kind = kind,
                .terminal = given.form.empty() ? usual : token_named(given.form, given.place),
                .field = given.field,
                .sort = sort,
                .place = given.place};
    }

    Item word(const SyntaxItem& given, const std::string& type) {
        if (const auto token = lexicon_.find_token(given.field);
            token && hierarchy_.field(type, given.field) == nullptr && given.form.empty() && !given.text) {
            return {.kind = Item::Kind::token, .terminal = *token, .place = given.place};
        }
        const EdgeType& field = field_named(type, given.field, given.place);
        if (const auto* target = std::get_if<std::string>(&field.target); target != nullptr && !given.text) {
            return {.kind = Item::Kind::child,
                    .field = given.field,
                    .type = narrowed(*target, given),
                    .place = given.place};
        }
        const auto* sort = std::get_if<Sort>(&field.target);
        if (given.text && (std::holds_alternative<Flag>(field.target) || (sort != nullptr && *sort == Sort::string))) {
            const Value text = boost::trim_copy(*given.text, std::locale::classic());
            return constant(given.field, *given.text, sort == nullptr ? std::nullopt : std::optional(text),
                            given.place);
        }
        if (given.text || sort == nullptr) {
            throw InputError(given.place, given.text ? "only a flag or a string can be set by a text"
                                                     : "a flag is set by a text, as in '" + given.field + ":\"" +
                                                           given.field + "\"?'");
        }
        const auto members = declared_.enumerations.find({field.source, field.label});
        Item choice{.kind = Item::Kind::choice, .place = given.place};
        if (*sort == Sort::boolean) {
            choice.parts = {constant(given.field, "false", false, given.place),
                            constant(given.field, "true", true, given.place)};
        } else if (members != declared_.enumerations.end()) {
            for (const std::string& member : members->second) {
                choice.parts.push_back(constant(given.field, member, member, given.place));
            }
        }
        if (!choice.parts.empty() && !given.form.empty()) {
            throw InputError(given.place,
                             in_quotes(given.field) + " is read as one of its values' names, not by a token");
        }
        return choice.parts.empty() ? value(Item::Kind::value, given, *sort) : choice;
    }

    Item name(const SyntaxItem& given, const std::string& type) {
        const EdgeType* field = given.field.empty() ? nullptr : &field_named(type, given.field, given.place);
        if (const auto* target = field != nullptr ? std::get_if<std::string>(&field->target) : nullptr) {
            if (!given.qualifier.empty() &&
                !std::holds_alternative<std::string>(field_named(type, given.qualifier, given.place).target)) {
                throw InputError(given.place, "after 'in' comes a field that refers to the name's scope");
            }
            const std::optional<TerminalId> token = lexicon_.find_token(given.form);
            return {.kind = Item::Kind::reference,
                    .terminal = token.value_or(Lexicon::end),
                    .field = given.field,
                    .type = token ? *target : narrowed(*target, given),
                    .qualifier = given.qualifier,
                    .place = given.place};
        }
        const Sort* sort = field != nullptr ? std::get_if<Sort>(&field->target) : nullptr;
        if (!given.qualifier.empty() ||
            (field != nullptr && (sort == nullptr || (*sort != Sort::string && *sort != Sort::integer)))) {
            throw InputError(given.place,
                             "'@' stands before an edge to a named node, or before the string or int that holds the "
                             "node's own name");
        }
        return value(Item::Kind::own_name, given, sort != nullptr ? *sort : Sort::string);
    }

    Item row(const SyntaxItem& given, const std::string& type) {
        const Item heads = word({.field = given.field, .place = given.place}, type);
        Item entry =
            heads.kind == Item::Kind::child ? word({.field = given.column, .place = given.place}, heads.type) : heads;
        Item separator = literal(given.text.value(), given.place);
        if (entry.kind != Item::Kind::child || separator.kind == Item::Kind::layout) {
            throw InputError(given.place,
                             "a row needs two fields that lead to nodes, and some text between its columns");
        }
        mark_list(entry, heads.type);
        return {.kind = Item::Kind::row,
                .field = given.field,
                .parts = {std::move(entry), std::move(separator)},
                .place = given.place};
    }

    NonterminalId nonterminal(std::vector<ProductionId> members) {
        const auto [entry, is_new] = numbers_.try_emplace(members, syntax_.nonterminals.size());
        if (is_new) {
            syntax_.nonterminals.push_back(std::move(members));
        }
        return entry->second;
    }

    void link(Item& item) {
        if (item.is_phrase()) {
            item.nonterminal = nonterminal(syntax_.productions_of(item.type));
            if (std::ranges::all_of(syntax_.nonterminals[item.nonterminal],
                                    [&](ProductionId id) { return syntax_.productions[id].is_bracket; })) {
                throw InputError(item.place,
                                 "neither " + in_quotes(item.type) + " nor a subtype of it has a production");
            }
        } else if (item.kind == Item::Kind::reference) {
            const std::vector<std::string> named = syntax_.named_subtypes(item.type);
            if (named.empty()) {
                throw InputError(item.place, "nodes of type " + in_quotes(item.type) +
                                                 " have no names; put '@' in their production, or write 'implicit " +
                                                 item.type + "'");
            }
            if (item.terminal == Lexicon::end) {
                item.terminal = syntax_.named_types.at(named.front()).name->terminal;
            }
        }
    }

    /// Priorities restrict only a production's outer operands, to phrases that cannot take its operator from it.
    void apply_priorities(const std::vector<PriorityLevel>& chain) {
        std::map<ProductionId, std::size_t> levels;
        for (std::size_t level = 0; level < chain.size(); ++level) {
            for (const std::string& type : chain[level].types) {
                for (const ProductionId id : syntax_.productions_of(type_named(type, chain[level].place).name)) {
                    levels.emplace(id, level);
                }
            }
        }
        const auto has_operand = [&](ProductionId id, bool is_last) {
            const std::string& type = syntax_.productions[id].type;
            return std::ranges::any_of(outer_operands(syntax_.productions[id], is_last),
                                       [&](const Item* operand) { return hierarchy_.is_subtype(type, operand->type); });
        };
        for (const auto& [parent, parent_level] : levels) {
            for (const bool is_last : {false, true}) {
                const bool groups_here =
                    chain[parent_level].associativity == (is_last ? Associativity::right : Associativity::left);
                const auto is_ruled_out = [&, own = parent_level](ProductionId child) {
                    const auto level = levels.find(child);
                    return level != levels.end() &&
                           ((level->second > own && (has_operand(child, false) || has_operand(child, true))) ||
                            (level->second == own && !groups_here && has_operand(child, !is_last)));
                };
                for (Item* operand : outer_operands(syntax_.productions[parent], is_last)) {
                    std::vector<ProductionId> members = syntax_.nonterminals[operand->nonterminal];
                    std::erase_if(members, is_ruled_out);
                    operand->nonterminal = nonterminal(std::move(members));
                }
            }
        }
    }

    /// Adds the productions whose phrase can be all of the item's text.
    void add_sole_phrases(const Item& item, const std::vector<bool>& is_nullable, std::set<ProductionId>& found) const {
        if (item.is_phrase()) {
            found.insert(syntax_.nonterminals[item.nonterminal].begin(), syntax_.nonterminals[item.nonterminal].end());
        }
        for (const Item& part : item.parts) {
            const auto leaves_room = [&](const Item& other) {
                return &other == &part || is_optional(other, is_nullable);
            };
            if (item.kind != Item::Kind::sequence || std::ranges::all_of(item.parts, leaves_room)) {
                add_sole_phrases(part, is_nullable, found);
            }
        }
    }

    /// Either flaw would give some text infinitely many readings.
    void check_empty_phrases() {
        std::vector<bool> is_nullable(syntax_.nonterminals.size());
        for (std::vector<bool> before; std::exchange(before, is_nullable) != is_nullable;) {
            for (std::size_t index = 0; index < is_nullable.size(); ++index) {
                is_nullable[index] = std::ranges::any_of(syntax_.nonterminals[index], [&](ProductionId id) {
                    return is_optional(syntax_.productions[id].body, is_nullable);
                });
            }
        }
        for (ProductionId id = 0; id < syntax_.productions.size(); ++id) {
            const Form& production = syntax_.productions[id];
            for_each_item(production.body, [&](const Item& item) {
                if (item.may_repeat &&
                    std::ranges::all_of(item.parts, [&](const Item& part) { return is_optional(part, is_nullable); })) {
                    flaws_.error(item.place, "this is a list of things that can be empty");
                }
            });
            std::set<ProductionId> reached;
            add_sole_phrases(production.body, is_nullable, reached);
            for (std::size_t known = 0; std::exchange(known, reached.size()) != reached.size();) {
                for (const ProductionId other : std::set(reached)) {
                    add_sole_phrases(syntax_.productions[other].body, is_nullable, reached);
                }
            }
            if (reached.contains(id)) {
                flaws_.error(production.place,
                             "a phrase of " + in_quotes(production.type) + " can consist of nothing but itself");
            }
        }
    }

    const ConcreteSyntax& declared_;
    Syntax& syntax_;
    const TypeHierarchy& hierarchy_;
    Lexicon& lexicon_;
    Diagnostics flaws_;
    std::map<std::vector<ProductionId>, NonterminalId> numbers_;
};

}  // namespace

Syntax::Syntax(const ConcreteSyntax& declared, TypeGraph type_graph)
    : types(std::move(type_graph)), hierarchy(types), lexicon(declared) {
    if (declared.productions.empty()) {
        throw InputError({}, "the modules declare no syntax");
    }
    SyntaxChecker(declared, *this).run();
}

std::vector<ProductionId> Syntax::productions_of(std::string_view type) const {
    std::vector<ProductionId> members;
    for (ProductionId id = 0; id < productions.size(); ++id) {
        if (hierarchy.is_subtype(productions[id].type, type)) {
            members.push_back(id);
        }
    }
    return members;
}

std::vector<std::string> Syntax::named_subtypes(std::string_view type) const {
    std::vector<std::string> named;
    std::ranges::copy_if(hierarchy.subtypes(type), std::back_inserter(named),
                         [&](const std::string& subtype) { return named_types.contains(subtype); });
    return named;
}

}  // namespace graft::declared

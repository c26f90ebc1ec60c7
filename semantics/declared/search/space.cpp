// Reads the hints of the `search` blocks.

#include "semantics/declared/search/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "semantics/declared/text/chart.hpp"

namespace graft::declared {
namespace {

/// How many names of a type, and how many literals, a search uses unless it is told otherwise.
constexpr std::size_t usual_variety = 2;

bool has_template(const ConcreteSyntax& declared) {
    return std::ranges::count(declared.search_hints, "template", &SearchHint::word) != 0;
}

std::string hole_type(const std::string& type) {
    return "?" + type;
}

TypeGraph with_hole_types(TypeGraph types, const ConcreteSyntax& declared) {
    for (std::size_t index = 0, count = types.nodes.size(); index < count && has_template(declared); ++index) {
        types.nodes.push_back({hole_type(types.nodes[index].name), {types.nodes[index].name}});
    }
    return types;
}

/// Only the holes that a template has get productions, so that a syntax error in it lists no others.
ConcreteSyntax with_hole_productions(const ConcreteSyntax& declared, const TypeGraph& types) {
    ConcreteSyntax syntax = declared;
    for (const SearchHint& hint : declared.search_hints) {
        for (const NodeType& type : types.nodes) {
            const std::string hole = hole_type(type.name);
            const auto mentions = [&](const Value& line) { return to_text(line).find(hole) != std::string::npos; };
            if (hint.word == "template" && std::ranges::any_of(hint.values, mentions) &&
                std::ranges::count(syntax.productions, hole, &Production::type) == 0) {
                for (const std::string& text : {hole, hole + "*"}) {
                    syntax.productions.push_back(
                        {hole, {.kind = SyntaxItem::Kind::literal, .text = text, .place = hint.place}, hint.place});
                }
            }
        }
    }
    return syntax;
}

/// Those with the stem come first, so that names of different types look different.
std::vector<std::string> usual_names(const Lexicon& lexicon, const Item& name, const std::string& stem = {}) {
    constexpr int most_numbered = 64;
    std::vector<std::string> names;
    for (int number = 1; number < 10 && name.sort == Sort::string && !stem.empty() && stem != "x"; ++number) {
        names.push_back(stem + std::to_string(number));
    }
    for (const char letter : std::string_view(name.sort == Sort::string ? "xyzuvwabcdefghXYZUVWABCDEFGH" : "")) {
        names.emplace_back(1, letter);
    }
    for (int number = 0; number < most_numbered; ++number) {
        names.push_back((name.terminal == Lexicon::name ? "x" : "") + std::to_string(number));
    }
    std::erase_if(names, [&](const std::string& candidate) {
        const std::string spelling = lexicon.spelling_of(name.terminal, candidate);
        return lexicon.match(name.terminal, spelling) != spelling.size();
    });
    return names;
}

}  // namespace

class ProgramSpace::Reader {
public:
    Reader(ProgramSpace& space, const ConcreteSyntax& declared)
        : space_(space), syntax_(space.syntax), hints_(declared.search_hints), filters_(declared.search_filters) {}

    void run() {
        const bool has_sizes = std::ranges::count(hints_, "size", &SearchHint::word) != 0;
        for (ProductionId id = 0; id < syntax_.productions.size(); ++id) {
            const Form& production = syntax_.productions[id];
            const bool is_hole = production.type.starts_with('?') && production.body.kind == Item::Kind::literal;
            if (is_hole) {
                space_.holes[id] = {syntax_.productions_of(production.type.substr(1)),
                                    production.body.text.ends_with('*')};
            }
            is_excluded_.push_back(is_hole || production.is_bracket);
            space_.weights.push_back(has_sizes || is_hole ? 0 : 1);
            for_each_item(production.body, [&](const Item& item) { set_defaults(item); });
        }
        for (const auto& [type, named] : syntax_.named_types) {
            const std::string stem = syntax_.named_types.size() > 1 ? boost::to_lower_copy(type.substr(0, 1)) : "";
            space_.pools[type] = {{}, usual_names(syntax_.lexicon, *named.name, stem), usual_variety};
        }
        for (const SearchHint& hint : hints_) {
            flaws_.attempt([&] { apply(hint); });
        }
        flaws_.throw_if_any();
        space_.roots = syntax_.nonterminals.front();
        finish_bounds();
        find_least_sizes();
        check_finite();
        flaws_.throw_if_any();
        describe();
    }

private:
    void set_defaults(const Item& item) {
        Bounds& bounds = space_.bounds[&item];
        for_each_item(item, [&](const Item& part) {
            bounds.fills_node |= part.fills_node();
            bounds.has_row |= part.kind == Item::Kind::row;
        });
        if (item.kind == Item::Kind::child) {
            bounds.productions = syntax_.productions_of(item.type);
        } else if (item.kind == Item::Kind::value) {
            bounds.values = item.sort == Sort::integer ? std::vector<Value>{std::int64_t{0}, std::int64_t{1}}
                                                       : std::vector<Value>{0.0, 1.0};
            if (const std::vector<std::string> names = usual_names(syntax_.lexicon, item); item.sort == Sort::string) {
                bounds.values.assign(
                    names.begin(), names.begin() + static_cast<std::ptrdiff_t>(std::min(names.size(), usual_variety)));
            }
        } else if (item.kind == Item::Kind::reference) {
            bounds.named_types = syntax_.named_subtypes(item.type);
        } else if (item.kind == Item::Kind::repeat) {
            bounds.fewest = item.may_be_absent ? 0 : 1;
            bounds.most = item.may_repeat ? impossible : 1;
        }
    }

    void require_type(const std::string& type, const Place& place) const {
        if (syntax_.hierarchy.find(type) == nullptr) {
            throw InputError(place, "unknown type '" + type + "'" + did_you_mean(type, syntax_.hierarchy.type_names()));
        }
    }

    /// Calls `visit(item, repetition)` on each item that fills the field. The repetition around it may be null.
    template <typename Visit>
    void for_each_use(const SearchHint& hint, const Item& item, std::string_view owner, const Item* repetition,
                      const Visit& visit) {
        if (item.fills_node() && item.field == hint.field && syntax_.hierarchy.is_subtype(owner, hint.type)) {
            visit(item, repetition);
        }
        if (item.kind == Item::Kind::row) {
            const auto& head = std::get<std::string>(syntax_.hierarchy.field(owner, item.field)->target);
            return for_each_use(hint, item.parts.front(), head, item.parts.data(), visit);
        }
        for (const Item& part : item.parts) {
            for_each_use(hint, part, owner, item.kind == Item::Kind::repeat ? &item : repetition, visit);
        }
    }

    static unsigned count_in(const SearchHint& hint, std::size_t index) {
        constexpr std::int64_t longest = 1000;
        const auto* count = std::get_if<std::int64_t>(&hint.values[index]);
        if (count == nullptr || *count < 0 || *count > longest || hint.values.size() > 2) {
            throw InputError(hint.place, "'length' takes the fewest elements, and perhaps the most");
        }
        return static_cast<unsigned>(*count);
    }

    void restrict_values(const SearchHint& hint, const Item& item, Bounds& bounds) {
        if (item.kind == Item::Kind::constant) {
            bounds.is_excluded = item.constant && std::ranges::count(hint.values, *item.constant) == 0;
            return;
        }
        std::set<ProductionId> allowed;
        bounds.values.clear();
        for (const Value& value : hint.values) {
            if (item.kind == Item::Kind::child) {
                require_type(to_text(value), hint.place);
                std::ranges::copy(syntax_.productions_of(to_text(value)), std::inserter(allowed, allowed.end()));
            } else {
                bounds.values.push_back(item.kind == Item::Kind::reference ? to_text(value) : value);
                require_readable(item, value, hint.place);
            }
        }
        std::erase_if(bounds.productions, [&](ProductionId id) { return !allowed.contains(id); });
    }

    void require_readable(const Item& item, const Value& value, const Place& place) const {
        const std::string spelling = syntax_.lexicon.spelling_of(item.terminal, to_text(value));
        if (syntax_.lexicon.match(item.terminal, spelling) != spelling.size() ||
            (item.kind == Item::Kind::value && sort_of(value) != item.sort)) {
            throw InputError(place, "here a program needs " + syntax_.lexicon.description(item.terminal) + ", and " +
                                        to_literal(value) + " is none");
        }
    }

    void apply_to_field(const SearchHint& hint) {
        bool is_used = false;
        for (const Form& production : syntax_.productions) {
            for_each_use(
                hint, production.body, production.type, nullptr, [&](const Item& item, const Item* repetition) {
                    Bounds& bounds = space_.bounds.at(&item);
                    is_used =
                        hint.word != "size" && (hint.word != "length" || repetition != nullptr) &&
                        (hint.word != "fresh" || item.kind == Item::Kind::value || item.kind == Item::Kind::reference);
                    bounds.is_excluded |= hint.word == "without";
                    bounds.is_fresh |= hint.word == "fresh";
                    if (hint.word == "values" || hint.word == "names") {
                        restrict_values(hint, item, bounds);
                    } else if (hint.word == "length" && repetition != nullptr) {
                        Bounds& list = space_.bounds.at(repetition);
                        list.fewest = std::max(list.fewest, count_in(hint, 0));
                        list.most = hint.values.size() > 1 ? std::min(list.most, count_in(hint, 1)) : list.most;
                    }
                });
        }
        if (!is_used) {
            throw InputError(hint.place, fmt::format("no production fills '{}.{}' in a way that '{}' applies to",
                                                     hint.type, hint.field, hint.word));
        }
    }

    void apply(const SearchHint& hint) {
        if (hint.word == "template") {
            std::string text(static_cast<std::size_t>(hint.place.line - 1),
                             '\n');  // So that errors name the module's lines.
            for (const Value& line : hint.values) {
                text += to_text(line) + "\n";
            }
            space_.program_template =
                parse_program(syntax_, ParserAutomaton(syntax_), SourceFile(*hint.place.file, text));
            return;
        }
        if (hint.word == "file") {
            return;
        }
        require_type(hint.type, hint.place);
        if (!hint.field.empty()) {
            return apply_to_field(hint);
        }
        if (const auto named = syntax_.named_types.find(hint.type);
            hint.word == "names" && named != syntax_.named_types.end()) {
            NamePool& pool = space_.pools[hint.type] = {};
            for (const Value& name : hint.values) {
                require_readable(*named->second.name, name, hint.place);
                (named->second.scope.is_implicit ? pool.free : pool.fixed).push_back(to_text(name));
            }
            pool.in_use = pool.free.size();
            return;
        }
        if (hint.word != "size" && hint.word != "without") {
            throw InputError(hint.place, "'" + hint.word + "' applies to a field, as in '" + hint.type + ".f'" +
                                             (hint.word == "names" ? ", or to a type with names" : ""));
        }
        for (const ProductionId id : syntax_.productions_of(hint.type)) {
            is_excluded_[id] = is_excluded_[id] || hint.word == "without";
            space_.weights[id] |= hint.word == "size" && !space_.holes.contains(id) ? 1U : 0U;
        }
    }

    void fix_name(const std::string& type, const std::string& name) {
        NamePool& pool = space_.pools.at(type);
        pool.in_use -= std::min(pool.in_use, std::erase(pool.free, name));
        if (std::ranges::count(pool.fixed, name) == 0) {
            pool.fixed.push_back(name);
        }
    }

    void finish_bounds() {
        const auto is_excluded = [&](ProductionId id) { return is_excluded_[id]; };
        std::erase_if(space_.roots, is_excluded);
        for (auto& [id, hole] : space_.holes) {
            std::erase_if(hole.first, is_excluded);
        }
        for (const Form& production : syntax_.productions) {
            for_each_item(production.body, [&](const Item& item) {
                Bounds& bounds = space_.bounds.at(&item);
                for_each_item(production.body, [&](const Item& row) {
                    if (item.kind == Item::Kind::child && row.kind == Item::Kind::row && row.field == item.field &&
                        row.parts.data() != &item) {
                        bounds.rows.push_back(&row);
                    }
                });
                // Without brackets, a phrase that priorities rule out cannot be written there.
                const std::vector<ProductionId>& bare = syntax_.nonterminals[item.nonterminal];
                const bool has_brackets =
                    std::ranges::any_of(bare, [&](ProductionId id) { return syntax_.productions[id].is_bracket; });
                std::erase_if(bounds.productions, [&](ProductionId id) {
                    return is_excluded(id) || (!has_brackets && !std::ranges::binary_search(bare, id));
                });
                for (const Value& name : item.kind == Item::Kind::reference ? bounds.values : std::vector<Value>{}) {
                    fix_name(syntax_.named_subtypes(item.type).front(), to_text(name));
                }
            });
        }
        for (const Phrase& phrase : space_.program_template.value_or(SyntaxTree{})) {
            for (const Filler& filler : phrase.fillers) {
                if (filler.item->kind == Item::Kind::own_name) {
                    fix_name(syntax_.productions[phrase.production].type, to_text(filler.value));
                } else if (filler.item->kind == Item::Kind::reference) {
                    fix_name(syntax_.named_subtypes(filler.item->type).front(), to_text(filler.value));
                }
            }
        }
        const auto has_fixed_names = [&](const std::string& type) { return !space_.pools.at(type).fixed.empty(); };
        for (auto& [item, bounds] : space_.bounds) {
            bounds.can_be_sorted = item->kind == Item::Kind::child && item->is_unordered &&
                                   std::ranges::none_of(syntax_.named_subtypes(item->type), has_fixed_names);
        }
    }

    [[nodiscard]] unsigned least_among(const std::vector<ProductionId>& productions) const {
        unsigned least = impossible;
        for (const ProductionId id : productions) {
            least = std::min(least, space_.least_sizes[id]);
        }
        return least;
    }

    /// The entries of a column count with its head, so a row itself has no size.
    unsigned update_least_size(const Item& item) {
        Bounds& bounds = space_.bounds.at(&item);
        std::uint64_t size = item.kind == Item::Kind::choice ? impossible : 0;
        for (const Item& part : item.parts) {
            const std::uint64_t inner = update_least_size(part);
            size = item.kind == Item::Kind::choice ? std::min(size, inner) : size + inner;
        }
        if (item.kind == Item::Kind::child) {
            size = least_among(bounds.productions);
            for (const Item* row : bounds.rows) {
                const Bounds& entry = space_.bounds.at(row->parts.data());
                size += std::uint64_t{entry.fewest} * entry.least_size;
            }
        }
        size *= item.kind == Item::Kind::repeat ? bounds.fewest : (item.kind == Item::Kind::row ? 0 : 1);
        const bool has_no_value = item.kind == Item::Kind::value && bounds.values.empty() && !bounds.is_fresh;
        return bounds.least_size = bounds.is_excluded || has_no_value
                                       ? impossible
                                       : static_cast<unsigned>(std::min<std::uint64_t>(size, impossible));
    }

    void find_least_sizes() {
        space_.least_sizes.assign(syntax_.productions.size(), impossible);
        // A column's head learns of its entries one round late, so it takes two rounds without a change to be sure.
        for (int quiet_rounds = 0; quiet_rounds < 2; ++quiet_rounds) {
            for (ProductionId id = 0; id < syntax_.productions.size(); ++id) {
                const unsigned size =
                    std::min(impossible, space_.weights[id] + update_least_size(syntax_.productions[id].body));
                quiet_rounds = std::exchange(space_.least_sizes[id], size) != size ? -1 : quiet_rounds;
            }
        }
        space_.least_size = space_.program_template ? 0 : least_among(space_.roots);
        for (const Phrase& phrase : space_.program_template.value_or(SyntaxTree{})) {
            if (const auto hole = space_.holes.find(phrase.production);
                hole != space_.holes.end() && !hole->second.second) {
                space_.least_size = std::min(impossible, space_.least_size + least_among(hole->second.first));
            }
        }
        if (space_.least_size == impossible) {
            flaws_.error(syntax_.productions.front().place,
                         "the 'search' blocks leave no program; does a token need 'names' or 'values'?");
        }
    }

    /// Cycles of productions without size show only when a program is generated.
    void check_finite() {
        for (const auto& [id, hole] : space_.holes) {
            if (hole.second && least_among(hole.first) == 0 &&
                std::ranges::count(*space_.program_template, id, &Phrase::production) != 0) {
                flaws_.error(syntax_.productions[id].place,
                             "the phrases that fill '" + syntax_.productions[id].body.text + "' need a size");
            }
        }
    }

    void describe() {
        for (const SearchHint& hint : hints_) {
            std::vector<std::string> values(hint.values.size());
            std::ranges::transform(hint.values, values.begin(), to_text);
            const std::string subject = hint.type + (hint.field.empty() ? "" : "." + hint.field);
            std::vector<std::string>& lines = space_.restrictions_;
            if (hint.word == "file") {
                continue;
            }
            if (hint.word == "template") {
                lines.push_back(fmt::format("the template at {}:{}", *hint.place.file, hint.place.line));
            } else if (values.empty() && !lines.empty() && lines.back().starts_with(hint.word + " ")) {
                lines.back() += ", " + subject;
            } else {
                lines.push_back(
                    fmt::format("{} {}{}{}", hint.word, subject, values.empty() ? "" : " = ", fmt::join(values, ", ")));
            }
        }
        for (const Rule& filter : filters_) {
            space_.restrictions_.push_back("forbid " + filter.name);
        }
        space_.restrictions_.push_back(fmt::format("{1}{0} names of each type and {0} literals in each field",
                                                   usual_variety, hints_.empty() ? "" : "unless stated, "));
    }

    ProgramSpace& space_;
    const Syntax& syntax_;
    const std::vector<SearchHint>& hints_;
    const std::vector<Rule>& filters_;
    std::vector<bool> is_excluded_;  ///< Per production.
    Diagnostics flaws_;
};

ProgramSpace::ProgramSpace(const ConcreteSyntax& declared, const TypeGraph& types)
    : syntax(with_hole_productions(declared, types), with_hole_types(types, declared)) {
    Reader(*this, declared).run();
}

unsigned ProgramSpace::size_of(const SyntaxTree& tree) const {
    unsigned size = 0;
    for (const Phrase& phrase : tree) {
        size += weights[phrase.production];
    }
    return size;
}

}  // namespace graft::declared

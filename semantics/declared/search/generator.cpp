// Writes one program by walking the productions and asking at each fork which way to go. An option is offered only if
// the least that is then still needed fits into the size. A reference takes a name that is in use or the first unused
// one, as in Korat (Boyapati, Khurshid and Marinov, ISSTA 2002), so most renamings are never made.

#include <algorithm>

#include "base/parsing/nesting.hpp"
#include "semantics/declared/search/space.hpp"

namespace graft::declared {
namespace {

class Generator {
public:
    Generator(const ProgramSpace& space, unsigned size, Choices& choices)
        : space_(space), syntax_(space.syntax), choices_(choices), spare_(size - space.least_size) {}

    std::optional<SyntaxTree> run() && {
        const bool is_made = space_.program_template ? copy_template(0, no_phrase)
                                                     : phrase_among(space_.roots, space_.least_size, no_phrase);
        return is_made && spare_ == 0 && early_uses_.empty() ? std::optional(std::move(tree_)) : std::nullopt;
    }

private:
    [[nodiscard]] const ProgramSpace::Bounds& bounds_of(const Item& item) const { return space_.bounds.at(&item); }

    /// Picks one of the options whose size, less what is set aside for it already, can be spared.
    template <typename Options, typename Size>
    const typename Options::value_type* pick(const Options& options, unsigned set_aside, const Size& size_of) {
        const auto fits = [&](const auto& option) { return size_of(option) <= spare_ + set_aside; };
        std::size_t skipped = choices_.choose(static_cast<std::size_t>(std::ranges::count_if(options, fits)));
        const auto picked =
            std::ranges::find_if(options, [&](const auto& option) { return fits(option) && skipped-- == 0; });
        if (picked == options.end()) {
            return nullptr;
        }
        spare_ = spare_ + set_aside - size_of(*picked);
        return &*picked;
    }

    [[nodiscard]] unsigned least_among(const std::vector<ProductionId>& productions) const {
        unsigned least = ProgramSpace::impossible;
        for (const ProductionId id : productions) {
            least = std::min(least, space_.least_sizes[id]);
        }
        return least;
    }

    bool phrase_among(const std::vector<ProductionId>& productions, unsigned set_aside, PhraseId parent) {
        const ProductionId* production =
            pick(productions, set_aside, [&](ProductionId id) { return space_.least_sizes[id]; });
        if (production == nullptr) {
            return false;
        }
        // The phrases in between have cost nothing, so they could be repeated any number of times.
        if (std::ranges::count(open_, std::pair(*production, spare_)) != 0 || std::ssize(open_) == nesting_limit) {
            throw InputError(syntax_.productions[*production].place,
                             "programs of one size nest without end here; name this type after 'size' or 'without'");
        }
        const auto phrase = static_cast<PhraseId>(tree_.size());
        tree_.push_back({*production, parent});
        size_ += space_.weights[*production];
        open_.emplace_back(*production, spare_);
        const bool is_made = fill(syntax_.productions[*production].body, phrase);
        open_.pop_back();
        return is_made;
    }

    /// Makes the elements of a list. `fewest` of them have their size set aside.
    template <typename Make>
    bool repeat(unsigned fewest, unsigned most, unsigned element_size, const Place& place, const Make& make) {
        if (element_size == 0 && most == ProgramSpace::impossible) {
            throw InputError(
                place, "this list can grow without changing the size; give it a 'length', or its elements a 'size'");
        }
        // A random list goes on three times in four, so that large sizes are reached.
        const std::size_t options = choices_.is_random() ? 4 : 2;
        for (unsigned count = 0;
             count < fewest || (count < most && element_size <= spare_ && choices_.choose(options) != 0); ++count) {
            spare_ -= count < fewest ? 0 : element_size;
            if (!make()) {
                return false;
            }
        }
        return true;
    }

    bool add_child(const Item& item, PhraseId parent) {
        const auto child = static_cast<PhraseId>(tree_.size());
        const std::vector<ProductionId>& productions = bounds_of(item).productions;
        tree_[parent].fillers.push_back({&item, child});
        bool is_made = phrase_among(productions, least_among(productions), parent);
        for (const Item* row : bounds_of(item).rows) {
            const Item& entry = row->parts.front();
            const ProgramSpace::Bounds& column = bounds_of(entry);
            is_made = is_made && repeat(column.fewest, column.most, column.least_size, row->place,
                                        [&] { return add_child(entry, child); });
        }
        return is_made;
    }

    bool fill_repetition(const Item& item, PhraseId phrase) {
        const Item& element = item.parts.front();
        if (!bounds_of(element).fills_node || bounds_of(element).has_row) {
            return true;
        }
        const bool is_sorted = bounds_of(element).can_be_sorted && !choices_.is_random();
        unsigned largest = ProgramSpace::impossible;
        return repeat(bounds_of(item).fewest, bounds_of(item).most, bounds_of(element).least_size, item.place, [&] {
            const unsigned before = size_;
            return fill(element, phrase) && (!is_sorted || size_ - before <= std::exchange(largest, size_ - before));
        });
    }

    std::optional<std::string> declared_name(PhraseId phrase) {
        const std::string& type = syntax_.productions[tree_[phrase].production].type;
        const ProgramSpace::NamePool& pool = space_.pools.at(type);
        const std::size_t index = used_names_[{&pool, no_phrase}]++ + (space_.program_template ? pool.fixed.size() : 0);
        if (index >= pool.fixed.size() + pool.free.size()) {
            return {};
        }
        if (index < pool.fixed.size()) {
            return pool.fixed[index];
        }
        const std::string& name = pool.free[index - pool.fixed.size()];
        const PhraseId scope = scope_of_name(syntax_, tree_, syntax_.named_types.at(type), tree_[phrase].parent);
        scopes_[&name] = scope;
        const auto uses = early_uses_.extract(&name);
        const auto is_in_scope = [&](PhraseId user) { return lies_within(user, scope); };
        return uses.empty() || std::ranges::all_of(uses.mapped(), is_in_scope) ? std::optional(name) : std::nullopt;
    }

    [[nodiscard]] bool lies_within(PhraseId phrase, PhraseId scope) const {
        while (phrase != scope && phrase != no_phrase) {
            phrase = tree_[phrase].parent;
        }
        return phrase == scope;
    }

    /// A free name is declared at most once, so a use outside that scope ends the attempt. Most attempts would
    /// otherwise go on to programs that cannot be read.
    bool may_use(const std::string& name, PhraseId user) {
        const auto declared = scopes_.find(&name);
        if (declared == scopes_.end()) {
            early_uses_[&name].push_back(user);
        }
        return declared == scopes_.end() || lies_within(user, declared->second);
    }

    std::optional<std::string> referred_name(const Item& item, PhraseId phrase) {
        const ProgramSpace::Bounds& bounds = bounds_of(item);
        if (!bounds.values.empty()) {
            return to_text(bounds.values[choices_.choose(bounds.values.size())]);
        }
        const std::vector<std::string>& types = bounds.named_types;
        const std::string& type_name = types[choices_.choose(types.size())];
        const NamedType& type = syntax_.named_types.at(type_name);
        const ProgramSpace::NamePool& pool = space_.pools.at(type_name);
        std::size_t& used =
            used_names_[{&pool, type.scope.is_implicit ? scope_of_name(syntax_, tree_, type, phrase) : no_phrase}];
        // A declaration may come after its use, so a reference to one may run ahead.
        const std::size_t offered =
            std::min(pool.free.size(), type.scope.is_implicit ? std::min(used + 1, std::max(used, pool.in_use))
                                                              : std::max(used, pool.in_use));
        const std::size_t index =
            bounds.is_fresh ? pool.fixed.size() + used : choices_.choose(pool.fixed.size() + offered);
        if (index >= pool.fixed.size() + pool.free.size()) {
            return {};
        }
        used += type.scope.is_implicit && index == pool.fixed.size() + used ? 1 : 0;
        if (index < pool.fixed.size()) {
            return pool.fixed[index];
        }
        const std::string& name = pool.free[index - pool.fixed.size()];
        return type.scope.is_implicit || !item.qualifier.empty() || may_use(name, phrase) ? std::optional(name)
                                                                                          : std::nullopt;
    }

    Value literal(const Item& item) {
        const ProgramSpace::Bounds& bounds = bounds_of(item);
        if (!bounds.is_fresh) {
            return bounds.values[choices_.choose(bounds.values.size())];
        }
        const std::string number = std::to_string(++fresh_values_);
        return item.sort == Sort::string ? Value("v" + number) : parse_number(number, item.sort).value();
    }

    bool fill(const Item& item, PhraseId phrase) {
        switch (item.kind) {
            case Item::Kind::sequence:
                return std::ranges::all_of(item.parts, [&](const Item& part) { return fill(part, phrase); });
            case Item::Kind::choice: {
                const bool fills = bounds_of(item).fills_node;
                const Item* option = fills ? pick(item.parts, bounds_of(item).least_size,
                                                  [&](const Item& part) { return bounds_of(part).least_size; })
                                           : nullptr;
                return !fills || (option != nullptr && fill(*option, phrase));
            }
            case Item::Kind::repeat:
                return fill_repetition(item, phrase);
            case Item::Kind::child:
                return add_child(item, phrase);
            case Item::Kind::constant:
            case Item::Kind::value:
                tree_[phrase].fillers.push_back(
                    {&item, no_phrase, item.kind == Item::Kind::value ? literal(item) : item.constant.value_or(true)});
                return true;
            case Item::Kind::own_name:
            case Item::Kind::reference: {
                const std::optional<std::string> name =
                    item.kind == Item::Kind::own_name ? declared_name(phrase) : referred_name(item, phrase);
                if (name) {
                    tree_[phrase].fillers.push_back(
                        {&item, no_phrase,
                         item.sort == Sort::string ? Value(*name) : parse_number(*name, item.sort).value()});
                }
                return name.has_value();
            }
            default:
                return true;
        }
    }

    bool copy_template(PhraseId original, PhraseId parent) {
        const SyntaxTree& given = space_.program_template.value();
        const auto phrase = static_cast<PhraseId>(tree_.size());
        tree_.push_back({given[original].production, parent});
        return std::ranges::all_of(given[original].fillers, [&](const Filler& filler) {
            const auto hole =
                filler.child == no_phrase ? space_.holes.end() : space_.holes.find(given[filler.child].production);
            const auto add = [&] {
                tree_[phrase].fillers.push_back(
                    {filler.item, filler.child == no_phrase ? no_phrase : static_cast<PhraseId>(tree_.size()),
                     filler.value});
            };
            if (hole == space_.holes.end()) {
                add();
                tree_[phrase].fillers.back().span = filler.span;
                return filler.child == no_phrase || copy_template(filler.child, phrase);
            }
            const std::vector<ProductionId>& productions = hole->second.first;
            const bool is_list = hole->second.second;
            const unsigned most =
                !is_list || !(filler.item->is_chained || filler.item->is_unordered) ? 1 : ProgramSpace::impossible;
            return repeat(is_list ? 0 : 1, most, least_among(productions), filler.item->place, [&] {
                add();
                return phrase_among(productions, least_among(productions), phrase);
            });
        });
    }

    const ProgramSpace& space_;
    const Syntax& syntax_;
    Choices& choices_;
    SyntaxTree tree_;
    unsigned spare_;     ///< The size that is neither used nor set aside for what must still come.
    unsigned size_ = 0;  ///< Of the phrases so far.
    std::vector<std::pair<ProductionId, unsigned>> open_;  ///< The phrases under way, each with `spare_` at its start.
    std::size_t fresh_values_ = 0;
    std::map<std::pair<const ProgramSpace::NamePool*, PhraseId>, std::size_t> used_names_;  ///< Per scope.
    // By the free name in its pool: the scope of its declaration, or the phrases that wait for one.
    std::map<const std::string*, PhraseId> scopes_;
    std::map<const std::string*, std::vector<PhraseId>> early_uses_;
};

}  // namespace

std::optional<SyntaxTree> ProgramSpace::generate(unsigned size, Choices& choices) const {
    return size < least_size ? std::nullopt : Generator(*this, size, choices).run();
}

}  // namespace graft::declared

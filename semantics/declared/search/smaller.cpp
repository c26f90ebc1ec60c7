// The steps of shrinking. They work on the tree and do not ask whether the result is a program; the caller prints it
// and reads it again. A phrase that is cut off stays in the tree, where the printer no longer reaches it.

#include <algorithm>

#include "semantics/declared/search/search.hpp"

namespace graft::declared {
namespace {

class Reducer {
public:
    Reducer(const Syntax& syntax, const SyntaxTree& tree, const std::function<bool(const SyntaxTree&)>& visit)
        : syntax_(syntax), tree_(tree), visit_(visit) {}

    /// Long stretches go first, so that a large program needs few steps. Two fillers may stand or fall together.
    [[nodiscard]] bool drop_fillers(PhraseId phrase) const {
        const std::size_t count = tree_[phrase].fillers.size();
        for (std::size_t length = count; length != 0; length = length > 3 ? length / 2 : length - 1) {
            for (std::size_t first = 0; first + length <= count; first += length > 2 ? length : 1) {
                const bool is_kept = try_change([&](SyntaxTree& tree) {
                    const auto begin = tree[phrase].fillers.begin() + static_cast<std::ptrdiff_t>(first);
                    tree[phrase].fillers.erase(begin, begin + static_cast<std::ptrdiff_t>(length));
                });
                if (is_kept) {
                    return true;
                }
            }
        }
        return false;
    }

    /// In a list, the whole list below may also take the place of its owner, as the body of an `if` does.
    [[nodiscard]] bool lift_descendants(PhraseId phrase, std::size_t position) const {
        const Filler& whole = tree_[phrase].fillers[position];
        for (std::vector<PhraseId> pending{whole.child}; whole.child != no_phrase && !pending.empty();) {
            const Phrase& inner = tree_[pending.back()];
            pending.pop_back();
            std::map<const Item*, std::vector<Filler>> lists;
            for (const Filler& part : inner.fillers) {
                if (part.child == no_phrase) {
                    continue;
                }
                pending.push_back(part.child);
                if (syntax_.hierarchy.is_subtype(syntax_.productions[tree_[part.child].production].type,
                                                 whole.item->type)) {
                    lists[whole.item->is_chained ? part.item : nullptr].push_back({whole.item, part.child});
                    if (replace(phrase, position, {{whole.item, part.child}})) {
                        return true;
                    }
                }
            }
            if (std::ranges::any_of(lists, [&](const auto& list) {
                    return list.first != nullptr && list.second.size() > 1 && replace(phrase, position, list.second);
                })) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool lower_number(PhraseId phrase, std::size_t position) const {
        const Filler& filler = tree_[phrase].fillers[position];
        const auto* number =
            filler.item->kind == Item::Kind::value ? std::get_if<std::int64_t>(&filler.value) : nullptr;
        return number != nullptr &&
               std::ranges::any_of(std::set<std::int64_t>{0, 1, *number / 2}, [&](std::int64_t lower) {
                   return lower >= 0 && lower < *number && replace(phrase, position, {{filler.item, no_phrase, lower}});
               });
    }

    /// Each name is tried as a replacement for those of its type that are first mentioned later.
    [[nodiscard]] bool unite_names() const {
        std::vector<std::pair<std::string, Value>> names;
        for (const Phrase& phrase : tree_) {
            for (const Filler& filler : phrase.fillers) {
                if (filler.item->kind == Item::Kind::reference &&
                    std::ranges::count(names, std::pair(filler.item->type, filler.value)) == 0) {
                    names.emplace_back(filler.item->type, filler.value);
                }
            }
        }
        for (auto later = names.begin(); later != names.end(); ++later) {
            if (std::any_of(names.begin(), later, [&](const auto& earlier) {
                    return earlier.first == later->first && rename(*later, earlier.second);
                })) {
                return true;
            }
        }
        return false;
    }

private:
    [[nodiscard]] bool try_change(const std::function<void(SyntaxTree&)>& change) const {
        SyntaxTree changed = tree_;
        change(changed);
        return visit_(changed);
    }

    [[nodiscard]] bool replace(PhraseId phrase, std::size_t position, const std::vector<Filler>& replacement) const {
        return try_change([&](SyntaxTree& tree) {
            std::vector<Filler>& fillers = tree[phrase].fillers;
            fillers.insert(fillers.erase(fillers.begin() + static_cast<std::ptrdiff_t>(position)), replacement.begin(),
                           replacement.end());
        });
    }

    [[nodiscard]] bool rename(const std::pair<std::string, Value>& name, const Value& replacement) const {
        return try_change([&](SyntaxTree& tree) {
            for (Phrase& phrase : tree) {
                for (Filler& filler : phrase.fillers) {
                    if (filler.item->kind == Item::Kind::reference &&
                        std::pair(filler.item->type, filler.value) == name) {
                        filler.value = replacement;
                    }
                }
            }
        });
    }

    const Syntax& syntax_;
    const SyntaxTree& tree_;
    const std::function<bool(const SyntaxTree&)>& visit_;
};

}  // namespace

bool any_smaller_program(const Syntax& syntax, const SyntaxTree& tree, bool only_parts,
                         const std::function<bool(const SyntaxTree&)>& visit) {
    const Reducer reducer(syntax, tree, visit);
    const auto any_filler = [&](bool (Reducer::*change)(PhraseId, std::size_t) const) {
        for (PhraseId phrase = 0; phrase < tree.size(); ++phrase) {
            for (std::size_t position = 0; position < tree[phrase].fillers.size(); ++position) {
                if ((reducer.*change)(phrase, position)) {
                    return true;
                }
            }
        }
        return false;
    };
    for (PhraseId phrase = 0; phrase < tree.size(); ++phrase) {
        if (reducer.drop_fillers(phrase)) {
            return true;
        }
    }
    return any_filler(&Reducer::lift_descendants) ||
           (!only_parts && (reducer.unite_names() || any_filler(&Reducer::lower_number)));
}

}  // namespace graft::declared

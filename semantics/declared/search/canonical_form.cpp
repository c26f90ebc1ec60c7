// A program is spelt out with its free names numbered by first use. The elements of an unordered list are sorted by
// their shapes, which ignore names. Where shapes are equal, each order is tried, and the least spelling is kept.

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "semantics/declared/search/space.hpp"

namespace graft::declared {
namespace {

/// Past this many orders, two spellings of one program may be kept. That costs time and loses no program.
constexpr std::size_t most_orders = 5040;

class CanonicalSpeller {
public:
    CanonicalSpeller(const ProgramSpace& space, const SyntaxTree& tree)
        : space_(space), syntax_(space.syntax), tree_(tree), shapes_(tree.size()), fillers_(tree.size()) {
        for (auto phrase = static_cast<PhraseId>(tree.size()); phrase-- != 0;) {
            find_shape(phrase);
        }
    }

    std::string run() && {
        std::string least;
        std::size_t orders = 0;
        do {
            text_.clear();
            numbered_.clear();
            spell(0);
            least = orders == 0 ? text_ : std::min(least, text_);
        } while (++orders < most_orders && choices_.advance());
        return least + shapes_.front();
    }

private:
    /// A filler, and for a free name what tells it from others.
    struct Entry {
        const Filler* filler = nullptr;
        std::string shape;
        std::string name;
        const NamedType* type = nullptr;
        PhraseId scope = no_phrase;
    };

    Entry entry_of(const Filler& filler, PhraseId phrase) const {
        const Item& item = *filler.item;
        Entry entry{&filler, item.field + "="};
        if (item.kind == Item::Kind::child) {
            entry.shape += shapes_[filler.child];
            return entry;
        }
        if (item.kind == Item::Kind::own_name || item.kind == Item::Kind::reference) {
            const std::string& type = item.kind == Item::Kind::own_name
                                          ? syntax_.productions[tree_[phrase].production].type
                                          : space_.bounds.at(&item).named_types.front();
            entry.name = to_text(filler.value);
            if (std::ranges::count(space_.pools.at(type).fixed, entry.name) == 0) {
                entry.type = &syntax_.named_types.at(type);
                entry.scope =
                    entry.type->scope.is_implicit ? scope_of_name(syntax_, tree_, *entry.type, phrase) : no_phrase;
                return entry;
            }
        }
        entry.shape += space_.bounds.at(&item).is_fresh && !space_.program_template ? "" : to_literal(filler.value);
        return entry;
    }

    void find_shape(PhraseId phrase) {
        std::vector<Entry>& entries = fillers_[phrase];
        entries.reserve(tree_[phrase].fillers.size());
        for (const Filler& filler : tree_[phrase].fillers) {
            entries.push_back(entry_of(filler, phrase));
        }
        std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
            return std::pair<std::string_view, std::string_view>(
                entry.filler->item->field, entry.filler->item->is_unordered ? std::string_view(entry.shape) : "");
        });
        shapes_[phrase] = syntax_.productions[tree_[phrase].production].type + "(";
        for (const Entry& entry : entries) {
            shapes_[phrase].append(entry.shape).push_back(',');
        }
        shapes_[phrase] += ")";
    }

    /// Only the numbers of the names: the root's shape says all else.
    void spell(PhraseId phrase) {
        boost::container::small_vector<const Entry*, 8> order;
        for (const Entry& entry : fillers_[phrase]) {
            order.push_back(&entry);
        }
        for (auto next = order.begin(); next != order.end(); ++next) {
            if ((*next)->filler->item->is_unordered) {
                const auto equals = std::find_if(next, order.end(),
                                                 [&](const Entry* other) { return other->shape != (*next)->shape; }) -
                                    next;
                std::iter_swap(next,
                               next + static_cast<std::ptrdiff_t>(choices_.choose(static_cast<std::size_t>(equals))));
            }
            const Entry& entry = **next;
            if (entry.filler->child != no_phrase) {
                spell(entry.filler->child);
            } else if (entry.type != nullptr) {
                const auto known = std::ranges::find_if(numbered_, [&](const Entry* other) {
                    return other->type == entry.type && other->scope == entry.scope && other->name == entry.name;
                });
                text_ += std::to_string(known - numbered_.begin()) + " ";
                if (known == numbered_.end()) {
                    numbered_.push_back(&entry);
                }
            }
        }
    }

    const ProgramSpace& space_;
    const Syntax& syntax_;
    const SyntaxTree& tree_;
    std::vector<std::string> shapes_;
    std::vector<std::vector<Entry>> fillers_;
    Choices choices_;
    std::string text_;
    std::vector<const Entry*> numbered_;
};

}  // namespace

std::string ProgramSpace::canonical_form(const SyntaxTree& tree) const {
    return CanonicalSpeller(*this, tree).run();
}

}  // namespace graft::declared

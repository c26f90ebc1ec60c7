// From LTL with past to an automaton: Couvreur's tableau (1999), with the past handled after Kesten, Manna, McGuire and
// Pnueli (1993). A location is a set of obligations, and the set of `Y` and `Z` formulas that hold. Moves are worked
// out for one concrete valuation at a time, so only what the system can show is ever built, and a formula about the
// past alone makes no choice.

#include <algorithm>

#include "analysis/temporal/ltl/automaton.hpp"
#include "analysis/temporal/ltl/normal_form.hpp"

namespace graft::temporal {
namespace {

class Tableau : public Automaton {
public:
    Tableau(const Formula& formula, const Plan& plan, Watchdog& watchdog) : forms_(plan), watchdog_(watchdog) {
        const Ids obligations = conjuncts(forms_.add(formula, false));
        Ids memory = memorable(obligations);
        std::erase_if(memory, [&](Id id) { return forms_[id].op != Op::weak_previous; });
        location_of(obligations, memory);
    }

    std::vector<Move> moves(Location location, Valuation valuation) override {
        valuation_ = valuation;
        memory_ = &locations_[location]->second;
        expansions_.clear();
        std::vector<Move> found;
        for (const Way& way : all_of(locations_[location]->first)) {
            for (const auto& [extended, memory] : ways_to_remember(way)) {
                found.push_back({location_of(extended.next, memory), promise_set(extended.promises)});
            }
        }
        return found;
    }

    [[nodiscard]] Outlook outlook(Location location) const override { return outlooks_[location]; }

private:
    using Id = NormalForms::Id;
    using Op = NormalForms::Op;
    using Ids = std::vector<Id>;  ///< Sorted.

    /// One way for a formula to hold at this position.
    struct Way {
        Ids next;      ///< What must hold at the next one.
        Ids promises;  ///< The `until` formulas that are put off.
    };
    using Ways = std::vector<Way>;

    static Ids joined(const Ids& left, const Ids& right) {
        Ids both;
        std::ranges::set_union(left, right, std::back_inserter(both));
        return both;
    }
    static Way joined(const Way& left, const Way& right) {
        return {joined(left.next, right.next), joined(left.promises, right.promises)};
    }
    static bool asks_no_more(const Way& easy, const Way& hard) {
        return std::ranges::includes(hard.next, easy.next) && std::ranges::includes(hard.promises, easy.promises);
    }
    static Ways certain(bool truth) { return Ways(truth ? 1 : 0); }

    void offer(Ways& ways, Way way) {
        watchdog_.tick(static_cast<std::ptrdiff_t>(1 + ways.size()));
        if (std::ranges::none_of(ways, [&](const Way& other) { return asks_no_more(other, way); })) {
            std::erase_if(ways, [&](const Way& other) { return asks_no_more(way, other); });
            ways.push_back(std::move(way));
        }
    }
    Ways either(Ways left, const Ways& right) {
        for (const Way& way : right) {
            offer(left, way);
        }
        return left;
    }
    Ways both(const Ways& left, const Ways& right) {
        Ways ways;
        for (const Way& first : left) {
            for (const Way& second : right) {
                offer(ways, joined(first, second));
            }
        }
        return ways;
    }
    Ways all_of(const Ids& formulas) {
        Ways ways = certain(true);
        if (std::ranges::any_of(formulas, [&](Id id) { return ways_of(id).empty(); })) {
            return {};
        }
        for (const Id id : formulas) {
            ways = both(ways, ways_of(id));
        }
        return ways;
    }

    const Ways& ways_of(Id id) {
        const auto known = expansions_.find(id);
        return known != expansions_.end() ? known->second : expansions_.emplace(id, expand(id)).first->second;
    }

    Ways expand(Id id) {
        const auto& [op, operands, atom] = forms_[id];
        switch (op) {
            case Op::atom:
            case Op::not_atom:
                return certain(is_true(valuation_, atom) == (op == Op::atom));
            case Op::all:
                return all_of(operands);
            case Op::any:
                break;
            case Op::next:
                return {{conjuncts(operands[0]), {}}};
            case Op::until:
                return either(ways_of(operands[1]), both(ways_of(operands[0]), {{{id}, {id}}}));
            case Op::release:
                return both(ways_of(operands[1]), either(ways_of(operands[0]), {{{id}, {}}}));
            case Op::previous:
            case Op::weak_previous:
                return certain(std::ranges::binary_search(*memory_, id));
            case Op::since:
                return either(ways_of(operands[1]), both(ways_of(operands[0]), ways_of(NormalForms::earlier(id))));
            case Op::trigger:
                return both(ways_of(operands[1]), either(ways_of(operands[0]), ways_of(NormalForms::earlier(id))));
        }
        Ways ways;
        for (const Id operand : operands) {
            ways = either(std::move(ways), ways_of(operand));
        }
        return ways;
    }

    /// Each choice of the `Y` and `Z` formulas to make true at the next position, with what that asks of this one.
    /// None stands under a negation, so leaving one false is never unsound.
    std::vector<std::pair<Way, Ids>> ways_to_remember(const Way& way) {
        std::vector<std::pair<Way, Ids>> choices{{way, {}}};
        for (const Id id : memorable(way.next)) {
            const Ways& ways = ways_of(forms_[id].operands[0]);
            std::vector<std::pair<Way, Ids>> extended;
            for (const auto& choice : choices) {
                watchdog_.tick();
                const Ids memory = joined(choice.second, {id});
                if (std::ranges::any_of(ways, [&](const Way& more) { return asks_no_more(more, choice.first); })) {
                    extended.emplace_back(choice.first, memory);
                    continue;
                }
                extended.push_back(choice);
                for (const Way& more : ways) {
                    extended.emplace_back(joined(choice.first, more), memory);
                }
            }
            choices = std::move(extended);
        }
        return choices;
    }

    [[nodiscard]] Ids conjuncts(Id id) const { return forms_[id].op == Op::all ? forms_[id].operands : Ids{id}; }

    /// Marks what lies strictly inside the formulas.
    [[nodiscard]] std::vector<bool> parts_of(Ids pending) const {
        std::vector<bool> is_part(forms_.size());
        const auto add = [&](Id id) {
            if (!is_part[id]) {
                is_part[id] = true;
                pending.push_back(id);
            }
        };
        while (!pending.empty()) {
            const Id id = pending.back();
            pending.pop_back();
            std::ranges::for_each(forms_[id].operands, add);
            if (forms_[id].op == Op::since || forms_[id].op == Op::trigger) {
                add(NormalForms::earlier(id));
            }
        }
        return is_part;
    }

    /// The `Y` and `Z` formulas that the obligations may come to ask about.
    const Ids& memorable(const Ids& obligations) {
        const auto [entry, is_new] = memorable_.try_emplace(obligations);
        if (is_new) {
            const std::vector<bool> is_part = parts_of(obligations);
            for (Id id = 0; id < forms_.size(); ++id) {
                if ((forms_[id].op == Op::previous || forms_[id].op == Op::weak_previous) &&
                    (is_part[id] || std::ranges::binary_search(obligations, id))) {
                    entry->second.push_back(id);
                }
            }
        }
        return entry->second;
    }

    /// `f R g` asks for `g` anyway. Without this, n formulas `G F p` would make 2^n locations.
    [[nodiscard]] Ids without_implied(const Ids& obligations) const {
        Ids kept = obligations;
        for (const Id id : obligations) {
            if (forms_[id].op == Op::release) {
                for (const Id implied : conjuncts(forms_[id].operands[1])) {
                    std::erase(kept, implied);
                }
            }
        }
        return kept;
    }

    Location location_of(const Ids& obligations, const Ids& memory) {
        const auto [entry, is_new] =
            numbers_.try_emplace({without_implied(obligations), memory}, static_cast<Location>(locations_.size()));
        if (is_new) {
            locations_.push_back(&entry->first);
            outlooks_.push_back(outlook_of(entry->first.first));
        }
        return entry->second;
    }

    /// An obligation that no other can bring back stays only by renewing itself, and only `R` does so without a
    /// promise.
    [[nodiscard]] Outlook outlook_of(const Ids& obligations) const {
        if (obligations.empty()) {
            return Outlook::violation;
        }
        const std::vector<bool> is_part = parts_of(obligations);
        const auto is_release = [&](Id id) { return forms_[id].op == Op::release; };
        const auto may_stay = [&](Id id) { return is_part[id] || is_release(id); };
        return std::ranges::all_of(obligations, may_stay) ? Outlook::cycling : Outlook::passing;
    }

    NormalForms forms_;
    Watchdog& watchdog_;
    std::map<std::pair<Ids, Ids>, Location> numbers_;
    std::vector<const std::pair<Ids, Ids>*> locations_;
    std::vector<Outlook> outlooks_;
    std::map<Ids, Ids> memorable_;

    // Of the move that is being worked out.
    Valuation valuation_;
    const Ids* memory_ = nullptr;
    std::map<Id, Ways> expansions_;
};

}  // namespace

std::unique_ptr<Automaton> automaton_of_negation(const Formula& formula, const Plan& plan, Watchdog& watchdog) {
    return std::make_unique<Tableau>(formula, plan, watchdog);
}

}  // namespace graft::temporal

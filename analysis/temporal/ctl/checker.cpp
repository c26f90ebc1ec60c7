// CTL by labelling. While some states are not expanded, each formula has two sets: the states where it surely holds,
// and those where it may.

#include "analysis/temporal/checker.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/temporal/ctl/terms.hpp"
#include "analysis/temporal/product/lasso.hpp"

namespace graft::temporal {
namespace {

/// The labels of one stage of the exploration.
class Labelling {
public:
    using Id = CtlTerms::Id;

    /// The product's automaton accepts everything in one location, so its nodes can be the states themselves.
    Labelling(const CtlTerms& terms, Product& product) : terms_(terms), product_(product), system_(product.system()) {
        for (StateNumber state = 0; state < system_.size(); ++state) {
            product.node(state, 0);
        }
    }

    bool is_sure(Id id, bool truth, StateNumber state) {
        return state < system_.size() && states(id, !truth)[state] == truth;
    }

    /// A path that shows, as far as one path can, that the formula has this value.
    std::optional<Lasso> path(Id id, bool truth, StateNumber state) {
        if (!has_path(id, truth, state)) {
            return {};
        }
        Lasso lasso{state};
        extend(lasso, id, truth, state);
        return lasso;
    }

private:
    using Op = CtlTerms::Op;
    using States = std::vector<bool>;

    const States& states(Id id, bool is_hopeful) {
        const std::pair key{id, is_hopeful && system_.expanded_states() != system_.size()};
        const auto known = sets_.find(key);
        return known != sets_.end() ? known->second : sets_.emplace(key, label(terms_[id], key.second)).first->second;
    }

    States label(const CtlTerms::Term& term, bool is_hopeful) {
        std::vector<const States*> parts;
        for (const Id operand : term.operands) {
            parts.push_back(&states(operand, is_hopeful != (term.op == Op::negation)));
        }
        const auto where = [&](const auto& holds) {
            States set(system_.size());
            for (StateNumber state = 0; state < system_.size(); ++state) {
                product_.watchdog().tick();
                set[state] = system_.is_expanded(state) ? holds(state) : is_hopeful;
            }
            return set;
        };
        switch (term.op) {
            case Op::atom:
                return where([&](StateNumber state) {
                    return is_true(system_.valuation(system_.valuation_number(state)), term.atom);
                });
            case Op::negation:
                return where([&](StateNumber state) { return !(*parts[0])[state]; });
            case Op::all:
                return where([&](StateNumber state) {
                    return std::ranges::all_of(parts, [&](const States* part) { return (*part)[state]; });
                });
            case Op::next:
                return where([&](StateNumber state) {
                    return std::ranges::any_of(system_.targets(state),
                                               [&](StateNumber next) { return (*parts[0])[next]; });
                });
            case Op::until:
                return reaching(*parts[1], *parts[0]);
            case Op::always:
                break;
        }
        States ends = where([](StateNumber) { return false; });
        for (const std::vector<Node>& component : components_in(*parts[0])) {
            for (const Node node : component) {
                ends[node] = true;
            }
        }
        return reaching(std::move(ends), *parts[0]);
    }

    std::vector<std::vector<Node>> components_in(const States& set) {
        std::vector<Node> region;
        for (StateNumber state = 0; state < system_.size(); ++state) {
            if (set[state] && system_.is_expanded(state)) {
                region.push_back(state);
            }
        }
        return fair_components(product_, region);
    }

    States reaching(States goals, const States& through) {
        if (first_source_.empty()) {
            find_sources();
        }
        std::vector<StateNumber> pending;
        for (StateNumber state = 0; state < system_.size(); ++state) {
            if (goals[state]) {
                pending.push_back(state);
            }
        }
        while (!pending.empty()) {
            const StateNumber state = pending.back();
            pending.pop_back();
            product_.watchdog().tick();
            for (std::size_t index = first_source_[state]; index < first_source_[state + 1]; ++index) {
                if (const StateNumber source = sources_[index]; through[source] && !goals[source]) {
                    goals[source] = true;
                    pending.push_back(source);
                }
            }
        }
        return goals;
    }

    void find_sources() {
        const auto for_each_arc = [&](const auto& visit) {
            for (StateNumber source = 0; source < system_.size(); ++source) {
                product_.watchdog().tick();
                for (const StateNumber target : system_.targets(source)) {
                    visit(source, target);
                }
            }
        };
        first_source_.resize(std::size_t{system_.size()} + 1);
        for_each_arc([&](StateNumber, StateNumber target) { ++first_source_[target]; });
        std::partial_sum(first_source_.begin(), first_source_.end(), first_source_.begin());
        product_.watchdog().check(first_source_.back() * sizeof(StateNumber));
        sources_.resize(first_source_.back());
        for_each_arc([&](StateNumber source, StateNumber target) { sources_[--first_source_[target]] = source; });
    }

    /// Whether the value rests, at least in part, on some path from the state.
    bool has_path(Id id, bool truth, StateNumber state) {
        const CtlTerms::Term& term = terms_[id];
        if (term.op == Op::negation) {
            return has_path(term.operands[0], !truth, state);
        }
        return term.op == Op::all ? operand_to_show(id, truth, state).has_value() : term.op != Op::atom && truth;
    }

    std::optional<Id> operand_to_show(Id id, bool truth, StateNumber state) {
        const auto [entry, is_new] = shown_.try_emplace({id, state});
        if (is_new) {
            const std::vector<Id>& operands = terms_[id].operands;
            const auto found = std::ranges::find_if(operands, [&](Id operand) {
                return is_sure(operand, truth, state) && has_path(operand, truth, state);
            });
            entry->second = found != operands.end() ? std::optional(*found) : std::nullopt;
        }
        return entry->second;
    }

    void extend(Lasso& lasso, Id id, bool truth, StateNumber state) {
        if (!has_path(id, truth, state)) {
            return;
        }
        const auto& [op, operands, atom] = terms_[id];
        if (op == Op::negation || op == Op::all) {
            extend(lasso, op == Op::all ? operand_to_show(id, truth, state).value() : operands[0],
                   truth == (op == Op::all), state);
            return;
        }
        const States& first = states(operands.front(), false);
        const States& last = states(operands.back(), false);
        if (op == Op::always) {
            Lasso rest = lasso_into(
                product_, {&state, 1}, [&](Node node) { return first[node]; }, components_in(first));
            lasso.prefix.insert(lasso.prefix.end(), rest.prefix.begin(), rest.prefix.end());
            lasso.cycle = std::move(rest.cycle);
        } else if (op == Op::until) {
            const Product::Walk walk = product_
                                           .shortest_walk(
                                               {&state, 1}, [&](Node node) { return first[node] || last[node]; },
                                               [&](Node node) { return last[node]; })
                                           .value();
            std::ranges::copy(hops_of(product_, walk.edges), std::back_inserter(lasso.prefix));
            extend(lasso, operands.back(), true, walk.end());
        } else {
            const std::span<const StateNumber> targets = system_.targets(state);
            const auto next = std::ranges::find_if(targets, [&](StateNumber target) { return last[target]; });
            lasso.prefix.push_back({state, static_cast<std::uint32_t>(next - targets.begin())});
            extend(lasso, operands.back(), true, *next);
        }
    }

    const CtlTerms& terms_;
    Product& product_;
    const KripkeStructure& system_;
    std::map<std::pair<Id, bool>, States> sets_;
    std::map<std::pair<Id, StateNumber>, std::optional<Id>> shown_;
    std::vector<std::size_t> first_source_;
    std::vector<StateNumber> sources_;
};

class CtlChecker : public Checker {
public:
    CtlChecker(const KripkeStructure& system, StateNumber initial_states, const Formula& formula, const Plan& plan,
               Watchdog& watchdog)
        : terms_(formula, plan),
          product_(system, automaton_of(any_path_, plan), watchdog),
          initial_states_(initial_states) {}

    std::optional<Answer> look(bool is_thorough) override {
        if (!is_thorough) {
            return {};
        }
        Labelling labelling(terms_, product_);
        bool holds = true;
        for (StateNumber state = 0; state < initial_states_; ++state) {
            if (labelling.is_sure(terms_.root(), false, state)) {
                return Answer{false, labelling.path(terms_.root(), false, state)};
            }
            holds &= labelling.is_sure(terms_.root(), true, state);
        }
        if (!holds) {
            return {};
        }
        return Answer{true, initial_states_ == 1 ? labelling.path(terms_.root(), true, 0) : std::nullopt};
    }

private:
    NeverClaim any_path_{{{.moves = {{}}, .is_accepting = true}}};
    CtlTerms terms_;
    Product product_;
    StateNumber initial_states_;
};

}  // namespace

std::unique_ptr<Checker> ctl_checker(const KripkeStructure& system, StateNumber initial_states, const Formula& formula,
                                     const Plan& plan, Watchdog& watchdog) {
    return std::make_unique<CtlChecker>(system, initial_states, formula, plan, watchdog);
}

}  // namespace graft::temporal

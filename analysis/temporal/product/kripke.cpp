#include "analysis/temporal/product/kripke.hpp"

#include <algorithm>

namespace graft::temporal {
namespace {

constexpr KindNumber no_action = ~KindNumber{0};

bool has_mark(const StateView& state, bool is_dead, Mark mark) {
    const std::array marks{state.depth == 0, is_dead, state.is_final, !state.errors.empty()};
    return marks.at(static_cast<std::size_t>(mark));
}

}  // namespace

KripkeStructure::KripkeStructure(const Plan& plan, StateNumber initial_states, Watchdog& watchdog)
    : plan_(plan),
      graph_(watchdog, !plan.fair_patterns.empty()),
      initial_states_(initial_states),
      bits_(plan.atoms.size() / 64 + 1),
      fair_actions_(plan),
      unconfirmed_(plan.needs.unconfirmed) {
    for (std::uint32_t atom = 0; atom < plan.atoms.size(); ++atom) {
        if (const auto* pattern = std::get_if<Pattern>(&plan.atoms[atom])) {
            atoms_read_steps_ |= pattern->reads != Pattern::Reads::matches;
        } else {
            atoms_of_states_.push_back(atom);
        }
    }
}

StateNumber KripkeStructure::own_number(StateNumber number_in_search) const {
    const auto copies_before = std::ranges::upper_bound(found_before_copy_, number_in_search);
    return number_in_search + static_cast<StateNumber>(copies_before - found_before_copy_.begin());
}

void KripkeStructure::add(const StateView& state) {
    while (kinds_.size() < state.kinds.size()) {
        add_kind(state.kinds[kinds_.size()]);
    }
    const StateNumber number = own_number(state.number);
    StateNumber bound = std::max({size(), initial_states_, number + 1});
    for (const Arc arc : state.arcs) {
        const StateNumber target = own_number(arc.target);
        bound = std::max(bound, target + 1);
        if (is_step_[arc.kind] != 0) {
            graph_.add_arc(target, arc.kind);
        }
    }
    const bool diverges = state.diverges && !plan_.is_grooves;
    if (diverges) {
        found_before_copy_.push_back(bound - static_cast<StateNumber>(copies_.size()));
        copies_.push_back(bound);
        graph_.add_arc(bound, no_action);
    }
    const std::uint32_t valuation = valuate(state, !graph_.has_open_arcs());
    close(number, valuation);
    if (diverges) {
        close(bound, valuation);
    }
    fair_actions_.add_newcomers(number, state.newcomers);
    if (fair_actions_.is_asked_for()) {
        add_postponed(number, state);
    }
}

void KripkeStructure::add_postponed(StateNumber number, const StateView& state) {
    std::vector<KindNumber> kinds;
    std::ranges::copy_if(state.watched, std::back_inserter(kinds),
                         [&](KindNumber kind) { return is_step_[kind] != 0; });
    if (!kinds.empty()) {
        const std::uint32_t none = postponed_.insert(std::span<const KindNumber>()).first;
        postponed_numbers_.resize(std::max<std::size_t>(postponed_numbers_.size(), number + 1), none);
        postponed_numbers_[number] = postponed_.insert(kinds).first;
    }
}

void KripkeStructure::close(StateNumber state, std::uint32_t valuation) {
    const bool is_dead = !graph_.has_open_arcs();
    if (is_dead) {
        graph_.add_arc(state, no_action);
    }
    graph_.close_state(state);
    if (valuation_numbers_.size() < size()) {
        is_dead_.resize(size() + size() / 8);
        valuation_numbers_.resize(is_dead_.size());
    }
    is_dead_[state] = is_dead;
    valuation_numbers_[state] = valuation;
}

void KripkeStructure::add_kind(const StepKind& kind) {
    const bool is_step = kind.role == StepKind::Role::step;
    const StepNames names = is_step && plan_.needs.names && plan_.name_step ? plan_.name_step(kind.label) : StepNames{};
    const auto fits = [&](const Pattern* pattern) {
        const bool does = pattern != nullptr && !pattern->instances(kind, names.actions).empty();
        if (does) {
            unconfirmed_.erase(pattern->text);
        }
        return does;
    };
    kinds_.push_back(kind);
    is_step_.push_back(is_step ? 1 : 0);
    std::vector<std::uint32_t>& atoms = atoms_of_kind_.emplace_back();
    for (std::uint32_t atom = 0; atom < plan_.atoms.size(); ++atom) {
        if (fits(std::get_if<Pattern>(&plan_.atoms[atom]))) {
            atoms.push_back(atom);
        }
    }
    for (const Plan::FairPattern& fair : plan_.fair_patterns) {
        fits(fair.steps ? &*fair.steps : nullptr);
    }
    fair_actions_.add(kind, names);
}

std::uint32_t KripkeStructure::valuate(const StateView& state, bool is_dead) {
    std::ranges::fill(bits_, 0);
    const auto set = [&](std::uint32_t atom) { bits_[atom / 64] |= std::uint64_t{1} << atom % 64; };
    for (const KindNumber kind : state.watched) {
        std::ranges::for_each(atoms_of_kind_[kind], set);
    }
    for (const Arc arc : state.arcs.first(atoms_read_steps_ ? state.arcs.size() : 0)) {
        std::ranges::for_each(atoms_of_kind_[arc.kind], set);
    }
    for (const std::uint32_t atom : atoms_of_states_) {
        const auto* error = std::get_if<NamedError>(&plan_.atoms[atom]);
        if (error != nullptr ? std::ranges::count(state.errors, error->name) != 0
                             : has_mark(state, is_dead, std::get<Mark>(plan_.atoms[atom]))) {
            set(atom);
        }
    }
    return valuations_.insert(bits_).first;
}

}  // namespace graft::temporal

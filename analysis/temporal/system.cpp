#include "analysis/temporal/system.hpp"

#include <algorithm>

namespace graft::temporal {
namespace {

constexpr KindNumber no_action = ~KindNumber{0};

bool has_mark(const Outline& outline, bool is_dead, Mark mark) {
    const std::array marks{outline.is_initial, is_dead, outline.is_final, !outline.errors.empty()};
    return marks.at(static_cast<std::size_t>(mark));
}

}  // namespace

System::System(const Plan& plan, Watchdog& watchdog)
    : plan_(plan),
      watchdog_(watchdog),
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

template <typename Item>
void System::make_room(std::vector<Item>& items, std::size_t size) {
    if (size > items.capacity()) [[unlikely]] {
        watchdog_.check(size * sizeof(Item));
        items.reserve(2 * size);
    }
}

void System::add(const Outline& outline) {
    while (is_step_.size() < outline.kinds.size()) {
        add_kind(outline.kinds[is_step_.size()]);
    }
    const bool keeps_kinds = fair_actions_.is_asked_for();
    const std::size_t first = targets_.size();
    make_room(targets_, first + outline.arcs.size() + 1);
    make_room(kinds_, keeps_kinds ? first + outline.arcs.size() + 1 : 0);
    StateNumber highest = outline.number;
    const auto add_arc = [&](Outline::Arc arc) {
        targets_.push_back(arc.target);
        highest = std::max(highest, arc.target);
        if (keeps_kinds) {
            kinds_.push_back(arc.kind);
        }
    };
    for (const Outline::Arc arc : outline.arcs) {
        if (is_step_[arc.kind] != 0) {
            add_arc(arc);
        }
    }
    const bool is_dead = targets_.size() == first;
    if (is_dead) {
        add_arc({outline.number, no_action});
    }
    if (highest >= size()) {
        make_room(rows_, std::size_t{highest} + 1);
        rows_.resize(std::size_t{highest} + 1);
    }
    rows_[outline.number] = {first, is_dead, static_cast<std::uint32_t>(targets_.size() - first),
                             valuate(outline, is_dead)};
    fair_actions_.add_newcomers(outline.number, outline.newcomers);
    ++expanded_;
}

void System::add_kind(const StepKind& kind) {
    const bool is_step = kind.role == StepKind::Role::step;
    const StepNames names = is_step && plan_.needs.names && plan_.name_step ? plan_.name_step(kind.label) : StepNames{};
    const auto fits = [&](const Pattern* pattern) {
        const bool does = pattern != nullptr && !pattern->instances(kind, names.actions).empty();
        if (does) {
            unconfirmed_.erase(pattern->text);
        }
        return does;
    };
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

std::uint32_t System::valuate(const Outline& outline, bool is_dead) {
    std::ranges::fill(bits_, 0);
    const auto set = [&](std::uint32_t atom) { bits_[atom / 64] |= std::uint64_t{1} << atom % 64; };
    for (const KindNumber kind : outline.matches) {
        std::ranges::for_each(atoms_of_kind_[kind], set);
    }
    for (const Outline::Arc arc : outline.arcs.first(atoms_read_steps_ ? outline.arcs.size() : 0)) {
        std::ranges::for_each(atoms_of_kind_[arc.kind], set);
    }
    for (const std::uint32_t atom : atoms_of_states_) {
        const auto* error = std::get_if<NamedError>(&plan_.atoms[atom]);
        if (error != nullptr ? std::ranges::count(outline.errors, error->name) != 0
                             : has_mark(outline, is_dead, std::get<Mark>(plan_.atoms[atom]))) {
            set(atom);
        }
    }
    return valuations_.insert(bits_).first;
}

}  // namespace graft::temporal

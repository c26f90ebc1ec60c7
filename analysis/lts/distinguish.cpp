// Two blocks were parted in some round because one had a step that the other lacked. The formula says that there is
// such a step, to a state that differs from each target of the other block, and those were parted earlier. So that
// formulas can be shared, each holds on the whole of the one block, as it was then, and nowhere on the other.
#include <map>
#include <unordered_map>

#include "analysis/lts/quotient.hpp"
#include "analysis/lts/refine/signature_rounds.hpp"

namespace graft::lts {
namespace {

class Distinguisher {
public:
    using Kind = ModalFormula::Kind;

    Distinguisher(const Lts& lts, Kind modality, Budget& budget)
        : lts_(lts),
          modality_(modality),
          silent_(modality == Kind::until ? tau : none),
          budget_(budget),
          rounds_(lts, silent_, budget) {}

    /// Holds in `state` and in none of `others`.
    ModalFormula formula(StateNumber state, const std::vector<StateNumber>& others) && {
        const auto is_alike = [&](StateNumber other) { return rounds_.blocks()[other] == rounds_.blocks()[state]; };
        while (std::ranges::any_of(others, is_alike) && rounds_.refine()) {
        }
        std::vector<Task> tasks;
        tasks.reserve(others.size());
        for (const StateNumber other : others) {
            tasks.push_back(task(state, other));
        }
        for (std::vector<Task> stack = tasks; !stack.empty();) {
            budget_.tick();
            work_on_last(stack);
        }
        formula_.parts.resize(conjunction(tasks) + 1);
        return std::move(formula_);
    }

private:
    /// A formula is wanted that holds in `yes` and not in `no`.
    struct Task {
        StateNumber yes;
        StateNumber no;
        std::uint32_t round;
        std::uint64_t key;  ///< Their blocks after that round.
    };
    struct Plan {
        bool is_negation = false;  ///< Of the one task in `after`.
        LabelNumber label = tau;
        std::vector<Task> before;
        std::vector<Task> after;
    };
    /// A target for each label and block.
    using Signature = std::map<std::pair<LabelNumber, BlockNumber>, StateNumber>;

    [[nodiscard]] BlockNumber block(StateNumber state, std::uint32_t round) const {
        return rounds_.ancestor(rounds_.blocks()[state], round);
    }

    [[nodiscard]] Task task(StateNumber yes, StateNumber no) const {
        const std::uint32_t round = rounds_.parting_round(rounds_.blocks()[yes], rounds_.blocks()[no]);
        return {yes, no, round, pair_of(block(yes, round), block(no, round))};
    }

    [[nodiscard]] Signature signature(StateNumber state, std::uint32_t round) const {
        const BlockNumber own = block(state, round);
        for (std::span<const Move> moves = lts_.from(state, silent_); !moves.empty();) {
            if (block(moves.front().target, round) == own) {
                state = moves.front().target;
                moves = lts_.from(state, silent_);
            } else {
                moves = moves.subspan(1);
            }
        }
        Signature steps;
        for (const Move& move : lts_.from(state)) {
            const BlockNumber earlier = block(move.target, round - 1);
            const bool was_inert = move.label == silent_ && earlier == block(state, round - 1);
            steps.try_emplace({move.label, was_inert ? block(move.target, round) : earlier}, move.target);
        }
        return steps;
    }

    [[nodiscard]] Plan plan(const Task& goal) const {
        const Signature own = signature(goal.yes, goal.round);
        const Signature other = signature(goal.no, goal.round);
        std::map<LabelNumber, std::vector<StateNumber>> answers;
        for (const auto& [step, target] : other) {
            answers[step.first].push_back(target);
        }
        const Signature::value_type* best = nullptr;
        const std::pair to_other{silent_, block(goal.no, goal.round)};
        for (const auto& entry : own) {
            if (entry.first != to_other && !other.contains(entry.first) &&
                (best == nullptr || answers[entry.first.first].size() < answers[best->first.first].size())) {
                best = &entry;
            }
        }
        // What `yes` can do, so can a block with a silent step to it.
        if (best == nullptr || other.contains({silent_, block(goal.yes, goal.round)})) {
            return {.is_negation = true, .after = {task(goal.no, goal.yes)}};
        }
        Plan plan{.label = best->first.first};
        for (const StateNumber exit : answers[silent_]) {
            plan.before.push_back(task(goal.yes, exit));
        }
        answers[silent_].push_back(goal.no);
        for (const StateNumber answer : answers[plan.label]) {
            plan.after.push_back(task(best->second, answer));
        }
        return plan;
    }

    /// Finishes the last task, or puts those that it needs after it.
    void work_on_last(std::vector<Task>& stack) {
        const Task goal = stack.back();
        if (solved_.contains(goal.key)) {
            stack.pop_back();
            return;
        }
        const Plan steps = plan(goal);
        const std::size_t height = stack.size();
        for (const std::vector<Task>* tasks : {&steps.before, &steps.after}) {
            std::ranges::copy_if(*tasks, std::back_inserter(stack),
                                 [&](const Task& needed) { return !solved_.contains(needed.key); });
        }
        if (stack.size() == height) {
            solved_[goal.key] = carry_out(steps);
        }
    }

    std::uint32_t carry_out(const Plan& plan) {
        if (plan.is_negation) {
            return part(Kind::negation, none, {conjunction(plan.after)});
        }
        if (plan.label == divergence_label(lts_)) {
            return part(Kind::diverges, none, {conjunction(plan.before)});
        }
        if (modality_ == Kind::until) {
            return part(modality_, plan.label, {conjunction(plan.before), conjunction(plan.after)});
        }
        return part(modality_, plan.label, {conjunction(plan.after)});
    }

    std::uint32_t conjunction(const std::vector<Task>& tasks) {
        std::vector<std::uint32_t> operands(tasks.size());
        std::ranges::transform(tasks, operands.begin(), [&](const Task& done) { return solved_.at(done.key); });
        make_set(operands);
        return operands.size() == 1 ? operands.front() : part(Kind::all, none, operands);
    }

    std::uint32_t part(Kind kind, LabelNumber label, const std::vector<std::uint32_t>& operands) {
        std::vector<std::uint32_t> content = operands;
        content.insert(content.end(), {static_cast<std::uint32_t>(kind), label});
        const auto [number, is_new] = contents_.insert(content);
        if (is_new) {
            formula_.parts.push_back({kind, label == none ? "" : lts_.labels[label], operands});
        }
        return number;
    }

    const Lts& lts_;
    Kind modality_;
    LabelNumber silent_;
    Budget& budget_;
    SignatureRounds rounds_;
    std::unordered_map<std::uint64_t, std::uint32_t> solved_;
    SequenceTable<std::uint32_t> contents_;
    ModalFormula formula_;
};

}  // namespace

Witness distinguishing_formula(const Lts& minimal, const Sides& sides, ModalFormula::Kind modality, Budget& budget) {
    const bool left_has_more = !std::ranges::includes(sides.initial[1], sides.initial[0]);
    const std::vector<StateNumber>& own = sides.initial[left_has_more ? 0 : 1];
    const std::vector<StateNumber>& others = sides.initial[left_has_more ? 1 : 0];
    const auto is_unmatched = [&](StateNumber state) { return !std::ranges::binary_search(others, state); };
    Witness witness{Witness::Kind::formula, left_has_more ? Side::left : Side::right};
    witness.formula =
        Distinguisher(minimal, modality, budget).formula(*std::ranges::find_if(own, is_unmatched), others);

    std::vector<ModalFormula::Part>& parts = witness.formula.parts;
    if (own.size() == 1 && others.size() == 1 && parts.back().kind == ModalFormula::Kind::negation) {
        parts.resize(parts.back().operands.front() + 1);
        witness.side = Side::right;
    }
    return witness;
}

}  // namespace graft::lts

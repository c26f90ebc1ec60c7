// Any of the games may be infinite, and the answer to one often settles others. So they take turns, with budgets that
// double. Each is played twice over: as it is defined, which is quickest to find a difference, and with shortcuts,
// which can prove what is infinite.

#include "semantics/pi/decide.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "analysis/game/solver.hpp"
#include "semantics/pi/front_end.hpp"
#include "semantics/pi/start_graph.hpp"

namespace graft::pi {
namespace {

constexpr game::Work first_budget = 500;
/// Beyond this budget, shortcuts have failed for long enough to get a smaller share.
constexpr game::Work full_share_budget = 16'000;
constexpr game::Work smaller_share = 8;

/// An early yes for the finest, or a no for the coarsest, settles most.
int turn_of(const std::optional<Equivalence>& equivalence) {
    if (!equivalence || *equivalence == Equivalence{false, Equivalence::Input::late, true}) {
        return 0;
    }
    if (equivalence->input == Equivalence::Input::ground) {
        return equivalence->is_weak ? 1 : 2;
    }
    return 3 + (equivalence->is_weak ? 4 : 0) + (equivalence->is_congruence ? 0 : 1) +
           (equivalence->input == Equivalence::Input::late ? 0 : 2);
}

class Tournament {
public:
    Tournament(const Program& program, const TestRequest& request)
        : request_(request), start_(game_graph(program)), resources_{request.threads, request.limits} {
        if (!request.limits.max_states) {
            resources_.most_work_at_once = work_left_ = default_state_limit;
        }
        for (const Equivalence& equivalence : request.equivalences) {
            contests_.emplace_back().answer = {equivalence.name(), equivalence};
        }
        if (request.game) {
            contests_.emplace_back().answer = {request.game->name()};
        }
    }

    TestResult play() {
        std::vector<Contest*> open;
        for (Contest& contest : contests_) {
            contest.searches[1].is_over = !request_.takes_shortcuts || !contest.answer.equivalence;
            open.push_back(&contest);
        }
        std::ranges::stable_sort(open, {}, [](const Contest* contest) { return turn_of(contest->answer.equivalence); });
        for (game::Work budget = first_budget; !open.empty(); budget = std::min(budget, UINT64_MAX / 2) * 2) {
            for (Contest* contest : open) {
                take_turn(*contest, 0, share_of(*contest, budget));
            }
            for (Contest* contest : open) {
                const game::Work share = share_of(*contest, budget);
                take_turn(*contest, 1, std::max(std::min(share, full_share_budget), share / smaller_share));
            }
            std::erase_if(open, [](const Contest* contest) { return contest->is_over(); });
        }
        TestResult result;
        for (Contest& contest : contests_) {
            result.answers.push_back(std::move(contest.answer));
        }
        return result;
    }

private:
    struct Search {
        std::unique_ptr<game::Solver> solver;
        bool is_over = false;
    };
    struct Contest {
        Answer answer;
        std::array<Search, 2> searches;  ///< The second takes shortcuts.

        [[nodiscard]] bool is_over() const { return searches[0].is_over && searches[1].is_over; }
        void end(StopReason stop) {
            answer.stop = stop;
            searches = {Search{.is_over = true}, Search{.is_over = true}};
        }
    };

    static bool implies(const Contest& finer, const Contest& coarser) {
        return &finer != &coarser && finer.answer.equivalence->implies(*coarser.answer.equivalence);
    }

    /// A game that a finer one may yet settle gets less.
    [[nodiscard]] game::Work share_of(const Contest& contest, game::Work budget) const {
        const auto may_settle = [&](const Contest& other) { return !other.is_over() && implies(other, contest); };
        return std::ranges::any_of(contests_, may_settle) ? std::max(first_budget, budget / 4) : budget;
    }

    [[nodiscard]] Machine compile(const Answer& answer, bool with_shortcuts) const {
        std::vector<SourceFile> roots;
        if (answer.equivalence) {
            for (const std::string& module : answer.equivalence->modules(with_shortcuts)) {
                roots.push_back(library().source(module));
            }
        } else {
            roots = {request_.game.value()};
        }
        Grammar grammar = read_rules(roots, request_.assignments);
        if (!is_game_grammar(grammar)) {
            refuse_file(answer.name,
                        "an equivalence must import pi.game; 'graft semantics show pi.game.late' prints one");
        }
        grammar.start = start_;
        return Machine(std::move(grammar), request_.optimisations);
    }

    void take_turn(Contest& contest, std::size_t index, game::Work budget) {
        Search& search = contest.searches.at(index);
        if (search.is_over) {
            return;
        }
        const game::Work before = search.solver ? search.solver->work() : 0;
        std::optional<game::Player> winner;
        const std::optional<StopReason> stop = engine::until_stopped([&] {
            if (!search.solver) {
                search.solver = std::make_unique<game::Solver>(compile(contest.answer, index == 1), resources_);
            }
            winner =
                search.solver->solve(budget > before && budget - before > work_left_ ? before + work_left_ : budget);
        });
        if (search.solver) {
            work_left_ -= std::min(work_left_, search.solver->work() - before);
            const std::uint64_t states = search.solver->arena().size();
            contest.answer.states = winner ? states : std::max(contest.answer.states, states);
        }

        if (winner) {
            conclude(contest, *search.solver, *winner == game::Player::defender, index == 1);
        } else if (stop == StopReason::max_states || stop == StopReason::max_depth) {
            contest.answer.stop = *stop;
            search = {.is_over = true};
        } else if (stop) {
            end_all(*stop);
        }
        if (work_left_ == 0) {
            end_all(StopReason::max_states);
        }
    }

    void conclude(Contest& contest, game::Solver& solver, bool holds, bool took_shortcuts) {
        Answer& answer = contest.answer;
        answer.holds = holds;
        answer.took_shortcuts = holds && took_shortcuts;
        const Limits limits = engine::limits_since(request_.limits, resources_.start);
        if (!holds) {
            answer.strategy = winning_strategy(solver, limits);
        } else if (request_.wants_relation) {
            answer.relation = kept_relation(solver, limits);
        }
        contest.end(StopReason::complete);
        for (Contest& other : contests_) {
            if (!other.answer.holds && (holds ? implies(contest, other) : implies(other, contest))) {
                other.answer = {other.answer.name, other.answer.equivalence, holds, answer.name};
                other.end(StopReason::complete);
            }
        }
    }

    void end_all(StopReason stop) {
        for (Contest& contest : contests_) {
            if (!contest.is_over()) {
                contest.end(stop);
            }
        }
    }

    const TestRequest& request_;
    HostGraph start_;
    game::Resources resources_;
    game::Work work_left_ = UINT64_MAX;
    std::vector<Contest> contests_;
};

}  // namespace

Verdict TestResult::verdict() const {
    const auto any_is = [&](std::optional<bool> holds) {
        return std::ranges::any_of(answers, [&](const Answer& answer) { return answer.holds == holds; });
    };
    if (any_is(false)) {
        return Verdict::finding;
    }
    return any_is(std::nullopt) ? Verdict::unknown : Verdict::clean;
}

TestResult decide(const Program& program, const TestRequest& request) {
    return Tournament(program, request).play();
}

}  // namespace graft::pi

#include "analysis/structure/cube_solver.hpp"

#include <cadical.hpp>
#include <exception>
#include <utility>

namespace graft::structure {

/// CaDiCaL, with a record of all its clauses.
class CubeSolver::Sat final : CaDiCaL::Learner, CaDiCaL::Terminator {
public:
    explicit Sat(const Tick& tick) : tick_(tick) {
        // Without inprocessing, all that the solver derives is a clause that it reports as learnt.
        solver.configure("plain");
        solver.set("quiet", 1);
        solver.set("phase", 0);
        solver.set("lucky", 0);
        solver.connect_learner(this);
        solver.connect_terminator(this);
    }

    bool is_satisfiable() {
        constexpr int satisfiable = 10;
        const int result = solver.solve();
        if (interruption_) {
            std::rethrow_exception(interruption_);
        }
        return result == satisfiable;
    }

    CaDiCaL::Solver solver;
    std::vector<ProofStep> steps;

private:
    static constexpr std::size_t work_per_conflict = 5000;

    bool learning(int /*size*/) override {
        steps.emplace_back();
        ++conflicts_;
        return true;
    }
    void learn(int literal) override {
        if (literal != 0) {
            steps.back().clause.push_back(literal);
        }
    }
    /// No exception may pass through the solver.
    bool terminate() override {
        try {
            tick_(work_per_conflict * std::exchange(conflicts_, 0));
        } catch (...) {
            interruption_ = std::current_exception();
        }
        return interruption_ != nullptr;
    }

    const Tick& tick_;
    std::size_t conflicts_ = 0;
    std::exception_ptr interruption_;
};

CubeSolver::CubeSolver(const CounterSystem& system, Tick tick)
    : system_(system), tick_(std::move(tick)), sat_(std::make_unique<Sat>(tick_)), variables_(system.initial.size()) {}

CubeSolver::~CubeSolver() = default;

void CubeSolver::add(Clause clause) {
    for (const int literal : clause) {
        sat_->solver.add(literal);
    }
    sat_->solver.add(0);
    sat_->steps.push_back({std::move(clause), true});
}

int CubeSolver::literal_of(const Bound& bound) {
    const Bound lower = bound.is_upper ? !bound : bound;
    std::map<std::int64_t, int>& ladder = variables_[bound.counter];
    const auto [entry, is_new] = ladder.emplace(lower.value, static_cast<int>(bounds_.size()));
    const int variable = entry->second;
    if (is_new) {
        bounds_.push_back(lower);
        sat_->solver.reserve(variable);
        if (entry != ladder.begin()) {
            add({-variable, std::prev(entry)->second});
        }
        if (std::next(entry) != ladder.end()) {
            add({-std::next(entry)->second, variable});
        }
        const Interval& domain = system_.domains[bound.counter];
        if (lower.follows_from(domain) || lower.contradicts(domain)) {
            add({lower.follows_from(domain) ? variable : -variable});
        }
    }
    return bound.is_upper ? -variable : variable;
}

void CubeSolver::exclude(const Cube& cube) {
    Clause clause;
    for (const Bound& bound : cube) {
        clause.push_back(literal_of(!bound));
    }
    add(to_satisfy_.emplace_back(std::move(clause)));
}

void CubeSolver::decide(const Bound& bound) {
    to_satisfy_.push_back({literal_of(bound), literal_of(!bound)});
}

std::optional<Cube> CubeSolver::solve() {
    tick_(100 * bounds_.size());
    if (!sat_->is_satisfiable()) {
        return std::nullopt;
    }
    std::vector<int> model(bounds_.size());
    for (int variable = 1; variable < std::ssize(model); ++variable) {
        model[variable] = sat_->solver.val(variable) > 0 ? variable : -variable;
    }
    const auto holds = [&](int literal) { return model[std::abs(literal)] == literal; };
    std::vector<bool> is_chosen(bounds_.size());
    Cube cube;
    // The clauses that leave no choice go first, since their literals may satisfy the others too.
    for (const bool only_forced : {true, false}) {
        for (const Clause& clause : to_satisfy_) {
            tick_(clause.size());
            if ((!only_forced || std::ranges::count_if(clause, holds) == 1) &&
                std::ranges::none_of(clause,
                                     [&](int literal) { return holds(literal) && is_chosen[std::abs(literal)]; })) {
                const int literal = *std::ranges::find_if(clause, holds);
                is_chosen[std::abs(literal)] = true;
                cube.push_back(literal > 0 ? bounds_[literal] : !bounds_[-literal]);
            }
        }
    }
    return cube;
}

bool CubeSolver::has_valid_proof() const {
    return is_refutation(sat_->steps, static_cast<int>(bounds_.size()), tick_);
}

}  // namespace graft::structure

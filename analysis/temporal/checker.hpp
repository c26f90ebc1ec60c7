#pragma once

#include "analysis/temporal/product/lasso.hpp"

namespace graft::temporal {

struct Answer {
    bool holds = false;
    std::optional<Lasso> path;  ///< That shows it.
};

/// Decides one property on a system that is still growing.
class Checker {
public:
    Checker() = default;
    Checker(const Checker&) = delete;
    Checker& operator=(const Checker&) = delete;
    virtual ~Checker() = default;

    /// Empty while the answer depends on states that have not been expanded. Without `is_thorough`, it does only the
    /// work that it will not have to do again. All initial states are expanded before it answers that a property holds.
    virtual std::optional<Answer> look(bool is_thorough) = 0;
    [[nodiscard]] virtual std::uint64_t product_states() const { return 0; }
};

/// Checks that an automaton accepts no fair path.
class LtlChecker : public Checker {
public:
    LtlChecker(const KripkeStructure& system, StateNumber initial_states, std::unique_ptr<Automaton> automaton,
               Watchdog& watchdog);

    std::optional<Answer> look(bool is_thorough) override;
    [[nodiscard]] std::uint64_t product_states() const override { return expanded_; }

    /// Searches depth first, for as long as `expand` agrees to add the states that it meets to the system.
    void probe(const std::function<bool(StateNumber)>& expand);

private:
    bool is_violation(Node node);
    /// Takes in the newly expanded states. False if the automaton reaches a violation.
    bool spread();

    Product product_;
    std::vector<Node> initial_;
    NodeSet reached_;
    std::vector<Node> waiting_;  ///< Reached, but their states are not expanded.
    std::vector<Node> cycling_;  ///< Those that may lie on an accepting cycle.
    std::size_t cycling_examined_ = 0;
    std::uint64_t expanded_ = 0;
    NodeSet probed_;
    std::vector<Node> probe_stack_;
};

/// The arguments must outlive the checker.
std::unique_ptr<Checker> ctl_checker(const KripkeStructure& system, StateNumber initial_states, const Formula& formula,
                                     const Plan& plan, Watchdog& watchdog);

}  // namespace graft::temporal

#pragma once

#include "analysis/debug/partial_match.hpp"
#include "analysis/debug/session.hpp"

namespace graft {

/// Why a rule does or does not apply in one state.
struct Explanation {
    enum class Cause : std::uint8_t {
        none,         ///< It applies.
        no_match,     ///< Not even with the arguments that the control program gives it.
        priority,     ///< One with a higher priority applies.
        control,      ///< The control program does not call it here.
        unfinished,   ///< The recipe or atomic block around it cannot finish.
        removed,      ///< The state that it leads to is not part of the state space.
        error_state,  ///< An error ends the branch here.
        not_stuck,    ///< It is an error rule for stuck states only.
    };
    /// One rule, as far as it matches.
    struct Attempt {
        std::string call;  ///< The rule, with any arguments.
        Place place;
        std::vector<std::string> after;  ///< The single rules that lead to it from the state.
        PartialMatch match;
    };

    std::string subject;
    Cause cause = Cause::none;
    std::string verdict;        ///< In sentences.
    std::vector<Offer> offers;  ///< Those that apply it.
    std::vector<Attempt> attempts;
};

/// Explains the session's current state, and leaves it there. See `debug::Question` for what can be asked.
Explanation explain(Session& session, const std::string& subject, const std::vector<std::string>& assignments = {});

}  // namespace graft

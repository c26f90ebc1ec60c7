#pragma once

#include "engine/control/automaton.hpp"
#include "engine/match/rewriter.hpp"
#include "engine/match/terms.hpp"

namespace graft::engine {

/// Where the control program stands: a position, the calls that led into its procedure, and all their variables.
class ControlState {
public:
    /// Everything but the stack.
    struct Summary {
        PositionId position = 0;
        std::uint32_t calls = 0;
        std::uint32_t call_transience = 0;
        std::uint32_t recipes = 0;
        std::uint32_t checked_calls = 0;  ///< Of confluent procedures.
        std::uint32_t trusted_calls = 0;
    };

    explicit ControlState(const Automaton& automaton) : automaton_(&automaton) {}

    /// To the start of a main program, with no variable bound.
    void reset(PositionId position);
    void restore(const Summary& summary, std::span<const Word> stack) {
        summary_ = summary;
        stack_.assign(stack.begin(), stack.end());
    }

    [[nodiscard]] const Summary& summary() const { return summary_; }
    /// Per call, the caller's variables and then the site; last, the current procedure's variables.
    [[nodiscard]] std::span<const Word> stack() const { return stack_; }
    [[nodiscard]] const Location& location() const { return automaton_->locations[summary_.position]; }
    [[nodiscard]] std::span<const Word> variables() const { return stack().last(location().variables); }
    /// How many atomic blocks and recipes are unfinished.
    [[nodiscard]] std::uint32_t transience() const { return summary_.call_transience + location().transience; }
    [[nodiscard]] bool is_in_recipe() const { return summary_.recipes != 0; }
    [[nodiscard]] Confluence confluence() const {
        return summary_.trusted_calls != 0
                   ? Confluence::trusted
                   : std::max(location().confluence,
                              summary_.checked_calls != 0 ? Confluence::checked : Confluence::none);
    }
    /// The `out` arguments of the outermost recipe, if the last move left it.
    [[nodiscard]] std::span<const Word> recipe_results() const { return recipe_results_; }

    /// Becomes what `source` is after a step whose event the rewriter has just applied.
    void advance(const ControlState& source, const ControlStep& step, const RuleCode& rule, const Word* top_record,
                 const Rewriter& rewriter, Evaluator& evaluator) {
        if (source.stack_.empty() && step.frames.size() == 1) {
            summary_ = {.position = step.target};
            stack_.clear();
        } else {
            advance_stack(source, step, rule, top_record, rewriter, evaluator);
        }
    }
    void take_verdict(bool success) {
        summary_.position = success ? location().on_success : location().on_failure;
        leave_finished_procedures();
    }

    // For rebuilding a state, outermost procedure first.
    void clear() {
        summary_ = {};
        stack_.clear();
    }
    std::span<Word> push_variables(std::uint32_t count) {
        stack_.resize(stack_.size() + count, nothing);
        return std::span(stack_).last(count);
    }
    void push_call(SiteId id, std::uint32_t count = 1);
    void set_position(PositionId position) { summary_.position = position; }

private:
    void advance_stack(const ControlState& source, const ControlStep& step, const RuleCode& rule,
                       const Word* top_record, const Rewriter& rewriter, Evaluator& evaluator);
    void leave_finished_procedures();

    const Automaton* automaton_;
    Summary summary_;
    std::vector<Word> stack_;
    std::vector<Word> recipe_results_;
};

// Calls on the stack. Their word is no node, so whatever maps the stack's nodes leaves it alone. Calls from one site
// with no variables between them share a word, so such a recursion costs nothing for its depth.
constexpr unsigned site_width = 20;
constexpr std::uint32_t most_calls_per_word = (1U << (tag_shift - site_width)) - 1;

constexpr Word site_word(SiteId site, std::uint32_t count = 1) {
    return make_word(Tag::label, Word{count - 1} << site_width | site);
}
constexpr bool is_call(Word word) {
    return tag_of(word) == Tag::label;
}
constexpr SiteId site_in(Word word) {
    return static_cast<SiteId>(word & ((Word{1} << site_width) - 1));
}
constexpr std::uint32_t calls_in(Word word) {
    return static_cast<std::uint32_t>(payload_of(word) >> site_width) + 1;
}

}  // namespace graft::engine

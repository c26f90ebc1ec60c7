#include "engine/control/control_state.hpp"

namespace graft::engine {

void ControlState::reset(PositionId position) {
    summary_ = {.position = position};
    stack_.assign(location().variables, nothing);
}

void ControlState::push_call(SiteId id) {
    const CallSite& site = automaton_->sites[id];
    stack_.push_back(site_word(id));
    ++summary_.calls;
    summary_.call_transience += site.transience;
    summary_.recipes += site.is_recipe ? 1 : 0;
    summary_.checked_calls += site.confluence == Confluence::checked ? 1 : 0;
    summary_.trusted_calls += site.confluence == Confluence::trusted ? 1 : 0;
}

void ControlState::advance_stack(const ControlState& source, const ControlStep& step, const RuleCode& rule,
                                 const Word* top_record, const Rewriter& rewriter, Evaluator& evaluator) {
    const std::span<const Word> variables = source.variables();
    evaluator.load(variables);
    restore(source.summary_, source.stack().first(source.stack_.size() - variables.size()));
    for (const ControlStep::Frame& frame : step.frames) {
        const std::span<Word> slots = push_variables(frame.variables);
        for (const auto& [variable, is_parameter, from] : frame.assignments) {
            slots[variable] =
                is_parameter ? rewriter.operand(top_record, rule.parameters[from]) : evaluator.value(from);
        }
        if (frame.site) {
            push_call(*frame.site);
        }
    }
    if (rule.removes_nodes) {
        for (Word& word : stack_) {
            word = rewriter.survivor(word);
        }
    }
    summary_.position = step.target;
    leave_finished_procedures();
}

void ControlState::leave_finished_procedures() {
    while (summary_.calls != 0 && location().status == Status::final) {
        const std::size_t callee = stack_.size() - location().variables;
        const CallSite& site = automaton_->sites[payload_of(stack_[callee - 1])];
        const std::size_t caller = callee - 1 - site.caller_variables;
        const bool leaves_recipes = site.is_recipe && summary_.recipes == 1;
        if (leaves_recipes) {
            recipe_results_.clear();
        }
        for (const auto& [from, to] : site.results) {
            if (to) {
                stack_[caller + *to] = stack_[callee + from];
            }
            if (leaves_recipes) {
                recipe_results_.push_back(stack_[callee + from]);
            }
        }
        stack_.resize(callee - 1);
        summary_.position = site.resume;
        --summary_.calls;
        summary_.call_transience -= site.transience;
        summary_.recipes -= site.is_recipe ? 1 : 0;
        summary_.checked_calls -= site.confluence == Confluence::checked ? 1 : 0;
        summary_.trusted_calls -= site.confluence == Confluence::trusted ? 1 : 0;
    }
}

}  // namespace graft::engine

#include "engine/control/control_state.hpp"

#include <cassert>

namespace graft::engine {

void ControlState::reset(PositionId position) {
    summary_ = {.position = position};
    stack_.assign(location().variables, nothing);
}

void ControlState::push_call(SiteId id, std::uint32_t count) {
    assert(id == site_in(id) && count <= most_calls_per_word);
    const CallSite& site = automaton_->sites[id];
    if (site.caller_variables == 0 && !stack_.empty() && site_in(stack_.back()) == id &&
        calls_in(stack_.back()) + count <= most_calls_per_word) {
        assert(is_call(stack_.back()));
        stack_.back() = site_word(id, calls_in(stack_.back()) + count);
    } else {
        stack_.push_back(site_word(id, count));
    }
    summary_.calls += count;
    summary_.call_transience += count * site.transience;
    summary_.recipes += site.is_recipe ? count : 0;
    summary_.checked_calls += site.confluence == Confluence::checked ? count : 0;
    summary_.trusted_calls += site.confluence == Confluence::trusted ? count : 0;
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
        const Word call = stack_[callee - 1];
        const CallSite& site = automaton_->sites[site_in(call)];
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
        if (calls_in(call) > 1) {
            stack_.push_back(site_word(site_in(call), calls_in(call) - 1));
        }
        summary_.position = site.resume;
        --summary_.calls;
        summary_.call_transience -= site.transience;
        summary_.recipes -= site.is_recipe ? 1 : 0;
        summary_.checked_calls -= site.confluence == Confluence::checked ? 1 : 0;
        summary_.trusted_calls -= site.confluence == Confluence::trusted ? 1 : 0;
    }
}

}  // namespace graft::engine

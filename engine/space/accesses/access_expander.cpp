// A stepper remembers parts of recipes, and searches isomorphic inner states once. Either would hide what a step reads.
// So recipes are followed here rule by rule, up to an epilogue.

#include "engine/space/accesses/access_expander.hpp"

#include "base/containers.hpp"
#include "engine/space/accesses/observations.hpp"
#include "engine/step/numbering.hpp"
#include "engine/step/stepper.hpp"

namespace graft::engine {
namespace {

/// Per attempt. They bound the call stack, and end the search of a recipe that goes round in circles.
constexpr std::size_t deepest_traced_recipe = 1000;
constexpr std::size_t most_traced_applications = 20'000;
/// What keeps a recipe from succeeding nearly always shows in its first few rules.
constexpr std::size_t deepest_blocker = 6;

class AccessExpander final : public Expander, private SuccessorSink {
public:
    AccessExpander(const Machine& machine, const Preserved& preserved, const Watchdog& watchdog)
        : plans_(machine.program(), preserved),
          needs_owners_(preserved.fairness.covers_owners),
          stepper_(plans_.program, watchdog, nullptr),
          workspace_(stepper_.workspace()),
          graph_(workspace_.graph),
          epilogues_(workspace_, nullptr),
          log_(workspace_, plans_.limits_incoming),
          facts_(graph_),
          search_(workspace_, log_, facts_),
          observations_(plans_, search_, graph_, facts_),
          home_(stepper_.control()) {}

    void add_initial_states(Expansions& out) override {
        out_ = &out;
        log_.listen(false);
        stepper_.find_initial_states(*this, {});
    }

    void expand(std::string_view key, Extent extent, Expansions& out) override {
        out_ = &out;
        first_step_ = out.steps.size();
        accesses_ = std::make_shared<Accesses>();
        has_stopped_ = false;
        level_ = 0;
        stops_at_promise_ = extent == Extent::reduced;
        log_.listen(false);
        stepper_.load(key);
        workspace_.events.release({});
        require_well_typed();
        number_new_nodes(workspace_, stepper_.control());
        workspace_.was_well_typed = true;
        if (graph_.node_bound() >= StatePart::no_node || workspace_.has_tree_key()) {
            throw Untraceable("the graph is too large");
        }
        log_.start_state();
        facts_.start_state();
        log_.listen(true);
        if (observations_.observe()) {
            attempt_steps();
        }
        observations_.move_attempts_to(accesses_->attempts);
        facts_.finish_state(*accesses_);
        // To unblock a step of a higher priority is to disable those of this one.
        if (level_ > 1) {
            accesses_->true_facts = 0;
        }
        std::ranges::for_each(accesses_->attempts, [&](Accesses::Attempt& attempt) { complete(attempt); });
        out.accesses.push_back(std::move(accesses_));
        out.states.push_back({.steps_end = out.steps.size(), .is_expanded = true, .is_reduced = has_stopped_});
    }

    bool note_conflicts(std::string_view key, const std::vector<StatePart>& parts) override {
        log_.listen(false);
        stepper_.load(key);
        return facts_.learn(parts);
    }

    [[nodiscard]] PhaseTimes times() const override { return {}; }

private:
    /// What comes of the runs from one place in a recipe.
    struct Runs {
        std::uint32_t lowest_transience = TransactionSearch::never;  ///< The fewest open atomic blocks and recipes.
        FactSet blockers = 0;  ///< Unless there are none, their context has been appended to the attempt's.
    };

    bool accept(const Successor& initial) override {
        out_->add_step({}, initial.key);
        return true;
    }

    void require_well_typed() const {
        if (!plans_.program.type_constraints.empty() && workspace_.find_type_violation()) {
            throw Untraceable("a graph breaks its type graph");
        }
    }

    /// The control positions whose steps are tried one after the other, until one has some.
    std::vector<ControlState> priorities() {
        // A recipe that ends in a loop leaves the control program inside it, with no step left to take there.
        home_ = stepper_.control();
        for (log_.listen(false); home_.is_in_recipe() && home_.location().status == Status::trial;) {
            if (home_.location().on_success != home_.location().on_failure) {
                workspace_.match(home_, {.first_only = true});
            }
            if (workspace_.events.size() != 0) {
                throw Untraceable("a recipe ends where it could go on");
            }
            home_.take_verdict(false);
        }
        log_.listen(true);
        std::vector<ControlState> levels;
        for (ControlState level = home_; level.location().status == Status::trial; level.take_verdict(false)) {
            if (level.summary().calls != 0 || !plans_.steps[level.summary().position] ||
                plans_.program.automaton->locations[level.location().on_success].status == Status::trial) {
                throw Untraceable("the control program is more than a choice of steps, with or without priorities");
            }
            levels.push_back(level);
        }
        return levels;
    }

    void attempt_steps() {
        levels_ = priorities();
        TypeSet types(plans_.program.layout.type_count);
        for (const ControlState& level : levels_) {
            types |= plans_.steps[level.summary().position]->agent_types;
        }
        for (const NodeId agent : search_.agents(types, true)) {
            accesses_->attempts.push_back({.agent = {0, agent}, .blockers = facts_.empty() ? 0 : FactTable::always});
        }
        for (level_ = 0; level_ < levels_.size() && out_->steps.size() == first_step_; ++level_) {
            for (Accesses::Attempt& attempt : accesses_->attempts) {
                attempt_level(attempt);
                if (stops_at_promise_ && attempt.is_promised && !attempt.is_visible) {
                    has_stopped_ = true;
                    return;
                }
            }
        }
    }

    void attempt_level(Accesses::Attempt& attempt) {
        const ControlState& level = levels_[level_];
        attempt_ = &attempt;
        facts_.turn_to(static_cast<std::size_t>(&attempt - accesses_->attempts.data()));
        attempt.first_step = static_cast<std::uint32_t>(out_->steps.size() - first_step_);
        applications_ = 0;
        start_ = graph_.mark();
        if (const AgentPlan::Calls* const calls = search_.prepare(*plans_.steps[level.summary().position],
                                                                  attempt.agent.node, level.location().variables)) {
            attempt.blockers &= try_events(calls->plan, level, 0, calls).blockers;
        }
        log_.take_reads(attempt.reads);
    }

    /// Follows the events of the plan, which is that of the control position. Outside a recipe, `calls` names them.
    /// A fact blocks them all if it leaves no event, or if the events stay as they are and it blocks each.
    Runs try_events(Address plan, const ControlState& control, std::size_t depth,
                    const AgentPlan::Calls* calls = nullptr) {
        EventStack& events = workspace_.events;
        std::vector<StatePart>& context = attempt_->context;
        const EventStack::Mark mark = events.mark();
        const std::size_t first_read = attempt_->reads.size();
        search_.find(plan, attempt_->reads);
        const bool has_events = events.size() != mark.events;
        if (calls != nullptr) {
            calls->renumber(events.from(mark.events));
        }
        const bool seeks_blockers = attempt_->blockers != 0 && depth < deepest_blocker;
        const FactSet of_plan = seeks_blockers ? search_.find_blockers(plan, context) : 0;
        const std::size_t context_of_plan = context.size();
        const bool relies_on_reads = has_events ? seeks_blockers : attempt_->blockers != 0 && of_plan == 0;
        Runs runs{.blockers = relies_on_reads ? FactTable::always : 0};
        if (relies_on_reads) {
            add_context_since(first_read);
        }
        const bool needs_one = calls == nullptr && control.confluence() == Confluence::trusted;
        for (std::size_t index = mark.events; index < events.size(); ++index) {
            if (needs_one && runs.lowest_transience <= control.transience()) {
                runs.blockers = 0;
                break;
            }
            step_ = calls != nullptr ? &control.location().steps[events[index].call] : step_;
            const Runs later = take(events[index], control, depth);
            runs = {std::min(runs.lowest_transience, later.lowest_transience), runs.blockers & later.blockers};
        }
        events.release(mark);
        if ((runs.blockers & ~of_plan) == 0) {
            runs.blockers = 0;
            context.resize(context_of_plan);
        }
        runs.blockers |= of_plan;
        return runs;
    }

    void add_context_since(std::size_t first_read) {
        std::ranges::copy(std::span(attempt_->reads).subspan(first_read), std::back_inserter(attempt_->context));
    }

    Runs take(Event event, const ControlState& source, std::size_t depth) {
        workspace_.watchdog.tick();
        if (depth > deepest_traced_recipe || ++applications_ > most_traced_applications) {
            throw Untraceable("a recipe is too long");
        }
        const WorkGraph::Mark mark = graph_.mark();
        const std::optional<SiteId> outer_promise = promise_;
        follow_promise(source, source.location().steps[event.call]);
        ControlState target(*plans_.program.automaton);
        workspace_.apply(event, source, target);
        // The arguments of a procedure may call a function, which reads the graph.
        const std::size_t first_read = attempt_->reads.size();
        log_.take_reads(attempt_->reads);
        log_.add_merger_reads(mark, attempt_->reads);
        add_context_since(first_read);
        const Runs runs = follow(target, depth + 1);
        graph_.undo(mark);
        promise_ = outer_promise;
        return runs;
    }

    /// A step is promised if all its changes are made within one call of a procedure that is, or in its epilogue.
    void follow_promise(const ControlState& source, const ControlStep& step) {
        const auto is_promised_call = [&](Word word) { return is_call(word) && site_in(word) == promise_; };
        if (std::ranges::none_of(source.stack(), is_promised_call)) {
            promise_.reset();
        }
        const Grammar& grammar = plans_.program.grammar;
        for (std::size_t call = 0; call < step.procedures.size() && !promise_ && graph_.mark() == start_; ++call) {
            if (grammar.procedures[step.procedures[call] - grammar.rules.size()].is_promised_to_commute) {
                promise_ = step.frames[call].site;
            }
        }
    }

    Runs follow(const ControlState& arrival, std::size_t depth) {
        Runs runs{.blockers = FactTable::always};
        for (ControlState control = arrival; control.transience() != 0;) {
            runs.lowest_transience = std::min(runs.lowest_transience, control.transience());
            if (!control.is_in_recipe()) {
                throw Untraceable("the control program has an atomic block");
            }
            if (control.location().status != Status::trial) {
                return runs;
            }
            if (plans_.starts_epilogue[control.summary().position]) {
                run_epilogue(control);
                return {0};
            }
            workspace_.evaluator.load(control.variables());
            const Runs tried = try_events(control.location().plan, control, depth);
            const bool success = tried.lowest_transience <= control.transience();
            runs.lowest_transience = std::min(runs.lowest_transience, tried.lowest_transience);
            runs.blockers &= tried.blockers != 0 && success && has_untried_fallback(control) ? 0 : tried.blockers;
            control.take_verdict(success);
            if (control.transience() == 0) {
                end_step(arrival, control, start_);
                return {0};
            }
        }
        end_step(arrival, arrival, start_);
        return {0};
    }

    /// Whether the run would go on in another way if all events of this position were blocked.
    static bool has_untried_fallback(ControlState control) {
        if (control.location().on_failure == control.location().on_success) {
            return false;
        }
        control.take_verdict(false);
        return control.transience() == 0 || control.location().status == Status::trial;
    }

    /// By its author's promise an epilogue commutes with every step, so what it reads does not count. What it writes
    /// does, as that can enable others.
    void run_epilogue(const ControlState& control) {
        const WorkGraph::Mark mark = graph_.mark();
        writes_.clear();
        log_.add_edits(start_, false, writes_, attempt_->reads);
        log_.listen(false);
        // Where only one order is followed, the search can leave the graph at the end. Otherwise it must tell the way.
        TransactionSearch::Outcome outcome = epilogues_.run(control, true, {.may_stay = true});
        if (!epilogues_.has_stayed()) {
            outcome = epilogues_.run(control, true, {.with_routes = true});
        }
        log_.listen(true);
        const std::span<const TransactionSearch::End> ends = epilogues_.ends();
        if (ends.size() != 1 || outcome.diverges || ends.front().route->control.is_in_recipe()) {
            throw Untraceable("the merged steps do not have one end");
        }
        const Route& route = *ends.front().route;
        for (const SavedEvent& move : route.moves) {
            workspace_.rewriter.apply(*move.rule, move.records);
        }
        end_step(route.control, route.control, mark, true);
        graph_.undo(mark);
    }

    /// The key has the control state in which the last rule arrived. It is as good as `after`.
    void end_step(const ControlState& arrival, const ControlState& after, WorkGraph::Mark edits,
                  bool is_epilogue = false) {
        require_well_typed();
        if (workspace_.has_tree_key()) {
            throw Untraceable("the graph is too large");
        }
        if (!is_epilogue) {
            writes_.clear();
        }
        log_.take_reads(attempt_->reads);
        log_.add_edits(edits, is_epilogue, writes_, attempt_->reads);
        attempt_->signature += log_.last_places() + scatter(step_->rule);
        const bool keeps_control = after.summary().position == home_.summary().position && after.summary().calls == 0;
        if (!keeps_control) {
            writes_.push_back({.kind = StatePart::Kind::control});
        }
        sort_distinct(writes_);
        append(attempt_->writes, writes_);
        attempt_->is_visible = attempt_->is_visible || !keeps_control || is_visible();

        const std::string_view key = workspace_.canoniser.key(arrival, origins_);
        Accesses::Origins origins{.first = graph_.layout().group.empty() ? graph_.layout().fixed : 0};
        for (const NodeId node : std::span(origins_).subspan(origins.first)) {
            origins.nodes.push_back(log_.is_of_state(node) ? node : StatePart::no_node);
        }
        out_->add_step({.action = step_->action}, key);
        accesses_->origins.push_back(std::move(origins));
        attempt_->is_promised = ++attempt_->steps == 1 && promise_ && plans_.watches_only_conditions;
    }

    /// Of the step whose end the graph is at.
    bool is_visible() {
        const std::optional<VariableId> owner = plans_.program.grammar.rules[step_->rule].owner;
        if (needs_owners_ && owner && level_ != 0) {
            throw Untraceable("under fairness, the steps of a process have a lower priority than others");
        }
        if (plans_.is_observed[step_->action] || (needs_owners_ && !is_by_agent())) {
            return true;
        }
        // Any match of a higher priority counts, even one of a recipe that fails for now.
        for (std::size_t higher = 0; higher < level_; ++higher) {
            const ControlState& level = levels_[higher];
            if (search_.changes_matches(*plans_.steps[level.summary().position], level.location().variables,
                                        {0, accesses_->attempts, {}}, writes_, attempt_->reads)) {
                return true;
            }
        }
        return observations_.see_change(writes_, attempt_->reads);
    }

    [[nodiscard]] bool is_by_agent() const {
        const Rule& rule = plans_.program.grammar.rules[step_->rule];
        return rule.owner && rule.variables[*rule.owner].kind == Variable::Kind::node &&
               std::ranges::count(rule.top.variables, *rule.owner) != 0;
    }

    void complete(Accesses::Attempt& attempt) const {
        const NodeId agent = attempt.agent.node;
        if (agent != StatePart::no_node && agent >= graph_.layout().permanent) {
            attempt.context.push_back({agent, 0, StatePart::Kind::existence});
        }
        if (attempt.agent.observer == 0) {
            attempt.context.push_back({.kind = StatePart::Kind::control});
        }
        append(attempt.reads, attempt.context);
        attempt.context.resize(attempt.blockers != 0 ? attempt.context.size() : 0);
        sort_distinct(attempt.context);
        sort_distinct(attempt.reads);
        sort_distinct(attempt.writes);
        attempt.signature += scatter(attempt.agent.observer);
        for (const auto [node, label, kind] : attempt.reads) {
            const Word type = node == StatePart::no_node ? 0 : graph_.type(node);
            attempt.signature += scatter(type << 32U | Word{label} << 8U | static_cast<Word>(kind));
        }
    }

    AgentPlans plans_;
    bool needs_owners_;
    Stepper stepper_;
    Workspace& workspace_;
    WorkGraph& graph_;
    TransactionSearch epilogues_;
    AccessLog log_;
    FactTable facts_;
    AgentSearch search_;
    Observations observations_;

    // Of the state under way.
    Expansions* out_ = nullptr;
    std::size_t first_step_ = 0;
    std::shared_ptr<Accesses> accesses_;
    bool stops_at_promise_ = false;
    bool has_stopped_ = false;
    ControlState home_;
    std::vector<ControlState> levels_;
    std::size_t level_ = 0;  ///< In the end, how many have been tried.

    // Of the attempt under way.
    Accesses::Attempt* attempt_ = nullptr;
    const ControlStep* step_ = nullptr;
    WorkGraph::Mark start_ = 0;
    std::size_t applications_ = 0;
    std::optional<SiteId> promise_;  ///< The call that the last rule was applied in, if that is promised to commute.
    std::vector<StatePart> writes_;
    std::vector<NodeId> origins_;
};

}  // namespace

std::unique_ptr<Expander> access_expander(const Machine& machine, const Preserved& preserved,
                                          const Watchdog& watchdog) {
    return std::make_unique<AccessExpander>(machine, preserved, watchdog);
}

}  // namespace graft::engine

// A stepper remembers parts of recipes, and searches isomorphic inner states once. Either would hide what a step reads.
// So recipes are followed here rule by rule, up to an epilogue.

#include "engine/space/accesses/access_expander.hpp"

#include "base/containers.hpp"
#include "engine/space/accesses/access_log.hpp"
#include "engine/space/accesses/agent_plans.hpp"
#include "engine/space/accesses/failure_reasons.hpp"
#include "engine/step/numbering.hpp"
#include "engine/step/stepper.hpp"

namespace graft::engine {
namespace {

/// Per attempt. They bound the call stack, and end the search of a recipe that goes round in circles.
constexpr std::size_t deepest_traced_recipe = 1000;
constexpr std::size_t most_traced_applications = 20'000;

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
          reasons_(workspace_, log_),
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
        log_.listen(true);
        std::vector<Accesses::Attempt> observers;
        if (observe(observers)) {
            attempt_steps();
        }
        std::ranges::move(observers, std::back_inserter(accesses_->attempts));
        std::ranges::for_each(accesses_->attempts, [&](Accesses::Attempt& attempt) { complete(attempt); });
        out.accesses.push_back(std::move(accesses_));
        out.states.push_back({.steps_end = out.steps.size(), .is_expanded = true, .is_reduced = has_stopped_});
    }

    [[nodiscard]] PhaseTimes times() const override { return {}; }

private:
    /// The matches of one agent, each as its call and its top record.
    using Matches = std::vector<std::vector<Word>>;

    bool accept(const Successor& initial) override {
        out_->add_step({}, initial.key);
        return true;
    }

    void require_well_typed() const {
        if (!plans_.program.type_constraints.empty() && workspace_.find_type_violation()) {
            throw Untraceable("a graph breaks its type graph");
        }
    }

    /// Sorted, so `no_node` is last.
    [[nodiscard]] std::vector<NodeId> agents(const TypeSet& types, bool with_no_node) const {
        std::vector<NodeId> nodes(with_no_node ? 1 : 0, StatePart::no_node);
        for_each_member(types, [&](TypeId type) {
            nodes.insert(nodes.end(), graph_.nodes_of(type).begin(), graph_.nodes_of(type).end());
        });
        std::ranges::sort(nodes);
        return nodes;
    }
    [[nodiscard]] std::vector<NodeId> agents(const AgentPlan& plan) const {
        return agents(plan.agent_types, !plan.without_agent.numbers.empty());
    }

    /// Pushes the plan's events, and appends what that rests on.
    void find(Address plan, std::vector<StatePart>& reads, bool wants_few_reads = true) {
        const std::size_t events = workspace_.events.size();
        log_.take_reads(reads);
        // The matcher looks for the cause of an undefined operation only while it knows of none.
        workspace_.matcher.failure.reset();
        workspace_.matcher.find(plan, {});
        all_reads_.clear();
        log_.take_reads(all_reads_);
        if (!wants_few_reads || workspace_.events.size() != events || workspace_.matcher.failure ||
            !reasons_.add(plan, reads)) {
            reads.insert(reads.end(), all_reads_.begin(), all_reads_.end());
        }
    }

    /// The same for an agent's events.
    void match(const AgentPlan& plan, NodeId agent, std::size_t variables, std::vector<StatePart>& reads,
               bool wants_few_reads = true) {
        if (agent != StatePart::no_node && !plan.agent_types[graph_.type(agent)]) {
            return;
        }
        const AgentPlan::Calls& calls = agent == StatePart::no_node ? plan.without_agent : plan.of_node;
        const std::size_t first = workspace_.events.size();
        workspace_.evaluator.registers()[variables] = agent;
        find(calls.plan, reads, wants_few_reads);
        for (Event& event : workspace_.events.from(first)) {
            event.call = calls.numbers[event.call];
        }
    }

    Matches matches(const AgentPlan& plan, NodeId agent, std::size_t variables, std::vector<StatePart>& reads,
                    bool wants_few_reads = true) {
        EventStack& events = workspace_.events;
        const EventStack::Mark mark = events.mark();
        match(plan, agent, variables, reads, wants_few_reads);
        Matches found;
        for (const Event& event : events.from(mark.events)) {
            const std::span<const Word> record = events.top_record(event);
            found.emplace_back(record.begin(), record.end()).push_back(event.call);
        }
        events.release(mark);
        std::ranges::sort(found);
        return found;
    }

    /// False if an error ends the run here.
    bool observe(std::vector<Accesses::Attempt>& attempts) {
        const std::vector<Rule>& rules = plans_.program.grammar.rules;
        bool goes_on = true;
        watched_.assign(plans_.observers.size(), {});
        for (std::uint32_t index = 0; index < plans_.observers.size(); ++index) {
            const AgentPlan& plan = plans_.observers[index].plan;
            std::vector<Word> matched;
            for (const NodeId agent : agents(plan)) {
                Matches found =
                    matches(plan, agent, 0, attempts.emplace_back(Accesses::Attempt{{index + 1, agent}}).reads);
                for (const std::vector<Word>& match : found) {
                    matched.push_back(match.back());
                }
                if (!found.empty()) {
                    watched_[index].emplace(agent, std::move(found));
                }
            }
            const auto ends_run = [&](ActionId id) {
                const Rule& rule = rules[id];
                return rule.role != Role::step && !rule.only_when_stuck && rule.policy == Policy::stop &&
                       is_violation(rule, std::ranges::count(matched, id) != 0);
            };
            goes_on &= std::ranges::none_of(plan.of_node.numbers, ends_run) &&
                       std::ranges::none_of(plan.without_agent.numbers, ends_run);
        }
        return goes_on;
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
        for (const NodeId agent : agents(types, true)) {
            accesses_->attempts.push_back({{0, agent}, {{.kind = StatePart::Kind::control}}});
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
        EventStack& events = workspace_.events;
        attempt_ = &attempt;
        attempt.first_step = static_cast<std::uint32_t>(out_->steps.size() - first_step_);
        applications_ = 0;
        start_ = graph_.mark();
        match(*plans_.steps[level.summary().position], attempt.agent.node, level.location().variables, attempt.reads);
        const std::size_t count = events.size();
        for (std::size_t index = 0; index < count; ++index) {
            step_ = &level.location().steps[events[index].call];
            take(events[index], level, 0);
        }
        events.release({});
        log_.take_reads(attempt.reads);
    }

    /// Both return the fewest atomic blocks and recipes that the run can have open from there on.
    std::uint32_t take(Event event, const ControlState& source, std::size_t depth) {
        workspace_.watchdog.tick();
        if (depth > deepest_traced_recipe || ++applications_ > most_traced_applications) {
            throw Untraceable("a recipe is too long");
        }
        const WorkGraph::Mark mark = graph_.mark();
        const std::optional<SiteId> outer_promise = promise_;
        follow_promise(source, source.location().steps[event.call]);
        ControlState target(*plans_.program.automaton);
        workspace_.apply(event, source, target);
        const std::uint32_t lowest = follow(target, depth + 1);
        graph_.undo(mark);
        promise_ = outer_promise;
        return lowest;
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

    std::uint32_t follow(const ControlState& arrival, std::size_t depth) {
        EventStack& events = workspace_.events;
        std::uint32_t lowest = TransactionSearch::never;
        for (ControlState control = arrival; control.transience() != 0;) {
            lowest = std::min(lowest, control.transience());
            if (!control.is_in_recipe()) {
                throw Untraceable("the control program has an atomic block");
            }
            if (control.location().status != Status::trial) {
                return lowest;
            }
            if (plans_.starts_epilogue[control.summary().position]) {
                run_epilogue(control);
                return 0;
            }
            const EventStack::Mark mark = events.mark();
            workspace_.evaluator.load(control.variables());
            find(control.location().plan, attempt_->reads);
            const bool needs_one = control.confluence() == Confluence::trusted;
            bool success = false;
            for (std::size_t index = mark.events; index < events.size() && !(success && needs_one); ++index) {
                const std::uint32_t reached = take(events[index], control, depth);
                success |= reached <= control.transience();
                lowest = std::min(lowest, reached);
            }
            events.release(mark);
            control.take_verdict(success);
            if (control.transience() == 0) {
                end_step(arrival, control, start_);
                return 0;
            }
        }
        end_step(arrival, arrival, start_);
        return 0;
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
        attempt_->writes.insert(attempt_->writes.end(), writes_.begin(), writes_.end());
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
            if (changes_matches(*plans_.steps[level.summary().position], level.location().variables, {})) {
                return true;
            }
        }
        for (std::size_t index = 0; index < plans_.observers.size(); ++index) {
            if (plans_.observers[index].is_watched &&
                changes_matches(plans_.observers[index].plan, 0, watched_[index])) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool is_by_agent() const {
        const Rule& rule = plans_.program.grammar.rules[step_->rule];
        return rule.owner && rule.variables[*rule.owner].kind == Variable::Kind::node &&
               std::ranges::count(rule.top.variables, *rule.owner) != 0;
    }

    /// That the step changes no match depends on what the search for them reads afterwards, so the step reads it too.
    bool changes_matches(const AgentPlan& plan, std::size_t variables, const std::map<NodeId, Matches>& before) {
        std::size_t kept = 0;
        for (const NodeId agent : agents(plan)) {
            later_reads_.clear();
            const Matches after = matches(plan, agent, variables, later_reads_, false);
            const auto earlier = before.find(agent);
            if (earlier == before.end() ? !after.empty() : after != earlier->second) {
                return true;
            }
            kept += after.empty() ? 0 : 1;
            sort_distinct(later_reads_);
            if ((agent != StatePart::no_node && !log_.is_of_state(agent)) || overlap(later_reads_, writes_)) {
                attempt_->reads.insert(attempt_->reads.end(), later_reads_.begin(), later_reads_.end());
            }
        }
        return kept != before.size();
    }

    void complete(Accesses::Attempt& attempt) const {
        const NodeId agent = attempt.agent.node;
        if (agent != StatePart::no_node && agent >= graph_.layout().permanent) {
            attempt.reads.push_back({agent, 0, StatePart::Kind::existence});
        }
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
    FailureReasons reasons_;

    // Of the state under way.
    Expansions* out_ = nullptr;
    std::size_t first_step_ = 0;
    std::shared_ptr<Accesses> accesses_;
    std::vector<std::map<NodeId, Matches>> watched_;  ///< By observer, for the agents that have any.
    bool stops_at_promise_ = false;
    bool has_stopped_ = false;
    ControlState home_;
    std::vector<ControlState> levels_;
    std::size_t level_ = 0;

    // Of the attempt under way.
    Accesses::Attempt* attempt_ = nullptr;
    const ControlStep* step_ = nullptr;
    WorkGraph::Mark start_ = 0;
    std::size_t applications_ = 0;
    std::optional<SiteId> promise_;  ///< The call that the last rule was applied in, if that is promised to commute.
    std::vector<StatePart> writes_;
    std::vector<StatePart> all_reads_;
    std::vector<StatePart> later_reads_;
    std::vector<NodeId> origins_;
};

}  // namespace

std::unique_ptr<Expander> access_expander(const Machine& machine, const Preserved& preserved,
                                          const Watchdog& watchdog) {
    return std::make_unique<AccessExpander>(machine, preserved, watchdog);
}

}  // namespace graft::engine

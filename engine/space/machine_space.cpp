#include "engine/space/machine_space.hpp"

#include "engine/space/accesses/access_expander.hpp"
#include "engine/space/maxima.hpp"

namespace graft::engine {

MachineSpace::MachineSpace(const Machine& machine) : StateSpace(machine) {
    if (machine.program().optimisations.recipe_memo && !machine.program().automaton->sites.empty()) {
        memo_ = std::make_unique<RecipeMemo>();
    }
    if (machine.program().optimisations.step_memo && machine.program().layout.is_flat) {
        command_groups_ = std::make_unique<SharedCommandGroups>(machine.program());
    }
}

std::unique_ptr<Expander> MachineSpace::expander(const Request& request, const Watchdog& watchdog) const {
    if (request.detail.accesses) {
        return access_expander(machine(), request.preserved != nullptr ? *request.preserved : Preserved{}, watchdog);
    }
    return std::make_unique<MachineExpander>(*this, request, watchdog);
}

MachineExpander::MachineExpander(const MachineSpace& space, const StateSpace::Request& request,
                                 const Watchdog& watchdog)
    : request_(request),
      stepper_(space.machine().program(), watchdog, space.memo()),
      renderer_(stepper_.workspace()),
      mode_{.with_details = request.detail.texts || request.detail.names} {
    if (space.command_groups() != nullptr && !mode_.with_details) {
        step_memo_.emplace(*space.command_groups(), stepper_);
    }
    if (request.detail.kinds) {
        classifier_.emplace(stepper_, request.detail.names);
    }
    if (request.detail.texts && !space.machine().grammar().settings.symmetry) {
        namer_.emplace(stepper_, true);
    }
}

void MachineExpander::add_initial_states(Expansions& out) {
    out_ = &out;
    describes_steps_ = false;
    stepper_.find_initial_states(*this, {});
}

bool MachineExpander::offer_steps(SuccessorSink& sink, const Stepper::Mode& mode, Extent /*extent*/) {
    Stepper::Mode last_use = mode;
    last_use.may_abandon_graph = true;
    step_memo_ ? step_memo_->expand(sink) : stepper_.expand(sink, last_use);
    return false;
}

void MachineExpander::expand(std::string_view key, Extent extent, Expansions& out) {
    out_ = &out;
    describes_steps_ = request_.detail.texts || request_.detail.kinds;
    Workspace& workspace = stepper_.workspace();
    workspace.clock.start(request_.measures_phases);
    Expansions::State state;
    out.stop = until_stopped([&] {
        stepper_.load(key);
        if (classifier_) {
            classifier_->prepare(out.newcomers);
            classifier_->add_matches(out.watched);
        }
        if (namer_) {
            namer_->note_identities();
        }
        state.nodes = workspace.graph.mobile_node_count();
        state.may_peak = request_.maxima != nullptr && request_.maxima->is_exceeded(workspace);
        if (extent == Extent::errors) {
            stepper_.inspect();
        } else {
            state.is_reduced = offer_steps(*this, mode_, extent);
            state.is_expanded = true;
        }
    });
    const StateReport& report = stepper_.report();
    for (const StateError& error : report.errors) {
        out.errors.push_back({error.error, renderer_.lasting_message(error)});
    }
    if (report.outcome && state.is_expanded) {
        out.outcomes.push_back(*report.outcome);
    }
    state.outcomes_end = out.outcomes.size();
    state.is_final = report.is_final;
    state.diverges = report.diverges;
    state.endless_action = report.endless_action;
    state.unfinished_action = report.unfinished_action;
    state.steps_end = out.steps.size();
    state.errors_end = out.errors.size();
    state.watched_end = out.watched.size();
    state.newcomers_end = out.newcomers.size();
    out.states.push_back(state);
    if (request_.measures_phases) {
        times_ = workspace.clock.times();
    }
}

bool MachineExpander::accept(const Successor& successor) {
    if (out_->steps.size() >= out_->most_steps) [[unlikely]] {
        throw Stopped(StopReason::max_states);
    }
    out_->add_step({0, successor.action, successor.weight, successor.is_condition, successor.is_loop}, successor.key);
    if (describes_steps_) {
        describe(successor);
    }
    return true;
}

void MachineExpander::describe(const Successor& successor) {
    if (classifier_) {
        out_->kinds.push_back(classifier_->kind_of(successor));
    }
    if (request_.detail.texts) {
        const EventStack& events = stepper_.workspace().events;
        const Event& event = *successor.first_event;
        StateRenderer& renderer = namer_ ? namer_->renderer() : renderer_;
        out_->texts.push_back(
            {renderer.label(successor), renderer.output(events.rule_code(event).rule, events.variables(event))});
        if (const Route* rest = successor.rest_of_recipe) {
            for (const SavedEvent& move : rest->moves) {
                out_->texts.back().output += renderer.output(move.rule->rule, move.variables);
            }
        }
    }
}

}  // namespace graft::engine

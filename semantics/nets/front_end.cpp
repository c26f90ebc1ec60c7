#include "semantics/nets/front_end.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/xml.hpp"
#include "rules/merging.hpp"
#include "semantics/nets/atoms.hpp"
#include "semantics/nets/describe.hpp"
#include "semantics/nets/net.hpp"
#include "semantics/nets/pump.hpp"

namespace graft::nets {
namespace {

const ModuleLibrary& library() {
    static const ModuleLibrary modules(
        embedded, {{"nets", "place/transition nets: one rule fires any transition", "nets"},
                   {"nets.extended", "inhibitor and reset arcs, capacities, priorities and final markings"}});
    return modules;
}

bool is_net_grammar(const Grammar& grammar) {
    return declares_field(grammar, "Place", "tokens") && declares_field(grammar, "Transition", "arcs") &&
           declares_field(grammar, "Arc", "takes") && declares_field(grammar, "Arc", "gives");
}

/// Whether the steps are those of the shipped rule and no others, so that the theory of nets applies.
bool fires_plainly(const Grammar& grammar) {
    const auto is_plain = [](const Rule& rule) {
        return rule.role == Role::step ? rule.place.file && rule.place.file->starts_with("<nets")
                                       : rule.policy != Policy::remove;
    };
    return std::ranges::all_of(grammar.rules, is_plain) && grammar.procedures.empty() && !grammar.main &&
           grammar.settings.algebra == Algebra::checked && grammar.settings.type_policy != Policy::remove;
}

std::vector<SourceFile> requested_modules(const ModelRequest& request, const Net& net) {
    std::vector modules{
        library().semantics(request.semantics.empty() ? "nets" : request.semantics, "semantics for nets")};
    const bool shipped = !modules.front().is_on_disk();
    if (request.symmetry && (!shipped || !request.with.empty())) {
        refuse_file(request.input, "--symmetry forgets the ids that further modules may read, so it takes none");
    }
    if (shipped && net.is_extended()) {
        modules = {library().source("nets.extended")};
    }
    library().add_sources(request.with, modules);
    return modules;
}

/// Sets the initial tokens of the places that `--set` names. Any other name must be one of the modules'.
void assign_tokens(Net& net, const ModelRequest& request, const Reading& reading) {
    const Directory places(net.places);
    for (const Assignment& assignment : request.assignments) {
        const NetPlace* place = places.find(assignment.name);
        if (place == nullptr && !reading.used_overrides.contains(assignment.name)) {
            refuse_file(request.input, fmt::format("there is no place or param '{}' to set{}", assignment.name,
                                                   did_you_mean(assignment.name, places.words())));
        }
        const std::optional<std::int64_t> tokens = parse_count(assignment.value, 0, most_initial_tokens);
        if (assignment.appends || (place != nullptr && !tokens)) {
            refuse_file(request.input,
                        fmt::format("write --set {}=N, with N from 0 to {}", assignment.name, most_initial_tokens));
        }
        if (place != nullptr && tokens > place->capacity.value_or(most_initial_tokens)) {
            refuse_file(request.input,
                        fmt::format("the place '{}' has the capacity {}", assignment.name, *place->capacity));
        }
        if (place != nullptr) {
            net.places[static_cast<std::size_t>(place - net.places.data())].tokens = *tokens;
        }
    }
}

Net requested_net(const ModelRequest& request) {
    if (request.start.size() > 1) {
        refuse_file(request.input, "--start picks one net of the file");
    }
    if (!request.start_graph) {
        return read_pnml(xml::read(request.input), request.start.empty() ? "" : request.start.front());
    }
    if (!request.assignments.empty() || request.symmetry) {
        refuse_file(request.input, "--set and --symmetry need the .pnml file, not its start graph");
    }
    return net_of(*request.start_graph);
}

/// Whether a start graph is a net that PNML could have given.
bool is_ordinary(const Net& net) {
    std::set<std::string_view> ids;
    return std::ranges::all_of(net.transitions, [&](const NetTransition& transition) {
        std::set<std::size_t> places;
        return ids.insert(transition.id).second &&
               std::ranges::all_of(transition.arcs, [&](const Arc& arc) { return places.insert(arc.place).second; });
    });
}

/// Ids would tell all nodes apart. A trace can do with the nodes' own names, which do not.
void fold_symmetries(LoadedModel& model, const std::set<std::string>& needed_ids) {
    Grammar& grammar = model.grammar;
    std::erase_if(grammar.start.edges, [&](const HostEdge& edge) {
        return edge.label == "name" ||
               (edge.label == "id" && !needed_ids.contains(grammar.start.node(edge.source).name));
    });
    for (std::size_t node = 0; node < grammar.start.nodes.size(); ++node) {
        if (const HostNode& named = grammar.start.nodes[node];
            named.type == "Transition" && !needed_ids.contains(named.name)) {
            grammar.start.add_attribute(static_cast<NodeIndex>(node), "id", std::string());
        }
    }
    Rule& fire = *std::ranges::find(grammar.rules, "fire", &Rule::name);
    fire.label = {Expression::of_variable(fire.parameters.front().variable)};
    grammar.settings.symmetry = true;
    model.assumptions.emplace_back("markings that differ by a symmetry of the net count as one",
                                   Assumption::Kind::symmetry);
}

/// An id is private to its file, so another system can only be compared with the transitions' names.
std::optional<Observation> observation_by_names(const Net& net) {
    std::map<std::string, std::string, std::less<>> names;
    for (const NetTransition& transition : net.transitions) {
        if (transition.is_silent || !transition.name.empty()) {
            names[transition.id] = transition.is_silent ? "tau" : transition.name;
        }
    }
    if (names.empty()) {
        return std::nullopt;
    }
    return Observation{[names = std::move(names)](const Transition& step, std::vector<std::string>& events) {
        const auto found = step.action == "fire" ? names.find(step.label) : names.end();
        events.emplace_back(found == names.end() ? step.label : found->second);
    }};
}

LoadedModel load(const ModelRequest& request) {
    Net net = requested_net(request);
    std::vector<SourceFile> modules = requested_modules(request, net);
    std::map<std::string, std::string> overrides;
    const Directory places(net.places);
    for (const Assignment& assignment : request.assignments) {
        if (places.find(assignment.name) == nullptr) {
            overrides[assignment.name] = assignment.value;
        }
    }
    Reading reading = library().read(modules, overrides);
    if (!is_net_grammar(reading.grammar)) {
        refuse_file(request.semantics,
                    "a semantics for nets needs their types; 'graft semantics show nets' prints one");
    }
    if (net.is_extended() && !request.start_graph && !declares_field(reading.grammar, "Arc", "inhibits_at")) {
        refuse_file(request.semantics,
                    "this net has special arcs, capacities, priorities, silent transitions or final "
                    "markings, so its semantics must import nets.extended");
    }
    assign_tokens(net, request, reading);
    const bool is_plain = fires_plainly(reading.grammar) && is_ordinary(net);

    LoadedModel model{.semantics = request.semantics.empty() ? "nets" : request.semantics, .narrate = describe};
    for (const ModuleInfo& info : reading.modules) {
        model.sources.emplace_back(info.file);
    }
    Atoms atoms;
    if (request.check) {
        atoms = atoms_of(net, *request.check, is_plain);
        model.vocabulary = std::move(atoms.vocabulary);
        modules.emplace_back("<atoms>", atoms.module);
        reading = library().read(modules, overrides);
    }
    model.grammar = resolve_steps(std::move(reading.grammar), true);
    model.grammar.name = request.input.stem().string();
    set_start_graph(model.grammar, request.start_graph ? *request.start_graph : graph_of(net));
    model.heeds_symmetry = true;
    if (!request.observe || request.observe->empty() || *request.observe == std::vector<std::string>{"labels"}) {
        model.observation = observation_by_names(net);
    }
    // Fairness speaks of single transitions, which folding would confuse with their images.
    if (request.symmetry && !(request.check && request.check->has_fairness)) {
        fold_symmetries(model, atoms.ids);
    }
    model.gauge.attribute = "tokens";
    if (is_plain && !net.has_priorities() && may_grow(net)) {
        model.gauge.find_pump = [net = std::make_shared<const Net>(std::move(net))](const Trace& trace) {
            return find_pump(*net, trace);
        };
    }
    return model;
}

}  // namespace

FrontEnd front_end() {
    return {.formats = {"pnml", "nets"},
            .inputs = "a place/transition net (X.pnml)",
            .reads = has_extension({".pnml", ".tapn"}),
            .owns = is_net_grammar,
            .load = load,
            .narrate = describe,
            .modules = library().modules(),
            .page = {{"net_view.js", "nets.css"}, embedded}};
}

}  // namespace graft::nets

#include "semantics/scoop/front_end.hpp"

#include <utility>

#include "rules/text/words.hpp"
#include "semantics/scoop/model/adaptations.hpp"
#include "semantics/scoop/page/page.hpp"
#include "semantics/scoop/scoop.hpp"

namespace graft::scoop {
namespace {

/// The settings of the rule language and the scheduler's parameters exist whatever the user asked for, so a constant
/// of the root class comes before them.
bool means_constant(const ModelRequest& request, const Files& classes, const std::string& name) {
    bool is_built_in = name == "lap_limit" || name == "laps_between_collections";
    const Settings settings;
    text::for_each_setting(settings, [&](std::string_view setting, const auto& /*member*/, const auto& /*words*/) {
        is_built_in = is_built_in || name == setting;
    });
    Overrides all;
    for (const Assignment& assignment : request.assignments) {
        all.emplace_back(assignment.name, assignment.value);
    }
    return is_built_in && !request.start_graph && has_root_constant(request.input, all, classes, name);
}

/// An assignment that is not to a `param` of the modules is to a constant of the program.
Overrides overrides_of(const ModelRequest& request, const Reading& modules) {
    if (!request.start.empty()) {
        refuse_file(request.input, "a SCOOP program is its own start graph, so --start cannot name another");
    }
    Overrides overrides;
    for (const Assignment& assignment : request.assignments) {
        if (assignment.appends) {
            refuse_file(request.input, "a constant is set with =, not with +=");
        }
        if (modules.used_overrides.contains(assignment.name)) {
            continue;
        }
        if (request.start_graph) {
            refuse_file(request.input, "a start graph has its constants built in; use --set on the program");
        }
        overrides.emplace_back(assignment.name, assignment.value);
    }
    return overrides;
}

LoadedModel load_requested(const ModelRequest& request) {
    ModelOptions options{.fine_steps = request.fine_steps};
    Files classes;
    for (const std::filesystem::path& path : request.with) {
        (extension_of(path) == ".e" || is_program(path) ? classes : options.with).push_back(path);
    }
    if (request.start_graph && !classes.empty()) {
        refuse_file(classes.front(), "a start graph has its classes built in; use --with on the program");
    }
    if (!request.semantics.empty()) {
        options.semantics = request.semantics;
    }
    for (const Assignment& assignment : request.assignments) {
        if (!means_constant(request, classes, assignment.name)) {
            options.parameters[assignment.name] = assignment.value;
        }
    }
    if (request.observe) {
        options.observation = observed_by(*request.observe);
    }
    if (request.check && request.check->is_reduced) {
        options.atoms = request.check->atoms;
    }
    const bool names_steps = request.check && request.check->has_fairness;
    if (names_steps) {
        options.with.emplace_back("scoop.fairness");
    }
    Reading modules = read_model(options);
    const Overrides overrides = overrides_of(request, modules);
    HostGraph start = request.start_graph ? *request.start_graph : load_program(request.input, overrides, classes);
    Model model = assemble(std::move(start), options, std::move(modules));
    LoadedModel loaded{std::move(model.grammar), options.semantics, std::move(model.assumptions)};
    // Under `scoop.fairness` no step is merged, but those that could be are still taken to commute.
    if (names_steps && !std::filesystem::is_regular_file(options.semantics)) {
        std::ranges::replace_if(
            loaded.assumptions, [](const Assumption& one) { return one.kind == Assumption::Kind::merged_steps; },
            Assumption("only the order of reservations matters (--steps fine does without)",
                       Assumption::Kind::trusted));
    }
    if (options.observation) {
        loaded.observation = observation_of(*options.observation);
    }
    loaded.unsupported = std::move(model.unsupported);
    loaded.lasting_errors = std::move(model.lasting_errors);
    loaded.vocabulary.atoms_are = "condition or error";
    if (names_steps) {
        loaded.vocabulary.action_names = {"reserve", "run"};
    }
    if (!request.start_graph) {
        loaded.how_to_shrink = std::move(model.how_to_shrink);
        loaded.sources = source_files(request.input, overrides, classes);
    }
    return loaded;
}

}  // namespace

FrontEnd front_end() {
    const std::string lazy = " examples/scoop/lazy_philosophers --semantics ";
    return {.formats = {"scoop", "eiffel", "ecf"},
            .inputs = "a SCOOP program (X.ecf, or a folder of .e files)",
            .reads = is_program,
            .owns = is_scoop,
            .load = load_requested,
            .narrate = describe,
            .modules = library().modules(),
            .has_observations = true,
            .page = page(),
            .help = {{"", "", "  graft compare" + lazy + "rq,qoq\n"},
                     {"explore", "", "  graft explore" + lazy + "rq --first\n"},
                     {"compare",
                      "For SCOOP, --observe takes calls (default), output, labels, rules, and names of features.\n",
                      "  graft compare" + lazy +
                          "rq,qoq\n"
                          "  graft compare examples/scoop/*/ --semantics rq,qoq,dscoop\n"
                          "  graft compare program --semantics qoq,my_queue.graft --with starvation.graft\n"},
                     {"convert", "", "  graft convert" + lazy + "rq --out philosophers.gps\n"},
                     {"semantics", "",
                      "  graft semantics show rq > my_queue.graft\n"
                      "  graft compare examples/scoop/order_preserved --semantics rq,my_queue.graft\n"}}};
}

}  // namespace graft::scoop

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/invocation.hpp"
#include "cli/options/values.hpp"
#include "workbench/output/formats.hpp"

namespace graft::cli {
namespace {

bool shapes_a_model(const Options& options) {
    const ModelRequest& model = options.model;
    return !options.semantics.empty() || !model.start.empty() || !model.with.empty() || !model.error_rules.empty() ||
           !model.assignments.empty() || model.observe || model.symmetry || !model.options.empty();
}

/// The options that shape a model apply to each input that is no transition system. If only some have names that say
/// what they are, `--format` is for the others.
std::vector<ModelRequest> requests_for(const Options& options, const std::vector<std::filesystem::path>& files) {
    const auto is_unknown = [](const std::filesystem::path& file) {
        return kind_of_input({file}).notation == InputKind::Notation::unknown;
    };
    std::vector<ModelRequest> requests;
    std::size_t models = 0;
    for (const std::filesystem::path& file : files) {
        ModelRequest& request = requests.emplace_back(options.request());
        request.input = file;
        request.format = !is_unknown(file) && std::ranges::any_of(files, is_unknown) ? "" : request.format;
        request.semantics =
            options.semantics.size() == files.size() ? options.semantics[requests.size() - 1] : request.semantics;
        models += kind_of_input(request).is_transition_system() ? 0 : 1;
    }
    if (models == 0 && shapes_a_model(options)) {
        refuse_file(files.front(), "a transition system is taken as it is; only --hide, --show and --rename change it");
    }
    if (options.semantics.size() > std::max<std::size_t>(models, 1)) {
        refuse_usage("--semantics names more semantics than there are models to run");
    }
    return requests;
}

Behaviours observe(Invocation& call, const std::vector<std::filesystem::path>& files, const std::string& formats) {
    const Options& options = call.options;
    // All models are loaded first, so that a mistake in the last does not cost the searches before it.
    std::vector<BehaviourInput> inputs;
    for (const ModelRequest& request : requests_for(options, files)) {
        BehaviourInput& input = inputs.emplace_back(load_behaviour(request, options.optimisations));
        input.name += options.semantics.size() > 1 ? fmt::format(" ({})", request.semantics) : "";
        call.outputs.protect(input.model ? input.model->files : std::set{request.input});
    }
    call.prepare_outputs(formats);
    Behaviours behaviours(options.behaviour.under.value(), options.behaviour.filter, call.search_options());
    for (const BehaviourInput& input : inputs) {
        behaviours.add(input, call.search(input.name).options);
    }
    return behaviours;
}

/// Runs the `equiv` of the input's language, if it has one.
std::optional<ExitStatus> equiv_within_input(Options options) {
    const FrontEnd* language = kind_of_input(options.model).front_end;
    for (const LanguageCommand& command : language != nullptr ? language->commands : std::vector<LanguageCommand>()) {
        if (const BehaviourOptions& asked = options.behaviour; command.name == options.command) {
            if (asked.under_name) {
                options.model.options["--under"] = {*asked.under_name};
            }
            if (asked.inclusion || !asked.filter.empty()) {
                options.model.options[asked.inclusion ? "--included" : "--hide"] = {""};
            }
            return language_command(options, *language, command);
        }
    }
    return {};
}

}  // namespace

ExitStatus reduce_command(const Options& options) {
    Invocation call(options);
    Lts quotient;
    Reduction result =
        observe(call, {options.model.input}, fmt::format("{} .json .txt", state_space_formats)).reduce(quotient);
    for (const std::filesystem::path& file : options.out) {
        if (extension_of(file) == ".json" || extension_of(file) == ".txt") {
            continue;
        }
        if (!result.complete()) {
            result.warnings.push_back(fmt::format("{} was not written", file.string()));
            continue;
        }
        write_lts(call.outputs, file, quotient);
        if (extension_of(file) == ".aut" && quotient.initial.size() != 1) {
            result.warnings.push_back(
                fmt::format("{} has a further state, with a step 'start' to each of {} initial states", file.string(),
                            quotient.initial.size()));
        }
    }
    return call.publish(result);
}

ExitStatus equiv_command(Options options) {
    BehaviourOptions& asked = options.behaviour;
    if (const std::optional<ExitStatus> status = asked.right.empty() ? equiv_within_input(options) : std::nullopt) {
        return *status;
    }
    if (asked.right.empty() || !asked.under_name) {
        refuse_usage(fmt::format("{} is required; see graft equiv --help", asked.right.empty() ? "OTHER" : "--under"));
    }
    asked.under = parse_equivalence("--under", *asked.under_name);
    if (asked.inclusion) {
        require_inclusion(asked.under, "--included");
    }
    Invocation call(options);
    const Behaviours behaviours = observe(call, {options.model.input, asked.right}, ".json .txt");
    for (const std::optional<Lts>& system : behaviours.systems) {
        if (call.page) {
            call.page->exhibits.systems.push_back(system ? &*system : nullptr);
        }
    }
    return call.publish(behaviours.check_equivalence(asked.inclusion));
}

}  // namespace graft::cli

#include <fmt/core.h>

#include <algorithm>

#include "workbench/output/formats.hpp"
#include "workbench/output/page.hpp"
#include "cli/process/limits.hpp"
#include "cli/commands/invocation.hpp"
#include "workbench/model.hpp"
#include "semantics/interaction/front_end.hpp"
#include "semantics/interaction/report/ports.hpp"
#include "semantics/interaction/text/text.hpp"

namespace graft::cli {
namespace {

interaction::System read_interaction_system(const ModelRequest& request) {
    if (extension_of(request.input) != ".is") {
        refuse_file(request.input, "'graft ports' takes an interaction system (X.is)");
    }
    const Unwatched reading;
    return interaction::read_system(SourceFile::read(request.input), request.assignments);
}

void write_by_products(PortsResult& result, const Options& options, Outputs& outputs) {
    for (const std::filesystem::path& file : options.out) {
        const std::string extension = extension_of(file);
        if (extension == ".is") {
            outputs.write(file, print_system(with_derived_protocols(result.system, result.proof)));
        } else if (extension == ".dot" && result.proof.communication.is_abridged) {
            result.warnings.push_back(fmt::format("{} was not written: it would have more than {} edges", file.string(),
                                                  interaction::most_further_links));
        } else if (extension == ".dot") {
            outputs.write(file, communication_dot(result, options.model.input.stem().string()));
        }
    }
}

void fall_back(PortsResult& result, const Options& options, const ExploreOptions& how, Gallery& gallery) {
    const std::vector<interaction::Component>& components = result.system.components;
    if (const auto box = std::ranges::find_if(components, &interaction::Component::is_grey_box);
        box != components.end()) {
        result.warnings.push_back(fmt::format("--fallback has nothing to explore, since {} is a grey box", box->name));
        return;
    }
    const Subject subject = Subject::compile(model_of(result.system, options.model), options);
    result.fallback = subject.conclude(search(subject, how));
    gallery.add(subject, *result.fallback);
}

}  // namespace

ExitStatus ports_command(const Options& options, bool with_fallback) {
    const Stopwatch loading;
    Outputs outputs;
    outputs.protect({options.model.input});
    for (const std::filesystem::path& file : options.out) {
        require_format(outputs.check(file), ".is .dot .json .txt");
    }
    Gallery gallery(options, outputs);
    interaction::System system = read_interaction_system(options.model);
    const double load_seconds = loading.seconds();

    const ExploreOptions how = search_options(options);
    interaction::Proof proof = check_ports(system, {how.threads, how.limits});
    PortsResult result{std::move(system), std::move(proof)};
    write_by_products(result, options, outputs);
    if (with_fallback && !result.proof.is_proved()) {
        fall_back(result, options, how, gallery);
    }
    if (gallery.is_wanted() && !result.proof.communication.is_abridged) {
        gallery.exhibits.picture = communication_dot(result, options.model.input.stem().string());
    }
    return publish(result, options, how.limits, load_seconds, outputs, gallery.exhibits);
}

}  // namespace graft::cli

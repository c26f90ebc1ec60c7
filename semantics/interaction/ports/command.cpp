#include "semantics/front_end/command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/unwatched.hpp"
#include "semantics/interaction/front_end.hpp"
#include "semantics/interaction/report/ports.hpp"
#include "semantics/interaction/text/text.hpp"

namespace graft::interaction {
namespace {

void write_by_products(PortsResult& result, const CommandContext& context) {
    for (const std::filesystem::path& file : context.outputs) {
        const std::string extension = extension_of(file);
        if (extension == ".is") {
            context.write(file, print_system(with_derived_protocols(result.system, result.proof)));
        } else if (extension == ".dot" && result.proof.communication.is_abridged) {
            result.warnings.push_back(
                fmt::format("{} was not written: it would have more than {} edges", file.string(), most_further_links));
        } else if (extension == ".dot") {
            context.write(file, communication_dot(result, context.request.input.stem().string()));
        }
    }
}

void fall_back(PortsResult& result, const CommandContext& context) {
    const std::vector<Component>& components = result.system.components;
    if (const auto box = std::ranges::find_if(components, &Component::is_grey_box); box != components.end()) {
        result.warnings.push_back(fmt::format("--fallback has nothing to explore, since {} is a grey box", box->name));
        return;
    }
    ModelRequest request = context.request;
    request.symmetry = request.options.contains("--symmetry");
    result.fallback = context.explore(model_of(result.system, request));
}

void run_ports(const CommandContext& context) {
    const ModelRequest& request = context.request;
    System system = [&] {
        const Unwatched reading;
        return read_system(SourceFile::read(request.input), request.assignments);
    }();
    context.has_loaded();
    Proof proof = check_ports(system, {context.search.threads, context.search.limits});
    PortsResult result{std::move(system), std::move(proof)};
    write_by_products(result, context);
    if (request.options.contains("--fallback") && !result.proof.is_proved()) {
        fall_back(result, context);
    }
    context.publish([&](const ReportContext& about) { return report_of(result, about); },
                    [&] {
                        return result.proof.communication.is_abridged
                                   ? ""
                                   : communication_dot(result, request.input.stem().string());
                    });
}

}  // namespace

LanguageCommand ports_command() {
    return {.name = "ports",
            .summary = "Prove an interaction system free of deadlock from its port protocols",
            .options = {{"--fallback", "", "If the proof fails, explore the global behaviour"},
                        {"--symmetry", "", "In that search, fold identical components together"}},
            .output_formats = ".is .dot ",
            .run = run_ports};
}

LanguageHelp ports_help() {
    return {"ports", R"(It checks six premises, each on one component or two ports. If all hold, the system has no
deadlock (exit 0). A failed premise is not a deadlock (exit 3). With --fallback, the search
then decides (exit 0 or 1).

--out writes, by extension:
  .is          the system without loops, with a minimal protocol for each port that had none
  .dot         both communication graphs
  .json .txt   the report
)",
            "  graft ports examples/interaction/conveyor.is --set n=1000\n"
            "  graft ports examples/interaction/round_table.is --fallback --out graphs.dot\n"};
}

}  // namespace graft::interaction

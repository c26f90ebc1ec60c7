#include <fmt/format.h>

#include "workbench/output/formats.hpp"
#include "workbench/output/page.hpp"
#include "cli/process/limits.hpp"
#include "workbench/load/load.hpp"
#include "cli/options/values.hpp"
#include "cli/commands/invocation.hpp"
#include "semantics/pi/report/pi_test.hpp"
#include "semantics/pi/text/reader.hpp"

namespace graft::cli {
namespace {

void refuse_options_of_other_inputs(const Options& options) {
    const ModelRequest& model = options.model;
    if (!options.semantics.empty() || !model.with.empty() || !model.error_rules.empty()) {
        refuse_usage(
            "the test in a .pi file takes no --semantics, --with or --error-rule; --under takes a .graft file");
    }
    if (model.observe || !options.behaviour.filter.empty() || options.behaviour.inclusion || model.system.symmetry ||
        model.system.selects_part()) {
        refuse_usage("the test in a .pi file takes no option that selects, hides or renames behaviour, nor --included");
    }
    if (model.start.size() != 2 && !model.start.empty()) {
        refuse_usage("give --start twice, once for each process, or not at all");
    }
}

void choose_equivalences(const std::string& under, pi::TestRequest& request) {
    if (under == "all") {
        request.equivalences = pi::all_equivalences();
    } else if (const std::optional<pi::Equivalence> equivalence = pi::equivalence_named(under)) {
        request.equivalences = {*equivalence};
    } else if (extension_of(under) == ".graft") {
        request.game = SourceFile::read(under);
    } else {
        refuse_usage(
            fmt::format("for the test in a .pi file, --under takes all, a .graft file, or strong- or weak- "
                        "followed by ground, early, late, early-congruence or late-congruence; not '{}'",
                        under));
    }
}

}  // namespace

ExitStatus pi_test_command(const Options& options) {
    refuse_options_of_other_inputs(options);
    const BehaviourOptions& asked = options.behaviour;
    const std::filesystem::path& input = options.model.input;
    pi::TestRequest request{.assignments = options.model.assignments,
                            .takes_shortcuts = !asked.cancels_nothing,
                            .wants_relation = asked.wants_relation,
                            .threads = options.threads,
                            .optimisations = options.optimisations};
    const std::string under = asked.under_name.value_or("all");
    choose_equivalences(under, request);
    Outputs outputs;
    outputs.protect({input});
    for (const std::filesystem::path& file : options.out) {
        require_format(outputs.check(file), ".json .txt");
    }
    const Gallery gallery(options, outputs);
    const pi::Program program = [&] {
        const Unwatched reading;
        return pi::read_program(SourceFile::read(input), options.model.start);
    }();
    if (program.subjects.size() != 2) {
        refuse_file(input,
                    "there are no two processes to compare: end the file with TEST P WITH Q;; or give --start twice");
    }

    request.limits = options.limits;
    try {
        PiTest test{pi::decide(program, request)};
        if (request.equivalences.size() == 1 && request.equivalences.front().name() != under) {
            test.alias = under;
        }
        return publish(test, options, request.limits, 0, outputs, gallery.exhibits);
    } catch (const InputError& error) {
        throw with_file(error, input);
    }
}

}  // namespace graft::cli

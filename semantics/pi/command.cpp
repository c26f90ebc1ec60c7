#include "semantics/front_end/command.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/unwatched.hpp"
#include "semantics/pi/front_end.hpp"
#include "semantics/pi/report/pi_test.hpp"
#include "semantics/pi/text/reader.hpp"

namespace graft::pi {
namespace {

void refuse_options_of_other_inputs(const ModelRequest& request) {
    if (!request.semantics.empty() || !request.with.empty() || !request.error_rules.empty()) {
        refuse_usage(
            "the test in a .pi file takes no --semantics, --with or --error-rule; --under takes a .graft file");
    }
    const auto is_known = [](const auto& option) {
        return option.first == "--under" || option.first == "--relation" || option.first == "--no-cancel";
    };
    if (request.observe || request.symmetry || !std::ranges::all_of(request.options, is_known)) {
        refuse_usage("the test in a .pi file takes no option that selects, hides or renames behaviour, nor --included");
    }
    if (request.start.size() != 2 && !request.start.empty()) {
        refuse_usage("give --start twice, once for each process, or not at all");
    }
}

void choose_equivalences(const std::string& under, TestRequest& request) {
    if (under == "all") {
        request.equivalences = all_equivalences();
    } else if (const std::optional<Equivalence> equivalence = equivalence_named(under)) {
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

void run_test(const CommandContext& context) {
    const ModelRequest& model = context.request;
    refuse_options_of_other_inputs(model);
    TestRequest request{.assignments = model.assignments,
                        .takes_shortcuts = !model.options.contains("--no-cancel"),
                        .wants_relation = model.options.contains("--relation"),
                        .threads = context.search.threads,
                        .optimisations = context.optimisations};
    request.limits = context.search.limits;
    const std::string under = model.options.contains("--under") ? model.options.at("--under").front() : "all";
    choose_equivalences(under, request);
    const Program program = [&] {
        const Unwatched reading;
        return read_program(SourceFile::read(model.input), model.start);
    }();
    if (program.subjects.size() != 2) {
        refuse_file(model.input,
                    "there are no two processes to compare: end the file with TEST P WITH Q;; or give --start twice");
    }
    context.has_loaded();
    PiTest test{decide(program, request)};
    if (request.equivalences.size() == 1 && request.equivalences.front().name() != under) {
        test.alias = under;
    }
    context.publish([&](const ReportContext& about) { return report_of(test, about); }, nullptr);
}

}  // namespace

LanguageCommand test_command() {
    return {.name = "equiv",
            .options = {{"--relation", "", "Where the answer is yes, also print the relation"},
                        {"--no-cancel", "", "Cancel no equivalent parallel components"}},
            .run = run_test};
}

}  // namespace graft::pi

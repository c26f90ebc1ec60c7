#include <fmt/core.h>

#include <algorithm>

#include "workbench/output/formats.hpp"
#include "workbench/output/page.hpp"
#include "workbench/behaviour.hpp"
#include "cli/options/values.hpp"
#include "cli/commands/invocation.hpp"

namespace graft::cli {
namespace {

bool shapes_a_model(const Options& options) {
    const ModelRequest& model = options.model;
    return !options.semantics.empty() || !model.start.empty() || !model.with.empty() || !model.error_rules.empty() ||
           !model.assignments.empty() || model.observe || model.system.symmetry || model.system.selects_part();
}

/// The inputs of `equiv` or `reduce`. The options that shape a model apply to each that is no `.aut` file.
class Operands {
public:
    /// All models are loaded first, so that a mistake in the last does not cost the searches before it.
    Operands(const Options& options, const std::vector<std::filesystem::path>& files, Outputs& outputs) {
        if (std::ranges::all_of(files, is_aut_file) && shapes_a_model(options)) {
            refuse_file(files.front(),
                        "a transition system is taken as it is; only --hide, --show and --rename change it");
        }
        const auto models = files.size() - std::ranges::count_if(files, is_aut_file);
        if (options.semantics.size() > std::max<std::size_t>(models, 1)) {
            refuse_usage("--semantics names more semantics than there are models to run");
        }
        for (const std::filesystem::path& file : files) {
            Operand& operand = operands_.emplace_back(Operand{file.string()});
            if (is_aut_file(file)) {
                outputs.protect({file});
                continue;
            }
            Options own = options;
            own.model.input = file;
            const bool each_has_its_own = options.semantics.size() > 1;
            const std::string semantics =
                each_has_its_own ? options.semantics[operands_.size() - 1] : options.only_semantics();
            operand.subject = load_for_observing(own, semantics, outputs);
            operand.name += each_has_its_own ? fmt::format(" ({})", semantics) : "";
        }
    }

    void show_to(Observatory& observatory) const {
        for (const Operand& operand : operands_) {
            if (operand.subject) {
                observatory.explore(*operand.subject, operand.name);
            } else {
                observatory.read(operand.name);
            }
        }
    }

private:
    struct Operand {
        std::string name;
        std::optional<Subject> subject;
    };

    std::vector<Operand> operands_;
};

}  // namespace

ExitStatus reduce_command(const Options& options) {
    Outputs outputs;
    const Operands operands(options, {options.model.input}, outputs);
    for (const std::filesystem::path& file : options.out) {
        require_format(outputs.check(file), fmt::format("{} .json .txt", state_space_formats));
    }
    const ExploreOptions how = search_options(options);
    Observatory observatory(options, how);
    operands.show_to(observatory);

    Reduction result{observatory.inquiry()};
    Lts quotient;
    if (const std::optional<Lts>& lts = observatory.systems.front()) {
        attempt(result, [&] { quotient = reduce(*lts, result.under, observatory.effort()); });
    }
    result.states = quotient.states();
    result.transitions = quotient.moves.size();
    for (const std::filesystem::path& file : options.out) {
        if (extension_of(file) == ".json" || extension_of(file) == ".txt") {
            continue;
        }
        if (!result.complete()) {
            result.warnings.push_back(fmt::format("{} was not written", file.string()));
            continue;
        }
        write_lts(outputs, file, quotient);
        if (is_aut_file(file) && quotient.initial.size() != 1) {
            result.warnings.push_back(
                fmt::format("{} has a further state, with a step 'start' to each of {} initial states", file.string(),
                            quotient.initial.size()));
        }
    }
    return publish(result, options, how.limits, 0, outputs);
}

ExitStatus equiv_command(Options options) {
    BehaviourOptions& asked = options.behaviour;
    if (asked.right.empty() && extension_of(options.model.input) == ".pi") {
        return pi_test_command(options);
    }
    if (asked.right.empty() || !asked.under_name) {
        refuse_usage(fmt::format("{} is required; see graft equiv --help", asked.right.empty() ? "OTHER" : "--under"));
    }
    if (asked.wants_relation || asked.cancels_nothing) {
        refuse_usage("--relation and --no-cancel are for the test in one .pi file");
    }
    asked.under = parse_equivalence("--under", *asked.under_name);
    if (asked.inclusion) {
        require_inclusion(asked.under, "--included");
    }
    Outputs outputs;
    const Operands operands(options, {options.model.input, asked.right}, outputs);
    for (const std::filesystem::path& file : options.out) {
        require_format(outputs.check(file), ".json .txt");
    }
    Gallery gallery(options, outputs);
    const ExploreOptions how = search_options(options);
    Observatory observatory(options, how);
    operands.show_to(observatory);
    observatory.require_something_shown();

    EquivalenceCheck result{observatory.inquiry(), asked.inclusion};
    const std::optional<Lts>& left = observatory.systems[0];
    const std::optional<Lts>& right = observatory.systems[1];
    if (left && right) {
        attempt(result, [&] {
            result.witness = (asked.inclusion ? excess : difference)(*left, *right, result.under, observatory.effort());
        });
    }
    gallery.exhibits.systems = {left ? &*left : nullptr, right ? &*right : nullptr};
    return publish(result, options, how.limits, 0, outputs, gallery.exhibits);
}

}  // namespace graft::cli

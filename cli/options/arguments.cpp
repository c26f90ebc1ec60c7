// The commands, and which options each takes.

#include <algorithm>
#include <array>

#include "cli/options/help.hpp"
#include "cli/process/limits.hpp"
#include "cli/options/groups.hpp"

namespace graft::cli {
namespace {

/// GROOVE writes these with one dash, which CLI11 would read as several short flags.
constexpr std::array one_dash_flags{"-ef", "-traces", "-spanning", "-ctl", "-ltl"};

bool is_among(const auto& names, std::string_view name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

class CommandLine {
public:
    explicit CommandLine(Peers* peers) {
        options_.peers = peers;
        declare_searching_commands();
        declare_debugging_commands();
        declare_ports_command();
        declare_equivalence_commands();
        declare_other_commands();
    }

    ExitStatus run(std::vector<std::string> arguments) {
        options_.command = arguments.empty() ? "" : arguments.front();
        if (options_.command == "modelchecker") {
            std::erase(arguments, "-g");  // It only says that the generator's arguments follow.
        }
        if (options_.command == "generator" || options_.command == "modelchecker") {
            generator_.command_line.assign(arguments.begin() + 1, arguments.end());
            for (std::string& argument : arguments) {
                argument.insert(0, is_among(one_dash_flags, argument) ? "-" : "");
            }
        }
        program_.parse(std::move(arguments));
        if (is_distributed_ && options_.peers == nullptr) {
            refuse_usage("--distributed takes no value");
        }
        return chosen_ ? run_within_limits(options_, chosen_) : ExitStatus::clean;
    }

private:
    using Action = std::function<ExitStatus()>;

    Declarer add(Declarer& parent, const char* name, const char* summary, Declarer::Footer footer, Action action) {
        return parent.command(name, summary, std::move(footer),
                              [this, action = std::move(action)] { chosen_ = action; });
    }

    void declare_searching_commands() {
        Declarer explore = add(program_, "explore", "Visit every reachable state, and report each error with a trace",
                               help::explore, [this] { return explore_command(options_); });
        declare_model(explore, options_);
        explore.flag("--stuck", options_.stuck, "Also find the components that can stop for ever while others run");
        declare_search(explore, options_);
        declare_output(explore, options_, "Write the state space, result graphs or report; see below (repeatable)");
        declare_page(explore, options_);
        declare_long_runs(explore, options_, is_distributed_);

        Declarer compare =
            add(program_, "compare", "Explore inputs under several semantics, and show where they disagree",
                help::compare, [this] { return compare_command(options_, more_inputs_); });
        declare_model(compare, options_, "Shipped names, .graft files or .gps grammars; A+FILE adds a module to A");
        compare.require("--semantics");
        compare.rest("MORE", "Further inputs, for a matrix of inputs against semantics", append(more_inputs_));
        declare_behaviour(compare, options_, "weak-trace (default), failures or trace");
        compare.flag("--behaviour", options_.behaviour.is_compared, "Also compare what can be observed");
        declare_search(compare, options_);
        declare_output(compare, options_, "Also write the report to a .json or .txt file");
        declare_page(compare, options_);
        declare_long_runs(compare, options_, is_distributed_);

        Declarer check = add(program_, "check", "Decide the error rules and claims, or formulas in LTL and CTL",
                             help::check, [this] { return check_command(options_, check_); });
        declare_model(check, options_);
        declare_properties(check, check_);
        declare_search(check, options_, false);
        declare_output(check, options_, "Write the path's last graph (.gst) or the report (.json, .txt)");
        declare_page(check, options_);
    }

    void declare_debugging_commands() {
        Declarer simulate = add(program_, "simulate", "Take steps by hand or at random, or replay a trace",
                                help::simulate, [this] { return simulate_command(options_, debug_); });
        declare_model(simulate, options_);
        declare_saved_trace(simulate, debug_);
        simulate.value("--replay", "FILE", "Only replay that file's traces", [this](const std::string& file) {
            debug_.traces = file;
            debug_.only_replays = !file.empty();
        });
        simulate.value("--random", "N", "Only take N steps at random", count("--random", debug_.random_steps));
        simulate.exclude("--replay", "--after");
        simulate.exclude("--replay", "--random");
        simulate.value("--seed", "N", "Fix the random choices", count("--seed", debug_.seed));
        simulate.heading("Limits");
        declare_limits(simulate, options_.limits);
        declare_output(simulate, options_, "Write the trace (.json) or its last graph (repeatable)");

        Declarer explain = add(program_, "explain", "Say why a rule does not apply", help::explain,
                               [this] { return explain_command(options_, debug_); });
        declare_model(explain, options_);
        explain.heading("Positionals");
        explain.value("RULE", "", "A rule, a recipe, or a step's label", store(debug_.subject));
        explain.require("RULE");
        explain.rest("VARIABLE=VALUE", "What variables of the rule stand for", append(debug_.assignments));
        declare_saved_trace(explain, debug_);
        explain.heading("Limits");
        declare_limits(explain, options_.limits);
        explain.heading("Output");
        declare_json(explain, options_);
    }

    void declare_ports_command() {
        Declarer ports = add(program_, "ports", "Prove an interaction system free of deadlock from its port protocols",
                             help::ports, [this] { return ports_command(options_, with_fallback_); });
        ports.value("INPUT", "", "An interaction system (X.is)", store(options_.model.input));
        ports.require("INPUT");
        declare_set(ports, options_.model, "Override a parameter (repeatable)");
        ports.flag("--fallback", with_fallback_, "If the proof fails, explore the global behaviour");
        ports.flag("--symmetry", options_.model.system.symmetry, "In that search, fold identical components together");
        ports.heading("Limits");
        declare_resources(ports, options_);
        declare_output(ports, options_, "Write the protocols, graphs or report; see below (repeatable)");
        declare_page(ports, options_);
        ports.flag("--stats", options_.stats, "Also report the time of each phase");
    }

    void declare_equivalence_commands() {
        Declarer equiv = add(program_, "equiv", "Check whether two inputs behave alike, and show how they differ",
                             help::equiv, [this] { return equiv_command(options_); });
        declare_model(equiv, options_, "One for both inputs, or one for each");
        declare_behaviour(equiv, options_, "See below", true);
        equiv.flag("--included", options_.behaviour.inclusion, "Ask only whether OTHER allows all that INPUT does");
        equiv.value("OTHER", "", "The input to compare it with", store(options_.behaviour.right));
        equiv.heading("The test in a .pi file");
        equiv.flag("--relation", options_.behaviour.wants_relation, "Where the answer is yes, also print the relation");
        equiv.flag("--no-cancel", options_.behaviour.cancels_nothing, "Cancel no equivalent parallel components");
        declare_search(equiv, options_);
        declare_output(equiv, options_, "Also write the report to a .json or .txt file");
        declare_page(equiv, options_);

        Declarer reduce = add(program_, "reduce", "Shrink a state space to the smallest one that behaves alike",
                              help::reduce, [this] { return reduce_command(options_); });
        declare_model(reduce, options_);
        declare_behaviour(reduce, options_, "See below");
        declare_search(reduce, options_);
        declare_output(reduce, options_, "Write the result (.aut, .dot, .gxl) or the report (.json, .txt)");
        reduce.require("--under");
    }

    void declare_other_commands() {
        Declarer convert =
            add(program_, "convert", "Write a model as text rules, a GROOVE grammar, a start graph or pictures",
                help::convert, [this] { return convert_command(options_, drawing_); });
        declare_model(convert, options_);
        declare_output(convert, options_, "A grammar (.graft, .gps) or its start graph (.gst, .gxl, .dot, .svg)");
        convert.require("--out");
        convert.heading("Pictures (.dot, .svg)");
        convert.flag("--types", drawing_.types, "Draw the type graph");
        convert.repeatable("--rule", "NAME", "Draw this rule (repeatable)", append(drawing_.rules));
        convert.flag("--rules", drawing_.all_rules, "Draw every rule; # in the file's name stands for the rule's");
        convert.heading("Limits");
        declare_time_and_memory(convert, options_.limits);

        Declarer semantics = program_.command("semantics", "List or print the shipped rule modules", help::semantics);
        Declarer list = add(semantics, "list", "List the shipped modules", nullptr,
                            [this] { return list_semantics_command(options_); });
        Declarer show = add(semantics, "show", "Print one, as a starting point for your own", nullptr,
                            [this] { return show_semantics_command(options_, module_); });
        show.value("NAME", "", "A name from the list", store(module_));
        show.require("NAME");
        declare_json(list, options_);
        declare_json(show, options_);

        Declarer generator = add(program_, "generator", "Explore with the flags and output of GROOVE's Generator",
                                 help::generator, [this] { return generator_command(options_, generator_); });
        declare_generator(generator, options_, generator_);
        Declarer modelchecker =
            add(program_, "modelchecker", "Check formulas with the flags and output of GROOVE's ModelChecker",
                help::modelchecker, [this] { return modelchecker_command(options_, check_, generator_); });
        declare_modelchecker(modelchecker, options_, check_, generator_);
    }

    Declarer program_ = Declarer::program(
        "graft", "graft explores every behaviour of a semantics that is written as graph rules.", help::program);
    Options options_;
    CheckOptions check_;
    DrawingOptions drawing_;
    DebugOptions debug_;
    GeneratorOptions generator_;
    std::vector<std::filesystem::path> more_inputs_;
    std::string module_;
    bool with_fallback_ = false;
    bool is_distributed_ = false;
    Action chosen_;
};

}  // namespace

ExitStatus run_command_line(std::vector<std::string> arguments, Peers* peers) {
    return CommandLine(peers).run(std::move(arguments));
}

}  // namespace graft::cli

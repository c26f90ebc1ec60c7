#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <functional>

#include "graft/cli/check.hpp"
#include "graft/cli/commands.hpp"
#include "graft/cli/help.hpp"
#include "graft/cli/option_values.hpp"

namespace graft::cli {
namespace {

constexpr std::uint64_t most_threads = 4096;

/// Names that are reserved, so that using one is told apart from a slip of the pen.
constexpr std::array unavailable_options{"--checkpoint", "--resume", "--distributed"};
/// GROOVE writes these with one dash, which CLI11 would read as several short flags.
constexpr std::array one_dash_flags{"-ef", "-traces", "-spanning", "-ctl", "-ltl"};

bool is_among(const auto& names, std::string_view name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

/// Declares the options of one command, under headings.
class Declarer {
public:
    using Handler = std::function<void(const std::string&)>;

    explicit Declarer(CLI::App& command) : command_(command) {}

    void heading(std::string text) { heading_ = std::move(text); }

    CLI::Option* value(const std::string& name, const std::string& kind, const std::string& help,
                       const Handler& handle) {
        const auto handle_all = [handle](const CLI::results_t& texts) {
            std::for_each(texts.begin(), texts.end(), handle);
            return true;
        };
        return command_.add_option(name, handle_all, help)->option_text(kind)->group(heading_);
    }

    CLI::Option* repeatable(const std::string& name, const std::string& kind, const std::string& help,
                            const Handler& handle) {
        return value(name, kind, help, handle)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }

    void flag(const std::string& name, bool& target, const std::string& help) {
        command_
            .add_flag_callback(
                name, [&target] { target = true; }, help)
            ->group(heading_);
    }

    void require(const std::string& name) { command_.get_option(name)->required(); }

private:
    CLI::App& command_;
    std::string heading_ = "Options";
};

template <class Target>
Declarer::Handler store(Target& target) {
    return [&target](const std::string& text) { target = text; };
}

template <class Target>
Declarer::Handler append(Target& target) {
    return [&target](const std::string& text) { target.emplace_back(text); };
}

template <class Target>
Declarer::Handler count(const char* option, Target& target, std::uint64_t least = 0, std::uint64_t most = UINT64_MAX) {
    return [=, &target](const std::string& text) { target = parse_count(option, text, least, most); };
}

Declarer::Handler assign(const char* option, ModelRequest& model) {
    return [=, &model](const std::string& text) { model.assignments.push_back(parse_assignment(option, text)); };
}

Declarer::Handler append_each(std::vector<std::string>& target) {
    return [&target](const std::string& list) {
        const std::vector<std::string> names = split(list, ',');
        target.insert(target.end(), names.begin(), names.end());
    };
}

void declare_system(Declarer& declare, SystemOptions& system) {
    declare.heading("Interaction systems");
    declare.flag("--symmetry", system.symmetry, "Fold identical components, or parts of a net, together");
    declare.repeatable("--partial", "A,B,...", "The partial behaviour of these components",
                       append_each(system.partial));
    declare.repeatable("--ports", "A:P,B:Q,...", "The port behaviour of these ports", append_each(system.ports));
    declare.value("--view", "A:P", "The view of a component through its port", store(system.view));
}

/// `semantics_help` is for a command that takes a list of them.
void declare_model(Declarer& declare, Options& options, const char* semantics_help = nullptr) {
    ModelRequest& model = options.model;
    declare.value("INPUT", "", "A grammar, a start graph or a program; see below", store(model.input))->required();
    declare.heading("Model");
    if (semantics_help != nullptr) {
        declare.repeatable("--semantics", "A,B,...", semantics_help, append_each(options.semantics));
    } else {
        declare.value("--semantics", "NAME|FILE", "A shipped name, a .graft file or a .gps grammar",
                      append(options.semantics));
    }
    declare.repeatable("--start", "NAME|FILE", "The start graph", append(model.start));
    declare.repeatable("--with", "FILE", "Add a module, such as further error rules (repeatable)", append(model.with));
    declare.repeatable("--error-rule", "NAME", "Treat an ordinary rule as an error rule (repeatable)",
                       append(model.error_rules));
    declare.repeatable("--set", "NAME=VALUE", "Override a constant, parameter or grammar property (repeatable)",
                       assign("--set", model));
    declare.value("--steps", "merged|fine", "Merge the steps whose order cannot matter (default), or branch at each",
                  [&](const std::string& text) {
                      if (text != "fine" && text != "merged") {
                          refuse_usage(fmt::format("--steps takes merged or fine, not '{}'", text));
                      }
                      model.fine_steps = text == "fine";
                  });
    declare_system(declare, model.system);
}

void declare_limits(Declarer& declare, Limits& limits) {
    declare.value("--max-states", "N", "Stop at N states", count("--max-states", limits.max_states, 1));
    declare.value("--max-memory", "SIZE", "Stop at this much memory, as in 500M (default: most of what is free)",
                  [&](const std::string& text) { limits.max_memory = parse_size("--max-memory", text); });
    declare.value("--timeout", "SECONDS", "Stop after this long",
                  [&](const std::string& text) { limits.timeout = parse_seconds("--timeout", text); });
    declare.value("--max-recipe-steps", "N",
                  fmt::format("Stop if one run of a recipe takes N steps (default: {})", limits.max_recipe_steps),
                  count("--max-recipe-steps", limits.max_recipe_steps, 1));
}

void declare_resources(Declarer& declare, Options& options) {
    declare.value("--threads", "N", "How many threads search (default: one per core)",
                  count("--threads", options.threads, 1, most_threads));
    declare_limits(declare, options.limits);
}

CLI::Option* declare_saved_trace(Declarer& declare, DebugOptions& debug) {
    declare.heading("Run");
    CLI::Option* after = declare.value(
        "--after", "FILE", "Begin at the end of a saved run, or of a JSON report's trace", store(debug.traces));
    declare.value("--error", "NAME", "Choose the report's trace to this error", store(debug.error));
    declare.value("--at", "N", "Take only the trace's first N steps", count("--at", debug.length));
    return after;
}

void declare_search(Declarer& declare, Options& options, bool seeks_errors = true) {
    declare.heading("Search");
    if (seeks_errors) {
        declare.flag("--first", options.first, "Stop at the first error");
    }
    declare.value("--max-depth", "N", "Expand only the states fewer than N steps from the start",
                  count("--max-depth", options.limits.max_depth));
    declare_resources(declare, options);
    declare.repeatable("--without", "NAME", "Switch off an optimisation, which changes no result (repeatable)",
                       [&](const std::string& name) { switch_off(options.optimisations, name); });
    declare.heading("Output");
    declare.flag("--stats", options.stats, "Also report time per phase, memory per state and transitions per rule");
}

void declare_behaviour(Declarer& declare, Options& options, const std::string& relations, bool keeps_name = false) {
    LabelFilter& filter = options.behaviour.filter;
    const auto add_labels = [](const char* option, std::vector<std::string>& target, const std::string& text) {
        const std::vector<std::string> labels = parse_labels(option, text);
        target.insert(target.end(), labels.begin(), labels.end());
    };
    declare.heading("Behaviour");
    const Declarer::Handler parse = [&](const std::string& text) {
        options.behaviour.under = parse_equivalence("--under", text);
    };
    declare.value("--under", "RELATION", relations, keeps_name ? store(options.behaviour.under_name) : parse);
    declare.repeatable("--observe", "WHAT", "What a step shows: labels, rules, output, or what the language offers",
                       [&, add_labels](const std::string& text) {
                           std::optional<std::vector<std::string>>& words = options.model.observe;
                           add_labels("--observe", words ? *words : words.emplace(), text);
                       });
    declare.repeatable("--hide", "A,B,...", "Make these labels silent; a name covers name(...), and * any text",
                       [&, add_labels](const std::string& text) { add_labels("--hide", filter.hidden, text); });
    declare.repeatable("--show", "A,B,...", "Make all other labels silent",
                       [&, add_labels](const std::string& text) { add_labels("--show", filter.shown, text); });
    declare.repeatable("--rename", "OLD=NEW,...", "Rename the labels that stay visible",
                       [&](const std::string& text) { parse_renaming("--rename", text, filter); });
}

CLI::Option* declare_output(Declarer& declare, Options& options, const std::string& formats) {
    declare.heading("Output");
    declare.flag("--json", options.json, "Print one JSON object instead of text");
    return declare.repeatable("--out", "FILE", formats, append(options.out));
}

void declare_page(Declarer& declare, Options& options) {
    declare.value("--html", "FILE", "Also write the report as a page that works offline", [&](const std::string& file) {
        if (file.empty()) {
            refuse_usage("--html needs the name of a file");
        }
        options.html = file;
    });
}

void declare_formulas(Declarer& declare, CheckOptions& asked, const std::string& ltl_help,
                      const std::string& ctl_help) {
    // Each is handled as it comes, so that the report keeps the user's order.
    declare
        .repeatable("--ltl", "FORMULA", ltl_help,
                    [&](const std::string& text) {
                        asked.formulas.push_back({temporal::Logic::ltl, text});
                    })
        ->trigger_on_parse();
    declare
        .repeatable("--ctl", "FORMULA", ctl_help,
                    [&](const std::string& text) {
                        asked.formulas.push_back({temporal::Logic::ctl, text});
                    })
        ->trigger_on_parse();
}

void declare_properties(Declarer& declare, CheckOptions& asked) {
    const auto add_actions = [](const char* option, std::vector<std::string>& target) {
        return [option, &target](const std::string& text) {
            std::ranges::move(parse_labels(option, text), std::back_inserter(target));
        };
    };
    declare.heading("Properties");
    declare_formulas(declare, asked, "A formula about every fair path (repeatable)",
                     "A formula about the initial state (repeatable)");
    declare.repeatable("--claim", "NAME", "A claim of the input (repeatable; default: all, if there is no formula)",
                       append_each(asked.claims));
    declare.heading("Fairness");
    declare.repeatable("--weak-fair", "A,B,...", "These actions cannot stay enabled for ever without being taken",
                       add_actions("--weak-fair", asked.fairness.weak));
    declare.repeatable("--strong-fair", "A,B,...", "These cannot be enabled again and again without being taken",
                       add_actions("--strong-fair", asked.fairness.strong));
    declare.flag("--fair-processes", asked.fairness.weak_processes, "Weak fairness to each process");
    declare.flag("--strong-fair-processes", asked.fairness.strong_processes, "Strong fairness to each process");
}

void declare_groove_model(Declarer& declare, ModelRequest& model) {
    declare.value("GRAMMAR", "", "The grammar (default extension .gps)", store(model.input))->required();
    declare.repeatable("START", "...", "Start graphs, by name or path", append(model.start))
        ->expected(0, -1)
        ->allow_extra_args();
    declare.heading("GROOVE's flags");
}

void declare_groove_settings(Declarer& declare, ModelRequest& model, GeneratorOptions& flags) {
    declare.repeatable("-D", "KEY[+]=VALUE", "Set a grammar property, or append to it", assign("-D", model));
    declare.value("-P", "FILE", "Read the grammar properties from this file", store(model.properties_file));
    declare.value("-v", "0|1|2", "How much to print (default 1)", count("-v", flags.verbosity, 0, 2));
    declare.heading("Further options");
}

void declare_modelchecker(Declarer& declare, Options& options, CheckOptions& asked, GeneratorOptions& flags) {
    declare_groove_model(declare, options.model);
    declare_formulas(declare, asked, "As -ltl: an LTL formula (repeatable)", "As -ctl: a CTL formula (repeatable)");
    declare.value("-s", "bfs|dfs", "Either explores every state that is needed", store(flags.strategy));
    declare_groove_settings(declare, options.model, flags);
    declare_resources(declare, options);
}

void declare_generator(Declarer& declare, Options& options, GeneratorOptions& flags) {
    declare_groove_model(declare, options.model);
    declare.value("-s", "STRATEGY", "How to explore; see below", store(flags.strategy));
    declare.value("-a", "ACCEPTOR", "Which states are results; see below", store(flags.acceptor));
    declare.value("-r", "N", "Stop after N results (default 0: never)", count("-r", flags.result_count));
    declare.value("-o", "FILE", "Save the state space (.gxl, .aut, .dot); # stands for GRAMMAR@START",
                  store(flags.state_space_pattern));
    declare.value("-f", "FILE", "Save the result states (.gst, .gxl, .dot); # stands for the state's number",
                  store(flags.result_pattern));
    declare.value("--ef", "FLAGS", "As -ef: mark the start, final, open and result states, or number all (sforn)",
                  store(flags.mark_flags));
    declare.flag("--spanning", flags.spanning, "As -spanning: save only a spanning tree");
    declare.flag("--traces", flags.traces, "As -traces: save only the paths to the results");
    declare.value("-l", "FOLDER", "Also keep the report as a log file there", store(flags.log_folder));
    declare_groove_settings(declare, options.model, flags);
    declare.value("--seed", "N", "For the random strategy", count("--seed", flags.seed));
    declare_resources(declare, options);
}

/// The commands, and what their options fill in.
class CommandLine {
public:
    CommandLine() {
        app_.get_formatter()->column_width(28);
        app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
        app_.set_help_flag("-h,--help", "Print this help");
        app_.set_version_flag("--version", "graft " GRAFT_VERSION, "Print the version");
        app_.footer(help::program)->group("Commands")->require_subcommand(0, 1);
        declare_searching_commands();
        declare_debugging_commands();
        declare_ports_command();
        declare_equivalence_commands();
        declare_other_commands();
    }

    ExitStatus run(std::vector<std::string> arguments) {
        refuse_unknown_names(arguments);
        if (arguments.front() == "modelchecker") {
            std::erase(arguments, "-g");  // It only says that the generator's arguments follow.
        }
        if (arguments.front() == "generator" || arguments.front() == "modelchecker") {
            generator_.command_line.assign(arguments.begin() + 1, arguments.end());
            for (std::string& argument : arguments) {
                argument.insert(0, is_among(one_dash_flags, argument) ? "-" : "");
            }
        }
        options_.command = arguments.front();
        const std::string help = arguments.front().starts_with('-') ? "--help" : arguments.front() + " --help";
        std::reverse(arguments.begin(), arguments.end());
        try {
            app_.parse(arguments);
        } catch (const CLI::Success& request) {
            app_.exit(request);
        } catch (const CLI::ParseError& error) {
            refuse_usage(fmt::format("{}; see graft {}", error.what(), help));
        }
        return status_;
    }

private:
    CLI::App& add(CLI::App& parent, const char* name, const char* summary, std::function<std::string()> footer,
                  std::function<ExitStatus()> action) {
        CLI::App* command = parent.add_subcommand(name, summary)->footer("")->footer(std::move(footer));
        return *command->callback([this, action = std::move(action)] { status_ = action(); });
    }

    void declare_searching_commands() {
        Declarer explore(add(app_, "explore", "Visit every reachable state, and report each error with a trace",
                             help::explore, [this] { return explore_command(options_); }));
        declare_model(explore, options_);
        explore.flag("--stuck", options_.stuck, "Also find the components that can stop for ever while others run");
        declare_search(explore, options_);
        declare_output(explore, options_, "Write the state space, result graphs or report; see below (repeatable)");
        declare_page(explore, options_);

        Declarer compare(add(app_, "compare", "Explore inputs under several semantics, and show where they disagree",
                             help::compare, [this] { return compare_command(options_, more_inputs_); }));
        declare_model(compare, options_, "Shipped names, .graft files or .gps grammars; A+FILE adds a module to A");
        compare.require("--semantics");
        compare
            .repeatable("MORE", "...", "Further inputs, for a matrix of inputs against semantics", append(more_inputs_))
            ->expected(0, -1)
            ->allow_extra_args();
        declare_behaviour(compare, options_, "weak-trace (default), failures or trace");
        compare.flag("--behaviour", options_.behaviour.is_compared, "Also compare what can be observed");
        declare_search(compare, options_);
        declare_output(compare, options_, "Also write the report to a .json or .txt file");
        declare_page(compare, options_);

        Declarer check(add(app_, "check", "Check temporal properties: LTL with past, CTL and claims, under fairness",
                           help::check, [this] { return check_command(options_, check_); }));
        declare_model(check, options_);
        declare_properties(check, check_);
        declare_search(check, options_, false);
        declare_output(check, options_, "Write the path's last graph (.gst) or the report (.json, .txt)");
        declare_page(check, options_);
    }

    void declare_debugging_commands() {
        Declarer simulate(add(app_, "simulate", "Take steps by hand or at random, or replay a trace", help::simulate,
                              [this] { return simulate_command(options_, debug_); }));
        declare_model(simulate, options_);
        CLI::Option* after = declare_saved_trace(simulate, debug_);
        CLI::Option* replay =
            simulate.value("--replay", "FILE", "Only replay that file's traces", [this](const std::string& file) {
                debug_.traces = file;
                debug_.only_replays = !file.empty();
            });
        replay->excludes(after)->excludes(
            simulate.value("--random", "N", "Only take N steps at random", count("--random", debug_.random_steps)));
        simulate.value("--seed", "N", "Fix the random choices", count("--seed", debug_.seed));
        simulate.heading("Limits");
        declare_limits(simulate, options_.limits);
        declare_output(simulate, options_, "Write the trace (.json) or its last graph (repeatable)");

        Declarer explain(add(app_, "explain", "Say why a rule does not apply", help::explain,
                             [this] { return explain_command(options_, debug_); }));
        declare_model(explain, options_);
        explain.heading("Positionals");
        explain.value("RULE", "", "A rule, a recipe, or a step's label", store(debug_.subject))->required();
        explain.repeatable("VARIABLE=VALUE", "...", "What variables of the rule stand for", append(debug_.assignments))
            ->expected(0, -1)
            ->allow_extra_args();
        declare_saved_trace(explain, debug_);
        explain.heading("Limits");
        declare_limits(explain, options_.limits);
        explain.heading("Output");
        explain.flag("--json", options_.json, "Print one JSON object instead of text");
    }

    void declare_ports_command() {
        Declarer ports(add(app_, "ports", "Prove an interaction system free of deadlock from its port protocols",
                           help::ports, [this] { return ports_command(options_, with_fallback_); }));
        ports.value("INPUT", "", "An interaction system (X.is)", store(options_.model.input))->required();
        ports.repeatable("--set", "NAME=VALUE", "Override a parameter (repeatable)", assign("--set", options_.model));
        ports.flag("--fallback", with_fallback_, "If the proof fails, explore the global behaviour");
        ports.flag("--symmetry", options_.model.system.symmetry, "In that search, fold identical components together");
        ports.heading("Limits");
        declare_resources(ports, options_);
        declare_output(ports, options_, "Write the protocols, graphs or report; see below (repeatable)");
        declare_page(ports, options_);
        ports.flag("--stats", options_.stats, "Also report the time of each phase");
    }

    void declare_equivalence_commands() {
        Declarer equiv(add(app_, "equiv", "Check whether two inputs behave alike, and show how they differ",
                           help::equiv, [this] { return equiv_command(options_); }));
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

        Declarer reduce(add(app_, "reduce", "Shrink a state space to the smallest one that behaves alike", help::reduce,
                            [this] { return reduce_command(options_); }));
        declare_model(reduce, options_);
        declare_behaviour(reduce, options_, "See below");
        declare_search(reduce, options_);
        declare_output(reduce, options_, "Write the result (.aut, .dot, .gxl) or the report (.json, .txt)");
        reduce.require("--under");
    }

    void declare_other_commands() {
        Declarer convert(add(app_, "convert",
                             "Write a model as text rules, a GROOVE grammar, a start graph or pictures", help::convert,
                             [this] { return convert_command(options_, drawing_); }));
        declare_model(convert, options_);
        declare_output(convert, options_, "A grammar (.graft, .gps) or its start graph (.gst, .gxl, .dot, .svg)")
            ->required();
        convert.heading("Pictures (.dot, .svg)");
        convert.flag("--types", drawing_.types, "Draw the type graph");
        convert.repeatable("--rule", "NAME", "Draw this rule (repeatable)", append(drawing_.rules));
        convert.flag("--rules", drawing_.all_rules, "Draw every rule; # in the file's name stands for the rule's");

        CLI::App& semantics = *app_.add_subcommand("semantics", "List or print the shipped rule modules");
        semantics.footer(help::semantics())->require_subcommand(1);
        Declarer list(add(semantics, "list", "List the shipped modules", nullptr,
                          [this] { return list_semantics_command(options_); }));
        Declarer show(add(semantics, "show", "Print one, as a starting point for your own", nullptr,
                          [this] { return show_semantics_command(options_, module_); }));
        show.value("NAME", "", "A name from the list", store(module_))->required();
        for (Declarer* declare : {&list, &show}) {
            declare->flag("--json", options_.json, "Print one JSON object instead of text");
        }

        Declarer generator(add(app_, "generator", "Explore with the flags and output of GROOVE's Generator",
                               help::generator, [this] { return generator_command(options_, generator_); }));
        declare_generator(generator, options_, generator_);
        Declarer modelchecker(
            add(app_, "modelchecker", "Check formulas with the flags and output of GROOVE's ModelChecker",
                help::modelchecker, [this] { return modelchecker_command(options_, check_, generator_); }));
        declare_modelchecker(modelchecker, options_, check_, generator_);
    }

    void refuse_unknown_names(const std::vector<std::string>& arguments) {
        if (arguments.empty()) {
            refuse_usage("name a command\n\n" + app_.help());
        }
        const std::string& command = arguments.front();
        const auto is_named = [&](const CLI::App* candidate) { return candidate->get_name() == command; };
        if (!command.starts_with('-') && std::as_const(app_).get_subcommands(is_named).empty()) {
            refuse_usage(fmt::format("'{}' is not a command; see graft --help", command));
        }
        for (const std::string& argument : arguments) {
            const std::string name = argument.substr(0, argument.find('='));
            if (is_among(unavailable_options, name)) {
                refuse_usage(fmt::format("the option {} is not available in this version of graft", name));
            }
        }
    }

    CLI::App app_{"graft explores every behaviour of a semantics that is written as graph rules.", "graft"};
    Options options_;
    CheckOptions check_;
    DrawingOptions drawing_;
    DebugOptions debug_;
    GeneratorOptions generator_;
    std::vector<std::filesystem::path> more_inputs_;
    std::string module_;
    bool with_fallback_ = false;
    ExitStatus status_ = ExitStatus::clean;
};

}  // namespace

ExitStatus run_command_line(std::vector<std::string> arguments) {
    return CommandLine().run(std::move(arguments));
}

}  // namespace graft::cli

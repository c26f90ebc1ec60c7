// The commands, and which options each takes.

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "cli/options/groups.hpp"
#include "cli/options/help.hpp"
#include "cli/process/limits.hpp"

namespace graft::cli {
namespace {

/// GROOVE writes these with one dash, which CLI11 would read as several short flags.
constexpr std::array one_dash_flags{"-ef", "-traces", "-spanning", "-ctl", "-ltl"};

bool is_among(const auto& names, std::string_view name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

std::string shell_word(const std::string& text) {
    const bool is_plain = !text.empty() && text.find_first_of(" \t\n!\"#$&'()*;<>?[\\]^`{|}~") == std::string::npos;
    return is_plain ? text : '\'' + boost::replace_all_copy(text, "'", R"('\'')") + '\'';
}

class CommandLine {
public:
    explicit CommandLine(Peers* peers) {
        options_.peers = peers;
        declare_searching_commands();
        declare_debugging_commands();
        declare_equivalence_commands();
        declare_language_commands();
        declare_other_commands();
    }

    ExitStatus run(std::vector<std::string> arguments) {
        options_.command = arguments.empty() ? "" : arguments.front();
        options_.command_line = "graft";
        for (const std::string& argument : arguments) {
            options_.command_line += ' ' + shell_word(argument);
        }
        if (options_.command == "modelchecker") {
            std::erase(arguments, "-g");  // It only says that the generator's arguments follow.
        }
        if (help::groove_usage(options_.command)) {
            generator_.command_line.assign(arguments.begin() + 1, arguments.end());
            for (std::string& argument : arguments) {
                argument.insert(0, is_among(one_dash_flags, argument) ? "-" : "");
            }
        }
        program_.parse(std::move(arguments));
        if (is_distributed_ && options_.peers == nullptr) {
            refuse_usage("--distributed takes no value");
        }
        if ((options_.hunting.is_alone || check_.hunting.is_alone) && options_.limits.max_depth) {
            refuse_usage("a hunt has no bound on its depth, so --max-depth goes only with --strategy breadth-first");
        }
        if (chosen_ && options_.command == "lsp") {
            return chosen_();  // It has no limits, and a signal ends it at once.
        }
        return chosen_ ? run_within_limits(options_, chosen_) : ExitStatus::clean;
    }

private:
    using Action = std::function<ExitStatus()>;

    Declarer add(Declarer& parent, const std::string& name, const std::string& summary, Action action) {
        return parent.command(
            name, summary, [name] { return help::footer(name); },
            [this, action = std::move(action)] { chosen_ = action; });
    }

    void declare_searching_commands() {
        Declarer explore = add(program_, "explore", "Visit every reachable state, and report each error with a trace",
                               [this] { return explore_command(options_); });
        declare_model(explore, options_);
        explore.repeatable("--outcome", "TEXT", "Show a run to each outcome that contains the text (repeatable)",
                           append(options_.outcomes));
        declare_search(explore, options_);
        declare_output(explore, options_, "Write the state space, result graphs or report; see below (repeatable)");
        declare_page(explore, options_);
        declare_long_runs(explore, options_, is_distributed_);

        Declarer compare =
            add(program_, "compare", "Explore inputs under several semantics, and show where they disagree",
                [this] { return run_comparison(); });
        declare_model(compare, options_, "Shipped names, .graft files or .gps grammars; A+FILE adds a module to A");
        compare.require("--semantics");
        compare.rest("MORE", "Further inputs, for a matrix of inputs against semantics", append(more_inputs_));
        declare_behaviour(compare, options_, "weak-trace (default), failures or trace");
        compare.flag("--behaviour", options_.behaviour.is_compared, "Also compare what can be observed");
        compare.require("INPUT", false);
        compare.heading("Finding a program on which they disagree");
        compare.flag("--search", search_.searches, "Take no input, and look for a smallest such program");
        compare.value("--max-size", "N", "Look at no larger program", count("--max-size", search_.max_size, 0, 1000));
        compare.flag("--all", search_.wants_all, "Find every minimal one; --out X.graft saves them for graft test");
        compare.value("--generator", "FILE", "Write the programs by this module's syntax", store(search_.generator));
        compare.flag("--shrink", search_.shrinks, "Make the input as small as it can be and still disagree");
        declare_hunting(compare, options_.hunting);
        declare_search(compare, options_);
        declare_output(compare, options_, "Also write the report (.json, .txt), or the program that was found");
        declare_page(compare, options_);
        declare_long_runs(compare, options_, is_distributed_);

        Declarer check = add(program_, "check", "Decide the error rules and claims, or formulas in LTL and CTL",
                             [this] { return check_command(options_, check_); });
        declare_model(check, options_);
        declare_properties(check, check_);
        declare_search(check, options_, false);
        declare_output(check, options_, "Write the path's last graph (.gst) or the report (.json, .txt)");
        declare_page(check, options_);
        declare_long_runs(check, options_, is_distributed_);
    }

    ExitStatus run_comparison() {
        if ((search_.searches || search_.shrinks) && more_inputs_.empty()) {
            search_.seed = options_.hunting.seed.value_or(search_.seed);
            return program_search_command(options_, search_);
        }
        if (search_.searches || search_.shrinks || search_.wants_all || search_.max_size ||
            !search_.generator.empty()) {
            refuse_usage(
                "--max-size, --all and --generator go with --search, which takes no input; --shrink takes one");
        }
        if (options_.model.input.empty()) {
            refuse_usage("INPUT is required, unless --search is to look for one");
        }
        return compare_command(options_, more_inputs_);
    }

    void declare_debugging_commands() {
        Declarer test = add(program_, "test", "Run the tests in .graft files, and report the rules that never fired",
                            [this] { return test_command(options_, more_inputs_); });
        test.rest("PATH", "Files or folders; the default is the current folder", append(more_inputs_));
        declare_search(test, options_, false);
        declare_output(test, options_, "Also write the report to a .json or .txt file");

        Declarer simulate = add(program_, "simulate", "Take steps by hand or at random, or replay a trace", [this] {
            return (debug_.is_in_browser ? browser_command : simulate_command)(options_, debug_);
        });
        declare_model(simulate, options_);
        declare_saved_trace(simulate, debug_);
        simulate.value("--replay", "FILE", "Only replay that file's traces", [this](const std::string& file) {
            debug_.traces = file;
            debug_.only_replays = !file.empty();
        });
        simulate.value("--random", "N", "Only take N steps at random", count("--random", debug_.random_steps));
        simulate.exclude("--replay", "--after");
        simulate.exclude("--replay", "--random");
        simulate.flag("--browser", debug_.is_in_browser,
                      "Steer the run on a page; --semantics A,B shows two side by side");
        simulate.value("--port", "N", "The port of that page (default: any free one)", count("--port", debug_.port));
        simulate.value("--seed", "N", "Fix the random choices", count("--seed", debug_.seed));
        simulate.heading("Limits");
        declare_limits(simulate, options_.limits);
        declare_output(simulate, options_, "Write the trace (.json) or its last graph (repeatable)");
        for (const char* other : {"--after", "--error", "--at", "--replay", "--random", "--out", "--json"}) {
            simulate.exclude("--browser", other);
        }

        Declarer explain = add(program_, "explain", "Say why a rule does not apply, or why two do not commute",
                               [this] { return explain_command(options_, debug_); });
        declare_model(explain, options_);
        explain.heading("Positionals");
        explain.value("RULE", "", "A rule, a recipe, or a step's label", store(debug_.subject));
        explain.require("RULE");
        explain.rest("VARIABLE=VALUE", "What variables of the rule stand for", append(debug_.assignments));
        declare_saved_trace(explain, debug_);
        explain.heading("Critical pairs");
        explain.value("--against", "OTHER", "Say instead why RULE and OTHER do not commute", store(debug_.against));
        explain.exclude("--against", "--after");
        explain.heading("Limits");
        declare_limits(explain, options_.limits);
        declare_output(explain, options_, "With --against, write the graph: .svg, .dot, .gst or .gxl (repeatable)");
    }

    void declare_language_commands() {
        for (const FrontEnd& language : front_ends()) {
            for (const LanguageCommand& command : language.commands) {
                if (program_.has_command(command.name)) {
                    continue;
                }
                Declarer own = add(program_, command.name, command.summary, [this, &language, &command] {
                    return language_command(options_, language, command);
                });
                declare_input(own, options_.model, language.inputs);
                declare_language_options(own, options_.model, command.options);
                own.heading("Limits");
                declare_resources(own, options_);
                declare_output(own, options_, "Write a result or the report; see below (repeatable)");
                declare_page(own, options_);
                own.flag("--stats", options_.stats, "Also report the time of each phase");
            }
        }
    }

    void declare_equivalence_commands() {
        Declarer equiv = add(program_, "equiv", "Check whether two inputs behave alike, and show how they differ",
                             [this] { return equiv_command(options_); });
        declare_model(equiv, options_, "One for both inputs, or one for each");
        declare_behaviour(equiv, options_, "See below", true);
        equiv.flag("--included", options_.behaviour.inclusion, "Ask only whether OTHER allows all that INPUT does");
        equiv.value("OTHER", "", "The input to compare it with", store(options_.behaviour.right));
        declare_search(equiv, options_);
        declare_output(equiv, options_, "Also write the report to a .json or .txt file");
        declare_page(equiv, options_);

        Declarer reduce = add(program_, "reduce", "Shrink a state space to the smallest one that behaves alike",
                              [this] { return reduce_command(options_); });
        declare_model(reduce, options_);
        declare_behaviour(reduce, options_, "See below");
        declare_search(reduce, options_);
        declare_output(reduce, options_, "Write the result (.aut, .dot, .gxl) or the report (.json, .txt)");
        reduce.require("--under");
    }

    void declare_other_commands() {
        Declarer convert =
            add(program_, "convert", "Write a model as text rules, a GROOVE grammar, a start graph or pictures",
                [this] { return convert_command(options_, drawing_); });
        declare_model(convert, options_);
        declare_output(convert, options_, "A grammar (.graft, .gps) or its start graph (.gst, .gxl, .dot, .svg)");
        convert.require("--out");
        convert.heading("Pictures (.dot, .svg)");
        convert.flag("--types", drawing_.types, "Draw the type graph");
        convert.repeatable("--rule", "NAME", "Draw this rule (repeatable)", append(drawing_.rules));
        convert.flag("--rules", drawing_.all_rules, "Draw every rule; # in the file's name stands for the rule's");
        convert.heading("Limits");
        declare_time_and_memory(convert, options_.limits);

        Declarer semantics = program_.command("semantics", "List or print the shipped rule modules",
                                              [] { return help::footer("semantics"); });
        Declarer list =
            add(semantics, "list", "List the shipped modules", [this] { return list_semantics_command(options_); });
        Declarer show = add(semantics, "show", "Print one, as a starting point for your own",
                            [this] { return show_semantics_command(options_, module_); });
        show.value("NAME", "", "A name from the list", store(module_));
        show.require("NAME");
        declare_json(list, options_);
        declare_json(show, options_);

        add(program_, "lsp", "Serve an editor with the Language Server Protocol, on standard input and output",
            lsp_command);

        Declarer generator = add(program_, "generator", "Explore with the flags and output of GROOVE's Generator",
                                 [this] { return generator_command(options_, generator_); });
        declare_generator(generator, options_, generator_);
        Declarer modelchecker =
            add(program_, "modelchecker", "Check formulas with the flags and output of GROOVE's ModelChecker",
                [this] { return modelchecker_command(options_, check_, generator_); });
        declare_modelchecker(modelchecker, options_, check_, generator_);
    }

    Declarer program_ =
        Declarer::program("graft", "graft explores every behaviour of a semantics that is written as graph rules.",
                          [] { return help::footer(""); });
    Options options_;
    CheckOptions check_;
    DrawingOptions drawing_;
    DebugOptions debug_;
    SearchFlags search_;
    GeneratorOptions generator_;
    std::vector<std::filesystem::path> more_inputs_;
    std::string module_;
    bool is_distributed_ = false;
    Action chosen_;
};

}  // namespace

ExitStatus run_command_line(std::vector<std::string> arguments, Peers* peers) {
    return CommandLine(peers).run(std::move(arguments));
}

}  // namespace graft::cli

#include "cli/options/groups.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace graft::cli {
namespace {

constexpr std::uint64_t most_threads = 4096;

Declarer::Handler assign(const char* option, ModelRequest& model) {
    return [=, &model](const std::string& text) { model.assignments.push_back(parse_assignment(option, text)); };
}

Declarer::Handler append_each(std::vector<std::string>& target) {
    return [&target](const std::string& list) {
        const std::vector<std::string> names = split(list, ',');
        target.insert(target.end(), names.begin(), names.end());
    };
}

void declare_formulas(Declarer& declare, CheckOptions& asked, const std::string& ltl_help,
                      const std::string& ctl_help) {
    const auto add = [&](const std::string& option, temporal::Logic logic, const std::string& help) {
        declare.repeatable(option, "FORMULA", help, [&asked, logic](const std::string& text) {
            asked.formulas.push_back({logic, text});
        });
        declare.keep_order(option);
    };
    add("--ltl", temporal::Logic::ltl, ltl_help);
    add("--ctl", temporal::Logic::ctl, ctl_help);
}

void declare_groove_model(Declarer& declare, ModelRequest& model) {
    declare.value("GRAMMAR", "", "The grammar (default extension .gps)", store(model.input));
    declare.require("GRAMMAR");
    declare.rest("START", "Start graphs, by name or path", append(model.start));
    declare.heading("GROOVE's flags");
}

void declare_groove_settings(Declarer& declare, ModelRequest& model, GeneratorOptions& flags) {
    declare.repeatable("-D", "KEY[+]=VALUE", "Set a grammar property, or append to it", assign("-D", model));
    declare.value("-P", "FILE", "Read the grammar properties from this file", store(model.properties_file));
    declare.value("-v", "0|1|2", "How much to print (default 1)", count("-v", flags.verbosity, 0, 2));
    declare.heading("Further options");
}

}  // namespace

void declare_input(Declarer& declare, ModelRequest& model, const std::string& help) {
    declare.value("INPUT", "", help, store(model.input));
    declare.require("INPUT");
    declare.heading("Model");
    declare.value("--format", "NAME",
                  fmt::format("What the input is, whatever its name: {}", fmt::join(format_names(), ", ")),
                  store(model.format));
    declare.repeatable("--set", "NAME=VALUE", "Override a constant, parameter or grammar property (repeatable)",
                       assign("--set", model));
}

void declare_language_options(Declarer& declare, ModelRequest& model, const std::vector<LanguageOption>& options) {
    for (const LanguageOption& option : options) {
        const auto add = [&model, name = option.name](const std::string& value) {
            model.options[name].push_back(value);
        };
        if (option.command.empty() || option.command == declare.name()) {
            option.value.empty() ? declare.flag(
                                       option.name, [add] { add(""); }, option.help)
                                 : declare.repeatable(option.name, option.value, option.help, add);
        }
    }
}

void declare_model(Declarer& declare, Options& options, const char* semantics_help) {
    ModelRequest& model = options.model;
    declare_input(declare, model, "A grammar, a start graph or a program; see below");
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
    declare.value("--steps", "merged|fine", "Merge the steps whose order cannot matter (default), or branch at each",
                  [&](const std::string& text) {
                      if (text != "fine" && text != "merged") {
                          refuse_usage(fmt::format("--steps takes merged or fine, not '{}'", text));
                      }
                      model.fine_steps = text == "fine";
                  });
    declare.flag("--symmetry", model.symmetry, "Fold the parts of the input that differ only in name");
    for (const FrontEnd& language : front_ends()) {
        declare.heading("For " + language.inputs);
        declare_language_options(declare, model, language.options);
        for (const LanguageCommand& command : language.commands) {
            declare_language_options(declare, model,
                                     command.name == declare.name() ? command.options : std::vector<LanguageOption>());
        }
    }
    declare.heading("Model");
}

void declare_time_and_memory(Declarer& declare, Limits& limits) {
    declare.value("--max-memory", "SIZE", "Stop at this much memory, as in 500M (default: most of what is free)",
                  [&](const std::string& text) { limits.max_memory = parse_size("--max-memory", text); });
    declare.value("--timeout", "SECONDS", "Stop when the command has run this long",
                  [&](const std::string& text) { limits.timeout = parse_seconds("--timeout", text); });
}

void declare_limits(Declarer& declare, Limits& limits) {
    declare.value("--max-states", "N", "Stop at N states", count("--max-states", limits.max_states, 1));
    declare_time_and_memory(declare, limits);
    declare.value("--max-recipe-steps", "N",
                  fmt::format("Stop if one run of a recipe takes N steps (default: {})", limits.max_recipe_steps),
                  count("--max-recipe-steps", limits.max_recipe_steps, 1));
}

void declare_resources(Declarer& declare, Options& options) {
    declare.value("--threads", "N", "How many threads search (default: one per usable core)",
                  count("--threads", options.threads, 1, most_threads));
    declare_limits(declare, options.limits);
}

void declare_saved_trace(Declarer& declare, DebugOptions& debug) {
    declare.heading("Run");
    declare.value("--after", "FILE", "Begin at the end of a saved run, or of a JSON report's trace",
                  store(debug.traces));
    declare.value("--error", "NAME", "Choose the report's trace to this error", store(debug.error));
    declare.value("--at", "N", "Take only the trace's first N steps", count("--at", debug.length));
}

void declare_search(Declarer& declare, Options& options, bool seeks_errors) {
    declare.heading("Search");
    if (seeks_errors) {
        declare.flag("--first", options.first, "Stop at the first error");
    }
    declare.value("--max-depth", "N", "Expand only the states fewer than N steps from the start",
                  count("--max-depth", options.limits.max_depth));
    declare_resources(declare, options);
    declare.repeatable("--without", "NAME", "Switch off an optimisation; explore --help lists them (repeatable)",
                       [&](const std::string& name) { switch_off(options.optimisations, name); });
    declare.heading("Output");
    declare.flag("--stats", options.stats, "Also report time per phase, memory per state and transitions per rule");
}

void declare_long_runs(Declarer& declare, Options& options, bool& is_distributed) {
    CheckpointOptions& checkpoint = options.checkpoint;
    declare.heading("Long runs");
    declare.value("--checkpoint", "FILE", "Save the search now and then, and when it ends or is stopped",
                  store(checkpoint.file));
    declare.value("--checkpoint-every", "SECONDS", "How often (default: often at first, later every 5 minutes)",
                  [&](const std::string& text) { checkpoint.interval = parse_seconds("--checkpoint-every", text); });
    declare.value("--resume", "FILE", "Carry on from a checkpoint of the same model", store(checkpoint.resume));
    // The keys of state trees mean nothing to another process.
    options.optimisations.state_trees &= options.peers == nullptr;
    declare.flag("--distributed", is_distributed, "Under mpirun: share the states among the processes");
}

void declare_behaviour(Declarer& declare, Options& options, const std::string& relations, bool keeps_name) {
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

void declare_json(Declarer& declare, Options& options) {
    declare.flag("--json", options.json, "Print one JSON object instead of text");
}

void declare_output(Declarer& declare, Options& options, const std::string& formats) {
    declare.heading("Output");
    declare_json(declare, options);
    declare.repeatable("--out", "FILE", formats, append(options.out));
}

void declare_page(Declarer& declare, Options& options) {
    declare.value("--html", "FILE", "Also write the report as a page that works offline", [&](const std::string& file) {
        if (file.empty()) {
            refuse_usage("--html needs the name of a file");
        }
        options.html = file;
    });
}

void declare_hunting(Declarer& declare, Hunting& hunting) {
    declare.heading("Hunting for deep errors");
    declare.value(
        "--strategy", "NAME", "Only one of breadth-first, depth-first, random and best-first",
        [&hunting](const std::string& name) {
            const std::map<std::string, std::vector<HuntStrategy>> named{{"breadth-first", {}},
                                                                         {"depth-first", {HuntStrategy::depth_first}},
                                                                         {"random", {HuntStrategy::random}},
                                                                         {"best-first", {HuntStrategy::best_first}}};
            if (!named.contains(name)) {
                refuse_usage("--strategy takes breadth-first, depth-first, random or best-first, not '" + name + "'");
            }
            hunting.strategies = named.at(name);
            hunting.is_alone = !hunting.strategies.empty();
        });
    declare.value("--seed", "N", "Fix the random choices, so that a run on one thread can be repeated",
                  count("--seed", hunting.seed));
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
    declare.flag("--no-claims", asked.skips_claims, "Decide only the error rules");
    for (const char* const other : {"--ltl", "--ctl", "--claim"}) {
        declare.exclude("--no-claims", other);
    }
    declare_hunting(declare, asked.hunting);
    constexpr std::uint64_t most_traces = 100'000;
    declare.value("--traces", "N", "Show a trace to each of up to N different error states",
                  count("--traces", asked.hunting.traces, 1, most_traces));
    declare.value("--distance", "CONDITION", "Hunt best first by the least value of this condition's first parameter",
                  store(asked.hunting.distance));
    declare.heading("Fairness");
    declare.repeatable("--weak-fair", "A,B,...", "These actions cannot stay enabled for ever without being taken",
                       add_actions("--weak-fair", asked.fairness.weak));
    declare.repeatable("--strong-fair", "A,B,...", "These cannot be enabled again and again without being taken",
                       add_actions("--strong-fair", asked.fairness.strong));
    declare.flag("--fair-processes", asked.fairness.weak_processes, "Weak fairness to each process");
    declare.flag("--strong-fair-processes", asked.fairness.strong_processes, "Strong fairness to each process");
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

}  // namespace graft::cli

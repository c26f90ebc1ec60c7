#include "cli/commands/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

#include "analysis/static_part.hpp"
#include "base/source.hpp"
#include "cli/options/help.hpp"
#include "cli/options/values.hpp"
#include "cli/process/limits.hpp"
#include "cli/process/terminal.hpp"
#include "engine/watchdog.hpp"
#include "report/json.hpp"
#include "report/model/phrases.hpp"
#include "report/text.hpp"
#include "report/text/graph_text.hpp"
#include "rules/model/type_hierarchy.hpp"
#include "workbench/output/formats.hpp"
#include "workbench/saved_traces.hpp"

namespace graft::cli {
namespace {

constexpr std::size_t most_offers_listed = 40;
/// Of a larger graph, `show` leaves the static part out.
constexpr std::size_t most_nodes_shown_whole = 30;

std::string without_blanks_around(const std::string& text) {
    const std::size_t first = text.find_first_not_of(" \t\r");
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") - first + 1);
}

bool is_number(const std::string& text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

std::uint64_t count_or(const char* command, const std::string& argument, std::uint64_t otherwise) {
    return argument.empty() ? otherwise : parse_count(command, argument);
}

void require_argument(const char* command, const std::string& argument, const char* kind) {
    if (argument.empty()) {
        refuse_usage(fmt::format("{} needs {}", command, kind));
    }
}

}  // namespace

std::string saved_formats() {
    return std::string(".json ") + graph_formats;
}

Console::Console(const Model& model, const Options& options, Outputs& outputs, std::optional<std::uint64_t> seed)
    : model_(model),
      options_(options),
      outputs_(outputs),
      session_(model.machine, options.limits, model.narrate),
      seed_(seed) {
    session_.pass_over(model.lasting_errors);
}

void Console::say(const std::string& text) const {
    if (!options_.json) {
        print(text);
    }
}

void Console::converse() {
    const bool is_person = is_input_a_terminal();
    say(is_person ? "Type the number of a step, or help.\n" : "");
    list_steps("");
    for (int number = 1;; ++number) {
        say(is_person ? "> " : "");
        const std::optional<std::string> read = read_line();
        if (!read) {
            return say(is_person ? "\n" : "");
        }
        const std::string line =
            without_blanks_around(number == 1 ? std::string(SourceFile("<stdin>", *read).line(1)) : *read);
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        say(is_person ? "" : "> " + line + '\n');
        if (is_person) {  // Thinking is not limited.
            restart_timeout();
        }
        try {
            if (!obey(line)) {
                return;
            }
        } catch (const InputError& error) {
            Diagnostic mistake = error.diagnostics().front();
            if (is_person) {
                say((mistake.file.empty() ? mistake.message : to_string(mistake)) + '\n');
            } else {
                throw mistake.file.empty() ? InputError({{"<stdin>", number, 1, mistake.message}}) : error;
            }
        }
    }
}

bool Console::obey(const std::string& line) {
    struct Command {
        const char* name;
        void (Console::*run)(const std::string&);
        bool takes_argument = true;
    };
    static constexpr std::array commands{
        Command{"steps", &Console::list_steps},
        Command{"take", &Console::take},
        Command{"into", &Console::step_into},
        Command{"out", &Console::step_out, false},
        Command{"undo", &Console::undo},
        Command{"restart", &Console::restart},
        Command{"random", &Console::random},
        Command{"seed", &Console::reseed},
        Command{"show", &Console::show},
        Command{"change", &Console::show_change, false},
        Command{"trace", &Console::show_trace, false},
        Command{"explain", &Console::explain_rule},
        Command{"save", &Console::save_as},
        Command{"load", &Console::load},
        Command{"help", &Console::list_commands, false},
    };
    const std::string word = line.substr(0, line.find_first_of(" \t"));
    const std::string argument = without_blanks_around(line.substr(word.size()));
    if (line == "quit") {
        return false;
    }
    if (is_number(line)) {
        take(line);
        return true;
    }
    std::vector<std::string> names{"quit"};
    for (const Command& command : commands) {
        if (word != command.name) {
            names.emplace_back(command.name);
            continue;
        }
        if (!command.takes_argument && !argument.empty()) {
            refuse_usage(fmt::format("{} takes no argument", word));
        }
        (this->*command.run)(argument);
        return true;
    }
    const std::string hint = did_you_mean(word, names);
    refuse_usage(fmt::format("'{}' is not a command{}", word, hint.empty() ? "; help lists them" : hint));
}

void Console::list_steps(const std::string& argument) {
    if (!argument.empty() && argument != "all") {
        refuse_usage("steps takes all, or nothing");
    }
    if (!options_.json) {
        const std::size_t most = argument.empty() ? most_offers_listed : SIZE_MAX;
        say(text_report(report_of(session_.outlook(most), session_.length(), most)));
    }
}

void Console::tell_steps(std::size_t earlier_length) {
    if (!options_.json && session_.length() > earlier_length) {
        say("Took:\n" + text_report(report_of_steps(session_.lines(earlier_length), false)));
    }
    tell_output(earlier_length);
}

void Console::tell_output(std::size_t earlier_length) const {
    std::string output;
    for (const Step& step : std::span(session_.walk().trace.steps).subspan(earlier_length)) {
        std::ranges::for_each(step.applications, [&](const Application& applied) { output += applied.output; });
    }
    if (options_.json) {
        std::fwrite(output.data(), 1, output.size(), stderr);
    } else if (!output.empty()) {
        say(fmt::format("Printed:\n{}{}", output, output.ends_with('\n') ? "" : "\n"));
    }
}

void Console::announce(std::size_t earlier_length) {
    tell_steps(earlier_length);
    list_steps("");
}

Offer Console::offer_named(const std::string& name) {
    const std::vector<Offer> offers = session_.outlook().offers;
    std::vector<std::string> labels;
    for (const Offer& offer : offers) {
        if (std::to_string(offer.number) == name) {
            return offer;
        }
        labels.push_back(offer.step.label);
    }
    auto found = std::ranges::find_if(offers, [&](const Offer& offer) { return offer.step.label == name; });
    if (found == offers.end()) {
        found = std::ranges::find_if(offers, [&](const Offer& offer) { return offer.step.action == name; });
    }
    if (found == offers.end()) {
        refuse_usage(is_number(name) ? fmt::format("there is no step {} among the {} here", name, offers.size())
                                     : fmt::format("'{}' is not enabled{}", name, did_you_mean(name, labels)));
    }
    return *found;
}

void Console::take(const std::string& argument) {
    require_argument("take", argument, "the number, label or rule of a step");
    session_.take(offer_named(argument));
    announce(session_.length() - 1);
}

void Console::step_into(const std::string& argument) {
    require_argument("into", argument, "the number, label or recipe of a step");
    session_.enter(offer_named(argument));
    announce(session_.length() - 1);
}

void Console::step_out(const std::string& /*argument*/) {
    if (!session_.outlook().is_in_recipe) {
        refuse_usage("no recipe is under way");
    }
    const std::size_t length = session_.length();
    std::mt19937_64 always_the_same;
    if (!session_.finish_recipe(always_the_same)) {
        refuse_usage("the recipe cannot finish from here; undo goes back");
    }
    announce(length);
}

void Console::undo(const std::string& argument) {
    const std::uint64_t count = count_or("undo", argument, 1);
    if (count > session_.length()) {
        refuse_usage(fmt::format("the run has only {}", phrases::counted(session_.length(), "step")));
    }
    session_.rewind(session_.length() - count);
    list_steps("");
}

void Console::restart(const std::string& argument) {
    const std::size_t initial = argument.empty()
                                    ? session_.walk().trace.initial
                                    : parse_count("restart", argument, 1, session_.simulator().initial_count()) - 1;
    session_.follow({.trace = {initial}});
    list_steps("");
}

std::mt19937_64& Console::generator() {
    if (!seed_) {
        seed_ = std::random_device()();
        say(fmt::format("The seed is {}.\n", *seed_));
    }
    return generator_ ? *generator_ : generator_.emplace(*seed_);
}

void Console::run_at_random(std::uint64_t count) {
    const std::size_t length = session_.length();
    const std::optional<StopReason> stop = engine::until_stopped([&] { session_.take_random(count, generator()); });
    if (stop) {
        tell_steps(length);
        throw Stopped(*stop);
    }
    announce(length);
}

void Console::random(const std::string& argument) {
    run_at_random(count_or("random", argument, 1));
}

void Console::reseed(const std::string& argument) {
    seed_ = parse_count("seed", argument);
    generator_.reset();
}

void Console::show(const std::string& argument) {
    const HostGraph graph = session_.simulator().graph();
    if (argument.empty() && graph.nodes.size() > most_nodes_shown_whole) {
        const StaticPart fixed(session_.machine());
        return say(graph_text(
                       graph, [&](NodeIndex node) { return !fixed.has(node); },
                       [&](const HostEdge& edge) { return !fixed.has(graph, edge); }) +
                   "What no rule changes is left out; show all, show TYPE and show NODE include it.\n");
    }
    const TypeHierarchy hierarchy(session_.machine().grammar().types);
    const auto is_named = [&](NodeIndex node) { return graph.node(node).name == argument; };
    const auto is_wanted = [&](NodeIndex node) {
        return argument.empty() || argument == "all" || is_named(node) ||
               hierarchy.is_subtype(graph.node(node).type, argument);
    };
    const std::string text = graph_text(graph, is_wanted, [&](const HostEdge& edge) {
        const auto* target = std::get_if<NodeIndex>(&edge.target);
        return is_wanted(edge.source) || (target != nullptr && is_named(*target));
    });
    if (text.empty() && !argument.empty() && argument != "all" && hierarchy.find(argument) == nullptr) {
        std::vector<std::string> names = hierarchy.type_names();
        std::ranges::transform(graph.nodes, std::back_inserter(names), &HostNode::name);
        refuse_usage(fmt::format("there is no node or type '{}'{}", argument, did_you_mean(argument, names)));
    }
    say(text.empty() ? "There are no nodes to show.\n" : text);
}

void Console::show_change(const std::string& /*argument*/) {
    if (session_.length() == 0) {
        refuse_usage("no step has been taken");
    }
    const Offer last{.step = session_.walk().trace.steps.back(), .is_single_rule = session_.is_stepping_inside()};
    session_.rewind(session_.length() - 1);
    const HostGraph before = session_.simulator().graph();
    session_.take(last);
    const std::string text = change_text(before, session_.simulator().graph());
    say(text.empty() ? "The last step left the graph as it was.\n" : text);
}

void Console::show_trace(const std::string& /*argument*/) {
    say(session_.length() == 0 ? "No step has been taken.\n" : text_report(report_of_steps(session_.lines(), true)));
}

void Console::recount() {
    say(fmt::format("Replayed {}:\n{}", phrases::counted(session_.length(), "step"),
                    text_report(report_of_steps(session_.lines(), true))));
    tell_output(0);
    list_steps("");
}

void Console::explain_rule(const std::string& argument) {
    require_argument("explain", argument, "a rule, a recipe or a step's label");
    // A label may hold blanks, so the subject ends only where the first assignment begins.
    std::string subject;
    std::vector<std::string> assignments;
    std::istringstream words(argument);
    for (std::string word; words >> std::quoted(word);) {
        if (!subject.empty() && word.find('=') != std::string::npos && !word.starts_with('=')) {
            assignments.push_back(word);
        } else {
            subject += (subject.empty() ? "" : " ") + word;
        }
    }
    say(text_report(explain(session_, subject, assignments), {}));
}

void Console::save(const std::filesystem::path& file, const Simulation& simulation) {
    require_format(file, saved_formats());
    if (extension_of(file) == ".json") {
        outputs_.write(file, json_report(simulation, {options_.model.input.string()}));
    } else {
        write_graph(outputs_, file, session_.simulator().graph());
    }
    say(fmt::format("Wrote {}\n", file.string()));
}

void Console::save_as(const std::string& argument) {
    require_argument("save", argument, "a file name");
    save(argument, {model_.semantics, session_, session_.outlook(), StopReason::complete, seed_used()});
}

void Console::load(const std::string& argument) {
    require_argument("load", argument, "a file name");
    const Walk present = session_.walk();
    try {
        follow_saved(session_, argument, chosen_traces(argument, "", model_.semantics).front());
    } catch (const InputError&) {
        session_.follow(present);
        throw;
    }
    recount();
}

void Console::list_commands(const std::string& /*argument*/) {
    say(help::console());
}

}  // namespace graft::cli

#include "semantics/declared/language.hpp"

#include <algorithm>

#include "engine/simulator.hpp"
#include "rules/check.hpp"
#include "rules/printer.hpp"
#include "semantics/declared/text/chart.hpp"

namespace graft::declared {
namespace {

/// The rules that the control program asks for and that have no match.
std::string missing_rules(Simulator& simulator) {
    std::string names;
    for (const auto& round : simulator.rounds().rounds) {
        for (const auto& call : round.calls) {
            names += (names.empty() ? "'" : " or '") + call.rule + "'";
        }
    }
    return names;
}

HostGraph run_to_end(const Machine& machine, std::size_t most_steps, const Place& place, const Limits& limits) {
    Simulator simulator(machine, limits);
    for (std::size_t steps = 0; simulator.take_first(); ++steps) {
        if (steps == most_steps) {
            throw InputError(place, "'elaborate' has not ended after " + std::to_string(most_steps) + " steps");
        }
    }
    if (!simulator.is_final()) {
        const std::vector<Application> errors = simulator.errors();
        throw InputError(place, "this program cannot be elaborated: " +
                                    (errors.empty() ? "there is no match for the rule " + missing_rules(simulator)
                                                    : errors.front().label));
    }
    HostGraph result = simulator.graph();
    for (HostNode& node : result.nodes) {
        if (node.name.find('#') != std::string::npos) {  // The run will number these nodes in its own way.
            node.name.clear();
        }
    }
    return result;
}

}  // namespace

Language::Language(Reading modules)
    : reading(std::move(modules)), syntax(*reading.syntax, reading.grammar.types), automaton(syntax) {
    if (std::optional<Grammar> elaboration = reading.syntax->elaboration) {
        // A semantics mostly adds types and fields of its own, which the elaboration does not mention.
        elaboration->types = {};
        elaboration->name.clear();
        elaboration_text_ = print_grammar(*elaboration);
    }
}

std::shared_ptr<const Language> LanguageCache::language(const std::vector<SourceFile>& roots,
                                                        const ReadOptions& options) {
    std::vector<std::string> names_and_texts;
    for (const SourceFile& root : roots) {
        names_and_texts.insert(names_and_texts.end(), {root.name(), std::string(root.text())});
    }
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[{std::move(names_and_texts), options.overrides}];
    const auto is_unchanged = [](const SourceFile& file) {
        return SourceFile::read(file.name()).text() == file.text();
    };
    if (entry.language != nullptr && std::ranges::all_of(entry.files, is_unchanged)) {
        return entry.language;
    }
    Reading reading = read_modules(roots, options);
    entry = {};
    for (const ModuleInfo& info : reading.modules) {
        if (std::error_code ignored; std::filesystem::is_regular_file(info.file, ignored)) {
            entry.files.push_back(SourceFile::read(info.file));
        }
    }
    if (reading.syntax != nullptr) {
        showing_lines(entry.files, [&] { entry.language = std::make_shared<const Language>(std::move(reading)); });
    }
    return entry.language;
}

SyntaxTree Language::parse(const SourceFile& program) const {
    return parse_program(syntax, automaton, program);
}

HostGraph Language::elaborate(HostGraph program, const Place& place, const Limits& limits) const {
    if (!reading.syntax->elaboration) {
        return program;
    }
    const std::size_t most_steps = 1'000'000 + 100 * program.nodes.size();
    std::unique_lock lock(machines_mutex_);
    if (idle_machines_.empty()) {
        idle_machines_.emplace_back(*reading.syntax->elaboration, without_optimisations());
    }
    ReusableMachine machine = std::move(idle_machines_.back());
    idle_machines_.pop_back();
    lock.unlock();
    HostGraph result = run_to_end(machine.with_start(std::move(program)), most_steps, place, limits);
    lock.lock();
    idle_machines_.push_back(std::move(machine));
    return result;
}

HostGraph Language::start_graph(const SourceFile& program, const Limits& limits) const {
    HostGraph graph = elaborate(program_graph(syntax, parse(program), &program), program.place(), limits);
    if (std::vector<Diagnostic> flaws = check_graph(graph, syntax.types, program.place()); !flaws.empty()) {
        throw InputError(std::move(flaws));
    }
    return graph;
}

}  // namespace graft::declared

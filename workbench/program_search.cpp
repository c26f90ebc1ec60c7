#include "workbench/program_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "engine/simulator.hpp"
#include "engine/watchdog.hpp"
#include "rules/merging.hpp"
#include "rules/reading_memo.hpp"
#include "semantics/declared/search/search.hpp"
#include "workbench/explore.hpp"
#include "workbench/load/declared_programs.hpp"
#include "workbench/load/front_ends.hpp"
#include "workbench/load/grammar_files.hpp"
#include "workbench/resources.hpp"
#include "workbench/scratch_file.hpp"

namespace graft {
namespace {

using declared::Judgement;
using declared::SyntaxTree;

/// Without a limit from the user, a program with more states is undecided,
constexpr std::uint64_t usual_states_per_program = 10'000;
/// and a search without a largest size ends after this many seconds.
constexpr double usual_search_seconds = 60;
/// Optimising a machine and reducing its states pay only for a program with more states than this.
constexpr std::uint64_t most_states_unoptimised = 2000;

Judgement judgement_of(const Comparison& comparison) {
    Judgement judgement{Judgement::Kind::agree};
    const auto note = [&](const std::string& subject, const Reachability& reachable) {
        if (reachable.differs()) {
            judgement.differences.insert(fmt::format("{} under {}", subject, fmt::join(reachable.matched_under, ",")));
        }
        for (const std::size_t with : reachable.matched_under) {
            for (const std::size_t without : reachable.not_under) {
                judgement.pairs.insert(std::minmax(with, without));
            }
        }
    };
    for (const ComparedError& error : comparison.errors) {
        note("error " + error.rule, error);
    }
    for (const ComparedOutcome& outcome : comparison.outcomes) {
        note("outcome", outcome);
    }
    if (comparison.behaviour && comparison.behaviour->verdict() == Verdict::finding) {
        judgement.differences.insert("visible behaviour");
    }
    for (const Run& run : comparison.runs) {
        if (run.exploration.stop == StopReason::timeout || run.exploration.stop == StopReason::interrupted) {
            throw Stopped(run.exploration.stop);
        }
        judgement.kind = run.exploration.complete() ? judgement.kind : Judgement::Kind::undecided;
    }
    if (comparison.behaviour && !comparison.behaviour->complete()) {
        judgement.kind = Judgement::Kind::undecided;
    }
    judgement.kind = judgement.differences.empty() ? judgement.kind : Judgement::Kind::differ;
    return judgement;
}

class ProgramComparer {
public:
    ProgramComparer(const ProgramSearchRequest& request, const ExploreOptions& how, const Optimisations& optimisations)
        : request_(request), optimisations_(optimisations), how_{.threads = 1, .limits = how.limits} {
        how_.limits.max_states = how.limits.max_states.value_or(usual_states_per_program);
        for (const std::string& semantics : request.semantics) {
            ModelRequest located = with_located_semantics(model_request(semantics, request.model.input));
            languages_.push_back(load_language(located));
            if (languages_.back() != nullptr) {
                rules_.push_back(resolve_steps(languages_.back()->reading.grammar, located.fine_steps));
            }
        }
        generator = request.generator.empty() ? languages_.front()
                                              : load_language(with_located_semantics({.semantics = request.generator}));
        if (generator == nullptr && request.generator.empty()) {
            generator = shipped_generator();
        }
        if (generator == nullptr) {
            refuse_usage(fmt::format(
                "{} declares no syntax, so graft cannot write programs for it; give --generator a module that does",
                request.generator.empty() ? request.semantics.front() : request.generator));
        }
        const ConcreteSyntax& declared = *generator->reading.syntax;
        const auto named = std::ranges::find(declared.search_hints, "file", &SearchHint::word);
        file_name = named == declared.search_hints.end() ? "program" : to_text(named->values.front());
        space.emplace(declared, generator->reading.grammar.types);
        // Otherwise each program is written to a file and loaded like any other.
        takes_graphs_ = request.generator.empty() && rules_.size() == languages_.size() && !request.behaviour &&
                        request.model.error_rules.empty();
        if (!declared.search_filters.empty()) {
            const Grammar& own = generator->reading.grammar;
            filters_ = {.settings = own.settings,
                        .types = own.types,
                        .rules = declared.search_filters,
                        .functions = own.functions,
                        .is_checked = true};
            filters_->settings.type_policy = filters_->settings.deadlock_policy = Policy::ignore;
        }
    }

    [[nodiscard]] Judgement judge(const SyntaxTree& tree, bool heeds_filters) const {
        std::vector<HostGraph> graphs;
        try {
            const HostGraph program = declared::program_graph(space->syntax, tree);
            for (std::size_t index = 0; index < (takes_graphs_ ? languages_.size() : 1); ++index) {
                const declared::Language& language = takes_graphs_ ? *languages_[index] : *generator;
                graphs.push_back(index != 0 && language.elaborates_like(*generator)
                                     ? graphs.front()
                                     : language.elaborate(program, {}, how_.limits));
            }
        } catch (const InputError&) {
            return {Judgement::Kind::rejected};
        }
        if (filters_ && heeds_filters && is_forbidden(graphs.front())) {
            return {Judgement::Kind::rejected};
        }
        return judgement_of(takes_graphs_ ? compare_graphs(graphs)
                                          : compare_text(declared::print_program(space->syntax, tree), how_));
    }

    /// Dropping a statement easily makes a program endless, so a smaller one may not have many more states than this
    /// one.
    void limit_states_like(const std::string& text, const Limits& limits) {
        constexpr std::uint64_t slack = 200;
        std::uint64_t most = 0;
        const Comparison comparison = compare_text(text, {.threads = 1, .limits = limits});
        for (const Run& run : comparison.runs) {
            most = std::max(most, run.exploration.states);
        }
        how_.limits.max_states = limits.max_states.value_or(most + slack);
    }

    /// As `graft compare` would.
    [[nodiscard]] Comparison compare_text(const std::string& text, const ExploreOptions& how) const {
        const ScratchFile file(file_name, text);
        Behaviours behaviours(request_.behaviour.value_or(Equivalence::weak_trace), request_.filter, how);
        std::vector<Run> runs;
        for (const std::string& semantics : request_.semantics) {
            ModelRequest request = model_request(semantics, file.path());
            if (request_.behaviour) {
                request.observe = request.observe.value_or(std::vector<std::string>());
                runs.push_back(behaviours.add(load_observed_model(request, optimisations_), semantics, how));
            } else {
                runs.push_back(explore(load_model(request, optimisations_), how));
            }
        }
        return request_.behaviour ? behaviours.compare(std::move(runs)) : compare(std::move(runs));
    }

    std::shared_ptr<const declared::Language> generator;
    std::optional<declared::ProgramSpace> space;
    std::string file_name;

private:
    [[nodiscard]] ModelRequest model_request(const std::string& semantics, const std::filesystem::path& input) const {
        ModelRequest request = request_.model;
        request.semantics = semantics;
        request.input = input;
        return request;
    }

    /// A language ships one as its module `NAME.generator`. A semantics in a file belongs to the language that owns it.
    [[nodiscard]] std::shared_ptr<const declared::Language> shipped_generator() const {
        const ModelRequest first = with_located_semantics({.semantics = request_.semantics.front()});
        const FrontEnd* owner = find_shipped(first.semantics).first;
        if (owner == nullptr) {
            const Grammar grammar = load_text_grammar({first.semantics}, first).grammar;
            const auto found = std::ranges::find_if(
                front_ends(), [&](const FrontEnd& language) { return language.owns && language.owns(grammar); });
            owner = found == front_ends().end() ? nullptr : &*found;
        }
        for (const RuleModule& shipped : owner == nullptr ? std::span<const RuleModule>() : owner->modules) {
            if (shipped.name.ends_with(".generator")) {
                return load_language({.semantics = std::string(shipped.name)});
            }
        }
        return nullptr;
    }

    [[nodiscard]] bool is_forbidden(const HostGraph& graph) const {
        Grammar grammar = filters_.value();
        grammar.start = graph;
        return !Simulator(Machine(std::move(grammar), declared::without_optimisations()), how_.limits).errors().empty();
    }

    [[nodiscard]] Comparison compare_graphs(const std::vector<HostGraph>& graphs) const {
        std::vector<Run> runs;
        for (std::size_t index = 0; index < graphs.size(); ++index) {
            Grammar grammar = rules_[index];
            grammar.start = graphs[index];
            Optimisations cheap = optimisations_;
            cheap.specialised_rules = cheap.cells = false;
            ExploreOptions how = how_;
            how.limits.max_states = std::min(how.limits.max_states.value(), most_states_unoptimised);
            const Machine machine(std::move(grammar), cheap);
            Exploration exploration = explore(machine, how);
            if (exploration.stop == StopReason::max_states && how.limits.max_states != how_.limits.max_states) {
                how = how_;
                how.reduce = {.errors = Preserved::Errors::each};
                exploration = explore(Machine(machine.grammar(), optimisations_), how);
            }
            runs.push_back({.exploration = std::move(exploration)});
        }
        return compare(std::move(runs));
    }

    const ProgramSearchRequest& request_;
    Optimisations optimisations_;
    ExploreOptions how_;
    std::vector<std::shared_ptr<const declared::Language>> languages_;  ///< Per semantics; null without a syntax.
    std::vector<Grammar> rules_;
    std::optional<Grammar> filters_;
    bool takes_graphs_ = false;
};

std::string quoted_list(const std::vector<std::string>& texts, const char* separator) {
    std::vector<std::string> quoted(texts.size());
    std::ranges::transform(texts, quoted.begin(), [](const std::string& text) { return to_literal(text); });
    return texts.empty() ? "none" : boost::join(quoted, separator);
}

}  // namespace

ProgramSearch search_for_program(const ProgramSearchRequest& request, const ExploreOptions& how,
                                 const Optimisations& optimisations) {
    if (request.semantics.size() < 2) {
        refuse_usage("a search needs two or more semantics, as in --semantics A,B");
    }
    const ReadingMemo memo;
    const bool shrinks = !request.model.input.empty();
    const std::atomic<engine::Clock::time_point> start = engine::Clock::now();
    ExploreOptions timed = how;
    if (!timed.limits.timeout && !request.max_size && !shrinks) {
        timed.limits.timeout = usual_search_seconds;
    }
    const Limits stated = timed.limits;
    if (timed.limits.timeout) {
        constexpr double share_for_searching = 0.98;  // The rest is for the report, which explores the find once more.
        *timed.limits.timeout *= share_for_searching;
        timed.limits.timeout_origin = timed.limits.timeout_origin != nullptr ? timed.limits.timeout_origin : &start;
    }
    ProgramComparer comparer(request, timed, optimisations);
    if (shrinks && request.generator.empty() && comparer.file_name != "program") {
        refuse_file(request.model.input, "--shrink is for languages whose modules declare their syntax");
    }
    const declared::Judge judge = [&](const SyntaxTree& tree) { return comparer.judge(tree, !shrinks); };
    if (shrinks) {
        static_cast<void>(comparer.generator->start_graph(SourceFile::read(request.model.input)));  // For its errors.
        comparer.limit_states_like(std::string(SourceFile::read(request.model.input).text()), timed.limits);
    }
    ProgramSearch search = shrinks
                               ? declared::shrink_program(*comparer.space, SourceFile::read(request.model.input), judge)
                               : declared::search_programs(
                                     *comparer.space, judge,
                                     {request.max_size, request.wants_all,
                                      how.threads != 0 ? how.threads : usable_threads(), request.seed, timed.limits});
    for (ProgramSearch::Program& program : search.programs) {
        program.comparison = comparer.compare_text(
            program.text,
            {.threads = 1, .limits = {.max_states = how.limits.max_states, .interrupt = how.limits.interrupt}});
    }
    search.semantics = request.semantics;
    search.limits = stated;
    search.lists_all = request.wants_all;
    search.file_name = comparer.file_name;
    return search;
}

std::string test_suite_of(const ProgramSearch& search, const ProgramSearchRequest& request,
                          const std::filesystem::path& folder) {
    std::string suite = fmt::format("// The minimal programs that tell {} apart, and what each does under each.\n",
                                    fmt::join(search.semantics, ", "));
    std::size_t number = 0;
    for (const ProgramSearch::Program& program : search.programs) {
        ++number;
        for (const Run& run : program.comparison.value().runs) {
            ModelRequest located = request.model;
            located.semantics = run.semantics;
            located = with_located_semantics(located);
            std::vector<std::string> modules{located.semantics};
            modules.insert(modules.end(), located.with.begin(), located.with.end());
            for (std::string& name : modules) {
                name = find_shipped(name).second != nullptr
                           ? name
                           : std::filesystem::proximate(name, folder.empty() ? "." : folder).string();
            }
            std::vector<std::string> errors(run.exploration.errors.size());
            std::ranges::transform(run.exploration.errors, errors.begin(), &Finding::rule);
            std::vector<std::string> outcomes(run.exploration.outcomes.size());
            std::ranges::transform(run.exploration.outcomes, outcomes.begin(), &Outcome::text);
            suite += fmt::format("\ntest {} {{\n", to_literal(fmt::format("{} under {}", number, run.semantics)));
            suite += search.file_name == "program" ? "" : fmt::format("    program {}\n", to_literal(search.file_name));
            suite += fmt::format("    source {}\n",
                                 quoted_list(split(boost::trim_right_copy(program.text), '\n'), ",\n           "));
            suite += fmt::format("    under {}\n", to_literal(boost::join(modules, "+")));
            for (const Assignment& assignment : request.model.assignments) {
                suite += fmt::format("    set {} = {}\n", to_literal(assignment.name), to_literal(assignment.value));
            }
            suite += fmt::format("    errors {}\n", quoted_list(errors, ", "));
            suite +=
                run.has_outcomes ? fmt::format("    outcomes {}\n", quoted_list(outcomes, ",\n             ")) : "";
            suite += "}\n";
        }
    }
    return suite;
}

}  // namespace graft

#include "workbench/program_search.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "engine/reusable_machine.hpp"
#include "engine/survey.hpp"
#include "engine/watchdog.hpp"
#include "rules/merging.hpp"
#include "rules/reading_memo.hpp"
#include "semantics/declared/search/search.hpp"
#include "workbench/explore.hpp"
#include "workbench/load/declared_programs.hpp"
#include "workbench/load/front_ends.hpp"
#include "workbench/load/grammar_files.hpp"
#include "workbench/load/load.hpp"
#include "workbench/resources.hpp"
#include "workbench/scratch_file.hpp"
#include "workbench/text_shrinking.hpp"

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

/// As in `compare`, something differs if one search has reached it and a complete one has not.
Judgement judgement_of(const std::vector<Survey>& surveys) {
    Judgement judgement{.kind = Judgement::Kind::agree, .shared_errors = surveys.front().errors};
    for (const Survey& one : surveys) {
        std::erase_if(judgement.shared_errors, [&](const std::string& error) { return !one.errors.contains(error); });
        if (one.stop == StopReason::timeout || one.stop == StopReason::interrupted) {
            throw Stopped(one.stop);
        }
        judgement.kind = one.stop == StopReason::complete ? judgement.kind : Judgement::Kind::undecided;
    }
    const auto note = [&](std::set<std::string> Survey::*reached, const std::string& item, std::size_t with) {
        for (std::size_t without = 0; without < surveys.size(); ++without) {
            if (surveys[without].stop == StopReason::complete && !(surveys[without].*reached).contains(item)) {
                judgement.kind = Judgement::Kind::differ;
                judgement.pairs.insert(std::minmax(with, without));
                judgement.differences.insert(fmt::format(
                    "{} under {}, not {}", reached == &Survey::errors ? "error " + item : "outcome", with, without));
            }
        }
    };
    for (const auto reached : {&Survey::errors, &Survey::outcomes}) {
        for (std::size_t with = 0; with < surveys.size(); ++with) {
            for (const std::string& item : surveys[with].*reached) {
                note(reached, item, with);
            }
        }
    }
    return judgement;
}

Judgement judgement_of(const Comparison& comparison) {
    std::vector<Survey> surveys(comparison.runs.size());
    std::ranges::transform(comparison.runs, surveys.begin(), survey_of, &Run::exploration);
    Judgement judgement = judgement_of(surveys);
    if (comparison.behaviour && comparison.behaviour->verdict() == Verdict::finding) {
        judgement.kind = Judgement::Kind::differ;
        judgement.differences.insert("visible behaviour");
    } else if (comparison.behaviour && !comparison.behaviour->complete() && judgement.differences.empty()) {
        judgement.kind = Judgement::Kind::undecided;
    }
    return judgement;
}

ModelRequest located_request(const ProgramSearchRequest& request, const std::string& semantics) {
    ModelRequest model = request.model;
    model.semantics = semantics;
    return with_located_semantics(std::move(model));
}

class ProgramComparer {
public:
    ProgramComparer(const ProgramSearchRequest& request, const ExploreOptions& how, const Optimisations& optimisations)
        : request_(request), optimisations_(optimisations), how_{.threads = 1, .limits = how.limits} {
        how_.limits.max_states = how.limits.max_states.value_or(usual_states_per_program);
        for (const std::string& semantics : request.semantics) {
            const ModelRequest& located = located_.emplace_back(located_request(request, semantics));
            languages_.push_back(load_language(located));
            if (languages_.back() != nullptr) {
                rules_.push_back(resolve_steps(languages_.back()->reading.grammar, located.fine_steps));
            }
        }
        generator = request.generator.empty() ? languages_.front()
                                              : load_language(with_located_semantics({.semantics = request.generator}));
        if (generator == nullptr && request.generator.empty()) {
            if (!request.model.input.empty()) {
                return;  // The program is shrunk as text.
            }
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
        HostGraph program;
        try {
            program = declared::program_graph(space->syntax, tree);
        } catch (const InputError&) {
            return {Judgement::Kind::rejected};
        }
        std::vector<HostGraph> graphs;
        try {
            for (std::size_t index = 0; index < (takes_graphs_ ? languages_.size() : 1); ++index) {
                const declared::Language& language = takes_graphs_ ? *languages_[index] : *generator;
                graphs.push_back(index != 0 && language.elaborates_like(*generator)
                                     ? graphs.front()
                                     : language.elaborate(program, {}, how_.limits));
            }
        } catch (const InputError& error) {
            return {.kind = Judgement::Kind::rejected, .refusal = error.diagnostics().front().message};
        }
        if (filters_ && heeds_filters && is_forbidden(graphs.front())) {
            return {Judgement::Kind::rejected};
        }
        if (!takes_graphs_) {
            return judge_input(ScratchFile(file_name, declared::print_program(space->syntax, tree)).path());
        }
        std::vector<Survey> surveys;
        for (std::size_t index = 0; index < graphs.size(); ++index) {
            surveys.push_back(survey_graph(index, std::move(graphs[index])));
        }
        return judgement_of(surveys);
    }

    [[nodiscard]] const Limits& limits() const { return how_.limits; }

    [[nodiscard]] Judgement judge_input(const std::filesystem::path& input) const {
        return judgement_of(compare_input(input, how_));
    }

    /// Dropping a statement easily makes a program endless, so a smaller one may not have many more states than this
    /// one, nor far longer steps.
    void limit_states_like(const std::filesystem::path& input, const Limits& limits) {
        constexpr std::uint64_t slack = 200;
        constexpr std::uint64_t least_recipe_steps = 2000;
        std::uint64_t most = 0;
        // The shortest steps that do for this program.
        Limits tried = limits;
        for (tried.max_recipe_steps = least_recipe_steps;; tried.max_recipe_steps *= 8) {
            bool needs_more = false;
            const Comparison comparison = compare_input(input, {.threads = 1, .limits = tried});
            for (const Run& run : comparison.runs) {
                most = std::max(most, run.exploration.states);
                needs_more |= run.exploration.stop == StopReason::recipe_steps;
            }
            if (!needs_more || tried.max_recipe_steps >= limits.max_recipe_steps) {
                break;
            }
        }
        how_.limits.max_states = limits.max_states.value_or(2 * most + slack);
        how_.limits.max_recipe_steps = 2 * tried.max_recipe_steps;
    }

    /// As `graft compare` would, but without hunts, whose finds depend on the time.
    [[nodiscard]] Comparison compare_input(const std::filesystem::path& input, const ExploreOptions& how) const {
        Behaviours behaviours(request_.behaviour.value_or(Equivalence::weak_trace), request_.filter, how);
        std::vector<Run> runs;
        for (const std::string& semantics : request_.semantics) {
            ModelRequest request = located_[runs.size()];
            request.input = input;
            if (request_.behaviour) {
                request.observe = request.observe.value_or(std::vector<std::string>());
                runs.push_back(behaviours.add(load_observed_model(request, optimisations_), semantics, how));
            } else {
                const Model model = load_model(request, optimisations_);
                runs.push_back(explore(model, for_comparison(model, how, {})));
            }
            runs.back().semantics = semantics;
        }
        return request_.behaviour ? behaviours.compare(std::move(runs)) : compare(std::move(runs));
    }

    /// Null if a program without a declared syntax is to be shrunk.
    std::shared_ptr<const declared::Language> generator;
    std::optional<declared::ProgramSpace> space;
    std::string file_name;

private:
    /// A language ships one as its module `NAME.generator`. A semantics in a file belongs to the language that owns it.
    [[nodiscard]] std::shared_ptr<const declared::Language> shipped_generator() const {
        const ModelRequest first = {.semantics = located_.front().semantics, .with = located_.front().with};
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

    /// The calling thread's, for one of the semantics or, after those, for the filters.
    [[nodiscard]] ReusableMachine& machine(std::size_t index) const {
        std::vector<ReusableMachine>& own = machines_.local();
        if (own.empty()) {
            for (const Grammar& rules : rules_) {
                own.emplace_back(rules, optimisations_);
            }
            own.emplace_back(filters_.value_or(Grammar()), without_optimisations());
        }
        return own[index];
    }

    [[nodiscard]] bool is_forbidden(const HostGraph& graph) const {
        return !survey(machine(rules_.size()).with_start(graph), {}).errors.empty();
    }

    [[nodiscard]] Survey survey_graph(std::size_t semantics, HostGraph graph) const {
        Limits limits = how_.limits;
        limits.max_states = std::min(limits.max_states.value(), most_states_unoptimised);
        const Machine& cheap = machine(semantics).with_start(std::move(graph));
        if (!limits.max_depth) {
            if (Survey found = survey(cheap, limits); found.stop != StopReason::max_states) {
                return found;
            }
        }
        Grammar grammar = rules_[semantics];
        grammar.start = cheap.grammar().start;
        ExploreOptions how = how_;
        how.reduce = {.errors = Preserved::Errors::each};
        return survey_of(explore(Machine(std::move(grammar), optimisations_), how));
    }

    const ProgramSearchRequest& request_;
    Optimisations optimisations_;
    ExploreOptions how_;
    std::vector<ModelRequest> located_;  ///< Per semantics. A copy of the input has no modules beside it.
    std::vector<std::shared_ptr<const declared::Language>> languages_;  ///< Per semantics; null without a syntax.
    std::vector<Grammar> rules_;
    std::optional<Grammar> filters_;
    bool takes_graphs_ = false;
    mutable tbb::enumerable_thread_specific<std::vector<ReusableMachine>> machines_;
};

/// The files that the front end reads as the program's text. `folder` is that of the input, or the input itself.
ProgramFiles text_files(const ModelRequest& request, const std::filesystem::path& folder) {
    ProgramFiles files;
    for (const std::filesystem::path& source : load_input(request).sources) {
        const std::filesystem::path name = std::filesystem::proximate(source, folder);
        if (extension_of(source) != ".graft" && *name.begin() != "..") {
            files[name.string()] = SourceFile::read(source).text();
        }
    }
    if (files.empty()) {
        refuse_file(request.input,
                    "--shrink needs a program as text: in Eiffel, or in a syntax that a module declares");
    }
    return files;
}

ProgramSearch shrink_as_text(const ProgramComparer& comparer, const ModelRequest& request,
                             const ExploreOptions& report) {
    const bool is_folder = std::filesystem::is_directory(request.input);
    const std::filesystem::path folder = is_folder ? request.input : request.input.parent_path() / ".";
    const std::filesystem::path input = is_folder ? "" : request.input.filename();
    ProgramFiles files = text_files(request, folder);
    ProgramFiles project;  // It says where the texts are, and stays as it is.
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
        if (is_folder ? extension_of(entry) == ".ecf" : entry.path().filename() == input) {
            project[entry.path().filename().string()] = SourceFile::read(entry.path()).text();
        }
    }
    const auto whole = [&](ProgramFiles texts) {
        texts.insert(project.begin(), project.end());
        return texts;
    };
    ProgramSearch result{.sampled = 1, .origin = ProgramSearch::Origin::given};
    Judgement first;
    try {
        first = comparer.judge_input(ScratchFile(whole(files), input).path());
    } catch (const InputError&) {
        refuse_file(request.input, "--shrink works on a copy of this folder, but the program needs files outside it");
    }
    result.undecided_samples = first.kind == Judgement::Kind::undecided ? 1 : 0;
    if (first.kind != Judgement::Kind::differ) {
        return result;
    }
    const auto keeps_difference = [&](const ProgramFiles& candidate) {
        engine::Watchdog(comparer.limits()).check();  // Most candidates never reach a search.
        try {
            const Judgement judgement = comparer.judge_input(ScratchFile(whole(candidate), input).path());
            ++result.sampled;
            return judgement.differences.contains(*first.differences.begin());
        } catch (const InputError&) {
            return false;
        }
    };
    result.stop = engine::until_stopped([&] { shrink_texts(files, keeps_difference); }).value_or(StopReason::complete);
    ProgramSearch::Program& program = result.programs.emplace_back();
    for (const auto& [name, text] : files) {
        program.text +=
            files.size() == 1 ? text : fmt::format("==> {} <==\n{}\n\n", name, boost::trim_right_copy(text));
        program.size += static_cast<unsigned>(split(boost::trim_right_copy(text), '\n').size());
    }
    program.files = whole(files);
    program.comparison = comparer.compare_input(ScratchFile(program.files, input).path(), report);
    return result;
}

ProgramSearch find_or_shrink(ProgramComparer& comparer, const ProgramSearchRequest& request, const ExploreOptions& how,
                             const ExploreOptions& report) {
    const std::filesystem::path& input = request.model.input;
    if (!input.empty() && !request.generator.empty()) {
        const ScratchFile copy(comparer.file_name, std::string(SourceFile::read(input).text()));
        comparer.limit_states_like(copy.path(), how.limits);
    } else if (!input.empty()) {
        comparer.limit_states_like(input, how.limits);
    }
    if (comparer.generator == nullptr) {
        return shrink_as_text(comparer, located_request(request, request.semantics.front()), report);
    }
    const declared::Judge judge = [&](const SyntaxTree& tree) { return comparer.judge(tree, input.empty()); };
    const unsigned threads = how.threads != 0 ? how.threads : usable_threads();
    ProgramSearch search = input.empty() ? declared::search_programs(
                                               *comparer.space, judge,
                                               {request.max_size, request.wants_all, threads, request.seed, how.limits})
                                         : declared::shrink_program(*comparer.space, SourceFile::read(input), judge);
    for (ProgramSearch::Program& program : search.programs) {
        program.comparison = comparer.compare_input(ScratchFile(comparer.file_name, program.text).path(), report);
    }
    return search;
}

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
    ProgramSearch search = find_or_shrink(
        comparer, request, timed,
        {.threads = 1, .limits = {.max_states = how.limits.max_states, .interrupt = how.limits.interrupt}});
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
            const ModelRequest located = located_request(request, run.semantics);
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

#include "workbench/tests.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <boost/algorithm/string.hpp>
#include <deque>

#include "analysis/isomorphism.hpp"
#include "report/model/report.hpp"
#include "rules/expectation.hpp"
#include "rules/printer.hpp"
#include "rules/reading_memo.hpp"
#include "workbench/explore.hpp"
#include "workbench/load/declared_programs.hpp"
#include "workbench/load/front_ends.hpp"
#include "workbench/resources.hpp"
#include "workbench/scratch_file.hpp"

namespace graft {
namespace {

/// Whether each rule has fired, by its file, line and name.
using Coverage = std::map<std::tuple<std::string, int, std::string>, bool>;

std::set<std::filesystem::path> test_files(const std::vector<std::filesystem::path>& paths) {
    std::set<std::filesystem::path> files;
    for (const std::filesystem::path& path : paths) {
        if (!std::filesystem::is_directory(path)) {
            files.insert(path.lexically_normal());
            continue;
        }
        for (const auto& entry : std::filesystem::recursive_directory_iterator(
                 path, std::filesystem::directory_options::skip_permission_denied)) {
            if (entry.is_regular_file() && extension_of(entry.path()) == ".graft") {
                files.insert(entry.path().lexically_normal());
            }
        }
    }
    return files;
}

std::string graph_clauses(const HostGraph& graph) {
    const std::string text = print_grammar({.start = graph});
    return graph.nodes.empty() ? "{}" : boost::trim_copy(text.substr(text.find('{')));
}

/// One test under one semantics.
class TestCase {
public:
    TestCase(Expectation test, std::string semantics)
        : result{test.name, std::move(semantics), fmt::format("{}:{}", *test.place.file, test.place.line)},
          test_(std::move(test)),
          file_(*test_.place.file) {}

    void run(ExploreOptions how, const Optimisations& optimisations) {
        const Model model = compile_model(load(), optimisations);
        std::vector<HostGraph> results;
        how.threads = 1;
        how.measure_phases = true;
        if (test_.expects_results) {
            how.observe({}, [&](const StateView& state) {
                if (state.is_final) {
                    results.push_back(state.graph());
                }
                return true;
            });
        } else if (!test_.states) {
            how.reduce = {.errors = Preserved::Errors::each};
        }
        const Run run = explore(model, how);
        note_coverage(model.grammar(), run);
        check(run);
        if (test_.expects_results && run.exploration.complete()) {
            check_results(std::move(results), model.grammar().settings);
        }
        result.verdict = !result.problems.empty() ? Verdict::finding
                                                  : (run.exploration.complete() ? Verdict::clean : Verdict::unknown);
        if (result.verdict == Verdict::unknown) {
            result.problems.push_back("the search stopped " + why_stopped(run.exploration.stop, how.limits));
        }
    }

    /// A flaw that has no line of its own gets that of the test.
    void note_flaws(const InputError& error) {
        flaws = error.diagnostics();
        for (Diagnostic& flaw : flaws) {
            if (scratch_ && flaw.file == scratch_->path().string() && flaw.line != 0) {
                flaw.file = fmt::format("<source of the test at {}:{}>", *test_.place.file, test_.place.line);
            } else if (flaw.line == 0) {
                const bool names_file = !flaw.file.empty() && flaw.file != file_.string() &&
                                        !(scratch_ && flaw.file == scratch_->path().string());
                flaw = diagnostic_at(test_.place, (names_file ? flaw.file + ": " : "") + flaw.message);
            }
        }
    }

    TestRun::Result result;
    Coverage coverage;
    std::vector<Diagnostic> flaws;

private:
    /// A module beside the test comes before one in the working folder.
    [[nodiscard]] std::string located_semantics() const {
        std::vector<std::string> names = split(result.semantics, '+');
        for (std::string& name : names) {
            for (const std::filesystem::path& file :
                 {file_.parent_path() / name, file_.parent_path() / (name + ".graft")}) {
                name = find_shipped(name).second == nullptr && std::filesystem::is_regular_file(file)
                           ? file.lexically_normal().string()
                           : name;
            }
        }
        return boost::join(names, "+");
    }

    LoadedModel load() {
        ModelRequest request{.input = file_, .semantics = located_semantics()};
        if (!test_.start.empty()) {
            request.start = {test_.start};
        }
        for (const auto& [name, value] : test_.settings) {
            request.assignments.push_back({name, value});
        }
        if (test_.program.empty() && !test_.source) {
            return for_graphs(load_test_grammar(with_located_semantics(request), test_.name, expected_results_));
        }
        request.input = test_.source
                            ? scratch_.emplace(test_.program.empty() ? "program" : test_.program, *test_.source).path()
                            : (file_.parent_path() / test_.program).lexically_normal();
        if (request.semantics.empty() && kind_of_input(request).notation == InputKind::Notation::unknown) {
            request.semantics = file_.string();
        }
        return load_input(request);
    }

    /// The graphs in a test of single steps need only what those steps look at.
    [[nodiscard]] LoadedModel for_graphs(LoadedModel model) const {
        if (test_.applies && !test_.errors) {
            model.grammar.settings.type_policy = model.grammar.settings.deadlock_policy = Policy::ignore;
            for (Rule& rule : model.grammar.rules) {
                rule.policy = rule.role == Role::step || rule.role == Role::condition || rule.policy == Policy::remove
                                  ? rule.policy
                                  : Policy::ignore;
            }
        }
        return model;
    }

    void note_coverage(const Grammar& grammar, const Run& run) {
        for (const Rule& rule : grammar.rules) {
            const std::string file = rule.place.file ? *rule.place.file : "";
            const bool is_in_module = file.ends_with(".graft") ||
                                      find_shipped(boost::trim_copy_if(file, boost::is_any_of("<>"))).second != nullptr;
            if (is_in_module && !rule.gives_outcome && (rule.role == Role::step || rule.role == Role::error)) {
                coverage[{std::filesystem::path(file).lexically_normal(), rule.place.line, rule.name}] |=
                    rule.role == Role::error ? run.finding(rule.name) != nullptr
                                             : run.exploration.actions.contains(rule.name) ||
                                                   run.exploration.inner_applications.contains(rule.name);
            }
        }
    }

    /// A search that has stopped shows only what is there.
    void compare_sets(const char* kind, const std::set<std::string>& found, const std::set<std::string>& needed,
                      const std::function<bool(const std::string&)>& is_allowed, bool is_complete) {
        for (const std::string& text : found) {
            if (!is_allowed(text)) {
                result.problems.push_back(fmt::format("the {} {} is reachable", kind, to_literal(text)));
            }
        }
        for (const std::string& text : needed) {
            if (is_complete && !found.contains(text)) {
                result.problems.push_back(fmt::format("the {} {} is not reachable{}", kind, to_literal(text),
                                                      did_you_mean(text, std::vector(found.begin(), found.end()))));
            }
        }
    }

    void check(const Run& run) {
        const Exploration& exploration = run.exploration;
        std::set<std::string> errors;
        std::ranges::transform(exploration.errors, std::inserter(errors, errors.end()), &Finding::rule);
        const auto is_expected = [&](const std::string& error) {
            return test_.errors ? test_.errors->contains(error) : !test_.applies;
        };
        compare_sets("error", errors, test_.errors.value_or(std::set<std::string>{}), is_expected,
                     exploration.complete());

        std::set<std::string> outcomes;
        std::ranges::transform(exploration.outcomes, std::inserter(outcomes, outcomes.end()), &Outcome::text);
        std::set<std::string> needed = test_.outcomes.value_or(std::set<std::string>{});
        needed.insert(test_.allowed_outcomes.begin(), test_.allowed_outcomes.end());
        const auto is_allowed = [&](const std::string& outcome) {
            return !test_.forbidden_outcomes.contains(outcome) &&
                   (!test_.outcomes || test_.outcomes->contains(outcome));
        };
        compare_sets("outcome", outcomes, needed, is_allowed, exploration.complete());
        if (!run.has_outcomes && (test_.outcomes || !test_.forbidden_outcomes.empty())) {
            result.problems.emplace_back("the grammar declares no outcome");
        }
        if (test_.states &&
            (exploration.complete() ? exploration.states != *test_.states : exploration.states > *test_.states)) {
            result.problems.push_back(fmt::format("there are {}{} states, not {}",
                                                  exploration.complete() ? "" : "at least ", exploration.states,
                                                  *test_.states));
        }
    }

    void check_results(std::vector<HostGraph> graphs, const Settings& settings) {
        const auto found = std::ssize(graphs);
        graphs.insert(graphs.end(), expected_results_.begin(), expected_results_.end());
        const std::vector<std::string> keys = isomorphism_keys(graphs, settings);
        for (std::ptrdiff_t index = 0; index < std::ssize(keys); ++index) {
            const auto others = index < found ? std::span(keys).subspan(found) : std::span(keys).first(found);
            if (std::ranges::count(others, keys[index]) == 0) {
                result.problems.push_back((index < found ? "unexpected result " : "missing result ") +
                                          graph_clauses(graphs[index]));
            }
        }
    }

    Expectation test_;
    std::filesystem::path file_;
    std::optional<ScratchFile> scratch_;
    std::vector<HostGraph> expected_results_;
};

}  // namespace

TestRun run_tests(const std::vector<std::filesystem::path>& paths, const ExploreOptions& how,
                  const Optimisations& optimisations) {
    const ReadingMemo memo;
    std::deque<TestCase> cases;
    for (const std::filesystem::path& file : test_files(paths)) {
        for (const Expectation& test : read_expectations(SourceFile::read(file))) {
            for (const std::string& semantics :
                 test.semantics.empty() ? std::vector<std::string>{""} : test.semantics) {
                cases.emplace_back(test, semantics);
            }
        }
    }
    if (cases.empty()) {
        refuse_file(paths.empty() ? "" : paths.front(), "there is no 'test' declaration here");
    }
    tbb::task_arena(static_cast<int>(how.threads != 0 ? how.threads : usable_threads())).execute([&] {
        tbb::parallel_for(std::size_t{0}, cases.size(), [&](std::size_t index) {
            try {
                cases[index].run(how, optimisations);
            } catch (const InputError& error) {
                cases[index].note_flaws(error);
            }
        });
    });
    TestRun run;
    Coverage coverage;
    Diagnostics flaws;
    for (TestCase& test : cases) {
        flaws.add(test.flaws);
        run.results.push_back(std::move(test.result));
        for (const auto& [rule, has_fired] : test.coverage) {
            coverage[rule] |= has_fired;
        }
    }
    flaws.throw_if_any();
    for (const auto& [rule, has_fired] : coverage) {
        run.rules.push_back({std::get<2>(rule), fmt::format("{}:{}", std::get<0>(rule), std::get<1>(rule)), has_fired});
    }
    return run;
}

}  // namespace graft

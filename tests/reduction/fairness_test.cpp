// Verdicts on random formulas under random fairness, with and without reduction.

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "processes.hpp"
#include "tests/flat/models.hpp"
#include "workbench/check.hpp"

namespace graft::reduction_tests {
namespace {

constexpr std::uint64_t most_states = 3000;

/// Files in a folder that goes with this object.
class Files {
public:
    Files() { std::filesystem::create_directory(folder); }
    Files(const Files&) = delete;
    Files& operator=(const Files&) = delete;
    ~Files() { std::filesystem::remove_all(folder); }

    [[nodiscard]] std::filesystem::path write(const std::string& name, const std::string& text) const {
        std::ofstream(folder / name) << text;
        return folder / name;
    }

    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("graft-reduction-" + std::to_string(getpid()));
};

temporal::Fairness random_fairness(oracle::Random& random, const std::vector<std::string>& actions) {
    temporal::Fairness fairness;
    const std::size_t processes = random.below(10);
    fairness.weak_processes = processes < 5;
    fairness.strong_processes = processes == 5;
    for (std::size_t count = random.pick({0, 0, 1, 2, 3}); count != 0; --count) {
        (random.chance(50) ? fairness.weak : fairness.strong).push_back(random.pick(actions));
    }
    return fairness;
}

/// Takes a condition of soundness out, by telling the reduction of less fairness than the check assumes.
using PlanFault = std::function<void(temporal::Plan&)>;

/// One question, asked of the full search.
class Question {
public:
    Question(const ModelRequest& request, const std::string& formula, const temporal::Fairness& fairness)
        : asked_{.formulas = {{temporal::Logic::ltl, formula}}, .fairness = fairness, .hunting = {}},
          model_(CheckedModel::load(request, asked_, {})),
          full(CheckedModel::load(request, asked_, {.reduction = false})
                   .check({.threads = 1, .limits = {.max_states = most_states}})) {}

    [[nodiscard]] bool is_decided() const { return full.verdict() != Verdict::unknown; }
    [[nodiscard]] temporal::Check reduced(unsigned threads, const PlanFault& fault = nullptr) const {
        CheckedModel model = model_;
        fault ? fault(model.plan) : void();
        temporal::Check result =
            model.check({.threads = threads, .limits = {.max_states = most_states}, .states_before_reduction = 0});
        if (std::optional<temporal::Evidence>& evidence = result.outcomes.front().evidence) {
            temporal::replay(model.model.machine, *evidence);
        }
        return result;
    }
    /// Compares the verdicts, and tells whether the reduced search was the smaller.
    [[nodiscard]] bool compare(unsigned threads) const {
        if (!is_decided()) {
            return false;
        }
        const temporal::Check found = reduced(threads);
        // A violation may be found early in a system that has no end.
        CHECK((found.verdict() == full.verdict() ||
               (found.verdict() == Verdict::unknown && !full.run.exploration.complete())));
        return found.run.exploration.states < full.run.exploration.states;
    }

private:
    CheckOptions asked_;
    CheckedModel model_;

public:
    temporal::Check full;
};

struct GrammarTrial {
    GrammarTrial(std::uint64_t seed, const Files& files, bool is_flat)
        : random(seed),
          text(random_processes(random, is_flat, true)),
          formula(random_formula(random)),
          question({.input = files.write("model.graft", text)}, formula,
                   random_fairness(random, {"r0", "r1", "r2", "r3", "*"})) {}

    oracle::Random random;
    std::string text;
    std::string formula;
    Question question;
};

const std::string flat = R"(
    type G { a: int(0..7), b: int(0..1) }
    type P { id: int, pc: int(0..9) }
    start { :G { a = 0, b = 0 }; :P { id = 0, pc = 0 }; :P { id = 1, pc = 0 }; :P { id = 2, pc = 0 } }
    condition left { :P { id = 0, pc = 1 } }
    condition right { :P { id = 1, pc = 0 } }
)";

std::string step(const std::string& name, int id, int from, int to, const std::string& body = "",
                 const std::string& parameter = "p") {
    return fmt::format("rule {}({}) by p {{ g: G; p: P; p.id == {}; p.pc == {}; p.pc := {}\n{} }}\n", name, parameter,
                       id, from, to, body);
}

/// Clients that use one or two of two cells, once or for ever.
std::string random_scoop_program(oracle::Random& random) {
    std::string text =
        "class CELL feature n: INTEGER  set (k: INTEGER) do n := k end end\n"
        "class APPLICATION create make feature make local a, b: separate CELL; x: separate A; y: separate B\n"
        "do create a; create b; create x.make (a, b); create y.make (" +
        random.pick<std::string>({"b, a", "a, a", "b, b"}) + ") end end\n";
    for (const std::string name : {"A", "B"}) {
        const auto block = random.pick<std::string>(
            {"separate a as x do k := x.n; x.set (1 - k) end", "separate a as x, b as y do x.set (y.n); k := x.n end",
             "await (a)", "separate a as x do separate b as y do k := y.n end end"});
        text += "class " + name +
                " create make feature k: INTEGER  await (c: separate CELL) require c.n > 0 do c.set (0) end\n"
                "make (p, q: separate CELL) do left := p; right := q; " +
                (random.chance(50) ? "end\n" : "k := 1 end\n") +
                "left, right: separate CELL\nlive local a, b: separate CELL do a := left; b := right; " +
                (random.chance(50) ? "from until False loop " + block + " end" : block) + " end end\n";
    }
    return text.insert(text.find(") end end") + 1, "; separate x as c do c.live end; separate y as d do d.live end");
}

}  // namespace

TEST_CASE("reduction keeps the verdicts on random grammars under fairness") {
    const Files files;
    for (const bool is_flat : {false, true}) {
        const std::vector<std::uint64_t> seeds = oracle::seeds(100);
        std::size_t smaller = 0;
        for (const std::uint64_t seed : seeds) {
            const GrammarTrial trial(seed, files, is_flat);
            INFO("seed ", seed, ": ", trial.formula, "\n", trial.text);
            smaller += trial.question.compare(seed % 8 == 0 ? 3 : 1) ? 1 : 0;
        }
        CHECK(smaller * 12 > seeds.size());
    }
}

TEST_CASE("reduction keeps the verdicts on random Promela models and nets under fairness") {
    const Files files;
    std::size_t smaller = 0;
    for (const std::uint64_t seed : oracle::seeds(20)) {
        oracle::Random random(seed);
        const std::string promela = flat_tests::random_promela(seed).text;
        const std::string net = flat_tests::random_net(seed).text;
        INFO("seed ", seed, ":\n", promela, net);
        const std::string formula = random_formula(random, "{a == 0}", "{v[0] == 0}");
        smaller +=
            Question({.input = files.write("model.pml", promela)}, formula, random_fairness(random, {"P1", "P2"}))
                    .compare(1)
                ? 1
                : 0;
        const temporal::Fairness transitions{.weak = {"t1", "t2"}, .strong = {"t3"}};
        smaller += Question({.input = files.write("net.pnml", net)}, random_formula(random, "p0", "p1"),
                            seed % 2 == 0 ? transitions : temporal::Fairness{})
                           .compare(1)
                       ? 1
                       : 0;
    }
    CHECK(smaller > 3);
}

TEST_CASE("reduction keeps the errors and verdicts of random SCOOP programs") {
    const Files files;
    const std::filesystem::path atoms = files.write("atoms.graft", R"(
        import scoop.core
        condition left { f: Field { number = 1 }; f.attribute.name == "n" }
        condition busy(k: int) { f: Frame { in_body }; f.current -cell-> :Field { number = k } }
        condition right { h: Handler; h.class.name == "A"; :Reservation -client-> h })");
    std::size_t compared = 0;
    for (const std::uint64_t seed : oracle::seeds(4)) {
        oracle::Random random(seed);
        const std::string program = random_scoop_program(random);
        const std::string formula = random_formula(random, random.pick<std::string>({"left", "busy(0)", "busy(1)"}));
        INFO("seed ", seed, ": ", formula, "\n", program);
        ModelRequest request{.input = files.write("program.e", program).parent_path(),
                             .semantics = seed % 4 == 3 ? "qoq" : "rq",
                             .with = {atoms}};
        std::ignore = Question(request, formula, random_fairness(random, {"reserve(*)", "run(*)"})).compare(1);
        // Atoms keep some garbage, and which depends on the order of steps.
        request.with.clear();
        request.fine_steps = seed % 4 != 2;
        const Machine machine = load_model(request).machine;
        const Exploration full = explore(machine, {.threads = 1, .limits = {.max_states = 2 * most_states}});
        if (full.complete()) {
            const Exploration reduced = explore(
                machine,
                {.threads = 1, .reduce = Preserved{.errors = Preserved::Errors::each}, .states_before_reduction = 0});
            CHECK((reduced.states < full.states || !request.fine_steps));
            CHECK(reduced.final_states == full.final_states);
            CHECK(std::ranges::equal(reduced.errors, full.errors, {}, &Finding::rule, &Finding::rule));
            ++compared;
        }
    }
    CHECK(compared != 0);
}

TEST_CASE("a flat reduction keeps the runs that are fair, and only those") {
    const Files files;
    const auto holds = [&](const std::string& rules, const std::string& formula, const temporal::Fairness& fairness) {
        const Question question({.input = files.write("model.graft", flat + rules)}, formula, fairness);
        REQUIRE(question.is_decided());
        std::ignore = question.compare(1);
        return question.full.verdict() == Verdict::clean;
    };
    // A step that is left out is enabled all the same.
    CHECK(holds(step("enter", 0, 0, 1) + step("tick", 2, 0, 1) + step("tock", 2, 1, 0), "F left", {.weak = {"enter"}}));

    // The cycle needs a full state, although it has a way out.
    CHECK(!holds(step("enter", 0, 0, 1) + step("tick", 2, 0, 1) + step("tock", 2, 1, 0) + step("leave", 2, 1, 2) +
                     step("unlock", 2, 2, 3, "g.a := 1") + step("begin", 1, 0, 1, "g.a == 1"),
                 "F left -> F !right", {.weak = {"begin"}}));

    // In the rest, nothing obliges `prepare` to happen. If it is taken all the same, `enter` must follow.
    const std::string spinner = step("begin", 1, 0, 1, "g.b := 1") + step("spin", 1, 1, 1);
    const std::string formula = "F left | G right";
    CHECK(!holds(spinner + step("prepare", 0, 0, 2) + step("enter", 0, 2, 1), formula, {.weak = {"enter"}}));
    const std::string renamer = spinner + step("prepare", 2, 0, 1, "g.a := 1");
    CHECK(!holds(renamer + step("enter", 0, 0, 1, "g.b == 1; let n = g.a", "n"), formula, {.weak = {"enter(1)"}}));
    CHECK(!holds(renamer + step("open", 0, 0, 2, "g.b == 1") + step("close", 0, 2, 1, "let n = g.a", "n") +
                     "recipe enter(out n: int) { open(_); close(out n) }",
                 formula, {.weak = {"enter(1)"}}));
}

TEST_CASE("the comparison notices when a reduction overlooks fairness") {
    const Files files;
    const auto notices = [&](const std::string& rules, const std::string& formula, const temporal::Fairness& fairness,
                             const PlanFault& fault) {
        const Question question({.input = files.write("model.graft", rules)}, formula, fairness);
        std::ignore = question.compare(1);
        return question.is_decided() && question.reduced(1, fault).verdict() != question.full.verdict();
    };
    const std::string general = flat + "type Token\nrule litter { :G { a = 7 }; + :Token }\n";

    // Nothing obliges `unlock` to happen. If it is taken all the same, `enter` must follow.
    const std::string unfair_step = step("enter", 0, 0, 1, "g.a == 1") + step("begin", 1, 0, 1) +
                                    step("spin", 1, 1, 1) + step("unlock", 2, 0, 1, "g.a := 1");
    const PlanFault no_fairness = [](temporal::Plan& plan) { plan.fairness = {}; };
    const std::string formula = "F left | G right";
    CHECK(notices(flat + unfair_step, formula, {.weak = {"enter"}}, no_fairness));
    CHECK(notices(general + unfair_step, formula, {.weak = {"enter"}}, no_fairness));
    CHECK(notices(general + unfair_step, formula, {.weak = {"enter"}},
                  [](temporal::Plan& plan) { plan.fairness.weak_processes = true; }));

    // Two neighbours can take turns, so that `enter` is never enabled.
    const std::string neighbours = step("enter", 0, 0, 1, "g.a == 0; g.b == 0") + step("take_a", 1, 1, 2, "g.a := 1") +
                                   step("free_a", 1, 2, 1, "g.a := 0") + step("begin", 1, 0, 1) +
                                   step("take_b", 2, 0, 1, "g.b := 1") + step("free_b", 2, 1, 0, "g.b := 0");
    CHECK(notices(general + neighbours, "F left", {.strong_processes = true},
                  [](temporal::Plan& plan) { plan.fairness = {.weak_processes = true}; }));
}

}  // namespace graft::reduction_tests

// Searches that are stopped, saved and resumed, and that several processes share, against one plain search.

#include <doctest/doctest.h>

#include <algorithm>
#include <barrier>
#include <thread>

#include "engine/archive.hpp"
#include "engine/cluster.hpp"
#include "engine/explore.hpp"
#include "engine/simulator.hpp"
#include "property.hpp"
#include "reference/exploring.hpp"
#include "reference/grammars.hpp"
#include "rules/reader.hpp"

namespace graft::oracle {
namespace {

using Blocks = std::vector<std::string>;

/// Keeps each save. It wants one after each batch, or only the last.
class MemoryArchive : public Archive {
public:
    MemoryArchive(Blocks resumed, bool is_eager) : resumed_(std::move(resumed)), is_eager_(is_eager) {}

    std::optional<std::string> read() override {
        return next_ < resumed_.size() ? std::optional(resumed_[next_++]) : std::nullopt;
    }
    [[nodiscard]] bool wants_save(bool is_last) const override { return is_last || is_eager_; }
    void save(const std::function<void(const Sink&)>& write) override {
        Blocks& blocks = saves.emplace_back();
        write([&](std::string_view block) { blocks.emplace_back(block); });
    }

    std::vector<Blocks> saves;

private:
    Blocks resumed_;
    bool is_eager_;
    std::size_t next_ = 0;
};

struct Table {
    explicit Table(unsigned size) : meeting(size), messages(size) {}

    std::barrier<> meeting;
    std::vector<Blocks> messages;
};

/// A thread that plays a process.
class Seat : public Cluster {
public:
    Seat(Table& table, unsigned rank) : table_(table), rank_(rank) {}

    [[nodiscard]] unsigned size() const override { return static_cast<unsigned>(table_.messages.size()); }
    [[nodiscard]] unsigned rank() const override { return rank_; }
    Blocks exchange(Blocks messages) override {
        table_.messages[rank_] = std::move(messages);
        table_.meeting.arrive_and_wait();
        Blocks received;
        for (Blocks& sent : table_.messages) {
            received.push_back(std::move(sent.at(rank_)));
        }
        table_.meeting.arrive_and_wait();
        return received;
    }

private:
    Table& table_;
    unsigned rank_;
};

Exploration explore_on(unsigned processes, const Machine& machine, const ExploreOptions& options) {
    Table table(processes);
    std::vector<Exploration> results(processes);
    {
        std::vector<std::jthread> threads;
        for (unsigned rank = 0; rank < processes; ++rank) {
            threads.emplace_back([&, rank] {
                Seat seat(table, rank);
                ExploreOptions own = options;
                own.cluster = processes == 1 ? nullptr : &seat;
                results[rank] = explore(machine, own);
            });
        }
    }
    CHECK(results.back().states == results.front().states);
    return results.front();
}

/// All that neither stops nor processes may change. It replays the traces.
std::string outcome(const Machine& machine, const Exploration& result) {
    std::string text;
    const auto add = [&](std::string_view name, std::uint64_t count) {
        text += std::string(name) + '=' + std::to_string(count) + ' ';
    };
    add("stop", static_cast<std::uint64_t>(result.stop));
    add("open", result.open_states);
    add("final", result.final_states);
    add("errors", result.error_states);
    for (const std::uint64_t states : result.states_per_depth) {
        add("level", states);
    }
    for (const auto& [action, transitions] : result.actions) {
        add(action, transitions);
    }
    for (const Finding& finding : result.errors) {
        add(finding.rule, finding.states);
        add("steps", finding.trace.steps.size());
        add("messages", finding.messages.size());
        Simulator simulator(machine);
        simulator.restart(finding.trace.initial);
        for (const Step& step : finding.trace.steps) {
            simulator.take(step.choice);
        }
        CHECK(std::ranges::count(simulator.errors(), finding.rule, &Application::rule) == 1);
    }
    return text;
}

/// Counters that step one at a time, and err when the first is 2 and the last is 3.
Machine counters(int count) {
    std::string start;
    for (int index = 0; index < count; ++index) {
        start += ":Counter { id = " + std::to_string(index) + ", n = 0 }\n";
    }
    return Machine(read_modules({SourceFile("counters.graft", R"(
        type Counter { id: int, n: int }
        rule up { c: Counter; c.n < 3; c.n := c.n + 1 }
        error meet { a, b: Counter; a.id == 0; b.id == 1; a.n == 2; b.n == 3 }
        start {)" + start + "}")})
                       .grammar);
}

}  // namespace

TEST_CASE("a search that is cut, saved and resumed on other processes ends as an unbroken one") {
    for (const auto generate : {random_grammar, random_controlled_grammar}) {
        for_random_grammars(30, generate, [](const Grammar& grammar, Random& random) {
            const Machine machine(grammar, random_optimisations(random));
            const Limits limits{.max_depth = explore_naively(grammar, 40).max_depth};
            const Exploration expected = explore(machine, {.limits = limits});
            const auto processes = [&] { return random.pick({1U, 1U, 2U, 3U}); };
            CHECK(outcome(machine, explore_on(3, machine, {.limits = limits})) == outcome(machine, expected));

            Blocks saved;
            for (const std::uint64_t third : {1, 2}) {
                MemoryArchive archive(saved, false);
                Limits cut = limits;
                cut.max_states = 1 + expected.states * third / 3;
                explore_on(processes(), machine,
                           {.limits = cut, .stop_at_first_error = random.chance(30), .archive = &archive});
                saved = archive.saves.at(0);
            }
            for (int again = 0; again < 2; ++again) {
                MemoryArchive archive(saved, false);
                const Exploration resumed = explore_on(processes(), machine, {.limits = limits, .archive = &archive});
                CHECK(outcome(machine, resumed) == outcome(machine, expected));
                CHECK((resumed.resumed_states > 0) == (expected.states > 0));
                saved = archive.saves.at(0);
            }
        });
    }
}

TEST_CASE("each save along the way resumes to the same end") {
    const Machine machine = counters(5);
    const std::string expected = outcome(machine, explore(machine));
    for (const unsigned processes : {1U, 3U}) {
        MemoryArchive first({}, true);
        explore_on(processes, machine, {.archive = &first});
        REQUIRE(first.saves.size() > 10);
        for (std::size_t index = 0; index < first.saves.size(); index += first.saves.size() / 10) {
            MemoryArchive second(first.saves[index], false);
            CHECK(outcome(machine, explore_on(1 + index % 3, machine, {.archive = &second})) == expected);
        }
    }
}

TEST_CASE("successors that reach a process without memory are saved all the same") {
    const Machine machine = counters(7);
    MemoryArchive first({}, false);
    const Exploration stopped = explore_on(2, machine, {.limits = {.max_memory = 1}, .archive = &first});
    CHECK(stopped.stop == StopReason::max_memory);

    MemoryArchive starved(first.saves.at(0), false);
    const Exploration unloaded = explore_on(1, machine, {.limits = {.max_memory = 1}, .archive = &starved});
    CHECK(unloaded.stop == StopReason::max_memory);
    CHECK(unloaded.states >= stopped.states);

    MemoryArchive second(starved.saves.empty() ? first.saves.at(0) : starved.saves.at(0), false);
    CHECK(outcome(machine, explore_on(3, machine, {.archive = &second})) == outcome(machine, explore(machine)));
}

TEST_CASE("processes share the states evenly, also with threads") {
    const Machine machine = counters(7);
    const Exploration shared = explore_on(4, machine, {.threads = 2});
    CHECK(outcome(machine, shared) == outcome(machine, explore(machine)));
    REQUIRE(shared.states_per_process.size() == 4);
    CHECK(std::ranges::max(shared.states_per_process) < shared.states / 3);
}

TEST_CASE("the states of one grammar are refused by another") {
    MemoryArchive first({}, false);
    explore(counters(4), {.limits = {.max_states = 50}, .archive = &first});
    MemoryArchive second(first.saves.at(0), false);
    CHECK_THROWS_AS(explore(counters(9), {.archive = &second}), InputError);
}

}  // namespace graft::oracle

// Reads rules, builds start graphs in code, and explores the dining philosophers at tables of several sizes.

#include <graft/engine/explore.hpp>
#include <graft/rules/reader.hpp>
#include <iostream>

namespace {

constexpr const char* rules = R"(
    type Phil { left: Fork, right: Fork, holds: Fork* }
    type Fork

    rule take_left(p) { p: Phil -left-> f: Fork; not { :Phil -holds-> f }; + p -holds-> f }
    rule eat(p) { p: Phil; - p -holds-> p.left; not { :Phil -holds-> p.right } }
    error deadlock when stuck {}
)";

graft::HostGraph round_table(std::size_t seats) {
    graft::HostGraph table;
    std::vector<graft::NodeIndex> forks(seats);
    for (graft::NodeIndex& fork : forks) {
        fork = table.add_node("Fork");
    }
    for (std::size_t seat = 0; seat < seats; ++seat) {
        const graft::NodeIndex philosopher = table.add_node("Phil", "p" + std::to_string(seat));
        table.add_edge(philosopher, "left", forks[seat]);
        table.add_edge(philosopher, "right", forks[(seat + 1) % seats]);
    }
    return table;
}

}  // namespace

int main() {
    try {
        graft::Grammar grammar = graft::read_modules({graft::SourceFile("rules", rules)}).grammar;
        for (const std::size_t seats : {3, 5, 8}) {
            grammar.start = round_table(seats);
            const graft::Exploration result = graft::explore(graft::Machine(grammar), {.limits = {.timeout = 60}});
            std::cout << seats << " seats: " << result.states << (result.complete() ? " states" : " states or more");
            for (const graft::Finding& error : result.errors) {
                std::cout << ", " << error.rule << " after " << error.trace.steps.size() << " steps";
            }
            std::cout << '\n';
        }
    } catch (const graft::InputError& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}

// Loads an Eiffel project under two execution models, and prints how they differ.

#include <graft/workbench/workbench.hpp>
#include <iostream>

int main(int argc, char** argv) try {
    const std::string project = argc > 1 ? argv[1] : ".";
    const std::vector models{graft::load_model({.input = project, .semantics = "rq"}),
                             graft::load_model({.input = project, .semantics = "qoq"})};
    const graft::Comparison comparison = graft::compare(models, {.limits = {.timeout = 60}});
    std::cout << graft::text_report(comparison, {.input = project});
    return comparison.verdict() == graft::Verdict::clean ? 0 : 1;
} catch (const graft::InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
}

#include <doctest/doctest.h>

#include "semantics/scoop/model/adaptations.hpp"
#include "support.hpp"

namespace graft::scoop::test {
namespace {

/// The list has been emptied at its first element, and has grown again. So its cursor is after the last element.
HostGraph program_with_list(const std::string& then, const std::string& features = "") {
    const Folder folder(
        application("do create list.make; list.extend (1); list.start; list.remove; list.extend (2); " + then,
                    "list: LINKED_LIST [INTEGER] " + features));
    return load_program(folder.path());
}

bool has_dead_updates(const HostGraph& program) {
    HostGraph changed = program;
    skip_dead_updates(changed);
    return !std::ranges::equal(changed.edges, program.edges, {}, &HostEdge::target, &HostEdge::target);
}

TEST_CASE("a list's cursor is not kept up to date where it is set before each use") {
    const HostGraph program = program_with_list("list.start; list.remove; check list.is_empty end");
    CHECK(has_dead_updates(program));
    CHECK(Run(program).answer() == Run(program, {.fine_steps = true}).answer());
    CHECK(Run(program).answer().empty());
}

TEST_CASE("it is kept up to date where the program can see it") {
    for (const char* then :
         {"check list.after end", "check list.index = 2 end", "list.back; list.remove",
          "list.start; list.extend (3); list.remove", "if list.count = 0 then list.start end; list.remove",
          "create other.make; other.start; list.remove"}) {
        INFO(std::string(then));
        CHECK_FALSE(has_dead_updates(program_with_list(then, "other: detachable LINKED_LIST [INTEGER]")));
    }
    CHECK(Run(program_with_list("list.remove")).answer() == "precondition");
}

}  // namespace
}  // namespace graft::scoop::test

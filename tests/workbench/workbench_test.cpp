// The library, as a program that embeds it uses it.

#include "workbench/workbench.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "rules/reader.hpp"

namespace graft {
namespace {

namespace fs = std::filesystem;

const fs::path examples = fs::path(GRAFT_SOURCE_DIR) / "examples";

struct Folder {
    Folder() { fs::create_directories(path); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { fs::remove_all(path); }

    fs::path write(const fs::path& name, const std::string& text) const {
        fs::create_directories((path / name).parent_path());
        std::ofstream(path / name) << text;
        return path / name;
    }

    fs::path path = fs::temp_directory_path() / ("graft-workbench-" + std::to_string(getpid()));
};

TEST_CASE("two semantics of a program are compared, and no signal is taken over") {
    const fs::path project = examples / "scoop/lazy_philosophers";
    const std::vector models{load_model({.input = project, .semantics = "rq"}),
                             load_model({.input = project, .semantics = "qoq"})};
    const Comparison comparison = compare(models, {.limits = {.timeout = 600}});
    REQUIRE(comparison.errors.size() == 1);
    CHECK(comparison.errors.front().rule == "deadlock");
    CHECK(comparison.errors.front().differs());
    CHECK(comparison.runs.front().assumptions.front().kind == Assumption::Kind::merged_steps);
    for (const int signal : {SIGALRM, SIGHUP}) {
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        CHECK((action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN));
    }
}

TEST_CASE("a search is saved and resumed") {
    const Folder folder;
    Model model = load_model({examples / "river.graft"});
    CHECK(explore(model, {.limits = {.max_states = 4}}, {.file = folder.path / "saved"}).verdict() == Verdict::unknown);
    const Run run = explore(model, {}, {.resume = folder.path / "saved"});
    CHECK(run.exploration.resumed_states == 4);
    CHECK(run.exploration.states == explore(model).exploration.states);
}

TEST_CASE("formulas and equivalences are decided") {
    const CheckOptions asked{.formulas = {{temporal::Logic::ctl, "EF $dead"}}};
    CHECK(CheckedModel::load({examples / "nets/mutex.pnml"}, asked).check().outcomes.at(0).holds == false);

    for (const Equivalence under : {Equivalence::strong, Equivalence::branching}) {
        LabelFilter filter;
        filter.hidden = {"pass"};
        Behaviours behaviours(under, filter);
        behaviours.add(load_behaviour({examples / "buffer/cells.graft"}));
        behaviours.add(load_behaviour({examples / "buffer/queue.aut"}));
        CHECK(behaviours.check_equivalence().witness.has_value() == (under == Equivalence::strong));
    }
}

TEST_CASE("a front end is made at run time") {
    const std::string rules = "type C { n: int }\nrule down { c: C; c.n > 0; c.n := c.n - 1 }\n";
    const auto load = [rules](const ModelRequest& request) {
        LoadedModel model{read_modules({SourceFile("rules", rules)}).grammar};
        HostGraph& start = model.grammar.start;
        start.add_attribute(start.add_node("C"), "n",
                            std::int64_t{std::stoi(std::string(SourceFile::read(request.input).text()))});
        return model;
    };
    add_front_end({.formats = {"countdown"}, .inputs = "a number", .reads = has_extension({".count"}), .load = load});
    Folder folder;
    CHECK(explore(load_model({folder.write("a.count", "6")})).exploration.states == 7);
    CHECK(explore(load_model({.input = folder.write("b.txt", "2"), .format = "countdown"})).exploration.states == 3);
    CHECK_THROWS_AS(load_model({folder.path / "b.txt"}), InputError);
}

TEST_CASE("a checkpoint is resumed under its own rules when the language's have changed") {
    static int step = 1;
    const auto load = [](const ModelRequest&) {
        const std::string rules =
            "type C { n: int }\nstart { :C { n = 12 } }\nrule down { c: C; c.n > 0; c.n := c.n - ";
        return LoadedModel{read_modules({SourceFile("rules", rules + std::to_string(step) + " }")}).grammar};
    };
    add_front_end({.formats = {"changing"}, .inputs = "anything", .reads = has_extension({".changing"}), .load = load});
    Folder folder;
    Model before = load_model({folder.write("a.changing", "text")});
    (void)explore(before, {.limits = {.max_states = 5}}, {.file = folder.path / "saved"});

    step = 3;
    Model after = load_model({folder.write("moved.changing", "text")});
    CHECK(explore(after).exploration.states == 5);
    const Run run = explore(after, {}, {.resume = folder.path / "saved"});
    CHECK(run.exploration.states == 13);
    CHECK(run.exploration.resumed_states == 5);
    CHECK(run.assumptions.back().kind == Assumption::Kind::stored_model);

    Model edited = load_model({folder.write("a.changing", "other text")});
    CHECK_THROWS_AS((void)explore(edited, {}, {.resume = folder.path / "saved"}), InputError);
}

TEST_CASE("the limits of unified control groups count shared memory, memory.high and the quota") {
    Folder root;
    root.write("proc/self/cgroup", "0::/jobs/one\n");
    root.write("sys/fs/cgroup/jobs/memory.max", "9000\n");
    root.write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
    root.write("sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/jobs/one/memory.max", "max\n");
    CHECK(control_group_limits(root.path).memory == 9000);
    root.write("sys/fs/cgroup/jobs/one/memory.high", "5000\n");
    root.write("sys/fs/cgroup/jobs/one/memory.stat", "anon 100\nfile 3000\nshmem 700\n");
    CHECK(control_group_limits(root.path).memory == 4200);
    CHECK(control_group_limits(root.path).cores == 3);
}

TEST_CASE("so do those of the older hierarchy") {
    Folder root;
    root.write("proc/self/cgroup", "5:memory:/one\n4:cpu,cpuacct:/one\n");
    root.write("sys/fs/cgroup/memory/one/memory.limit_in_bytes", "5000\n");
    root.write("sys/fs/cgroup/memory/one/memory.stat", "total_rss 100\ntotal_shmem 700\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/one/cpu.cfs_quota_us", "50000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/one/cpu.cfs_period_us", "100000\n");
    CHECK(control_group_limits(root.path).memory == 4200);
    CHECK(control_group_limits(root.path).cores == 1);
}

}  // namespace
}  // namespace graft

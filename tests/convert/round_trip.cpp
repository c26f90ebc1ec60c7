#include "round_trip.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "engine/explore.hpp"
#include "gxl/read/read.hpp"
#include "gxl/write/write.hpp"
#include "rules/printer.hpp"
#include "rules/reader.hpp"

namespace graft::testing {

ScratchFolder::ScratchFolder(const std::map<std::string, std::string>& files) {
    std::string name = std::filesystem::temp_directory_path() / "graft-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::runtime_error("cannot make " + name);
    }
    path_ = std::filesystem::path(name) / "converted.gps";
    for (const auto& [file, content] : files) {
        create_directories((path_ / file).parent_path());
        std::ofstream(path_ / file, std::ios::binary) << content;
    }
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    remove_all(path_.parent_path(), ignored);
}

Grammar from_text(const std::string& text) {
    return read_modules({SourceFile("test.graft", text)}).grammar;
}

Grammar through_gps(const Grammar& grammar) {
    return read_gps(ScratchFolder(write_gps(grammar).files).path()).grammar;
}

Grammar through_graft(const Grammar& grammar) {
    return from_text(print_grammar(grammar));
}

std::string size_of(const Grammar& grammar, std::optional<std::uint64_t> max_depth) {
    const Exploration result = explore(Machine(grammar), {.threads = 1, .limits = {100'000, max_depth}});
    std::uint64_t steps = 0;
    for (const auto& [action, count] : result.actions) {
        const auto rule = std::ranges::find(grammar.rules, action, &Rule::name);
        steps += rule == grammar.rules.end() || rule->role == Role::step ? count : 0;
    }
    return std::to_string(result.states) + " states, " + std::to_string(steps) + " steps";
}

}  // namespace graft::testing

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cli/commands/commands.hpp"
#include "workbench/output/formats.hpp"

namespace graft::cli {

/// What the Generator's `-o` and `-f` save.
class SavedFiles {
public:
    /// `id` names the grammar and its start graph. Throws `InputError` if a file cannot be written.
    SavedFiles(const GeneratorOptions& flags, const std::string& id, Outputs& outputs);

    [[nodiscard]] bool saves_state_space() const { return space_.has_value(); }
    [[nodiscard]] bool saves_results() const { return !result_pattern_.empty(); }

    /// Each state comes once, after the state that first led to it.
    void add_state(StateNumber number, const StateMarks& marks, std::span<const Transition> transitions);
    void add_result(StateNumber number, const std::function<HostGraph()>& graph);

    /// Returns the lines by which GROOVE says what it saved.
    std::string finish();

private:
    /// What is kept of each state until it is known which lie on the way to a result.
    struct Kept {
        StateMarks marks;
        StateNumber parent = 0;
        const std::string* label = nullptr;  ///< Of the transition that first led here.
    };

    Kept& kept(StateNumber number);
    bool discover(StateNumber number);
    void write_traces();

    Outputs& outputs_;
    bool traces_only_;
    bool spanning_only_;
    std::filesystem::path space_path_;
    std::optional<StateSpaceFile> space_;
    std::filesystem::path result_pattern_;
    std::string saved_results_;
    std::vector<bool> discovered_;
    std::vector<Kept> kept_;
    std::set<std::string, std::less<>> labels_;
};

}  // namespace graft::cli

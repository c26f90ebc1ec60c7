#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/lts/equivalence.hpp"
#include "analysis/run.hpp"
#include "workbench/workbench.hpp"

namespace graft::cli {

enum class ExitStatus : std::uint8_t { clean = 0, finding = 1, bad_input = 2, no_verdict = 3 };

ExitStatus exit_status(Verdict verdict);

/// For `equiv`, `reduce` and `compare --behaviour`.
struct BehaviourOptions {
    bool is_compared = false;
    std::filesystem::path right;  ///< The second input of `equiv`.
    std::optional<Equivalence> under;
    std::optional<std::string> under_name;  ///< For `equiv`, in place of `under`: its meaning depends on the inputs.
    bool inclusion = false;
    LabelFilter filter;
};

class Peers;

/// The options that the commands share. Each command reads those that it accepts.
struct Options {
    std::string command;
    std::string command_line;  ///< As a shell reads it.
    ModelRequest model;
    std::vector<std::string> semantics;  ///< Each as the user wrote it, with any `+FILE`.
    BehaviourOptions behaviour;
    Optimisations optimisations;
    Limits limits;
    CheckpointOptions checkpoint;
    Hunting hunting = default_hunting();  ///< Of `compare`.
    Peers* peers = nullptr;               ///< With `--distributed`.
    unsigned threads = 0;
    bool first = false;
    bool stats = false;
    std::vector<std::string> outcomes;  ///< Those to trace.
    bool json = false;
    std::vector<std::filesystem::path> out;
    std::filesystem::path html;

    /// For the commands that take one semantics.
    [[nodiscard]] ModelRequest request() const {
        ModelRequest whole = model;
        whole.semantics = semantics.empty() ? "" : semantics.front();
        return whole;
    }
};

/// For `compare --search` and `--shrink`.
struct SearchFlags {
    bool searches = false;
    bool shrinks = false;
    bool wants_all = false;
    std::optional<unsigned> max_size;
    std::uint64_t seed = 0;
    std::string generator;
};

/// For `simulate` and `explain`.
struct DebugOptions {
    std::filesystem::path traces;  ///< A report or a saved run.
    std::string error;             ///< Empty: every error in the report.
    std::optional<std::uint64_t> length;
    bool only_replays = false;
    bool is_in_browser = false;
    std::optional<std::uint64_t> port;
    std::optional<std::uint64_t> random_steps;
    std::optional<std::uint64_t> seed;
    std::string subject;
    std::vector<std::string> assignments;
    std::string against;
};

/// The flags of GROOVE's Generator, as written.
struct GeneratorOptions {
    std::optional<std::string> strategy;
    std::optional<std::string> acceptor;
    std::uint64_t result_count = 0;
    std::string state_space_pattern;
    std::string result_pattern;
    std::optional<std::string> mark_flags;
    std::filesystem::path log_folder;
    std::uint64_t verbosity = 1;
    std::optional<std::uint64_t> seed;
    bool traces = false;
    bool spanning = false;
    std::vector<std::string> command_line;
};

/// Each prints its report, or throws `InputError`.
ExitStatus explore_command(const Options& options);
ExitStatus compare_command(const Options& options, const std::vector<std::filesystem::path>& more_inputs);
ExitStatus program_search_command(const Options& options, const SearchFlags& flags);
ExitStatus test_command(const Options& options, const std::vector<std::filesystem::path>& paths);
ExitStatus equiv_command(Options options);
ExitStatus check_command(const Options& options, const CheckOptions& asked);
ExitStatus reduce_command(const Options& options);
ExitStatus language_command(const Options& options, const FrontEnd& language, const LanguageCommand& command);
ExitStatus convert_command(const Options& options, const DrawingOptions& drawing);
ExitStatus simulate_command(const Options& options, const DebugOptions& debug);
ExitStatus browser_command(const Options& options, const DebugOptions& debug);
ExitStatus explain_command(const Options& options, const DebugOptions& debug);
ExitStatus list_semantics_command(const Options& options);
ExitStatus show_semantics_command(const Options& options, const std::string& name);
ExitStatus lsp_command();
ExitStatus generator_command(Options options, const GeneratorOptions& flags);
ExitStatus modelchecker_command(Options options, CheckOptions asked, const GeneratorOptions& flags);

/// Takes the paths of a saved report of `check` again. Empty if the report is of another kind.
std::optional<ExitStatus> replay_check(Options options, const std::filesystem::path& report);

/// Parses the command line and runs the command. Throws `InputError` for bad usage too.
ExitStatus run_command_line(std::vector<std::string> arguments, Peers* peers);

}  // namespace graft::cli

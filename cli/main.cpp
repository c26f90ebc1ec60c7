#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "cli/commands/commands.hpp"
#include "cli/options/help.hpp"
#include "cli/process/peers.hpp"
#include "cli/process/terminal.hpp"
#include "report/json.hpp"

namespace graft::cli {
namespace {

struct Ending {
    ExitStatus status = ExitStatus::clean;
    std::vector<Diagnostic> complaints;
    bool has_output = true;
};

Ending ending_of(const std::function<ExitStatus()>& command) {
    try {
        const ExitStatus status = command();
        flush_printed();
        return {status};
    } catch (const InputError& error) {
        return {ExitStatus::bad_input, error.diagnostics()};
    } catch (const std::filesystem::filesystem_error& error) {
        return {ExitStatus::bad_input, {{.file = error.path1().string(), .message = error.code().message()}}};
    } catch (const OutputLost& error) {
        return {ExitStatus::bad_input, {{.message = error.what()}}, false};
    } catch (const std::exception& error) {
        return {ExitStatus::no_verdict, {{.message = fmt::format("no verdict: {}", error.what())}}};
    }
}

ExitStatus run_and_report(const std::vector<std::string>& arguments) {
    // Both are known before parsing, since they also say how a usage error is reported.
    const auto is_given = [&](const char* flag) { return std::ranges::count(arguments, flag) != 0; };
    std::optional<Peers> peers;
    const Ending ending =
        ending_of([&] { return run_command_line(arguments, is_given("--distributed") ? &peers.emplace() : nullptr); });
    if (peers) {
        peers->leave(ending.status, ending.complaints.empty() ? "" : to_string(ending.complaints.front()));
        if (peers->rank() != 0) {
            return ExitStatus::clean;  // The status of `mpirun` is then the leader's.
        }
    }
    if (!ending.complaints.empty() && ending.has_output && is_given("--json")) {
        std::fputs(json_report(ending.complaints).c_str(), stdout);
        std::fflush(stdout);
    }
    // Scripts that call GROOVE's tools look for `Error: ` and `Usage: `.
    const std::optional<std::string> usage = help::groove_usage(arguments.empty() ? "" : arguments.front());
    for (const Diagnostic& complaint : ending.complaints) {
        std::string text = to_string(complaint);
        if (const std::size_t word = text.find("error: "); usage) {
            text = "Error: " + (word != std::string::npos ? text.erase(word, std::strlen("error: ")) : text);
        }
        std::fputs((text + '\n').c_str(), stderr);
    }
    if (usage && !ending.complaints.empty() && ending.status == ExitStatus::bad_input) {
        std::fputs(("Usage: " + *usage + '\n').c_str(), stderr);
    }
    return ending.status;
}

}  // namespace
}  // namespace graft::cli

int main(int argc, char** argv) {
    // A write to a closed pipe, or past the limit on a file's size, then fails like any other.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    return static_cast<int>(graft::cli::run_and_report({argv + 1, argv + argc}));
}

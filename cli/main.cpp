#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "graft/cli/commands.hpp"
#include "graft/cli/process.hpp"
#include "graft/report/json.hpp"

namespace graft::cli {
namespace {

ExitStatus complain(const std::vector<Diagnostic>& diagnostics, bool json, ExitStatus status) {
    if (json) {
        std::fputs(json_report(diagnostics).c_str(), stdout);
    }
    for (const Diagnostic& diagnostic : diagnostics) {
        std::fputs((to_string(diagnostic) + '\n').c_str(), stderr);
    }
    return status;
}

ExitStatus run_and_report(const std::vector<std::string>& arguments) {
    // Known before parsing, since a usage error is reported as JSON too.
    const bool json = std::find(arguments.begin(), arguments.end(), "--json") != arguments.end();
    try {
        const ExitStatus status = run_command_line(arguments);
        flush_printed();
        return status;
    } catch (const InputError& error) {
        return complain(error.diagnostics(), json, ExitStatus::bad_input);
    } catch (const std::filesystem::filesystem_error& error) {
        return complain({{.file = error.path1().string(), .message = error.code().message()}}, json,
                        ExitStatus::bad_input);
    } catch (const OutputLost& error) {
        return complain({{.message = error.what()}}, false, ExitStatus::bad_input);
    } catch (const std::exception& error) {
        return complain({{.message = fmt::format("no verdict: {}", error.what())}}, json, ExitStatus::no_verdict);
    }
}

}  // namespace
}  // namespace graft::cli

int main(int argc, char** argv) {
    // A write to a closed pipe, or past the limit on a file's size, then fails like any other.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    return static_cast<int>(graft::cli::run_and_report({argv + 1, argv + argc}));
}

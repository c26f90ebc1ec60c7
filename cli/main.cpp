#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <new>

#include "graft/cli/commands.hpp"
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
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            return complain({{.message = "cannot write to standard output"}}, false, ExitStatus::bad_input);
        }
        return status;
    } catch (const InputError& error) {
        return complain(error.diagnostics(), json, ExitStatus::bad_input);
    } catch (const std::filesystem::filesystem_error& error) {
        return complain({{.file = error.path1().string(), .message = error.code().message()}}, json,
                        ExitStatus::bad_input);
    } catch (const Stopped&) {
        return complain({{.message = "no verdict: a limit was reached in the middle of a step"}}, json,
                        ExitStatus::no_verdict);
    } catch (const std::bad_alloc&) {
        return complain({{.message = "out of memory, so there is no verdict; --max-memory stops a search in time"}},
                        json, ExitStatus::no_verdict);
    } catch (const std::exception& error) {
        return complain({{.message = fmt::format("no verdict: {}", error.what())}}, json, ExitStatus::no_verdict);
    }
}

}  // namespace
}  // namespace graft::cli

int main(int argc, char** argv) {
    return static_cast<int>(graft::cli::run_and_report({argv + 1, argv + argc}));
}

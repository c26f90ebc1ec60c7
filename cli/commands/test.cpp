#include "cli/commands/invocation.hpp"
#include "workbench/tests.hpp"

namespace graft::cli {

ExitStatus test_command(const Options& options, const std::vector<std::filesystem::path>& paths) {
    Invocation call(options);
    call.prepare_outputs(".json .txt");
    return call.publish(run_tests(paths.empty() ? std::vector<std::filesystem::path>{"."} : paths,
                                  call.search_options(), options.optimisations));
}

}  // namespace graft::cli

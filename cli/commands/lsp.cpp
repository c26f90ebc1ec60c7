#include <iostream>

#include "cli/commands/commands.hpp"
#include "editors/lsp/server.hpp"
#include "workbench/load/front_ends.hpp"

namespace graft::cli {

ExitStatus lsp_command() {
    std::vector<RuleModule> modules;
    std::vector<std::string> names;
    for (const FrontEnd& front_end : front_ends()) {
        for (const RuleModule& shipped : front_end.modules) {
            modules.push_back(shipped);
            names.emplace_back(shipped.name);
        }
    }
    std::ios::sync_with_stdio(false);  // Only then can the server see that more input is waiting.
    const ReadOptions options{.resolver = [&](const std::string& name) { return module_source(modules, name); }};
    // The protocol asks for the status 1 if the client leaves without `shutdown`.
    return lsp::serve(std::cin, std::cout, options, names) ? ExitStatus::clean : ExitStatus::finding;
}

}  // namespace graft::cli

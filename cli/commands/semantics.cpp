#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/process/terminal.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "workbench/load/front_ends.hpp"

namespace graft::cli {
namespace {

JsonRecord record_of(const RuleModule& shipped) {
    return {{"name", std::string(shipped.name)},
            {"semantics", std::string(shipped.alias)},
            {"summary", std::string(shipped.summary)}};
}

}  // namespace

ExitStatus list_semantics_command(const Options& options) {
    std::vector<JsonRecord> records;
    std::vector<Row> rows{{"module", "--semantics", "what it is"}};
    for (const FrontEnd& front_end : front_ends()) {
        for (const RuleModule& shipped : front_end.modules) {
            records.push_back(record_of(shipped));
            rows.push_back({std::string(shipped.name), std::string(shipped.alias), std::string(shipped.summary)});
        }
    }
    print(options.json ? json_list("modules", records) : aligned({rows}));
    return ExitStatus::clean;
}

ExitStatus show_semantics_command(const Options& options, const std::string& name) {
    const RuleModule* shipped = find_shipped(name).second;
    if (shipped == nullptr) {
        refuse_usage(fmt::format("no shipped module is called '{}'; see graft semantics list", name));
    }
    JsonRecord record = record_of(*shipped);
    record["text"] = shipped->text;
    print(options.json ? json_list("modules", {record}) : record["text"]);
    return ExitStatus::clean;
}

}  // namespace graft::cli

#include "workbench/load/front_ends.hpp"

#include "shipped_front_ends.hpp"

namespace graft::cli {

const std::vector<FrontEnd>& front_ends() {
    static const std::vector<FrontEnd> all = shipped_front_ends();
    return all;
}

std::pair<const FrontEnd*, const RuleModule*> find_shipped(std::string_view name) {
    for (const FrontEnd& front_end : front_ends()) {
        for (const RuleModule& shipped : front_end.modules) {
            if (name == shipped.name || (name == shipped.alias && !name.empty())) {
                return {&front_end, &shipped};
            }
        }
    }
    return {};
}

}  // namespace graft::cli

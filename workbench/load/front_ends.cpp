#include "workbench/load/front_ends.hpp"

#include "shipped_front_ends.hpp"

namespace graft {
namespace {

std::deque<FrontEnd>& all_front_ends() {
    static std::deque<FrontEnd> all = shipped_front_ends();
    return all;
}

}  // namespace

const std::deque<FrontEnd>& front_ends() {
    return all_front_ends();
}

void add_front_end(FrontEnd front_end) {
    if (front_end.formats.empty() || !front_end.load) {
        throw std::invalid_argument("a front end needs a format and a function that loads");
    }
    all_front_ends().push_front(std::move(front_end));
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

}  // namespace graft

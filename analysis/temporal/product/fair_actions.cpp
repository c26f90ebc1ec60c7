#include "analysis/temporal/product/fair_actions.hpp"

#include <algorithm>

namespace graft::temporal {

void FairActions::add(const StepKind& kind, const StepNames& names) {
    std::vector<ActionNumber>& actions = of_kind_.emplace_back();
    for (std::size_t index = 0; index < plan_.fair_patterns.size() && kind.role == StepKind::Role::step; ++index) {
        for (const std::string& instance : plan_.fair_patterns[index].instances(kind, names)) {
            actions.push_back(number(index, instance));
        }
    }
}

ActionNumber FairActions::number(std::size_t pattern, const std::string& instance) {
    const auto [entry, is_new] = numbers_.try_emplace({pattern, instance}, static_cast<ActionNumber>(size()));
    if (!is_new) {
        return entry->second;
    }
    is_strong_.push_back(plan_.fair_patterns[pattern].is_strong);
    // A numbered node is `Type#N`. Where its type starts is not known, so every start is listed.
    for (std::size_t mark = instance.find('#'); mark != std::string::npos; mark = instance.find('#', mark + 1)) {
        const std::size_t end = std::min(instance.find_first_not_of("0123456789", mark + 1), instance.size());
        for (std::size_t start = 0; start < mark; ++start) {
            if (start == 0 || std::isalnum(static_cast<unsigned char>(instance[start - 1])) == 0) {
                of_node_[instance.substr(start, end - start)].push_back(entry->second);
            }
        }
    }
    return entry->second;
}

void FairActions::add_newcomers(StateNumber state, std::span<const std::string> nodes) {
    for (const std::string& node : nodes) {
        newcomers_.emplace(state, &of_node_[node]);
    }
}

}  // namespace graft::temporal

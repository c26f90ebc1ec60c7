#include "engine/search/process_group.hpp"

namespace graft::engine {

std::vector<std::string> ProcessGroup::exchange(std::vector<std::string> messages) const {
    return is_alone() ? std::move(messages) : cluster_->exchange(std::move(messages));
}

std::string ProcessGroup::broadcast(unsigned sender, std::string message) const {
    return is_alone() ? std::move(message)
                      : std::move(exchange(std::vector(size(), sender == rank_ ? message : ""))[sender]);
}

std::vector<std::string> ProcessGroup::gather(std::string message) const {
    std::vector<std::string> messages(size());
    messages.front() = std::move(message);
    return exchange(std::move(messages));
}

std::vector<std::string> ProcessGroup::path_to(StateId state, const StateStore& own) const {
    std::vector<std::string> keys;
    while (state != no_parent) {
        RecordWriter record;
        if (owner_of(state) == rank_) {
            const StateStore::Entry entry = own.entry(number_of(state));
            record.put_state(entry.parent, own.key(entry.state));
        }
        const std::string bytes = broadcast(owner_of(state), std::move(record.bytes()));
        const auto [parent, key] = RecordReader(bytes).state();
        keys.emplace_back(key);
        state = parent;
    }
    std::ranges::reverse(keys);
    return keys;
}

}  // namespace graft::engine

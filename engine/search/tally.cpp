#include "engine/search/tally.hpp"

#include <functional>
#include <numeric>

namespace graft::engine {
namespace {

constexpr std::size_t most_messages = 1000;

/// Where only one list has an element, that one stays.
template <typename Element, typename Combine>
void combine_each(std::vector<Element>& into, const std::vector<Element>& from, const Combine& combine) {
    for (std::size_t index = 0; index < from.size(); ++index) {
        if (index < into.size()) {
            into[index] = combine(std::move(into[index]), from[index]);
        } else {
            into.push_back(from[index]);
        }
    }
}

Tally::Error sum_of_errors(Tally::Error sum, const Tally::Error& more) {
    if (more.states != 0 && (sum.states == 0 || more.depth < sum.depth)) {
        sum.depth = more.depth;
        sum.first = more.first;
        sum.path = more.path;
    }
    sum.states += more.states;
    for (const std::string& message : more.messages) {
        sum.add_message(message);
    }
    return sum;
}

}  // namespace

void Tally::Error::add_message(const std::string& message) {
    if (messages.insert(message).second && messages.size() > most_messages) {
        messages.erase(std::prev(messages.end()));
    }
}

void Tally::add(const Tally& other) {
    combine_each(states_per_depth, other.states_per_depth, std::plus());
    expanded += other.expanded;
    strays += other.strays;
    final_states += other.final_states;
    error_states += other.error_states;
    combine_each(per_action, other.per_action, std::plus());
    combine_each(per_error, other.per_error, sum_of_errors);
    for (const auto& [outcome, more] : other.per_outcome) {
        per_outcome[outcome] = sum_of_errors(std::move(per_outcome[outcome]), more);
    }
    endless_actions.insert(other.endless_actions.begin(), other.endless_actions.end());
    unfinished_actions.insert(other.unfinished_actions.begin(), other.unfinished_actions.end());
    combine_each(peaks, other.peaks, std::ranges::max);
    if (pump_path.empty()) {
        pump_path = other.pump_path;
    }
}

std::uint64_t Tally::states() const {
    return std::reduce(states_per_depth.begin(), states_per_depth.end());
}

std::uint64_t Tally::transitions() const {
    return std::reduce(per_action.begin(), per_action.end());
}

}  // namespace graft::engine

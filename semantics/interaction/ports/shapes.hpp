#pragma once

#include <boost/container_hash/hash.hpp>
#include <unordered_map>
#include <vector>

#include "semantics/interaction/system.hpp"

namespace graft::interaction {

/// All that a check depends on, without the names. Each list starts with its length, so two shapes cannot be confused.
struct Shape {
    std::vector<Index> numbers;

    void add(std::size_t number) { numbers.push_back(static_cast<Index>(number)); }

    void add(const Automaton& automaton) {
        add(automaton.initial.size());
        numbers.insert(numbers.end(), automaton.initial.begin(), automaton.initial.end());
        add(automaton.moves.size());
        for (const LocalMove& move : automaton.moves) {
            numbers.insert(numbers.end(), {move.source, move.action, move.target});
        }
    }
};

/// Sorts subjects into groups of one shape, in the order in which they come.
class ShapeGroups {
public:
    /// Returns the group's number.
    Index add(Shape shape, Index subject) {
        const auto [entry, is_new] = numbers_.try_emplace(std::move(shape.numbers), static_cast<Index>(groups.size()));
        (is_new ? groups.emplace_back() : groups[entry->second]).push_back(subject);
        return entry->second;
    }

    std::vector<std::vector<Index>> groups;

private:
    std::unordered_map<std::vector<Index>, Index, boost::hash<std::vector<Index>>> numbers_;
};

}  // namespace graft::interaction

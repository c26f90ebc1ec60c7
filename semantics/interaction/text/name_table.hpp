#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/source.hpp"
#include "semantics/interaction/system.hpp"

namespace graft::interaction {

/// Numbers names in the order in which they first come.
class NameTable {
public:
    /// The name's number, and whether it is new.
    std::pair<Index, bool> add(const std::string& name) {
        const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<Index>(numbers_.size()));
        return {entry->second, is_new};
    }

    [[nodiscard]] std::optional<Index> find(const std::string& name) const {
        const auto entry = numbers_.find(name);
        return entry == numbers_.end() ? std::nullopt : std::optional(entry->second);
    }

    [[nodiscard]] std::vector<std::string> names() const {
        std::vector<std::string> names(numbers_.size());
        for (const auto& [name, number] : numbers_) {
            names[number] = name;
        }
        return names;
    }

    [[nodiscard]] std::string suggestion_for(const std::string& name) const { return did_you_mean(name, names()); }

private:
    std::unordered_map<std::string, Index> numbers_;
};

}  // namespace graft::interaction

#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace graft::engine {

/// What is known about recipes' inner states, shared by all threads. It stops learning when it is full.
class RecipeMemo {
public:
    RecipeMemo();
    RecipeMemo(const RecipeMemo&) = delete;
    RecipeMemo& operator=(const RecipeMemo&) = delete;
    ~RecipeMemo();

    struct Entry {
        std::uint32_t lowest_transience = 0;
        std::span<const std::string_view> ends;
        bool has_changed_graph = false;
    };

    /// What it returns lives as long as the memo.
    [[nodiscard]] const Entry* find(std::string_view key) const;
    /// Copies the key and the ends. False if there is no room.
    bool add(std::string_view key, const Entry& entry);

private:
    struct Table;
    std::unique_ptr<Table> table_;
};

}  // namespace graft::engine

#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace graft::engine {

using PartId = std::uint32_t;
constexpr PartId no_part = 0;

/// Numbers the strings of bytes that the states of large graphs are made of. All threads share it, and it forgets
/// nothing. Which part gets which number depends on timing, so numbers must not order anything.
class PartTable {
public:
    PartTable();
    PartTable(const PartTable&) = delete;
    PartTable& operator=(const PartTable&) = delete;
    ~PartTable();

    PartId intern(std::string_view bytes);
    [[nodiscard]] std::string_view bytes(PartId part) const;

    /// The part that was first offered as this one's owner, or `no_part`.
    [[nodiscard]] PartId owner(PartId part) const;
    /// Offers an owner, and returns the part's.
    PartId claim(PartId part, PartId candidate);

private:
    struct Table;
    std::unique_ptr<Table> table_;
};

}  // namespace graft::engine

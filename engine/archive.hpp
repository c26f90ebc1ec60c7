#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace graft {

/// Keeps the progress of one search, as blocks of bytes. It must give them back unchanged, and only to a search of the
/// same grammar. Of a cluster, only the leader's archive is used.
class Archive {
public:
    /// Takes the next block.
    using Sink = std::function<void(std::string_view)>;

    Archive() = default;
    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;
    virtual ~Archive() = default;

    /// The next block to resume from. With none at all, the search starts afresh.
    virtual std::optional<std::string> read() = 0;
    /// Asked often while the search runs, and a last time when it has ended or was stopped.
    [[nodiscard]] virtual bool wants_save(bool is_last) const = 0;
    /// Replaces what was saved with the blocks that `write` gives to its sink. It must call `write` once.
    virtual void save(const std::function<void(const Sink&)>& write) = 0;
};

/// Whether the search whose first block this is left states out; see `ExploreOptions::reduce`.
bool is_reduced_search(std::string first_block);

}  // namespace graft

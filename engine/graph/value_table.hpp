#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/graph/word.hpp"
#include "rules/value.hpp"

namespace graft::engine {

/// Gives words to the values that do not fit one. A grammar's constants are in one shared table. Each thread extends
/// that with a table of its own and empties it for every state, so no word depends on the order of discovery.
class ValueTable {
public:
    ValueTable() = default;
    explicit ValueTable(const ValueTable* constants) : constants_(constants), first_(constants->entries_.size()) {}

    Word intern(const Value& value);
    /// For a word that is local to another table over the same constants.
    Word intern_from(const ValueTable& other, Word local);
    /// The inverse of `bytes`.
    Word intern_bytes(std::string_view bytes);
    void clear();

    [[nodiscard]] Value value(Word word) const;
    [[nodiscard]] const std::string& string(Word word) const { return std::get<std::string>(entry(word).value); }
    [[nodiscard]] std::size_t size() const { return first_ + entries_.size(); }
    [[nodiscard]] Word constant(std::size_t index) const { return constants_->entries_[index].word; }
    /// Whether the word means something in this table alone.
    [[nodiscard]] bool is_local(Word word) const { return is_in_table(word) && payload_of(word) >= first_; }
    [[nodiscard]] std::string_view bytes(Word local) const { return entry(local).bytes; }
    /// Stands for the word's meaning on every thread.
    [[nodiscard]] std::uint64_t content(Word word) const { return is_local(word) ? entry(word).hash : word; }

private:
    struct Entry {
        Value value;
        std::string bytes;
        std::uint64_t hash = 0;
        Word word = 0;
    };

    [[nodiscard]] const Entry& entry(Word word) const {
        const std::size_t index = payload_of(word);
        return index < first_ ? constants_->entries_[index] : entries_[index - first_];
    }

    const ValueTable* constants_ = nullptr;
    std::size_t first_ = 0;
    std::vector<Entry> entries_;
    std::unordered_map<std::string, Word> words_;
};

TagSet tags_of(Sort sort);

}  // namespace graft::engine

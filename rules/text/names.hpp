#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace graft::text {

/// The bytes of the word that `text` starts with; 0 if it starts with none.
std::size_t word_length(std::string_view text);

/// Where a name stands. Each has its own reserved words.
enum class NameUse : std::uint8_t { label, variable, type, action };

bool is_reserved(std::string_view word, NameUse use);

/// The name as it must be written there: in backquotes unless it is a word that is not reserved.
std::string spell(std::string_view name, NameUse use = NameUse::label);

}  // namespace graft::text

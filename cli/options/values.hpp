#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/lts/equivalence.hpp"
#include "engine/options.hpp"
#include "semantics/front_end/front_end.hpp"

/// The values that options take. Each function throws an `InputError` that names `option`.
namespace graft::cli {

std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least = 0,
                          std::uint64_t most = UINT64_MAX);
double parse_seconds(std::string_view option, std::string_view text);
/// Bytes, or with a unit such as `500M`, `1.5GB` or `2GiB`, all of which count in 1024s.
std::uint64_t parse_size(std::string_view option, std::string_view text);
Assignment parse_assignment(std::string_view option, const std::string& text);
Equivalence parse_equivalence(std::string_view option, std::string_view text);
/// Refuses a bisimilarity.
void require_inclusion(std::optional<Equivalence> under, std::string_view option);
/// Splits at the commas outside brackets.
std::vector<std::string> parse_labels(std::string_view option, std::string_view text);
/// Adds each `OLD=NEW` of such a list.
void parse_renaming(std::string_view option, std::string_view text, LabelFilter& filter);
void switch_off(Optimisations& optimisations, std::string_view name);

}  // namespace graft::cli

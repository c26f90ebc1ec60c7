#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace graft::print {

/// Each item may have several lines.
using Items = std::vector<std::string>;

std::string joined(const Items& items, std::string_view separator);

/// `{ a; b }` if that is short, or else one indented item per line, with a leading `+` or `-` in the margin.
std::string braced(const Items& items, std::string_view separator = "; ", std::size_t width = 60);

std::string documentation_text(const std::string& documentation);

/// The ends of an edge that is to be part of a chain.
struct Link {
    static constexpr std::uint32_t nowhere = UINT32_MAX;

    std::uint32_t source = 0;
    std::uint32_t target = nowhere;
};

/// The positions of the links, grouped into short chains in which each starts where the one before ends.
std::vector<std::vector<std::size_t>> chains_of(const std::vector<Link>& links);

}  // namespace graft::print

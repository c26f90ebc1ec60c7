#pragma once

#include <span>
#include <string>
#include <vector>

#include "rules/grammar.hpp"

namespace graft {

/// A key for each graph. Two of them are equal exactly if the graphs are isomorphic; keys of different calls are
/// unrelated.
std::vector<std::string> isomorphism_keys(std::span<const HostGraph> graphs, const Settings& settings);

}  // namespace graft

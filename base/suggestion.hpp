#pragma once

#include <span>
#include <string>
#include <string_view>

namespace graft {

/// The end of a message about a misspelt name: "; did you mean 'x'?", or empty if no candidate is close.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

}  // namespace graft

#pragma once

#include <optional>
#include <string>

namespace graft::cli::help {

/// What `--help` says below the options of a command. The program's own name is empty here.
std::string footer(const std::string& command);

/// The commands of the dialogue of `simulate`.
std::string console();

/// Of a command that stands in for one of GROOVE's tools.
std::optional<std::string> groove_usage(const std::string& command);

}  // namespace graft::cli::help

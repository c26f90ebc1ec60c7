#pragma once

#include <string>

/// What `--help` says below the options.
namespace graft::cli::help {

std::string program();
std::string explore();
std::string compare();
std::string check();
std::string equiv();
std::string reduce();
std::string simulate();
/// The commands of its dialogue.
std::string console();
std::string explain();
std::string ports();
std::string convert();
std::string semantics();
std::string generator();
std::string modelchecker();

}  // namespace graft::cli::help

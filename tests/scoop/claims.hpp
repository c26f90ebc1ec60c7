#pragma once

#include <string>

#include "support.hpp"

namespace graft::scoop::test {

/// The program must come to the end of `make` with no error, and `claim` must hold there.
void holds(const std::string& make, const std::string& claim, const std::string& features = "");

std::string error_of(const std::string& make, const std::string& features = "");

/// What a program with one handler prints.
std::string output_of(const std::string& make, const std::string& features = "");

}  // namespace graft::scoop::test

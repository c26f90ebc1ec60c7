#pragma once

#include <string>

#include "tests/oracle/reference/random.hpp"

namespace graft::reduction_tests {

/// A random grammar of two or three processes, which share a few things: an attribute, a lock, a box that one of them
/// publishes, tokens, messages. They use them with each kind of clause. Its rules are `r0`, `r1`, ..., and it has the
/// conditions `left` and `right`. Unless it `is_flat`, it creates and deletes nodes. With `loops`, most processes run
/// for ever.
std::string random_processes(oracle::Random& random, bool is_flat, bool loops);

/// An LTL formula over `left` and `right`, without operators that count steps.
std::string random_formula(oracle::Random& random, const std::string& left = "left",
                           const std::string& right = "right");

}  // namespace graft::reduction_tests

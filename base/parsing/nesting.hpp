#pragma once

#include <string>

#include "base/diagnostics.hpp"

namespace graft {

/// How deep brackets, operators, blocks and expansions may nest, so that every walk over them fits the stack.
inline constexpr int nesting_limit = 200;

inline void check_nesting(int depth, const Place& place, int limit = nesting_limit) {
    if (depth > limit) {
        throw InputError(place, "this is nested more than " + std::to_string(limit) + " deep");
    }
}

/// Counts one level of a recursion while it lives.
class Nesting {
public:
    Nesting(int& depth, const Place& place, int limit = nesting_limit) : depth_(depth) {
        check_nesting(depth + 1, place, limit);
        ++depth_;
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

private:
    int& depth_;
};

}  // namespace graft

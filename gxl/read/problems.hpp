#pragma once

#include <stdexcept>
#include <string>

#include "graft/rules/source.hpp"

namespace graft::groove {

/// Something is wrong with the text at hand. Whoever catches it knows the place.
class Malformed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Bounds the nesting of expressions, statements and quantifiers, which are handled by recursion.
inline constexpr int max_nesting = 200;

/// Counts one level of a recursive descent while it lives.
class NestingGuard {
public:
    explicit NestingGuard(int& depth) : depth_(depth) {
        check(depth + 1);
        ++depth_;
    }
    NestingGuard(const NestingGuard&) = delete;
    NestingGuard& operator=(const NestingGuard&) = delete;
    ~NestingGuard() { --depth_; }

    static void check(int depth) {
        if (depth > max_nesting) {
            throw Malformed("nested more than " + std::to_string(max_nesting) + " deep");
        }
    }

private:
    int& depth_;
};

/// Runs `action` and keeps the errors that it throws.
template <typename Action>
void collect(Diagnostics& problems, const Action& action) {
    try {
        action();
    } catch (const InputError& error) {
        problems.add(error.diagnostics());
    }
}

}  // namespace graft::groove

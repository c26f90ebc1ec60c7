#pragma once

#include <stdexcept>
#include <string>

#include "base/parsing/nesting.hpp"
#include "base/source.hpp"

namespace graft::groove {

/// Something is wrong with the text at hand. Whoever catches it knows the place.
class Malformed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Counts one level of a recursive descent within a label while it lives.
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
        if (depth > nesting_limit) {
            throw Malformed("nested more than " + std::to_string(nesting_limit) + " deep");
        }
    }

private:
    int& depth_;
};

}  // namespace graft::groove

#pragma once

#include <stdexcept>
#include <string>

#include "graft/rules/parsing/nesting.hpp"
#include "graft/rules/source.hpp"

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

/// A generated file may repeat one mistake a million times.
inline constexpr std::size_t most_errors = 100;

/// Notes an error. One too many ends the reading, with an `InputError` that has them all.
inline void complain(Diagnostics& problems, const Place& place, std::string message) {
    if (problems.count() >= most_errors) {
        problems.error(place, "too many errors; the rest are not shown");
        problems.throw_if_any();
    }
    problems.error(place, std::move(message));
}

/// Runs `action` and keeps the errors that it throws, unless they are too many to go on.
template <typename Action>
void collect(Diagnostics& problems, const Action& action) {
    problems.attempt(action);
    if (problems.count() > most_errors) {
        problems.throw_if_any();
    }
}

}  // namespace graft::groove

#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/run.hpp"

namespace graft {

/// What came of the `test` declarations in some files.
struct TestRun {
    /// One test under one semantics.
    struct Result {
        std::string name;
        std::string semantics;
        std::string place;
        Verdict verdict = Verdict::clean;
        std::vector<std::string> problems;
    };
    struct Rule {
        std::string name;
        std::string place;
        bool has_fired = false;
    };

    std::vector<Result> results;
    std::vector<Rule> rules;  ///< Of all modules that the tests have used, by place.

    [[nodiscard]] std::size_t count(Verdict wanted) const {
        return static_cast<std::size_t>(std::ranges::count(results, wanted, &Result::verdict));
    }
    [[nodiscard]] Verdict verdict() const {
        return count(Verdict::finding) != 0 ? Verdict::finding
                                            : (count(Verdict::unknown) != 0 ? Verdict::unknown : Verdict::clean);
    }
};

}  // namespace graft

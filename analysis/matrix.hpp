#pragma once

#include <string>
#include <vector>

#include "analysis/compare.hpp"

namespace graft {

/// Comparisons of several inputs, each under the same semantics.
struct ComparisonMatrix {
    struct Entry {
        std::string input;
        Comparison comparison;
    };

    std::vector<Entry> entries;

    [[nodiscard]] std::size_t count(Verdict verdict) const;
    /// One discrepancy is a finding. Otherwise one input without a verdict leaves the whole without one.
    [[nodiscard]] Verdict verdict() const;
};

}  // namespace graft

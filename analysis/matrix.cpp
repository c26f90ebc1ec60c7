#include "analysis/matrix.hpp"

#include <algorithm>

namespace graft {

std::size_t ComparisonMatrix::count(Verdict verdict) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(entries, [&](const Entry& entry) { return entry.comparison.verdict() == verdict; }));
}

Verdict ComparisonMatrix::verdict() const {
    if (count(Verdict::finding) > 0) {
        return Verdict::finding;
    }
    return count(Verdict::unknown) > 0 ? Verdict::unknown : Verdict::clean;
}

}  // namespace graft

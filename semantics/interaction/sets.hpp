#pragma once

#include <algorithm>
#include <vector>

namespace graft::interaction {

/// Sorts, and drops the repeats.
template <class Element>
void make_set(std::vector<Element>& elements) {
    std::sort(elements.begin(), elements.end());
    elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
}

}  // namespace graft::interaction

#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "../oracle/reference/random.hpp"
#include "naive.hpp"

namespace graft::pi::naive {

/// Small terms over the free names `a` and `b`.
class RandomTerms {
public:
    using Scope = std::vector<Name>;
    using Pair = std::pair<Term, Term>;

    explicit RandomTerms(std::uint64_t seed, bool replicates = false) : random_(seed), replicates_(replicates) {}

    /// `size` is its number of prefixes.
    Term process(std::size_t size, const Scope& scope = {1, 2});
    Term sum(std::size_t size, const Scope& scope = {1, 2});
    /// Two unrelated terms are hardly ever equivalent. These differ in one place, and there only just.
    Pair near_pair(std::size_t depth, const Scope& scope = {1, 2});

private:
    /// With nothing after it. An input's binder joins the scope.
    Node prefix(Scope& scope);
    Term perhaps_tested(const Term& prefixed, const Scope& scope);
    Pair near_core(const Scope& scope);

    oracle::Random random_;
    bool replicates_;
};

}  // namespace graft::pi::naive

#pragma once

#include "analysis/program_search.hpp"
#include "workbench/behaviour.hpp"

namespace graft {

struct ProgramSearchRequest {
    /// Its `input`, if it has one, is the program to shrink.
    ModelRequest model;
    std::vector<std::string> semantics;
    /// A module whose syntax writes the programs. By default it is the first semantics, or the one that its language
    /// ships.
    std::string generator;
    std::optional<unsigned> max_size;
    bool wants_all = false;
    std::uint64_t seed = 0;
    std::optional<Equivalence> behaviour;  ///< If set, programs are also compared by their behaviour.
    LabelFilter filter;
};

/// Looks for a smallest program on which the semantics differ, or shrinks the given one. Of `how`, the threads take
/// different programs, the timeout holds for the whole search, and the other limits for each program.
ProgramSearch search_for_program(const ProgramSearchRequest& request, const ExploreOptions& how = {},
                                 const Optimisations& optimisations = {});

/// A module for `graft test` that states the errors and outcomes of each program found, under each semantics. It is to
/// be saved in `folder`.
std::string test_suite_of(const ProgramSearch& search, const ProgramSearchRequest& request,
                          const std::filesystem::path& folder);

}  // namespace graft

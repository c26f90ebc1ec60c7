#pragma once

#include "analysis/debug/clauses.hpp"
#include "analysis/debug/probe.hpp"

/// Sentences that say what a graph has.
namespace graft::debug {

/// What stands where a clause without inner levels fails to extend the match.
std::string evidence_against(const Clause& clause, const Rule& rule, const Match& match, const Probe& probe);

/// The clauses, with what the match gives their variables.
std::string evidence_for(const std::vector<Clause>& clauses, const Rule& rule, const Match& match);

}  // namespace graft::debug

// A PiET document in the monadic calculus. Terms are closed over their free names and stored once, so two that differ
// only in the spelling of names are the same term.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"

namespace graft::pi {

/// A name in a term: first the free ones, in order of occurrence, then the bound ones. Outside terms, a slot is an
/// index into `Program::spellings`.
using Slot = std::uint32_t;
using TermId = std::uint32_t;

struct Part {
    TermId term = 0;
    std::vector<Slot> arguments;  ///< For the term's free slots.
};

/// `^restricted (parts | ...)`
struct Process {
    std::vector<Slot> restricted;
    std::vector<Part> parts;
};

struct NameTest {
    bool is_match = true;
    Slot left = 0;
    Slot right = 0;
};

/// One operand of a sum.
struct Branch {
    enum class Kind : std::uint8_t { tau, input, output };

    Kind kind = Kind::tau;
    Slot channel = 0;
    Slot object = 0;
    std::vector<NameTest> tests;
    Process then;
};

struct Term {
    enum class Kind : std::uint8_t { sum, replication, call };

    Kind kind = Kind::sum;
    std::vector<Branch> branches;
    Process body;       ///< Of a replication.
    std::string agent;  ///< Of a call.
    std::size_t arity = 0;
    std::vector<std::string> spellings;  ///< Of its slots, where it first occurs.
    Place place;                         ///< Where that occurrence ends.
};

struct Agent {
    std::vector<Slot> parameters;
    Process body;
    Place place;
};

struct Program {
    std::vector<Term> terms;  ///< Each after those in it.
    std::map<std::string, Agent> agents;
    std::vector<std::string> spellings;
    std::vector<Process> subjects;  ///< The processes that are asked about.

    /// The process with the bodies of agents in place of its calls. Their private names get new slots, at the end of
    /// `slots`.
    [[nodiscard]] Process inlined(const Process& process, std::vector<std::string>& slots) const;
};

}  // namespace graft::pi

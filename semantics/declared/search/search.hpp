#pragma once

#include <functional>
#include <optional>
#include <set>

#include "analysis/program_search.hpp"
#include "semantics/declared/search/space.hpp"

namespace graft::declared {

/// What running one program under all the semantics has shown.
struct Judgement {
    enum class Kind : std::uint8_t {
        agree,
        differ,
        undecided,  ///< A search reached its limit.
        rejected,   ///< It is no program: a name is missing, it cannot be elaborated, or a filter forbids it.
    };

    Kind kind = Kind::rejected;
    /// What differs and under which semantics, in words that do not depend on the program's names or values.
    std::set<std::string> differences;
    std::set<ProgramSearch::Pair> pairs;  ///< Those that errors or outcomes tell apart.
    std::set<std::string> shared_errors;
    std::string refusal;  ///< Why it cannot be elaborated, if that is why it is rejected.
};

/// Is called from several threads at once. It throws `Stopped` if the whole search is to end.
using Judge = std::function<Judgement(const SyntaxTree&)>;

struct SearchOptions {
    std::optional<unsigned> max_size;
    bool wants_all = false;  ///< Every program up to `max_size` that differs and cannot be shrunk.
    unsigned threads = 0;
    std::uint64_t seed = 0;
    Limits limits;  ///< Only the timeout and the interrupt.
};

/// Judges the programs size by size, each once, and so finds a smallest on which the semantics differ. At a size that
/// has too many, it goes over to random programs and shrinks the one that it finds. Threads change no result.
ProgramSearch search_programs(const ProgramSpace& space, const Judge& judge, const SearchOptions& options);

/// Makes the program smaller for as long as one of its differences stays. It finds nothing if there is no difference.
ProgramSearch shrink_program(const ProgramSpace& space, const SourceFile& program, const Judge& judge);

/// The programs that are one step smaller: without an element, with a part in place of the whole, with two names made
/// one, or with a lower number. `only_parts` leaves out the last two. It stops when `visit` returns true.
bool any_smaller_program(const Syntax& syntax, const SyntaxTree& tree, bool only_parts,
                         const std::function<bool(const SyntaxTree&)>& visit);

}  // namespace graft::declared

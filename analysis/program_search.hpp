#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare.hpp"

namespace graft {

/// The result of a search for a program on which some semantics disagree.
struct ProgramSearch {
    /// Two semantics, by position.
    using Pair = std::pair<std::size_t, std::size_t>;

    struct Size {
        unsigned size = 0;
        std::uint64_t programs = 0;
        std::uint64_t undecided = 0;
        std::uint64_t separating = 0;
        bool is_exhausted = false;
        std::map<Pair, std::uint64_t> separating_pairs;
    };
    struct Program {
        std::string text;
        unsigned size = 0;
        std::optional<Comparison> comparison;
        /// Of a program that was shrunk as text: each file by its path. The size then counts their lines.
        std::map<std::string, std::string> files;
    };
    /// The enumerated programs that have something in common.
    struct Group {
        std::uint64_t programs = 0;
        std::string first;
    };
    enum class Origin : std::uint8_t { enumerated, sampled, given };

    std::vector<Size> sizes;    ///< Those that have programs, from the smallest on.
    std::uint64_t sampled = 0;  ///< Further programs, which were drawn at random or met in shrinking.
    std::uint64_t undecided_samples = 0;
    /// Every program up to this size was judged.
    std::optional<unsigned> exhausted_size;
    std::vector<Program> programs;
    std::map<std::string, Group> shared_errors;  ///< By the error that they reach under every semantics.
    Group refused;                               ///< They cannot be elaborated,
    std::string refusal;                         ///< the first of them for this reason.
    Origin origin = Origin::enumerated;
    StopReason stop = StopReason::complete;
    Limits limits;  ///< Those of the whole search.
    bool lists_all = false;
    std::string file_name;  ///< Under which the programs were run.
    std::vector<std::string> semantics;
    std::vector<std::string> restrictions;

    [[nodiscard]] std::uint64_t tried() const {
        std::uint64_t count = sampled;
        for (const Size& size : sizes) {
            count += size.programs;
        }
        return count;
    }
    /// Among the enumerated programs below that size.
    [[nodiscard]] std::uint64_t undecided_below(unsigned bound) const {
        std::uint64_t count = 0;
        for (const Size& size : sizes) {
            count += size.size < bound ? size.undecided : 0;
        }
        return count;
    }
};

}  // namespace graft

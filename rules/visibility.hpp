#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rules/grammar.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft {

using LabelPath = std::vector<std::string>;

/// Which steps an observer, such as an error rule, must see.
///
/// Steps that commute with all others can run as early as possible. If such a step can only help a pattern to match,
/// no match is lost: it is still there when the merged steps have run out. So a step is *visible* only if it can spoil
/// a match, by deleting what the pattern needs or creating what it forbids. What surrounds that element in the pattern
/// narrows this down, as far as it cannot come about later: overwriting a field matters only if it has the right name.
class Visibility {
public:
    /// A step of `rule` is visible always, or if one of `guards` matches as a level inside its top level.
    struct Verdict {
        bool always = false;
        std::vector<Level> guards;
        std::vector<Variable> variables;  ///< The rule's, and then those of the guards.
    };

    /// The grammar must outlive this. Each of `private_paths` starts at a step's first argument, and its first edge is
    /// one that the step matches. While the step can be taken, no other step creates a later edge of the path.
    explicit Visibility(const Grammar& grammar, std::vector<LabelPath> private_paths = {});

    /// `keeps_matches`: no match may be hidden. `keeps_failures`: no state without a match may be.
    void observe(const Rule& observer, bool keeps_matches, bool keeps_failures);

    [[nodiscard]] Verdict of(const Rule& rule) const;

private:
    struct Polarity {
        bool needed = false;
        bool forbidden = false;
    };

    /// One level of an observer. Its own edges come after those of the levels around it.
    struct Reading {
        std::vector<Variable> variables;
        std::vector<VariableId> own_variables;
        std::vector<Edge> edges;
        std::size_t first_own_edge = 0;
        std::vector<Expression> tests;
        Polarity polarity;
    };

    class Judge;

    void note_creations(const Rule& rule, const Level& level, std::vector<VariableId> created);
    void read(const Level& level, Reading around, Polarity polarity);
    void read(const Path& path, Polarity polarity);
    /// Whether such an edge is only ever created together with its source.
    [[nodiscard]] bool is_innate(const std::string& source_type, const LabelPattern& label) const;

    TypeHierarchy types_;
    const std::vector<Rule>& functions_;
    std::vector<LabelPath> private_paths_;
    std::vector<std::pair<std::string, LabelPattern>> added_later_;
    bool merges_nodes_ = false;
    std::vector<Reading> readings_;
};

}  // namespace graft

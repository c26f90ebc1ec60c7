#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "semantics/interaction/text/name_table.hpp"
#include "semantics/interaction/text/syntax.hpp"

namespace graft::interaction {

/// Unrolling takes a step for each item, round of a loop, operand and operator, and for each 32 letters of a name.
inline constexpr std::uint64_t most_unrolling_steps = 20'000'000;

/// Runs the loops and choices of a file, evaluates its names, and collects its errors.
class Unroller {
public:
    using Visitor = std::function<void(const syntax::Item&)>;

    explicit Unroller(const SourceFile& source);

    /// Gives the next parameter its value.
    void define(std::int64_t value) { variables_.push_back(value); }

    /// Unrolls everything without building anything, so that a system that is too large is refused quickly.
    void rehearse(const std::vector<syntax::Item>& items);
    /// Visits the items that are neither loops nor choices, as often as those say.
    void unroll(const std::vector<syntax::Item>& items, const Visitor& visit);
    std::int64_t evaluate(const syntax::Formula& formula);
    /// `s[3]`
    std::string spell(const syntax::Name& name);

    /// Only the first error at a place is kept, since a loop would repeat it. So `message` is seldom called.
    void error(const Place& place, const std::function<std::string()>& message);
    void throw_if_any() const { errors_.throw_if_any(); }

private:
    void unroll_loop(const syntax::Item& loop, const Visitor& visit);
    std::int64_t apply(const syntax::Operation& operation, std::int64_t left, std::int64_t right);
    void spend(std::uint64_t steps, const Place& place);
    /// Throws with this error and those before it.
    void give_up(const Place& place, std::string message);

    Diagnostics errors_{most_text_errors};
    std::set<std::pair<int, int>> faulty_places_;
    std::vector<std::int64_t> variables_;
    std::vector<std::int64_t> operands_;
    std::uint64_t steps_left_ = most_unrolling_steps;
};

/// A component, and what the interactions need to refer to it.
struct DeclaredComponent {
    Component component;
    NameTable actions;
    std::vector<Place> action_places;
};

/// Its errors go to the unroller.
DeclaredComponent read_component(Unroller& unroller, const syntax::Item& declaration, std::string name);

}  // namespace graft::interaction

#pragma once

// Precedence climbing.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/parsing/cursor.hpp"

namespace graft {

/// How `a op b op c` is bracketed. With `any` it makes no difference, so a long chain becomes a shallow tree.
enum class Grouping : std::uint8_t { left, right, any };

template <typename Meaning>
struct InfixOperator {
    Meaning meaning;
    int power = 0;  ///< Higher binds tighter.
    Grouping grouping = Grouping::left;
    std::size_t length = 1;  ///< In tokens, or in characters for a parser that has none.
};

template <typename Tree>
Tree join_chain(std::span<Tree> operands, std::span<const Place> between, const auto& join) {
    constexpr std::size_t longest_plain_chain = 8;
    if (operands.size() == 1) {
        return std::move(operands.front());
    }
    const std::size_t split = operands.size() > longest_plain_chain ? operands.size() / 2 : operands.size() - 1;
    Tree left = join_chain(operands.first(split), between, join);
    return join(between[split - 1], std::move(left), join_chain(operands.subspan(split), between.subspan(split), join));
}

/// Extends `left` by the operators that follow it, while their power is at least `loosest`.
/// `in` has `place()` and `skip(length)`. `next_operator()` gives an optional `InfixOperator` without taking it,
/// `operand(loosest)` reads what follows one, and `join(meaning, place, left, right)` builds a node.
template <typename Tree>
Tree with_infixes(auto& in, Tree left, int loosest, const auto& next_operator, const auto& operand, const auto& join) {
    for (auto next = next_operator(); next && next->power >= loosest;) {
        const auto infix = *next;
        std::vector<Tree> operands;
        std::vector<Place> between;
        operands.push_back(std::move(left));
        do {
            between.push_back(in.place());
            in.skip(next->length);
            operands.push_back(operand(infix.power + (infix.grouping == Grouping::right ? 0 : 1)));
            next = next_operator();
        } while (infix.grouping == Grouping::any && next && next->meaning == infix.meaning);
        left = join_chain<Tree>(operands, between, [&](const Place& place, Tree first, Tree second) {
            return join(infix.meaning, place, std::move(first), std::move(second));
        });
    }
    return left;
}

}  // namespace graft

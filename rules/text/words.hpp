#pragma once

// The words for the model's enumerations, for reading and for printing.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "rules/model/control.hpp"

namespace graft::text {

template <typename Meaning, std::size_t size>
struct Words {
    std::array<std::pair<std::string_view, Meaning>, size> entries;

    [[nodiscard]] std::optional<Meaning> meaning(std::string_view word) const {
        const auto found = std::ranges::find(entries, word, &std::pair<std::string_view, Meaning>::first);
        return found == entries.end() ? std::nullopt : std::optional(found->second);
    }
    [[nodiscard]] std::string word(Meaning meaning) const {
        return std::string(std::ranges::find(entries, meaning, &std::pair<std::string_view, Meaning>::second)->first);
    }
    /// As in "expected a, b or c".
    [[nodiscard]] std::string listing() const {
        std::string text;
        for (const auto& entry : entries) {
            text += text.empty() ? "" : (&entry == &entries.back() ? " or " : ", ");
            text += entry.first;
        }
        return text;
    }
};

inline constexpr Words<bool, 2> truth_words{{{{"true", true}, {"false", false}}}};

inline constexpr Words<Algebra, 5> algebra_words{{{{"checked", Algebra::checked},
                                                   {"int64", Algebra::int64},
                                                   {"int32", Algebra::int32},
                                                   {"big", Algebra::big},
                                                   {"point", Algebra::point}}}};

inline constexpr Words<Policy, 4> policy_words{
    {{{"stop", Policy::stop}, {"report", Policy::report}, {"remove", Policy::remove}, {"ignore", Policy::ignore}}}};

inline constexpr Words<Reals, 3> reals_words{
    {{{"exact", Reals::exact}, {"tolerant", Reals::tolerant}, {"mixed", Reals::mixed}}}};

inline constexpr Words<Policy, 2> arithmetic_policy_words{{{{"report", Policy::report}, {"ignore", Policy::ignore}}}};

inline constexpr Words<bool, 2> confluence_words{{{{"checked", true}, {"trusted", false}}}};

inline constexpr Words<Role, 5> role_words{{{{"rule", Role::step},
                                             {"condition", Role::condition},
                                             {"forbidden", Role::forbidden},
                                             {"invariant", Role::invariant},
                                             {"error", Role::error}}}};

inline constexpr Words<Quantifier, 5> quantifier_words{{{{"exists", Quantifier::exists},
                                                         {"optional", Quantifier::optional},
                                                         {"forall", Quantifier::forall},
                                                         {"forall+", Quantifier::forall_nonempty},
                                                         {"not", Quantifier::none}}}};

inline constexpr Words<Operator, 6> fold_words{{{{"sum", Operator::add},
                                                 {"product", Operator::multiply},
                                                 {"min", Operator::minimum},
                                                 {"max", Operator::maximum},
                                                 {"all", Operator::logical_and},
                                                 {"any", Operator::logical_or}}}};

inline constexpr Words<Statement::Kind, 7> compound_words{{{{"try", Statement::Kind::try_else},
                                                            {"if", Statement::Kind::if_else},
                                                            {"while", Statement::Kind::while_do},
                                                            {"until", Statement::Kind::until_do},
                                                            {"loop", Statement::Kind::alap},
                                                            {"repeat", Statement::Kind::star},
                                                            {"atomic", Statement::Kind::atomic}}}};

/// Calls `visit(name, member, words)` for each member of a `Settings`.
template <typename AnySettings, typename Visit>
void for_each_setting(AnySettings& settings, Visit visit) {
    visit("algebra", settings.algebra, algebra_words);
    visit("reals", settings.reals, reals_words);
    visit("arithmetic_policy", settings.arithmetic_policy, arithmetic_policy_words);
    visit("confluence", settings.checks_confluence, confluence_words);
    visit("symmetry", settings.symmetry, truth_words);
    visit("type_policy", settings.type_policy, policy_words);
    visit("deadlock_policy", settings.deadlock_policy, policy_words);
    visit("strict", settings.strict, truth_words);
    visit("label_arguments", settings.label_arguments, truth_words);
}

}  // namespace graft::text

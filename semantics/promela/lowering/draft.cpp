#include "semantics/promela/lowering/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace graft::promela {
namespace {

/// A longer value gets a name before it is used again.
constexpr std::size_t longest_repeated_value = 24;

bool is_same(const Location& one, const Location& other) {
    return one.node == other.node && one.field == other.field;
}

bool may_be_same(const Location& one, const Location& other) {
    return !one.array.empty() && one.array == other.array && !equal(one.index, other.index).is_zero();
}

}  // namespace

std::string Draft::fresh_name(std::string_view stem) {
    return fmt::format("{}{}", stem, ++names_);
}

void Draft::require(const Term& condition) {
    is_impossible |= condition.is_zero();
    if (!condition.constant) {
        const Term truth = as_truth(condition);
        is_impossible |= tests_.contains(negated(truth).text);
        if (tests_.insert(truth.text).second) {
            clauses_.push_back({truth.text, truth});
        }
    }
}

Term Draft::let(const std::string& value) {
    Term name = Term::named(fresh_name("v"));
    match(fmt::format("let {} = {}", name.text, value));
    return name;
}

std::pair<std::string, bool> Draft::node_for(const std::string& key, std::string_view stem) {
    const auto [entry, is_new] = nodes_.try_emplace(key);
    if (is_new) {
        entry->second = fresh_name(stem);
    }
    return {entry->second, is_new};
}

Term Draft::read(const Location& location) {
    const auto shortened = [&](Term& value) {
        return value = value.text.size() > longest_repeated_value ? let(value.text) : value;
    };
    for (Write& write : writes_) {
        if (is_same(write.location, location)) {
            return shortened(write.value);
        }
    }
    Term value = Term::named(location.node + "." + location.field, location.is_static);
    for (Write& write : writes_) {
        if (may_be_same(write.location, location)) {
            value = choose(equal(write.location.index, location.index), shortened(write.value), shortened(value));
        }
    }
    return value;
}

void Draft::write(const Location& location, const Term& value) {
    std::erase_if(writes_, [&](const Write& earlier) { return is_same(earlier.location, location); });
    for (Write& earlier : writes_) {
        if (may_be_same(earlier.location, location)) {
            earlier.value = choose(equal(earlier.location.index, location.index), value, earlier.value);
        }
    }
    writes_.push_back({location, as_number(value)});
}

void Draft::discard_writes(const std::string& home) {
    std::erase_if(writes_, [&](const Write& write) {
        return write.location.array == home || (write.location.node == "g" && write.location.field == home);
    });
}

void Draft::weigh_index(const Term& index, std::int64_t cells) {
    const std::string_view text = index.text;
    const std::string_view head = text.substr(0, text.find_last_not_of("0123456789") + 1);
    const bool has_offset = head.ends_with(" + ") || head.ends_with(" - ");
    if (!index.is_static && index_bases_.emplace(has_offset ? head.substr(0, head.size() - 3) : text).second) {
        weigh(cells);
    }
}

Draft Draft::branch() {
    auto own = std::pair{std::exchange(clauses_, {}), std::exchange(tests_, {})};
    Draft copy = *this;
    std::tie(clauses_, tests_) = std::move(own);
    return copy;
}

std::optional<Term> Draft::absorb(const Draft& branch) {
    names_ = std::max(names_, branch.names_);
    is_stale |= branch.is_stale;
    if (branch.is_impossible) {
        return Term::of_truth(false);
    }
    std::vector<Term> tests;
    for (const Clause& clause : branch.clauses_) {
        if (!clause.test) {
            return {};
        }
        tests.push_back(*clause.test);
    }
    return join(Operator::logical_and, std::move(tests));
}

void Draft::forbid(const Draft& branch) {
    const std::optional<Term> test = absorb(branch);
    test ? require(negated(*test)) : match(fmt::format("not {{ {} }}", branch.guard()));
}

Term Draft::any_holds(const std::vector<Draft>& branches) {
    // All the branches' names are taken over before a new one is made.
    std::ranges::for_each(branches, [&](const Draft& branch) { absorb(branch); });
    std::vector<Term> ways;
    for (const Draft& branch : branches) {
        const std::optional<Term> test = absorb(branch);
        ways.push_back(test ? *test : let(fmt::format("count {{ {} }}", branch.guard())));
    }
    return join(Operator::logical_or, std::move(ways));
}

std::string Draft::guard() const {
    std::string text;
    for (const Clause& clause : clauses_) {
        text.append(text.empty() ? "" : "; ").append(clause.text);
    }
    return text;
}

std::string Draft::body() const {
    std::string lines = "{\n";
    for (const Clause& clause : clauses_) {
        lines += fmt::format("    {}\n", clause.text);
    }
    for (const auto& [location, value] : writes_) {
        lines += fmt::format("    {}.{} := {}\n", location.node, location.field, value.text);
    }
    for (const std::string& effect : effects_) {
        lines += fmt::format("    {}\n", effect);
    }
    return lines + "}\n";
}

}  // namespace graft::promela

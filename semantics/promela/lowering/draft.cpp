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

Draft Draft::branch() {
    auto own = std::pair{std::exchange(clauses_, {}), std::exchange(tests_, {})};
    Draft copy = *this;
    std::tie(clauses_, tests_) = std::move(own);
    return copy;
}

void Draft::forbid(const Draft& branch) {
    names_ = std::max(names_, branch.names_);
    is_stale |= branch.is_stale;
    if (branch.is_impossible) {
        return;
    }
    std::vector<Term> tests;
    std::vector<std::string> all;
    for (const Clause& clause : branch.clauses_) {
        all.push_back(clause.text);
        if (clause.test) {
            tests.push_back(*clause.test);
        }
    }
    if (tests.size() == all.size()) {
        require(negated(join(Operator::logical_and, std::move(tests))));
    } else {
        match(fmt::format("not {{ {} }}", fmt::join(all, "; ")));
    }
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

#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/source.hpp"

namespace graft {

/// A `test` declaration. Its graphs and its `apply` mean something only among rules: see `ReadOptions::test`.
struct Expectation {
    std::string name;
    Place place;

    std::string program;                 ///< A file, relative to the test's own.
    std::optional<std::string> source;   ///< A program's text. `program` then only gives it a name.
    std::string start;                   ///< A start graph by name.
    std::vector<std::string> semantics;  ///< The test runs under each. With none, it runs under its own module.
    std::vector<std::pair<std::string, std::string>> settings;

    bool applies = false;  ///< It has an `apply`.
    bool expects_results = false;
    std::optional<std::set<std::string>> errors;
    std::optional<std::set<std::string>> outcomes;
    std::set<std::string> allowed_outcomes;
    std::set<std::string> forbidden_outcomes;
    std::optional<std::uint64_t> states;
};

/// The tests that stand in this one module. Throws `InputError` if it has a syntax error.
std::vector<Expectation> read_expectations(const SourceFile& source);

}  // namespace graft

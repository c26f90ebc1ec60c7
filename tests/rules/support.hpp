#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "engine/explore.hpp"
#include "rules/reader.hpp"

namespace graft::testing {

inline Grammar read(const std::string& text, const ReadOptions& options = {}) {
    return read_modules({SourceFile("test.graft", text)}, options).grammar;
}

/// `line:column: message` for each error.
inline std::vector<std::string> errors_of(const std::vector<SourceFile>& roots, const ReadOptions& options = {}) {
    std::vector<std::string> errors;
    try {
        read_modules(roots, options);
    } catch (const InputError& error) {
        for (const Diagnostic& found : error.diagnostics()) {
            errors.push_back(std::to_string(found.line) + ":" + std::to_string(found.column) + ": " + found.message);
        }
    }
    return errors;
}

/// All errors, a line each.
inline std::string errors_in(const std::string& text, const ReadOptions& options = {}) {
    std::string lines;
    for (const std::string& error : errors_of({SourceFile("test.graft", text)}, options)) {
        lines += error + "\n";
    }
    return lines;
}

inline Exploration explored(const Grammar& grammar) {
    return explore(Machine(grammar), {.threads = 1, .limits = {.max_depth = 50}});
}

}  // namespace graft::testing

#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace graft::lower {

/// Reports an error and leaves the clause that has it, so that the others are still checked.
class Reporter {
public:
    explicit Reporter(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    /// Runs `work` up to its first failure, and tells whether it had none.
    bool attempt(const std::function<void()>& work);
    void error(const Place& place, std::string message);
    [[noreturn]] void fail(const Place& place, std::string message);
    /// Fails in silence, as the consequence of an error that is reported elsewhere.
    [[noreturn]] void abandon();
    /// Fails with `message` and a suggestion or else the `advice`, unless the name may be declared in text with a
    /// syntax error.
    [[noreturn]] void unknown(const Place& place, const std::string& message, const std::string& name,
                              const std::function<std::vector<std::string>()>& candidates,
                              const std::string& advice = {});

    /// For what is allowed, but hardly what the author means.
    void warn(const Place& place, const std::string& message);
    [[nodiscard]] const std::set<std::string>& warnings() const { return warnings_; }

    /// These names may be declared in text that has an error, so `unknown` does not report them.
    void excuse(std::span<const std::string> names) { unparsed_names_.insert(names.begin(), names.end()); }
    [[nodiscard]] std::size_t failures() const { return failures_; }

private:
    Diagnostics& diagnostics_;
    std::set<std::string> unparsed_names_;
    std::set<std::string> warnings_;
    std::size_t failures_ = 0;
};

inline std::string in_quotes(std::string_view name) {
    return "'" + std::string(name) + "'";
}

}  // namespace graft::lower

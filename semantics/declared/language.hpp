#pragma once

// The front end for every language whose modules declare their own syntax. It knows no language in particular.

#include <map>
#include <memory>
#include <mutex>

#include "analysis/narration.hpp"
#include "engine/reusable_machine.hpp"
#include "rules/reader.hpp"
#include "semantics/declared/text/automaton.hpp"
#include "semantics/declared/text/tree.hpp"

namespace graft::declared {

/// A semantics with a syntax. It never changes, so threads and programs may share it.
class Language {
public:
    /// Throws `InputError` with all the flaws of the syntax, which the reading must have.
    explicit Language(Reading modules);

    /// Throws `InputError` for a syntax error or an ambiguity.
    [[nodiscard]] SyntaxTree parse(const SourceFile& program) const;
    /// Runs the `elaborate` blocks on a program's graph. Throws `InputError` at `place` if they cannot finish, or if
    /// the result is ill-typed.
    [[nodiscard]] HostGraph elaborate(HostGraph program, const Place& place = {}, const Limits& limits = {}) const;
    /// Whether the two languages turn each program into the same start graph.
    [[nodiscard]] bool elaborates_like(const Language& other) const {
        return elaboration_text_ == other.elaboration_text_;
    }
    /// Parses and elaborates.
    [[nodiscard]] HostGraph start_graph(const SourceFile& program, const Limits& limits = {}) const;

    /// A finding in the program's own text, with file and line. `grammar` is the one that was searched.
    [[nodiscard]] Narration narrate(const Grammar& grammar, const Finding& finding) const;

    Reading reading;
    Syntax syntax;
    ParserAutomaton automaton;

private:
    std::string elaboration_text_;
    /// For the `elaborate` blocks. A thread takes one while it needs it, or else makes one.
    mutable std::vector<ReusableMachine> idle_machines_;
    mutable std::mutex machines_mutex_;
};

/// Reads each semantics once, however many programs are run under it. Threads may share it.
class LanguageCache {
public:
    /// Null if the modules declare no syntax. They are read again if one of their files has changed.
    std::shared_ptr<const Language> language(const std::vector<SourceFile>& roots, const ReadOptions& options);

private:
    struct Entry {
        std::vector<SourceFile> files;
        std::shared_ptr<const Language> language;
    };

    std::mutex mutex_;
    std::map<std::pair<std::vector<std::string>, std::map<std::string, std::string>>, Entry> entries_;
};

}  // namespace graft::declared

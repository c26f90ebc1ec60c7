#pragma once

#include <memory>

#include "engine/options.hpp"
#include "rules/grammar.hpp"

namespace graft {

namespace engine {
struct Program;
}

/// A compiled grammar. It never changes, so copies are cheap and threads may share it.
class Machine {
public:
    /// Throws `InputError` if the grammar cannot be run. `watched_rules` are those that `matches` can be asked about.
    /// Without symmetry, each created node of a numbered type (or its subtypes) keeps a number for as long as it lives,
    /// the lowest that is free. Step kinds and traces heed that; a plain search does not.
    explicit Machine(Grammar grammar, Optimisations optimisations = {},
                     const std::vector<std::string>& watched_rules = {},
                     const std::vector<std::string>& numbered_types = {});

    [[nodiscard]] const Grammar& grammar() const;
    [[nodiscard]] const Optimisations& optimisations() const;
    [[nodiscard]] const engine::Program& program() const { return *program_; }

private:
    friend class ReusableMachine;

    explicit Machine(std::shared_ptr<const engine::Program> program) : program_(std::move(program)) {}

    std::shared_ptr<const engine::Program> program_;
};

}  // namespace graft

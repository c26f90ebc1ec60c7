#pragma once

#include <memory>

#include "graft/engine/options.hpp"
#include "graft/rules/grammar.hpp"

namespace graft {

namespace engine {
struct Program;
}

/// A compiled grammar. It never changes, so copies are cheap and threads may share it.
class Machine {
public:
    /// Throws `InputError` if the grammar cannot be run. `watched_rules` are those that `matches` can be asked about.
    explicit Machine(Grammar grammar, Optimisations optimisations = {},
                     const std::vector<std::string>& watched_rules = {});

    [[nodiscard]] const Grammar& grammar() const;
    [[nodiscard]] const engine::Program& program() const { return *program_; }

private:
    std::shared_ptr<const engine::Program> program_;
};

}  // namespace graft

#pragma once

#include <random>

#include "cli/commands/commands.hpp"
#include "report/model/debug.hpp"

namespace graft::cli {

/// The dialogue of `graft simulate`. A call that reaches a limit throws `Stopped`.
class Console {
public:
    /// With `--json` it prints nothing.
    Console(const Model& model, const Options& options, Outputs& outputs, std::optional<std::uint64_t> seed);

    [[nodiscard]] Session& session() { return session_; }

    /// Lists what is enabled, and obeys standard input to its end. A script's first bad command throws `InputError`.
    void converse();
    void run_at_random(std::uint64_t count);
    /// Prints the whole trace, and what is enabled at its end.
    void recount();

    [[nodiscard]] std::optional<std::uint64_t> seed_used() const { return generator_ ? seed_ : std::nullopt; }
    /// The trace as `.json`, or else the graph.
    void save(const std::filesystem::path& file, const Simulation& simulation);

private:
    /// False after `quit`.
    bool obey(const std::string& line);

    void list_steps(const std::string& argument);
    void take(const std::string& argument);
    void step_into(const std::string& argument);
    void step_out(const std::string& argument);
    void undo(const std::string& argument);
    void restart(const std::string& argument);
    void random(const std::string& argument);
    void reseed(const std::string& argument);
    void show(const std::string& argument);
    void show_change(const std::string& argument);
    void show_trace(const std::string& argument);
    void explain_rule(const std::string& argument);
    void save_as(const std::string& argument);
    void load(const std::string& argument);
    void list_commands(const std::string& argument);

    [[nodiscard]] Offer offer_named(const std::string& name);
    std::mt19937_64& generator();
    void tell_steps(std::size_t earlier_length);
    /// What the model printed in those steps.
    void tell_output(std::size_t earlier_length) const;
    void announce(std::size_t earlier_length);
    void say(const std::string& text) const;

    const Model& model_;
    const Options& options_;
    Outputs& outputs_;
    Session session_;
    std::optional<std::uint64_t> seed_;
    std::optional<std::mt19937_64> generator_;
};

/// Of what `Console::save` writes.
std::string saved_formats();

}  // namespace graft::cli

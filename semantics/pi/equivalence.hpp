#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::pi {

/// One of PiET's ten.
struct Equivalence {
    /// When a received name is chosen: never, before the answer, or after it. Each tells more apart than the last.
    enum class Input : std::uint8_t { ground, early, late };

    bool is_weak = false;
    Input input = Input::ground;
    bool is_congruence = false;

    [[nodiscard]] std::string name() const;
    /// Whether it relates only what `other` relates.
    [[nodiscard]] bool implies(const Equivalence& other) const {
        return (!is_weak || other.is_weak) && input >= other.input && (is_congruence || !other.is_congruence);
    }
    /// The modules whose rules are its game, with or without the shortcuts that are sound for it.
    [[nodiscard]] std::vector<std::string> modules(bool with_shortcuts) const;

    bool operator==(const Equivalence&) const = default;
};

/// The strong ones, then the weak ones; within each, `ground`, `early`, `late` and the two congruences.
std::vector<Equivalence> all_equivalences();

/// `strong-` may be left out. Barbed congruence and ground congruence are early congruence.
std::optional<Equivalence> equivalence_named(std::string_view name);

}  // namespace graft::pi

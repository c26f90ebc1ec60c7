#pragma once

#include <optional>
#include <string>

#include "semantics/front_end/front_end.hpp"
#include "semantics/interaction/system.hpp"

namespace graft::interaction {

/// Which behaviour of a system is meant. By default it is the global one.
struct SystemOptions {
    std::vector<std::string> partial;  ///< Components.
    std::vector<std::string> ports;
    std::string view;  ///< A port.

    [[nodiscard]] bool selects_part() const { return !partial.empty() || !ports.empty() || !view.empty(); }
};

/// A behaviour that the user asked for.
struct Selection {
    std::optional<System> cut;  ///< Empty: the whole system.
    std::string module = "interaction.global";
    std::string assumption;  ///< Empty for the global behaviour.
};

/// Throws `InputError` for an unknown name, and for a behaviour that needs the inside of a grey box.
Selection select_behaviour(const System& system, const SystemOptions& options);

}  // namespace graft::interaction

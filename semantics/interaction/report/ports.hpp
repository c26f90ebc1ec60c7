#pragma once

#include <optional>
#include <string>

#include "report/model/report.hpp"
#include "semantics/interaction/ports/proof.hpp"

namespace graft {

/// What `graft ports` found.
struct PortsResult {
    interaction::System system;
    interaction::Proof proof;
    std::optional<Run> fallback;  ///< The exploration of the global behaviour.
    std::vector<std::string> warnings;

    /// A failed premise is no finding.
    [[nodiscard]] Verdict verdict() const {
        if (fallback) {
            return fallback->verdict();
        }
        return proof.is_proved() ? Verdict::clean : Verdict::unknown;
    }
};

Report report_of(const PortsResult& result, const ReportContext& context);

/// Both communication graphs for Graphviz, side by side, with a cycle in red.
std::string communication_dot(const PortsResult& result, std::string_view name);

}  // namespace graft

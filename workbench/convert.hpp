#pragma once

#include "workbench/load/load.hpp"
#include "workbench/output/outputs.hpp"

namespace graft {

/// What a picture shows in place of the start graph.
struct DrawingOptions {
    bool types = false;
    bool all_rules = false;
    std::vector<std::string> rules;

    [[nodiscard]] bool has_rules() const { return all_rules || !rules.empty(); }
};

/// Writes an input in the format that each file's extension names. Returns the warnings.
std::vector<std::string> convert(const ModelRequest& request, const std::vector<std::filesystem::path>& files,
                                 Outputs& outputs, const DrawingOptions& drawing = {}, const Limits& limits = {});

}  // namespace graft

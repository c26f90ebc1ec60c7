#pragma once

#include <memory>
#include <string>
#include <vector>

#include "workbench/model.hpp"

namespace graft {

/// What stands behind the page of `graft simulate --browser`: a run for each model, which the page steers with
/// messages in JSON. `report/html/page/live.js` sends them. It knows nothing of HTTP.
class LiveSimulator {
public:
    /// Throws `InputError` if a model cannot be loaded.
    LiveSimulator(std::vector<ModelRequest> requests, const Optimisations& optimisations, const Limits& limits,
                  std::uint64_t seed, std::string command_line);
    LiveSimulator(const LiveSimulator&) = delete;
    LiveSimulator& operator=(const LiveSimulator&) = delete;
    ~LiveSimulator();

    [[nodiscard]] std::string page() const;
    /// Loads the models again if one of their files has changed. What goes wrong is part of the answer.
    std::string answer(const std::string& message);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace graft

#pragma once

#include <memory>

#include "cli/commands/commands.hpp"
#include "engine/cluster.hpp"

namespace graft::cli {

/// The processes of a `--distributed` command. Only the leader prints. If one leaves while the others still work, their
/// next exchange throws, so that none waits for ever.
class Peers : public Cluster {
public:
    /// Throws `InputError` if there is no MPI.
    Peers();

    [[nodiscard]] unsigned size() const override { return world_->size(); }
    [[nodiscard]] unsigned rank() const override { return world_->rank(); }
    std::vector<std::string> exchange(std::vector<std::string> messages) override;

    /// How many of them share this machine.
    [[nodiscard]] unsigned neighbours() const { return neighbours_; }
    /// Each process calls it once, at its end, with what went wrong if anything did.
    void leave(ExitStatus status, const std::string& problem);

private:
    std::unique_ptr<Cluster> world_;
    unsigned neighbours_ = 1;
    bool has_ended_ = false;
};

}  // namespace graft::cli

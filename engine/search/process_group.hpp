#pragma once

#include "engine/cluster.hpp"
#include "engine/search/state_store.hpp"

namespace graft::engine {

/// How states are divided among a number of processes.
class Partitioning {
public:
    explicit Partitioning(unsigned size) : size_(size) {}

    [[nodiscard]] unsigned size() const { return size_; }
    [[nodiscard]] bool is_alone() const { return size_ == 1; }
    /// It reads bits of the hash that the store's table does not.
    [[nodiscard]] unsigned owner(std::uint64_t hash) const {
        return static_cast<unsigned>((hash >> 32U & 0xffffffU) * size_ >> 24U);
    }
    [[nodiscard]] StateId id(unsigned owner, std::uint64_t number) const { return 1 + number * size_ + owner; }
    [[nodiscard]] unsigned owner_of(StateId id) const { return static_cast<unsigned>((id - 1) % size_); }
    [[nodiscard]] std::uint64_t number_of(StateId id) const { return (id - 1) / size_; }

private:
    unsigned size_;
};

/// The processes of a search; without a cluster, this one alone. All of them call the functions that talk together.
class ProcessGroup : public Partitioning {
public:
    explicit ProcessGroup(Cluster* cluster)
        : Partitioning(cluster != nullptr ? cluster->size() : 1),
          cluster_(cluster),
          rank_(cluster != nullptr ? cluster->rank() : 0) {}

    [[nodiscard]] unsigned rank() const { return rank_; }
    [[nodiscard]] bool is_leader() const { return rank_ == 0; }

    [[nodiscard]] std::vector<std::string> exchange(std::vector<std::string> messages) const;
    /// Returns the message that the sender gave.
    [[nodiscard]] std::string broadcast(unsigned sender, std::string message) const;
    /// The leader gets each one's message; the others get empty ones.
    [[nodiscard]] std::vector<std::string> gather(std::string message) const;
    /// The keys from an initial state to this one, asked of the processes that hold them.
    [[nodiscard]] std::vector<std::string> path_to(StateId state, const StateStore& own) const;

private:
    Cluster* cluster_;
    unsigned rank_;
};

}  // namespace graft::engine

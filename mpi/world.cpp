// The processes that `mpirun` started, as a cluster. MPI ends them all if a call fails or one of them is lost.

#include <mpi.h>

#include <boost/numeric/conversion/cast.hpp>
#include <memory>

#include "engine/cluster.hpp"

namespace graft {
namespace {

class World : public Cluster {
public:
    World() {
        int granted = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
        MPI_Comm_size(MPI_COMM_WORLD, &size_);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    }
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() override { MPI_Finalize(); }

    [[nodiscard]] unsigned size() const override { return static_cast<unsigned>(size_); }
    [[nodiscard]] unsigned rank() const override { return static_cast<unsigned>(rank_); }

    std::vector<std::string> exchange(std::vector<std::string> messages) override {
        std::vector<int> sent(size());
        std::vector<int> expected(size());
        for (int peer = 0; peer < size_; ++peer) {
            sent[peer] = boost::numeric_cast<int>(messages[peer].size());
        }
        MPI_Alltoall(sent.data(), 1, MPI_INT, expected.data(), 1, MPI_INT, MPI_COMM_WORLD);
        std::vector<std::string> received(size());
        std::vector<MPI_Request> requests;
        requests.reserve(2 * messages.size());
        for (int peer = 0; peer < size_; ++peer) {
            received[peer].resize(expected[peer]);
            MPI_Irecv(received[peer].data(), expected[peer], MPI_BYTE, peer, 0, MPI_COMM_WORLD,
                      &requests.emplace_back());
            MPI_Isend(messages[peer].data(), sent[peer], MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests.emplace_back());
        }
        MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
        return received;
    }

private:
    int size_ = 0;
    int rank_ = 0;
};

}  // namespace
}  // namespace graft

extern "C" void graft_join_world(std::unique_ptr<graft::Cluster>& world) {
    world = std::make_unique<graft::World>();
}

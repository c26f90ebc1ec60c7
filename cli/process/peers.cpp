#include "cli/process/peers.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cstdio>

namespace graft::cli {
namespace {

/// The last byte of a message: this, or the exit status of a process that leaves.
constexpr char still_working = 'w';

std::unique_ptr<Cluster> join_world() {
    // Open MPI loads parts of its own, which must see its symbols.
    void* const module = dlopen("libgraft_mpi.so", RTLD_NOW | RTLD_GLOBAL);
    void* const join = module != nullptr ? dlsym(module, "graft_join_world") : nullptr;
    if (join == nullptr) {
        refuse_usage(fmt::format("--distributed needs MPI, and a graft that was built with it ({})", dlerror()));
    }
    std::unique_ptr<Cluster> world;
    reinterpret_cast<void (*)(std::unique_ptr<Cluster>&)>(join)(world);
    return world;
}

}  // namespace

Peers::Peers() : world_(join_world()) {
    utsname system{};
    uname(&system);
    const std::string machine = system.nodename;
    neighbours_ =
        static_cast<unsigned>(std::ranges::count(world_->exchange(std::vector(world_->size(), machine)), machine));
    if (world_->rank() != 0 && std::freopen("/dev/null", "w", stdout) == nullptr) {
        refuse_file("/dev/null", "cannot write here");
    }
}

std::vector<std::string> Peers::exchange(std::vector<std::string> messages) {
    for (std::string& message : messages) {
        message += still_working;
    }
    messages = world_->exchange(std::move(messages));
    for (std::size_t peer = 0; peer < messages.size(); ++peer) {
        const char status = messages[peer].back();
        messages[peer].pop_back();
        if (status != still_working) {
            has_ended_ = true;
            const std::string problem = fmt::format("process {} has ended: {}", peer, messages[peer]);
            status == static_cast<char>(ExitStatus::bad_input) ? throw InputError({}, problem)
                                                               : throw std::runtime_error(problem);
        }
    }
    return messages;
}

void Peers::leave(ExitStatus status, const std::string& problem) {
    if (!has_ended_) {
        world_->exchange(
            std::vector(size(), (problem.empty() ? "it reached a limit" : problem) + static_cast<char>(status)));
    }
}

}  // namespace graft::cli

#include "workbench/resources.hpp"

#include <sys/resource.h>
#include <tbb/info.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <thread>

namespace graft {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// The number after `key` in a file, or without a key its first word.
std::uint64_t number_in(const std::filesystem::path& file, std::string_view key = {}) {
    std::ifstream in(file);
    for (std::string word; word != key && in >> word;) {
    }
    std::uint64_t number = 0;
    return in >> number ? number : unlimited;
}

/// A group's limit, less what its processes hold already. The kernel gives up cached files, so those do not count,
/// but shared memory and tmpfs do. Past `memory.high`, a process is slowed to a crawl.
std::uint64_t memory_left_in(const std::filesystem::path& group, bool unified) {
    const std::uint64_t limit = unified ? std::min(number_in(group / "memory.max"), number_in(group / "memory.high"))
                                        : number_in(group / "memory.limit_in_bytes");
    std::uint64_t left = limit;
    for (const char* key : {unified ? "anon" : "total_rss", unified ? "shmem" : "total_shmem"}) {
        const std::uint64_t held = limit == unlimited ? unlimited : number_in(group / "memory.stat", key);
        left -= held == unlimited ? 0 : std::min(held, left);
    }
    return left;
}

std::uint64_t cores_in(const std::filesystem::path& group, bool unified) {
    std::int64_t quota = 0;  // Without a limit, it is `max` or -1.
    std::int64_t period = 0;
    if (unified) {
        std::ifstream(group / "cpu.max") >> quota >> period;
    } else {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? static_cast<std::uint64_t>((quota + period - 1) / period) : unlimited;
}

}  // namespace

ControlGroupLimits control_group_limits(const std::filesystem::path& root) {
    ControlGroupLimits limits;
    std::ifstream groups(root / "proc/self/cgroup");
    // Each line is `NUMBER:CONTROLLERS:PATH`. The unified hierarchy names no controllers.
    for (std::string number, controllers, path;
         std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
        const bool unified = controllers.empty();
        std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
        for (const std::filesystem::path& part : std::filesystem::path(path)) {
            folder /= part.relative_path();
            limits = {std::min(limits.memory, memory_left_in(folder, unified)),
                      std::min(limits.cores, cores_in(folder, unified))};
        }
    }
    return limits;
}

std::uint64_t address_space_limit() {
    rlimit mapped{RLIM_INFINITY, RLIM_INFINITY};
    rlimit data = mapped;
    getrlimit(RLIMIT_AS, &mapped);
    getrlimit(RLIMIT_DATA, &data);
    return std::min(mapped.rlim_cur, data.rlim_cur);
}

std::uint64_t usable_memory() {
    const std::uint64_t free_kibibytes = std::min(number_in("/proc/meminfo", "MemAvailable:"), unlimited / 1024);
    // Address space also goes to stacks and to reserves that are never touched.
    return std::min({free_kibibytes * 1024, control_group_limits().memory, address_space_limit() / 2});
}

unsigned usable_threads(unsigned processes) {
    // `mpirun` may have bound each process to some cores, or have left all to all.
    const std::uint64_t shared =
        std::min<std::uint64_t>(std::thread::hardware_concurrency(), control_group_limits().cores);
    return std::clamp(static_cast<unsigned>(shared) / processes, 1U,
                      static_cast<unsigned>(tbb::info::default_concurrency()));
}

}  // namespace graft

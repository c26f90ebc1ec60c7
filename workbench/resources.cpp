#include "workbench/resources.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace graft::cli {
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

/// A group's limit, less what its processes hold already. The kernel gives up cached files, so they do not count.
std::uint64_t room_in(const std::filesystem::path& group, bool unified) {
    const std::uint64_t limit = number_in(group / (unified ? "memory.max" : "memory.limit_in_bytes"));
    const std::uint64_t held =
        limit == unlimited ? unlimited : number_in(group / "memory.stat", unified ? "anon" : "total_rss");
    return held == unlimited ? limit : limit - std::min(held, limit);
}

/// The least room in this process's control groups and those above them.
std::uint64_t control_group_memory() {
    std::uint64_t least = unlimited;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool unified = line.starts_with("0::");
        if (!unified && line.find(":memory:") == std::string::npos) {
            continue;
        }
        std::filesystem::path folder = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
        least = std::min(least, room_in(folder, unified));
        for (const auto& part : std::filesystem::path(line.substr(line.find(":/") + 2))) {
            folder /= part;
            least = std::min(least, room_in(folder, unified));
        }
    }
    return least;
}

std::uint64_t address_space() {
    rlimit mapped{RLIM_INFINITY, RLIM_INFINITY};
    rlimit data = mapped;
    getrlimit(RLIMIT_AS, &mapped);
    getrlimit(RLIMIT_DATA, &data);
    return std::min(mapped.rlim_cur, data.rlim_cur);
}

}  // namespace

std::uint64_t usable_memory() {
    const std::uint64_t free_kibibytes = std::min(number_in("/proc/meminfo", "MemAvailable:"), unlimited / 1024);
    // Address space also goes to stacks and to reserves that are never touched.
    return std::min({free_kibibytes * 1024, control_group_memory(), address_space() / 2});
}

void spare_address_space() {
    if (address_space() != RLIM_INFINITY) {
        mallopt(M_ARENA_MAX, 2);
    }
}

}  // namespace graft::cli

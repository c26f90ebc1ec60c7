#include "graft/cli/process.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>

#include "graft/report/text.hpp"

namespace graft::cli {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
constexpr double seconds_between_updates = 0.25;
constexpr const char* erase_line = "\r\x1b[K";

std::atomic<bool> interrupted{false};

void stop_on(int signal, bool resumes_calls = true) {
    struct sigaction action {};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = static_cast<int>((resumes_calls ? SA_RESTART : 0) | (signal == SIGINT ? SA_RESETHAND : 0));
    sigaction(signal, &action, nullptr);
}

/// The number after `key` in a file, or without a key its first word.
std::uint64_t number_in(const std::filesystem::path& file, std::string_view key = {}) {
    std::ifstream in(file);
    for (std::string word; word != key && in >> word;) {
    }
    std::uint64_t number = 0;
    return in >> number ? number : unlimited;
}

/// The least limit of this process's control groups and those above them.
std::uint64_t control_group_memory() {
    std::uint64_t least = unlimited;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool unified = line.starts_with("0::");
        if (!unified && line.find(":memory:") == std::string::npos) {
            continue;
        }
        std::filesystem::path folder = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
        const char* name = unified ? "memory.max" : "memory.limit_in_bytes";
        least = std::min(least, number_in(folder / name));
        for (const auto& part : std::filesystem::path(line.substr(line.find(":/") + 2))) {
            folder /= part;
            least = std::min(least, number_in(folder / name));
        }
    }
    return least;
}

std::uint64_t usable_memory() {
    const std::uint64_t free_kibibytes = std::min(number_in("/proc/meminfo", "MemAvailable:"), unlimited / 1024);
    rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    // Address space also goes to stacks and to reserves that are never touched.
    return std::min({free_kibibytes * 1024, control_group_memory(), std::uint64_t{address_space.rlim_cur} / 2});
}

}  // namespace

void print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
}

bool is_input_a_terminal() {
    return isatty(STDIN_FILENO) != 0;
}

std::optional<std::string> read_line() {
    std::fflush(stdout);
    const auto listen = [](bool resumes_calls) {
        stop_on(SIGINT, resumes_calls);
        stop_on(SIGTERM, resumes_calls);
    };
    listen(false);
    std::string line;
    const bool has_line = !interrupted && std::getline(std::cin, line);
    listen(true);
    if (interrupted) {
        throw Stopped(StopReason::interrupted);
    }
    return has_line ? std::optional(line) : std::nullopt;
}

void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        fmt::print(stderr, "warning: {}\n", warning);
    }
}

Limits arm(Limits limits) {
    if (!limits.max_memory) {
        limits.max_memory = usable_memory() / 100 * 85;
    }
    stop_on(SIGINT);
    stop_on(SIGTERM);
    limits.interrupt = &interrupted;
    return limits;
}

std::uint64_t peak_memory() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

ProgressLine::ProgressLine(ExploreOptions& options, std::string title) : title_(std::move(title)) {
    if (isatty(STDERR_FILENO) != 0) {
        options.on_progress = [this](const Progress& progress) { show(progress); };
    }
}

ProgressLine::~ProgressLine() {
    if (shown_at_ > 0) {
        std::fputs(erase_line, stderr);
    }
}

void ProgressLine::show(const Progress& progress) {
    if (progress.seconds < shown_at_ + seconds_between_updates) {
        return;
    }
    shown_at_ = progress.seconds;
    const std::string line =
        fmt::format("{}{}{} states, {} transitions, depth {}, {}, {:.0f} s", title_, title_.empty() ? "" : ": ",
                    progress.states, progress.transitions, progress.depth, size_text(peak_memory()), progress.seconds);
    // Wrapping is off while it is written, as a line that wraps cannot be erased.
    std::fputs(fmt::format("{}\x1b[?7l{}\x1b[?7h", erase_line, line).c_str(), stderr);
}

}  // namespace graft::cli

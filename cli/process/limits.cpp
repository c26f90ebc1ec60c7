#include "cli/process/limits.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <exception>
#include <map>

#include "cli/process/peers.hpp"
#include "cli/process/terminal.hpp"
#include "engine/unwatched.hpp"
#include "engine/watchdog.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "workbench/output/outputs.hpp"
#include "workbench/resources.hpp"

namespace graft::cli {
namespace {

using engine::Clock;

constexpr suseconds_t microseconds_between_looks = 20'000;
/// `timeout` and some shells send one request to both the process and its group.
constexpr std::chrono::milliseconds same_request{500};

std::atomic<bool> interrupted{false};
std::atomic<Clock::time_point> interrupted_at;
std::atomic<Clock::time_point> timeout_origin;

/// All that the timer's handler needs is made beforehand, since it may not allocate.
std::optional<engine::Watchdog> timer_watchdog;
std::map<StopReason, std::string> last_words;
std::string out_of_memory_words;
std::terminate_handler usual_termination = nullptr;
std::atomic<int> unwatched_depth = 0;  ///< Tests and searches for programs load on several threads.

void handle(int signal, void (*handler)(int), int flags = SA_RESTART) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = flags;
    sigaction(signal, &action, nullptr);
}

void on_request_to_stop(int signal) {
    if (!interrupted) {
        interrupted_at = Clock::now();
        interrupted = true;
    } else if (signal == SIGINT && Clock::now() - interrupted_at.load() > same_request) {
        Draft::discard_all();
        handle(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}

void listen_for_requests(int flags) {
    handle(SIGINT, on_request_to_stop, flags);
    handle(SIGTERM, on_request_to_stop, flags);
    struct sigaction hangup {};
    sigaction(SIGHUP, nullptr, &hangup);
    if (hangup.sa_handler != SIG_IGN) {  // As under nohup.
        handle(SIGHUP, on_request_to_stop, flags);
    }
}

[[noreturn]] void end_with(const std::string& report) {
    const bool is_written = write(STDOUT_FILENO, report.data(), report.size()) == std::ssize(report);
    _exit(static_cast<int>(is_written ? ExitStatus::no_verdict : ExitStatus::bad_input));
}

/// An allocation can also fail where nothing may throw, as in the destructor of a JSON tree.
void on_termination() {
    try {
        if (const std::exception_ptr error = std::current_exception()) {
            std::rethrow_exception(error);
        }
    } catch (const std::bad_alloc&) {
        Draft::discard_all();
        end_with(out_of_memory_words);
    } catch (...) {
        usual_termination();
    }
    usual_termination();
}

void on_timer(int /*signal*/) {
    const int error = errno;
    // A file that is being written is finished first.
    if (const std::optional<StopReason> reason =
            timer_watchdog && !Draft::any_exists() ? timer_watchdog->reached() : std::nullopt) {
        end_with(last_words.at(*reason));
    }
    errno = error;
}

void on_unwatched_work(bool begins) {
    unwatched_depth += begins ? 1 : -1;
    const suseconds_t interval = unwatched_depth == 0 ? 0 : microseconds_between_looks;
    const itimerval timer{{0, interval}, {0, interval}};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace

ExitStatus run_within_limits(Options& options, const std::function<ExitStatus()>& command) {
    Limits& limits = options.limits;
    restart_timeout();
    limits.timeout_origin = &timeout_origin;
    const unsigned processes = options.peers != nullptr ? options.peers->neighbours() : 1;
    limits.max_memory = limits.max_memory ? limits.max_memory : usable_memory() / 100 * 85 / processes;
    options.threads = options.threads != 0 ? options.threads : usable_threads(processes);
    limits.interrupt = &interrupted;
    if (address_space_limit() != RLIM_INFINITY) {
        mallopt(M_ARENA_MAX, 2);  // Or each thread's heap would reserve 64 MiB of it.
    }
    listen_for_requests(SA_RESTART);

    const auto report = [&](StopReason reason, bool is_loading) {
        const NoVerdict result{options.command, reason, is_loading};
        const ReportContext context{options.model.input.string(), limits};
        return options.json ? json_report(result, context) : text_report(result, context);
    };
    for (const StopReason reason : {StopReason::interrupted, StopReason::timeout, StopReason::max_memory}) {
        last_words[reason] = report(reason, true);
    }
    out_of_memory_words = report(StopReason::max_memory, false);
    usual_termination = std::set_terminate(on_termination);
    timer_watchdog.emplace(limits);
    handle(SIGALRM, on_timer);
    Unwatched::listener = on_unwatched_work;
    try {
        return command();
    } catch (const Stopped& stopped) {
        print(report(stopped.reason, false));
    } catch (const std::bad_alloc&) {
        limits.max_memory = std::min(*limits.max_memory, peak_memory());
        print(report(StopReason::max_memory, false));
    }
    return ExitStatus::no_verdict;
}

void restart_timeout() {
    timeout_origin = Clock::now();
}

void wait_interruptibly(const std::function<void()>& wait) {
    listen_for_requests(0);
    if (!interrupted) {
        wait();
    }
    listen_for_requests(SA_RESTART);
    if (interrupted) {
        throw Stopped(StopReason::interrupted);
    }
}

}  // namespace graft::cli

#pragma once

#include <functional>

#include "cli/commands/commands.hpp"

/// The limits on a whole command: its time, its memory, and the signals that ask it to stop.
namespace graft::cli {

/// Starts the clock, completes `options.limits` with a limit on memory and with the signals, and runs the command.
/// If a limit ends it where it has no report of its own, this reports that there is no verdict.
ExitStatus run_within_limits(Options& options, const std::function<ExitStatus()>& command);

/// The timeout counts from now on.
void restart_timeout();

/// Marks work that does not watch the limits and has found nothing yet, such as reading and compiling. While one
/// lives, a timer watches them, and ends the process with the report that there is no verdict.
class Unwatched {
public:
    Unwatched();
    Unwatched(const Unwatched&) = delete;
    Unwatched& operator=(const Unwatched&) = delete;
    ~Unwatched();
};

/// Throws `Stopped` if a signal that asks to stop comes before `wait` returns, which it then cuts short.
void wait_interruptibly(const std::function<void()>& wait);

}  // namespace graft::cli

#pragma once

#include <functional>

#include "cli/commands/commands.hpp"

/// The limits on a whole command: its time, its memory, and the signals that ask it to stop.
namespace graft::cli {

/// Starts the clock, completes the options with the default memory and threads and with the signals, and runs the
/// command. If a limit ends it where it has no report of its own, this reports that there is no verdict. During
/// `Unwatched` work, a timer watches the limits, and ends the process with that report.
ExitStatus run_within_limits(Options& options, const std::function<ExitStatus()>& command);

/// The timeout counts from now on.
void restart_timeout();

/// Throws `Stopped` if a signal that asks to stop comes before `wait` returns, which it then cuts short.
void wait_interruptibly(const std::function<void()>& wait);

}  // namespace graft::cli

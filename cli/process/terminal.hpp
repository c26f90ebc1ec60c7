#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/explore.hpp"

/// What the commands need from the operating system.
namespace graft::cli {

/// Standard output is a closed pipe, or its disk is full.
struct OutputLost : std::runtime_error {
    using runtime_error::runtime_error;
};

/// Writes to standard output. Both throw `OutputLost`.
void print(std::string_view text);
void flush_printed();

bool is_input_a_terminal();

/// The next line of standard input, without its end. Throws `Stopped` if Ctrl-C comes first.
std::optional<std::string> read_line();

/// Writes a line for each to standard error.
void warn(const std::vector<std::string>& warnings);

/// The most that the process has held so far.
std::uint64_t peak_memory();

/// While it lives, a search with its options shows its progress on standard error, if that is a terminal.
class ProgressLine {
public:
    ProgressLine(ExploreOptions how, std::string title);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    ExploreOptions options;

private:
    void show(const Progress& progress);

    std::string title_;
    double shown_at_ = 0;
};

}  // namespace graft::cli

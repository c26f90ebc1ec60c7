#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare.hpp"
#include "analysis/run.hpp"

namespace graft {

/// What a command cost beyond its searches.
struct Costs {
    double load_seconds = 0;       ///< To read and compile the models.
    std::uint64_t peak_bytes = 0;  ///< Of the whole process.
};

/// What a report says about the command that made it.
struct ReportContext {
    std::string input;
    Limits limits;
    std::vector<std::string> written;  ///< The files.
    std::optional<Costs> costs;        ///< If set, the report includes statistics.
    bool counts_traces =
        false;  ///< JSON gives only the length of each trace, for a page that has them in its own form.
};

}  // namespace graft

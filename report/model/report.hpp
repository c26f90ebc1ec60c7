#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "analysis/compare.hpp"
#include "analysis/run.hpp"

namespace graft {

/// What a command cost beyond its searches.
struct Costs {
    double load_seconds = 0;       ///< To read and compile the models.
    std::uint64_t peak_bytes = 0;  ///< Of the whole process.
};

/// A report leaves out the long lists that its audience does not read.
enum class Audience : std::uint8_t { both, people, programs };

/// What a report says about the command that made it.
struct ReportContext {
    std::string input;
    Limits limits;
    std::vector<std::string> written;  ///< The files.
    std::optional<Costs> costs;        ///< If set, the report includes statistics.
    Audience audience = Audience::both;
};

using Row = std::vector<std::string>;

struct Table {
    std::vector<Row> rows;
    std::size_t indent = 0;
    std::size_t gap = 3;  ///< The blanks between two columns.
};

/// A remark that stands beside the verdict.
struct Note {
    enum class Kind : std::uint8_t { assumption, warning, written };

    Kind kind;
    std::string text;
};

struct ProgramSearch;
struct ReportFields;
struct TestRun;

/// A result as plain data, from which the text, the JSON and the page are written. It refers to the result's traces,
/// and so must not outlive the result.
struct Report {
    /// A string is a paragraph, without its final line end. An empty one parts the blocks around it.
    using Block = std::variant<std::string, Table, Note>;

    Verdict verdict = Verdict::unknown;
    std::string input;
    std::vector<Block> blocks;                   ///< For people.
    std::shared_ptr<const ReportFields> fields;  ///< For programs. `report/model/builder.hpp` defines them.
};

/// A command that a limit ended before it had anything to report. Its report has the fields that the command's reports
/// always have.
struct NoVerdict {
    std::string command;
    StopReason stop = StopReason::interrupted;
    bool was_loading = false;
};

/// Saved traces to errors that were taken again. Nothing was searched.
struct Replay {
    const Run& run;
};

Report report_of(const Run& run, const ReportContext& context);
Report report_of(const Replay& replay, const ReportContext& context);
Report report_of(const NoVerdict& result, const ReportContext& context);
Report report_of(const Comparison& comparison, const ReportContext& context);
Report report_of(const ComparisonMatrix& matrix, const ReportContext& context);
Report report_of(const ProgramSearch& search, const ReportContext& context);
Report report_of(const TestRun& run, const ReportContext& context);
Report report_of(const Reduction& reduction, const ReportContext& context);
Report report_of(const EquivalenceCheck& check, const ReportContext& context);

/// Completes "The search stopped ...".
std::string why_stopped(StopReason reason, const Limits& limits);

/// `512 B`, `1.5 MiB`
std::string size_text(std::uint64_t bytes);

}  // namespace graft

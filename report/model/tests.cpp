// The report of `graft test`.

#include <boost/algorithm/string/replace.hpp>

#include "analysis/test_run.hpp"
#include "report/model/builder.hpp"

namespace graft {

Report report_of(const TestRun& run, const ReportContext& context) {
    ReportBuilder report(context);
    Json tests = Json::array();
    for (const TestRun::Result& result : run.results) {
        tests.push_back({{"name", result.name},
                         {"semantics", result.semantics},
                         {"place", result.place},
                         {"verdict", name_among(result.verdict, {"passed", "failed", "unknown"})},
                         {"problems", result.problems}});
        if (result.verdict != Verdict::clean) {
            report.say("{}: {}{} {}:", result.place, to_literal(result.name),
                       result.semantics.empty() ? "" : " under " + result.semantics,
                       result.verdict == Verdict::finding ? "fails" : "has no verdict");
            for (const std::string& problem : result.problems) {
                report.say("  {}", boost::replace_all_copy(problem, "\n", "\n  "));
            }
            report.blank_line();
        }
    }
    Json unfired = Json::array();
    Table table{.indent = 2};
    for (const TestRun::Rule& rule : run.rules) {
        if (!rule.has_fired) {
            unfired.push_back({{"rule", rule.name}, {"place", rule.place}});
            table.rows.push_back({rule.name, rule.place});
        }
    }
    if (!run.rules.empty()) {
        report.say("{} of {} fired.{}", run.rules.size() - unfired.size(), phrases::counted(run.rules.size(), "rule"),
                   unfired.empty() ? "" : " These never did:");
        report.add(std::move(table));
        report.blank_line();
    }
    const std::size_t failed = run.count(Verdict::finding);
    const std::size_t unknown = run.count(Verdict::unknown);
    report.say("{} passed{}{}.", phrases::counted(run.count(Verdict::clean), "test"),
               failed == 0 ? "" : fmt::format(", {} failed", failed),
               unknown == 0 ? "" : fmt::format(", {} had no verdict", unknown));
    return report.finish(run.verdict(), {{"passed", run.count(Verdict::clean)},
                                         {"failed", failed},
                                         {"unknown", unknown},
                                         {"tests", tests},
                                         {"rules", run.rules.size()},
                                         {"never_fired", unfired}});
}

}  // namespace graft

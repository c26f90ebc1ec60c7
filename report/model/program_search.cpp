// The report of a search for a program on which some semantics disagree.

#include "analysis/program_search.hpp"

#include <boost/algorithm/string.hpp>

#include "report/model/builder.hpp"

namespace graft {
namespace {

void add_program(ReportBuilder& report, const ProgramSearch::Program& program) {
    std::string text = boost::replace_all_copy(boost::trim_right_copy(program.text), "\n", "\n    ");
    boost::replace_all(text, "\n    \n", "\n\n");
    report.say("    {}", text);
    report.blank_line();
}

/// Says no more than the search has shown.
std::string headline_of_find(const ProgramSearch& search, const std::string& apart) {
    const unsigned size = search.programs.front().size;
    const std::string tried = fmt::format("({} tried)", search.tried());
    if (search.origin != ProgramSearch::Origin::enumerated) {
        return fmt::format(
            "{} to {} {}, and still tells {}. {}:",
            search.origin == ProgramSearch::Origin::given ? "The program has shrunk" : "A random program has shrunk",
            search.programs.front().files.empty() ? fmt::format("size {}", size) : phrases::counted(size, "line"),
            tried, apart,
            search.stop == StopReason::complete ? "No single step shrinks it further, but a smaller one may exist"
                                                : "A limit ended the shrinking");
    }
    const std::uint64_t undecided = search.undecided_below(size);
    return undecided == 0
               ? fmt::format("The smallest program that tells {} has size {} {}:", apart, size, tried)
               : fmt::format("A program of size {} tells {} {}. Of the smaller ones, {} reached a limit:", size, apart,
                             tried, undecided);
}

void add_sizes(ReportBuilder& report, const ProgramSearch& search) {
    std::vector<Row> rows{{"size", "programs", "separating", "undecided"}};
    for (const ProgramSearch::Size& size : search.sizes) {
        rows.push_back({std::to_string(size.size), phrases::at_least(size.programs, size.is_exhausted),
                        std::to_string(size.separating), std::to_string(size.undecided)});
    }
    if (search.sampled != 0) {
        rows.push_back({"random", std::to_string(search.sampled), "0", std::to_string(search.undecided_samples)});
    }
    report.add(Table{std::move(rows)});
    report.blank_line();
}

void add_no_find(ReportBuilder& report, const ProgramSearch& search, const std::string& apart) {
    if (search.origin == ProgramSearch::Origin::given) {
        report.say("There is nothing to shrink: {}.", search.undecided_samples == 0
                                                          ? "the program does not tell " + apart
                                                          : "a search of the program reached a limit");
        return;
    }
    add_sizes(report, search);
    const std::uint64_t undecided = search.exhausted_size ? search.undecided_below(*search.exhausted_size + 1) : 0;
    if (!search.exhausted_size || search.sizes.empty()) {
        report.say("No program that tells {} was found, and no size with programs was exhausted.", apart);
    } else if (undecided == 0) {
        report.say("No program up to size {} tells {}. A larger one may.", *search.exhausted_size, apart);
    } else {
        report.say("Up to size {}, no program was found that tells {}, but {} reached a limit.", *search.exhausted_size,
                   apart, undecided);
    }
}

/// A fault that all the semantics share can keep every program from showing a difference.
std::vector<std::string> warnings_of(const ProgramSearch& search) {
    std::vector<std::string> warnings;
    if (search.sizes.empty() && search.refused.programs != 0) {
        warnings.push_back(fmt::format("all {} were refused; the first is '{}': {}",
                                       phrases::counted(search.refused.programs, "program"), search.refused.first,
                                       search.refusal));
    }
    for (const auto& [error, group] : search.shared_errors) {
        if (search.programs.empty() && (error == "type" || group.programs == search.tried() - search.sampled)) {
            warnings.push_back(
                fmt::format("every semantics has the error {} on {} of the programs, which may hide a difference; the "
                            "first is '{}'",
                            error, group.programs, group.first));
        }
    }
    return warnings;
}

}  // namespace

Report report_of(const ProgramSearch& search, const ReportContext& context) {
    ReportBuilder report(context);
    const std::string apart = search.semantics.size() == 2 ? search.semantics[0] + " from " + search.semantics[1]
                                                           : phrases::listed(search.semantics) + " apart";
    Json json{{"program", nullptr},
              {"size", nullptr},
              {"verdict", "unknown"},
              {"discrepancies", Json::array()},
              {"results", Json::object()}};
    if (search.programs.empty()) {
        add_no_find(report, search, apart);
    } else {
        const ProgramSearch::Program& first = search.programs.front();
        if (search.lists_all) {
            add_sizes(report, search);
            report.say("{} {} {} and {} no part that does.", phrases::counted(search.programs.size(), "program"),
                       search.programs.size() == 1 ? "tells" : "tell", apart,
                       search.programs.size() == 1 ? "has" : "have");
        }
        report.say("{}", headline_of_find(search, apart));
        report.blank_line();
        add_program(report, first);
        json.update({{"program", first.text}, {"size", first.size}});
        if (first.comparison) {
            json.update(add_comparison(report, *first.comparison));
        }
    }
    if (search.stop != StopReason::complete) {
        report.say("The search for programs stopped {}.", why_stopped(search.stop, search.limits));
    }
    if (!search.restrictions.empty()) {
        report.blank_line();
        report.say("The programs were limited by: {}.", fmt::join(search.restrictions, "; "));
    }
    const std::vector<std::string> warnings = warnings_of(search);
    report.add(Note::Kind::warning, warnings);
    const auto size_json = [&](const ProgramSearch::Size& size) -> Json {
        Json pairs = Json::object();
        for (const auto& [pair, count] : size.separating_pairs) {
            pairs[search.semantics[pair.first] + "," + search.semantics[pair.second]] = count;
        }
        return {{"size", size.size},         {"programs", size.programs},   {"separating", size.separating},
                {"separating_pairs", pairs}, {"undecided", size.undecided}, {"exhausted", size.is_exhausted}};
    };
    json.update(
        {{"programs_tried", search.tried()},
         {"is_smallest", !search.programs.empty() && search.origin == ProgramSearch::Origin::enumerated &&
                             search.undecided_below(search.programs.front().size) == 0},
         {"exhausted_size", or_null(search.exhausted_size)},
         {"sizes", list_of(search.sizes, size_json)},
         {"programs", list_of(search.programs, [](const ProgramSearch::Program& program) { return program.text; })},
         {"stop_reason", stop_name(search.stop)},
         {"restrictions", search.restrictions},
         {"warnings", warnings}});
    return report.finish(search.programs.empty() ? Verdict::unknown : Verdict::finding, std::move(json));
}

}  // namespace graft
